"""A table on which hits leave the real world alone."""

from typing import Any, TypeVar

from scathe.systems.odds.budget import Budget
from scathe.systems.odds.sampler import Sampler
from scathe.systems.odds.worlds import CHANGING, Crowd, HitPoints, Veil, Version, World
from scathe.systems.table import Table

C = TypeVar("C")
# The hit points that differ from the real ones, and the components that one hit changed.
Changes = tuple[HitPoints, tuple[Version, ...]]


class Uncopied(BaseException):
    """A host's step wants to edit a kind of component that was handed out as it is. Start again, copying it."""

    def __init__(self, kind: type[Any]) -> None:
        self.kind = kind


class Preview(Table):
    """Nothing here is ever committed: `enter` a crowd of worlds, resolve a hit, and read its `changes`."""

    def __init__(self, real: Table, copied: frozenset[type[Any]], budget: Budget) -> None:
        self.veil = Veil(real.store, copied, budget)
        super().__init__(real.rules, real.steps, self.veil, Sampler(budget), real.health, real.touching, real.turn)
        self.exists = real.exists

    def edit(self, entity: int, kind: type[C]) -> C | None:
        if kind not in self.veil.copied and self.get(entity, kind) is not None:
            raise Uncopied(kind)
        return super().edit(entity, kind)

    def remove(self, entity: int, kind: type[Any]) -> None:
        if (entity, kind) in self.veil.crowd.seen:
            super().remove(entity, kind)
        else:  # looking first would tell worlds apart for nothing
            self.pending[entity, kind] = None
            self.get = self._get_with_pending

    def _get_with_pending(self, entity: int, kind: type[C], /) -> C | None:
        place = entity, kind
        component: C | None = self.pending.get(place, self)
        if component is self and (component := self.veil.crowd.seen.get(place, self)) is self:
            return self.veil.get(entity, kind)
        return component

    def enter(self, crowd: Crowd) -> None:
        """Take back the last hit. The worlds of a crowd agree on hit points."""
        self.undo(0)
        self.veil.crowd = crowd
        self.hp.update(crowd.worlds[0].hp)

    def visit(self, world: World) -> None:
        self.enter(Crowd([world]))

    def changes(self, *, hosted: bool, only: int | None = None) -> Changes:
        """What the hit has done. After the last hit, `only` the target's own state matters."""
        if hosted and only is None and not self.health.has_setter:
            # Editing writes the hit points out, so that a host's step can read them in the next hit.
            for entity in list(self.hp):
                self.edit(entity, self.health.component)
        hp, veil = tuple(self.hp.items()), self.veil
        if not self.journal and not self.pending:
            return hp, ()
        touched = {}
        for entry in self.journal:
            if (owner := veil.owners.get(id(entry[1]))) is not None:
                touched[owner.place] = owner.component
        touched.update(self.pending)
        return hp, tuple(
            [
                veil.version(place, component)
                for place, component in touched.items()
                if only is None or (place[0] == only and (place[1] in CHANGING or place[1] is self.health.component))
            ]
        )
