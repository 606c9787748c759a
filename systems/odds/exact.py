"""Exact odds: each action is resolved once for every way that its dice can fall.

An action leaves the fighters in one of several worlds. Paths that end in equal worlds are merged, so the next action
is explored once for each world, not once for each path that led there.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from fractions import Fraction
from math import lcm, prod
from typing import Any

from scathe.components.decimals import Amount
from scathe.systems.core.hit_state import HitState
from scathe.systems.odds.budget import UNITS_A_HIT, Budget, OverBudget
from scathe.systems.odds.outcomes import KILLED, Count, Ending, Harms, Shape
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.script import Play, Script
from scathe.systems.odds.worlds import Bundle, World

# How many ways lead to each result of one action. The key is (out of how many ways, harms, then). `then` is the World
# that follows; after the last action it may be just the target's shape and hit points.
Results = dict[tuple[int, Harms, Any], int]
# How many ways lead to each state of one victim so far. The key is (hit points lost, marks, then).
Tally = dict[tuple[Amount, int, Any], int]


class Explorer:
    """Its generators yield after each small piece of work, so that the caller can pause."""

    def __init__(self, script: Script, budget: Budget) -> None:
        self._script, self._ctx, self._budget = script, script.ctx, budget
        self.dice = EveryPath(budget)
        self._ctx.store.choose = self.dice.choose
        self.paths_taken = 0
        self._results: dict[Play, dict[World, Results]] = defaultdict(dict)
        self._shapes: dict[object, Shape] = {}
        self._hit_points: dict[object, Amount | None] = {}
        # By victim. When everyone is followed, the tally under None is that of someone whom nothing has hit yet.
        self._tallies: dict[int | None, Tally] = {script.target: {(0, 0, self._ctx.store.start): 1}}
        self._out_of = 1

    def count(self) -> Generator[None, None, dict[int, Count]]:
        """Returns each victim's endings. Raises OverBudget as soon as it is clear that the budget is too small."""
        script = self._script
        if any(hit and _damage_totals(hit) > self._budget.left // UNITS_A_HIT for hit in script.trial):
            raise OverBudget
        plays = script.round * script.rounds + script.afterwards
        kills: dict[int | None, list[Fraction]] = defaultdict(lambda: [Fraction()] * script.rounds)
        rounds_done = 0
        for number, play in enumerate(plays, 1):
            yield from self._advance(play, last=number == len(plays))
            if play in script.round[-1:]:
                for victim, tally in self._tallies.items():
                    killed = sum(ways for (_, marks, _), ways in tally.items() if marks & KILLED)
                    kills[victim][rounds_done] = Fraction(killed, self._out_of)
                rounds_done += 1
        counts = {}
        for victim, tally in self._tallies.items():
            if victim is not None:
                counts[victim] = Count((yield from self._endings(victim, tally)), self._out_of, kills[victim])
        return counts

    def _advance(self, play: Play, *, last: bool) -> Iterator[None]:
        """Take every tally through one more action."""
        tallies, results = self._tallies, self._results[play]
        worlds = dict.fromkeys(world for _, _, world in next(iter(tallies.values())))
        yield from self._explore(play, worlds, last)
        if None in tallies:
            for victim in (harm[0] for world in worlds for _, harms, _ in results[world] for harm in harms):
                tallies.setdefault(victim, tallies[None])
        common = lcm(*{key[0] for world in worlds for key in results[world]})
        # The counts are whole numbers that can grow to thousands of digits, and those take longer to multiply.
        long_sums = (1 + self._out_of.bit_length() // 1000) * (1 + common.bit_length() // 500)
        for whose, tally in tallies.items():
            self._budget.spend(sum(len(results[world]) for _, _, world in tally) * (1 + long_sums))
            sequels: dict[World, list[tuple[Amount, int, Any, int]]] = {}
            after: Tally = defaultdict(int)
            for (total, marked, world), ways in tally.items():
                if world not in sequels:
                    sequels[world] = _for_victim(whose, results[world], common)
                for lost, marks, then, more in sequels[world]:
                    after[total + lost, marked | marks, then] += more * ways
                yield
            tallies[whose] = after
        self._out_of *= common

    def _explore(self, play: Play, worlds: Iterable[World], last: bool) -> Iterator[None]:
        """Find the results of an action in each of these worlds, unless they are known from an earlier round."""
        bundles: dict[object, list[World]] = defaultdict(list)
        for world in worlds:
            if world not in self._results[play]:
                bundles[world.hp, world.edits].append(world)
        start, total, done = self._budget.left, sum(map(len, bundles.values())), 0
        # Give up early if, at the cost per world so far, the rest would not fit in the budget. Small bundles go first,
        # to measure that cost soon. The first two are a poor guide, so they may overspend by more.
        for count, alike in enumerate(sorted(bundles.values(), key=len), 1):
            done += len(alike)
            leeway = 1.5 if count > 2 else 5
            reserve = start * (total - done) / (total - done + leeway * done)
            yield from self._take_every_path(play, Bundle(alike), last, reserve)

    def _take_every_path(self, play: Play, bundle: Bundle, last: bool, reserve: float) -> Iterator[None]:
        """Raises OverBudget if less than `reserve` is left of the budget."""
        ctx, store, dice, budget, script = self._ctx, self._ctx.store, self.dice, self._budget, self._script
        target = script.target if last else None
        found: dict[tuple[Any, ...], int] = defaultdict(int)
        more = True
        while more:
            ctx.enter(bundle)
            ctx.dice = dice
            hits, harms, work = play()
            # At the end only the target's state matters, which is quicker to read than all the changes. But in a
            # bundle of several worlds, reading it would split them, and each would need paths of its own.
            if target is not None and len(store.bundle.worlds) == 1:
                is_state, then = True, script.state_of(target, hits)
            else:
                is_state, then = False, ctx.changes()  # type: ignore[assignment]
            found[store.bundle, dice.out_of, harms, is_state, then] += dice.ways
            budget.spend(work + 3 * dice.depth)
            if budget.left < reserve:
                raise OverBudget
            more = dice.turn_back()
            self.paths_taken += 1
            yield
        ctx.undo(0)
        results = self._results[play]
        results.update((world, defaultdict(int)) for world in bundle.worlds)
        for (agreeing, out_of, harms, is_state, then), ways in found.items():
            budget.spend(5 * len(agreeing.worlds))
            for world in agreeing.worlds:
                results[world][out_of, harms, then if is_state else store.after(world, *then)] += ways
            yield

    def _endings(self, victim: int, tally: Tally) -> Generator[None, None, dict[Ending, int]]:
        endings: dict[Ending, int] = defaultdict(int)
        for (lost, marks, then), ways in tally.items():
            shape, hp = self._state_in(then, victim) if type(then) is World else then
            endings[lost, marks, shape, hp] += ways
            yield
        return endings

    def _state_in(self, world: World, victim: int) -> tuple[Shape, Amount | None]:
        """A victim's shape and hit points. Many worlds share one or the other, so each is remembered separately."""
        # A shape has the source's exact hit points, but for anyone else only whether there are any left.
        standing = tuple([(one, hp if one == self._script.source else hp > 0) for one, hp in world.hp])
        shape_key = victim, standing, world.edits, *world.versions.values()
        hp_key = victim, world.hp, world.edits
        if shape_key not in self._shapes or hp_key not in self._hit_points:
            self._ctx.visit(world)
            self._shapes[shape_key], self._hit_points[hp_key] = self._script.state_of(victim)
        return self._shapes[shape_key], self._hit_points[hp_key]


def _for_victim(victim: int | None, results: Results, common: int) -> list[tuple[Amount, int, Any, int]]:
    """Each result as (the hit points that this victim lost, its marks, then, the ways out of `common`)."""
    found = []
    for (out_of, harms, then), ways in results.items():
        for entity, lost, marks in harms:
            if entity == victim:
                found.append((lost, marks, then, ways * (common // out_of)))
                break
        else:
            found.append((0, 0, then, ways * (common // out_of)))
    return found


def _damage_totals(hit: HitState) -> int:
    """How many combinations of totals its damage dice have. Each is at least one path."""
    pools = [pool for part in hit.plan.parts if not part.lingers for pool in part.roll.pools]
    return prod((abs(pool.keep) or pool.count) * (pool.sides - 1) * (pool.chains + 1) + 1 for pool in pools)
