"""Where the AI aims an area: at the most enemies and the fewest friends."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from scathe.game.encounter.ai.repertoire import Choice, choices_of
from scathe.game.encounter.ai.scores import blaze_worth, score
from scathe.game.encounter.areas import cells_of, covers
from scathe.game.encounter.commands import Strike
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell
from scathe.game.encounter.kit import area_of, may_depend_on_target
from scathe.game.encounter.play.actions import deals_fire
from scathe.game.encounter.play.arms import action_for
from scathe.game.encounter.play.dispatch import why_not
from scathe.game.encounter.state import Fighter
from scathe.systems.data.gear import Area

# A multiplier on the worth of hurting an enemy or an object. It is above 1 for one that the AI is keen to hurt.
Zeal = Callable[[Fighter], float]


class Aimer:
    """Scores the cells at which one area could be aimed. A cell's score is the sum of the scores of its victims."""

    def __init__(self, field: Field, me: Fighter, choice: Choice, foe: Fighter, zeal: Zeal) -> None:
        area = area_of(choice.action)
        assert area is not None and isinstance(choice.command, Strike)
        self.field, self.me, self.choice, self.foe, self.zeal = field, me, choice, foe, zeal
        self.area, self.strike = area, choice.command
        self.near = field.near(me.at, span_of(choice))
        self.near += [one for one in field.fallen if one.state == "dying" and one.side == me.side]
        named = (field.state.fighters[id - 1] for _, id in field.scene.named_by_goals if id)
        self.near += [one for one in named if one.state == "object"]
        self.lights = field.grid.flammable and deals_fire(field, me, self.strike)
        self._shares: dict[int, float] = {}

    def best(self, marks: Sequence[Fighter]) -> tuple[float, Strike | None]:
        """The best aim that covers at least one of these fighters, as its score and its Strike. None if all are bad."""
        field, me, most, best, tried = self.field, self.me, 0.0, None, set()
        for mark in marks:
            for aim in _aims(self.area, me.at, mark.at):
                if aim in tried or not covers(self.area, field.grid, me.at, aim, mark.at) or aim not in field.grid:
                    continue
                tried.add(aim)
                in_reach = self.area.shape != "burst" or field.reaches(me.at, aim, self.choice.reach)
                if in_reach and (worth := self.worth(aim)) > most:
                    strike = replace(self.strike, target=mark.id, at=None if aim == mark.at else aim)
                    if not (may_depend_on_target(self.choice.action) and why_not(field, me, strike)):
                        most, best = worth, strike
        return most, best

    def worth(self, aim: Cell) -> float:
        field, me, grid = self.field, self.me, self.field.grid
        total = sum([self._share(one) for one in self.near if covers(self.area, grid, me.at, aim, one.at)])
        if self.lights:
            oil = (cell for cell in cells_of(self.area, grid, me.at, aim) if grid.tiles[cell].flammable)
            slicks = {grid.patch(cell): cell for cell in oil}
            total += sum(blaze_worth(field, me, cell, self.foe) for cell in slicks.values()) / self.choice.cost
        return total

    def _share(self, one: Fighter) -> float:
        if one.id not in self._shares:
            friend = one.side == self.me.side
            worth = score(self.field, self.me, self.choice, one, self.foe if friend else None)
            self._shares[one.id] = worth if friend else worth * self.zeal(one)
        return self._shares[one.id]


def span_of(choice: Choice) -> int:
    """How far from its user an area's furthest victim can be."""
    area = area_of(choice.action)
    return choice.reach + (area.size if area and area.shape == "burst" else 0)


def _aims(area: Area, user: Cell, mark: Cell) -> Iterator[Cell]:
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


def routine_worth(field: Field, me: Fighter, routine: Choice, target: Fighter, zeal: Zeal) -> float:
    """A routine's score. Its single attacks share one trial, and each of its areas is scored as aimed at the target."""
    creature = field.creatures[me.id]
    blasts = [one for one in routine.played if isinstance(one, Strike) and action_for(creature, one).area]
    if not blasts:
        return zeal(target) * score(field, me, routine, target)
    if why_not(field, me, replace(routine.command, target=target.id)):
        return 0
    plain = routine._replace(played=tuple(one for one in routine.played if one not in blasts))
    total = zeal(target) * score(field, me, plain, target) if plain.played else 0
    for blast in blasts:
        choice = next(one for one in choices_of(creature) if one.action.name == blast.arm)._replace(cost=routine.cost)
        total += Aimer(field, me, choice, target, zeal).worth(target.at)
    return total
