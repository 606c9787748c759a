"""Shortcuts for a wait of many turns, which try a status's turn once to learn what all the rest would do."""

from scathe.components import Repairing
from scathe.systems.core.context import Context
from scathe.systems.core.holders import TIMED, listed
from scathe.systems.status.rule import StatusRule
from scathe.systems.status.ticks import Running, Trial, try_turn


def is_idle(ctx: Context, one: Running) -> bool:
    """Whether this status will do nothing, turn after turn, until something else happens to its holder."""
    trial = _trial(ctx, one)
    return trial is not None and trial.idle


def steady_turns(ctx: Context, timers: list[Running], time: int) -> int:
    """For how many whole turns of this time an entity only loses the same hit points, survives, and nothing ends."""
    loss = steady_loss(ctx, timers)
    if not loss or any(one.timer.tick_in > ctx.turn for one in timers):
        return 0
    time = min([time, *(one.timer.left - 1 for one in timers if one.timer.left is not None)])
    hp = ctx.hit_points(timers[0].entity) or 0
    return min(time // ctx.turn, int((hp - 1) // loss))


def steady_loss(ctx: Context, timers: list[Running]) -> float:
    """The hit points that these take in a turn, if that is the same every turn; otherwise 0."""
    if any(one.ticking and one.period != ctx.turn for one in timers):
        return 0
    total: float = 0
    for trial in (_trial(ctx, one) for one in timers if one.ticking):
        if trial is None or not (trial.steady or trial.idle):
            return 0
        total += trial.hp_lost
    return total


def outlasts(ctx: Context, one: Running, turns: int) -> bool:
    """Whether this status harms its holder every turn, and could not bring it down in so many turns."""
    trial = _trial(ctx, one) if one.ticking else None
    return trial is not None and 0 < trial.hp_lost * turns < (ctx.hit_points(one.entity) or 0)


def anyone_affects_others(ctx: Context) -> bool:
    """Whether anyone is repairing, or holds a status that ties it to someone else, or that can lead to one."""
    entities = {entity for kind in TIMED for entity, _ in ctx.holders(kind)}
    held = (one for entity in entities for one in ctx.attempt(listed, ctx, entity) or ())
    seen = {one.status for one in held if one.status}
    unread = list(seen)
    while unread:
        entry = unread.pop().entry
        if entry.ends_with_giver or any(one.reaches_others or one.when == "damages" for one in entry.triggers):
            return True
        effects = (effect for trigger in entry.triggers for effect in trigger.with_following)
        given = {ctx.rules.status(effect.status) for effect in effects if effect.status} - seen
        seen |= given
        unread += given
    return bool(ctx.holders(Repairing))


def _trial(ctx: Context, one: Running) -> Trial | None:
    """None if one turn does not show what the next would do."""
    alike = isinstance(one.rule, StatusRule) and one.ticking and one.rule.ticks_alike(ctx, one.ticking)
    # A trial is undone, so the wait must not hear of it. The wait cancels the booking of anyone whom a rule reads.
    wait, ctx.wait = ctx.wait, None
    try:
        return ctx.attempt(try_turn, ctx, one) if alike else None
    finally:
        ctx.wait = wait
