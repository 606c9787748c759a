"""Finding the timers that are running, and bringing the fallen up to date with what the game has done to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from scathe.components import Dead, Durability, Dying
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.context import Context, Only
from scathe.systems.core.statuses import end_all
from scathe.systems.status.ticks import Running
from scathe.systems.status.timers import TIMER_RULES

# How many creatures are checked, for each turn that passes, for hit points that the game has set to 0.
CHECKED_A_TURN = 32
_TIMED: tuple[type[Any], ...] = (Dead, *TIMER_RULES)


def gather(ctx: Context, only: Only, fallen: Collection[int]) -> tuple[dict[int, list[Running]], dict[int, Dead]]:
    """The timers by entity, and the dead. `fallen` fell in this very tick, and so lose none of it."""
    timers: dict[int, list[Running]] = defaultdict(list)
    dead: dict[int, Any] = {}
    for entity, kind, held in _timed(ctx, only):
        if kind in (Dead, Dying) and (entity in fallen or _has_risen(ctx, entity, kind)):
            continue
        if kind is not Dead and TIMER_RULES[kind].idle(ctx, held):
            continue
        # One that is shared would run down too fast. Owning an earlier one may have replaced it with a copy.
        held = ctx.own(entity, ctx.get(entity, kind))
        if kind is Dead:
            dead[entity] = held
        elif found := list(_running(ctx, entity, kind, held)):
            timers[entity] += found
    return timers, dead


def _timed(ctx: Context, only: Only) -> list[tuple[int, type[Any], Any]]:
    """Each component that time may act on, with its entity and its class."""
    if only is None:
        return [(entity, kind, held) for kind in filter(ctx.store.having, _TIMED) for entity, held in ctx.holders(kind)]
    get, there = ctx.get, filter(ctx.exists, only)
    return [(entity, kind, held) for entity in there for kind in _TIMED if (held := get(entity, kind)) is not None]


def _running(ctx: Context, entity: int, kind: type[Any], held: Any) -> Iterator[Running]:
    rule = TIMER_RULES[kind]
    for timer in held.timers:
        try:
            status, runs = rule.status(ctx, timer), rule.prepare(ctx, entity, timer)
        except Exception as error:
            ctx.blame(error)
            continue
        ticking = status if status and (status.has_turns or timer.damage) else None
        if ticking and not 0 < timer.tick_in <= ctx.turn:
            timer.tick_in = ctx.turn
        if runs and (ticking or timer.left is not None):
            yield Running(entity, kind, timer, rule, ticking)


def notice_deaths(ctx: Context, time: int, only: Only) -> None:
    """Mark as Dead the creatures that the game has set to 0. A large world is checked a batch at a time."""
    kind = ctx.health.component
    entities: Iterable[int] = only or ()
    if only is None:
        count = CHECKED_A_TURN * max(1, time // ctx.turn)
        if len(batch := list(islice(ctx.unchecked, count))) < count:
            ctx.unchecked = iter(list(ctx.store.having(kind)))
            batch += islice(ctx.unchecked, count - len(batch))
        entities = [entity for entity, vitals in batch if not _has_hit_points(ctx, vitals)]
    for entity in entities:
        vitals = ctx.get(entity, kind) if ctx.exists(entity) else None
        if vitals is not None and not _has_hit_points(ctx, vitals) and ctx.get(entity, Dead) is None:
            ctx.attempt(_mark_dead, ctx, entity)


def _mark_dead(ctx: Context, entity: int) -> None:
    if look(act := ActState(ctx, entity)) and not act.hp and act.body == CREATURE and ctx.get(entity, Dying) is None:
        ctx.add(entity, Dead())
        end_all(ctx, entity)


def _has_hit_points(ctx: Context, vitals: object) -> bool:
    hp = getattr(vitals, ctx.health.hp, 1)
    try:
        return not hp <= 0
    except TypeError:
        return True  # the next hit on it says what is wrong


def _has_risen(ctx: Context, entity: int, kind: type[Any]) -> bool:
    """Whether the game has raised it above 0 hit points. If so, it stops being Dead or Dying."""
    vitals, durability = ctx.get(entity, ctx.health.component), ctx.get(entity, Durability)
    if (vitals is not None and _has_hit_points(ctx, vitals)) or (durability and durability.points):
        ctx.attempt(look, ActState(ctx, entity))
        return ctx.get(entity, kind) is None
    return False
