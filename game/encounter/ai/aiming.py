"""Where the AI aims an area: at the most enemies and the fewest friends."""

from collections.abc import Iterator, Sequence
from itertools import product

from scathe.game.encounter.ai.choices import Choice, reach_of
from scathe.game.encounter.ai.scorer import Scorer
from scathe.game.encounter.areas import cells_of, covers
from scathe.game.encounter.commands import Strike
from scathe.game.encounter.grid import Cell
from scathe.game.encounter.play.actions import deals_fire
from scathe.game.encounter.state import Fighter
from scathe.systems.data.gear import Area


class Aimer:
    """Values the cells at which one area could be aimed. A cell's worth is the sum over those whom it covers."""

    def __init__(self, scorer: Scorer, choice: Choice) -> None:
        assert choice.area is not None and isinstance(choice.command, Strike)
        field, me, reach = scorer.field, scorer.me, reach_of(scorer.field, scorer.me, choice)
        self.scorer, self.choice, self.area, self.reach = scorer, choice, choice.area, reach
        self.near = field.near(me.at, span_of(self.area, reach))
        self.near += [one for one in field.fallen if one.state == "dying" and one.side == me.side]
        self.near += [one for one in scorer.orders.quarry + scorer.orders.wards if one.state == "object"]
        self.lights_oil = field.grid.flammable and deals_fire(field, me, choice.command)
        self._shares: dict[int, float] = {}

    def aims(self, marks: Sequence[Fighter]) -> Iterator[tuple[Fighter, Cell]]:
        """Each cell in reach that is worth aiming at, with the first of these fighters that it would cover."""
        field, me, tried = self.scorer.field, self.scorer.me, set()
        for mark in marks:
            for aim in aims_for(self.area, me.at, mark.at):
                if aim not in tried and aim in field.grid and covers(self.area, field.grid, me.at, aim, mark.at):
                    tried.add(aim)
                    if self.area.shape != "burst" or field.reaches(me.at, aim, self.reach):
                        yield mark, aim

    def worth(self, aim: Cell) -> float:
        grid, user = self.scorer.field.grid, self.scorer.me.at
        total = sum([self._share(one) for one in self.near if covers(self.area, grid, user, aim, one.at)])
        if self.lights_oil:
            oil = (cell for cell in cells_of(self.area, grid, user, aim) if grid.tiles[cell].flammable)
            total += sum(map(self.scorer.blaze, {grid.patch(cell): cell for cell in oil}.values()))
        return total

    def _share(self, one: Fighter) -> float:
        if one.id not in self._shares:
            gain, loss, _ = self.scorer.weigh(self.choice, one)
            self._shares[one.id] = gain - loss
        return self._shares[one.id]


def span_of(area: Area, reach: int) -> int:
    """How far from its user an area's furthest victim can be."""
    return reach + (area.size if area.shape == "burst" else 0)


def aims_for(area: Area, user: Cell, mark: Cell) -> Iterator[Cell]:
    """The cells worth aiming at to hit `mark`: its own, and then those that put it on the edge of the area."""
    yield mark
    x, y = user
    if area.shape == "burst":
        edges = (0, -area.size, area.size)
        yield from ((mark[0] + dx, mark[1] + dy) for dx, dy in product(edges, edges))
        yield user
    elif area.shape == "cone":
        dx, dy = mark[0] - x, mark[1] - y
        yield from ((x + dx, y + dy) for dx, dy in product((-1, 0, 1), repeat=2))
        yield from ((x + dx - dy, y + dx + dy), (x + dx + dy, y + dy - dx))
