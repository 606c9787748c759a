"""Lining hits up for a tick, and letting time pass."""

from collections.abc import Iterable

from scathe.components import (
    Damage,
    QueuedHit,
)
from scathe.components.damage import as_damage
from scathe.components.limits import as_entity
from scathe.systems import install
from scathe.systems.attack.system import anything_waiting, queue
from scathe.systems.core.context import Context
from scathe.systems.core.hit import Act
from scathe.systems.core.store import as_entities
from scathe.systems.core.system import Clock
from scathe.systems.pipeline import PIPELINE
from scathe.systems.status.clock import advance


class Ticking:
    """Part of `Combat`."""

    context: Context

    def queue(
        self,
        target: int,
        damage: Damage | str | float,
        *,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
    ) -> Act:
        """Line a hit up for the next tick."""
        damage = as_damage(damage)
        source = damage.source if source is None else as_entity(source)
        hit = QueuedHit(damage, source, bool(critical), bool(spell), None if cause is None else str(cause))
        return Act(self.context.transact(queue, self.context, as_entity(target), hit))

    def install(self, *, clock: Clock, priority: int = 0) -> None:
        """Add the four systems to the current esper world. `clock` is "turn", "dt" or "manual"."""
        install.install(self, clock, priority)

    def uninstall(self) -> None:
        install.uninstall(self)

    def process(self, *args: float, clock: Clock | None = None) -> None:
        """One tick of the four systems, for a game that does not call `esper.process`.

        With no `clock` it goes by the installed one; failing that, by the seconds given, or else it is a turn.
        """
        if clock is None:
            ours = (system.clock for system in install.installed() if system.combat is self and not system.retired)
            clock = next(ours, "dt" if args else "turn")
        for system in PIPELINE:
            system(self, clock).process(*args)

    def advance(
        self, turns: float | None = None, *, seconds: float | None = None, only: Iterable[int] | None = None
    ) -> None:
        """Resolve what is waiting, then let time pass: a turn unless told otherwise, for everyone or `only` these."""
        ctx, world = self.context, self.context.store.world_key
        time = ctx.turn if (given := ctx.duration(turns, seconds)) is None else given
        only = None if only is None else as_entities(only, "only")
        ctx.holding_events(ctx.events.age, round(time), ctx.turn, only)
        if anything_waiting(ctx):
            for system in PIPELINE:
                ctx.holding_events(system.run, ctx, 0)
            ctx.deliver()
        if ctx.store.world_key == world:
            ctx.holding_events(advance, ctx, time, only, only is not None and seconds is None)
        ctx.end_tick()
