"""Part of a crushing hit passes armour."""

from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share, TypeRule


def _meets_armour(hit: HitState, share: Share, points: int) -> tuple[int, int] | None:
    if share.type.passes_armour:
        hit.note("armour.passed", share.name)
        return None
    amount, percent = hit.amounts[share.index], 100 - hit.ctx.settings.crush.percent
    stoppable, counted = amount * percent // 100, points
    hit.note("crush", amount - stoppable, amount, share.name)
    if hit.ctx.settings.armour.works_as == "band":
        counted = points * percent // 100
        hit.note("crush.band", counted, points, share.name)
    return stoppable, counted


RULE = TypeRule(meets_armour=_meets_armour)
