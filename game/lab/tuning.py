"""Finding the value of one number at which a side wins as often as wanted."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import ceil, sqrt
from statistics import fmean
from typing import Protocol, Unpack

from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.encounter import Scene
from scathe.game.lab.choices import variants
from scathe.game.lab.fights import Contest, contested, side_of
from scathe.game.lab.rates import Z95, Rate
from scathe.game.lab.results import Results
from scathe.game.lab.scheduler import Options, Scheduler, code_of

WITHIN = 0.03
# Where in the range the first values are tried. People give a generous top, so the answer is most often low.
_SCOUTED = 0, 1 / 16, 1 / 4, 1
# The fewest fights of a round.
_FIRST_ROUND = 20
# The search may take this many times the fights of one confirmation.
_SEARCH = 1.0
# The fewest fights of a confirmation, and the fall in the win rate that makes a gap worth halving before all else.
_FEWEST, _CLIFF = 150, 0.5
# With fewer fights than this, luck cannot be told from the rest.
_FEWEST_TO_FIT = 50


class Tried(Struct, frozen=True):
    value: int
    wins: Rate


class Tuning(Struct, frozen=True, kw_only=True):
    """`value` and its win `rate` are None if no value reaches the target.

    `nearest` is the best value either way, with its wins in fights that had no part in choosing it. It is None if the
    work was stopped. `tried` has every value that was tried, with all its fights.
    """

    scene: str
    rules: str
    seed: int
    fights: int
    key: str
    side: str
    target: float
    within: float
    value: int | None
    rate: float | None
    nearest: Tried | None
    tried: list[Tried]


def tune(
    scene: Contest,
    key: str,
    values: Sequence[int],
    side: str,
    target: float,
    *,
    within: float = WITHIN,
    distance: int | None = None,
    **options: Unpack[Options],
) -> Tuning:
    """`tune("knight v troll", "troll.hp", range(20, 201), "knight", 0.6)`. Wins should rise or fall with the value."""
    base = contested(scene, distance)
    side = side_of(base, side)
    if not (isinstance(target, int | float) and 0 <= target <= 1):
        raise ScatheError(f"a target is a share from 0 to 1, such as 0.6, not {shown(target)}")
    if not (isinstance(within, int | float) and 0.001 <= within <= 0.5):
        raise ScatheError(f"within is a share from 0.001 to 0.5, not {shown(within)}")
    ordered = _ordered(key, values)

    @cache
    def scene_at(place: int) -> Scene:
        return variants(base, {key: [ordered[place]]})[0].scene

    with Scheduler(**options) as scheduler:
        # A value that cannot be used is refused before any fight.
        scene_at(0), scene_at(len(ordered) - 1)

        def play(place: int, count: int) -> Results:
            (results,) = scheduler.results([scene_at(place)], [range(scheduler.done, scheduler.done + count)])
            if len(results) < count:
                raise _Stopped
            return results

        measure = Measure(play, code := code_of(base, side))
        search = Search(len(ordered), target, within, measure.plainly, measure.near_the_target, measure.confirm)
        scheduler.planned = search.enough
        try:
            place, _, reached = search.run()
            nearest = Tried(ordered[place], measure.confirmation.rate(code))
        except _Stopped:
            nearest, reached = None, False
    return Tuning(
        scene=base.name,
        rules=base.rules.name,
        seed=scheduler.seed,
        fights=scheduler.done,
        key=key,
        side=side,
        target=target,
        within=within,
        value=nearest.value if nearest and reached else None,
        rate=nearest.wins.share if nearest and reached else None,
        nearest=nearest,
        tried=[Tried(ordered[place], measure.results[place].rate(code)) for place in sorted(measure.results)],
    )


def _ordered(key: str, values: Sequence[int]) -> Sequence[int]:
    if isinstance(values, range):
        values = values if values.step > 0 else values[::-1]
    elif isinstance(values, list | tuple) and all(type(value) is int for value in values):
        values = sorted(set(values))
    else:
        values = ()
    if len(values) < 2:
        raise ScatheError(f"{shown(key)} needs a range of whole numbers to search, such as 50..400")
    return values


class _Stopped(Exception):
    pass


class Fight(Protocol):
    def __call__(self, place: int, count: int) -> int:
        """The wins in so many new fights, with the value at this place, or an estimate that is as precise."""


class Measure:
    """A `Fight` for each step of a search. With luck taken out, fewer real fights do for those that it asks for."""

    def __init__(self, play: Callable[[int, int], Results], winner: int) -> None:
        self._play, self._winner = play, winner
        # All the fights at each place; those near the target, wherever they were; and those of the last confirmation.
        self.results: dict[int, Results] = {}
        self._near, self.confirmation = Results(), Results()

    def plainly(self, place: int, count: int) -> int:
        return self._keep(place, self._play(place, count)).winners.count(self._winner)

    def near_the_target(self, place: int, count: int) -> int:
        """Luck counts for about the same at nearby values, so the earlier rounds say how much to take out."""
        gain = self._near.worth(self._winner) / len(self._near) if self._near else 1
        self._near.extend(fresh := self._keep(place, self._play(place, ceil(count / gain))))
        return round(self._near.share_in_last(len(fresh), self._winner) * count)

    def confirm(self, place: int, count: int) -> int:
        """Only fresh fights have a say, so that the interval is right."""
        fresh = self._play(place, min(count, max(_FEWEST_TO_FIT, count // 8)))
        while (worth := fresh.worth(self._winner)) < count:
            # The fit improves with more fights, so fewer are missing than it seems.
            missing = ceil(0.7 * len(fresh) * (count / worth - 1))
            fresh.extend(self._play(place, min(count - len(fresh), len(fresh), max(_FIRST_ROUND // 2, missing))))
        self.confirmation = self._keep(place, fresh)
        return round(fresh.rate(self._winner).share * count)

    def _keep(self, place: int, fresh: Results) -> Results:
        self.results.setdefault(place, Results()).extend(fresh)
        return fresh


class Search:
    """Each round fits a curve to all fights so far, and spends more where it crosses the target."""

    def __init__(
        self,
        places: int,
        target: float,
        within: float,
        scout: Fight,
        home_in: Fight | None = None,
        confirm: Fight | None = None,
    ) -> None:
        self._last, self._target, self._within = places - 1, target, within
        self._scout, self._home_in, self._confirm = scout, home_in or scout, confirm or scout
        self.rates: dict[int, Rate] = {}
        # The fights that measure a rate near the target to within the tolerance.
        self.enough = max(_FEWEST, ceil(Z95**2 * max(target * (1 - target), 0.2) / within**2))

    def run(self) -> tuple[int, Rate, bool]:
        """The best place, its wins in fresh fights, and whether it reaches the target."""
        for place in sorted({int(self._last * share) for share in _SCOUTED}):
            self._play(self._scout, place, _FIRST_ROUND)
            if self._is_bracketed():
                break
        while (middle := self._cliff()) is not None:
            self._play(self._scout, middle, _FIRST_ROUND)
        spent, budget = 0, max(_FEWEST, _SEARCH * self.enough - len(self.rates) * _FIRST_ROUND)
        while spent < budget:
            count = ceil(min(max(_FIRST_ROUND, spent / 2), budget - spent))
            around = self._around(self._estimate(early=spent < budget / 6))
            # Where the curve is flat, the fights so far may point to the wrong end.
            place = min([0, self._last] if around in ([0], [self._last]) else around, key=self._least_miss)
            if self._least_miss(place) > self._within and self.rates[place].out_of >= 5 * _FIRST_ROUND:
                break
            self._play(self._home_in, place, count)
            spent += count
        # A confirmation that misses is evidence too, and may point to a better value.
        for _ in range(2):
            place = self._best()
            wins = self._play(self._confirm, place, self.enough)
            reached = min(self._miss(wins), self._miss(self.rates[place])) <= self._within
            if reached and (self._miss(wins) <= self._within or self._best() == place):
                break
            if self._best() == place and self._least_miss(place) > self._within:
                break
        return place, wins, reached or self._passes_through(place)

    def _cliff(self) -> int | None:
        """The middle of a gap in which the rate falls or rises steeply through the target."""
        for (left, one), (right, other) in pairwise(sorted(self.rates.items())):
            low, high = sorted((one.share, other.share))
            if right - left > 1 and low <= self._target <= high and high - low > _CLIFF:
                return (left + right) // 2
        return None

    def _is_bracketed(self) -> bool:
        """Whether one place is clearly above the target, and another clearly below."""
        rates = self.rates.values()
        return min(rate.high for rate in rates) < self._target < max(rate.low for rate in rates)

    def _passes_through(self, place: int) -> bool:
        """Whether the curve crosses the target here in small steps, so that a near miss was only luck."""
        curve = _Curve(self.rates, self._last)
        steps = abs(curve.crossing(self._target + 0.2) - curve.crossing(self._target - 0.2))
        return self._is_bracketed() and steps * self._within >= 0.2 and self._least_miss(place) <= self._within

    def _play(self, fight: Fight, place: int, count: int) -> Rate:
        wins, old = fight(place, count), self.rates.get(place, Rate.of(0, 0))
        self.rates[place] = Rate.of(old.count + wins, old.out_of + count)
        return Rate.of(wins, count)

    def _miss(self, rate: Rate) -> float:
        return abs(rate.share - self._target)

    def _least_miss(self, place: int) -> float:
        """How near the target this place could still be. It is below 0 for one that could be on it."""
        rate = self.rates.get(place)
        return -1 if rate is None else self._miss(rate) - 1.5 / sqrt(rate.out_of)

    def _around(self, crossing: float) -> list[int]:
        return sorted({int(crossing), ceil(crossing)})

    def _best(self) -> int:
        crossing = self._estimate()
        around = self._around(crossing)
        if all(place in self.rates and self.rates[place].out_of >= self.enough / 4 for place in around):
            return min(around, key=lambda place: self._miss(self.rates[place]))
        return round(crossing)

    def _estimate(self, *, early: bool = False) -> float:
        """The place, not always a whole one, at which the target is met."""
        curve = _Curve(self.rates, self._last)
        if early:
            # Between a rate of 0 and one of 100% a straight line says little, so keep near the middle.
            return curve.crossing(self._target, margin=0.3)
        # Near the target the curve is almost straight. Its fights there give its height, and the rest its slope.
        reach = min(0.2, 0.8 * self._target, 0.8 * (1 - self._target))
        below, above = curve.crossing(self._target - reach), curve.crossing(self._target + reach)
        first, last = sorted((below, above))
        near = {place: rate for place, rate in self.rates.items() if first <= place <= last}
        if len(near) < 3:
            return curve.crossing(self._target)
        fights = [rate.out_of for rate in near.values()]
        short = self._target - fmean([rate.share for rate in near.values()], fights)
        return min(last, max(first, fmean(near, fights) + short * (above - below) / (2 * reach)))


class _Curve:
    """The win rate by place, made to only rise or only fall by pooling neighbours that are out of order."""

    def __init__(self, rates: Mapping[int, Rate], last: int) -> None:
        centre = fmean(rates, [rate.out_of for rate in rates.values()])
        self._sign = 1 if sum((place - centre) * rate.count for place, rate in rates.items()) >= 0 else -1
        self._last = last
        # Each is its fights, its wins, and the sum of its fights' places.
        pools: list[tuple[int, int, int]] = []
        for place, rate in sorted(rates.items()):
            pool = rate.out_of, self._sign * rate.count, place * rate.out_of
            while pools and pools[-1][1] * pool[0] > pool[1] * pools[-1][0]:
                before = pools.pop()
                pool = before[0] + pool[0], before[1] + pool[1], before[2] + pool[2]
            pools.append(pool)
        self._shares, self._centres = [wins / n for n, wins, _ in pools], [total / n for n, _, total in pools]

    def crossing(self, share: float, margin: float = 0) -> float:
        """Where it has this share, or the end of the range that comes nearest."""
        shares, centres, share = self._shares, self._centres, self._sign * share
        above = bisect_left(shares, share)
        if above in (0, len(shares)):
            return self._last if above else 0
        part = min(1 - margin, max(margin, (share - shares[above - 1]) / (shares[above] - shares[above - 1])))
        return min(self._last, centres[above - 1] + part * (centres[above] - centres[above - 1]))
