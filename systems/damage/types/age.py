"""Age adds years in place of taking hit points."""

from scathe.components import Age
from scathe.components.base import recheck
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import TypeRule
from scathe.systems.log.events import Aged

RULE = TypeRule(spares=lambda act, share: "is.undead" if "undead" in act.traits else None)


def age(hit: HitState) -> None:
    ctx, years = hit.ctx, int(hit.take_off(hit.plan.by_rule["age"], sum(hit.amounts), "age"))
    if not years:
        return
    if (aged := ctx.own(hit.target, Age)) is None:
        ctx.add(hit.target, aged := Age())
    recheck(aged)
    ctx.set(aged, "years", aged.years + years)
    ctx.log.append(Aged(hit.target, hit.source, years))
    if aged.lifespan is None:
        hit.note("age.ageless", aged.years)
    else:
        hit.doomed = aged.years > aged.lifespan
        hit.note("age.past" if hit.doomed else "age.within", aged.years, aged.lifespan)
