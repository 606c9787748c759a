"""Whose go it is, and when a fight is over."""

import math

from scathe.game.encounter.events import Ended, Skipped
from scathe.game.encounter.field import Field
from scathe.game.encounter.play import cooldowns, stalemate, terrain, victory
from scathe.game.encounter.state import TURN, Fighter
from scathe.systems.core.holders import Holding, listed, needs_time
from scathe.systems.status.gather import sit_out_own_turn


def spend(field: Field, actor: Fighter, cost: float) -> None:
    """Set a fighter's next go by a cost in action points, or one turn off for a cost of 0.

    The time until then passes for its statuses now, so a one-turn status costs it one turn. What it gave itself in
    this go starts to run down only at its next. For the one exception, see `_time_to_put_off`.
    """
    state = field.state
    actor.pace = field.action_points(actor) if cost else 0
    ticks = delay(cost, actor.pace)
    actor.ready, actor.lag = state.now + ticks, actor.lag + ticks
    if actor.state != "standing" or victory.is_over(field):
        actor.lag = 0
        return
    ctx, entity = field.engine.context, field.entities[actor.id]
    if needs_time(ctx, entity):
        sit_out_own_turn(ctx, entity, round(max(0, actor.lag) * ctx.turn / TURN))
        actor.put_off = 0 if cost else _time_to_put_off(field, actor)
        actor.lag -= actor.put_off
        while actor.lag > 0 and actor.state == "standing":
            _run_statuses(field, actor)
    actor.lag = min(0, actor.lag)
    if actor.mending:
        state.stirred = state.now
    if field.grid.tiles[actor.at].acts and actor.state == "standing":
        terrain.ground(field, actor)


def _time_to_put_off(field: Field, actor: Fighter) -> int:
    """The ticks of a wait that pass for a fighter's statuses only at its next go.

    A fast fighter's wait is longer than its other goes. If all of it passed at once, a ward that it gave itself could
    end before the enemy's blow. So then only the time of an ordinary action passes now.
    """
    ctx, entity = field.engine.context, field.entities[actor.id]
    own = (held.timer for held in listed(ctx, entity) if held.timed and held.timer.source == entity)
    if not any(timer.left is not None and timer.left <= actor.lag * ctx.turn / TURN for timer in own):
        return 0
    return max(0, actor.lag - delay(field.stride, field.action_points(actor)))


def _run_statuses(field: Field, actor: Fighter) -> None:
    """Up to its next go, or to the end of a status before that, if its speed may change there."""
    engine, entity, ticks = field.engine, field.entities[actor.id], actor.lag
    if actor.pace and (field.reads or field.setup or any(map(_end_may_change_speed, listed(engine.context, entity)))):
        for seconds in (*engine.statuses(entity).values(), *engine.modifiers(entity).values()):
            if seconds:
                ticks = min(ticks, math.ceil(seconds / engine.seconds_per_turn * TURN))
    cooldowns.advance_all_else(field, [entity], ticks / TURN)
    actor.lag -= ticks
    if events := field.drain():
        field.retime(actor, actor.ready - actor.lag)
        terrain.settle(field, events)


def _end_may_change_speed(held: Holding) -> bool:
    can_end = held.timed and (held.status is not None or held.timer.left is not None)
    sets_off_more = held.status is not None and "ends" in held.status.moments
    return can_end and bool(held.numbers.speed or held.numbers.helpless or sets_off_more)


def next_go(field: Field) -> Fighter | None:
    """Run on to the next fighter who can act, or to the end."""
    state = field.state
    while not victory.is_over(field) and not stalemate.is_stale(field):
        actor = field.first_ready()
        if actor.ready >= state.upkeep:
            state.now = state.upkeep
            state.upkeep += TURN
            terrain.upkeep(field)
            field.take_sightings()
            stalemate.allow_for_walking(field)
            continue
        state.now = actor.ready = max(actor.ready, state.now)
        if actor.put_off:
            actor.lag, actor.put_off = actor.lag + actor.put_off, 0
            _run_statuses(field, actor)
            continue  # its statuses may have brought it down
        if actor.lurks and field.spots_enemy(actor):
            terrain.rouse(field, actor)
        cooldowns.catch_up(field, actor)
        if field.action_points(actor):
            state.ended, actor.pace = False, 0
            return actor
        field.tell(Skipped(actor.id, None))
        spend(field, actor, 0)
    if not state.ended:
        state.ended = True
        victory.announce(field)
        field.tell(Ended(0, None, victory.winner(field)))
    return None


def delay(cost: float, points: float) -> int:
    """The ticks that it takes to earn a cost back, at so many points a turn."""
    return max(1, round(TURN * cost / points)) if cost and points else TURN
