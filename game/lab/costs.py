"""The cost of a win: the share of the winners' hit points that it took."""

from collections import Counter, defaultdict
from typing import Generic, NamedTuple, TypeVar

from scathe.components import Health
from scathe.game.encounter import Encounter
from scathe.game.lab.rates import Mean

Key = TypeVar("Key")
Other = TypeVar("Other")
# Shares are counted in millionths, so that sums are exact.
_PARTS = 10**6
# How far off the made-up result is that allows for a rare, dear win.
_OUTLIER = 0.2


class HitPoints(NamedTuple):
    left: float = 0
    most: float = 0


def hit_points(fight: Encounter, count: int | None = None) -> dict[str, HitPoints]:
    """Those of each side, as it stands. With `count`, only those of the first so many fighters."""
    found: dict[str, HitPoints] = defaultdict(HitPoints)
    for one in fight.state.fighters[:count]:
        if one.state != "removed" and (health := fight.get(one.id, Health)):
            left, most = found[one.side]
            found[one.side] = HitPoints(left + max(0, health.hp), most + health.max_hp)
    return found


class Shares(Generic[Key]):
    """Running totals of shares from 0 to 1, by key, which give their mean with its interval."""

    def __init__(self) -> None:
        # By key and power: the count, the sum and the sum of squares.
        self._sums: Counter[tuple[Key, int]] = Counter()

    def count(self, key: Key, part: float, whole: float) -> None:
        share = round(_PARTS * min(1, max(0, part / whole))) if whole else 0
        for power in range(3):
            self._sums[key, power] += share**power

    def add(self, later: "Shares[Key]") -> None:
        self._sums.update(later._sums)

    def add_as(self, key: Key, others: "Shares[Other]", theirs: Other) -> None:
        for power in range(3):
            self._sums[key, power] += others._sums[theirs, power]

    def mean(self, key: Key) -> Mean | None:
        count, total, squares = (self._sums[key, power] for power in range(3))
        if not count:
            return None
        found = Mean.around(total / count / _PARTS, (squares - total**2 // count) / _PARTS**2 + _OUTLIER**2, count)
        return Mean(found.mean, found.low, min(1, found.high))
