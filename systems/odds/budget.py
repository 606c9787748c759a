"""How much work one question of odds may take."""

from scathe.systems.core.hit_state import HitState

# Work is counted in units that each take about as long as a dictionary update.
UNITS_A_HIT = 40


class OverBudget(BaseException):
    """Exact odds would take too much work. It is not an Exception, so a game's step cannot catch it by accident."""


class Budget:
    """The work that is left. It counts work and not time, so that a question gets the same answer on any machine."""

    def __init__(self, hits: int) -> None:
        self.left = hits * UNITS_A_HIT

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise OverBudget


def effort(hit: HitState) -> int:
    """An estimate of the units that a hit took, from the steps that it ran and the triggers that it fired."""
    plan = hit.plan
    units = UNITS_A_HIT * (1 + plan.hosted + 4 * len(plan.twinned)) // 2 + (2 * len(plan.steps) - 4) * hit.landed
    if hit.fired and not hit.depth:
        units += UNITS_A_HIT * len(hit.fired)
    for passed in hit.passed or ():
        units += UNITS_A_HIT + effort(passed)
    return units
