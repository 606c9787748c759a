"""A reflective target sends part of the damage back."""

from msgspec.structs import replace

from scathe.components import Damage, Reflective
from scathe.components.base import recheck
from scathe.components.damage import Part
from scathe.components.decimals import Amount
from scathe.components.formula import Formula
from scathe.systems.core.act_state import ActState, look
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share
from scathe.systems.log.events import Reflected


def reflection(hit: HitState) -> None:
    mirror = hit.ctx.get(hit.target, Reflective)
    if mirror is None or hit.source == hit.target:
        return
    recheck(mirror)
    parts = []
    for share in hit.plan.by_rule["reflection"]:
        if returned := hit.ctx.rules.portion(hit.amounts[share.index], mirror.percent):
            hit.divert(share, hit.amounts[share.index] - returned, "reflection", mirror.percent)
            parts.append(fixed_part(share, returned))
        else:
            hit.note("reflection.nothing", mirror.percent, hit.amounts[share.index], share.name)
    if parts:
        hit.ctx.log.append(Reflected(hit.target, hit.source, sum(part.dice.plus for part in parts)))
        if hit.source is not None and look(ActState(hit.ctx, hit.source)):
            hit.pass_on(hit.source, Damage.of(parts), hit.target, "reflection")


def fixed_part(share: Share, amount: Amount) -> Part:
    """A part that deals a fixed amount of this share's type, for a hit that is passed on."""
    return replace(share.part, dice=Formula((), amount), types=(share.name,), turns=0, inflicts="")
