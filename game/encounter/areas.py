"""The cells that a burst, a cone or a line covers. Walls shield what is behind them."""

from scathe.game.encounter.grid import Cell, Grid, distance
from scathe.systems.data.gear import Area


def cells_of(area: Area, grid: Grid, user: Cell, aim: Cell) -> list[Cell]:
    """Nearest to the origin first."""
    return [cell for cell in grid.around(origin(area, user, aim), area.size) if covers(area, grid, user, aim, cell)]


def covers(area: Area, grid: Grid, user: Cell, aim: Cell, cell: Cell) -> bool:
    """A burst is centred on `aim`. A cone or a line leaves the user in the direction of `aim`."""
    start = origin(area, user, aim)
    return in_shape(area, user, aim, cell) and start in grid.open and grid.sees(start, cell)


def in_shape(area: Area, user: Cell, aim: Cell, cell: Cell) -> bool:
    """Whether it would cover a cell if there were no walls."""
    if area.shape == "burst":
        return distance(aim, cell) <= area.size
    if (far := distance(user, cell)) > area.size or user in (aim, cell):
        return False
    return _in_cone(user, aim, cell) if area.shape == "cone" else _along(user, aim, far) == cell


def origin(area: Area, user: Cell, aim: Cell) -> Cell:
    """Where it spreads from."""
    return aim if area.shape == "burst" else user


def _in_cone(user: Cell, aim: Cell, cell: Cell) -> bool:
    """Within 45 degrees of the aim."""
    (ax, ay), (cx, cy) = ((x - user[0], y - user[1]) for x, y in (aim, cell))
    return ax * cx + ay * cy >= abs(ax * cy - ay * cx)


def _along(user: Cell, aim: Cell, steps: int) -> Cell:
    far = distance(user, aim)
    x, y = (start + (2 * (to - start) * steps + far) // (2 * far) for start, to in zip(user, aim, strict=True))
    return x, y
