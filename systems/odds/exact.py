"""Exact odds: a tally of the ways to each state is taken through the actions, one phase at a time.

Paths that end in equal states are merged, so the next phase is looked up once for each state, not once for each path
that led there. `tables.py` says where a state leads.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from fractions import Fraction
from math import lcm
from typing import cast

from scathe.components.decimals import Amount
from scathe.systems.odds.budget import STRETCH, UNITS_A_HIT, Budget, OverBudget, Pace, stretches
from scathe.systems.odds.outcomes import KILLED, Count, Ending, Harms, Shape, State, add_harms
from scathe.systems.odds.pauses import Points
from scathe.systems.odds.runs import Ended, Scene
from scathe.systems.odds.script import Play, Script
from scathe.systems.odds.tables import Memo, Moves, Tables
from scathe.systems.odds.worlds import HitPoints, Reading, World

# How many ways lead to each state. A state is a scene, its points, and the harm that earlier actions did.
States = dict[tuple[Points, Harms], int]
Tally = dict[Scene, States]
# The same between two actions. After a brief question's one action, the target's State stands in for the world.
Between = dict[World | State, States]


class Explorer:
    """Its generators yield after each small piece of work, so that the caller can pause."""

    def __init__(self, script: Script, memo: Memo, budget: Budget) -> None:
        self._script, self._ctx, self._budget = script, script.ctx, budget
        self.tables = Tables(script, memo, budget)
        # By scene, and then by points; or under None, if it is the same for all points.
        self._moves: dict[Scene, dict[Points | None, Moves]] = defaultdict(dict)
        # A cache for `_settle`, which meets the same states in every round.
        self._settled: dict[Ended, dict[tuple[Points, Harms], tuple[Points, Harms]]] = defaultdict(dict)
        self._shapes: dict[object, Shape] = {}
        self._hit_points: dict[object, Amount | None] = {}
        # The units of work that each action took for each state, in the latest round.
        self._costs: dict[Play, float] = {}
        self._out_of = 1

    def count(self) -> Generator[None, None, dict[int, Count]]:
        """Returns each victim's endings. Raises OverBudget as soon as it is clear that the budget is too small."""
        script = self._script
        if script.most_totals > self._budget.left // UNITS_A_HIT:
            raise OverBudget
        states: Between = {self._ctx.store.start: {(Points(()), ()): 1}}
        kills: dict[int, list[Fraction]] = defaultdict(lambda: [Fraction()] * script.rounds)
        for number in range(script.rounds):
            for play in script.round:
                states = yield from self._play(play, states)
            for victim, ways in (yield from _killed(states)).items():
                kills[victim][number] = Fraction(ways, self._out_of)
        for play in script.afterwards:
            states = yield from self._play(play, states)
        counts = {}
        for victim in _victims(states) if script.target is None else [script.target]:
            counts[victim] = Count((yield from self._endings(victim, states)), self._out_of, kills[victim])
        return counts

    def _play(self, play: Play, between: Between) -> Generator[None, None, Between]:
        """Take the states through one action. Some hits have more phases than others, and so end later."""
        left, size = self._budget.left, sum(map(len, between.values()))
        self._budget.expect(size * self._costs.get(play, 0))
        tally: Tally = {Scene(play, cast(World, world)): states for world, states in between.items()}
        ended: list[tuple[Ended, World, States, int]] = []
        while tally:
            going, tally = (yield from self._advance(tally)), {}
            for scene, states in going.items():
                if isinstance(scene.at, Ended):
                    ended.append((scene.at, scene.world, states, self._out_of))
                else:
                    tally[scene] = states
        after: Between = defaultdict(lambda: defaultdict(int))
        for end, world, states, out_of in ended:
            yield from self._settle(end, states, self._out_of // out_of, after[end.state or world])
        if size > STRETCH:  # with fewer, most of the work goes into tables, which the next round has already
            self._costs[play] = (left - self._budget.left) / size
        return after

    def _settle(self, end: Ended, states: States, scale: int, into: States) -> Iterator[None]:
        """Add the action's harm to that of the earlier ones, and forget the rest of its hit."""
        self._budget.spend(2 * len(states))
        settled = self._settled[end]
        for some in stretches(states.items()):
            for state, ways in some:
                if (then := settled.get(state)) is None:
                    points, before = state
                    then = settled[state] = Points(points.everyone), add_harms(before, end.harms, points.loss[0])
                into[then] += ways * scale
            yield

    def _advance(self, tally: Tally) -> Generator[None, None, Tally]:
        """Take every state through one more phase."""
        common, additions = yield from self._find_moves(tally)
        # The counts are whole numbers that can grow to thousands of digits, and those take longer to multiply.
        self._budget.spend(additions * (1 + self._out_of.bit_length() // 1000) * (1 + common.bit_length() // 500))
        after: Tally = defaultdict(lambda: defaultdict(int))
        for scene, states in tally.items():
            known = self._moves[scene]
            if None in known:
                yield from _move_together(states, known[None], common, after)
            else:
                yield from _move_apart(states, known, common, after)
        self._out_of *= common
        return after

    def _find_moves(self, tally: Tally) -> Generator[None, None, tuple[int, int]]:
        """Find where each state leads. Returns a common denominator, and how many moves there are in all."""
        pace, denominators = Pace(self._budget, sum(map(len, tally.values()))), set()
        done = count = 0
        for scene, states in tally.items():
            known = self._moves[scene]
            for points, _ in states:
                if (moves := known.get(None) or known.get(points)) is None:
                    moves = yield from self.tables.moves(scene, points)
                    known[points if moves.read_points else None] = moves
                served = 1 if moves.read_points else len(states)
                done, count = done + served, count + served * len(moves.rows)
                denominators.add(moves.out_of)
                pace.check(done)
                yield
                if not moves.read_points:
                    break
        return lcm(*denominators), count

    def _endings(self, victim: int, between: Between) -> Generator[None, None, dict[Ending, int]]:
        endings: dict[Ending, int] = defaultdict(int)
        for world, states in between.items():
            for (points, harms), ways in states.items():
                shape, hp = self._state_in(world, points.everyone, victim) if isinstance(world, World) else world
                for whose, lost, marks in (*harms, (victim, 0, 0)):
                    if whose == victim:
                        endings[lost, marks, shape, hp] += ways
                        break
                yield
        return endings

    def _state_in(self, world: World, hp: HitPoints, victim: int) -> State:
        """A victim's shape and hit points. Many states share one or the other, so each is remembered separately."""
        # A shape has the source's exact hit points, but for anyone else only whether there are any left.
        standing = tuple([(one, left if one == self._script.source else left > 0) for one, left in hp])
        shape_key, hp_key = (victim, standing, world), (victim, hp, world.edits)
        if shape_key not in self._shapes:
            self._ctx.enter(Reading(world), hp)
            self._shapes[shape_key], self._hit_points[hp_key] = self._script.state_of(victim)
        elif hp_key not in self._hit_points:
            self._ctx.enter(Reading(world), hp)
            self._hit_points[hp_key] = self._script.hit_points_of(victim)
        return self._shapes[shape_key], self._hit_points[hp_key]


def _move_together(states: States, moves: Moves, common: int, after: Tally) -> Iterator[None]:
    """Add the states of a scene to the next tally, where they all keep their points."""
    for then, _, more in moves.rows:
        merged, more = after[then], more * (common // moves.out_of)
        for some in stretches(states.items()):
            for state, ways in some:
                merged[state] += ways * more
            yield


def _move_apart(states: States, known: dict[Points | None, Moves], common: int, after: Tally) -> Iterator[None]:
    """The same, where each state has moves of its own."""
    added = 0
    for (points, harms), ways in states.items():
        moves = known[points]
        ways *= common // moves.out_of
        for then, new_points, more in moves.rows:
            after[then][new_points or points, harms] += ways * more
            if not (added := added + 1) % STRETCH:
                yield
    yield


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


def _victims(states: Between) -> list[int]:
    """Everyone who is hit in any state, in the order in which they are first hit."""
    return list(dict.fromkeys(harm[0] for alike in states.values() for _, harms in alike for harm in harms))
