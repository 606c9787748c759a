"""Dice that take every path in turn. A path is one way for all the rolls of an action to come out."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import comb, inf
from typing import Any

from scathe.components import ScatheError
from scathe.systems.core.dice import Dice, Pool, Rolled
from scathe.systems.odds.budget import Budget, OverBudget

# A point at which paths part: each possible result with its number of ways, and then the number of ways in all.
Fork = tuple[tuple[tuple[Any, int], ...], int]


class EveryPath(Dice):
    """A depth-first search of the rolls, made by resolving the same action again and again.

    Call `start`, and resolve the action once. The chance of the path that it took is then `ways` out of `out_of`.
    Call `turn_back` to move to the next path, and repeat until that returns False.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._totals: dict[Pool, Fork] = {}
        self._paid: set[tuple[int, ...]] = set()
        # The most units of work that listing the totals of one pool may take.
        self.most_work = inf

    def start(self) -> None:
        """Begin a new search. `pools` will be those that are rolled in it."""
        self._forks: list[Fork] = []
        self._taken: list[int] = []
        self.pools: list[Pool] = []
        self.depth, self.ways, self.out_of = 0, 1, 1

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        face: int = self.choose(_faces(sides, cuts and tuple(cuts)))
        return face

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        if dice not in self.pools:
            self.pools.append(dice)
            self.charge(dice)
        if (fork := self._totals.get(dice)) is None:
            fork = self._totals[dice] = _kept(dice) if dice.keep else _totals(dice.count, dice.sides, dice.chains)
        rolled: Rolled = self.choose(fork)
        return rolled

    def charge(self, dice: Pool) -> None:
        """Pay, once, for listing a pool's totals."""
        if (kind := (dice.count, dice.sides, dice.chains, dice.keep)) not in self._paid:
            self._paid.add(kind)
            work = dice.count**2 * dice.sides * (dice.chains + 1) ** 2 // 4
            work *= 1 + abs(dice.keep) * dice.sides
            if work > self.most_work:
                raise OverBudget
            self._budget.spend(work)

    def tries(self, purpose: str, sides: int, times: int, most: int) -> Sequence[int]:
        faces: Sequence[int] = self.choose(_any_of(sides, times, most))
        return faces

    def choose(self, fork: Fork) -> Any:
        """The result that the present path takes at this fork. At a new fork, that is the first."""
        depth = self.depth
        self.depth = depth + 1
        if depth == len(self._forks):
            self._forks.append(fork)
            self._taken.append(0)
        elif fork is not self._forks[depth] and fork != self._forks[depth]:
            raise _not_repeatable()
        result, ways = fork[0][self._taken[depth]]
        self.ways *= ways
        self.out_of *= fork[1]
        return result

    def turn_back(self) -> bool:
        """Move on to the next branch of the latest fork that has one. False if every path has been taken."""
        forks, taken = self._forks, self._taken
        if self.depth != len(forks):
            raise _not_repeatable()
        self.depth, self.ways, self.out_of = 0, 1, 1
        while forks and taken[-1] + 1 == len(forks[-1][0]):
            del forks[-1], taken[-1]
        if forks:
            taken[-1] += 1
        return bool(forks)


def _not_repeatable() -> ScatheError:
    return ScatheError(
        "the same dice led to two different hits, so there are no odds: "
        "a step must roll with hit.roll, and keep its state in a component through hit.edit"
    )


@lru_cache(maxsize=256)
def _faces(sides: int, cuts: tuple[int, ...] | None) -> Fork:
    """One die. The faces from one cut up to the next all have the same outcome, so the lowest stands for them."""
    starts = list(range(1, sides + 1)) if cuts is None else sorted({1, *(cut for cut in cuts if 1 < cut <= sides)})
    return tuple((start, end - start) for start, end in zip(starts, [*starts[1:], sides + 1], strict=True)), sides


@lru_cache(maxsize=256)
def _any_of(sides: int, times: int, most: int) -> Fork:
    """Several tries with one die, where all that matters is whether any shows `most` or less."""
    out_of, failing = sides**times, max(0, sides - most) ** times
    return tuple(result for result in (((1,), out_of - failing), ((sides,), failing)) if result[1]), out_of


def _totals(count: int, sides: int, chains: int) -> Fork:
    """How many ways there are to roll each total. `chains` is how many times a die may explode.

    Dice are added one at a time. A die's results form runs of equally likely values, one run for each number of
    explosions, so adding it is a sliding sum over the totals so far.
    """
    ways = [1]
    for _ in range(count):
        below = list(accumulate(ways, initial=0))
        ways = [0] * (len(ways) + sides * (chains + 1))
        for chained in range(chains + 1):
            faces, weight = sides - (chained < chains), sides ** (chains - chained)
            run = zip(below + below[-1:] * faces, [0] * faces + below, strict=True)
            for total, (upto, before) in enumerate(run, chained * sides):
                if upto != before:
                    ways[total] += (upto - before) * weight
    return tuple(((total, (total,)), n) for total, n in enumerate(ways) if n), sides ** (count * (chains + 1))


def _kept(dice: Pool) -> Fork:
    """How many ways there are to roll each total, when only the best or the worst few dice are kept.

    It goes through the faces, starting with the one that would be kept first, and decides how many dice show each.
    A state is (how many dice have a face so far, the total of those that are kept).
    """
    results, out_of = _totals(1, dice.sides, dice.chains)
    states = Counter({(0, 0): 1})
    for (value, _), weight in reversed(results) if dice.keep > 0 else results:
        before, states = states, Counter()
        for (given, total), ways in before.items():
            for more in range(dice.count - given + 1):
                counted = max(0, min(more, abs(dice.keep) - given))
                states[given + more, total + counted * value] += ways * comb(dice.count - given, more) * weight**more
    totals = sorted((total, ways) for (given, total), ways in states.items() if given == dice.count)
    return tuple(((total, (total,)), ways) for total, ways in totals), out_of**dice.count
