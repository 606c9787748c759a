"""The worlds that hits can lead to, and a store that stands for many of them at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from scathe import components as parts
from scathe.systems.core.binding import Points
from scathe.systems.core.store import Store
from scathe.systems.odds.budget import Budget
from scathe.systems.odds.walk import Fork
from scathe.systems.snapshot import clone, fingerprint, snapshot

C = TypeVar("C")
Place = tuple[int, type[Any]]
HitPoints = tuple[tuple[int, Points], ...]
# The components that the built-in steps set fields of, or add.
CHANGING = frozenset(
    (
        parts.Age,
        parts.Armour,
        parts.Burning,
        parts.Chilled,
        parts.Conditions,
        parts.Dead,
        parts.Durability,
        parts.Dying,
        parts.Sanity,
        parts.Wound,
    )
)
_ANYONE = parts.Identity(0)
_encode = msgspec.json.Encoder(enc_hook=lambda thing: getattr(thing, "pieces", None) or repr(thing)).encode


class Version(Struct, frozen=True, eq=False):
    """One value of one entity's component, or None for its absence. Equal versions are one object."""

    place: Place
    component: Any


class World(Struct, frozen=True, eq=False):
    """How things differ from the real world after some hits. Equal worlds are one object."""

    hp: HitPoints
    versions: dict[Place, Version]


class Crowd(Struct, eq=False):
    """Worlds that a hit has not yet told apart: they agree on all that it has `seen`."""

    worlds: list[World]
    seen: dict[Place, Any] = {}
    splits: dict[Place, Fork] = {}


class Veil(Store):
    """Reads through to the real store, and hands out copies of the kinds that may be changed.

    It shows a crowd of worlds. Only when a step reads a component on which they differ does it `choose` among
    them, as among the faces of a die; so worlds share every path that does not depend on their difference.
    """

    choose: Callable[[Fork], Crowd]

    def __init__(self, real: Store, copied: frozenset[type[Any]], budget: Budget) -> None:
        self.real, self.copied, self._budget = real, copied, budget
        # Whether the order of injuries can matter, as it can to a host's step.
        self.strict = False
        # The version that each copied object is, or is a part of, by its id.
        self.owners: dict[int, Version] = {}
        self._versions: dict[tuple[Place, Any], Version] = {}
        self._originals: dict[Place, Version] = {}
        self._worlds: dict[tuple[HitPoints, frozenset[Version]], World] = {}
        self.start = self.after(World((), {}), (), ())
        self.crowd = Crowd([self.start])

    def exists(self, entity: int, /) -> bool:
        return self.real.exists(entity)

    def get(self, entity: int, kind: type[C], /) -> C | None:
        component: C | None = self.crowd.seen.get((entity, kind), self)
        return self._discover((entity, kind)) if component is self else component

    def add(self, entity: int, component: Any, /) -> None:
        raise NotImplementedError("a preview is never committed")

    def remove(self, entity: int, kind: type[Any], /) -> None:
        raise NotImplementedError("a preview is never committed")

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        return self.real.having(kind)

    def version(self, place: Place, component: Any) -> Version:
        key = place, self._print(component)
        version = self._versions.get(key)
        if version is None:
            version = self._versions[key] = Version(place, None if component is None else clone(component))
            if component is not None:
                inside = snapshot(version.component)
                self.owners.update((id(thing), version) for thing, *_ in inside)
                self._budget.left -= 60 * len(inside)
        return version

    def after(self, world: World, hp: HitPoints, changes: Iterable[Version]) -> World:
        versions = world.versions.copy()
        for version in changes:
            if version is self._original(version.place):
                versions.pop(version.place, None)
            else:
                versions[version.place] = version
        key = hp, frozenset(versions.values())
        found = self._worlds.get(key)
        if found is None:
            found = self._worlds[key] = World(hp, versions)
        return found

    def _discover(self, place: Place) -> Any:
        crowd = self.crowd
        if place not in crowd.splits:
            groups: dict[Version | None, list[World]] = defaultdict(list)
            for world in crowd.worlds:
                groups[world.versions.get(place)].append(world)
            shown = [((version or self._original(place)).component, worlds) for version, worlds in groups.items()]
            if len(shown) == 1:
                crowd.seen[place] = shown[0][0]
                return shown[0][0]
            crowd.splits[place] = tuple((Crowd(worlds, crowd.seen | {place: one}), 1) for one, worlds in shown), 1
        self.crowd = self.choose(crowd.splits[place])
        return self.crowd.seen[place]

    def _original(self, place: Place) -> Version:
        if place not in self._originals:
            real = _ANYONE if place[1] is parts.Identity else self.real.get(*place)
            copy = real is None or place[1] in self.copied
            self._originals[place] = self.version(place, real) if copy else Version(place, real)
        return self._originals[place]

    def _print(self, component: Any) -> Any:
        kind = type(component)
        if component is None:
            return None
        if kind is parts.Wound and not self.strict:
            return tuple(sorted(map(_encode, component.injuries)))
        if kind in CHANGING:
            return _encode(component)
        marks = fingerprint(component)
        self._budget.left -= 10 * len(marks)
        return marks
