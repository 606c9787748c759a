"""A game may give one component to several entities. Each gets its own copy before the rules change it."""

import copy
import weakref
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import starmap
from typing import Any, TypeVar

from msgspec.structs import replace

from scathe.components import Equipment
from scathe.components.base import Component
from scathe.systems.core.store import Store

C = TypeVar("C")
# Noted as the owner of an object that several entities held. Each got a copy, and the object is never changed.
_TEMPLATE = None
# Up to this many holders, search them all for sharing. Above it, `_is_referred_to` is the quicker first check.
_FEW = 50


class Owners:
    """Notes whose each component is when the rules first change it, and gives any later holder a copy."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # By the id of a component, or of a piece or timer in it: its owner, and a reference that drops that note.
        self.by_id: dict[int, int | None] = {}
        self._references: dict[int, weakref.ref[Any]] = {}
        # The classes that many entities had at the last search.
        self._crowded: set[type[Any]] = set()

    def claim(self, entity: int, kind: type[C]) -> C | None:
        """The entity's component, once it is certain that changing it changes no one else's."""
        component = self._store.get(entity, kind)
        if component is None or self.by_id.get(id(component)) == entity:
            return component
        if self._has_taken_part(entity, kind, component):
            self._store.add(entity, copy.copy(component))
        else:
            del component  # `_is_referred_to` would count this variable
            if kind not in self._crowded or self._is_referred_to(entity, kind):
                self._search(kind)
        component = self._store.get(entity, kind)
        if not self.is_owner(entity, component):
            self.note(entity, component)
        return component

    def forget(self, entity: int, kind: type[Any]) -> None:
        """Treat the entity's own component as new, so that the next `claim` looks for other holders again."""
        if kind not in self._crowded:
            holders = list(self._store.having(kind))
            if len(holders) <= _FEW and all(starmap(self.is_owner, holders)):
                return  # no holder is new
        component = self._store.get(entity, kind)
        for part in _parts(component) if self.is_owner(entity, component) else ():
            self.by_id.pop(id(part), None)

    def is_taken(self, entity: int, kind: type[Any], part: object) -> bool:
        """Whether a component, or a piece or timer in one, is a template or is still held by another owner."""
        owner = self.by_id.get(id(part), entity)
        if owner is _TEMPLATE:
            return True
        theirs = self._store.get(owner, kind) if owner != entity and self._store.exists(owner) else None
        return theirs is not None and any(one is part for one in _parts(theirs))

    def _has_taken_part(self, entity: int, kind: type[Any], component: object) -> bool:
        return any(self.is_taken(entity, kind, part) for part in _parts(component))

    def adopt(self, entity: int, component: object) -> None:
        """Note a component that the rules have just added. A game's step may add one that is not new."""
        if isinstance(component, Component) and id(component) not in self.by_id:
            self.note(entity, component)

    def note(self, owner: int | None, component: object) -> None:
        for part in _parts(component):
            self.by_id[id(part)] = owner
            if id(part) not in self._references:
                self._references[id(part)] = weakref.ref(part, partial(self._drop, id(part)))

    def is_owner(self, entity: int, component: object) -> bool:
        return self.by_id.get(id(component)) == entity

    def _drop(self, key: int, _: object) -> None:
        self.by_id.pop(key, None)
        del self._references[key]

    def _search(self, kind: type[Any]) -> None:
        """Look through all the new holders of a class, and give copies to those who share."""
        holders = list(self._store.having(kind))
        if len(holders) > _FEW:
            self._crowded.add(kind)
        new = [pair for pair in holders if not self.is_owner(*pair) and self._store.exists(pair[0])]
        uses = Counter([id(part) for _, component in new for part in _parts(component)])
        any_is_shared = len(uses) < uses.total() or not self.by_id.keys().isdisjoint(uses)
        for entity, component in new:
            if any_is_shared and self._has_taken_part(entity, kind, component):
                self._store.add(entity, component := copy.copy(component))
            elif any_is_shared and any(uses[id(part)] > 1 for part in _parts(component)):
                self.note(_TEMPLATE, component)
                self._store.add(entity, component := copy.copy(component))
            self.note(entity, component)

    def _is_referred_to(self, entity: int, kind: type[Any]) -> bool:
        """Whether anything but this entity refers to its component. If not, a crowd need not be searched."""
        whole = partial(self._store.get, entity, kind), partial(self._replace, entity)
        if kind is Equipment:
            # Its items must stay the very ones that an inventory has. `equip` refuses an item that is on someone else.
            return _outlives_its_place(*whole, make_twin=replace)
        inside = _inside(self._store.get(entity, kind))
        places = [(partial(inside.__getitem__, at), partial(inside.__setitem__, at)) for at in range(len(inside))]
        return any(_outlives_its_place(*place) for place in (*places, whole))

    def _replace(self, entity: int, component: object) -> None:
        self._store.add(entity, component)
        # esper's cached queries refer to the old component until the next query. This one finds nothing, so is quick.
        self._store.having(Owners)


def _outlives_its_place(
    get: Callable[[], Any], put: Callable[[Any], None], make_twin: Callable[[Any], Any] = copy.copy
) -> bool:
    """Whether anything else refers to an object: swap in a copy, and see if Python frees it. If not, swap back."""
    reference = weakref.ref(get())
    put(make_twin(get()))
    original = reference()
    if original is not None:
        put(original)
    return original is not None


def _inside(component: Any) -> list[Any]:
    """The list in which a component keeps its pieces or timers."""
    # Ask the class, since a game may have an attribute of that name.
    inside: list[Any] = component.contents if hasattr(type(component), "contents") else []
    return inside


def _parts(component: object) -> list[object]:
    return [component, *_inside(component)]
