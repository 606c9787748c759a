"""Where an editable install of 0.1.0 tells pytest to look for the fixtures, until it is installed again."""

from pytest_scathe import combat, scathe_world

__all__ = ["combat", "scathe_world"]
