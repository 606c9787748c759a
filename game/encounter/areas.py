"""The cells that a burst, a cone or a line covers. Walls shield what is behind them."""

from scathe.game.encounter.grid import Cell, Grid, distance
from scathe.systems.data.gear import Area


def cells_of(area: Area, grid: Grid, user: Cell, aim: Cell) -> list[Cell]:
    """Nearest to the origin first."""
    return [cell for cell in grid.around(origin(area, user, aim), area.size) if covers(area, grid, user, aim, cell)]


def covers(area: Area, grid: Grid, user: Cell, aim: Cell, cell: Cell) -> bool:
    """A burst is centred on `aim`. A cone or a line leaves the user in the direction of `aim`."""
    start = origin(area, user, aim)
    if (far := distance(start, cell)) > area.size or start not in grid.open:
        return False
    if area.shape != "burst":
        if user in (aim, cell):
            return False
        if not (_in_cone(user, aim, cell) if area.shape == "cone" else _along(user, aim, far) == cell):
            return False
    return grid.sees(start, cell)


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
