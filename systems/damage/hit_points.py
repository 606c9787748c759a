"""Losing hit points."""

from scathe.components import Repairing
from scathe.systems.core.act_state import OBJECT_WITH_HP, interrupt
from scathe.systems.core.events import Damaged
from scathe.systems.core.explanation import HP
from scathe.systems.core.hit_state import HitState, only_heals
from scathe.systems.core.plan import ATTACK, HARMLESS
from scathe.systems.core.statuses import end_status, statuses_of


def hit_points(hit: HitState) -> None:
    ctx, target, before = hit.ctx, hit.target, hit.hp
    dealt = hit.dealt = sum(hit.amounts)
    hit.hp_before = before
    if (hit.healing and only_heals(hit)) or hit.plan.flags & (HARMLESS | ATTACK) == HARMLESS:
        return
    if hit.body <= OBJECT_WITH_HP:
        if dealt:
            hit.hp_lost = dealt if dealt < before else before
            hit.set_hp(before - hit.hp_lost)
        hit.notes.append(("hit_points", HP, before, hit.hp, dealt))
    else:
        hit.note("hit_points.object", dealt)
    weapon = hit.weapon.name if hit.weapon is not None else ""
    types, amounts = ((), ()) if hit.plan.flags & HARMLESS and not dealt else (hit.plan.types, hit.amounts)
    # It goes before whatever the defences logged, because it is their cause.
    ctx.log.insert(
        hit.mark,
        Damaged(
            target, hit.source, hit.notes, dealt, hit.hp_lost, hit.absorbed, hit.resisted,
            types, amounts, hit.critical, hit.cause, weapon, hit.reduced, hit.added, hit.call,
            hit.shielded,
        ),
    )  # fmt: skip
    if dealt and ctx.get(target, Repairing) is not None:
        interrupt(ctx, target)


def waking(hit: HitState) -> None:
    """Where the sleep rule is off, damage wakes a sleeper."""
    for status in statuses_of(hit.ctx, hit.target) if hit.dealt else ():
        if status.entry.sleep:
            hit.note("sleep.wakes")
            end_status(hit.ctx, hit.target, status, hit.source)
