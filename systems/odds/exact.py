"""Every path through the resolver, hit after hit, with equal worlds merged in between."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm, prod
from typing import Any

from scathe.systems.act import Act, look
from scathe.systems.core.binding import Points
from scathe.systems.hit import Hit
from scathe.systems.odds.budget import CRUMBS, Budget, TooMany, effort
from scathe.systems.odds.preview import Preview
from scathe.systems.odds.story import KILLED, Count, Shape, harm, shape, shape_after
from scathe.systems.odds.walk import Walk
from scathe.systems.odds.worlds import Crowd, HitPoints, World
from scathe.systems.table import Table

Strike = Callable[[Table], Hit]
# The ways to each result of one hit: (out of how many, hit points lost, marks, then). `then` is the World after
# it, or after the last hit possibly just the target's Shape.
Sequels = dict[tuple[int, Points, int, Any], int]


def enumerate_hits(table: Preview, trial: Hit, hits: int, budget: Budget, strike: Strike) -> Count:
    """`trial` is one such hit, rolled at random. Raises TooMany as soon as the budget is seen not to reach."""
    pools = [pool for roll in trial.plan.rolls if not roll.lingers for pool, _ in roll.throw.pools]
    if trial and prod(pool.count * (pool.sides - 1) * (pool.chains + 1) + 1 for pool in pools) > budget.left // CRUMBS:
        raise TooMany
    explorer = _Explorer(table, trial, budget, strike)
    stories: dict[tuple[Points, int, Any], int] = {(0, 0, table.veil.start): 1}
    out_of, kills = 1, []
    for left in reversed(range(hits)):
        worlds = dict.fromkeys(world for _, _, world in stories)
        sequels = explorer.explore(worlds, last=not left)
        common = lcm(*{key[0] for world in worlds for key in sequels[world]})
        long_sums = (1 + out_of.bit_length() // 1000) * (1 + common.bit_length() // 500)
        budget.spend(sum(len(sequels[world]) for _, _, world in stories) * (1 + long_sums))
        told: dict[tuple[Points, int, Any], int] = defaultdict(int)
        for (so_far, marked, world), ways in stories.items():
            for (among, lost, marks, then), more in sequels[world].items():
                told[so_far + lost, marked | marks, then] += more * (common // among) * ways
        stories, out_of = told, out_of * common
        kills.append(Fraction(sum(ways for (_, marks, _), ways in stories.items() if marks & KILLED), out_of))
    endings: dict[tuple[Points, int, Shape], int] = defaultdict(int)
    for (lost, marks, then), ways in stories.items():
        endings[lost, marks, explorer.shape(then) if type(then) is World else then] += ways
    return Count(endings, out_of, kills)


class _Explorer:
    def __init__(self, table: Preview, trial: Hit, budget: Budget, strike: Strike) -> None:
        self.table, self.budget, self.strike = table, budget, strike
        self.target, self.hosted = trial.target, trial.plan.hosted
        self.walk = table.dice = Walk(budget)
        table.veil.choose = self.walk.choose
        self.sequels: dict[World, Sequels] = {}
        self.shapes: dict[object, Shape] = {}

    def explore(self, worlds: Iterable[World], *, last: bool) -> dict[World, Sequels]:
        crowds: dict[HitPoints, list[World]] = defaultdict(list)
        for world in worlds:
            if world not in self.sequels:
                crowds[world.hp].append(world)
        start = self.budget.left
        for done, alike in enumerate(crowds.values(), 1):
            self._follow(Crowd(alike), self.target if last else None)
            # At this pace the rest would be far out of reach, so do not keep the caller waiting.
            if done > 2 and (start - self.budget.left) * (len(crowds) - done) > 3 * done * self.budget.left // 2:
                raise TooMany
        return self.sequels

    def _follow(self, crowd: Crowd, only: int | None) -> None:
        table, walk, strike, spend, hosted = self.table, self.walk, self.strike, self.budget.spend, self.hosted
        found: dict[tuple[Any, ...], int] = defaultdict(int)
        veil, more = table.veil, True
        while more:
            table.enter(crowd)
            hit = strike(table)
            # A shape is quicker to read than changes, but reading it would tell the worlds of a crowd apart.
            alone = only is not None and len(veil.crowd.worlds) == 1
            then = shape_after(hit) if alone else table.changes(hosted=hosted, only=only)
            found[veil.crowd, walk.out_of, harm(hit), alone, then] += walk.ways
            spend(effort(hit) + 3 * walk.depth)
            more = walk.turn_back()
        table.undo(0)
        self.sequels.update((world, defaultdict(int)) for world in crowd.worlds)
        for (agreeing, out_of, (lost, marks), alone, then), ways in found.items():
            spend(5 * len(agreeing.worlds))
            for world in agreeing.worlds:
                self.sequels[world][out_of, lost, marks, then if alone else veil.after(world, *then)] += ways

    def shape(self, world: World) -> Shape:
        """Hit points matter to a shape only in whether any are left."""
        key = tuple([hp > 0 for entity, hp in world.hp if entity == self.target]), *world.versions.values()
        if key not in self.shapes:
            self.table.visit(world)
            look(act := Act(self.table, self.target, None, []))
            self.shapes[key] = shape(act)
        return self.shapes[key]
