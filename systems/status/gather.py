"""Finding the timers that are running, before time passes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from scathe.components import Conditions, Dying, Repairing
from scathe.components.statuses import Timer
from scathe.systems.core.context import Context, Only
from scathe.systems.core.givers import has_lost_giver
from scathe.systems.core.holders import TIMED, Holding, listed
from scathe.systems.core.statuses import end_orphans
from scathe.systems.status.fallen import has_risen
from scathe.systems.status.ticks import Running
from scathe.systems.status.timers import rule_for


def gather(ctx: Context, only: Only, fallen: Collection[int], own_turn: int) -> dict[int, list[Running]]:
    """The running timers, by entity.

    `fallen` fell in this very tick, so their time to live starts after it. `own_turn` is as in `sit_out_own_turn`.
    """
    timers: dict[int, list[Running]] = defaultdict(list)
    for entity, kind, component in _timed_components(ctx, only):
        stopped = kind is Dying and (entity in fallen or has_risen(ctx, entity))
        if stopped or not TIMED[kind].needs_time(ctx.rules, component):
            continue
        try:
            for held in TIMED[kind].lists(ctx, entity, ctx.own(entity, kind)):
                if held.timed and (running := _prepare(ctx, entity, held, own_turn)):
                    timers[entity].append(running)
        except Exception as error:  # such as a status, added by hand, that the rulebook lacks
            ctx.blame(error)
    return timers


def split_not_due(ctx: Context, only: Only, time: int) -> tuple[dict[int, list[Timer]], Only]:
    """In a short wait, such as a frame, most timers are not due and need only be counted down.

    Returns the timers of entities with nothing due, and a list of the other entities, for `gather`.
    """
    if time >= ctx.turn or only is not None:
        return {}, only
    quiet: dict[int, list[Timer]] = defaultdict(list)
    busy, is_owner = set(), ctx.owners.is_owner
    for kind, holder in TIMED.items():
        for entity, component in ctx.store.having(kind):
            if not holder.needs_time(ctx.rules, component):
                continue
            # Always gather Dying and Repairing, which the game can end at any time, and components not seen before.
            if kind is Dying or kind is Repairing or not is_owner(entity, component):
                busy.add(entity)
                continue
            for timer in component.timers:
                runs_on = timer is not component if timer.left is None else time < timer.left
                if runs_on and time < timer.tick_in and not timer.fresh:
                    quiet[entity].append(timer)
                elif timer.charges != 0:  # a spent ability stands still, with no tick to wait for
                    busy.add(entity)
    for entity in busy:
        quiet.pop(entity, None)
    return quiet, sorted(busy)


def clear_orphans(ctx: Context, only: Only) -> None:
    """End the statuses that have gone with a giver whom the game has deleted or set to 0."""
    if names := ctx.ending_with_giver:
        holders = ctx.store.having(Conditions) if only is None else ctx.holders(Conditions, only)
        at_risk = [(entity, timer) for entity, held in holders for timer in held.active if timer.name in names]
        orphaned = {entity for entity, timer in at_risk if has_lost_giver(ctx, timer)}
        for entity in filter(ctx.exists, sorted(orphaned)):
            ctx.attempt(end_orphans, ctx, entity)


def unshare(ctx: Context, only: Sequence[int]) -> None:
    """Before time passes for only some entities, give a copy to anyone else who has been given their timers.

    When time passes for everyone, `gather` meets those other holders anyway.
    """
    timed = [(one, kind) for one, kind, held in _timed_components(ctx, only) if TIMED[kind].needs_time(ctx.rules, held)]
    for entity, kind in timed:
        ctx.owners.forget(entity, kind)
    for entity, kind in timed:
        ctx.own(entity, kind)


def sit_out_own_turn(ctx: Context, entity: int, time: int) -> None:
    """What an entity gained in its own turn does not run down in that turn, which is about to pass and lasts `time`."""
    for held in listed(ctx, entity):
        if held.timer.fresh:
            _delay(ctx, held, time)


def _timed_components(ctx: Context, only: Only) -> list[tuple[int, type[Any], Any]]:
    if only is None:
        return [(entity, kind, held) for kind in filter(ctx.store.having, TIMED) for entity, held in ctx.holders(kind)]
    get, entities = ctx.get, filter(ctx.exists, only)
    return [(entity, kind, held) for entity in entities for kind in TIMED if (held := get(entity, kind)) is not None]


def _delay(ctx: Context, held: Holding, time: int) -> None:
    timer = held.timer
    timer.fresh = False
    if timer.left is not None:
        timer.left += time
    # `tick_in` is 0 only for a new status. Delay its first tick too; a renewed status keeps its next tick.
    if not timer.tick_in:
        timer.tick_in = _period(ctx, held) + time


def _prepare(ctx: Context, entity: int, held: Holding, own_turn: int) -> Running | None:
    """Fill in what the timer lacks. None if it is not to run."""
    timer, status, rule = held.timer, held.status, rule_for(held.component, held.status)
    if not rule.prepare(ctx, entity, timer):
        return None
    if timer.fresh:
        _delay(ctx, held, own_turn)
    ticking = status if status and (status.has_turns or timer.damage) else None
    if ticking and timer.damage:
        ctx.rules.check(timer.damage)
    if timer.tick_in <= 0:
        timer.tick_in = _period(ctx, held)
    return Running(entity, held.component, timer, rule, ticking, _period(ctx, held))


def _period(ctx: Context, held: Holding) -> int:
    return ctx.turn if held.status is None else held.status.period(ctx.turn)
