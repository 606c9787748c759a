"""The map: cells of 5 feet, what covers them, and who can see and reach what."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.encounter.tiles import BY_MARK, TERRAIN, Tile

Cell = tuple[int, int]
MAX_SIZE = 100
FEET = 5
# `Grid.around` caches its answers up to this distance.
CLOSE = 2
FLOOR, WALL = TERRAIN["floor"], TERRAIN["wall"]
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def distance(a: Cell, b: Cell) -> int:
    """The number of steps between two cells. A diagonal step counts as one."""
    (ax, ay), (bx, by) = a, b
    across, down = ax - bx if ax > bx else bx - ax, ay - by if ay > by else by - ay
    return across if across > down else down


@cache
def nearness(offset: Cell) -> tuple[int, int, Cell]:
    """For sorting by distance, with no ties."""
    across, down = abs(offset[0]), abs(offset[1])
    return max(across, down), min(across, down), offset


@cache
def _offsets(cells: int) -> list[Cell]:
    span = range(-cells, cells + 1)
    return sorted(((dx, dy) for dx in span for dy in span), key=nearness)


class Grid:
    """Immutable. A cell is `(x, y)` from the top left, and everything beyond the edge is wall."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = tuple(rows)
        self.width, self.height = max(map(len, rows), default=0), len(rows)
        if not (0 < self.width <= MAX_SIZE and 0 < self.height <= MAX_SIZE):
            raise ScatheError(f"a map is from 1 to {MAX_SIZE} cells each way, not {self.width} by {self.height}")
        for y, row in enumerate(rows):
            if len(row) != self.width:
                raise ScatheError(f"row {y + 1} has {len(row)} cells, but the longest has {self.width}")
            if strange := set(row).difference(BY_MARK):
                known = ", ".join(f"{mark} {name}" for name, mark in TERRAIN.items())
                raise ScatheError(f"row {y + 1} has {shown(min(strange))}, which is no fighter's mark, nor {known}")
        # Every cell that is not wall, with its mark, and with its row of the terrain table.
        self.open = {
            (x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if not BY_MARK[mark].solid
        }
        self.tiles = {cell: BY_MARK[mark] for cell, mark in self.open.items()}
        # Whether any cell is flammable, and whether any does anything at all.
        present = [BY_MARK[mark] for mark in set(self.open.values())]
        self.flammable, self.acts = any(one.flammable for one in present), any(one.acts for one in present)
        self._hash = hash(self.rows)
        self._beside: dict[Cell, tuple[Cell, ...]] = {}
        self._around: dict[tuple[Cell, int], list[Cell]] = {}
        self._patches: dict[Cell, frozenset[Cell]] = {}
        self._rooms: dict[Cell, frozenset[Cell]] = {}

    def tile(self, cell: Cell) -> Tile:
        """The terrain of a cell, as its row of `TILES`."""
        return self.tiles.get(cell) or BY_MARK[self.rows[cell[1]][cell[0]] if cell in self else WALL]

    def terrain(self, cell: Cell) -> str:
        """One of the names in TERRAIN."""
        return self.tile(cell).name

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def painted(self, cells: Sequence[Cell], mark: str) -> "Grid":
        rows = [list(row) for row in self.rows]
        for x, y in cells:
            rows[y][x] = mark
        return grid_of(tuple(map("".join, rows)))

    def beside(self, cell: Cell) -> tuple[Cell, ...]:
        """The cells one step away. No step cuts the corner of a wall."""
        found = self._beside.get(cell)
        if found is None:
            (x, y), free = cell, self.open
            found = self._beside[cell] = tuple(
                (x + dx, y + dy)
                for dx, dy in _STEPS
                if (x + dx, y + dy) in free and (x + dx, y) in free and (x, y + dy) in free
            )
        return found

    def around(self, cell: Cell, cells: int) -> list[Cell]:
        """The open cells within so many of one, in sight or not, nearest first."""
        found = self._around.get((cell, cells))
        if found is None:
            (x, y), free = cell, self.open
            found = [other for dx, dy in _offsets(cells) if (other := (x + dx, y + dy)) in free]
            if cells <= CLOSE:
                self._around[cell, cells] = found
        return found

    def spread(self, start: Cell, passes: Callable[[Cell], bool]) -> Iterator[Cell]:
        """`start`, then every cell that can be reached from it, nearest first."""
        seen, order = {start}, [start]
        for cell in order:
            yield cell
            for other in self.beside(cell):
                if other not in seen and passes(other):
                    seen.add(other)
                    order.append(other)

    def patch(self, cell: Cell) -> frozenset[Cell]:
        """The pool or slick that a cell is part of."""
        return self._region(cell, self._patches, lambda other: self.open[other] == self.open[cell])

    def room(self, cell: Cell) -> frozenset[Cell]:
        """Everywhere that can be walked to from a cell."""
        return self._region(cell, self._rooms, lambda other: not self.tiles[other].drop_feet)

    def _region(
        self, cell: Cell, known: dict[Cell, frozenset[Cell]], passes: Callable[[Cell], bool]
    ) -> frozenset[Cell]:
        if cell not in known:
            region = frozenset(self.spread(cell, passes))
            # A pit can be left but not entered, so a region that starts in one is cached for that cell only.
            known.update(dict.fromkeys([cell] if self.tiles[cell].drop_feet else region, region))
        return known[cell]

    def sees(self, a: Cell, b: Cell) -> bool:
        """Whether no wall stands on the line between two cells. It is the same both ways."""
        if b in self.beside(a):
            return True
        (x, y), (to_x, to_y) = (a, b) if a < b else (b, a)
        steps, free = distance(a, b), self.open
        last_x, last_y = x, y
        for step in range(1, steps + 1):
            at_x = x + (2 * (to_x - x) * step + steps) // (2 * steps)
            at_y = y + (2 * (to_y - y) * step + steps) // (2 * steps)
            if (at_x, at_y) not in free or ((last_x, at_y) not in free and (at_x, last_y) not in free):
                return False
            last_x, last_y = at_x, at_y
        return True

    def route(self, start: Cell, goal: Cell, toll: Callable[[Cell], int | None], within: int = 0) -> list[Cell] | None:
        """The cheapest steps to a cell in sight of `goal` and `within` cells of it.

        `toll` gives the extra cost of entering a cell, or None where there is no way through.
        """
        if (straight := self._straight(start, goal, toll, within)) is not None:
            return straight
        goal_x, goal_y = goal
        came_from, costs = {start: start}, {start: 0}
        waiting = [(distance(start, goal), 0, 0, start)]
        while waiting:
            estimate, _, cost, cell = heappop(waiting)
            if cost > costs[cell]:
                continue
            if cell == goal or (within and estimate - cost <= within and self.sees(cell, goal)):
                path = []
                while cell != start:
                    path.append(cell)
                    cell = came_from[cell]
                return path[::-1]
            for other in self.beside(cell):
                is_new = other not in costs
                if not is_new and costs[other] <= cost + 1:
                    continue
                extra = toll(other)
                if extra is not None and (is_new or cost + 1 + extra < costs[other]):
                    total = cost + 1 + extra
                    came_from[other], costs[other] = cell, total
                    x, y = other
                    across, down = x - goal_x if x > goal_x else goal_x - x, y - goal_y if y > goal_y else goal_y - y
                    left = across if across > down else down
                    heappush(waiting, (total + left, across * across + down * down, total, other))
        return None

    def _straight(self, cell: Cell, goal: Cell, toll: Callable[[Cell], int | None], within: int) -> list[Cell] | None:
        """The straight path, or None if something is in the way. Trying it first usually saves a search."""
        (x, y), (goal_x, goal_y), path = cell, goal, []
        for _ in range(distance(cell, goal) - within):
            x, y = x + (goal_x > x) - (goal_x < x), y + (goal_y > y) - (goal_y < y)
            if (x, y) not in self.beside(cell) or toll((x, y)) != 0:
                return None
            path.append(cell := (x, y))
        return path if self.sees(cell, goal) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and self.rows == other.rows

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return grid_of, (self.rows,)


class DistanceMap:
    """The steps from any cell to the nearest of some goals, worked out only as far as it is asked.

    Entering a cell also costs its terrain's detour, and its entry in `tolls`.
    """

    def __init__(self, grid: Grid, goals: Iterable[Cell], tolls: Mapping[Cell, int] | None = None) -> None:
        self._grid, self._tolls = grid, tolls or {}
        # After `steps(cell)`, this has every cell that is no further than that one.
        self.known = dict.fromkeys(goals, 0)
        self._waiting, self._done = {0: list(self.known)}, 0

    def steps(self, cell: Cell) -> int | None:
        """None if there is no way."""
        known, waiting, tiles, beside, tolls = (
            self.known,
            self._waiting,
            self._grid.tiles,
            self._grid.beside,
            self._tolls,
        )
        while waiting and known.get(cell, self._done + 1) > self._done:
            for reached in waiting.pop(self._done, ()):
                for other in beside(reached):
                    if other not in known and not (tile := tiles[other]).drop_feet:
                        steps = known[other] = self._done + 1 + tile.detour + tolls.get(other, 0)
                        waiting.setdefault(steps, []).append(other)
            self._done += 1
        return known.get(cell)


@lru_cache(maxsize=16)
def grid_of(rows: tuple[str, ...]) -> Grid:
    """A cached Grid, so that fights on the same map share its cached neighbours and regions."""
    return Grid(rows)
