"""Where a fight's entities live: in an esper world of its own, or in a private store."""

import itertools
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar

import esper

from scathe import Act
from scathe.components import ScatheError, Use
from scathe.systems.combat import Combat
from scathe.systems.core.store import MemoryStore, Store, bookmark_world

C = TypeVar("C")
T = TypeVar("T")


class _WayBack(NamedTuple):
    to: str
    go: Callable[[], None]


_numbers = itertools.count(1)
_STAY = nullcontext()
# The worlds of fights that were closed or dropped, until esper can delete them.
_finished: list[str] = []
# For the world of each fight that is in a `with` block, the way back to the world from before the block.
_ways_back: dict[str, _WayBack] = {}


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


class WorldStore(Store):
    """The same two additions, for one esper world. It reaches that world whichever is current."""

    def __init__(self, name: str) -> None:
        self.name, self.closed = name, False

    def visit(self) -> AbstractContextManager[None]:
        """Make its world esper's current one for the length of a `with` block."""
        if self.closed:
            raise ScatheError("this fight is closed; only its log, its history and its outcome are left")
        return _STAY if esper.current_world == self.name else _visiting(self.name)

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        if esper.current_world == self.name:
            return function(*arguments)
        with self.visit():
            return function(*arguments)

    def exists(self, entity: int, /) -> bool:
        return self._call(esper.entity_exists, entity)

    def get(self, entity: int, kind: type[C], /) -> C | None:
        return self._call(esper.try_component, entity, kind)

    def add(self, entity: int, component: Any, /) -> None:
        self._call(esper.add_component, entity, component)

    def remove(self, entity: int, kind: type[Any], /) -> None:
        self._call(esper.remove_component, entity, kind)

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        return self._call(esper.get_component, kind)

    def create(self, *components: Any) -> int:
        return self._call(esper.create_entity, *components)

    def delete(self, entity: int) -> None:
        self._call(esper.delete_entity, entity, True)

    def components(self, entity: int) -> Iterable[Any]:
        return self._call(esper.components_for_entity, entity)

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

    def visit(self) -> AbstractContextManager[None]:
        """Make this esper's current world for a `with` block: to run the processors, or to ask many things quickly."""
        return _STAY

    def stay(self) -> None:
        """Make this esper's current world until it is closed."""

    def clear(self) -> None:
        self.store = PrivateStore()

    def host(self, combat: Combat) -> None:
        """This Combat runs the fight from now on."""

    def close(self) -> None:
        pass


class EsperWorld(PrivateWorld):
    """Runs the four processors. Unless it is told to `stay`, the game's own world is current between calls."""

    store: WorldStore

    def __init__(self) -> None:
        self._name = f"scathe encounter {next(_numbers)}"
        self.store = WorldStore(self._name)
        self._finish = weakref.finalize(self, _finished.append, self._name)
        _delete_finished()

    def visit(self) -> AbstractContextManager[None]:
        return self.store.visit()

    def stay(self) -> None:
        if not self.store.closed and self._name not in _ways_back:
            _ways_back[self._name] = _WayBack(esper.current_world, bookmark_world())
            _switch(self._name)

    def clear(self) -> None:
        # The world is made anew. After `clear_database`, esper 3.7 and older lose count of its ids at the next switch.
        aside = f"{self._name}, aside"
        with self.visit():
            esper.switch_world(aside)
            esper.delete_world(self._name)
            esper.switch_world(self._name)
            esper.delete_world(aside)

    def host(self, combat: Combat) -> None:
        with self.visit():
            combat.install(clock="manual")  # in place of the last one's systems

    def close(self) -> None:
        if way_back := _ways_back.pop(self._name, None):
            # A fight whose block began inside this one's now goes back to where this one came from.
            _ways_back.update({name: way_back for name, way in _ways_back.items() if way.to == self._name})
            if esper.current_world == self._name:
                _go_back(way_back.go)
        self.store.closed = True
        self._finish()
        _delete_finished()


@contextmanager
def _visiting(world: str) -> Iterator[None]:
    come_back = bookmark_world()
    try:
        _switch(world)
        yield
    finally:
        _go_back(come_back)


def _switch(world: str) -> None:
    esper.switch_world(world)
    esper.clear_cache()  # on a switch, esper 3.6 forgets that a world's cached queries were out of date


def _go_back(come_back: Callable[[], None]) -> None:
    come_back()
    esper.clear_cache()  # as in `_switch`


def _delete_finished() -> None:
    """The current world cannot be deleted, so it waits for the next time."""
    for world in [name for name in _finished if name != esper.current_world]:
        _finished.remove(world)
        if world in esper.list_worlds():
            esper.delete_world(world)


def attack(combat: Combat, attacker: int, action: str, target: int, mode: str | None, aim: str) -> Act | None:
    """Through the processors in an esper world, as a game would. Elsewhere an immediate call is quicker.

    The processors return nothing, and tell of a refusal with a Fizzled event.
    """
    if type(combat.store) is not WorldStore:
        return combat.use(attacker, action, target, mode=mode, aim=aim or None)
    combat.store.add(attacker, Use(action, target, mode=mode, aim=aim))
    esper.process()
    return None
