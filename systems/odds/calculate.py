"""Odds, by taking the real resolver down every path; or, past the budget, down a sample of them."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate

from scathe.components.decimals import Amount
from scathe.systems.core.act_state import begin
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Dice, is_fair
from scathe.systems.core.snapshot import restore, snapshot
from scathe.systems.odds.budget import Budget, OverBudget, effort
from scathe.systems.odds.exact import Strike, enumerate_hits
from scathe.systems.odds.outcomes import KILLED, Count, Shape, harm, shape, shape_after, sum_up
from scathe.systems.odds.preview import Preview
from scathe.systems.odds.result import Odds
from scathe.systems.odds.sampler import Sampler
from scathe.systems.odds.worlds import Group


def calculate(real: Context, target: int, hits: int, most: int, strike: Strike) -> tuple[Odds, Preview]:
    """The odds, and the preview that they were worked out on, which knows what they depend on."""
    ctx, fair = Preview(real, budget := Budget(most)), is_fair(real.dice)
    # A game's own dice are sampled as they are, and then put back with whatever they draw from.
    dice, shared = ([], None) if fair else (snapshot(real.dice), random.getstate())
    real.busy = True
    try:
        trial = strike(ctx)
        ctx.undo(0)
        before = shape(start := begin(ctx, target, trial.source))
        ctx.undo(0)
        ctx.store.strict = trial.plan.hosted
        if fair:
            with suppress(OverBudget):
                return sum_up(start, before, enumerate_hits(ctx, trial, hits, budget, strike)), ctx
        else:
            real.dice.seed(0)
        budget.left = Budget(most // 4).left
        return sum_up(start, before, _sample(ctx, Sampler(budget) if fair else real.dice, hits, budget, strike)), ctx
    finally:
        ctx.undo(0)
        real.busy = False
        for saved in dice:
            restore(*saved)
        if shared:
            random.setstate(shared)


def _sample(ctx: Preview, dice: Dice, hits: int, budget: Budget, strike: Strike) -> Count:
    """As many rows of hits as the budget pays for."""
    ctx.dice, store = dice, ctx.store
    endings: Counter[tuple[Amount, int, Shape]] = Counter()
    first_kills, samples, start = [0] * hits, 0, Group([store.start])
    while budget.left > 0:
        ctx.enter(start)
        so_far: Amount = 0
        marked = 0
        for count in range(hits):
            hit = strike(ctx)
            lost, marks = harm(hit)
            first_kills[count] += bool(marks & ~marked & KILLED)
            so_far, marked = so_far + lost, marked | marks
            budget.left -= effort(hit) + (
                0 if type(dice) is Sampler else sum(part.roll.count for part in hit.plan.parts)
            )
            if count + 1 == hits or (hit.reason and not hit.hp):
                break
            if hit.plan.hosted and ctx.health.has_setter:
                # The next hit's steps have to find these hit points written.
                changes = ctx.changes()
                ctx.undo(0)
                ctx.visit(store.after(store.group.worlds[0], *changes))
                budget.left -= effort(hit)
        endings[so_far, marked, shape_after(hit)] += 1
        budget.left -= 15
        samples += 1
    return Count(endings, samples, [Fraction(kills, samples) for kills in accumulate(first_kills)], samples)
