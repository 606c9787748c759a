"""The smaller defences: a save for half, a ward and natural reduction; and the least that gets past them all."""

from scathe.components import Defence, Ward
from scathe.components.base import recheck
from scathe.systems.core.defence import USUAL_DEFENCE, roll_save
from scathe.systems.core.hit_state import HitState, healed_by
from scathe.systems.core.plan import Plan
from scathe.systems.damage.resistance import immune
from scathe.systems.log.events import WardSpent
from scathe.systems.log.wording import Reason


def check(hit: HitState) -> None:
    """Parts with the same check share one roll."""
    ctx, allowed = hit.ctx, [share for share in hit.plan.shares if share.part.check]
    # A part that deals nothing now still allows a save against its poison, or against what it inflicts.
    later = [share for part in hit.plan.parts if part.lingers for share in part.shares]
    allowed = [share for share in allowed if hit.amounts[share.index] or share.part.inflicts or share in later]
    for asked in dict.fromkeys(share.part.check for share in allowed):
        assert asked is not None
        shares = [share for share in allowed if share.part.check == asked]
        rule = "psionic" if any("psionic" in share.type.rules for share in shares) else "check"
        passed, face = roll_save(hit, rule, Reason("against.damage", shares[0].name), asked.total, asked.save)
        for share in shares:
            hit.checks = (*hit.checks, (share, passed, face))
            if passed and share not in later:
                percent = ctx.settings.psionic.percent if "psionic" in share.type.entry.rules else 50
                hit.change(share, ctx.rules.portion(hit.amounts[share.index], percent), f"{rule}.lessened", percent)


def ward(hit: HitState) -> None:
    shield = hit.ctx.get(hit.target, Ward)
    if shield is not None and any(hit.amounts):
        recheck(shield)
        taken = hit.take_off(hit.plan.shares, shield.level, "ward", shield.level)
        hit.ctx.remove(hit.target, Ward)
        hit.ctx.log.append(WardSpent(hit.target, hit.source, taken))


def may_reduce(plan: Plan) -> bool:
    return plan.on.reduction and any(share.type.entry.physical for share in plan.shares)


def reduction(hit: HitState) -> None:
    defence = hit.ctx.get(hit.target, Defence) or USUAL_DEFENCE
    points = defence.reduction
    for one in hit.held:
        points += one.numbers.reduction
    if points:
        if type(points) is not int or points < 0:
            recheck(defence)
            points = hit.ctx.rules.fit(max(0, points))
        physical = [share for share in hit.plan.shares if share.type.entry.physical]
        met = [share for share in physical if all(rule.meets_reduction for rule in share.rules.values())]
        hit.reduced = hit.take_off(met, points, "reduction", points)


def least_damage(hit: HitState) -> None:
    if (short := (least := hit.ctx.rules.fit(hit.ctx.settings.least_damage)) - sum(hit.amounts)) <= 0:
        return
    for share, rolled in zip(hit.plan.shares, hit.rolled, strict=False):
        harmful = not healed_by(hit, share) and "age" not in share.rules
        if rolled and harmful and not immune(hit, hit.plan, [share]):
            hit.change(share, hit.amounts[share.index] + short, "least_damage", least)
            return
