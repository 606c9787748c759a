"""Every path through the resolver, hit after hit, with equal worlds merged in between."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm, prod
from typing import Any

from scathe.components.decimals import Amount
from scathe.systems.core.act_state import ActState, look
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.odds.budget import UNITS_A_HIT, Budget, OverBudget, effort
from scathe.systems.odds.outcomes import KILLED, Count, Shape, harm, shape, shape_after
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.preview import Preview
from scathe.systems.odds.worlds import Group, World

Strike = Callable[[Context], HitState]
# The ways to each result of one hit: (out of how many, hit points lost, marks, then). `then` is the World after
# it, or after the last hit possibly just the target's Shape.
Results = dict[tuple[int, Amount, int, Any], int]


def enumerate_hits(ctx: Preview, trial: HitState, hits: int, budget: Budget, strike: Strike) -> Count:
    """`trial` is one such hit, rolled at random. Raises OverBudget as soon as the budget is seen not to reach."""
    pools = [pool for part in trial.plan.parts if not part.lingers for pool in part.roll.pools]
    totals = prod((abs(pool.keep) or pool.count) * (pool.sides - 1) * (pool.chains + 1) + 1 for pool in pools)
    if trial and totals > budget.left // UNITS_A_HIT:
        raise OverBudget
    explorer = _Explorer(ctx, trial, budget, strike)
    so_far: dict[tuple[Amount, int, Any], int] = {(0, 0, ctx.store.start): 1}
    out_of, kills = 1, []
    for left in reversed(range(hits)):
        worlds = dict.fromkeys(world for _, _, world in so_far)
        results = explorer.explore(worlds, last=not left)
        common = lcm(*{key[0] for world in worlds for key in results[world]})
        long_sums = (1 + out_of.bit_length() // 1000) * (1 + common.bit_length() // 500)
        budget.spend(sum(len(results[world]) for _, _, world in so_far) * (1 + long_sums))
        after: dict[tuple[Amount, int, Any], int] = defaultdict(int)
        for (total, marked, world), ways in so_far.items():
            for (among, lost, marks, then), more in results[world].items():
                after[total + lost, marked | marks, then] += more * (common // among) * ways
        so_far, out_of = after, out_of * common
        kills.append(Fraction(sum(ways for (_, marks, _), ways in so_far.items() if marks & KILLED), out_of))
    endings: dict[tuple[Amount, int, Shape], int] = defaultdict(int)
    for (lost, marks, then), ways in so_far.items():
        endings[lost, marks, explorer.shape(then) if type(then) is World else then] += ways
    return Count(endings, out_of, kills)


class _Explorer:
    def __init__(self, ctx: Preview, trial: HitState, budget: Budget, strike: Strike) -> None:
        self.ctx, self.target, self.budget, self.strike = ctx, trial.target, budget, strike
        self.source = trial.source
        self.paths = ctx.dice = EveryPath(budget)
        ctx.store.choose = self.paths.choose
        self.results: dict[World, Results] = {}
        self.shapes: dict[object, Shape] = {}

    def explore(self, worlds: Iterable[World], *, last: bool) -> dict[World, Results]:
        groups: dict[object, list[World]] = defaultdict(list)
        for world in worlds:
            if world not in self.results:
                groups[world.hp, world.edits].append(world)
        start, total, done = self.budget.left, sum(map(len, groups.values())), 0
        # The small groups go first, since they show the pace soonest.
        for count, alike in enumerate(sorted(groups.values(), key=len), 1):
            done += len(alike)
            # Give up once the rest is out of reach at this pace. The first groups tell less, so they get more leeway.
            leeway = 1.5 if count > 2 else 5
            self._follow(Group(alike), last, start * (total - done) / (total - done + leeway * done))
        return self.results

    def _follow(self, group: Group, last: bool, reserve: float) -> None:
        """Raises OverBudget if that leaves less than the reserve."""
        ctx, store, paths, spend = self.ctx, self.ctx.store, self.paths, self.budget.spend
        found: dict[tuple[Any, ...], int] = defaultdict(int)
        more = True
        while more:
            ctx.enter(group)
            hit = self.strike(ctx)
            # A shape is quicker to read than changes, but reading it would tell the worlds of a group apart.
            alone = last and len(store.group.worlds) == 1
            then = shape_after(hit) if alone else ctx.changes()
            found[store.group, paths.out_of, harm(hit), alone, then] += paths.ways
            spend(effort(hit) + 3 * paths.depth)
            if self.budget.left < reserve:
                raise OverBudget
            more = paths.turn_back()
        ctx.undo(0)
        self.results.update((world, defaultdict(int)) for world in group.worlds)
        for (agreeing, out_of, (lost, marks), alone, then), ways in found.items():
            spend(5 * len(agreeing.worlds))
            for world in agreeing.worlds:
                self.results[world][out_of, lost, marks, then if alone else store.after(world, *then)] += ways

    def shape(self, world: World) -> Shape:
        """The target's hit points matter to a shape only in whether any are left."""
        key = (
            tuple([(one, hp if one == self.source else hp > 0) for one, hp in world.hp]),
            world.edits,
            *world.versions.values(),
        )
        if key not in self.shapes:
            self.ctx.visit(world)
            look(act := ActState(self.ctx, self.target, self.source))
            self.shapes[key] = shape(act)
        return self.shapes[key]
