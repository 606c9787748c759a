"""The parts of a hit that heal."""

from scathe.systems.core.healing import mend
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
