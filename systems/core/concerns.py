"""What a rule reads of all that a fighter holds.

Formulas that it does not read need not be worked out. And odds can share its work between fighters who differ only in
other things.
"""

from collections.abc import Callable
from typing import Any

from scathe.components.numbers import NUMBERS
from scathe.systems.data.entries import StatusEntry


class Concern:
    """The holdings that have any of these numbers, or that are a status whose entry passes the test.

    Odds know a Concern by its identity, so make each one once.
    """

    def __init__(self, *numbers: str, status: Callable[[StatusEntry], object] | None = None) -> None:
        self.numbers, self._status = frozenset(numbers), status

    def __call__(self, held: Any) -> bool:
        numbers = held.numbers
        for name in self.numbers:
            if getattr(numbers, name):
                return True
        return bool(self._status and held.status and self._status(held.status.entry))


def _reacts_to_hits(entry: StatusEntry) -> object:
    return entry.triggers or entry.sleep


_OF_ROLL_TO_HIT = {"to_hit", "dodge", "guard", "advantage", "exposed", "critical_chance", "critical_against"}
# The one rule that uses each of these has a Concern of its own.
_READ_APART = {"save", "save_advantage", "speed", "move", "immune", "healing_percent"}

EVERYTHING = Concern(*NUMBERS, status=_reacts_to_hits)
# All that can matter to a hit that has no roll to hit.
DAMAGE = Concern(*set(NUMBERS) - _OF_ROLL_TO_HIT - _READ_APART, status=_reacts_to_hits)
