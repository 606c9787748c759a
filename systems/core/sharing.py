"""One component that a game gave to several entities becomes a copy for each, before the rules change it."""

import copy
from operator import itemgetter
from typing import Any, TypeVar

from scathe.components import Armour
from scathe.systems.core.store import Store

C = TypeVar("C")
# A search looks at every component of a kind. In a world with more than this, searches are spaced out.
MAX_SEARCHED = 1000


class Owners:
    """Remembers which components are known to belong to one entity alone."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[type[Any], dict[int, Any]] = {}
        self._debt: dict[type[Any], int] = {}

    def claim(self, entity: int, component: object) -> None:
        """Make sure that changing it changes no one else. The others get the copies."""
        kind = type(component)
        if kind in self._known and self._known[kind].get(entity) is component:
            return
        self._debt[kind] = self._debt.get(kind, 0) - MAX_SEARCHED
        if self._debt[kind] > 0:
            return
        known, seen = {entity: component}, set(_parts(component))
        for other, held in sorted(self._store.having(kind), key=itemgetter(0)):
            if other != entity and self._store.exists(other):
                if not seen.isdisjoint(_parts(held)):
                    self._store.add(other, held := copy.copy(held))
                seen.update(_parts(held))
                known[other] = held
        self._known[kind], self._debt[kind] = known, len(known)

    def made(self, entity: int, component: object) -> None:
        """The rules have just made it, so no one else has it."""
        if (known := self._known.get(type(component))) is not None:
            known[entity] = component
            if len(known) > 4 * max(MAX_SEARCHED, self._debt[type(component)]):
                self.forget(type(component))  # or those of deleted entities would pile up

    def forget(self, kind: type[Any]) -> None:
        self._known.pop(kind, None)
        self._debt.pop(kind, None)


def _parts(component: object) -> list[int]:
    inside = component.pieces if isinstance(component, Armour) else getattr(component, "timers", ())
    return [id(component), *map(id, inside)]
