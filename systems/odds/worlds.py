"""The worlds that actions can lead to, and a store that stands for several of them at once.

A world here is one possible state of the fighters, not an esper world. Worlds, and the versions and edits in them, are
interned: equal ones are the same object, so they are quick to compare and to use as keys.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from scathe import components as parts
from scathe.components.decimals import Amount
from scathe.systems.core.holders import HOLDERS, TIMED
from scathe.systems.core.snapshot import Saved, snapshot
from scathe.systems.core.stats import Writes
from scathe.systems.core.store import Store
from scathe.systems.odds.budget import Budget
from scathe.systems.odds.paths import Fork

C = TypeVar("C")
# Where a component is kept: its entity and its class.
Address = tuple[int, type[Any]]
HitPoints = tuple[tuple[int, Amount], ...]
# The components that the built-in steps change or add. The sandbox works on copies of these.
CHANGING = frozenset(
    (*HOLDERS, *TIMED, Writes, parts.Grown, parts.Gripping, parts.Durability, parts.Age, parts.Sanity, parts.Dead)
)
# Stands in for a missing Identity. A new one has a random token, which would make equal worlds differ.
_ANYONE = parts.Identity(0)


def _contents(thing: Any) -> Any:
    if isinstance(thing, parts.Actions):
        return list(thing)
    return getattr(thing, "pieces", None) or getattr(thing, "timers", None) or repr(thing)


# Turns one of Scathe's components into bytes, which are equal whenever the values in it are.
encode = msgspec.json.Encoder(enc_hook=_contents).encode


class Version(Struct, frozen=True, eq=False):
    """One value of one entity's component. `component` is None if the entity has none of that class."""

    address: Address
    component: Any


class Edits(Struct, frozen=True, eq=False):
    """The game's own objects that its steps have changed, each saved as the steps left it."""

    states: tuple[Saved, ...] = ()


NO_EDITS = Edits()


class World(Struct, frozen=True, eq=False):
    """How things differ from the real world after some actions."""

    hp: HitPoints
    edits: Edits
    versions: dict[Address, Version]


class Bundle(Struct, eq=False):
    """Worlds that are explored together, because the action has not yet read anything in which they differ.

    They have the same hit points and edits. `seen` has the components that have been read, which are the same in all of
    them. `splits` has those that were not, each with the smaller bundles that reading it leads to.
    """

    worlds: list[World]
    seen: dict[Address, Any] = {}
    splits: dict[Address, Fork] = {}
    # A cache for `Sandbox._worth_reading`, by entity and by the test of what a rule cares about.
    worth_reading: dict[tuple[int, object], list[type[Any]]] = {}


class SandboxStore(Store):
    """Reads from the real store, but hands out copies of the components that the rules change.

    It stands for a whole bundle of worlds. When a step reads a component in which they differ, the store splits the
    bundle and calls `choose` to pick a part, as if it were rolling a die. So worlds share the work of every path that
    does not depend on their differences.
    """

    choose: Callable[[Fork], Bundle]

    def __init__(self, real: Store, budget: Budget) -> None:
        self.real, self._budget = real, budget
        # Whether the order of injuries can matter. If not, Wounds with the same injuries count as one version.
        self.strict = False
        # For the id of each copied component, and of each object inside one, the version that it belongs to.
        self.owners: dict[int, Version] = {}
        self.originals: dict[Address, Version] = {}
        self._versions: dict[tuple[Address, Any], Version] = {}
        self._worlds: dict[tuple[HitPoints, Edits, frozenset[Version]], World] = {}
        self.start = self.after(World((), NO_EDITS, {}), (), NO_EDITS, ())
        self.bundle = Bundle([self.start])

    def exists(self, entity: int, /) -> bool:
        return self.real.exists(entity)

    @property
    def world_key(self) -> Hashable:
        return self.real.world_key

    def awaits_deletion(self, entity: int, /) -> bool:
        return self.real.awaits_deletion(entity)

    def get(self, entity: int, kind: type[C], /) -> C | None:
        component: C | None = self.bundle.seen.get((entity, kind), self)
        return self._discover((entity, kind)) if component is self else component

    def add(self, entity: int, component: Any, /) -> None:
        raise NotImplementedError("a sandbox is never committed")

    def remove(self, entity: int, kind: type[Any], /) -> None:
        raise NotImplementedError("a sandbox is never committed")

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        return self.real.having(kind)

    def version(self, address: Address, component: Any) -> Version:
        """The one Version for this value of a component."""
        copied = component is not None and address[1] in CHANGING
        if address[1] is parts.Wound and copied and not self.strict:
            key: Any = address, tuple(sorted(map(encode, component.injuries)))
        else:
            key = address, encode(component) if copied else id(component)
        if (version := self._versions.get(key)) is None:
            version = self._versions[key] = Version(address, copy.copy(component) if copied else component)
            if copied:
                inside = snapshot(version.component)
                self.owners.update((id(saved.thing), version) for saved in inside)
                self._budget.left -= 30 * len(inside)
        return version

    def after(self, world: World, hp: HitPoints, edits: Edits, changes: Iterable[Version]) -> World:
        """The world that these changes lead to from `world`."""
        versions = world.versions.copy()
        for version in changes:
            if version is self._original(version.address):
                versions.pop(version.address, None)
            else:
                versions[version.address] = version
        key = hp, edits, frozenset(versions.values())
        if (found := self._worlds.get(key)) is None:
            found = self._worlds[key] = World(hp, edits, versions)
        return found

    def variants(self, address: Address) -> list[Any]:
        """The components that the bundle's worlds have in this address, without choosing among them."""
        versions = {world.versions.get(address) or self._original(address) for world in self.bundle.worlds}
        return [version.component for version in versions if version.component is not None]

    def _discover(self, address: Address) -> Any:
        """Read a component for the first time in this bundle, and split the bundle if its worlds differ in it."""
        bundle = self.bundle
        if address not in bundle.splits:
            alike: dict[Version | None, list[World]] = defaultdict(list)
            for world in bundle.worlds:
                alike[world.versions.get(address)].append(world)
            shown = [((version or self._original(address)).component, worlds) for version, worlds in alike.items()]
            if len(shown) == 1:
                bundle.seen[address] = shown[0][0]
                return shown[0][0]
            smaller = [Bundle(worlds, bundle.seen | {address: one}) for one, worlds in shown]
            # Every world takes exactly one of these branches, so the split does not divide any chance: 1 way out of 1.
            bundle.splits[address] = tuple((one, 1) for one in smaller), 1
        self.bundle = self.choose(bundle.splits[address])
        return self.bundle.seen[address]

    def _original(self, address: Address) -> Version:
        if address not in self.originals:
            component = self.real.get(*address)
            if component is None and address[1] is parts.Identity:
                component = _ANYONE
            self.originals[address] = self.version(address, component)
        return self.originals[address]
