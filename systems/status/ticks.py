"""One turn of a status: its tick damage and its `turn` triggers."""

from collections.abc import Sequence
from math import floor
from typing import Any

from msgspec import Struct

from scathe.components import Damage
from scathe.components.decimals import Amount
from scathe.components.expression import OTHER
from scathe.components.numbers import stacks_count
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.context import Context
from scathe.systems.core.defence import roll_save
from scathe.systems.core.dice import Dice, Pool, Rolled
from scathe.systems.core.formulas import Scope
from scathe.systems.core.givers import credited
from scathe.systems.core.hit_state import HitState, healed_by, spared_by
from scathe.systems.core.holders import NO_NUMBERS, Holding
from scathe.systems.core.plan import TICK
from scathe.systems.core.resolver import resolve_all
from scathe.systems.core.statuses import end_all, end_held
from scathe.systems.damage.nature import may_heal
from scathe.systems.damage.resistance import resistances
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Damaged, SavedAgainst, Triggered
from scathe.systems.log.explanation import HP
from scathe.systems.status.effects import Cause, as_tick
from scathe.systems.status.firing import empty_hit, fire
from scathe.systems.status.rule import StatusRule, TimerRule

# What the holder of a status holds that can matter to a tick, or None if that has not been listed.
Held = Sequence[Holding] | None


class Running(Struct, frozen=True, gc=False):
    """A timer that the clock is counting down."""

    entity: int
    component: type[Any]
    timer: Any
    rule: TimerRule
    # The timer's status if that ticks or has `turn` triggers, and otherwise None.
    ticking: Status | None
    # The microseconds between its ticks.
    period: int

    @property
    def damage(self) -> Damage | None:
        """What it deals each turn. A poison brings its own damage."""
        return (self.timer.damage or self.ticking.entry.tick) if self.ticking else None


class Trial(Struct, frozen=True):
    """What a status's turn does when every die falls as badly as it can for the holder."""

    # It changes nothing at all, so the clock can skip it.
    idle: bool
    hp_lost: Amount
    # It rolls no dice and only takes hit points, so the next turn will do the same.
    steady: bool


class _WorstDice(Dice):
    """Full damage, failed saves, and every chance met."""

    rolled = False

    def __init__(self) -> None:
        """These dice need no generator, which is slow to make."""

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        self.rolled = True
        return 1

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        self.rolled = True
        return dice.total([dice.sides * (dice.chains + 1) if dice.times > 0 else 1] * dice.count), ()


def take_turn(ctx: Context, one: Running, held: Held) -> bool:
    """Run one turn of a status. Returns True if it was idle, that is, if no roll could make it change anything.

    An idle turn rolls no real dice, so a long wait can skip it without changing later rolls.
    """
    assert one.ticking is not None
    ctx.consulted.clear()
    tick = _start_tick(ctx, one, held)
    if (tick is not None and _is_sure_to_harm(tick)) or one.ticking.acts_widely or _runs_games_step(ctx, one):
        _resolve_turn(ctx, one, tick)
        return False
    start = len(ctx.log)
    trial, rolled = _resolve_at_worst(ctx, one, tick)
    if trial.idle or rolled:  # otherwise the trial needed no dice, and stands as the real turn
        ctx.undo(start)
    if rolled and not trial.idle:
        _resolve_turn(ctx, one, _start_tick(ctx, one, held))
    return trial.idle


def take_steady_turns(ctx: Context, one: Running, turns: int) -> None:
    """Deal many turns of a status as one event. Each must be steady or idle."""
    trial = try_turn(ctx, one)
    if trial is None or trial.idle or (hit := _resolve_turn(ctx, one)) is None:
        return
    before = hit.hp
    hit.set_hp(before - hit.hp_lost * (turns - 1))
    hit.notes.append(("hit_points.repeated", HP, before, hit.hp, turns - 1))
    if event := hit.damaged():
        event.amounts = [amount * turns for amount in event.amounts]
        for total in ("dealt", "hp_lost", "resisted", "added"):
            setattr(event, total, getattr(event, total) * turns)


def try_turn(ctx: Context, one: Running) -> Trial | None:
    """Take the turn at its worst, and undo it. None if a game's step would run, since that may not be undoable."""
    if _runs_games_step(ctx, one):
        return None
    start = len(ctx.log)
    ctx.consulted.clear()
    try:
        return _resolve_at_worst(ctx, one)[0]
    finally:
        ctx.undo(start)


def healing_first(ctx: Context, one: Running) -> tuple[bool, int, int, str]:
    """A sort key for turns that are due together, so that no one's fate depends on which status came first.

    They go by entity: statuses that only heal, those that also harm, and then the rest. Healing for someone else
    goes before them all.
    """
    assert one.ticking is not None
    damage, triggers = one.damage, one.ticking.turn_effects
    heals_by_type = damage is not None and may_heal(ctx.pipeline.plan(damage, TICK))
    if not heals_by_type and not one.ticking.heals_each_turn:
        return True, one.entity, 2, ""
    harms = (damage and not heals_by_type) or any(trigger.damage for trigger in triggers)
    heals_another = any(trigger.heal and not trigger.is_on_owner for trigger in triggers)
    return not heals_another, one.entity, int(bool(harms)), one.ticking.name


def save_to_end(ctx: Context, entity: int, status: Status, timer: Any) -> None:
    act = ActState(ctx, entity)
    needs = floor(Scope(ctx, entity, None, act, timer, status.name).number(status.entry.save_ends))
    passed, _ = roll_save(act, "save_ends", status.name, needs, status.entry.save_with)
    ctx.log.append(SavedAgainst(entity, None, act.notes, status.name, passed))
    if passed:
        end_held(ctx, entity, Holding(status.component, timer, NO_NUMBERS, status))


def _runs_games_step(ctx: Context, one: Running) -> bool:
    assert one.ticking is not None
    return ctx.pipeline.host_ticks and bool(one.damage or any(each.damage for each in one.ticking.turn_effects))


def _is_sure_to_harm(tick: HitState) -> bool:
    """A quick check that saves most trials: plain damage to a creature with no resistance is never idle."""
    if not tick.hp or tick.body != CREATURE or resistances(tick, tick.plan):
        return False
    for share in tick.plan.shares:
        if share.rules and (spared_by(tick, share) or healed_by(tick, share)):
            return False
    return any(part.roll.can_be_positive for part in tick.plan.parts)


def _resolve_at_worst(ctx: Context, one: Running, tick: HitState | None = None) -> tuple[Trial, bool]:
    """Resolve the turn on the worst dice, and leave its changes in place. Also returns whether it rolled any."""
    real, worst, start = ctx.dice, _WorstDice(), len(ctx.log)
    ctx.dice = worst
    try:
        hit = _resolve_turn(ctx, one, tick)
    finally:
        ctx.dice = real
    news = any(type(event) not in (Damaged, Triggered) for event in ctx.log[start:])
    only_hit_points = not (ctx.journal or ctx.pending or news)
    # A formula may read hit points, which a steady turn changes; or someone else, who can change at any time.
    steady = only_hit_points and not (worst.rolled or ctx.consulted) and hit is not None and not hit.may_trigger()
    idle = only_hit_points and not ctx.hp and OTHER not in ctx.consulted
    return Trial(idle, hit.hp_lost if hit else 0, steady), worst.rolled


def _resolve_turn(ctx: Context, one: Running, tick: HitState | None = None) -> HitState | None:
    """Returns the hit of its tick, which may have been started already. Its triggers follow that, unless one heals."""
    assert one.ticking is not None
    heals_first = one.ticking.heals_each_turn
    if heals_first:
        _fire_triggers(ctx, one, one.ticking)
    if heals_first or tick is None:
        tick = _start_tick(ctx, one)
    if tick is not None and tick.hp:
        resolve_all(tick)
    elif tick is not None and tick.target_held is not None:
        end_all(ctx, one.entity)  # the game has set it to 0
    if not heals_first and one.ticking.each_turn:
        _fire_triggers(ctx, one, one.ticking)
    return tick


def _fire_triggers(ctx: Context, one: Running, status: Status) -> None:
    held = Holding(one.component, one.timer, NO_NUMBERS, status)
    # If the status has a tick, its own sentence is about that.
    sentence = status.entry.ticks if one.damage is None else ""
    cause = Cause(status.name, status.name, "tick", held, held.stacks, sentence, "turn")
    for trigger in status.each_turn:
        turn = empty_hit(ctx, one.entity, credited(ctx, one.timer), TICK)
        if look(turn):
            fire(turn, [(cause, trigger)], one.entity, turn.source)


def _start_tick(ctx: Context, one: Running, held: Held = None) -> HitState | None:
    """The hit that its tick deals, not yet resolved. None if it has no tick."""
    status, damage, notes = one.ticking, one.damage, None
    if status is None or damage is None:
        return None
    assert isinstance(one.rule, StatusRule)
    stacks = stacks_count(damage, min(one.timer.stacks, status.entry.stacks))
    if damage.formulas:
        act = ActState(ctx, one.entity, credited(ctx, one.timer))
        scope = Scope(ctx, one.entity, act.source, act, one.timer, status.name)
        damage, notes = damage.filled(scope.work_out), act.notes
    hit = one.rule.tick(ctx, one.entity, one.timer, damage.times(stacks))
    hit.notes += notes or ()
    as_tick(hit, status.name, status.entry.ticks, stacks)
    if look(hit, held):
        hit.target_held = hit.held
    return hit
