"""How the AI finds its way: a route of its own when the enemy is near, and its side's shared map from afar."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from scathe.game.encounter.ai.choices import can_harm
from scathe.game.encounter.ai.orders import is_stalled
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import CLOSE, MAX_SIZE, Cell, DistanceMap, nearness
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import Tile

# How many steps out of its way it goes to avoid a fighter, an object, and a cell of ground that it fears.
CROWD_TOLL, OBJECT_TOLL, _FEAR_TOLL = 3, 8, 2
# While the number of fighters times the number of cells is within this, a route for each costs less than a shared map.
_SMALL = 10_000
# With this many neighbours a fighter just presses forward, since a route would only lead through them.
_PRESS = 3
# Among more fighters than this, it is quicker to search the cells nearby than to sort them all.
MANY = 20


def nearest(field: Field, me: Fighter, some: list[Fighter], within: int = MAX_SIZE) -> Iterable[Fighter]:
    """All of a fighter's friends or all of its enemies, nearest first. In a crowd the distant ones are found lazily."""
    if len(some) > MANY:
        return _in_rings(field, me, some, within)
    x, y = me.at
    placed = sorted([(nearness((one.at[0] - x, one.at[1] - y)), one.id, one) for one in some])
    return [one for far, _, one in placed if far[0] <= within]


def _in_rings(field: Field, me: Fighter, some: list[Fighter], within: int) -> Iterator[Fighter]:
    are_friends, seen = some[0].side == me.side, 0
    for cells in [ring for ring in (1, CLOSE, 6) if ring < within] + [within]:
        near = field.near(me.at, cells)
        yield from [one for one in near[seen:] if (one.side == me.side) == are_friends]
        seen = len(near)


def route(field: Field, me: Fighter, goal: Cell, reach: int, fears: Callable[[Tile], object]) -> list[Cell]:
    """The way to within `reach` of the goal. It may lead through fighters, who may move, and objects, which break."""
    if not can_get_at(field, me, goal, reach):
        return []
    tiles, blockers = field.grid.tiles, field.blockers
    # In a fight that has stalled, whoever is in the way is unlikely to move.
    crowd_toll = MAX_SIZE if is_stalled(field) and len(field.standing) <= MANY else CROWD_TOLL

    def toll(cell: Cell) -> int | None:
        tile = tiles[cell]
        if tile.drop_feet:
            return None
        if cell in blockers:
            return OBJECT_TOLL if blockers[cell].state == "object" else crowd_toll
        return _FEAR_TOLL if (tile.flammable or tile.conducts) and fears(tile) else tile.detour

    return field.grid.route(me.at, goal, toll, reach) or []


def one_move(field: Field, me: Fighter, passes: Callable[[Cell], bool]) -> dict[Cell, int]:
    """The free cells that a fighter can get to in one move, nearest first, with the steps to each."""
    steps, order, most = {me.at: 0}, [me.at], field.move_range(me)
    for cell in order:
        for other in field.grid.beside(cell) if steps[cell] < most else ():
            is_free = other not in steps and other not in field.blockers and not field.grid.tiles[other].drop_feet
            if is_free and passes(other):
                steps[other] = steps[cell] + 1
                order.append(other)
    return steps


def march(field: Field, me: Fighter, reach: int) -> tuple[list[Cell], int] | None:
    """In a big fight, the next steps towards the enemy on the side's shared map, and how many there are in all.

    None if the fighter should find a route of its own, because the fight is small or the enemy is near.
    """
    if len(field.standing) * len(field.grid.tiles) <= _SMALL:
        return None
    blockers, beside = field.blockers, field.grid.beside
    crowding = len([one for one in map(blockers.get, beside(me.at)) if one and one.side])
    if crowding == len(beside(me.at)):
        return [], 0
    enemy = _map_for(field, me)
    whole = left = enemy.steps(me.at) or 0
    if left <= (reach if crowding >= _PRESS else reach + field.stride):
        return None
    way: list[Cell] = []
    cell, known = me.at, enemy.known
    for _ in range(field.move_range(me)):
        best, blocked = None, None
        for other in beside(cell):
            if (steps := known.get(other, left + 1)) <= left and other not in way and other != me.at:
                if other in blockers:
                    blocked = other if steps < left and not blockers[other].side else blocked
                elif best is None or steps < known[best]:
                    best = other
        # A step sideways must open a way forward.
        if best and known[best] == left and all(c in blockers or known.get(c, left) >= left for c in beside(best)):
            best = None
        if best is None:
            return way or ([blocked] if blocked else []), whole
        way.append(cell := best)
        if (left := known[best]) <= 1:
            break
    return way, whole


def _map_for(field: Field, me: Fighter) -> DistanceMap:
    """The distance from each cell to the enemies who are awake, and whom this kind of creature can harm.

    It uses where they stood when the turn began, so one map serves all turn.
    """
    kind = field.creatures[me.id]
    if (found := field.distance_maps.get((me.side, kind, field.grid))) is None:
        seen = [(field.state.fighters[id - 1], cell) for id, cell, lurks in field.state.sightings if not lurks]
        enemies = [(field.creatures[one.id], cell) for one, cell in seen if one.side not in ("", me.side)]
        goals = [cell for enemy, cell in enemies if can_harm(field.setup, kind, enemy)]
        tolls = {cell: OBJECT_TOLL for one, cell in seen if not one.side}
        found = field.distance_maps[me.side, kind, field.grid] = DistanceMap(field.grid, goals, tolls)
    return found


def can_get_at(field: Field, me: Fighter, cell: Cell, reach: int) -> bool:
    """Whether it can walk to anywhere that has a cell in reach."""
    room = field.grid.room(me.at)
    if cell in room:
        return True
    across, down = (range(max(0, n - reach), min(MAX_SIZE, n + reach + 1)) for n in cell)
    return any(other in room and field.grid.sees(other, cell) for other in product(across, down))
