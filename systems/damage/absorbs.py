"""Temporary hit points, which are lost before real ones."""

from scathe.components import Modifiers
from scathe.components.decimals import Amount, exact, plain
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import HOLDERS, Holding
from scathe.systems.core.holdings import holdings
from scathe.systems.core.statuses import end_status, stop_timers
from scathe.systems.log.events import ModifierExpired


def left_to_absorb(shield: Holding) -> Amount:
    return max(0, exact(shield.numbers.absorbs - shield.timer.absorbed))


def absorbs(hit: HitState) -> None:
    for one in hit.held:
        if one.numbers.absorbs:
            break
    else:
        return
    ctx, target = hit.ctx, hit.target
    for kind in {one.component for one in hit.held if one.numbers.absorbs}:
        ctx.own(target, kind)
    for shield in list(filter(left_to_absorb, holdings(ctx, target, act=hit))):
        name, left = shield.numbers.name, ctx.rules.fit(left_to_absorb(shield))
        taken = hit.take_off(hit.plan.shares, left, "absorbs", name, left)
        hit.shielded += taken
        if taken:
            ctx.set(shield.timer, "absorbed", plain(exact(shield.timer.absorbed + taken)))
        if taken < left:
            return
        if shield.component is Modifiers:
            stop_timers(ctx, target, Modifiers, [shield.timer])
            ctx.log.append(ModifierExpired(target, None, name))
        elif shield.status and not HOLDERS[shield.component].permanent:
            end_status(ctx, target, shield.status)
        hit.resize()
