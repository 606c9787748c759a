"""One named step of a hit, and the usual ways to say which hits need it."""

from collections.abc import Callable
from functools import wraps

from msgspec import Struct

from scathe.systems.core.plan import PASSED, Plan, Run

When = Callable[[Plan], object]
# The test and the rest of each step that is `guarded_by` a test.
HALVES: dict[Run, tuple[Run, Run]] = {}


class Step(Struct, frozen=True):
    """`ticks` says whether a status's tick runs it too. A built-in step goes by the name of its function."""

    run: Run
    when: When | None = None
    ticks: bool = False
    name: str = ""
    stage: int = 0
    # It is a game's own, and so works on the public Hit.
    hosted: bool = False
    # It runs after a miss too.
    misses: bool = False


def guarded_by(test: Run) -> Callable[[Run], Run]:
    """For a step that tests the hit's numbers, and only seldom goes on to roll dice, for which it needs none of them.

    Odds run the two halves apart, so that all the hits that pass the test share the rolls.
    """

    def decorate(rest: Run) -> Run:
        @wraps(rest)
        def step(hit: object) -> object:
            return test(hit) and rest(hit)

        HALVES[step] = test, rest
        return step

    return decorate


def flagged(flag: int) -> When:
    return lambda plan: plan.flags & flag


def rule_on(rule: str) -> When:
    return lambda plan: getattr(plan.on, rule)


def typed(rule: str) -> When:
    """One of the hit's types follows this rule."""
    return lambda plan: rule in plan.by_rule


def struck_by(rule: str) -> When:
    """Like `typed`, but only for the first target, not for a hit that is passed on."""
    return lambda plan: rule in plan.by_rule and not plan.flags & PASSED
