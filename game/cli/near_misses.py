"""Names in a bestiary that load without complaint, but do nothing because they are misspelt."""

import difflib
from collections.abc import Collection, Iterator
from typing import Any

from scathe.components.names import tidy, unknown
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import read_asset

# The traits that the rules read, besides those that a rulebook names.
_TRAITS = ("hero", "undead", "construct", "positive", "negative", "conductor", "object")
_CLOSE = 0.75


class NearMisses:
    """A game may have traits, shapes and weapons of its own, so only a name close to a known one is reported."""

    def __init__(self, bestiary: Bestiary) -> None:
        settings, data = bestiary.rules.settings, bestiary.data
        shipped = {trait for entry in Bestiary.load().data.creatures.values() for trait in entry.traits}
        named = {settings.dying.trait, *(entry.doubled_on for entry in settings.types.values())}
        self._traits = {*_TRAITS, *shipped, *named} - {""}
        self._shapes = set(map(tidy, read_asset("sprites.toml")["figures"]))
        self._weapons = {*data.arms, *(tidy(entry.name) for entry in data.weapons.values()), "blow"} - {""}

    def faults(self, entry: dict[str, Any]) -> Iterator[str]:
        yield from _near("proficiency", "weapon", entry.get("proficiency", ()), self._weapons)
        yield from _near("shape", "shape", [entry["shape"]] if "shape" in entry else (), self._shapes)

    def warnings(self, entry: dict[str, Any]) -> Iterator[str]:
        yield from _near("traits", "trait", entry.get("traits", ()), self._traits)
        shape = tidy(entry.get("shape", "person"))
        if not difflib.get_close_matches(shape, self._shapes, cutoff=_CLOSE):
            yield f"shape: the arena has no picture of {shape!r}; `scathe list shapes` shows those that it has"


def _near(field: str, what: str, names: Collection[str], known: set[str]) -> Iterator[str]:
    for name in map(tidy, names):
        if name not in known and (close := difflib.get_close_matches(name, known, n=1, cutoff=_CLOSE)):
            yield f"{field}: {unknown(what, name, close)}"
