"""Everything that has a name: creatures, gear, statuses, types, shapes, scenes and rulebooks."""

from typing import Any

from msgspec import structs

from scathe.game.encounter import scenarios
from scathe.game.lab.paths import entries_of
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import read_asset
from scathe.systems.data.rulebook import BUILT_IN, Rulebook

Entries = dict[str, dict[str, Any]]


def catalogue(bestiary: Bestiary | None = None, *, full: bool = False) -> dict[str, Entries]:
    """By table and name, each entry as plain data. Unless `full`, fields that have their defaults are left out."""
    book = Bestiary.load() if bestiary is None else bestiary
    found = {
        table: {name: _fields(entry, full) for name, entry in entries.items()}
        for table, entries in entries_of(book).items()
    }
    shapes: Entries = {shape: {"creatures": []} for shape in read_asset("sprites.toml")["figures"]}
    for name, entry in book.data.creatures.items():
        shapes.get(entry.shape, {"creatures": []})["creatures"].append(name)
    scenes = {name: {"title": title, "about": about} for name, (title, about) in scenarios().items()}
    rulebooks = {name: Rulebook.load(name).plain() if full else _switches(name) for name in BUILT_IN}
    return {"creatures": found["creatures"]} | found | {"shapes": shapes, "scenes": scenes, "rulebooks": rulebooks}


def _fields(entry: Any, full: bool) -> dict[str, Any]:
    values = [(field, getattr(entry, field.name)) for field in structs.fields(entry)]
    return {f.encode_name: to_plain(value) for f, value in values if full or value not in (f.default, {}, [])}


def _switches(name: str) -> dict[str, Any]:
    """The rules that a rulebook switches, against `standard`."""
    usual, own = (Rulebook.load(book).plain()["rules"] for book in ("standard", name))
    changed = {"on": [r for r in own if own[r] > usual[r]], "off": [r for r in own if own[r] < usual[r]]}
    return {key: rules for key, rules in changed.items() if rules}
