"""The game's own components, and the questions that it asks of them."""

from dataclasses import dataclass

import esper

Cell = tuple[int, int]


@dataclass
class Stats:
    hp: int = 0
    max_hp: int = 0
    mana: int = 0
    max_mana: int = 0
    level: int = 1
    strength: int = 0
    magic: int = 0


@dataclass
class Position:
    x: int
    y: int


@dataclass(frozen=True)
class Kind:
    """What an entity is. All but the name are the `own` fields of dungeon.toml."""

    name: str
    glyph: str = "?"
    about: str = ""
    depth: int | None = None
    xp: int = 0


@dataclass
class Loot:
    """It can be picked up. In the pack it has a key, and no Position."""

    key: str = ""


@dataclass
class Sheet:
    """What the screen shows of a fighter besides its Stats."""

    strength: float
    statuses: list[str]
    # Why each one is not ready, or empty text.
    spells: dict[str, str]
    # Things in the pack.
    equipped: list[int]


def stats(entity: int) -> Stats:
    return esper.component_for_entity(entity, Stats)


def kind(entity: int) -> Kind:
    return esper.component_for_entity(entity, Kind)


def the(entity: int) -> str:
    return f"the {kind(entity).name}"


def cell(entity: int) -> Cell:
    at = esper.component_for_entity(entity, Position)
    return at.x, at.y


def steps(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def fighters() -> dict[Cell, int]:
    """Oldest first, which is the order of their turns."""
    return {cell(entity): entity for entity in sorted(entity for entity, _ in esper.get_component(Stats))}


def caught(actor: int, foe: int | None, reach: int, radius: int = 0) -> list[int]:
    """The fighters within so many steps of the foe, or no one if the foe is out of the actor's reach."""
    if foe is None or steps(cell(actor), cell(foe)) > reach:
        return []
    return [entity for at, entity in fighters().items() if steps(at, cell(foe)) <= radius]
