"""The pygame window. It draws an Encounter and sends it commands."""

from scathe.game.arena.launch import run

__all__ = ["run"]
