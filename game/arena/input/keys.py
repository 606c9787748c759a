"""The list of keys for the help sheet, and the names of a key press on any keyboard layout."""

import string

import pygame
from pygame.event import Event

from scathe.game.arena.widgets import Row

HELP = [
    Row(("Click, or Enter", "Walk there, attack, or use what is readied")),
    Row(("Right click, or K", "All that can be done to that fighter; light oil")),
    Row(("Arrows", "Step, or strike whoever is in the way")),
    Row(("Home, PgUp, End, PgDn", "Step on a diagonal; so does the number pad")),
    Row(("Tab, Shift+Tab", "Point at the next target, and see the odds")),
    Row(("Shift+arrows", "Point at any cell")),
    Row(("Q", "Show what each enemy would do now")),
    Row(("1 to 6", "Ready a weapon, a routine, a spell or an aid")),
    Row(("C, X, T, R, W", "Called shot, put out a fire, treat, repair, change armour")),
    Row(("Space", "Wait a turn, or hurry the others along")),
    Row(("G, A", "Take over or hand back this fighter; let the AI play everyone")),
    Row(("U, P, full stop, - and +", "Undo, pause, one step, slower and faster")),
    Row(("L, V", "Read the log with each line explained; filter it")),
    Row(("J, O, I", "Inspect this fighter; see its esper components; see all of either")),
    Row(("Z, or the wheel", "Zoom")),
    Row(("E, B, M", "Edit the scene; change the rules; run this set-up 1,000 times")),
    Row(("S, N, F", "Scenes; restart; save, open, replay and quit")),
    Row(("Esc", "Close, cancel or put away")),
]

_NAMES = {
    pygame.K_RETURN: "enter", pygame.K_KP_ENTER: "enter", pygame.K_ESCAPE: "esc",
    pygame.K_KP1: "end", pygame.K_KP2: "down", pygame.K_KP3: "page down",
    pygame.K_KP4: "left", pygame.K_KP5: "space", pygame.K_KP6: "right",
    pygame.K_KP7: "home", pygame.K_KP8: "up", pygame.K_KP9: "page up",
    pygame.K_KP_PLUS: "+", pygame.K_KP_MINUS: "-",
}  # fmt: skip
# What a US keyboard has at each position. SDL numbers the letters and the digit row in one run.
_POSITIONS = dict(enumerate(string.ascii_lowercase + "1234567890", pygame.KSCAN_A))
_POSITIONS |= {pygame.KSCAN_MINUS: "-", pygame.KSCAN_EQUALS: "=", pygame.KSCAN_PERIOD: "."}


def key_names(event: Event) -> list[str]:
    """The names that a KEYDOWN could mean, best first."""
    name, position = _NAMES.get(event.key) or pygame.key.name(event.key), _POSITIONS.get(event.scancode, "")
    shift = event.mod & pygame.KMOD_SHIFT
    if position.isdigit() and not shift:
        return [position]  # AZERTY types signs there
    if not (name.isascii() and name):
        name = position  # Russian, Greek and other layouts with no Latin letters
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
        return [f"ctrl+{name}"]
    if event.mod & pygame.KMOD_LALT:
        return []
    typed = "" if event.key in _NAMES else event.unicode.lower()
    names = [f"shift+{name}" if shift else "", typed, name, "" if position.isalpha() else position]
    return [one for one in names if one]
