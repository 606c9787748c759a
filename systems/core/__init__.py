"""The state, dice, events and resolver that all four systems share."""
