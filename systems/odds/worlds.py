"""The worlds that actions can lead to, and a store that shows one of them and notes what is read.

A world here is one possible state of the fighters, apart from their hit points; it is not an esper world. Worlds, and
the versions and edits in them, are interned: equal ones are the same object, so they are quick to use as keys.
"""

import copy
from collections.abc import Hashable, Iterable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from scathe import components as parts
from scathe.components.base import Component
from scathe.systems.core.holders import HOLDERS, TIMED, HoldingTest
from scathe.systems.core.snapshot import Saved
from scathe.systems.core.stats import Writes
from scathe.systems.core.store import Store
from scathe.systems.core.transaction import C

# Where a component is kept: its entity and its class.
Address = tuple[int, type[Any]]
# An entity, and the test of which of its holdings a rule cares about.
Asked = tuple[int, HoldingTest]
# The components that the built-in steps change or add. The sandbox works on copies of these.
CHANGING = frozenset(
    (*HOLDERS, *TIMED, Writes, parts.Grown, parts.Gripping, parts.Durability, parts.Age, parts.Sanity, parts.Dead)
)
# Stands in for a missing Identity. A new one has a random token, which would make equal worlds differ.
_ANYONE = parts.Identity(0)
_CAN_CHANGE = list, Component


def _contents(thing: Any) -> Any:
    if isinstance(thing, parts.Actions):
        return list(thing)
    return getattr(thing, "pieces", None) or getattr(thing, "timers", None) or repr(thing)


def _objects_in(component: Any) -> list[Any]:
    """One of Scathe's components, and the lists, timers, pieces and items inside it."""
    found = [component]
    for thing in found:
        if isinstance(thing, Struct):
            found += [one for one in astuple(thing) if one is not None and isinstance(one, _CAN_CHANGE)]
        elif isinstance(thing, list):
            found += thing
        elif isinstance(thing, parts.Armour | parts.Abilities):
            found.append(thing.contents)
    return found


# Turns one of Scathe's components into bytes, which are equal whenever the values in it are.
encode = msgspec.json.Encoder(enc_hook=_contents).encode


class Version(Struct, frozen=True, eq=False):
    """One value of one entity's component. `component` is None if the entity has none of that class."""

    address: Address
    component: Any
    # For a holder: a copy that no step ever changes, and whether it holds anything that each rule cares about.
    untouched: Any = None
    matters: dict[HoldingTest, bool] = {}


class Edits(Struct, frozen=True, eq=False):
    """The game's own objects that its steps have changed, each saved as the steps left it."""

    states: tuple[Saved, ...] = ()


NO_EDITS = Edits()
# What an action has changed: the game's own objects that now differ, and the new versions of Scathe's components.
Changes = tuple[Edits, tuple[Version, ...]]


class World(Struct, frozen=True, eq=False):
    """How things differ from the real world after some actions."""

    edits: Edits
    versions: dict[Address, Version]
    # Its changes to attributes. Fighters may share those, so where a step finds them depends on who changed one.
    writes: frozenset[Version] = frozenset()
    # Caches for `SandboxStore.after` and `Sandbox.holders_in`.
    sequels: dict[Changes, "World"] = {}
    holders: dict[Asked, tuple[type[Any], ...]] = {}


class ReadLog(Struct, eq=False):
    """A world, and all that has been read in it."""

    world: World
    components: dict[Address, Any] = {}
    asked: set[Asked] = set()
    # The parts of the hit, as `watching.py` names them.
    noted: set[Any] = set()


class SandboxStore(Store):
    """Reads from the real store, but hands out copies of the components that the rules change.

    With `strict`, the order of injuries can matter. Without it, Wounds with the same injuries count as one version.
    """

    def __init__(self, real: Store, *, strict: bool) -> None:
        self.real, self._strict = real, strict
        # For the id of each copied component, and of each object inside one, the version that it belongs to.
        self.owners: dict[int, Version] = {}
        self.originals: dict[Address, Version] = {}
        # The sandbox's `pools`, which the worlds' addresses depend on.
        self.pools: dict[int, int] = {}
        self._versions: dict[tuple[Address, Any], Version] = {}
        self.start = World(NO_EDITS, {})
        self._worlds = {(NO_EDITS, frozenset[Version]()): self.start}
        self.reads = ReadLog(self.start)

    def __len__(self) -> int:
        return len(self._versions) + len(self._worlds)

    def exists(self, entity: int, /) -> bool:
        return self.real.exists(entity)

    @property
    def world_key(self) -> Hashable:
        return self.real.world_key

    def awaits_deletion(self, entity: int, /) -> bool:
        return self.real.awaits_deletion(entity)

    def get(self, entity: int, kind: type[C], /) -> C | None:
        reads, address = self.reads, (entity, kind)
        component: C | None = reads.components.get(address, self)
        if component is self:
            component = reads.components[address] = self.peek(reads.world, address).component
        return component

    def peek(self, world: World, address: Address) -> Version:
        """Unlike `get`, this does not count as reading it."""
        if (version := world.versions.get(address) or self.originals.get(address)) is None:
            version = self.originals[address] = self.version(address, self._real_one(*address))
        return version

    def add(self, entity: int, component: Any, /) -> None:
        raise NotImplementedError("a sandbox is never committed")

    def remove(self, entity: int, kind: type[Any], /) -> None:
        raise NotImplementedError("a sandbox is never committed")

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        return self.real.having(kind)

    def version(self, address: Address, component: Any) -> Version:
        """The one Version for this value of a component."""
        kind = address[1]
        if component is None or kind not in CHANGING:
            return self._versions.setdefault((address, id(component)), Version(address, component))
        is_unordered = kind is parts.Wound and not self._strict
        key = address, tuple(sorted(map(encode, component.injuries))) if is_unordered else encode(component)
        if (version := self._versions.get(key)) is None:
            untouched = copy.copy(component) if kind in HOLDERS else None
            version = self._versions[key] = Version(address, copy.copy(component), untouched)
            self.owners.update(dict.fromkeys(map(id, _objects_in(version.component)), version))
        return version

    def after(self, world: World, changes: Changes) -> World:
        """The world that these changes lead to from `world`."""
        if (found := world.sequels.get(changes)) is None:
            edits, versions = changes[0], world.versions.copy()
            for version in changes[1]:
                if version is self.peek(self.start, version.address):
                    versions.pop(version.address, None)
                else:
                    versions[version.address] = version
            writes = frozenset([version for (_, kind), version in versions.items() if kind is Writes])
            found = self._worlds.setdefault((edits, frozenset(versions.values())), World(edits, versions, writes))
            world.sequels[changes] = found
        return found

    def has_real_objects(self) -> bool:
        """Whether each component that was read and not copied is still the very one that the real store has."""
        for (entity, kind), version in self.originals.items():
            if kind not in CHANGING and self.exists(entity) and self._real_one(entity, kind) is not version.component:
                return False
        return True

    def _real_one(self, entity: int, kind: type[Any]) -> Any:
        component = self.real.get(entity, kind)
        return _ANYONE if component is None and kind is parts.Identity else component
