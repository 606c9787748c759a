"""Exact odds, from the same steps that resolve a hit."""
