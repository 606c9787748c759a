"""A coarse picture of a fighter: enough to try an attack on, and the same in many moments of many fights."""

import hashlib
from collections.abc import Iterable
from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import asdict

from scathe import Armour, Chilled, Combat, Health, Piece, Ward
from scathe.components import Injury
from scathe.game.encounter.field import Field, body_of
from scathe.game.encounter.scratch import Setup, is_custom, set_up_newcomer
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Creature

# Each status, with its level.
Statuses = tuple[tuple[str, int], ...]

# A frozenset works its hash out only once, and pictures are looked up many times a go.
_Fields = frozenset[tuple[str, Any]]


class _Keyed(str):
    """A value that cannot be hashed, under a text that says all of it."""

    value: Any


def _keyed(text: str, value: object) -> _Keyed:
    keyed = _Keyed(hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest())
    keyed.value = value
    return keyed


class Picture(NamedTuple):
    """It leaves out hit points, injuries, the times of statuses and where the fighter stands."""

    kind: _Keyed
    armour: tuple[_Fields, ...] = ()
    statuses: Statuses = ()
    ward: int = 0
    # Its components of the game's own. With None, it has those that `setup` gives a newcomer.
    custom: _Keyed | None = None

    @property
    def creature(self) -> Creature:
        creature: Creature = self.kind.value
        return creature


@lru_cache(maxsize=1024)
def kind_of(creature: Creature) -> _Keyed:
    """Equal for equal creatures under equal rules, as a worker gets with each batch of fights."""
    made_of = creature.rules.plain(), creature.entry, creature.arms, creature.aids
    return _keyed(repr(made_of), creature)


def picture_of(field: Field, fighter: Fighter) -> Picture:
    picture: Picture | None = field.pictures.get(fighter.id)
    if picture is None:
        store, entity = field.world.store, field.entities[fighter.id]
        armour, ward = store.get(entity, Armour), store.get(entity, Ward)
        picture = field.pictures[fighter.id] = Picture(
            kind_of(field.creatures[fighter.id]),
            tuple([_coarse(piece) for piece in armour.pieces if piece.points]) if armour else (),
            statuses_of(field.engine, entity),
            ward.level if ward else 0,
            _custom(field.custom(fighter.id)) if field.setup else None,
        )
    return picture


def statuses_of(combat: Combat, entity: int) -> Statuses:
    """Bleeding belongs to an injury, and changes no choice."""
    if not (names := combat.statuses(entity)):
        return ()
    chilled = combat.store.get(entity, Chilled)
    return tuple(sorted((n, chilled.level if chilled and n == Chilled.name else 1) for n in names if n != Injury.name))


def _coarse(piece: Piece) -> _Fields:
    """Whole but for its points, which above 8 are rounded down by up to a third."""
    step = 1 << (int(piece.points).bit_length() - 2) if piece.points > 8 else 1
    points = piece.points // step * step
    fields = asdict(piece)
    fields.update(points=points, corroded=0, durability=piece.max_durability)
    return _shared(frozenset(fields.items()))


@lru_cache(maxsize=4096)
def _shared(fields: _Fields) -> _Fields:
    """One object for all that are equal, since those compare at once."""
    return fields


def _custom(components: list[Any]) -> _Keyed:
    return _keyed(custom_state(components), deepcopy(components))


def custom_state(components: Iterable[Any]) -> str:
    """The game's own components as text. What pickle would store says all of one, even where its repr does not."""
    return repr(
        sorted(f"{type(one)} {id(type(one))} {one.__reduce_ex__(4)[1:3]}" for one in components if is_custom(one))
    )


def components_of(picture: Picture, setup: Setup | None) -> list[Any]:
    """A fighter that fits the picture. It has its full hit points, and room to gain as many again."""
    body = body_of(picture.creature)
    if setup:
        body = set_up_newcomer(picture.creature.rules, setup, body)
    if picture.custom:
        body = [one for one in body if not is_custom(one)] + picture.custom.value
    components = [Health(one.max_hp, 2 * one.max_hp) if type(one) is Health else one for one in body]
    components = [one for one in components if type(one) is not Armour]
    if picture.armour:
        components.append(Armour(pieces=[Piece(**dict(fields)) for fields in picture.armour]))
    if picture.ward:
        components.append(Ward(picture.ward))
    return components


def give_statuses(combat: Combat, entity: int, picture: Picture, turns: int) -> None:
    for name, level in picture.statuses:
        if name == Chilled.name:
            combat.store.add(entity, Chilled(level))
        else:
            combat.afflict(entity, name, turns=turns)
