"""Odds, by taking the real resolver down every path; or, past the budget, down a sample of them."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from typing import Any

from scathe.components.limits import MAX_ODDS_HITS, whole
from scathe.systems.act import begin
from scathe.systems.core.binding import Points
from scathe.systems.odds.budget import LEAST_BUDGET, MOST_BUDGET, Budget, TooMany, effort
from scathe.systems.odds.exact import Strike, enumerate_hits
from scathe.systems.odds.preview import Preview, Uncopied
from scathe.systems.odds.result import Odds
from scathe.systems.odds.sampler import Sampler
from scathe.systems.odds.story import KILLED, Count, Shape, harm, shape, shape_after, sum_up
from scathe.systems.odds.worlds import CHANGING, Crowd
from scathe.systems.table import Table


def reckon(real: Table, target: int, hits: int, budget: int, strike: Strike) -> Odds:
    hits, budget = whole(hits, "hits", 1, MAX_ODDS_HITS), whole(budget, "the budget", LEAST_BUDGET, MOST_BUDGET)
    if real.busy:
        raise real.interrupted()
    real.busy = True
    try:
        copied: frozenset[type[Any]] = CHANGING
        while True:
            try:
                return _reckon(real, copied, target, hits, budget, strike)
            except Uncopied as wanted:
                copied |= {wanted.kind}
    finally:
        real.busy = False


def _reckon(real: Table, copied: frozenset[type[Any]], target: int, hits: int, most: int, strike: Strike) -> Odds:
    budget = Budget(most)
    table = Preview(real, copied, budget)
    before = shape(start := begin(table, target))
    table.undo(0)
    trial = strike(table)
    table.undo(0)
    table.veil.strict = trial.plan.hosted
    try:
        count = enumerate_hits(table, trial, hits, budget, strike)
    except TooMany:
        budget.left = Budget(most // 2).left
        count = _sample(table, hits, budget, strike)
    return sum_up(start, before, count)


def _sample(table: Preview, hits: int, budget: Budget, strike: Strike) -> Count:
    """As many rows of hits as the budget pays for."""
    table.dice, veil = Sampler(budget), table.veil
    endings: Counter[tuple[Points, int, Shape]] = Counter()
    first_kills, samples, start = [0] * hits, 0, Crowd([veil.start])
    while budget.left > 0:
        table.enter(start)
        so_far: Points = 0
        marked = 0
        for count in range(hits):
            hit = strike(table)
            lost, marks = harm(hit)
            first_kills[count] += bool(marks & ~marked & KILLED)
            so_far, marked = so_far + lost, marked | marks
            budget.left -= effort(hit)
            if count + 1 == hits or (hit.reason and not hit.hp):
                break
            if hit.plan.hosted:
                changes = table.changes(hosted=True)
                table.undo(0)
                table.visit(veil.after(veil.crowd.worlds[0], *changes))
                budget.left -= effort(hit)
        endings[so_far, marked, shape_after(hit)] += 1
        budget.left -= 15
        samples += 1
    return Count(endings, samples, [Fraction(kills, samples) for kills in accumulate(first_kills)], samples)
