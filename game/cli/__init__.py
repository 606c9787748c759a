"""The `scathe` command."""

from scathe.game.cli.entry import main

__all__ = ["main"]
