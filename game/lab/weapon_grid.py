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
from scathe.game.encounter.play import arms
from scathe.game.encounter.scenes.matchup import Group, parse_group
from scathe.game.encounter.scenes.overrides import merged
from scathe.game.encounter.state import TURN
from scathe.game.lab.paths import laid_over
from scathe.game.lab.rates import Mean
from scathe.game.lab.scheduler import Halted, Options, Scheduler, Series
from scathe.systems.core.dice import Dice, HighestDice, LowestDice
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.log.events import Damaged

NEVER, WITHIN, MAX_CELLS = 100, 0.1, 100_000
# A trial is given up after this many turns. The first few show a hopeless cell, and no cell gets more than the last.
_LONGEST, _HOPELESS, _FEWEST, _MOST = 2 * NEVER, 4, 24, 5000
_ATTACKER, _TARGET = 1, 2
_EXTREMES = LowestDice, HighestDice


class Pace(Struct, frozen=True):
    """Damage a turn, and turns to bring the target down. `turns` is None for never, or more than 100."""

    damage: Mean
    turns: Mean | None
    trials: int


class WeaponGrid(Struct, frozen=True, kw_only=True):
    """`cells` is by weapon and then by target. It has gaps only if the work was stopped."""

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
    """By default the attacker's own attacks against every creature. Fighters are written as in a matchup.

    A weapon that is part of a routine of the attacker's brings that routine with it, as a row of its own.
    Each cell gets the trials that bring both its intervals `within` this share. `progress` counts cells.
    """
    book = Bestiary.load() if bestiary is None else bestiary
    if isinstance(weapons, str) or isinstance(against, str):
        raise ScatheError("weapons and against are lists of names")
    if not (isinstance(within, int | float) and 0.01 <= within <= 1):
        raise ScatheError("within is a share from 0.01 to 1, such as 0.1")
    attacks = _attacks(book, _one(attacker, book), weapons)
    targets = {name: _one(name, book) for name in against or (name for name in book if not book[name].is_object)}
    if len(attacks) * len(targets) > MAX_CELLS:
        raise ScatheError(f"a grid has at most {MAX_CELLS:,} cells, not {len(attacks) * len(targets):,}")
    with Scheduler(**options) as scheduler:
        rows = [_Row(*attack, list(targets.values()), within, scheduler.series) for attack in attacks.values()]
        paces: list[list[Pace]] = [[] for _ in rows]
        for index, more in scheduler.batches(rows.__getitem__, [range(len(targets))] * len(rows)):
            paces[index] += more
    cells = {arm: dict(zip(targets, row, strict=False)) for arm, row in zip(attacks, paces, strict=True) if row}
    return WeaponGrid(
        attacker=attacker,
        rules=book.rules.name,
        seed=scheduler.seed,
        finished=not scheduler.stopped(),
        targets=list(targets),
        cells=cells,
    )


def _one(written: str, bestiary: Bestiary) -> Group:
    group = parse_group(" ".join(written.lower().split()), bestiary)
    if group.count > 1 or bestiary.changed(group.kind, group.changes).is_object:
        raise ScatheError(f"a grid sets one creature against one, and {written} is not that")
    return group


def _attacks(bestiary: Bestiary, fighter: Group, weapons: Iterable[str] | None) -> dict[str, tuple[Scene, Strike]]:
    """Each row, by its label."""
    creature = bestiary.changed(fighter.kind, fighter.changes)
    names = list(dict.fromkeys(choose("weapon", name, bestiary.data.arms) for name in weapons or ()))
    rows = {name: _row(bestiary, _armed(bestiary, fighter, name), Strike(_TARGET)) for name in names}
    if not names:
        own = [name for name, arm in kit_of(creature).arms.items() if arm.aims_at == "enemy"]
        rows = {name: _row(bestiary, fighter, Strike(_TARGET, name)) for name in own}
    routines = {
        arms.label(creature, strike): _row(bestiary, fighter, strike)
        for strike in arms.strikes(creature, _TARGET)
        if strike.routine and any(arm.name in rows for arm in arms.actions_for(creature, strike))
    }
    if not rows:
        raise ScatheError(f"{fighter.kind} has no attack of its own; name some weapons")
    return routines | rows


def _armed(bestiary: Bestiary, fighter: Group, arm: str) -> Group:
    """With this as its main weapon."""
    changes, creature = merged(fighter.changes, {"weapon": arm}), bestiary.changed(fighter.kind, fighter.changes)
    if equipment := creature.entry.equipment:
        # An item's weapon would take the place of this one.
        items = zip(equipment, kit_of(creature).items, strict=True)
        changes["equipment"] = [name for name, item in items if item.weapon is None]
    return Group(1, fighter.kind, changes)


def _row(bestiary: Bestiary, fighter: Group, strike: Strike) -> tuple[Scene, Strike]:
    """The attacker, alone so far at one end of a short room. What it strikes with never runs out."""
    creature = bestiary.changed(fighter.kind, fighter.changes)
    actions = [kit_of(creature).fresh[one.name] for one in arms.actions_for(creature, strike)]
    for name in {one.name for one in actions if one.uses is not None or one.cost}:
        # A creature's own `damage` renames its weapon's action.
        name = name if name in bestiary.data.arms else creature.entry.weapon
        table, cost = "weapons" if name in bestiary.data.weapons else "spells", bestiary.data.arms[name].cost
        bestiary = laid_over(bestiary, table, name, {"uses": None, "cost": dict.fromkeys(cost, 0)})
    # The target stands at the far end, so that a burst spares its user.
    bursts = [area.size for one in actions if (area := area_of(one)) and area.shape == "burst"]
    gap = max(1, min(max(bursts, default=0) + 1, arms.reach(*actions), MAX_SIZE - 1))
    place = Placement(kind=fighter.kind, side="attacker", at=(0, 0), changes=fighter.changes)
    return Scene(actions[0].name, "", bestiary, grid_of(("." * (gap + 1),)), (place,)).fitted(), strike


@dataclass(frozen=True)
class _Row:
    """The task of one attack. Its numbers are those of the targets."""

    armed: Scene
    strike: Strike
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
        pace = pace_of(trials)
        # If the worst dice and the best both give what every trial gave, the dice have no say.
        if len(set(trials)) == 1 and all(self._trial(scene, 0, dice()) == trials[0] for dice in _EXTREMES):
            return Pace(_exact(pace.damage), _exact(pace.turns) if pace.turns else None, pace.trials)
        return pace

    def _trial(self, scene: Scene, number: int, dice: Dice | None = None) -> tuple[float, float, float]:
        """The damage dealt, the turns that the attacker spent on it, and the turns to kill."""
        fight, strike, wait = self.series.start(scene, number), self.strike, Wait()
        fight.engine.context.dice = dice or fight.engine.dice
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


def _exact(mean: Mean) -> Mean:
    return Mean(mean.mean, mean.mean, mean.mean)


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
    is_hopeless = min(to_kill) >= 1.5 * NEVER or (len(trials) >= _FEWEST and turns.low > NEVER)
    if len(trials) < _FEWEST and not is_hopeless:
        return _FEWEST
    spread = max(0 if is_hopeless else turns.spread, Mean.of(dealt, spent).spread)
    needed = ceil(len(trials) * (spread / within) ** 2) + 2
    most = max(len(trials), _FEWEST) if is_hopeless else _MOST
    return len(trials) if spread <= within else min(most, 4 * len(trials), needed)
