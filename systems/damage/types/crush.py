"""Part of a crushing hit passes armour."""

from scathe.components.decimals import Amount
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share, TypeRule


def _meets_armour(hit: HitState, share: Share, points: Amount) -> tuple[Amount, Amount] | None:
    if share.type.passes_armour:
        hit.note("armour.passed", share.name)
        return None
    amount, percent = hit.amounts[share.index], 100 - hit.ctx.settings.crush.percent
    stoppable, counted = hit.ctx.rules.portion(amount, percent), points
    hit.note("crush", amount - stoppable, amount, share.name)
    if hit.ctx.settings.armour.works_as == "band":
        counted = hit.ctx.rules.portion(points, percent)
        hit.note("crush.band", counted, points, share.name)
    return stoppable, counted


RULE = TypeRule(meets_armour=_meets_armour)
