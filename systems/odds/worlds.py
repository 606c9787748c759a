"""The worlds that hits can lead to, and a store that stands for several of them at once."""

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from scathe import components as parts
from scathe.components.decimals import Amount
from scathe.systems.core.holdings import HOLDERS
from scathe.systems.core.snapshot import Saved, snapshot
from scathe.systems.core.store import Store
from scathe.systems.odds.budget import Budget
from scathe.systems.odds.paths import Fork

C = TypeVar("C")
Address = tuple[int, type[Any]]
HitPoints = tuple[tuple[int, Amount], ...]
# The components that the built-in steps set fields of, or add. Odds work on copies of these.
CHANGING = frozenset((*HOLDERS, parts.Durability, parts.Age, parts.Sanity, parts.Dying, parts.Dead))
# Stands in for a missing Identity. A new one has a random token, which would make equal worlds differ.
_ANYONE = parts.Identity(0)
# Equal for our components that hold equal values.
encode = msgspec.json.Encoder(
    enc_hook=lambda thing: getattr(thing, "pieces", None) or getattr(thing, "timers", None) or repr(thing)
).encode


class Version(Struct, frozen=True, eq=False):
    """One value of one entity's component, or None for its absence. Equal versions are one object."""

    address: Address
    component: Any


class Edits(Struct, frozen=True, eq=False):
    """The game's own objects that its steps have changed, as they left them. Equal edits are one object."""

    states: tuple[Saved, ...] = ()


NO_EDITS = Edits()


class World(Struct, frozen=True, eq=False):
    """How things differ from the real world after some hits. Equal worlds are one object."""

    hp: HitPoints
    edits: Edits
    versions: dict[Address, Version]


class Bundle(Struct, eq=False):
    """Worlds that a hit has not yet told apart: they agree on hit points, on edits and on all that it has `seen`."""

    worlds: list[World]
    seen: dict[Address, Any] = {}
    splits: dict[Address, Fork] = {}
    # By entity and by what a rule minds: the classes of component that hold such a thing in any of these worlds.
    worth_reading: dict[tuple[int, object], list[type[Any]]] = {}


class SandboxStore(Store):
    """Reads through to the real store, and hands out copies of the kinds that the rules change.

    It shows a bundle of worlds. Only when a step reads a component on which they differ does it `choose` among
    them, as among the faces of a die; so worlds share every path that does not depend on their difference.
    """

    choose: Callable[[Fork], Bundle]

    def __init__(self, real: Store, budget: Budget) -> None:
        self.real, self._budget = real, budget
        # Whether the order of injuries can matter, as it can to a game's step.
        self.strict = False
        # The version that each copied object is, or is a part of, by its id.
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
