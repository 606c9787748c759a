"""Refusing an area that is too large for its map."""

from collections.abc import Iterable
from pathlib import Path

from scathe.components import FileError
from scathe.components.names import tidy
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.data.files import read_toml
from scathe.systems.data.gear import Area


def check_areas(bestiary: Bestiary, creatures: Iterable[Creature], most: int, limit: str, scenario: str = "") -> None:
    """`limit` says in words what allows only so many cells. A shipped area fits anywhere, since no user wrote it."""
    large = {arm.name: arm.area for one in creatures for arm in one.arms.values() if arm.area and arm.area.size > most}
    problems = []
    for name, area in large.items():
        shipped = Bestiary.load().data.arms.get(name)
        if shipped is None or Area.parse(shipped.area) != area:
            table = "weapons" if name in bestiary.data.weapons else "spells"
            file = next((one for one in reversed(bestiary.files) if _has(one, table, name)), scenario or "bestiary")
            problems.append(f"{file}: {table}.{name}.area: {area} is larger than {limit}")
    if problems:
        raise FileError(problems)


def _has(file: Path, table: str, name: str) -> bool:
    tables = read_toml(file) if file.suffix.lower() == ".toml" else {}
    return any(tidy(key) == table and name in map(tidy, entries) for key, entries in tables.items())
