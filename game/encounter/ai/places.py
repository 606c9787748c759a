"""The places from which a fighter could use an option, and the first command on its way to each."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice, takewhile

from msgspec import Struct

from scathe.game.encounter.ai import walking
from scathe.game.encounter.ai.choices import Repertoire, outcomes_of
from scathe.game.encounter.ai.danger import Danger
from scathe.game.encounter.ai.option import Option
from scathe.game.encounter.ai.profiles import profile_of
from scathe.game.encounter.commands import Action, Move, Strike
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.play.actions import covered
from scathe.game.encounter.play.dispatch import why_not
from scathe.game.encounter.state import Fighter

# How many cells beyond a burst it tries.
_ESCAPES = 3


class Place(Struct, gc=False):
    """After `command` the fighter stands in `cell`. The option is `steps` away in all, from where it is now."""

    cell: Cell
    steps: int
    command: Action
    # The harm of any flames that it walks through.
    toll: float = 0


class Places:
    def __init__(self, danger: Danger, ready: Repertoire) -> None:
        self.danger, self.ready, self.field, self.me = danger, ready, danger.field, danger.me
        self._routes: dict[tuple[Cell, int], list[Cell]] = {}

    def towards(self, goal: Cell, reach: int) -> list[Place]:
        """One move along the shortest way."""
        field, me = self.field, self.me
        if (goal, reach) not in self._routes:
            self._routes[goal, reach] = walking.route(field, me, goal, reach, self.danger.risk)
        way = self._routes[goal, reach]
        return self.along(way, len(way) + walking.CROWD_TOLL * sum(map(field.blockers.__contains__, way)))

    def along(self, way: list[Cell], steps: int) -> list[Place]:
        """One move along a way, as far as it is free, and a shorter one that stops at the edge of any hazard."""
        field, me, danger, tiles = self.field, self.me, self.danger, self.field.grid.tiles
        if not way or field.rooted(me):
            return []
        if blocker := field.blockers.get(way[0]):
            smash = self._smash(blocker) if blocker.state == "object" else None
            return [Place(me.at, steps, smash)] if smash else []
        leg = list(takewhile(self._may_enter, way[: field.move_range(me)]))
        while leg and danger.wakes_lurker(leg[-1]):
            leg.pop()
        if not leg or not field.grid.acts:
            return [Place(cell, steps, Move(cell)) for cell in leg[-1:]]
        toll = 0 if tiles[me.at].fire else max([danger.hazard(cell) for cell in leg[:-1] if tiles[cell].fire] or [0])
        edge = list(takewhile(lambda cell: not danger.hazard(cell), leg))[-1:]
        return [Place(leg[-1], steps, Move(leg[-1]), toll), *(Place(cell, steps, Move(cell)) for cell in edge)]

    def around(self, option: Option) -> Iterable[Place]:
        """The other cells within one move that have the option in reach. To escape a burst, the nearest few will do."""
        cells: Iterable[Cell] = (cell for cell in self._one_move if self.field.reaches(cell, option.goal, option.reach))
        if 0 < option.burst < option.reach:
            cells = islice((cell for cell in cells if distance(cell, option.goal) > option.burst), _ESCAPES)
        free = (cell for cell in cells if cell != self.me.at and not self.danger.wakes_lurker(cell))
        return [Place(cell, self._one_move[cell], Move(cell)) for cell in free]

    @cached_property
    def _one_move(self) -> dict[Cell, int]:
        field, me, tiles = self.field, self.me, self.field.grid.tiles
        if field.rooted(me):
            return {}
        return walking.one_move(
            field, me, lambda cell: self._may_enter(cell) and tiles[cell].fire in ("", tiles[me.at].fire)
        )

    def _may_enter(self, cell: Cell) -> bool:
        return cell not in self.field.blockers and not self.danger.is_off_limits(cell)

    def _smash(self, thing: Fighter) -> Action | None:
        """The best attack on an object that blocks the way. Attacks that run out are a last resort."""
        field, me, scorer, best, most = self.field, self.me, self.danger.scorer, None, (False, 0.0)
        if thing in scorer.orders.wards:
            return None
        for choice in self.ready.attacks:
            strike = choice.aimed_at(thing.id)
            assert isinstance(strike, Strike)
            if strike.routine or any(one.side == me.side for one in field.within(covered(field, me, strike))):
                continue
            harm = outcomes_of(field.setup, choice, scorer.profile, profile_of(field, thing))[1].mean
            rank = not choice.runs_out, harm / choice.cost
            if harm > 0 and rank > most and (choice.is_plain or not why_not(field, me, strike)):
                best, most = strike, rank
        return best
