"""The damage dice, and the bonuses that join them."""

from fractions import Fraction

from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import PartPlan
from scathe.systems.core.resolver import recheck_fighters


def roll(hit: HitState) -> None:
    dice, first = hit.ctx.dice, True
    for part in hit.plan.parts:
        if part.lingers:
            hit.note("poison.later", part.roll.written, part.label, part.shares[0].part.turns)
            continue
        total, faces = part.roll.throw(dice, "damage")
        hit.faces = faces
        hit.notes.append(("roll" if faces else "roll.fixed", part.label, 0, total, part.roll.written, faces))
        if len(faces) > part.roll.count:
            hit.note("chaining", len(faces) - part.roll.count)
        if first and hit.bonuses:
            total = _add_bonuses(hit, part, total)
        if total < 0:
            hit.notes.append(("separate", part.label, total, total := 0))
        if len(part.shares) > 1:
            _twin(hit, part, total)
        else:
            hit.amounts[part.shares[0].index] += total
        first = False


def _add_bonuses(hit: HitState, part: PartPlan, total: int) -> int:
    for one in hit.bonuses:
        if one.damage:
            hit.notes.append(
                (f"{one.rule or 'roll'}.bonus", part.label, total, total + one.damage, one.damage, one.name)
            )
            total += one.damage
    if type(total) is not int:
        recheck_fighters(hit)
    return int(total)


def _twin(hit: HitState, part: PartPlan, total: int) -> None:
    each, odd = divmod(total, len(part.shares))
    hit.exact = hit.exact or {}
    for place, share in enumerate(part.shares):
        if not hit.amounts[share.index]:
            hit.exact[share.index] = Fraction(total, len(part.shares))
        hit.amounts[share.index] += each + (place < odd)
    hit.note("twinned", total, ", ".join(f"{hit.amounts[share.index]} {share.name}" for share in part.shares))
