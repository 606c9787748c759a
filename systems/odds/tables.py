"""What a phase of an action can lead to, remembered by what its steps read.

A table is made by running the real steps once for every way that their dice can fall. It then serves every state that
agrees with that one on all that the steps read. A hit that reads more, or cannot be cut into phases, only shares less.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable
from math import lcm

from msgspec import Struct

from scathe.systems.core.dice import Pool
from scathe.systems.core.store import Store
from scathe.systems.odds.budget import STRETCH, Budget, stretches
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.pauses import ARMOUR, FIGURES, HELD, LOSS, PARTS, Figures, Look, Pauses, Points
from scathe.systems.odds.runs import NO_FIGURES, Ended, Outcome, Runs, Scene, Spread
from scathe.systems.odds.sandbox import POINTS, Sandbox
from scathe.systems.odds.script import Script
from scathe.systems.odds.worlds import Address, Asked, Reading, SandboxStore, World

# The outcome of one path, the figures if they are new, and its chance as so many ways out of so many.
Path = tuple[Outcome, Figures | None, int, int]
# An outcome, the figures if they are new, and the ways to it. These multiply the ways that the Spread has.
Row = tuple[Outcome, Spread | None, int]


class Table(Struct, eq=False):
    """Where one phase leads, out of `out_of` ways."""

    reads: "Reads"
    rows: list[Row]
    out_of: int
    # What it took to make: the paths, their units of work, and the pools whose totals had to be listed.
    paths: int
    work: int
    pools: list[Pool]


class Reads(Struct, eq=False):
    """What the steps of a phase read. `tables` are those that were made by reading just that, by what was seen."""

    points: bool
    loss: bool
    held: bool
    looks: tuple[Look, ...]
    addresses: tuple[Address, ...]
    asked: tuple[Asked, ...]
    tables: dict[object, Table] = {}
    # What is seen in each world, as a number that is equal for equal sights.
    _views: dict[World, int] = {}
    _sights: dict[object, int] = {}

    def key(self, ctx: Sandbox, scene: Scene, points: Points, spread: Spread) -> object:
        """What these reads would see in a state. Of a spread, they see only the first figures."""
        world = scene.world
        if (view := self._views.get(world)) is None:
            holders = [ctx.holders_in(world, *asked) for asked in self.asked]
            sight = world.edits, world.writes, *map(world.versions.get, self.addresses), *holders
            view = self._views[world] = self._sights.setdefault(sight, len(self._sights))
        hit_points = points if self.loss else self.points and (points.everyone, points.hp)
        return view, hit_points, self.held and scene.held, spread.split(self.looks)[0]


class Memo:
    """The tables, and the worlds and hits that they refer to. It can outlast a question: see `memory.py`."""

    def __init__(self, real: Store, *, strict: bool) -> None:
        self.store = SandboxStore(real, strict=strict)
        self.pauses = Pauses()
        # By where the action stands, and then by what was read.
        self.reads: dict[object, dict[object, Reads]] = defaultdict(dict)

    def forget_hit_points(self) -> int:
        """Keep only the tables that hold whatever anyone's hit points are. Returns how many things are kept."""
        before, self.reads, paths = self.reads, defaultdict(dict), 0
        for at, known in before.items():
            for key, reads in known.items():
                if not reads.points:
                    self.reads[at][key] = reads
                    paths += sum([table.paths for table in reads.tables.values()])
        return paths + len(self.store) + len(self.pauses)


class Moves(Struct):
    """What one state leads to: each scene, with its points if they are new, and the ways to it."""

    rows: list[tuple[Scene, Points | None, int]]
    out_of: int
    # If not, they are the same for every state in that scene.
    read_points: bool


class Tables:
    """One question's use of a memo. Its generators yield after each path, so that the caller can pause.

    A table is charged to the budget when the question first uses it, whether or not it has to be made. So what was
    asked before never decides whether odds are exact.
    """

    def __init__(self, script: Script, memo: Memo, budget: Budget) -> None:
        self._script, self._ctx, self._memo, self._budget = script, script.ctx, memo, budget
        self.dice = EveryPath(budget)
        self.paths_taken = 0
        self._paid: set[Table] = set()

    def moves(self, scene: Scene, points: Points) -> Generator[None, None, Moves]:
        """Take a state through its next phase."""
        ctx, known, paid = self._ctx, self._memo.reads[scene.at], self._paid
        found, spreads = [], [scene.spread]
        for spread in spreads:
            for reads in known.values():
                if (table := reads.tables.get(reads.key(ctx, scene, points, spread))) is not None:
                    if table not in paid:
                        self._pay(table)
                    break
            else:
                table = yield from self._make(scene, points, spread)
            # The table holds for the figures that look like the first. The others need tables of their own.
            _, alike, others = spread.split(table.reads.looks)
            found.append((alike or spread, table))
            spreads += others
        return (yield from self._add_up(scene, points, found))

    def _add_up(self, scene: Scene, points: Points, found: list[tuple[Spread, Table]]) -> Generator[None, None, Moves]:
        out_of, read_points, work = lcm(*[table.out_of for _, table in found]), False, 5
        outcomes: dict[tuple[Outcome, Spread], int] = defaultdict(int)
        added = 0
        for spread, table in found:
            scale = out_of // table.out_of
            read_points, work = read_points or table.reads.points, work + 3 + 2 * len(table.rows)
            for outcome, figures, ways in table.rows:
                if figures is None:
                    outcomes[outcome, spread] += ways * scale
                else:
                    outcomes[outcome, figures] += ways * scale * spread.ways
                if not (added := added + 1) % STRETCH:
                    yield
        self._budget.spend(work)
        rows = []
        for (outcome, spread), ways in outcomes.items():
            world = scene.world if outcome.changes is None else self._ctx.store.after(scene.world, outcome.changes)
            held = None if spread is NO_FIGURES else outcome.held or scene.held
            if (new := outcome.points) is not None and not new.loss:
                new = Points(new.everyone, new.hp, points.loss)
            rows.append((Scene(outcome.at, world, held, spread), new, ways))
            if not len(rows) % STRETCH:
                yield
        return Moves(rows, out_of, read_points)

    def _pay(self, table: Table) -> None:
        self._paid.add(table)
        self._budget.spend(table.work)
        for pool in table.pools:
            self.dice.charge(pool)

    def _make(self, scene: Scene, points: Points, spread: Spread) -> Generator[None, None, Table]:
        """Take every path through the phase, with the first of the spread's figures."""
        dice, spend = self.dice, self._budget.spend
        runs = Runs(self._script, self._memo.pauses, scene, points, next(iter(spread.figures)))
        paths: list[Path] = []
        dice.pools, work, out_of = [], 0, 1
        while True:
            outcome, figures, units = runs.run(dice)
            paths.append((outcome, figures, dice.ways, dice.out_of))
            units += 3 * dice.depth
            spend(units)
            work, out_of = work + units, lcm(out_of, dice.out_of)
            self.paths_taken += 1
            yield
            if not dice.turn_back():
                break
        # Each stretch gets Spreads of its own, so that none takes long to split.
        rows: list[Row] = []
        for some in stretches(paths):
            if rows:
                yield
            rows += _rows(some, out_of)
        reads = self._reads(scene, runs.reading)
        table = Table(reads, rows, out_of, len(paths), work, dice.pools)
        reads.tables[reads.key(self._ctx, scene, points, spread)] = table
        self._paid.add(table)
        return table

    def _reads(self, scene: Scene, reading: Reading) -> Reads:
        noted, known = reading.noted, self._memo.reads[scene.at]
        addresses = (*reading.seen, *scene.armour) if ARMOUR in noted else tuple(reading.seen)
        key = frozenset((*noted, *addresses, *reading.asked))
        if key not in known:
            looks = (FIGURES,) if FIGURES in noted else tuple(sorted(noted - PARTS, key=str))
            points = POINTS in noted or LOSS in noted
            known[key] = Reads(points, LOSS in noted, HELD in noted, looks, addresses, tuple(reading.asked))
        return known[key]


def _rows(paths: Iterable[Path], out_of: int) -> list[Row]:
    """Bring the paths to one denominator, and gather those that differ at most in their figures."""
    plain: dict[Outcome, int] = {}
    spreads: dict[Outcome, dict[Figures, int]] = {}
    for outcome, figures, ways, among in paths:
        if figures is None:
            plain[outcome] = plain.get(outcome, 0) + ways * (out_of // among)
        else:
            spread = spreads.setdefault(outcome, {})
            spread[figures] = spread.get(figures, 0) + ways * (out_of // among)
    rows: list[Row] = []
    for outcome, ways in plain.items():
        rows.append((outcome, NO_FIGURES if isinstance(outcome.at, Ended) else None, ways))
    for outcome, spread in spreads.items():
        rows.append((outcome, Spread(spread, sum(spread.values())), 1))
    return rows
