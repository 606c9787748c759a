"""What lies between resistance and worn armour: a save for half, a ward, and natural reduction."""

from scathe.components import Ward
from scathe.components.base import recheck
from scathe.systems.core.defence import defence_of, roll_save
from scathe.systems.core.events import WardSpent
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Plan
from scathe.systems.data.wording import Reason


def check(hit: HitState) -> None:
    """Parts with the same check share one roll."""
    ctx, allowed = hit.ctx, [share for share in hit.plan.shares if share.part.check]
    # A part that deals nothing still allows a save against what it inflicts.
    allowed = [share for share in allowed if hit.amounts[share.index] or share.part.inflicts]
    for asked in dict.fromkeys(share.part.check for share in allowed):
        assert asked is not None
        shares = [share for share in allowed if share.part.check == asked]
        rule = "psionic" if any("psionic" in share.type.rules for share in shares) else "check"
        passed, face = roll_save(hit, rule, Reason("against.damage", shares[0].name), asked.total)
        for share in shares:
            hit.checks = (*hit.checks, (share, passed, face))
            if passed:
                percent = ctx.settings.psionic.percent if "psionic" in share.type.entry.rules else 50
                hit.change(share, hit.amounts[share.index] * percent // 100, f"{rule}.lessened", percent)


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
    if points := defence_of(hit).reduction:
        if points < 0:
            recheck(defence_of(hit))
        physical = [share for share in hit.plan.shares if share.type.entry.physical]
        met = [share for share in physical if all(rule.meets_reduction for rule in share.rules.values())]
        hit.reduced = hit.take_off(met, points, "reduction", points)
