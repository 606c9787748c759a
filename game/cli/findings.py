"""What `scathe check` has to say about data that loads: near misses, and fields that can do nothing."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from scathe.game.cli.idle_fields import idle_fields
from scathe.game.cli.near_misses import NearMisses, near_saves, saves_asked_for
from scathe.game.encounter import Scene
from scathe.game.lab.paths import CREATURES, entries_of
from scathe.systems.data.bestiary import Bestiary, shipped_data
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.uses import unknown_action, unknown_uses


class Finding(NamedTuple):
    text: str
    is_fault: bool


def findings_in(bestiary: Bestiary, scene: Scene | None = None) -> list[Finding]:
    """Only about what differs from the shipped data."""
    near, ours = NearMisses(bestiary), _shipped_tables(bestiary.rules.settings.sizes)
    # By place: every entry that is not as we ship it, and the fields that the user gave to each creature.
    entries: dict[str, Any] = {}
    written: dict[str, dict[str, Any]] = {}
    idle: list[tuple[str, str]] = []
    for table, named in entries_of(bestiary).items():
        for name, entry in named.items():
            if entry != (shipped := ours[table].get(name)):
                entries[f"{table}.{name}"] = entry
                idle += _newly_idle(f"{table}.{name}", name, entry, shipped, bestiary)
    for name, fields in bestiary.plain[CREATURES].items():
        shipped = shipped_data()[CREATURES].get(name, {})
        written[f"{CREATURES}.{name}"] = {key: value for key, value in fields.items() if value != shipped.get(key)}
    for role, creature in zip(scene.placements, scene.creatures, strict=True) if scene else ():
        if role.changes:
            place = f"fighters.{role.kind} at {list(role.at)}.changes"
            entries[place], written[place] = creature.entry, role.changes
            idle += _newly_idle(place, role.kind, creature.entry, bestiary.data.creatures[role.kind], bestiary)
    warnings = [f"{place}.{warning}" for place, fields in written.items() for warning in near.warnings(fields)]
    # Only a rulebook's are left by now, and its actions may be in a file that is not being checked.
    unmet = unknown_uses(bestiary.data, bestiary.rules)
    warnings += (f"{place}: {unknown_action(name, bestiary.data)}" for place, name in unmet)
    faults = [f"{place}.{fault}" for place, fields in written.items() for fault in near.faults(fields)]
    faults += (f"{place}: can do nothing: {why}" for place, why in idle)
    return [
        *(Finding(text, False) for text in (*warnings, *near.conditions(), *near.in_formulas(entries))),
        *(Finding(text, True) for text in faults),
        *_about_saves(entries, ours[CREATURES]),
    ]


@cache
def _shipped_tables(sizes: str) -> dict[str, Mapping[str, Any]]:
    """Under the standard rules, but with the creatures in these sizes."""
    return entries_of(Bestiary.load(rules=Rulebook.load().extend(sizes=sizes) if sizes else "standard"))


def _newly_idle(place: str, name: str, entry: Any, under: Any, bestiary: Bestiary) -> Iterator[tuple[str, str]]:
    """Not a field that is still as in the entry under it, as our `turns` is when a change makes a status `forever`."""
    for field, why in idle_fields(name, entry, bestiary.rules):
        top = field.partition(".")[0]
        if under is None or getattr(entry, top) != getattr(under, top):
            yield f"{place}.{field}", why


def _about_saves(entries: Mapping[str, Any], our_creatures: Mapping[str, CreatureEntry]) -> Iterator[Finding]:
    """A save that a creature lacks falls back on its `save`, so a misspelt one is silent."""
    asked = [(f"{at}.{field}", save) for at, entry in entries.items() for field, save in saves_asked_for(entry)]
    held = [(f"{at}.saves", save) for at, entry in entries.items() for save in getattr(entry, "saves", ())]
    asked_names, held_names = {save for _, save in asked}, {save for _, save in held}
    unheld = [(place, save) for place, save in asked if save not in held_names]
    unasked = [(place, save) for place, save in held if save not in asked_names]
    yield from (Finding(text, True) for text in near_saves(unheld, held_names))
    yield from (Finding(text, True) for text in near_saves(unasked, held_names & asked_names))
    if not held:
        # The game may give its creatures saves in Python, so the names that ours have are only a hint.
        our_names = {save for entry in our_creatures.values() for save in entry.saves}
        yield from (Finding(text, False) for text in near_saves(unheld, our_names))
