"""Where entities live: in esper, in a private dictionary, or wherever a host keeps them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import esper

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import as_entity

C = TypeVar("C")
# False where a game bundles an older esper, which has a World class in place of functions. It needs its own Store.
ESPER_HAS_WORLDS = hasattr(esper, "current_world")


def as_entities(values: Iterable[int], what: str) -> list[int]:
    """Check a list of entities, and return it sorted and without repeats."""
    if not hasattr(values, "__iter__"):
        raise ScatheError(f"{what} needs a list of entities, such as [{shown(values)}]")
    return sorted(set(map(as_entity, values)))


class Store(ABC):
    """Subclass this to run Scathe on entities of your own. Only `exists` is asked about a missing entity."""

    @abstractmethod
    def exists(self, entity: int, /) -> bool: ...

    @abstractmethod
    def get(self, entity: int, kind: type[C], /) -> C | None: ...

    @abstractmethod
    def add(self, entity: int, component: Any, /) -> None:
        """Replaces any component of the same type."""

    @abstractmethod
    def remove(self, entity: int, kind: type[Any], /) -> None:
        """Only asked for a component that is there."""

    @abstractmethod
    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        """Each entity with this component, in any order."""

    def awaits_deletion(self, entity: int, /) -> bool:
        """Whether an entity that no longer `exists` can still turn up in the game's queries."""
        return False

    def create(self, *components: Any) -> int:
        raise ScatheError(f"{type(self).__name__} cannot create entities; load with into={{saved id: your entity}}")

    @property
    def world_key(self) -> Hashable:
        """Changes when the game switches to another set of entities."""
        return None

    def edition(self) -> object:
        """An object that is the same one for as long as no component is added or removed. A new one is always safe."""
        return object()


def _from_esper(function: str) -> Any:
    return staticmethod(getattr(esper, function)) if ESPER_HAS_WORLDS else None


class EsperStore(Store):
    """Whichever esper world is current."""

    exists = _from_esper("entity_exists")
    get = _from_esper("try_component")
    add = _from_esper("add_component")
    remove = _from_esper("remove_component")
    having = _from_esper("get_component")
    create = _from_esper("create_entity")

    def __init__(self) -> None:
        if not ESPER_HAS_WORLDS:
            raise ScatheError(f"the esper in {esper.__file__} is too old; use 3.4 or later, or pass your own store=")

    def awaits_deletion(self, entity: int, /) -> bool:
        try:
            esper.components_for_entity(entity)
        except KeyError:
            return False
        return True

    def delete(self, entity: int) -> None:
        esper.delete_entity(entity, immediate=True)

    @property
    def world_key(self) -> Hashable:
        return esper.current_world

    def edition(self) -> object:
        # esper keeps the result of a query, even an empty one, until something changes.
        return esper.get_component(EsperStore)


def bookmark_world() -> Callable[[], None]:
    """Returns a function that switches esper back to the present world, with all that is in it."""
    name = esper.current_world
    # Up to 3.7, esper does not store all of a world on leaving it, so its globals are put back as well.
    contents = {key: value for key, value in vars(esper).items() if key.startswith("_") or key == "event_registry"}

    def come_back() -> None:
        esper.switch_world(name if name in esper.list_worlds() else "default")
        if name == esper.current_world and esper.__version__ in ("3.4", "3.5", "3.6", "3.7"):
            vars(esper).update(contents)

    return come_back


class MemoryStore(Store):
    """Entities that no one else can see, so that fights can run side by side."""

    _edition: object = None

    def __init__(self) -> None:
        self._entities: dict[int, dict[type[Any], Any]] = {}
        self._kinds: dict[type[Any], dict[int, Any]] = {}
        self._last = 0

    def exists(self, entity: int, /) -> bool:
        return entity in self._entities

    def get(self, entity: int, kind: type[C], /) -> C | None:
        return self._entities[entity].get(kind)

    def add(self, entity: int, component: Any, /) -> None:
        self._entities[entity][type(component)] = component
        self._kinds.setdefault(type(component), {})[entity] = component
        self._edition = object()

    def remove(self, entity: int, kind: type[Any], /) -> None:
        del self._entities[entity][kind], self._kinds[kind][entity]
        self._edition = object()

    def edition(self) -> object:
        return self._edition

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        found = self._kinds.get(kind)
        return list(found.items()) if found else ()

    def create(self, *components: Any) -> int:
        self._last += 1
        self._entities[self._last] = {}
        for component in components:
            self.add(self._last, component)
        return self._last

    def delete(self, entity: int) -> None:
        for kind in self._entities.pop(entity):
            del self._kinds[kind][entity]
        self._edition = object()
