"""Changing who is in a scene: how many there are of a fighter, and who the opponent is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from scathe.components import ScatheError
from scathe.components.limits import whole
from scathe.game.encounter import MAX_FIGHTERS, Cell, Grid, Placement, Scene, parse_matchup
from scathe.game.encounter.grid import FLOOR
from scathe.game.encounter.scenes.matchup import parse_group
from scathe.systems.data.bestiary import Bestiary

# In a path, the second side.
OPPONENT = "opponent"


def chosen(scene: Scene, who: str) -> set[int]:
    if who == OPPONENT and who not in scene.named:
        if len(scene.sides) != 2:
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
    is_matchup = _room(scene.placements) == (scene.grid, [place.at for place in scene.placements])
    if is_matchup and (room := _room(placements)):
        grid, cells = room
        return replace(scene, grid=grid, placements=tuple(map(_moved, placements, cells)))
    taken, grid = {place.at for place in placements}, scene.grid
    near = grid.spread(scene.placements[order[-1]].at, lambda cell: True)
    free = (cell for cell in near if cell not in taken and grid.open[cell] == FLOOR)
    for index in added:
        if (cell := next(free, None)) is None:
            raise ScatheError(f"the map of {scene.name} has no room for {len(group)} of {group[0].kind}")
        placements[index] = _moved(placements[index], cell)
    return replace(scene, placements=tuple(placements))


def _moved(place: Placement, cell: Cell) -> Placement:
    return structs.replace(place, at=cell)


def _room(placements: Sequence[Placement]) -> tuple[Grid, list[Cell]] | None:
    """Where a matchup with sides of these sizes would stand."""
    counts = Counter(place.side for place in placements).values()
    try:
        room = parse_matchup(" v ".join(f"{count} goblin" for count in counts), Bestiary.load())
    except ScatheError:
        return None
    return room.grid, [place.at for place in room.placements]
