"""The first system: starting a hit, the roll to hit, and the damage dice."""
