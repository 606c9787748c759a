"""Names in a bestiary that load without complaint, but do nothing because they are misspelt."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from scathe.components import Damage, Effect
from scathe.components.names import tidy, unknown
from scathe.game.lab.paths import entries_of
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import read_asset
from scathe.systems.data.reader import Reader
from scathe.systems.data.references import HELD
from scathe.systems.data.tables import shipped_entries
from scathe.systems.data.uses import effects_of

# The traits that the rules read, besides those that a rulebook names.
_TRAITS = ("hero", "undead", "construct", "positive", "negative", "conductor", "object")
# These look like slips for other slots, and are not.
_USUAL_SLOTS = ("hands", "head", "band", "offhand", "off hand")
_CLOSE = 0.75


class NearMisses:
    """A game may have traits, shapes and weapons of its own, so only a name close to a known one is reported."""

    def __init__(self, bestiary: Bestiary) -> None:
        settings, data = bestiary.rules.settings, bestiary.data
        shipped = {trait for entry in shipped_entries().creatures.values() for trait in entry.traits}
        named = {settings.dying.trait, *(entry.doubled_on for entry in settings.types.values())}
        self._bestiary, self._known = bestiary, {*_TRAITS, *shipped, *named} - {""}
        self._traits = self._known.union(*({*effect.has, *effect.unless} for _, effect in _effects(bestiary)))
        self._shapes = _shapes()
        self._weapons = {*data.arms, *(tidy(entry.name) for entry in data.weapons.values()), "blow"} - {""}

    def faults(self, entry: dict[str, Any]) -> Iterator[str]:
        yield from _near("proficiency", "weapon", entry.get("proficiency", ()), self._weapons)
        yield from _near("shape", "shape", [entry["shape"]] if "shape" in entry else (), self._shapes)

    def warnings(self, entry: dict[str, Any]) -> Iterator[str]:
        yield from _near("traits", "trait", entry.get("traits", ()), self._traits)
        shape = tidy(entry.get("shape", "person"))
        if shape not in self._shapes and not difflib.get_close_matches(shape, self._shapes, cutoff=_CLOSE):
            yield f"shape: the arena has no picture of {shape!r}; `scathe list shapes` shows those that it has"

    def conditions(self) -> Iterator[str]:
        """Warnings about `has`, `unless` and `bypassed_by`, whose names may be traits and so cannot be refused."""
        data, statuses, held = self._bestiary.data, self._bestiary.rules.statuses, self._held()
        for place, effect in _effects(self._bestiary):
            for field in ("has", "unless"):
                yield from _near(f"{place}.{field}", "status or trait", getattr(effect, field), held)
        on_weapons = {trait for entry in data.arms.values() for trait in entry.traits}
        for name, status in statuses.items():
            yield from _near(f"statuses.{name}.bypassed_by", "weapon's trait", status.bypassed_by, on_weapons)
        slots = {"hand", "body", *self._bestiary.rules.settings.slots}
        for name, item in data.items.items():
            bypassed_by = [item.bypassed_by] if isinstance(item.bypassed_by, str) else item.bypassed_by
            yield from _near(f"items.{name}.bypassed_by", "weapon's trait", bypassed_by, on_weapons)
            if item.slot not in _USUAL_SLOTS:
                yield from _near(f"items.{name}.slot", "slot", [item.slot], slots)

    def in_formulas(self, entries: Mapping[str, Any]) -> Iterator[str]:
        """Warnings about each `has("name")` in these entries, by place, that nothing in the data could make true."""
        held = self._held()
        for place, entry in entries.items():
            reader, plain = Reader(""), to_plain(entry)
            if "has" in str(plain):
                reader.clean(plain, type(entry), (place,))
            for what, name, path in reader.references:
                if what == HELD and name not in held:
                    guess = "".join(
                        f"; did you mean {one!r}?" for one in difflib.get_close_matches(name, held, n=1, cutoff=_CLOSE)
                    )
                    yield f"{'.'.join(path)}: no status, trait or item is called {name!r}{guess}"

    def _held(self) -> set[str]:
        """The names of all that a fighter could have."""
        data, rules = self._bestiary.data, self._bestiary.rules
        held = self._known.union(rules.statuses, *(one.entry.also for one in rules.statuses.values()))
        held.update(data.items, data.weapons, data.suits, rules.settings.armour.kinds)
        return held.union(*(entry.traits for entry in data.creatures.values()))


@cache
def _shapes() -> set[str]:
    return set(map(tidy, read_asset("sprites.toml")["figures"]))


def _effects(bestiary: Bestiary) -> Iterator[tuple[str, Effect]]:
    """Every effect and trigger, with its place."""
    for table, entries in entries_of(bestiary).items():
        for name, entry in entries.items():
            yield from ((f"{table}.{name}.{place}", effect) for place, effect in effects_of(entry))


def saves_asked_for(entry: Any) -> Iterator[tuple[str, str]]:
    """The field and the name of each save in an entry's `save_with`, or in a `check` of its damage."""
    for prefix, holder in (("", entry), *((f"{place}.", effect) for place, effect in effects_of(entry))):
        if save := getattr(holder, "save_with", ""):
            yield f"{prefix}save_with", save
        damages = {f"modes.{mode}": damage for mode, damage in getattr(holder, "modes", {}).items()}
        for field in ("damage", "tick", "mastery"):
            # A weapon's first mode is its `damage` too.
            if (damage := getattr(holder, field, None)) not in damages.values():
                damages[field] = Damage.parse(damage) if isinstance(damage, str) else damage
        for field, damage in damages.items():
            checks = [part.check for part in damage.parts] if isinstance(damage, Damage) else []
            yield from ((prefix + field, check.save) for check in checks if check and check.save)


def near_saves(saves: Iterable[tuple[str, str]], known: set[str]) -> Iterator[str]:
    """Saves have short names, so one is also near another that it abbreviates, spells out or jumbles."""
    close_to: dict[str, list[str]] = {}
    for place, save in saves:
        if save in known:
            continue
        if save not in close_to:
            close_to[save] = difflib.get_close_matches(save, known, n=1, cutoff=_CLOSE) or sorted(
                other for other in known if other.startswith(save) or save.startswith(other) or _one_slip(save, other)
            )
        if close_to[save]:
            yield f"{place}: unknown save {save!r}; did you mean {close_to[save][0]!r}?"


def _one_slip(name: str, other: str) -> bool:
    """The same letters in another order, or all the same but one."""
    wrong = sum(one != two for one, two in zip(name, other, strict=False))
    return len(name) == len(other) > 2 and (sorted(name) == sorted(other) or wrong == 1)


def _near(field: str, what: str, names: Collection[str], known: set[str]) -> Iterator[str]:
    for name in map(tidy, names):
        if name not in known and (close := difflib.get_close_matches(name, known, n=1, cutoff=_CLOSE)):
            yield f"{field}: {unknown(what, name, close)}"
