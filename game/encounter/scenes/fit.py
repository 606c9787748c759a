"""Refusing an area that is too large for its map."""

from collections.abc import Iterable
from pathlib import Path

from scathe.components import FileError
from scathe.components.names import tidy
from scathe.game.encounter.kit import area_of, kit_of
from scathe.game.encounter.scenes.versus import is_matchup
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.data.files import read_toml
from scathe.systems.data.gear import Area

# A matchup's room is only as large as its fighters need, so it allows any area up to 120 feet.
_LARGEST_IN_A_MATCHUP = 24


def check_areas(scene: str, size: tuple[int, int], bestiary: Bestiary, cast: Iterable[Creature], source: str) -> None:
    """`source` is blamed for an area that no data file has. A shipped area fits anywhere, since no user wrote it."""
    most, limit = max(size), f"the map of {scene}, which is {size[0]} by {size[1]} cells"
    if is_matchup(scene):
        most = max(most, _LARGEST_IN_A_MATCHUP)
        limit = f"the map of this matchup allows, which is {most} cells"
    areas = {name: area_of(arm) for one in cast for name, arm in kit_of(one).arms.items()}
    large = {name: area for name, area in areas.items() if area and area.size > most}
    problems = []
    for name, area in large.items():
        shipped = Bestiary.load().data.arms.get(name)
        if shipped is None or Area.parse(shipped.area) != area:
            table = "weapons" if name in bestiary.data.weapons else "spells"
            place, written = (table, name, "area"), bestiary.data.arms[name].area
            file = next((one for one in reversed(bestiary.files) if _says(one, place, written)), source)
            problems.append(f"{file}: {'.'.join(place)}: {area} is larger than {limit}")
    if problems:
        raise FileError(problems)


def _says(file: Path, place: tuple[str, ...], written: str) -> bool:
    found = read_toml(file) if file.suffix.lower() == ".toml" else None
    for key in place:
        found = {tidy(name): value for name, value in found.items()}.get(key) if isinstance(found, dict) else None
    return isinstance(found, str) and tidy(found) == tidy(written)
