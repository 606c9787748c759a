"""Finding the timers that are running, before time passes."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from scathe.components import Conditions, Dying
from scathe.systems.core.context import Context, Only
from scathe.systems.core.givers import has_lost_giver
from scathe.systems.core.holders import TIMED, Holding, listed
from scathe.systems.core.statuses import end_orphans
from scathe.systems.status.fallen import has_risen
from scathe.systems.status.ticks import Running
from scathe.systems.status.timers import rule_for


def gather(
    ctx: Context, only: Only, fallen: Collection[int], own_turn: int, *, unshare: bool
) -> dict[int, list[Running]]:
    """The running timers, by entity.

    `fallen` fell in this very tick, so their time to live starts after it. `own_turn` is as in `sit_out_own_turn`.
    With `unshare`, others who have been given these very timers get copies, since time is not to pass for them.
    """
    timers: dict[int, list[Running]] = defaultdict(list)
    for entity, kind in _timed_components(ctx, only):
        if kind is Dying and (entity in fallen or has_risen(ctx, entity)):
            continue
        try:
            if unshare:
                ctx.owners.forget(entity, kind)
            for held in TIMED[kind].lists(ctx, entity, ctx.own(entity, kind)):
                if held.timed and (running := _prepare(ctx, entity, held, own_turn)):
                    timers[entity].append(running)
        except Exception as error:  # such as a status, added by hand, that the rulebook lacks
            ctx.blame(error)
    return timers


def clear_orphans(ctx: Context, only: Only) -> None:
    """End the statuses that have gone with a giver whom the game has deleted or set to 0."""
    names = ctx.ending_with_giver
    if names and (at_risk := ctx.remembered(_gripped) if only is None else only):
        for entity, conditions in ctx.holders(Conditions, at_risk):
            if ctx.exists(entity) and any(one.name in names and has_lost_giver(ctx, one) for one in conditions.active):
                ctx.attempt(end_orphans, ctx, entity)


def _gripped(ctx: Context) -> list[int]:
    names = ctx.ending_with_giver
    return sorted({entity for entity, held in ctx.store.having(Conditions) for one in held.active if one.name in names})


def sit_out_own_turn(ctx: Context, entity: int, time: int) -> None:
    """What an entity gained in its own turn does not run down in that turn, which is about to pass and lasts `time`."""
    for held in listed(ctx, entity):
        if held.timer.fresh:
            _delay(ctx, held, time)


def _timed_components(ctx: Context, only: Only) -> list[tuple[int, type[Any]]]:
    """Those that time can act on, each by its entity and class. A reference to one would make `own` think it shared."""
    get, rules = ctx.get, ctx.rules
    if only is None:
        kinds = filter(ctx.store.having, TIMED)
        return [(one, kind) for kind in kinds for one, held in ctx.holders(kind) if TIMED[kind].needs_time(rules, held)]
    found = []
    for entity in filter(ctx.exists, only):
        for kind in TIMED:
            component = get(entity, kind)
            if component is not None and TIMED[kind].needs_time(rules, component):
                found.append((entity, kind))
    return found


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
    period = _period(ctx, held)
    if timer.tick_in <= 0:
        timer.tick_in = period
    return Running(entity, held.component, timer, rule, ticking, period)


def _period(ctx: Context, held: Holding) -> int:
    return ctx.turn if held.status is None else held.status.period(ctx.turn)
