"""How much work one question of odds may take, in all and between two pauses."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import TypeVar

from scathe.systems.core.hit_state import HitState

T = TypeVar("T")
# Work is counted in units that each take about as long as a dictionary update.
UNITS_A_HIT = 40
# The most entries of a table or a tally that are gone through with no pause.
STRETCH = 256


class OverBudget(BaseException):
    """Exact odds would take too much work. It is not an Exception, so a game's step cannot catch it by accident."""


class Budget:
    """The work that is left. It counts work and not time, so that a question gets the same answer on any machine."""

    def __init__(self, hits: int) -> None:
        self.left = self.whole = hits * UNITS_A_HIT
        # The part of the work so far that grows with the number of states, unlike the making of tables.
        self.on_states = 0

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise OverBudget

    def spend_on_states(self, units: int) -> None:
        self.on_states += units
        self.spend(units)

    def expect(self, units: float) -> None:
        """Give up now if this estimate is more than is left."""
        if units > self.left:
            raise OverBudget


class Pace:
    """Gives up early on a list of jobs, if at the pace of the latest ones the rest would be far over the budget."""

    def __init__(self, budget: Budget, jobs: int) -> None:
        self._budget, self._jobs = budget, jobs
        self._left, self._done = budget.left, 0

    def check(self, done: int) -> None:
        """So many are done by now. The pace is measured over each tenth of the budget."""
        if (spent := self._left - self._budget.left) > self._budget.whole // 10:
            # Later jobs reuse the work of earlier ones, so expect only half as much of each.
            self._budget.expect((self._jobs - done) * spent / max(1, done - self._done) / 2)
            self._left, self._done = self._budget.left, done


def stretches(entries: Collection[T]) -> Iterable[Collection[T]]:
    """The entries a few at a time, for a loop that yields in between."""
    if len(entries) <= STRETCH:
        return (entries,)
    rest = iter(entries)
    return iter(lambda: list(islice(rest, STRETCH)), [])


def effort(hit: HitState) -> int:
    """An estimate of the units that a hit took, from the steps that it ran and the triggers that it fired."""
    plan = hit.plan
    units = UNITS_A_HIT * (1 + plan.hosted + 4 * len(plan.twinned)) // 2 + (2 * len(plan.steps) - 4) * hit.landed
    if hit.fired and not hit.depth:
        units += UNITS_A_HIT * len(hit.fired)
    for passed in hit.passed or ():
        units += UNITS_A_HIT + effort(passed)
    return units
