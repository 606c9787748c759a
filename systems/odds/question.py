"""The one way to ask what an action would do."""

import random
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from scathe.components.limits import MAX_ODDS_HITS, whole
from scathe.systems.core.act_state import begin
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Dice, is_fair
from scathe.systems.core.snapshot import Saved, restore, snapshot
from scathe.systems.odds.budget import UNITS_A_HIT, Budget, OverBudget
from scathe.systems.odds.endings import Count, sum_up
from scathe.systems.odds.exact import Explorer
from scathe.systems.odds.phases import CutTooSoon
from scathe.systems.odds.requests import Resolve
from scathe.systems.odds.result import Odds
from scathe.systems.odds.sampler import Sampler
from scathe.systems.odds.sandbox import Sandbox
from scathe.systems.odds.script import Script
from scathe.systems.odds.tables import TableCache

# How much work a question may take, counted in plain hits: the default, and the limits.
BUDGET, LEAST_BUDGET, MOST_BUDGET = 100_000, 100, 10**8
MOST_TURNS = 100
# `answers` gives a rough answer, from this many samples, if the exact one needs more than this many paths.
FEW_PATHS = 300
# Listing the totals of a pool of dice cannot be paused, so `answers` samples a pool that takes more work than this.
_LONGEST_STRETCH = 400 * UNITS_A_HIT


class Forecast(NamedTuple):
    """What would happen to one victim. The last two are known only to a question that follows everyone."""

    odds: Odds
    # The entity from which damage is conducted to this one, if any.
    via: int | None
    wounds_only_on_criticals: bool


# By entity, in the order in which they are first hit.
Answer = dict[int, Forecast]


class Question:
    """What would these actions do, if they were resolved in order, `hits` times over? Asking changes nothing.

    It follows the `target`, or with None everyone who is hit. Damage that comes back to the one who acts, as from
    thorns, is in each victim's `Odds.source_hp`.

    After the last action, `turns` turns pass for the one who acts and for those at whom the actions are aimed.

    Give the attacks of a routine as separate actions. Equal outcomes are merged between actions, which can keep the
    odds exact where one long action would have too many paths. Odds that need more work than `budget` are sampled.
    """

    def __init__(
        self,
        real: Context,
        actions: Sequence[Resolve],
        *,
        target: int | None = None,
        hits: int = 1,
        turns: int = 0,
        budget: int = BUDGET,
    ) -> None:
        self._real, self._actions, self.target = real, actions, target
        self.hits = whole(hits, "hits", 1, MAX_ODDS_HITS)
        self.turns = whole(turns, "turns", 0, MOST_TURNS)
        self.budget = whole(budget, "the budget", LEAST_BUDGET, MOST_BUDGET)
        # Where the latest answer was worked out. It knows which components that answer depends on.
        self.sandbox: Sandbox
        # The tables that the latest answer used, and any from an earlier question for the next answer to begin with.
        self.cache: TableCache
        self.earlier: TableCache | None = None

    def answer(self) -> Answer:
        """The best answer, with no pause."""
        with self._at_work(self._start()):
            (last,) = deque(self._work(pausing=False), maxlen=1)
        assert last is not None
        return last

    def answers(self) -> Iterator[Answer | None]:
        """Yields better and better answers, and None after each small piece of work in between.

        The caller may stop at any yield, or draw a frame and go on. It must not go on once the fighters have changed.
        """
        own_dice, work = self._start(), self._work(pausing=True)
        while True:
            with self._at_work(own_dice):
                try:
                    answer = next(work)
                except StopIteration:
                    return
            yield answer

    def _start(self) -> "_OwnDice | None":
        if self.turns and self._real.wait is not None:
            self._real.wait.touch_all()  # a callback is asking in the middle of a wait, when timers may be out of date
        self._exact_budget = Budget(self.budget)
        # Injuries that bleed take their turns in order, and a game's step may look at their order too.
        strict = self.turns > 0 or self._real.pipeline.hosted
        self.cache, self.earlier = self.earlier or TableCache(self._real.store, strict=strict), None
        self.sandbox = Sandbox(self._real, self.cache.store, self._exact_budget)
        # The chances of a game's own dice are unknown, so they can only be sampled.
        self._own_dice = None if is_fair(self._real.dice) else self._real.dice
        return None if self._own_dice is None else _OwnDice(self._own_dice)

    @contextmanager
    def _at_work(self, own_dice: "_OwnDice | None") -> Iterator[None]:
        """Keep a game's steps from acting on the real fight, and afterwards leave no trace in it."""
        if self._real.busy:
            raise self._real.interrupted()
        if own_dice:
            own_dice.swap()
        self._real.busy = True
        try:
            yield
        finally:
            self.sandbox.undo(0)
            self._real.busy = False
            if own_dice:
                own_dice.swap()

    def _work(self, *, pausing: bool) -> Iterator[Answer | None]:
        self.sandbox.start_again()
        script = Script(self.sandbox, self._actions, self.hits, self.turns, self.target)
        if own_dice := self._own_dice:
            own_dice.seed(0)
        sampler = Sampler(script, Budget(self.budget // 4), own_dice)
        counts = None if own_dice else (yield from self._explore(script, sampler, pausing))
        if counts is None:
            if pausing and not sampler.samples:
                yield from self._rough_answer(script, sampler)
            while sampler.can_go_on:
                sampler.take_sample()
                yield None
            counts = sampler.count()
        yield from self._sum_up(script, counts)

    def _explore(
        self, script: Script, sampler: Sampler, pausing: bool
    ) -> Generator[Answer | None, None, dict[int, Count] | None]:
        """Returns the exact counts, or None if they are over the budget."""
        explorer = Explorer(script, self.cache, self._exact_budget)
        counting = explorer.count()
        try:
            if not pausing:
                return (yield from counting)
            explorer.tables.dice.most_work = _LONGEST_STRETCH
            while True:
                yield next(counting)
                if explorer.tables.paths_taken > FEW_PATHS and not sampler.samples:
                    yield from self._rough_answer(script, sampler)
        except StopIteration as finished:
            counts: dict[int, Count] = finished.value
            return counts
        except CutTooSoon:
            script.can_cut = False
            self.cache.indexes.clear()
            return (yield from self._explore(script, sampler, pausing))
        except OverBudget:
            return None

    def _rough_answer(self, script: Script, sampler: Sampler) -> Iterator[Answer | None]:
        while sampler.can_go_on and sampler.samples < FEW_PATHS:
            sampler.take_sample()
            yield None
        yield from self._sum_up(script, sampler.count())

    def _sum_up(self, script: Script, counts: dict[int, Count]) -> Iterator[Answer | None]:
        answer = {}
        for victim, count in counts.items():
            self.sandbox.start_again()
            odds = sum_up(begin(self.sandbox, victim, script.source), count)
            answer[victim] = Forecast(odds, script.via.get(victim), victim not in script.plainly_wounded)
            yield None
        yield answer


class _OwnDice:
    """Keeps two states of a game's dice apart: the game's, and the one that the samples have reached.

    The dice may draw from the `random` module, so its state is kept too.
    """

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._other = self._state()

    def _state(self) -> tuple[list[Saved], tuple[object, ...]]:
        return snapshot(self._dice), random.getstate()

    def swap(self) -> None:
        (objects, shared), self._other = self._other, self._state()
        for saved in objects:
            restore(*saved)
        random.setstate(shared)
