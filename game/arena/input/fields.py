"""The editor's menu of every field of a creature. It follows CreatureEntry, so a new field needs nothing here."""

from functools import partial
from typing import Any

from msgspec.structs import fields

from scathe.components import ScatheError
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.widgets import Item, Menu, Prompt
from scathe.game.encounter import Refit
from scathe.systems.data.codec import to_plain
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.log.wording import figure

_DEFAULTS = {field.name: to_plain(getattr(CreatureEntry(), field.name)) for field in fields(CreatureEntry)}
_HELP = (
    "As in a matchup: 12, axe, axe+mace, or fire=50, cold=25. A | divides routines. Delete clears it, for the default."
)


def choose_field(arena: Arena, id: int) -> None:
    entry, items = arena.fight.creature(id).written, []
    # These only mean something in a file.
    for name in sorted(_DEFAULTS.keys() - {"like", "sizes", "own"}):
        now = to_plain(getattr(entry, name))
        text = _written(now) or "none" * (now is not None and _DEFAULTS[name] is None)
        prompt = Prompt(name, text, partial(_change, arena, id, name, now), _HELP)
        items.append(Item(name, partial(arena.show, prompt), _shortened(prompt.text), prompt.text))
    arena.show(Menu(f"Fields of {arena.fight.name(id)}", items, columns=4))


def _change(arena: Arena, id: int, name: str, now: Any, text: str) -> None:
    changes: dict[str, Any] = {name: text.strip() or _DEFAULTS[name]}
    if isinstance(now, dict) or ("=" in text and now is None):
        pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
        if not all(equals for _, equals, _ in pairs):
            raise ScatheError(f"{name} is a list of names and numbers, such as fire=50, cold=25")
        # A change is laid over the old table, so what was deleted is set to 0.
        changes = {f"{name}.{key}": 0 for key in now or ()}
        changes |= {f"{name}.{key.strip().lower()}": value for key, _, value in pairs}
    elif name == "routine" and text.strip():
        changes = {name: [[attack.strip() for attack in one.split("+")] for one in text.split("|")]}
    arena.do(Refit(id, changes))


def _written(value: Any) -> str:
    """A plain value as it is typed in a matchup: `axe+mace`, or `fire=50, cold=25`. A bar divides lists of lists."""
    if isinstance(value, dict):
        return ", ".join(f"{key}={_written(inner)}" for key, inner in value.items())
    if isinstance(value, list | tuple):
        return (" | " if value and isinstance(value[0], list | tuple) else "+").join(map(_written, value))
    return "" if value is None else " ".join(figure(value).split())


def _shortened(text: str) -> str:
    return text if len(text) <= 12 else f"{text[:10]}..."
