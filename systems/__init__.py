"""The rules: one resolver, and everything that drives it."""
