"""The end screen's numbers, added up from the log."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from scathe.game.encounter import Ended, Entry, Goal, Look
from scathe.game.sums import Sums
from scathe.systems.log.events import Damaged, Died, Felled


class Summary:
    """`dealt[id][type]` and `taken[id][type]` count damage after armour and resistance. Id 0 stands for no source.

    Damage to a fighter's own side, as `looks` gives it, is taken but not dealt.
    """

    def __init__(self, log: Sequence[Entry], looks: Mapping[int, Look], goals: Sequence[tuple[Goal, int]]) -> None:
        sides = {id: look.side for id, look in looks.items() if look.side}
        self.dealt = defaultdict[int, Sums[str]](Sums)
        self.taken = defaultdict[int, Sums[str]](Sums)
        self.by_type = Sums[str]()
        self.deciding: Entry | None = None
        """The hit that brought down a goal's fighter, or else the last of the losers, if the fight ended with that."""
        winner = log[-1].event.winner if log and isinstance(log[-1].event, Ended) else None
        losers = {id for id, side in sides.items() if winner and side != winner}
        named = {id for goal, id in goals if (goal.defeat if goal.side == winner else goal.protect)}
        falls: list[Entry] = []
        last_hit: dict[int, Entry] = {}
        for entry in log:
            event = entry.event
            if isinstance(event, Damaged) and event.dealt:
                last_hit[event.target] = entry
                dealer = event.source or 0
                friendly = dealer in sides and sides[dealer] == sides.get(event.target)
                for name, amount in zip(event.types, event.amounts, strict=False):
                    self.taken[event.target][name] += amount
                    self.by_type[name] += amount
                    if not friendly:
                        self.dealt[dealer][name] += amount
            elif isinstance(event, Felled | Died) and (hit := last_hit.get(event.target)) and hit.turn == log[-1].turn:
                falls.append(hit)
        for decisive in losers, named:
            self.deciding = next((hit for hit in reversed(falls) if hit.event.target in decisive), self.deciding)

    @property
    def fighters(self) -> list[int]:
        """Everyone who dealt or took damage, from the one who dealt most."""
        return sorted(self.dealt.keys() | self.taken.keys(), key=lambda id: (not id, -self.dealt[id].total(), id))
