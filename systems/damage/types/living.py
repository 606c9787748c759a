"""Types that affect only the living."""

from scathe.systems.core.act_state import ActState
from scathe.systems.core.plan import Share, TypeRule


def _spares(act: ActState, share: Share) -> str | None:
    return None if act.living or act.body else "is.not_living"


LIVING_ONLY = TypeRule(spares=_spares)
DEATH = TypeRule(spares=_spares, can_be_resisted=False)
LIFE = TypeRule(spares=_spares, heals=lambda act, share: True)
