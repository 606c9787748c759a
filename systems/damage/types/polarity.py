"""Positive and negative energy: each is doubled on the other's creatures, and one of them heals everyone else."""

from scathe.systems.core.act_state import ActState
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share, TypeRule


def _heals(act: ActState, share: Share) -> bool:
    return share.type.entry.heals and share.type.entry.doubled_on not in act.traits


def _doubles(hit: HitState, share: Share) -> None:
    if (trait := share.type.entry.doubled_on) in hit.traits:
        hit.multiply(share, hit.ctx.settings.polarity.times, "polarity.times", trait)


RULE = TypeRule(heals=_heals, doubles=_doubles)
