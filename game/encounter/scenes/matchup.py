"""A fight in one line: `knight(weapon=flame sword) + cleric v 3 goblins`."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from msgspec import Struct, structs

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_TEXT, whole
from scathe.game.encounter.grid import FLOOR, WALL, Cell, Grid, grid_of
from scathe.game.encounter.scenes.overrides import as_typed, merged, override
from scathe.game.encounter.scenes.scene import MAX_FIGHTERS, Placement, Scene
from scathe.game.encounter.scenes.versus import VERSUS
from scathe.systems.data.bestiary import Bestiary

MAX_SIDES = 4
_AND = re.compile(r"[,+&]|(?<![^ )])and ")
_GROUP = re.compile(r"(?:([0-9]{1,9}) ?(?:[x\N{MULTIPLICATION SIGN}] )?)?([^()]+?) ?(?:\(([^()]*)\))?")
_EXAMPLE = "write it like 'knight v 3 goblin' or 'knight(weapon=axe, hp=40) + cleric v troll'"
# Cells from one front rank to the other. The usual is out of reach of one move, and within that of a bow.
DISTANCE, MAX_DISTANCE = 6, 60


class Group(Struct):
    count: int
    kind: str
    changes: dict[str, Any]


def parse_matchup(text: str, bestiary: Bestiary) -> Scene:
    """The sides face each other across an empty room. The first fighter is the player's."""
    if len(text) > MAX_TEXT:
        raise ScatheError(f"a matchup has at most {MAX_TEXT:,} characters")
    written = " ".join(text.split())
    sides = [parse_side(side, bestiary) for side in sides_of(written)]
    if not 2 <= len(sides) <= MAX_SIDES:
        raise ScatheError(f"a matchup has from 2 to {MAX_SIDES} sides; {_EXAMPLE}")
    return matchup_of(written, dict(zip(_names(sides), sides, strict=True)), bestiary)


def matchup_of(name: str, sides: dict[str, list[Group]], bestiary: Bestiary) -> Scene:
    if (count := sum(group.count for side in sides.values() for group in side)) > MAX_FIGHTERS:
        raise ScatheError(f"a fight has at most {MAX_FIGHTERS} fighters and objects, not {count:,}")
    placements: list[Placement] = []
    for side, groups in sides.items():
        if all(bestiary[group.kind].is_object for group in groups):
            raise ScatheError(f"{_names([groups])[0]} cannot fight: a side needs a creature")
        for group in (one for one in groups for _ in range(one.count)):
            placements.append(
                Placement(kind=group.kind, side=side, at=(0, 0), changes=group.changes, player=not placements)
            )
    return Scene(name, "", bestiary, *lined_up(placements, DISTANCE), distance=DISTANCE).fitted("bestiary")


def at_distance(scene: Scene, cells: int) -> Scene:
    """The matchup with its front ranks this far apart. At 1 they stand toe to toe."""
    cells = whole(cells, "a distance", 1, MAX_DISTANCE)
    if scene.distance is None:
        raise ScatheError(f"a distance is for a matchup, and {scene.name} has a map of its own")
    grid, placements = lined_up(scene.placements, cells)
    return replace(scene, grid=grid, placements=placements, distance=cells)


def lined_up(placements: Sequence[Placement], distance: int) -> tuple[Grid, tuple[Placement, ...]]:
    """A room for these fighters, and each of them in its place in the ranks of its side."""
    counts = Counter(place.side for place in placements)
    rows, stands = _room(list(counts.values()), distance)
    cells = dict(zip(counts, map(iter, stands), strict=True))
    return grid_of(rows), tuple(structs.replace(place, at=next(cells[place.side])) for place in placements)


def parse_side(text: str, bestiary: Bestiary) -> list[Group]:
    """`knight + 2 soldiers`."""
    return [parse_group(one, bestiary) for one in _split(" ".join(text.lower().split()), _AND)]


def side_text(scene: Scene, side: str) -> str:
    """One side as it would be typed, which `parse_side` reads back."""
    groups = []
    for (kind, changes), alike in groupby((one.kind, one.changes) for one in scene.placements if one.side == side):
        count, overrides = len(list(alike)), ", ".join(as_typed(changes))
        groups.append(f"{count} " * (count > 1) + kind + f"({overrides})" * bool(overrides))
    return " + ".join(groups)


def sides_of(text: str) -> list[str]:
    return _split(text.lower(), VERSUS)


def _split(text: str, by: re.Pattern[str]) -> list[str]:
    """Split wherever the pattern stands outside brackets."""
    masked = re.sub(r"\([^()]*\)", lambda found: f"({'_' * (len(found[0]) - 2)})", text)
    edges = [0, *(edge for found in by.finditer(masked) for edge in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def parse_group(text: str, bestiary: Bestiary) -> Group:
    found = _GROUP.fullmatch(text)
    if not found:
        raise ScatheError(
            f"{f'cannot read {shown(text)} in the matchup' if text else 'a fighter is missing'}; {_EXAMPLE}"
        )
    count, name = int(found[1] or 1), found[2]
    if (with_count := text.partition("(")[0].strip()) in bestiary:
        count, name = 1, with_count
    if not count:
        raise ScatheError(f"{shown(text)} is no one: a count starts at 1")
    changes: dict[str, Any] = {}
    for setting in filter(str.strip, (found[3] or "").split(",")):
        field, equals, value = setting.partition("=")
        if not equals or not value.strip():
            raise ScatheError(f"cannot read the override {shown(setting.strip())}; write it like hp=40")
        # Typed together, a damage holds whichever side of the weapon it stands.
        damage = {key: old for key, old in changes.items() if key == "damage"}
        changes = damage | merged(changes, override(field, value))
    return Group(count, bestiary.kind(name), changes)


def _names(sides: list[list[Group]]) -> list[str]:
    """A side is called by its kinds, and by its number too where two would be called the same."""
    names = [" + ".join(dict.fromkeys(group.kind for group in side))[:90] for side in sides]
    times = Counter(names)
    return [f"{name} (side {number})" if times[name] > 1 else name for number, name in enumerate(names, 1)]


def _room(counts: list[int], distance: int) -> tuple[tuple[str, ...], list[list[Cell]]]:
    """The sides stand in ranks on the west, east, north and south."""
    front = max(min(max(counts), 5), math.isqrt(2 * max(counts)))
    depth = math.ceil(max(counts) / front)
    crossed = len(counts) > 2
    if crossed:  # any nearer, and the ends of neighbouring ranks would meet
        distance = max(distance, 2 * (front // 2 + 2))
    west, east = distance // 2, distance - distance // 2
    mid_x = max(east, DISTANCE // 2) + depth + 1
    mid_y = mid_x if crossed else max(4, front // 2 + 2)
    stands = []
    for count, (dx, dy, reach) in zip(counts, ((-1, 0, west), (1, 0, east), (0, -1, west), (0, 1, east)), strict=False):
        cells = []
        for index in range(count):
            rank, file = divmod(index, front)
            back, aside = reach + rank, (file + 1) // 2 * (1 if file % 2 else -1)
            cells.append((mid_x + dx * back + abs(dy) * aside, mid_y + dy * back + abs(dx) * aside))
        stands.append(cells)
    edge, row = WALL * (2 * mid_x + 1), WALL + FLOOR * (2 * mid_x - 1) + WALL
    return (edge, *[row] * (2 * mid_y - 1), edge), stands
