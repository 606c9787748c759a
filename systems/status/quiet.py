"""Most timers have nothing due in a short wait, such as a frame. They are only counted down, and never gathered."""

from collections.abc import Iterable, Sequence
from typing import Any

from scathe.components import Dying, Repairing
from scathe.components.statuses import Timer
from scathe.systems.core.context import Context
from scathe.systems.core.holders import TIMED


def split_not_due(ctx: Context, time: int) -> tuple[dict[int, Sequence[Timer]], list[int]]:
    """The timers of the entities that have nothing due in this time, and a list of the other entities."""
    quiet: dict[int, Sequence[Timer]] = {}
    busy, owner_of = set(), ctx.owners.by_id.get
    for kind in TIMED:
        game_can_end_it = kind is Dying or kind is Repairing
        for entity, component in _holders(ctx, kind):
            timers = component.timers
            for timer in timers:
                left = timer.left
                if timer.tick_in <= time or timer.fresh or (timer is component if left is None else left <= time):
                    if timer.charges != 0:
                        busy.add(entity)
                    else:  # a spent ability stands still
                        timers = [other for other in timers if other is not timer]
            if timers:
                quiet[entity] = (*quiet[entity], *timers) if entity in quiet else timers
                # A component that is not known to be this entity's own may be shared, which `gather` puts right.
                if game_can_end_it or owner_of(id(component)) != entity:
                    busy.add(entity)
    for entity in busy:
        del quiet[entity]
    return quiet, sorted(busy)


def _holders(ctx: Context, kind: type[Any]) -> Iterable[tuple[int, Any]]:
    """A crowd may all have abilities and items that never tick. Those change only when their component is replaced."""
    if not TIMED[kind].permanent:
        return ctx.store.having(kind)
    ticking = ctx.remembered(_needing_time, kind)
    return [(entity, ctx.get(entity, kind)) for entity in ticking if ctx.exists(entity)] if ticking else ()


def _needing_time(ctx: Context, kind: type[Any]) -> list[int]:
    needs_time, rules = TIMED[kind].needs_time, ctx.rules
    return [entity for entity, component in ctx.store.having(kind) if needs_time(rules, component)]
