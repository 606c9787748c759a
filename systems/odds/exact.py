"""Exact odds, by counting the ways to each state that the fight can be in. `states.py` says what a state is.

The tally is taken through the actions one phase at a time, and `tables.py` says where each state leads. Paths that end
in equal states are merged, so the next phase is looked up once for each state, not once for each path that led there.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from fractions import Fraction
from math import lcm
from typing import Any, cast

from scathe.components.decimals import Amount
from scathe.systems.odds.budget import STRETCH, UNITS_A_HIT, Budget, OverBudget, Pace, stretches
from scathe.systems.odds.endings import KILLED, Aftermath, Count, Ending, Harms, Shape, add_harms
from scathe.systems.odds.sandbox import HpByEntity
from scathe.systems.odds.script import Play, Script
from scathe.systems.odds.states import Ended, HitPoints, PausedHit, Situation
from scathe.systems.odds.tables import NextStates, TableCache, Tables
from scathe.systems.odds.worlds import ReadLog, World

# The rest of a state, beside its situation: its hit points, and the harm that earlier actions did.
Rest = tuple[HitPoints, Harms]
# How many ways lead to each state of one situation, and to each state of all.
States = dict[Rest, int]
Tally = dict[Situation, States]
# The same between two actions. After a brief question's one action, the target's Aftermath stands in for the world.
Between = dict[World | Aftermath, States]
# An estimate of the work to come looks only so many rounds ahead, since the target may fall. It allows for new tables.
_ROUNDS_AHEAD, _FOR_TABLES = 3, 1.25
# With more rounds than this, the same states start so many that it pays to keep where each leads.
_FEW_ROUNDS = 3
_SITUATIONS_A_PAUSE = 8
# An action that has ended, and whose harm has been added to the state's.
_SETTLED = Ended(())


class Explorer:
    """Its generators yield after each small piece of work, so that the caller can pause."""

    def __init__(self, script: Script, cache: TableCache, budget: Budget) -> None:
        self._script, self._ctx, self._budget = script, script.ctx, budget
        self.tables = Tables(script, cache, budget)
        # By situation, and then by hit points; or under None, if they are the same for all hit points.
        self._next: dict[Situation, dict[HitPoints | None, NextStates]] = defaultdict(dict)
        # For `_start_each`: where each state leads, and one object for each situation and rest in that.
        self._starts: dict[Situation, dict[Rest, list[tuple[Situation, Rest, int]]]] = defaultdict(dict)
        self._interned: dict[Any, Any] = {}
        self._shapes: dict[object, Shape] = {}
        self._hit_points: dict[object, tuple[Amount | None, Amount | None]] = {}
        # The units of work that each action took for each state in the latest round, apart from making tables.
        self._costs: dict[Play, float] = {}
        self._out_of = 1

    def count(self) -> Generator[None, None, dict[int, Count]]:
        """Returns each victim's endings. Raises OverBudget as soon as it is clear that the budget is too small."""
        script = self._script
        if script.most_totals > self._budget.left // UNITS_A_HIT:
            raise OverBudget
        states: Between = {self._ctx.store.start: {(HitPoints(()), ()): 1}}
        kills: dict[int, list[Fraction]] = defaultdict(lambda: [Fraction()] * script.rounds)
        for number in range(script.rounds):
            for play in script.round:
                states = yield from self._play(play, states, script.rounds - number)
            for victim, ways in (yield from _killed(states)).items():
                kills[victim][number] = Fraction(ways, self._out_of)
        for play in script.afterwards:
            states = yield from self._play(play, states)
        counts, hit = {}, (harm[0] for alike in states.values() for _, harms in alike for harm in harms)
        for victim in dict.fromkeys(hit) if script.target is None else [script.target]:
            counts[victim] = Count((yield from self._endings(victim, states)), self._out_of, kills[victim])
        return counts

    def _play(self, play: Play, between: Between, rounds_left: int = 1) -> Generator[None, None, Between]:
        """Take the states through one action. Some hits have more phases than others, and so end later."""
        before = self._budget.on_states
        standing = sum([0 not in dict(points.everyone).values() for states in between.values() for points, _ in states])
        self._budget.expect(standing * self._costs.get(play, 0) * min(rounds_left, _ROUNDS_AHEAD) * _FOR_TABLES)
        tally: Tally = {Situation(play, cast(World, world)): states for world, states in between.items()}
        ended: list[tuple[Ended, World, States, int]] = []
        while tally:
            going, tally = (yield from self._advance(tally)), {}
            for situation, states in going.items():
                if isinstance(situation.at, Ended):
                    ended.append((situation.at, situation.world, states, self._out_of))
                else:
                    tally[situation] = states
        after: Between = defaultdict(lambda: defaultdict(int))
        settled: dict[Ended, dict[Rest, Rest]] = defaultdict(dict)  # a cache, since many worlds have the same rests
        for end, world, states, out_of in ended:
            self._budget.spend_on_states(2 * len(states))
            merged, scale, known = after[end.aftermath or world], self._out_of // out_of, settled[end]
            for some in stretches(states.items()):
                for rest, ways in some:
                    then = rest if end is _SETTLED else known.get(rest) or known.setdefault(rest, _settled(end, *rest))
                    merged[then] += ways * scale
                yield
        self._costs[play] = (self._budget.on_states - before) / standing if standing else 0
        return after

    def _advance(self, tally: Tally) -> Generator[None, None, Tally]:
        """Take every state through one more phase."""
        common, additions = yield from self._look_up(tally)
        # The counts are whole numbers that can grow to thousands of digits, and those take longer to multiply.
        length = (1 + self._out_of.bit_length() // 1000) * (1 + common.bit_length() // 500)
        self._budget.spend_on_states(additions * length)
        after: Tally = defaultdict(lambda: defaultdict(int))
        for number, (situation, states) in enumerate(tally.items(), 1):
            if not number % _SITUATIONS_A_PAUSE:
                yield
            if (for_all := self._next[situation].get(None)) is not None:
                yield from _move_together(states, for_all, common, after)
            elif self._script.rounds > _FEW_ROUNDS and not isinstance(situation.at, PausedHit):
                yield from self._start_each(situation, states, common, after)
            else:
                yield from self._move_each(situation, states, common, after)
        self._out_of *= common
        return after

    def _look_up(self, tally: Tally) -> Generator[None, None, tuple[int, int]]:
        """Find where each state leads. Returns a common denominator, and how many rows there are for all the states."""
        pace, denominators = Pace(self._budget, sum(map(len, tally.values()))), set()
        done = looked_up = rows = 0
        for situation, states in tally.items():
            known = self._next[situation]
            for points, _ in states:
                if (found := known.get(None) or known.get(points)) is None:
                    found = yield from self.tables.next_states(situation, points)
                    known[points if found.read_hit_points else None] = found
                    pace.check(done + 1)
                    if not (looked_up := looked_up + 1) % _SITUATIONS_A_PAUSE:
                        yield
                served = 1 if found.read_hit_points else len(states)
                done, rows = done + served, rows + served * len(found.rows)
                denominators.add(found.out_of)
                if not found.read_hit_points:
                    break
                if not done % STRETCH:
                    yield
        return lcm(*denominators), rows

    def _move_each(self, situation: Situation, states: States, common: int, after: Tally) -> Iterator[None]:
        """Add the states of a situation to the next tally, where each leads to states of its own."""
        known, added = self._next[situation], 0
        for (points, harms), ways in states.items():
            found = known[points]
            ways *= common // found.out_of
            for then, new_points, more in found.rows:
                after[then][new_points or points, harms] += ways * more
                if not (added := added + 1) % STRETCH:
                    yield

    def _start_each(self, situation: Situation, states: States, common: int, after: Tally) -> Iterator[None]:
        """The same for the first phase of an action in many rounds. It keeps each state's rows for the next."""
        known, starts, same = self._next[situation], self._starts[situation], self._interned.setdefault
        for rest, ways in states.items():
            found = known[rest[0]]
            if (rows := starts.get(rest)) is None:
                rows = starts[rest] = []
                for then, points, more in found.rows:
                    new_rest = points or rest[0], rest[1]
                    if isinstance(end := then.at, Ended):  # settle it at once, so that more states merge
                        then, new_rest = Situation(_SETTLED, then.world), _settled(end, *new_rest)
                    rows.append((same(then, then), same(new_rest, new_rest), more))
            ways *= common // found.out_of
            for then, new_rest, more in rows:
                after[then][new_rest] += ways * more
            yield

    def _endings(self, victim: int, between: Between) -> Generator[None, None, dict[Ending, int]]:
        endings: dict[Ending, int] = defaultdict(int)
        for world, states in between.items():
            for (points, harms), ways in states.items():
                shape, hp = self._aftermath_in(world, points.everyone, victim) if isinstance(world, World) else world
                for whose, lost, marks in (*harms, (victim, 0, 0)):
                    if whose == victim:
                        endings[lost, marks, shape, hp] += ways
                        break
                yield
        return endings

    def _aftermath_in(self, world: World, hp: HpByEntity, victim: int) -> Aftermath:
        """A victim's shape and hit points. Many states share one or the other, so each is remembered separately."""
        script = self._script
        hp_key = victim, hp, self._ctx.pipeline.hosted and world  # a game's step may have replaced or set them
        if hp_key not in self._hit_points:
            self._ctx.enter(ReadLog(world), hp)
            self._hit_points[hp_key] = script.hit_points_of(victim), script.hit_points_of(script.source)
        left, of_source = self._hit_points[hp_key]
        shape_key = victim, world, of_source, *[(one, points > 0) for one, points in hp]
        if shape_key not in self._shapes:
            self._ctx.enter(ReadLog(world), hp)
            self._shapes[shape_key], _ = script.aftermath(victim)
        return self._shapes[shape_key], left


def _move_together(states: States, found: NextStates, common: int, after: Tally) -> Iterator[None]:
    """Add the states of a situation to the next tally, where they all keep their hit points."""
    scale, added = common // found.out_of, 0
    for some in stretches(states.items()):
        for then, _, more in found.rows:
            merged, more = after[then], more * scale
            for rest, ways in some:
                merged[rest] += ways * more
            if (added := added + len(some)) >= STRETCH:
                added = 0
                yield


def _settled(end: Ended, points: HitPoints, harms: Harms) -> Rest:
    """Add an action's harm to that of the earlier ones, and forget the rest of its hit."""
    return HitPoints(points.everyone), add_harms(harms, end.harms, points.loss[0])


def _killed(states: Between) -> Generator[None, None, dict[int, int]]:
    """The ways in which each victim has been killed."""
    killed: dict[int, int] = defaultdict(int)
    for alike in states.values():
        for (_, harms), ways in alike.items():
            for victim, _, marks in harms:
                if marks & KILLED:
                    killed[victim] += ways
        yield
    return killed
