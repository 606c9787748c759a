"""One possible state of the fight, as exact odds keep it while they count the ways to it.

A state has three parts: its `Situation`, its `HitPoints`, and the harm that earlier actions did. They are kept apart
because many states differ only in the last two, and can go together through any steps that do not read hit points.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from scathe.components.decimals import Amount
from scathe.systems.core.hit_state import HitState
from scathe.systems.odds.endings import Aftermath, Harms
from scathe.systems.odds.phases import Phase
from scathe.systems.odds.sandbox import HpByEntity
from scathe.systems.odds.script import Play
from scathe.systems.odds.watching import FigureName, Figures, figure
from scathe.systems.odds.worlds import World


class HitPoints(Struct, frozen=True, cache_hash=True, gc=False):
    # All those that differ from the real ones.
    everyone: HpByEntity
    # While a hit is under way: its `hp`; and its `hp_lost`, `hp_before` and `dealt`.
    hp: Amount = 0
    loss: tuple[Any, ...] = (0, None, 0)


class DamageRolls(Struct, frozen=True, eq=False):
    """The figures that a hit's dice may have led to, and the ways to each. They part only when a step reads them."""

    figures: dict[Figures, int]
    ways: int
    _splits: dict[tuple[FigureName, ...], tuple[object, Sequence["DamageRolls"]]] = {}

    def split(self, names: tuple[FigureName, ...]) -> tuple[object, Sequence["DamageRolls"]]:
        """These figures of the first roll; and if other rolls differ in them, the groups that agree, with it first."""
        if (split := self._splits.get(names)) is None:
            alike: dict[object, dict[Figures, int]] = defaultdict(dict)
            for figures, ways in self.figures.items():
                alike[tuple([figure(name, figures) for name in names])][figures] = ways
            groups = alike.items() if len(alike) > 1 else ()
            parts = [DamageRolls(group, sum(group.values()), {names: (seen, ())}) for seen, group in groups]
            split = self._splits[names] = next(iter(alike)), parts
        return split


# Before a hit begins and after it ends, there is one way, with no amounts.
NO_ROLLS = DamageRolls({((),): 1}, 1)


class Loadout(Struct, eq=False):
    """A hit's weapon, and what the two fighters held when it began. Equal loadouts are one object."""

    fields: tuple[Any, ...] = ()


class PausedHit(Struct, frozen=True, eq=False):
    """A hit between two phases, apart from its hit points, figures and loadout. Equal ones are one object."""

    hit: HitState
    next_phase: Phase
    # The place, in the target's armour, of the piece that was struck.
    piece: int | None
    # Those whom the action has injured so far.
    injured: frozenset[int]
    # What steps can learn of hit points without reading them, such as whether the target stands.
    yes_or_no: tuple[object, ...]


class Ended(Struct, frozen=True, cache_hash=True, gc=False):
    """The action is over. Its first victim has also lost what the state's hit points have as their `loss`."""

    harms: Harms
    # If the script `is_brief`: how the target is left. Its world is then not worked out.
    aftermath: Aftermath | None = None


class Situation(Struct, frozen=True, cache_hash=True, gc=False):
    """How far an action has got, and how the fighters stand apart from their hit points."""

    at: Play | PausedHit | Ended
    world: World
    loadout: Loadout | None = None
    rolls: DamageRolls = NO_ROLLS
