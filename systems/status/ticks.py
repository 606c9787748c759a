"""A status's tick, and finding out what one would do by trying it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scathe.components import Damage
from scathe.systems.core.act_state import look
from scathe.systems.core.binding import Points
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Dice, Pool, Rolled
from scathe.systems.core.events import Damaged
from scathe.systems.core.explanation import HP
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.resolver import resolve_all
from scathe.systems.core.statuses import end_all
from scathe.systems.status.rule import StatusRule, TimerRule


class Running(NamedTuple):
    """One timer as the clock sees it. `tick` is what it deals each turn, if anything."""

    entity: int
    component: type[Any]
    timer: Any
    rule: TimerRule
    tick: Damage | None


class Trial(NamedTuple):
    """What a tick would do at its worst."""

    # It changes nothing at all.
    idle: bool
    hp_lost: Points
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
    """An idle tick is not rolled, so a long wait that skips it changes no later die. `times` is for a steady one."""
    if (trial := try_tick(ctx, one)) is not None and trial.idle:
        return
    hit = _deal(ctx, one)
    if times > 1:
        after = ctx.hp[hit.target] = hit.hp - hit.hp_lost * (times - 1)
        hit.notes.append(("hit_points.repeated", HP, hit.hp, after, times - 1))
        for event in ctx.log[hit.mark :]:
            if isinstance(event, Damaged):
                event.amounts = [amount * times for amount in event.amounts]
                for total in ("dealt", "hp_lost", "resisted", "added"):
                    setattr(event, total, getattr(event, total) * times)


def try_tick(ctx: Context, one: Running) -> Trial | None:
    """Resolve the tick and undo it. A game's step is not run on trial, so with one there is no telling."""
    if ctx.pipeline.host_ticks:
        return None
    dice, worst, start = ctx.dice, _WorstDice(), len(ctx.log)
    ctx.dice = worst
    try:
        hit = _deal(ctx, one)
        edits = bool(ctx.journal or ctx.pending)
        steady = not edits and not worst.rolled and not hit.healed and ctx.hp.keys() <= {hit.target}
        return Trial(not edits and not ctx.hp, hit.hp_lost, steady)
    finally:
        ctx.undo(start)
        ctx.dice = dice


def _deal(ctx: Context, one: Running) -> HitState:
    assert isinstance(one.rule, StatusRule) and one.tick is not None
    hit = one.rule.tick(ctx, one.entity, one.timer, one.tick)
    if look(hit):
        resolve_all(hit) if hit.hp else end_all(ctx, hit.target)  # the game may have set it to 0
    return hit
