"""How much work one question of odds may take."""

from scathe.systems.hit import Hit

# In plain hits. A longer hit, and the arithmetic between hits, count for more in proportion.
BUDGET, LEAST_BUDGET, MOST_BUDGET = 100_000, 100, 10**8
# Work is counted in crumbs, each about as long as a dictionary update.
CRUMBS = 40


class TooMany(BaseException):
    """There are more paths than the budget. Not an Exception, so that no step can swallow it."""


class Budget:
    """It counts work, not time, so that the same question gets the same answer on any machine."""

    def __init__(self, hits: int) -> None:
        self.left = hits * CRUMBS

    def spend(self, crumbs: int) -> None:
        self.left -= crumbs
        if self.left < 0:
            raise TooMany


def effort(hit: Hit) -> int:
    """The crumbs that a hit took, going by the length of its explanation."""
    plan = hit.plan
    crumbs = CRUMBS * (1 + plan.hosted + 4 * len(plan.twinned)) // 2 + 3 * len(hit.notes)
    for passed in hit.passed:
        crumbs += CRUMBS + effort(passed)
    return crumbs
