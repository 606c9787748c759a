"""Who won each fight, and win rates with the luck of the dice taken out (the method of control variates)."""

from array import array
from collections import Counter
from collections.abc import Sequence
from math import sqrt
from operator import mul, sub
from statistics import fmean
from typing import NamedTuple

from scathe.game.lab.luck import Luck, LuckKey
from scathe.game.lab.rates import Z95, Change, Rate, student

# A fit needs so many fights that end in the rarer way: at least, and for each kind of luck in it.
_FEWEST_RARE, _RARE_FOR_EACH = 12, 4
_MOST_KINDS = 40


class Results:
    """Fights in the order of their seeds. A winner is the side's place in `scene.sides` from 1, or 0 for a draw."""

    def __init__(self) -> None:
        self.winners = bytearray()
        # For each kind of luck, how much each fight had. A column stops at the last fight that had any.
        self._luck: dict[LuckKey, array[float]] = {}
        self._last_fit: tuple[tuple[int, int], _Scores] | None = None

    def __len__(self) -> int:
        return len(self.winners)

    def append(self, winner: int, luck: Luck) -> None:
        for key, amount in luck.items():
            self._column(key).append(amount)
        self.winners.append(winner)

    def extend(self, later: "Results") -> None:
        for key, amounts in later._luck.items():
            self._column(key).extend(amounts)
        self.winners += later.winners

    def keep(self, first: int) -> None:
        """Forget all but the first so many."""
        del self.winners[first:]
        for column in self._luck.values():
            del column[first:]

    def rate(self, winner: int, z: float = Z95) -> Rate:
        """How often this is the result. `count` stays the plain count."""
        scores = self._scores(winner)
        count, fights, gain = sum(scores.plain), len(scores.plain), scores.gain
        if gain <= 1:
            return Rate.of(count, fights, z)
        share = min(1, max(0, fmean(scores.fair)))
        return Rate(count, fights, share, *Rate.interval(share, fights * gain, student(z, fights)))

    def share_in_last(self, count: int, winner: int) -> float:
        """The share in the last so many fights, with luck weighed as in all of them."""
        return min(1, max(0, fmean(self._scores(winner).fair[-count:])))

    def worth(self, winner: int) -> float:
        """How many fights a plain count would need to be as precise as `rate`."""
        return len(self) * max(1, self._scores(winner).gain)

    def change_to(self, after: "Results", winner: int, z: float = Z95) -> tuple[Rate, Rate, Change]:
        """Both rates and the change between them, on the same seeds. Each forgets any fights that the other lacks."""
        self.keep(pairs := min(len(self), len(after)))
        after.keep(pairs)
        plain = Change.between(self.winners, after.winners, winner, z)
        if (gain := self.gain_in_pairs(after, winner)) == 1:
            old, new = (Rate.of(one.winners.count(winner), pairs, z) for one in (self, after))
            return old, new, plain
        old, new = self.rate(winner, z), after.rate(winner, z)
        by, reach = new.share - old.share, (plain.high - plain.low) / 2 / sqrt(gain) * student(z, pairs) / z
        return old, new, Change(by, max(-1, by - reach), min(1, by + reach), pairs)

    def gain_in_pairs(self, after: "Results", winner: int) -> float:
        """How many plainly counted pairs of fights each pair is worth, to a change. Both must have the same fights."""
        moves = after._scores(winner).less(self._scores(winner))
        return max(1, moves.gain) if _rare(moves.plain) >= _FEWEST_RARE else 1

    def _column(self, key: LuckKey) -> "array[float]":
        column = self._luck.setdefault(key, array("f"))
        column.extend([0] * (len(self) - len(column)))
        return column

    def _scores(self, winner: int) -> "_Scores":
        if self._last_fit is None or self._last_fit[0] != (winner, len(self)):
            wins = [int(one == winner) for one in self.winners]
            kinds = min(_MOST_KINDS, _rare(wins) // _RARE_FOR_EACH) if _rare(wins) >= _FEWEST_RARE else 0
            fitted = _fitted(wins, list(filter(any, map(self._column, sorted(self._luck))))[:kinds])
            self._last_fit = (winner, len(self)), fitted if fitted.gain > 1 else _Scores(wins, wins, 1)
        return self._last_fit[1]


class _Scores(NamedTuple):
    """For each fight, its result as it was, and less what luck explains. `doubt` is the price of fitting that."""

    plain: Sequence[int]
    fair: Sequence[float]
    doubt: float

    @property
    def gain(self) -> float:
        """How many times less the mean of the fair scores varies. One made-up upset keeps it finite."""
        return (_squares(self.plain) + 1) / ((_squares(self.fair) + 1) * self.doubt)

    def less(self, other: "_Scores") -> "_Scores":
        plain, fair = list(map(sub, self.plain, other.plain)), list(map(sub, self.fair, other.fair))
        return _Scores(plain, fair, max(self.doubt, other.doubt))


def _fitted(wins: Sequence[int], columns: Sequence[Sequence[float]]) -> _Scores:
    """Least squares, one column at a time: each is first cleared of what the earlier ones explain."""
    fair, leverage = list[float](wins), 0.0
    # Each is a column about its mean, that mean, and the column's sum of squares.
    done: list[tuple[list[float], float, float]] = []
    for column in columns:
        mean = fmean(column)
        spread = [amount - mean for amount in column]
        for earlier, its_mean, its_squares in done:
            slope = _dot(spread, earlier) / its_squares
            spread, mean = [a - slope * b for a, b in zip(spread, earlier, strict=True)], mean - slope * its_mean
        if (squares := _dot(spread, spread)) <= 1e-9 * _dot(column, column):
            continue  # it says nothing new
        slope = _dot(spread, wins) / squares
        fair = [score - slope * (amount + mean) for score, amount in zip(fair, spread, strict=True)]
        leverage += mean**2 / squares
        done.append((spread, mean, squares))
    count = len(wins)
    return _Scores(wins, fair, (1 + count * leverage) * (count - 1) / (count - 1 - len(done)) if done else 1)


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    total: float = sum(map(mul, one, other))
    return total


def _squares(values: Sequence[float]) -> float:
    """The sum of their squared distances from their mean."""
    return _dot(values, values) - sum(values) ** 2 / (len(values) or 1)


def _rare(values: Sequence[int]) -> int:
    """How many differ from the commonest."""
    return len(values) - max(Counter(values).values(), default=0)
