"""The third system: time, statuses, and the effects that a hit brings."""
