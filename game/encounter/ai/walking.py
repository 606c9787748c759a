"""How the AI finds its way: a route of its own when the enemy is near, and its side's shared map from afar."""

from collections.abc import Callable
from itertools import product

from scathe.game.encounter.ai.scores import can_harm
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import MAX_SIZE, Cell, DistanceMap, distance
from scathe.game.encounter.state import Fighter

# How many steps out of its way it goes to avoid a fighter or an object.
CROWD_TOLL, OBJECT_TOLL = 3, 8
# How many it goes to avoid a cell of water that lightning may run through.
_WATER_TOLL = 4
# While the number of fighters times the number of cells is within this, a route for each costs less than a shared map.
_SMALL = 10_000
# With this many neighbours a fighter just presses forward, since a route would only lead through them.
_PRESS = 3


def route(
    field: Field, who: Fighter, goal: Cell, reach: int, *, crowd: bool = False, dry: bool = False
) -> list[Cell] | None:
    """The way to within `reach` of the goal, or None if there is none.

    With `crowd` it may lead through fighters, who may move, and objects, which can be broken. `dry` avoids water.
    """
    tiles, blockers = field.grid.tiles, field.blockers

    def toll(cell: Cell) -> int | None:
        tile = tiles[cell]
        if cell in blockers and not tile.drop_feet:
            return (OBJECT_TOLL if blockers[cell].state == "object" else CROWD_TOLL) if crowd else None
        return None if tile.drop_feet else _WATER_TOLL if dry and tile.conducts else tile.detour

    return field.grid.route(who.at, goal, toll, reach)


def march(field: Field, me: Fighter, reach: int) -> list[Cell] | None:
    """In a big fight, the next steps towards the enemy on the side's shared map.

    None if the fighter should find a route of its own, because the fight is small or the enemy is near.
    """
    if len(field.standing) * len(field.grid.tiles) <= _SMALL:
        return None
    blockers, beside = field.blockers, field.grid.beside
    crowding = len([one for one in map(blockers.get, beside(me.at)) if one and one.side])
    if crowding == len(beside(me.at)):
        return []
    enemy = _map_for(field, me)
    left = enemy.steps(me.at)
    if left is None or left <= (reach if crowding >= _PRESS else reach + field.stride):
        return None
    way: list[Cell] = []
    cell, known = me.at, enemy.known
    for _ in range(field.stride):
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
            return way or ([blocked] if blocked else [])
        way.append(cell := best)
        if (left := known[best]) <= 1:
            break
    return way


def _map_for(field: Field, me: Fighter) -> DistanceMap:
    """The distance from each cell to the enemies that this kind of creature can harm.

    It uses where they stood when the turn began, so one map serves all turn. Lurkers count only if no one is awake.
    """
    key = me.side, field.creatures[me.id], field.grid
    if (found := field.distance_maps.get(key)) is None:
        seen = [(field.state.fighters[id - 1], cell, lurks) for id, cell, lurks in field.state.sightings]
        kinds = {field.creatures[one.id]: one for one, _, _ in seen if one.side not in ("", me.side)}
        prey = {kind for kind, one in kinds.items() if can_harm(field, me, one)}
        enemies = [(c, lurks) for one, c, lurks in seen if one.side != me.side and field.creatures[one.id] in prey]
        goals = [cell for cell, lurks in enemies if not lurks] or [cell for cell, _ in enemies]
        tolls = {cell: OBJECT_TOLL for one, cell, _ in seen if not one.side}
        found = field.distance_maps[key] = DistanceMap(field.grid, goals, tolls)
    return found


def can_get_at(field: Field, me: Fighter, enemy: Fighter, reach: int) -> bool:
    """Whether it can walk to anywhere that has the enemy in reach."""
    room, (x, y) = field.grid.room(me.at), enemy.at
    if enemy.at in room:
        return True
    across, down = (range(max(0, n - reach), min(MAX_SIZE, n + reach + 1)) for n in (x, y))
    return any(cell in room and field.grid.sees(cell, enemy.at) for cell in product(across, down))


def nearest(field: Field, who: Fighter, wanted: Callable[[Cell], bool], most: int) -> Cell | None:
    """The nearest `wanted` cell that the fighter can walk to, within `most` cells."""

    if field.rooted(who):
        return None
    start = who.at

    def passes(cell: Cell) -> bool:
        return cell not in field.blockers and not field.grid.tiles[cell].drop_feet and distance(start, cell) <= most

    return next((cell for cell in field.grid.spread(start, passes) if cell != start and wanted(cell)), None)
