"""A status's turn: its tick and its `turn` triggers. A trial run tells the clock which turns it can skip."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from scathe.components import Damage, Trigger
from scathe.components.decimals import Amount
from scathe.systems.core.act_state import ActState, look
from scathe.systems.core.context import Context
from scathe.systems.core.defence import roll_save
from scathe.systems.core.dice import Dice, Pool, Rolled
from scathe.systems.core.events import Damaged, Healed, SavedAgainst
from scathe.systems.core.explanation import HP
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.plan import TICK
from scathe.systems.core.resolver import resolve_all
from scathe.systems.core.statuses import credited, end_all, end_status, standing
from scathe.systems.data.rulebook import Status
from scathe.systems.status.effects import conditions_met, escapes, take_effect
from scathe.systems.status.rule import StatusRule, TimerRule

_NOTHING = Damage(0)


class Running(Struct, frozen=True):
    """One timer as the clock sees it. `ticking` is its status, if that does anything each turn."""

    entity: int
    component: type[Any]
    timer: Any
    rule: TimerRule
    ticking: Status | None


class Trial(Struct, frozen=True):
    """What a turn of a status would do at its worst."""

    # It changes nothing at all.
    idle: bool
    hp_lost: Amount
    # It rolls no dice and takes hit points only, so the next will do the same.
    steady: bool


class _WorstDice(Dice):
    rolled = False

    def __init__(self) -> None:
        """It needs no generator."""

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        self.rolled = True
        return 1

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        self.rolled = True
        return dice.total([dice.sides * (dice.chains + 1) if dice.times > 0 else 1] * dice.count), ()


def tick(ctx: Context, one: Running, times: int = 1) -> None:
    """An idle turn is not rolled, so a long wait that skips it changes no later die. `times` is for a steady one."""
    if (trial := try_tick(ctx, one)) is not None and trial.idle:
        return
    hit = _take_turn(ctx, one)
    if hit and times > 1:
        ctx.set_hit_points(hit.target, after := hit.hp - hit.hp_lost * (times - 1))
        hit.notes.append(("hit_points.repeated", HP, hit.hp, after, times - 1))
        for event in ctx.log[hit.mark :]:
            if isinstance(event, Damaged):
                event.amounts = [amount * times for amount in event.amounts]
                for total in ("dealt", "hp_lost", "resisted", "added"):
                    setattr(event, total, getattr(event, total) * times)


def try_tick(ctx: Context, one: Running) -> Trial | None:
    """Take the turn and undo it. A game's step is not run on trial, so if one would run there is no telling."""
    if ctx.pipeline.host_ticks and (one.timer.damage or one.ticking is None or one.ticking.deals_damage):
        return None
    dice, worst, start = ctx.dice, _WorstDice(), len(ctx.log)
    ctx.dice = worst
    try:
        hit = _take_turn(ctx, one)
        more = bool(ctx.journal or ctx.pending) or any(type(event) is not Damaged for event in ctx.log[start:])
        steady = not more and not worst.rolled and hit is not None and not any(held.triggers for held in hit.held)
        return Trial(not more and not ctx.hp, hit.hp_lost if hit else 0, steady)
    finally:
        ctx.undo(start)
        ctx.dice = dice


def save_to_end(ctx: Context, entity: int, status: Status) -> None:
    act = ActState(ctx, entity)
    passed, _ = roll_save(act, "save_ends", status.name, status.entry.save_ends, status.entry.save_with)
    ctx.log.append(SavedAgainst(entity, None, act.notes, status.name, passed))
    if passed:
        end_status(ctx, entity, status)


def _take_turn(ctx: Context, one: Running) -> HitState | None:
    """Its tick, which is returned, and then its `turn` triggers."""
    status, hit = one.ticking, None
    assert status is not None
    if damage := one.timer.damage or status.entry.tick:
        hit = _deal(ctx, one, one.entity, damage)
    for trigger in status.each_turn:
        _fire(ctx, one, status, trigger)
    return hit


def _fire(ctx: Context, one: Running, status: Status, trigger: Trigger) -> None:
    giver = credited(ctx, one.timer)
    to, by = (giver, one.entity) if trigger.to == "other" else (one.entity, giver)
    if to is None or not standing(ctx, one.entity):
        return
    turn = new_hit(ctx, to, by, _NOTHING, TICK)
    turn.stacks = min(one.timer.stacks, status.entry.stacks)
    if look(turn) and conditions_met(turn, turn, trigger) and not escapes(turn, trigger, status.name):
        start = len(ctx.log)
        take_effect(turn, turn, trigger, status.name)
        for event in ctx.log[start:]:
            if isinstance(event, Healed) and not status.entry.tick and trigger.damage is None:
                event.sentence = status.entry.ticks
        if trigger.damage is not None:
            _deal(ctx, one, to, trigger.damage)


def _deal(ctx: Context, one: Running, to: int, damage: Damage) -> HitState:
    assert isinstance(one.rule, StatusRule) and one.ticking is not None
    if one.timer.stacks > 1:
        damage = damage.times(min(one.timer.stacks, one.ticking.entry.stacks))
    hit = one.rule.tick(ctx, to, one.timer, damage)
    if one.timer.stacks > 1:
        hit.note(f"{one.ticking.name}.stacks", one.ticking.name, one.timer.stacks)
    if to != one.entity:
        hit.source = one.entity
    if look(hit):
        hit.target_held = hit.held
        resolve_all(hit) if hit.hp else end_all(ctx, to)  # the game may have set it to 0
        if hit.hp_before is not None and (event := hit.damaged()):
            event.origin, event.sentence = "tick", one.ticking.entry.ticks if event.dealt else ""
    return hit
