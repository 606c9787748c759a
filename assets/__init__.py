"""Rulebooks, bestiary, gear, scenarios, wording and sprites, as data."""
