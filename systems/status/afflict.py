"""Giving a status to a target that can take it."""

from scathe.components import Abilities, Immune
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.core.concerns import Concern
from scathe.systems.core.givers import standing
from scathe.systems.core.holdings import holdings
from scathe.systems.core.statuses import end_status
from scathe.systems.data.definitions import Status
from scathe.systems.log.wording import Reason
from scathe.systems.status.rule import Dose
from scathe.systems.status.timers import status_rule

_PROTECTION = Concern("immune", status=lambda entry: entry.prevents)
_USUAL = Dose()


def proof_against(act: ActState, status: Status) -> Reason | None:
    """Why the target cannot get this status."""
    if not act.standing:
        return Reason("is.down")
    if act.body != CREATURE and not status.entry.objects:
        return Reason("is.object")
    if status.entry.living and not act.living:
        return Reason("is.not_living")
    if why := status_rule(status.component).refuses(act):
        return Reason(why)
    ctx = act.ctx
    if status.entry.ends_with_giver and act.source is not None and not standing(ctx, act.source):
        return Reason("is.from_the_fallen")
    for names, key in ((ctx.get(act.target, Immune), "is.immune"), (ctx.get(act.target, Abilities), "is.always")):
        if names is not None and status in map(ctx.rules.status, names):
            return Reason(key)
    held = holdings(ctx, act.target, _PROTECTION, act)
    for one in held:
        if one.numbers.immune and status in map(ctx.rules.find_status, one.numbers.immune):
            return Reason("is.immune")
    for other in ctx.rules.prevented_by.get(status, ()) if held else ():
        if any(map(other.defines, held)):
            return Reason("is.status", other.name)
    return None


def afflict(act: ActState, rule: str, status: Status, dose: Dose = _USUAL) -> bool:
    """Start a status, or renew it. `rule` is what the explanation credits."""
    if why := proof_against(act, status):
        act.note(f"{rule}.no_hold", status.name, why)
        return False
    for ended in status.entry.ends:
        end_status(act.ctx, act.target, act.ctx.rules.status(ended), act.source)
    started = status_rule(status.component).start(act, rule, status, dose)
    if status.entry.max_hp or status.entry.ends:
        act.resize()
    return started
