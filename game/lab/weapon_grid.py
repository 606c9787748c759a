"""Weapons by creatures: how fast one fighter kills a target that only stands there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import ceil
from typing import Unpack

from msgspec import Struct, structs

from scathe.components import ScatheError
from scathe.components.names import choose
from scathe.game.encounter import Placement, Refused, Scene, Strike, Wait
from scathe.game.encounter.grid import MAX_SIZE, grid_of
from scathe.game.encounter.kit import area_of, kit_of
from scathe.game.encounter.scenes.matchup import Group, parse_group
from scathe.game.encounter.scenes.overrides import merged
from scathe.game.encounter.state import TURN
from scathe.game.lab.paths import laid_over
from scathe.game.lab.rates import Mean
from scathe.game.lab.run import Halted, Options, Run, Series
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.log.events import Damaged

NEVER, WITHIN, MAX_CELLS = 100, 0.1, 100_000
# A trial is given up after this many turns. The first few show a hopeless cell, and no cell gets more than the last.
_LONGEST, _HOPELESS, _FEWEST, _MOST = 2 * NEVER, 4, 24, 5000
_ATTACKER, _TARGET = 1, 2


class Pace(Struct, frozen=True):
    """Damage a turn, and turns to bring the target down. `turns` is None for never, or more than 100."""

    damage: Mean
    turns: Mean | None
    trials: int


class WeaponGrid(Struct, frozen=True, kw_only=True):
    """`cells` is by weapon and then by target. It has gaps only if the run was stopped."""

    attacker: str
    rules: str
    seed: int
    finished: bool
    targets: list[str]
    cells: dict[str, dict[str, Pace]]


def grid(
    attacker: str,
    weapons: Iterable[str] | None = None,
    against: Iterable[str] | None = None,
    *,
    bestiary: Bestiary | None = None,
    within: float = WITHIN,
    **options: Unpack[Options],
) -> WeaponGrid:
    """By default every weapon against every creature. The attacker and the targets are written as in a matchup.

    Each cell gets the trials that bring both its intervals `within` this share. `progress` counts cells.
    """
    book = Bestiary.load() if bestiary is None else bestiary
    if isinstance(weapons, str) or isinstance(against, str):
        raise ScatheError("weapons and against are lists of names")
    if not (isinstance(within, int | float) and 0.01 <= within <= 1):
        raise ScatheError("within is a share from 0.01 to 1, such as 0.1")
    arms = list(dict.fromkeys(choose("weapon", name, book.data.arms) for name in weapons or book.data.weapons))
    targets = {name: _one(name, book) for name in against or (name for name in book if not book[name].is_object)}
    if len(arms) * len(targets) > MAX_CELLS:
        raise ScatheError(f"a grid has at most {MAX_CELLS:,} cells, not {len(arms) * len(targets):,}")
    fighter = _one(attacker, book)
    with Run(**options) as run:
        rows = [_Row(_armed(book, fighter, arm), list(targets.values()), within, run.series) for arm in arms]
        paces: list[list[Pace]] = [[] for _ in rows]
        for index, more in run.batches(rows.__getitem__, [range(len(targets))] * len(rows)):
            paces[index] += more
    cells = {arm: dict(zip(targets, row, strict=False)) for arm, row in zip(arms, paces, strict=True) if row}
    return WeaponGrid(
        attacker=attacker,
        rules=book.rules.name,
        seed=run.seed,
        finished=not run.stopped(),
        targets=list(targets),
        cells=cells,
    )


def _one(written: str, bestiary: Bestiary) -> Group:
    group = parse_group(" ".join(written.lower().split()), bestiary)
    if group.count > 1 or bestiary.changed(group.kind, group.changes).is_object:
        raise ScatheError(f"a grid sets one creature against one, and {written} is not that")
    return group


def _armed(bestiary: Bestiary, fighter: Group, arm: str) -> Scene:
    """The attacker, alone so far at one end of a short room, with a weapon that never runs out."""
    entry = bestiary.data.arms[arm]
    if entry.uses is not None or entry.cost:
        table = "weapons" if arm in bestiary.data.weapons else "spells"
        bestiary = laid_over(bestiary, table, arm, {"uses": None, "cost": dict.fromkeys(entry.cost, 0)})
    changes, creature = merged(fighter.changes, {"weapon": arm}), bestiary.changed(fighter.kind, fighter.changes)
    if equipment := creature.entry.equipment:
        # An item's weapon would take the place of this one.
        items = zip(equipment, kit_of(creature).items, strict=True)
        changes["equipment"] = [name for name, item in items if item.weapon is None]
    place = Placement(kind=fighter.kind, side="attacker", at=(0, 0), changes=changes)
    action = next(iter(kit_of(bestiary.changed(fighter.kind, changes)).fresh.values()))
    # The target stands at the far end, so that a burst spares its user.
    area, reach = area_of(action), max(1, int(action.range))
    gap = min(area.size + 1, reach, MAX_SIZE - 1) if area and area.shape == "burst" else 1
    return Scene(arm, "", bestiary, grid_of(("." * (gap + 1),)), (place,)).fitted()


@dataclass(frozen=True)
class _Row:
    """The task of one weapon. Its numbers are those of the targets."""

    armed: Scene
    targets: list[Group]
    within: float
    series: Series

    def __call__(self, numbers: range, halted: Halted) -> list[Pace]:
        paces = []
        for number in numbers:
            if (pace := self._pace(self.targets[number], halted)) is None:
                break
            paces.append(pace)
        return paces

    def _pace(self, target: Group, halted: Halted) -> Pace | None:
        (attacker,) = self.armed.placements
        at = self.armed.grid.width - 1, 0
        other = structs.replace(attacker, kind=target.kind, side="target", at=at, changes=target.changes)
        scene, trials = replace(self.armed, placements=(attacker, other)), list[tuple[float, float, float]]()
        while (wanted := trials_wanted(trials, self.within)) > len(trials):
            for number in range(len(trials), wanted):
                if halted():
                    return None
                trials.append(self._trial(scene, number))
        return pace_of(trials)

    def _trial(self, scene: Scene, number: int) -> tuple[float, float, float]:
        """The damage dealt, the turns that the attacker spent on it, and the turns to kill."""
        fight, strike, wait = self.series.start(scene, number), Strike(_TARGET), Wait()
        attacker = fight.fighter(_ATTACKER)
        start = attacker.ready
        while fight.current and attacker.ready - start < _LONGEST * TURN:
            try:
                fight.play(strike if fight.current is attacker else wait, auto=True)
            except Refused:
                fight.play(wait, auto=True)
        blows = (entry.event for entry in fight.log if isinstance(entry.event, Damaged))
        turns, outcome = max(1, attacker.ready - start) / TURN, fight.outcome
        killed = outcome is not None and outcome.winner == "attacker"
        dealt = sum(blow.dealt for blow in blows if (blow.source, blow.target) == (_ATTACKER, _TARGET))
        return dealt, turns, turns if killed else _LONGEST


def pace_of(trials: list[tuple[float, float, float]]) -> Pace:
    dealt, spent, to_kill = zip(*trials, strict=True)
    turns = Mean.of(to_kill)
    return Pace(Mean.of(dealt, spent), turns if turns.mean <= NEVER else None, len(trials))


def trials_wanted(trials: list[tuple[float, float, float]], within: float) -> int:
    """How many there should be, judging by those so far."""
    if not trials:
        return _HOPELESS
    dealt, spent, to_kill = zip(*trials, strict=True)
    turns = Mean.of(to_kill)
    if min(to_kill) >= 1.5 * NEVER or (len(trials) >= _FEWEST and turns.low > NEVER):
        return len(trials)
    if len(trials) < _FEWEST:
        return _FEWEST
    spread = max(turns.spread, Mean.of(dealt, spent).spread)
    needed = ceil(len(trials) * (spread / within) ** 2) + 2
    return len(trials) if spread <= within else min(_MOST, 4 * len(trials), needed)
