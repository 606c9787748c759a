"""Readers of what earlier releases stored. Nothing else in the engine knows about an older format."""
