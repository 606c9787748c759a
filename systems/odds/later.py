"""Letting time pass in a sandbox, for odds that count what statuses do afterwards."""

import copy
from collections.abc import Callable, Iterable
from typing import Any

from scathe.components.decimals import Amount
from scathe.systems.core.context import Context
from scathe.systems.core.store import Store
from scathe.systems.core.transaction import Args, C, R
from scathe.systems.log.events import Event
from scathe.systems.odds.sandbox import Sandbox
from scathe.systems.status.clock import pass_time


class Later(Context):
    """A context for the clock, whose commits go to a sandbox and not to the real world.

    The clock cannot run on the sandbox itself. It makes a transaction for each tick, which it may inspect and undo, and
    it counts timers down with no journal.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        store = _SandboxAsStore(sandbox)
        super().__init__(
            sandbox.rules, sandbox.pipeline, store, sandbox.dice, sandbox.health, sandbox.touching, sandbox.turn
        )
        self._sandbox = sandbox
        self.attribute_classes, self.attributes_read = sandbox.attribute_classes, sandbox.attributes_read
        self.nearby, self.find_action = sandbox.nearby, sandbox.find_action
        # As in a real tick, a game's step gets components that can be put back, and a missing target is no error.
        self.busy = self.events.held = True
        # The components that have been copied in this turn, by entity and class.
        self._copied: set[tuple[int, type[Any]]] = set()

    def pass_turn(self, entities: list[int]) -> list[Event]:
        """Let one turn pass for these entities, and return what happened."""
        self.dice, self.errors = self._sandbox.dice, []
        self._copied.clear()
        self.log.clear()
        pass_time(self, self.turn, entities, run_callbacks=False)
        self.pipeline.finish_repairs(self, entities)
        if self.errors:
            raise self.errors[0]
        return self.log

    def own(self, entity: int, kind: type[C]) -> C | None:
        """The sandbox gets a copy, which it throws away on undo. So the clock may change its timers freely."""
        if self.wait is not None:
            self.wait.touch(entity)
        if (entity, kind) not in self._copied and (entity, kind) not in self.pending:
            self._copied.add((entity, kind))
            if (component := self._sandbox.get(entity, kind)) is not None:
                self._sandbox.put(entity, kind, copy.copy(component))
        return self.get(entity, kind)

    def lend(self, entity: int, kind: type[C]) -> C | None:
        self._sandbox.lend(entity, kind)  # so that a game's step sees the hit points that the sandbox has
        return super().lend(entity, kind)

    def hit_points(self, entity: int) -> Amount | None:
        pool = self.pools.get(id(self.get(entity, self.health.component)), entity)
        return self.hp[pool] if pool in self.hp else self._sandbox.hit_points(entity)

    def transact(self, action: Callable[[*Args], R], *args: *Args) -> R:
        sandbox, start = self._sandbox, len(self.log)
        self.pools.clear()
        try:
            result = action(*args)
            if self.moments:
                self.fire_moments()
        except BaseException:
            self.undo(start)
            raise
        for (entity, kind), component in self.pending.items():
            sandbox.put(entity, kind, component)
            if kind is self.health.component:  # a game's step has replaced the hit points
                sandbox.hp.pop(entity, None)
        for entity, hp in self.hp.items():
            sandbox.set_hit_points(entity, hp)
        sandbox.show_hit_points()
        sandbox.journal += self.journal
        self.journal.clear()
        self.undo(len(self.log))  # with the journal handed over, this only forgets the hit points and components
        return result


class _SandboxAsStore(Store):
    """Shows the entities as the sandbox has left them so far."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def exists(self, entity: int, /) -> bool:
        return self._sandbox.exists(entity)

    def get(self, entity: int, kind: type[C], /) -> C | None:
        return self._sandbox.get(entity, kind)

    def add(self, entity: int, component: Any, /) -> None:
        self._sandbox.add(entity, component)

    def remove(self, entity: int, kind: type[Any], /) -> None:
        self._sandbox.remove(entity, kind)

    def having(self, kind: type[C], /) -> Iterable[tuple[int, C]]:
        raise NotImplementedError("in a sandbox, time passes only for entities that are named")
