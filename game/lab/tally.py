"""Counts over fights. They are exact, so they add up to the same in any grouping."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct, field

from scathe.components import Injury, Wound
from scathe.game.encounter import Encounter
from scathe.game.lab.costs import Shares, hit_points
from scathe.game.lab.scheduler import finish
from scathe.game.lab.usage import MILLI, Usage, count_usage
from scathe.game.sums import Sums
from scathe.systems.log import events

# Lengths are grouped by tenths of a turn.
TENTH = MILLI // 10
WOUNDED = "wounded"
_BLOWS = events.Damaged, events.Missed, events.Parried


class Tally(Struct):
    """Its size depends on the scene, not on the number of fights."""

    fights: int = 0
    time: int = 0
    # By winner (None for a draw) and length in tenths of a turn: how many fights, and the first seed.
    endings: Counter[tuple[str | None, int]] = field(default_factory=Counter)
    seeds: dict[tuple[str | None, int], int] = {}
    # By the dealer's side, the dealer, the weapon or cause, and the type.
    damage: Sums[tuple[str, str, str, str]] = field(default_factory=Sums)
    # By side and measure.
    totals: Sums[tuple[str, str]] = field(default_factory=Sums)
    # Time by side and status.
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)
    usage: Usage = field(default_factory=Counter)
    costs: Shares[str] = field(default_factory=Shares)
    # Of one batch, in order. They are not added up.
    winners: list[str | None] = []

    def __len__(self) -> int:
        return self.fights

    def add(self, later: "Tally") -> None:
        self.fights += later.fights
        self.time += later.time
        for ending, seed in later.seeds.items():
            self.seeds.setdefault(ending, seed)
        self.endings.update(later.endings)
        self.damage.update(later.damage)
        self.totals.update(later.totals)
        self.statuses.update(later.statuses)
        self.usage.update(later.usage)
        self.costs.add(later.costs)

    def wins(self, side: str | None) -> int:
        return sum(count for (winner, _), count in self.endings.items() if winner == side)


def play(fights: Iterable[Encounter], halted: Callable[[], object] = bool) -> Tally:
    """The AI plays each to its end. Once `halted`, only those that are already over count."""
    tally = Tally()
    for fight in fights:
        clock, before = _Uptime(fight, tally), hit_points(fight)
        if (outcome := finish(fight, halted)) is None:
            break
        length = round(outcome.turns * MILLI)
        ending = outcome.winner, (length + TENTH // 2) // TENTH
        tally.fights += 1
        tally.time += length
        tally.endings[ending] += 1
        tally.seeds.setdefault(ending, fight.seed)
        tally.winners.append(outcome.winner)
        _count_blows(fight, tally)
        count_usage(fight, outcome.winner, tally.usage)
        clock.count(length)
        if (side := outcome.winner) is not None:
            tally.costs.count(side, before[side].left - hit_points(fight)[side].left, before[side].most)
    return tally


def _count_blows(fight: Encounter, tally: Tally) -> None:
    """Blows on objects are left out. What a side does to itself is taken, but is neither an attack nor dealt."""
    fighters, totals = {one.id: one for one in fight.fighters}, defaultdict[tuple[str, str], Any](int)
    for entry in fight.log:
        event = entry.event
        if type(event) is events.WardSpent:
            totals[fighters[event.target].side, "ward"] += event.amount
        if not isinstance(event, _BLOWS):
            continue
        dealer, taker = fighters.get(event.source or 0), fighters[event.target].side
        side, kind = ("", "") if dealer is None else (dealer.side, dealer.kind)
        if not taker:
            continue
        if not isinstance(event, events.Damaged):
            totals[side, "attacks"] += side != taker
            continue
        if side == taker:
            totals[side, "friendly fire"] += event.dealt
        else:
            if dealer is not None and not event.cause:
                totals[side, "attacks"] += 1
                totals[side, "landed"] += 1
                totals[side, "by attacks"] += event.dealt
            for name, amount in zip(event.types, event.amounts, strict=True):
                if amount:
                    tally.damage[side, kind, event.cause or event.weapon or "bare hands", name] += amount
        totals[taker, "taken"] += event.dealt
        totals[taker, "armour"] += event.absorbed
        totals[taker, "resistance"] += event.resisted
        totals[taker, "reduction"] += event.reduced
        totals[taker, "absorbs"] += event.shielded
        totals[taker, "vulnerability"] += event.added
    tally.totals.update(totals)


class _Uptime:
    """How long each fighter stands, and for how much of that it has each status. Made before the first go."""

    def __init__(self, fight: Encounter, tally: Tally) -> None:
        self._fight, self._tally = fight, tally
        self._sides = {one.id: one.side for one in fight.fighters if one.side}
        # Since when, by fighter and status. The empty status is standing.
        self._since: dict[int, dict[str, int]] = {id: {} for id in self._sides}
        self._injuries = Counter({id: len(wound.injuries) for id in self._sides if (wound := fight.get(id, Wound))})
        for one in fight.standing:
            self._stand(one.id, 0)
            self._since[one.id] |= dict.fromkeys(fight.combat.statuses(fight.entity(one.id)), 0)
        # Time may have passed before anyone could act, and what ended in it was there from the start.
        for entry in fight.log:
            if isinstance(entry.event, events.Recovered) and entry.event.target in self._sides:
                self._since[entry.event.target][entry.event.status] = 0

    def count(self, end: int) -> None:
        for entry in self._fight.log:
            if type(entry.event) in _CHANGES_STATUS and entry.event.target in self._sides:
                self._follow(entry.event, round(entry.turn * MILLI))
        for id, since in self._since.items():
            self._end(id, list(since), end)

    def _follow(self, event: Any, now: int) -> None:
        id, since = event.target, self._since[event.target]
        match event:
            case events.Afflicted():
                since.setdefault(event.status, now)
            case events.Recovered():
                self._end(id, [event.status], now)
            case events.Injured():
                self._injuries[id] += 1
                since.setdefault(WOUNDED, now)
                if event.mark == "bleeding":
                    since.setdefault(Injury.name, now)
            case events.Treated():
                self._injuries[id] -= 1
                self._end(id, [] if self._injuries[id] > 0 else [WOUNDED], now)
            case events.Felled() | events.Died():
                self._end(id, list(since), now)
            case _:
                self._stand(id, now)

    def _stand(self, id: int, now: int) -> None:
        self._since[id].update(dict.fromkeys(["", WOUNDED] if self._injuries[id] > 0 else [""], now))

    def _end(self, id: int, statuses: list[str], now: int) -> None:
        for status in statuses:
            if (start := self._since[id].pop(status, None)) is not None:
                self._tally.statuses[self._sides[id], status] += now - start


_CHANGES_STATUS = frozenset(
    (
        events.Afflicted,
        events.Recovered,
        events.Injured,
        events.Treated,
        events.Felled,
        events.Died,
        events.Revived,
        events.Resurrected,
    )
)
