"""The end screen's numbers, added up from the log."""

from collections import defaultdict
from collections.abc import Sequence

from scathe.game.encounter import Entry
from scathe.game.sums import Sums
from scathe.systems.core.events import Damaged, Died, Felled


class Summary:
    """`dealt[id][type]` and `taken[id][type]` count damage after armour and resistance. Id 0 stands for no source."""

    def __init__(self, log: Sequence[Entry]) -> None:
        self.dealt = defaultdict[int, Sums[str]](Sums)
        self.taken = defaultdict[int, Sums[str]](Sums)
        self.by_type = Sums[str]()
        self.deciding: Entry | None = None
        """The hit that brought down the last to fall, if the fight ended with that fall."""
        last_hit: dict[int, Entry] = {}
        for entry in log:
            event = entry.event
            if isinstance(event, Damaged) and event.dealt:
                last_hit[event.target] = entry
                for name, amount in zip(event.types, event.amounts, strict=False):
                    for counts in (self.dealt[event.source or 0], self.taken[event.target], self.by_type):
                        counts[name] += amount
            elif isinstance(event, Felled | Died) and (hit := last_hit.get(event.target)) and hit.turn == log[-1].turn:
                self.deciding = hit

    @property
    def fighters(self) -> list[int]:
        """Everyone who dealt or took damage, from the one who dealt most."""
        return sorted(self.dealt.keys() | self.taken.keys(), key=lambda id: (not id, -self.dealt[id].total(), id))
