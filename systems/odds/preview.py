"""A table on which hits leave the real world alone."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import Struct

from scathe import components as parts
from scathe.systems.binding import Points
from scathe.systems.dice import Dice
from scathe.systems.snapshot import clone, fingerprint
from scathe.systems.store import Store
from scathe.systems.table import Table

C = TypeVar("C")
Place = tuple[int, type[Any]]
# The components whose fields the built-in steps set.
_CHANGING = frozenset(
    (
        parts.Age,
        parts.Armour,
        parts.Burning,
        parts.Chilled,
        parts.Conditions,
        parts.Durability,
        parts.Sanity,
        parts.Wound,
    )
)
_ANYONE = parts.Identity(0)


class World(Struct, frozen=True, eq=False):
    """How things differ from the real world after some hits. Equal worlds are one object."""

    hp: dict[int, Points]
    components: dict[Place, Any]
    prints: frozenset[tuple[Place, Any]]


class Veil(Store):
    """Reads through to the real store, and hands out copies of whatever may be changed."""

    def __init__(self, real: Store) -> None:
        self.real = real
        self.seen: dict[Place, Any] = {}
        self.copies: dict[Place, Any] = {}

    def exists(self, entity: int, /) -> bool:
        return self.real.exists(entity)

    def get(self, entity: int, kind: type[C], /) -> C | None:
        try:
            component: C | None = self.seen[entity, kind]
        except KeyError:
            found: Any = _ANYONE if kind is parts.Identity else self.real.get(entity, kind)
            if found is not None and kind in _CHANGING:
                found = self.copies[entity, kind] = clone(found)
            component = self.seen[entity, kind] = found
        return component

    def add(self, entity: int, component: Any, /) -> None:
        self.seen[entity, type(component)] = self.copies[entity, type(component)] = component

    def remove(self, entity: int, kind: type[Any], /) -> None:
        self.seen[entity, kind] = self.copies[entity, kind] = None

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        return self.real.having(kind)


class Preview(Table):
    """Nothing here is ever committed: `enter` a world, resolve a hit, look at the outcome, and `leave`."""

    def __init__(self, real: Table, dice: Dice) -> None:
        self.veil = Veil(real.store)
        super().__init__(real.rules, real.steps, self.veil, dice, real.health, real.touching, real.turn)
        self.exists = real.exists
        self.start = self.world = World({}, {}, frozenset())
        self._worlds: dict[Any, World] = {((), self.start.prints): self.start}
        self._real_prints: dict[Place, Any] = {}

    def edit(self, entity: int, kind: type[C]) -> C | None:
        place = entity, kind
        if place not in self.pending and place not in self.veil.copies and (real := self.get(*place)) is not None:
            self.veil.add(entity, clone(real))
        return super().edit(entity, kind)

    def enter(self, world: World, *, hosted: bool = False) -> None:
        veil, kind = self.veil, self.health.component
        for place in veil.copies:
            del veil.seen[place]
        self.world, veil.copies = world, dict(world.components)
        veil.seen.update(world.components)
        self.hp.update(world.hp)
        if hosted and not isinstance(getattr(kind, self.health.hp, None), property):
            # A host's step may read its own hit points. A property's setter could do anything, so it is not run.
            for entity, hp in world.hp.items():
                veil.add(entity, vitals := clone(self.get(entity, kind)))
                setattr(vitals, self.health.hp, hp)

    def leave(self) -> None:
        """Back to the world that was entered."""
        self.undo(0)
        self.hp.update(self.world.hp)

    def outcome(self) -> World:
        """The world as the hit has left it."""
        prints, changed = self.world.prints, None
        if self.journal or self.pending:
            now = {place: (one, _print(one)) for place, one in (self.veil.copies | self.pending).items()}
            changed = {place: both for place, both in now.items() if both[1] != self._real_print(place)}
            prints = frozenset((place, both[1]) for place, both in changed.items())
        key = tuple(self.hp.items()), prints
        if key not in self._worlds:
            components = self.world.components if changed is None else {p: clone(c) for p, (c, _) in changed.items()}
            self._worlds[key] = World(dict(self.hp), components, prints)
        return self._worlds[key]

    def _real_print(self, place: Place) -> Any:
        if place not in self._real_prints:
            self._real_prints[place] = _print(self.veil.real.get(*place))
        return self._real_prints[place]


def _print(component: Any) -> Any:
    if isinstance(component, parts.Armour):
        return repr(component.pieces)
    return repr(component) if component is None or type(component) in _CHANGING else fingerprint(component)
