"""A profile is a rough description of a fighter, from which the AI can build a copy to try an action on.

It leaves out details on purpose. The same profile then comes up in many moments of many fights, and so the result of a
trial can be cached and used again.
"""

import math
from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from scathe import Armour, Attributes, Burning, Chilled, Combat, Conditions, Dead, Dying, Health, Piece, Ward, Wound
from scathe.components import Injury, Modifier
from scathe.components.limits import MAX_NUMBER
from scathe.game.encounter import internals
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import Key, creature_with, kit_of
from scathe.game.encounter.play.held import start_with_status, timers_by_name, timers_of
from scathe.game.encounter.scratch import Setup, is_custom, set_up_newcomer
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.surroundings import SUPPLIED
from scathe.systems.data.creature import Creature

# Each status, with its stacks.
Statuses = tuple[tuple[str, int], ...]
ByName = tuple[tuple[str, float], ...]
_HEALTH_STEPS = 20
_HIT_POINTS = frozenset(("hp", "max_hp"))


class Profile(Struct, frozen=True, cache_hash=True, dict=True):
    """It leaves out injuries, the times of statuses, where the fighter stands, and as a rule its hit points."""

    kind: Key
    armour: tuple[Key, ...] = ()
    statuses: Statuses = ()
    ward: int = 0
    # "dying" or "dead", for one who has fallen.
    fallen: str = ""
    # The fighter's components that are the game's own. If None, it has those that `setup` gives a new fighter.
    custom: Key | None = None
    # Those of its attributes that a formula may read, without their bonuses.
    attributes: ByName = ()
    # Its hit points in twentieths, where a trigger or an effect depends on them. Otherwise 0.
    health: int = 0
    # Its hit points and their maximum, where a trigger waits for its fall.
    hit_points: tuple[float, float] | None = None
    # For its abilities, statuses and items: what each has absorbed, its charges left, and the size of its shield.
    absorbed: ByName = ()
    charges: tuple[tuple[str, int], ...] = ()
    shields: ByName = ()

    @property
    def creature(self) -> Creature:
        creature: Creature = self.kind.value
        return creature

    @cached_property
    def unprotected(self) -> "Profile":
        """Without its ward and plain armour. Unless it is attacked, they would only mean more trials."""
        return replace(self, armour=tuple(piece for piece in self.armour if piece.value.numbers), ward=0)

    @cached_property
    def baseline(self) -> "Profile":
        """As it is for most of a long fight: no statuses, and its shields and any pool of armour used up."""
        components = {type(one): one for one in self.creature.components()}
        return Profile(
            self.kind,
            () if self.creature.rules.settings.armour.works_as == "pool" else self.armour,
            custom=self.custom,
            attributes=tuple(one for one in self.attributes if one[0] not in SUPPLIED),
            absorbed=tuple((name, MAX_NUMBER) for name in timers_by_name(components.get)),
            charges=tuple((name, left) for name, left in self.charges if not left),
        )


@lru_cache(maxsize=50_000)
def _interned(profile: Profile) -> Profile:
    """One object for all equal profiles, so that they share their cached properties and compare quickly."""
    return profile


@lru_cache(maxsize=1024)
def kind_of(creature: Creature) -> Key:
    """A cache key for a creature and its rules. It goes by value, since a lab worker gets new objects in each batch."""
    kit, hp = kit_of(creature), creature.written.hp
    # Creatures that differ only a little in their hit points share their trials, unless something may read those.
    if isinstance(hp, int | float) and not kit.reads & _HIT_POINTS and not _details_needed(creature, ()).health:
        creature = creature_with(creature, replace(creature.written, hp=_rounded(hp, math.ceil)), creature.actions)
    made_of = creature.rules.plain(), creature.written, kit.actions, kit.borrowed, kit.items, creature.armour().pieces
    return Key.of(creature, repr(made_of))


@lru_cache(maxsize=1024)
def typical(creature: Creature) -> Profile:
    """The baseline of any creature of this kind."""
    return _interned(Profile(kind_of(creature), rough_armour(creature.armour().pieces)).baseline)


def profile_of(field: Field, fighter: Fighter) -> Profile:
    profile: Profile = field.profiles.get(fighter.id) or _describe(field, fighter)
    if not field.reads and not field.setup:
        return profile
    # Attributes and hit points change with no event, so they are read afresh.
    names = field.reads - _HIT_POINTS
    if field.setup:  # a game's steps may read any of them
        names = names.union(vars(field.get(fighter.id, Attributes) or Attributes()))
    entity = field.entities[fighter.id]
    values = ((name, internals.own_attribute(field.engine, entity, name)) for name in sorted(names))
    profile = _interned(replace(profile, attributes=tuple(one for one in values if one[1] is not None)))
    return with_health(field, fighter, profile) if field.reads & _HIT_POINTS else profile


def with_health(field: Field, fighter: Fighter, profile: Profile) -> Profile:
    steps = math.floor(min(1, field.health_share(fighter.id)) * _HEALTH_STEPS)
    return _interned(replace(profile, health=max(1, steps)))


def _describe(field: Field, fighter: Fighter) -> Profile:
    """The field keeps the profile until an event changes the fighter, unless it could change with none."""
    get, entity, creature = field.world.store.get, field.entities[fighter.id], field.creatures[fighter.id]
    armour, ward = get(entity, Armour), get(entity, Ward)
    profile = Profile(
        kind_of(creature),
        rough_armour(armour.pieces) if armour else (),
        statuses_of(field.engine, entity),
        ward.level if ward else 0,
        fighter.state if fighter.state in ("dying", "dead") else "",
    )
    if field.setup:
        custom = field.custom(fighter.id)
        profile = replace(profile, custom=Key.of(deepcopy(custom), custom_state(custom)))
    needs = _details_needed(profile.creature, profile.statuses)
    if needs.timers:
        timers = timers_of(field, fighter.id).items()
        profile = replace(
            profile,
            absorbed=tuple((name, timer.absorbed) for name, timer in timers if timer.absorbed),
            charges=tuple((name, timer.charges) for name, timer in timers if timer.charges is not None),
            shields=tuple((name, timer.shield) for name, timer in timers if timer.shield is not None),
        )
    if needs.hit_points and (health := get(entity, Health)) and health.hp:
        profile = replace(profile, hit_points=(_rounded(health.hp), health.max_hp))
    profile = with_health(field, fighter, profile) if needs.health else _interned(profile)
    if not (needs.health or needs.hit_points or needs.stacks):
        field.profiles[fighter.id] = profile
    return profile


class _Details(NamedTuple):
    """Which of a profile's optional details matter to a fighter."""

    # It holds a shield, or something with charges.
    timers: bool
    # A trigger depends on the share of its hit points that is left.
    health: bool
    # A trigger waits for its fall.
    hit_points: bool
    # A status has stacks that run out one by one.
    stacks: bool


@lru_cache(maxsize=4096)
def _details_needed(creature: Creature, statuses: Statuses) -> _Details:
    names = (*creature.entry.abilities, *(name for name, _ in statuses))
    held = [status.entry for status in map(creature.rules.find_status, names) if status]
    triggers = [trigger for entry in held for trigger in entry.triggers] + kit_of(creature).item_triggers
    may_fire = [trigger for trigger in triggers if set(names).isdisjoint(trigger.unless)]
    return _Details(
        timers=bool(kit_of(creature).items) or any(entry.absorbs or entry.charges for entry in held),
        health=any(effect.below for trigger in may_fire for effect in trigger.with_following),
        hit_points=any(trigger.when in ("falls", "would_fall") for trigger in triggers),
        stacks=any(entry.separate for entry in held),
    )


def statuses_of(combat: Combat, entity: int) -> Statuses:
    """Bleeding is left out, as it belongs to an injury."""
    get = combat.context.get
    if get(entity, Conditions) is None and get(entity, Burning) is None and get(entity, Chilled) is None:
        return ()
    return tuple(sorted([one for one in internals.stacks_by_status(combat, entity) if one[0] != Injury.name]))


def _rounded(points: float, to_whole: Callable[[float], int] = math.floor) -> float:
    """Above 8, rounded to one of 12, 16, 24, 32 and so on, so that profiles repeat."""
    step = 1 << max(0, int(points).bit_length() - 2)
    return points if points <= 8 else min(MAX_NUMBER, to_whole(points / step) * step)


def rough_armour(pieces: Iterable[Piece]) -> tuple[Key, ...]:
    """The unbroken pieces, with their points rounded and no other wear."""
    fields = [map(_hashable, astuple(one)) if one.numbers else astuple(one) for one in pieces if one.points]
    return tuple([_rough_piece(*values) for values in fields])


def _hashable(field: object) -> object:
    return Key.of(copy(field), repr(field)) if isinstance(field, Modifier) else field


@lru_cache(maxsize=4096)
def _rough_piece(*values: Any) -> Key:
    fields = dict(zip(Piece.__struct_fields__, values, strict=True))
    fields.update(points=_rounded(fields["points"]), corroded=0, durability=fields["max_durability"])
    return Key.of(Piece(**fields | {"numbers": fields["numbers"] and fields["numbers"].value}), repr(fields))


def custom_state(components: Iterable[Any]) -> str:
    """The game's own components as text to compare. It uses what pickle would store, as a repr may leave state out."""
    return repr(
        sorted(f"{type(one)} {id(type(one))} {one.__reduce_ex__(4)[1:3]}" for one in components if is_custom(one))
    )


def components_of(profile: Profile, setup: Setup | None) -> list[Any]:
    """A fighter that fits the profile, but for what `give_statuses` adds."""
    body = profile.creature.components()
    if setup:
        body = set_up_newcomer(profile.creature.rules, setup, body)
    if profile.custom:
        body = [one for one in body if not is_custom(one)] + profile.custom.value
    found = {type(one): one for one in body if type(one) is not Armour}
    if Health in found:
        found[Health] = _health(profile, found[Health].max_hp)
    if profile.armour:
        found[Armour] = Armour(pieces=(deepcopy(piece.value) for piece in profile.armour))
    if profile.attributes:
        found[Attributes] = Attributes(vars(found.get(Attributes, Attributes())) | dict(profile.attributes))
    if profile.ward:
        found[Ward] = Ward(profile.ward)
    if profile.fallen:
        found |= {Dying: Dying()} if profile.fallen == "dying" else {Dead: Dead()}
    return list(found.values())


def _health(profile: Profile, full: float) -> Health:
    """If the profile has none, the copy is full but with twice the maximum, so that healing shows too."""
    if profile.fallen:
        return Health(0, full)
    if profile.health:
        return Health(min(full, math.ceil(full * profile.health / _HEALTH_STEPS)), full)
    return Health(full, 2 * full)


def give_statuses(combat: Combat, entity: int, profile: Profile, turns: int) -> None:
    """Give a copy the statuses in its profile, each for so many turns, and then its shields, charges and hit points."""
    for name, stacks in profile.statuses:
        if name == Chilled.name:
            combat.store.add(entity, Chilled(stacks))
        elif name == Injury.name:
            combat.store.add(entity, Wound([Injury(part, "bleeding") for part in combat.parts(entity)[:1] * stacks]))
        else:
            start_with_status(combat, entity, name, turns, stacks)
    absorbed, charges, shields = dict(profile.absorbed), dict(profile.charges), dict(profile.shields)
    for name, timer in timers_by_name(partial(combat.store.get, entity)).items():
        timer.absorbed, timer.charges = absorbed.get(name, 0), charges.get(name)
        timer.shield = shields.get(name, timer.shield)
    if profile.hit_points and (health := combat.store.get(entity, Health)):
        health.hp, health.max_hp = profile.hit_points
