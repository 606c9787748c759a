"""Changing who is in a scene: how many there are of a fighter, who the opponent is, and who the party is."""

from dataclasses import replace
from itertools import islice

from msgspec import structs

from scathe.components import ScatheError
from scathe.components.limits import whole
from scathe.game.encounter import MAX_FIGHTERS, Cell, Placement, Scene
from scathe.game.encounter.grid import FLOOR
from scathe.game.encounter.scenes.matchup import lined_up, parse_group

# In a path, the second side; and in a run, the first.
OPPONENT, PARTY = "opponent", "party"


def chosen(scene: Scene, who: str) -> set[int]:
    if who == OPPONENT and who not in scene.named:
        if len({place.side for place in scene.placements}.intersection(scene.sides)) != 2:
            raise ScatheError(f"{scene.name} has no one opponent; name a side")
        who = scene.sides[1]
    return scene.chosen(who)


def recounted(scene: Scene, indexes: set[int], count: int) -> Scene:
    """With so many of these fighters. More of them are copies of the last."""
    count, group = whole(count, "a count", 0, MAX_FIGHTERS), [scene.placements[index] for index in sorted(indexes)]
    if len(kinds := sorted({place.kind for place in group})) > 1:
        raise ScatheError(f"a count is of one kind; name {' or '.join(kinds)}")
    copy = structs.replace(group[-1], name="", player=False)
    return _with_group(scene, indexes, [*group, *[copy] * count][:count])


def recast(scene: Scene, who: str, written: str) -> Scene:
    """With `troll` or `3 goblins(hp=5)` in place of these fighters. With no number, a kind keeps its count."""
    indexes, group = chosen(scene, who), parse_group(" ".join(written.lower().split()), scene.bestiary)
    old = [scene.placements[index] for index in sorted(indexes)]
    count = group.count if who == OPPONENT or written.strip()[0].isdigit() else len(old)
    # The side is renamed, so that the results against each opponent line up.
    side = OPPONENT if who == OPPONENT else old[0].side
    spots = [*old, *[old[-1]] * min(count, MAX_FIGHTERS)][:count]
    new = [Placement(kind=group.kind, side=side, at=p.at, lurks=p.lurks, changes=group.changes) for p in spots]
    return _with_group(scene, indexes, new)


def with_party(scene: Scene, camp: Scene) -> Scene:
    """A scenario with the fighters of the camp first, standing where those whom they replace stood."""
    places, replaced = dict(enumerate(scene.placements, 1)), _replaced_by_party(scene)
    cells = [places[id].at for id in replaced][: len(camp.placements)]
    cells += _free_floor(scene, cells[0], {place.at for place in scene.placements}, len(camp.placements) - len(cells))
    party = [structs.replace(place, at=cell) for place, cell in zip(camp.placements, cells, strict=True)]
    own_side, named = places[replaced[0]].side, {id for _, id in scene.named_by_goals}
    sides = {side: OPPONENT if len(scene.sides) == 2 else _apart(side, camp) for side in scene.sides}
    sides[own_side] = PARTY
    others = {
        id: structs.replace(
            place,
            side=sides.get(place.side, place.side),
            name=_apart(scene.names[id - 1], camp) if id in named else place.name,
            player=False,
            givers={},
        )
        for id, place in places.items()
        if id not in replaced
    }

    # Goals and statuses name fighters, whose numbers may have changed. One who is gone becomes the party's first.
    new_names = replace(scene, placements=(*party, *others.values()), goals=()).names
    names = dict.fromkeys(replaced, new_names[0]) | dict(zip(others, new_names[len(party) :], strict=True))
    for id, place in others.items():
        givers = {status: names[scene.id_of(giver)] for status, giver in places[id].givers.items()}
        others[id] = structs.replace(place, givers=givers)
    goals = tuple(
        structs.replace(goal, side=sides[goal.side], **{goal.named[0]: names.get(id, "")})
        for goal, id in scene.named_by_goals
    )
    return replace(scene, placements=(*party, *others.values()), goals=goals, distance=None).fitted()


def _replaced_by_party(scene: Scene) -> list[int]:
    """The ids of the player and then of its friends. With no player, those of the first side.

    A friend whom a goal names, such as a prisoner to rescue, is part of the scenario and is not replaced.
    """
    fighters = {id: place for id, place in enumerate(scene.placements, 1) if not scene.creatures[id - 1].is_object}
    leader = next((id for id, place in fighters.items() if place.player), min(fighters))
    staying = {id for _, id in scene.named_by_goals} | {leader}
    return [leader, *(id for id, one in fighters.items() if one.side == fighters[leader].side and id not in staying)]


def _apart(name: str, camp: Scene) -> str:
    """A name that cannot be taken for the party or one of it."""
    return f"other {name}" if name in camp.named or name in camp.names else name


def _with_group(scene: Scene, indexes: set[int], group: list[Placement]) -> Scene:
    """A matchup is laid out afresh, as if it had been typed so. On a map, newcomers take the nearest free floor."""
    order, placements = sorted(indexes), list(scene.placements)
    for index, place in zip(order, group, strict=False):
        placements[index] = place
    for index in reversed(order[len(group) :]):
        del placements[index]
    added = range(order[-1] + 1, order[-1] + 1 + len(group) - len(order))
    placements[added.start : added.start] = group[len(order) :]
    if len({place.side for place in placements}) < len({place.side for place in scene.placements}):
        raise ScatheError("a side has no creature left to fight")
    if len(placements) > MAX_FIGHTERS:
        raise ScatheError(f"a fight has at most {MAX_FIGHTERS} fighters and objects")
    if scene.distance is not None:
        grid, ranks = lined_up(placements, scene.distance)
        return replace(scene, grid=grid, placements=ranks)
    cells = _free_floor(scene, scene.placements[order[-1]].at, {place.at for place in placements}, len(added))
    for index, cell in zip(added, cells, strict=True):
        placements[index] = structs.replace(placements[index], at=cell)
    return replace(scene, placements=tuple(placements))


def _free_floor(scene: Scene, near: Cell, taken: set[Cell], count: int) -> list[Cell]:
    """The nearest cells of plain floor that are not taken."""
    free = (cell for cell in scene.grid.spread(near, lambda cell: True) if cell not in taken)
    cells = list(islice((cell for cell in free if scene.grid.open[cell] == FLOOR), count))
    if len(cells) < count:
        raise ScatheError(f"the map of {scene.name} has no room for {count} more")
    return cells
