"""Giving a status to a target that can take it."""

from scathe.components import Abilities, Damage, Immune
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.core.context import Context
from scathe.systems.core.statuses import end_status, has, running
from scathe.systems.data.rulebook import Status
from scathe.systems.data.wording import Reason
from scathe.systems.status.timers import STATUS_RULES


def proof_against(act: ActState, status: Status) -> Reason | None:
    """Why the target cannot get this status."""
    if not act.hp:
        return Reason("is.down")
    if act.body != CREATURE and not status.entry.objects:
        return Reason("is.object")
    if status.entry.living and not act.living:
        return Reason("is.not_living")
    if why := STATUS_RULES[status.component].refuses(act):
        return Reason(why)
    ctx = act.ctx
    for names, key in ((ctx.get(act.target, Immune), "is.immune"), (ctx.get(act.target, Abilities), "is.always")):
        if names is not None and status in map(ctx.rules.status, names):
            return Reason(key)
    for other in ctx.rules.prevented_by.get(status, ()):
        if has(ctx, act.target, other.name):
            return Reason("is.status", other.name)
    return None


def afflict(
    act: ActState, rule: str, status: Status, time: int | None = None, *, stacks: int = 1, tick: Damage | None = None
) -> bool:
    """Start a status, or renew it. `time` is in microseconds, or None for the rulebook's."""
    if why := proof_against(act, status):
        act.note(f"{rule}.no_hold", status.name, why)
        return False
    for ended in status.entry.ends:
        end_status(act.ctx, act.target, act.ctx.rules.status(ended), act.source)
    return STATUS_RULES[status.component].start(act, rule, status, time, stacks, tick)


def seconds_left(ctx: Context, entity: int) -> dict[str, float | None]:
    """By status; None for one that lasts until it is ended."""
    found: dict[str, float | None] = {}
    for status, timer in running(ctx, entity):
        left, longest = STATUS_RULES[status.component].time_left(ctx, entity, timer), found.get(status.name, 0)
        found[status.name] = None if left is None or longest is None else max(longest, left / MICROS)
    return found
