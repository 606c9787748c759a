"""The odds of one action for everyone that it hits, worked out one roll of the dice at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from math import lcm
from typing import NamedTuple

from scathe.components.decimals import Amount
from scathe.game.arena.fight.forecaster import Job
from scathe.systems.combat import Combat
from scathe.systems.core.act_state import begin
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Dice
from scathe.systems.core.hit_state import HitState
from scathe.systems.log.events import Conducted, Injured
from scathe.systems.odds.budget import Budget, OverBudget
from scathe.systems.odds.outcomes import KILLED, Count, Shape, marks_of, shape, sum_up
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.preview import Preview
from scathe.systems.odds.result import Odds
from scathe.systems.odds.sampler import Sampler
from scathe.systems.odds.worlds import Group

# An action with more than a few paths is sampled for a first answer, and one with too many stays sampled.
FEW_PATHS, MOST_PATHS, SAMPLES = 300, 5000, 2000
# In plain hits: a pool of dice whose totals take longer than this to list is sampled.
_BUDGET_A_PATH = 400

# It resolves the action's hits in the context that it is given.
Play = Callable[[Context], Iterable[HitState]]
# The ways to each ending: (out of how many, hit points lost, marks, shape).
Endings = Counter[tuple[int, Amount, int, Shape]]


class Result(NamedTuple):
    """`via` is the entity that a chain jumps to this one from, or 0."""

    odds: Odds
    via: int
    wounds_only_on_criticals: bool


class Rehearsal:
    """`Combat.odds` follows one target and cannot pause. This takes the same paths, but follows everyone."""

    def __init__(self, combat: Combat, source: int, play: Play) -> None:
        self._source, self._play, self._budget = source, play, Budget(_BUDGET_A_PATH)
        self._ctx = Preview(combat.context, self._budget)
        self._start = Group([self._ctx.store.start])
        self._via: dict[int, int] = {}
        self._plainly_wounded: set[int] = set()

    def results(self) -> Job[dict[int, Result]]:
        """By entity. Each answer is better than the one before."""
        exact, sampled = defaultdict[int, Endings](Counter), defaultdict[int, Endings](Counter)
        walk, sampler, samples = self._walk(exact), Sampler(self._budget), 0
        for paths, wanted in (FEW_PATHS, FEW_PATHS), (MOST_PATHS, SAMPLES):
            for finished in islice(walk, paths):
                if finished:
                    yield from self._sum_up(exact, 0)
                    return
                yield None
            while samples < wanted:
                samples += 1
                for entity, ending in self._once(sampler).items():
                    sampled[entity][1, *ending] += 1
                yield None
            yield from self._sum_up(sampled, samples)

    def _walk(self, found: dict[int, Endings]) -> Iterator[bool]:
        """Take one path at a time, and yield whether it was the last."""
        paths = EveryPath(self._budget)
        with suppress(OverBudget):
            while True:
                for entity, ending in self._once(paths).items():
                    found[entity][paths.out_of, *ending] += paths.ways
                yield not paths.turn_back()

    def _once(self, dice: Dice) -> dict[int, tuple[Amount, int, Shape]]:
        ctx, harm = self._ctx, dict[int, tuple[Amount, int]]()
        ctx.dice, self._budget.left = dice, Budget(_BUDGET_A_PATH).left
        ctx.enter(self._start)
        critical = False
        for first in self._play(ctx):
            for hit in first.chain():
                # What comes back to the source is in `Odds.source_hp`.
                if hit.target != self._source or hit is first:
                    lost, marks = harm.get(hit.target, (0, 0))
                    marks |= marks_of(hit)
                    harm[hit.target], critical = (lost + hit.hp_lost, marks), critical or hit.critical
        for event in ctx.log:
            if isinstance(event, Conducted):
                self._via[event.target] = event.path[-2]
            elif isinstance(event, Injured) and not critical and ctx.hit_points(event.target):
                self._plainly_wounded.add(event.target)
        return {entity: (*both, shape(begin(ctx, entity, self._source))) for entity, both in harm.items()}

    def _sum_up(self, found: dict[int, Endings], samples: int) -> Job[dict[int, Result]]:
        results = {}
        for entity, endings in found.items():
            self._ctx.enter(self._start)
            before = shape(start := begin(self._ctx, entity, self._source))
            common = lcm(*{ending[0] for ending in endings})
            ways, out_of = Counter[tuple[Amount, int, Shape]](), common * (samples or 1)
            for (among, lost, marks, then), count in endings.items():
                ways[lost, marks, then] += count * (common // among)
            ways[0, 0, before] += out_of - ways.total()  # the paths that never reached it
            kill = Fraction(sum(count for (_, marks, _), count in ways.items() if marks & KILLED), out_of)
            odds = sum_up(start, before, Count(+ways, out_of, [kill], samples))
            results[entity] = Result(odds, self._via.get(entity, 0), entity not in self._plainly_wounded)
            yield None
        yield results
