"""The attack system, and lining hits up for it."""

from operator import itemgetter
from typing import Any

from scathe.components import Attack, Damage, Incoming, Queued, QueuedHit, Use
from scathe.systems.attack.start import start_attack, start_hit
from scathe.systems.core.act_state import ActState, begin
from scathe.systems.core.context import Context
from scathe.systems.core.hit import Hit
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import ATTACK_STAGE, DAMAGE_STAGE, SPELL
from scathe.systems.core.resolver import resolve
from scathe.systems.core.system import System
from scathe.systems.log.events import Fizzled
from scathe.systems.log.wording import Reason

# The components that hold hits for the systems.
_WAITING: tuple[type[Any], ...] = Attack, Use, Damage, Queued, Incoming


class AttackSystem(System):
    """Rolls each Attack and Use, in order of entity id, and then the dice of each Damage and queued hit."""

    before_clock = True

    @staticmethod
    def run(ctx: Context, time: float) -> None:
        if time:
            ctx.events.age(round(time), ctx.turn, None)
        orders: list[tuple[int, Attack | Use]] = [*ctx.holders(Attack), *ctx.holders(Use)]
        orders.sort(key=itemgetter(0))
        for actor, order in orders:
            ctx.store.remove(actor, type(order))
        _hand_on(ctx, [hit for actor, order in orders for hit in ctx.attempt(_roll_order, ctx, actor, order) or ()])
        roll_queued(ctx)


def queue(ctx: Context, target: int, hit: QueuedHit) -> ActState:
    ctx.pipeline.plan(hit.damage, SPELL if hit.spell else 0)  # refuses an unknown type now, not in the tick
    act = begin(ctx, target, hit.source)
    if act:
        if (queued := ctx.get(target, Queued)) is None:
            ctx.add(target, queued := Queued())
            ctx.queued.setdefault(ctx.store.world_key, []).append((target, queued))
        queued.blows.append(hit)
    return act


def anything_waiting(ctx: Context) -> bool:
    return bool(ctx.queued or ctx.rolled) or any(map(any, map(ctx.store.having, _WAITING)))


def roll_queued(ctx: Context) -> None:
    if not ctx.queued and not ctx.store.having(Damage) and not ctx.store.having(Queued):
        return
    for target, queued in ctx.queued.pop(ctx.store.world_key, ()):
        if not ctx.exists(target) or ctx.get(target, Queued) is not queued:
            ctx.attempt(ctx.log.extend, [Fizzled(target, one.source, Reason("target.gone")) for one in queued.blows])
    damages, queues = ctx.holders(Damage), ctx.holders(Queued)
    waiting = [(target, QueuedHit(damage)) for target, damage in damages]
    waiting += [(target, hit) for target, queued in queues for hit in queued.blows]
    for target, _ in damages:
        ctx.store.remove(target, Damage)
    for target, queued in queues:
        ctx.store.remove(target, Queued)
        queued.blows = []  # so that another Combat, which lined them up, does not report them lost
    _hand_on(ctx, [ctx.attempt(_roll_hit, ctx, *one) for one in sorted(waiting, key=itemgetter(0))])


def _roll_order(ctx: Context, actor: int, order: Attack | Use) -> list[HitState]:
    """The hits that the later systems are to finish. An aid or a routine is resolved whole, here and now."""
    if isinstance(order, Attack):
        return [_roll(start_attack(ctx, actor, order))]
    act = ctx.pipeline.use_action(ctx, actor, order, _roll)
    if not act:
        ctx.log.append(Fizzled(act.target, actor, act.reason))
    return [hit for hit in act.hits if hit.stage == DAMAGE_STAGE]


def _roll_hit(ctx: Context, target: int, hit: QueuedHit) -> HitState:
    return _roll(start_hit(ctx, target, hit))


def _roll(hit: HitState) -> HitState:
    hit.stage = DAMAGE_STAGE
    return resolve(hit, hit.plan.stages[ATTACK_STAGE])


def _hand_on(ctx: Context, rolled: list[HitState | None]) -> None:
    for hit in rolled:
        if hit is not None and hit.missed and (hit.plan.hosted or hit.may_trigger()):
            ctx.strays.setdefault(ctx.store.world_key, []).append(hit)
        if hit is None or hit.over:
            continue
        ctx.rolled.setdefault(ctx.store.world_key, []).append(hit)
        if not ctx.exists(hit.target):
            continue
        if (incoming := ctx.get(hit.target, Incoming)) is None:
            ctx.store.add(hit.target, Incoming([Hit(hit)]))
        else:
            incoming.hits.append(Hit(hit))
