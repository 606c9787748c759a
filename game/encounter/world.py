"""Where a fight's entities live: in an esper world of its own, or in a private store."""

import itertools
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import esper

from scathe.components import Attack
from scathe.systems.combat import Combat
from scathe.systems.core.store import EsperStore, MemoryStore, bookmark_world

_numbers = itertools.count(1)
# Worlds whose fight was dropped without being closed.
_abandoned: list[str] = []
# For each open fight's world, the way back to the host's.
_ways_back: dict[str, Callable[[], None]] = {}


class PrivateStore(MemoryStore):
    """A MemoryStore that can list an entity's components, and hold copies under their original ids."""

    def components(self, entity: int) -> Iterable[Any]:
        return self._entities[entity].values()

    def put(self, entity: int, components: Iterable[Any]) -> None:
        """Make this entity exist, with just these components."""
        if self.exists(entity):
            self.delete(entity)
        self._entities[entity], self._last = {}, max(self._last, entity)
        for component in components:
            self.add(entity, component)


class WorldStore(EsperStore):
    """The same two additions, for esper."""

    def components(self, entity: int) -> Iterable[Any]:
        return esper.components_for_entity(entity)

    def put(self, entity: int, components: Iterable[Any]) -> None:
        new = {type(component): component for component in components}
        for component in new.values():
            self.add(entity, component)
        for kind in {type(component) for component in self.components(entity)}.difference(new):
            self.remove(entity, kind)


class PrivateWorld:
    """Touches nothing global, so fights can run on threads."""

    def __init__(self) -> None:
        self.store: PrivateStore | WorldStore = PrivateStore()

    def enter(self) -> None:
        """Make this the world that the store reaches."""

    def clear(self) -> None:
        self.store = PrivateStore()

    def host(self, combat: Combat) -> None:
        """This Combat runs the fight from now on."""

    def close(self) -> None:
        pass


class EsperWorld(PrivateWorld):
    """Runs the four processors. It stays esper's current world until it is closed or another is entered."""

    def __init__(self) -> None:
        self.store = WorldStore()
        self._name = f"scathe encounter {next(_numbers)}"
        self._abandon = weakref.finalize(self, _abandoned.append, self._name)
        self.enter()
        while _abandoned:
            _delete(_abandoned.pop())

    def enter(self) -> None:
        if esper.current_world != self._name:
            _ways_back[self._name] = _ways_back.get(esper.current_world) or bookmark_world()
            esper.switch_world(self._name)

    def clear(self) -> None:
        self.enter()
        esper.clear_database()

    def host(self, combat: Combat) -> None:
        combat.install(clock="manual")  # in place of the last one's systems

    def close(self) -> None:
        if self._abandon.detach():
            _delete(self._name)


def _delete(world: str) -> None:
    go_back = _ways_back.pop(world)
    if esper.current_world == world:
        go_back()
    if world in esper.list_worlds():
        esper.delete_world(world)


def attack(combat: Combat, attacker: int, order: Attack) -> None:
    """Through the processors in an esper world, as a game would. Elsewhere an immediate call is quicker."""
    if isinstance(combat.store, WorldStore):
        combat.store.add(attacker, order)
        esper.process()
    else:
        combat.attack(attacker, order.target, weapon=order.weapon, mode=order.mode, aim=order.aim)
