"""Losing hit points."""

from scathe.components import Repairing
from scathe.systems.core.act_state import OBJECT_WITH_HP, interrupt
from scathe.systems.core.hit_state import HitState, only_heals
from scathe.systems.core.plan import ATTACK, HARMLESS
from scathe.systems.core.statuses import end_status
from scathe.systems.log.events import Damaged
from scathe.systems.log.explanation import HP


def hit_points(hit: HitState) -> None:
    ctx, target, before = hit.ctx, hit.target, hit.hp
    dealt = hit.dealt = hit.amount(hit.plan.shares)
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
    if ctx.logs_damage:
        _log_damage(hit)
    if dealt and ctx.get(target, Repairing) is not None:
        interrupt(ctx, target)


def _log_damage(hit: HitState) -> None:
    ctx, target, dealt = hit.ctx, hit.target, hit.dealt
    weapon = hit.weapon.name if hit.weapon is not None else ""
    types, amounts = ((), ()) if hit.plan.flags & HARMLESS and not dealt else (hit.plan.types, hit.amounts)
    saved = any(passed and hit.rolled[share.index] for share, passed, _ in hit.checks) if hit.checks else False
    harmless = not types or not (dealt or any(hit.rolled) or any(part.has_damage for part in hit.plan.parts))
    # It goes before whatever the defences logged, because it is their cause.
    ctx.log.insert(
        hit.mark,
        Damaged(
            target, hit.source, hit.notes, dealt, hit.hp_lost, hit.absorbed, hit.resisted,
            types, amounts, hit.critical, hit.cause, weapon, hit.reduced, hit.added, hit.call,
            hit.shielded, hit.origin, hit.sentence if dealt or not types else "", saved, harmless,
        ),
    )  # fmt: skip


def waking(hit: HitState) -> None:
    """Where the sleep rule is off, damage wakes a sleeper."""
    for one in hit.held:
        sleep = one.status if one.status and one.status.entry.sleep else None
        if sleep and hit.got_through and end_status(hit.ctx, hit.target, sleep, hit.source):
            hit.note("sleep.wakes")
