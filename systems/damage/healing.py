"""Getting hit points back."""

from scathe.components import Dead, Dying
from scathe.systems.core.act_state import ActState
from scathe.systems.core.binding import Points
from scathe.systems.core.events import Healed, Revived
from scathe.systems.core.explanation import HP
from scathe.systems.core.hit_state import HitState, healed_by
from scathe.systems.core.statuses import end_status


def healing(hit: HitState) -> None:
    """The parts that heal land after the damage, on a survivor."""
    shares = [share for share in hit.plan.shares if healed_by(hit, share)]
    if shares and hit.felled:
        hit.note("healing.too_late", hit.healing)
        return
    if hit.healing:
        mend(hit, hit.healing)
    for name in (name for share in shares for name in share.type.entry.cures):
        if end_status(hit.ctx, hit.target, hit.ctx.rules.status(name), hit.source):
            hit.note("polarity.cures", name)


def mend(act: ActState, amount: Points) -> None:
    """Give hit points to one who is standing or dying."""
    ctx, before, most = act.ctx, act.hp, act.max_hp
    after = before + amount if most is None else max(before, min(most, before + amount))
    act.healed += after - before
    act.notes.append(("healing", HP, before, after, amount))
    ctx.log.append(Healed(act.target, act.source, act.notes, after - before))
    if after > before:
        act.hp = ctx.hp[act.target] = after
        if not before:
            ctx.log.append(Revived(act.target, act.source))
            ctx.remove(act.target, Dying)
            ctx.remove(act.target, Dead)
