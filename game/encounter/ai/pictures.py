"""A picture is a rough description of a fighter, from which the AI can build a copy to try an attack on.

It leaves out details on purpose. The same picture then comes up in many moments of many fights, and so the result of a
trial can be cached and used again.
"""

import hashlib
import math
from collections.abc import Iterable
from copy import copy, deepcopy
from functools import lru_cache, partial
from typing import Any, NamedTuple

from msgspec.structs import asdict

from scathe import (
    Armour,
    Attributes,
    Chilled,
    Combat,
    Health,
    Piece,
    Ward,
)
from scathe.components import Injury
from scathe.components.limits import MAX_NUMBER
from scathe.game.encounter import internals
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play.held import start_with_status, timers_by_name, timers_of
from scathe.game.encounter.scratch import Setup, is_custom, set_up_newcomer
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Creature

# Each status, with its stacks.
Statuses = tuple[tuple[str, int], ...]

# A struct's fields as (name, value). A frozenset caches its hash, which helps as pictures are hashed many times a go.
_Fields = frozenset[tuple[str, Any]]


_HEALTH_STEPS = 20
_HIT_POINTS = frozenset(("hp", "max_hp"))


class _Keyed(str):
    """Lets an unhashable `value` be part of a cache key. The string is a digest of a full description of the value."""

    value: Any


def _keyed(text: str, value: object) -> _Keyed:
    keyed = _Keyed(hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest())
    keyed.value = value
    return keyed


class Picture(NamedTuple):
    """It leaves out injuries, the times of statuses, where the fighter stands, and as a rule its hit points."""

    kind: _Keyed
    armour: tuple[_Fields, ...] = ()
    statuses: Statuses = ()
    ward: int = 0
    # The fighter's components that are the game's own. If None, it has those that `setup` gives a new fighter.
    custom: _Keyed | None = None
    # Its hit points in twentieths, where a trigger or an effect depends on them. Otherwise 0.
    health: int = 0
    # For each ability, status or item that is a shield and has been used, its name and how much it has absorbed.
    absorbed: tuple[tuple[str, float], ...] = ()
    # Those of its attributes that a formula may read, without their bonuses.
    attributes: tuple[tuple[str, float], ...] = ()
    # By name, as `absorbed` is: the charges left where some are spent, and the size of each shield that was rolled.
    charges: tuple[tuple[str, int], ...] = ()
    shields: tuple[tuple[str, float], ...] = ()
    # Its exact hit points and their maximum, where a trigger waits for its fall.
    hit_points: tuple[float, float] | None = None

    @property
    def creature(self) -> Creature:
        creature: Creature = self.kind.value
        return creature


@lru_cache(maxsize=1024)
def kind_of(creature: Creature) -> _Keyed:
    """A cache key for a creature and its rules. It goes by value, since a lab worker gets new objects in each batch."""
    kit = kit_of(creature)
    made_of = creature.rules.plain(), creature.written, kit.actions, kit.borrowed, kit.items, creature.armour().pieces
    return _keyed(repr(made_of), creature)


def picture_of(field: Field, fighter: Fighter) -> Picture:
    picture = _remembered(field, fighter)
    if not field.reads and not field.setup:
        return picture
    entity, names = field.entities[fighter.id], field.reads - _HIT_POINTS
    if field.setup:  # a game's steps may read any of them
        names = names.union(vars(field.get(fighter.id, Attributes) or Attributes()))
    values = ((name, internals.own_attribute(field.engine, entity, name)) for name in sorted(names))
    picture = picture._replace(attributes=tuple((name, value) for name, value in values if value is not None))
    return with_health(field, fighter, picture) if field.reads & _HIT_POINTS else picture


def _remembered(field: Field, fighter: Fighter) -> Picture:
    """The part of a picture that changes only with an event."""
    picture: Picture | None = field.pictures.get(fighter.id)
    if picture is None:
        store, entity = field.world.store, field.entities[fighter.id]
        armour, ward = store.get(entity, Armour), store.get(entity, Ward)
        picture = Picture(
            kind_of(field.creatures[fighter.id]),
            tuple([_coarse(piece) for piece in armour.pieces if piece.points]) if armour else (),
            statuses_of(field.engine, entity),
            ward.level if ward else 0,
            _custom(field.custom(fighter.id)) if field.setup else None,
        )
        minds = _minds(field.creatures[fighter.id], picture.statuses)
        if minds.timers:
            timers = timers_of(field, fighter.id).items()
            picture = picture._replace(
                absorbed=tuple((name, timer.absorbed) for name, timer in timers if timer.absorbed),
                charges=tuple((name, timer.charges) for name, timer in timers if timer.charges is not None),
                shields=tuple((name, timer.shield) for name, timer in timers if timer.shield is not None),
            )
        if minds.fall and (health := store.get(entity, Health)) and health.hp:
            picture = picture._replace(hit_points=(health.hp, health.max_hp))
        if minds.share:
            picture = with_health(field, fighter, picture)
        if not (minds.share or minds.fall or minds.stacks):
            field.pictures[fighter.id] = picture
    return picture


@lru_cache(maxsize=1024)
def spent_shields(creature: Creature) -> tuple[tuple[str, float], ...]:
    """`Picture.absorbed` for a creature that has used up every ability and item that absorbs damage."""
    components = {type(one): one for one in creature.components()}
    return tuple((name, MAX_NUMBER) for name in timers_by_name(components.get))


def with_health(field: Field, fighter: Fighter, picture: Picture) -> Picture:
    return picture._replace(health=max(1, math.floor(min(1, field.health_share(fighter.id)) * _HEALTH_STEPS)))


class _Minds(NamedTuple):
    """What more a picture has to show. All but `timers` can change with no event, so that picture is not kept."""

    # Whether anything that it holds is a shield or has charges.
    timers: bool
    # Whether a trigger depends on the share of hit points that is left, and whether one waits for the holder's fall.
    share: bool
    fall: bool
    # Whether a status has stacks that run out one by one.
    stacks: bool


@lru_cache(maxsize=4096)
def _minds(creature: Creature, statuses: Statuses) -> _Minds:
    names = (*creature.entry.abilities, *(name for name, _ in statuses))
    held = [status.entry for status in map(creature.rules.find_status, names) if status]
    triggers = [trigger for entry in held for trigger in entry.triggers]
    triggers += (trigger for item in kit_of(creature).items for trigger in item.triggers)
    return _Minds(
        timers=bool(kit_of(creature).items) or any(entry.absorbs or entry.charges for entry in held),
        share=any(effect.below for trigger in triggers for effect in trigger.with_following),
        fall=any(trigger.when in ("falls", "would_fall") for trigger in triggers),
        stacks=any(entry.separate for entry in held),
    )


def statuses_of(combat: Combat, entity: int) -> Statuses:
    """An entity's statuses, with their stacks. Bleeding is left out, as it belongs to an injury."""
    if not (names := combat.statuses(entity)):
        return ()
    entries = {name: combat.rules.status(name).entry for name in names}
    stacking = (name for name, entry in entries.items() if entry.stacks > 1 or entry.separate)
    stacks = {name: combat.stacks(entity, name) for name in stacking}
    return tuple(sorted((name, stacks.get(name, 1)) for name in names if name != Injury.name))


def _coarse(piece: Piece) -> _Fields:
    """A piece of armour as if it had no wear. Points above 8 are rounded down by up to a third, so pictures repeat."""
    step = 1 << (int(piece.points).bit_length() - 2) if piece.points > 8 else 1
    points = piece.points // step * step
    fields = asdict(piece)
    fields.update(points=points, corroded=0, durability=piece.max_durability)
    if piece.numbers is not None:  # a Modifier cannot be hashed
        fields["numbers"] = _keyed(repr(piece.numbers), copy(piece.numbers))
    return _shared(frozenset(fields.items()))


def _piece(coarse: _Fields) -> Piece:
    """The inverse of `_coarse`."""
    fields = dict(coarse)
    if fields["numbers"] is not None:
        fields["numbers"] = copy(fields["numbers"].value)
    return Piece(**fields)


@lru_cache(maxsize=4096)
def _shared(fields: _Fields) -> _Fields:
    """Returns the same object for equal fields, because comparing an object with itself is quick."""
    return fields


def _custom(components: list[Any]) -> _Keyed:
    return _keyed(custom_state(components), deepcopy(components))


def custom_state(components: Iterable[Any]) -> str:
    """The game's own components as text to compare. It uses what pickle would store, as a repr may leave state out."""
    return repr(
        sorted(f"{type(one)} {id(type(one))} {one.__reduce_ex__(4)[1:3]}" for one in components if is_custom(one))
    )


def components_of(picture: Picture, setup: Setup | None) -> list[Any]:
    """A fighter that fits the picture."""
    body = picture.creature.components()
    if setup:
        body = set_up_newcomer(picture.creature.rules, setup, body)
    if picture.custom:
        body = [one for one in body if not is_custom(one)] + picture.custom.value
    components = [_health(picture, one.max_hp) if type(one) is Health else one for one in body]
    components = [one for one in components if type(one) is not Armour]
    if picture.armour:
        components.append(Armour(pieces=map(_piece, picture.armour)))
    if picture.attributes:
        own = next((vars(one) for one in components if type(one) is Attributes), {})
        components = [one for one in components if type(one) is not Attributes]
        components.append(Attributes(own | dict(picture.attributes)))
    if picture.ward:
        components.append(Ward(picture.ward))
    return components


def _health(picture: Picture, full: float) -> Health:
    """The copy's Health. If the picture has none, it is full but with twice the maximum, so that healing shows too."""
    if picture.health:
        return Health(min(full, math.ceil(full * picture.health / _HEALTH_STEPS)), full)
    return Health(full, 2 * full)


def give_statuses(combat: Combat, entity: int, picture: Picture, turns: int) -> None:
    """Give a copy the statuses in its picture, each for so many turns, and then its shields, charges and hit points."""
    for name, level in picture.statuses:
        if name == Chilled.name:
            combat.store.add(entity, Chilled(level))
        else:
            start_with_status(combat, entity, name, turns, level)
    absorbed, charges, shields = dict(picture.absorbed), dict(picture.charges), dict(picture.shields)
    for name, timer in timers_by_name(partial(combat.store.get, entity)).items():
        timer.absorbed, timer.charges = absorbed.get(name, 0), charges.get(name)
        timer.shield = shields.get(name, timer.shield)
    if picture.hit_points and (health := combat.store.get(entity, Health)):
        health.hp, health.max_hp = picture.hit_points
