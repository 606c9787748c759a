"""The cells that a burst, a cone or a line covers. Walls shield what is behind them."""

from itertools import takewhile

from scathe.game.encounter.grid import Cell, Grid, distance
from scathe.systems.data.gear import Area


def cells_of(area: Area, grid: Grid, user: Cell, aim: Cell) -> list[Cell]:
    """Nearest to the origin first. A burst is centred on `aim`; a cone or a line leaves the user in its direction."""
    start = origin(area, user, aim)
    if area.shape == "burst":
        cells = grid.around(aim, area.size) if aim in grid.open else []
    elif aim == user:
        cells = []
    elif area.shape == "cone":
        cells = [cell for cell in grid.around(user, area.size) if _in_cone(user, aim, cell)]
    else:
        cells = list(takewhile(grid.open.__contains__, (_along(user, aim, n) for n in range(1, area.size + 1))))
    return [cell for cell in cells if grid.sees(start, cell)]


def origin(area: Area, user: Cell, aim: Cell) -> Cell:
    """Where it spreads from."""
    return aim if area.shape == "burst" else user


def _in_cone(user: Cell, aim: Cell, cell: Cell) -> bool:
    """Within 45 degrees of the aim."""
    (ax, ay), (cx, cy) = ((x - user[0], y - user[1]) for x, y in (aim, cell))
    return ax * cx + ay * cy >= abs(ax * cy - ay * cx) and cell != user


def _along(user: Cell, aim: Cell, steps: int) -> Cell:
    far = distance(user, aim)
    x, y = (start + (2 * (to - start) * steps + far) // (2 * far) for start, to in zip(user, aim, strict=True))
    return x, y
