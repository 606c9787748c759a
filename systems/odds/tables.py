"""Where the next phase of an action leads from a state, remembered by what its steps read.

A table is made by running the real steps once for every way that their dice can fall. It then serves every state that
agrees with that one on all that the steps read. A hit that reads more, or cannot be cut into phases, only shares less.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable
from math import lcm
from typing import Any

from msgspec import Struct

from scathe.components import Armour
from scathe.systems.core.dice import Pool
from scathe.systems.core.store import Store
from scathe.systems.odds.budget import STRETCH, Budget, stretches
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.runner import Outcome, PhaseRunner
from scathe.systems.odds.sandbox import HIT_POINTS, Sandbox
from scathe.systems.odds.script import Script
from scathe.systems.odds.states import NO_ROLLS, DamageRolls, Ended, HitPoints, PausedHit, Situation
from scathe.systems.odds.watching import ARMOUR, FIELDS, FIGURES, LOADOUT, LOSS, FigureName, Figures
from scathe.systems.odds.worlds import Address, Asked, ReadLog, SandboxStore, World

# The outcome of one path, the figures if they are new, and its chance as so many ways out of so many.
Path = tuple[Outcome, Figures | None, int, int]
# An outcome, the damage rolls if they are new, and the ways to it. These multiply the ways that the rolls have.
Row = tuple[Outcome, DamageRolls | None, int]


class Table(Struct, eq=False):
    """Where one phase leads, out of `out_of` ways."""

    rows: list[Row]
    out_of: int
    # What it took to make: the paths, their units of work, and the pools whose totals had to be listed.
    paths: int
    work: int
    pools: list[Pool]


class TableIndex(Struct, eq=False):
    """The tables of one phase whose steps read these same things, by the values that they found."""

    hit_points: bool
    loss: bool
    loadout: bool
    figures: tuple[FigureName, ...]
    addresses: tuple[Address, ...]
    asked: tuple[Asked, ...]
    tables: dict[object, Table] = {}
    # For each world, a number that stands for what they would find in it; and those numbers by what they stand for.
    _views: dict[World, int] = {}
    _numbers: dict[object, int] = {}

    def key(self, ctx: Sandbox, situation: Situation, points: HitPoints, rolls: DamageRolls) -> object:
        """What they would find in a state, with the first of these rolls."""
        world = situation.world
        if (view := self._views.get(world)) is None:
            holders = [ctx.holders_in(world, *asked) for asked in self.asked]
            found = world.edits, world.writes, *map(world.versions.get, self.addresses), *holders
            view = self._views[world] = self._numbers.setdefault(found, len(self._numbers))
        hit_points = points if self.loss else self.hit_points and (points.everyone, points.hp)
        return view, hit_points, self.loadout and situation.loadout, self.figures and rolls.split(self.figures)[0]


class TableCache:
    """The tables, and the worlds and hits that they refer to. It can outlast a question: see `memory.py`."""

    def __init__(self, real: Store, *, strict: bool) -> None:
        self.store = SandboxStore(real, strict=strict)
        self.interned: dict[object, Any] = {}
        # By how far the action has got, and then by what was read.
        self.indexes: dict[object, dict[object, TableIndex]] = defaultdict(dict)

    def forget_hit_points(self) -> int:
        """Keep only the tables that never read a number of hit points. Returns how many things are kept."""
        before, self.indexes, paths = self.indexes, defaultdict(dict), 0
        for at, indexes in before.items():
            for key, index in indexes.items():
                if not index.hit_points:
                    self.indexes[at][key] = index
                    paths += sum([table.paths for table in index.tables.values()])
        return paths + len(self.store) + len(self.interned)


class NextStates(Struct, gc=False):
    """What one state leads to: each situation, with its hit points if they are new, and the ways to it."""

    rows: list[tuple[Situation, HitPoints | None, int]]
    out_of: int
    # If not, they are the same for every state in that situation.
    read_hit_points: bool


class Tables:
    """One question's use of a cache. Its generators yield after each path, so that the caller can pause.

    A table is charged to the budget when the question first uses it, whether or not it has to be made. So what was
    asked before never decides whether odds are exact.
    """

    def __init__(self, script: Script, cache: TableCache, budget: Budget) -> None:
        self._script, self._ctx, self._cache, self._budget = script, script.ctx, cache, budget
        self.dice = EveryPath(budget)
        self.paths_taken = 0
        self._paid: set[Table] = set()

    def next_states(self, situation: Situation, points: HitPoints) -> Generator[None, None, NextStates]:
        """Take a state through its next phase."""
        ctx, indexes = self._ctx, self._cache.indexes[situation.at]
        found, waiting, read_hit_points, out_of = [], [situation.rolls], False, 1
        for rolls in waiting:
            for index in indexes.values():
                if (table := index.tables.get(index.key(ctx, situation, points, rolls))) is not None:
                    if table not in self._paid:
                        self._pay(table)
                    break
            else:
                index, table = yield from self._make(situation, points, rolls)
            # The table holds for the rolls that look like the first. The others need tables of their own.
            if index.figures and (groups := rolls.split(index.figures)[1]):
                rolls = groups[0]
                waiting += groups[1:]
            found.append((rolls, table))
            read_hit_points, out_of = read_hit_points or index.hit_points, lcm(out_of, table.out_of)
        outcomes: dict[tuple[Outcome, DamageRolls], int] = defaultdict(int)
        added = 0
        for rolls, table in found:
            scale = out_of // table.out_of
            for outcome, new_rolls, ways in table.rows:
                if new_rolls is None:
                    outcomes[outcome, rolls] += ways * scale
                else:
                    outcomes[outcome, new_rolls] += ways * scale * rolls.ways
                if not (added := added + 1) % STRETCH:
                    yield
        self._budget.spend_on_states(5 + 3 * len(found) + 2 * added)
        rows = []
        for (outcome, rolls), ways in outcomes.items():
            world = situation.world if outcome.changes is None else ctx.store.after(situation.world, outcome.changes)
            loadout = None if rolls is NO_ROLLS else outcome.loadout or situation.loadout
            if (new := outcome.hit_points) is not None and not new.loss:
                new = HitPoints(new.everyone, new.hp, points.loss)
            rows.append((Situation(outcome.at, world, loadout, rolls), new, ways))
            if not len(rows) % STRETCH:
                yield
        return NextStates(rows, out_of, read_hit_points)

    def _pay(self, table: Table) -> None:
        self._paid.add(table)
        self._budget.spend(table.work)
        for pool in table.pools:
            self.dice.charge(pool)

    def _make(
        self, situation: Situation, points: HitPoints, rolls: DamageRolls
    ) -> Generator[None, None, tuple[TableIndex, Table]]:
        """Take every path through the phase, with the first of the rolls."""
        script, dice, spend = self._script, self.dice, self._budget.spend
        runner = PhaseRunner(script, self._cache.interned, situation, points, next(iter(rolls.figures)))
        paths: list[Path] = []
        dice.start()
        work, out_of = 0, 1
        while True:
            outcome, figures, units = runner.run(dice)
            paths.append((outcome, figures, dice.ways, dice.out_of))
            units += 3 * dice.depth
            spend(units)
            work, out_of = work + units, lcm(out_of, dice.out_of)
            self.paths_taken += 1
            yield
            if not dice.turn_back():
                break
            if script.starts_cutting(len(paths)):
                return (yield from self._make(situation, points, rolls))
        # Each stretch gets DamageRolls of its own, so that none takes long to split.
        rows: list[Row] = []
        for some in stretches(paths):
            if rows:
                yield
            rows += _rows(some, out_of)
        index, table = self._index(situation.at, runner.reads), Table(rows, out_of, len(paths), work, dice.pools)
        index.tables[index.key(self._ctx, situation, points, rolls)] = table
        self._paid.add(table)
        return index, table

    def _index(self, at: object, reads: ReadLog) -> TableIndex:
        noted, indexes, addresses = reads.noted, self._cache.indexes[at], tuple(reads.components)
        if ARMOUR in noted and isinstance(at, PausedHit):
            addresses += ((at.hit.target, Armour),)
        key = frozenset((*noted, *addresses, *reads.asked))
        if key not in indexes:
            figures = (FIGURES,) if FIGURES in noted else tuple(sorted(noted.difference(FIELDS), key=str))
            points = HIT_POINTS in noted or LOSS in noted
            indexes[key] = TableIndex(points, LOSS in noted, LOADOUT in noted, figures, addresses, tuple(reads.asked))
        return indexes[key]


def _rows(paths: Iterable[Path], out_of: int) -> list[Row]:
    """Bring the paths to one denominator, and gather those that differ at most in their figures."""
    plain: dict[Outcome, int] = {}
    rolled: dict[Outcome, dict[Figures, int]] = {}
    for outcome, figures, ways, among in paths:
        if figures is None:
            plain[outcome] = plain.get(outcome, 0) + ways * (out_of // among)
        else:
            rolls = rolled.setdefault(outcome, {})
            rolls[figures] = rolls.get(figures, 0) + ways * (out_of // among)
    rows: list[Row] = [(one, NO_ROLLS if isinstance(one.at, Ended) else None, ways) for one, ways in plain.items()]
    return rows + [(outcome, DamageRolls(rolls, sum(rolls.values())), 1) for outcome, rolls in rolled.items()]
