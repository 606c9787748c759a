"""A fight as it stands, as a Scene to start others from."""

import dataclasses
import math
from collections.abc import Iterator
from copy import copy
from typing import Any, TypeVar

from msgspec.structs import replace

from scathe.components import (
    Age,
    Armour,
    Attributes,
    Chilled,
    Condition,
    Conditions,
    Dead,
    Durability,
    Dying,
    Health,
    Injury,
    Sanity,
    Ward,
    Wound,
)
from scathe.components.decimals import exact, plain
from scathe.components.statuses import MICROS, Mark
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play import cooldowns
from scathe.game.encounter.play.held import timers_of
from scathe.game.encounter.scenes.goals import Goal
from scathe.game.encounter.scenes.overrides import merged
from scathe.game.encounter.scenes.scene import Placement, Scene
from scathe.game.encounter.state import TURN, Fighter

C = TypeVar("C")
# A scene gives every status a time, so one that lasts until it is cured gets more turns than any fight has.
_FOR_GOOD = 1_000_000


def present_scene(field: Field, name: str = "sandbox") -> Scene:
    """Who stands where now, with their gear, harm, statuses and spent uses. Times are rounded to whole turns.

    The dead are left out, unless a friend could still raise them. So are the goals that no longer fit.
    """
    kept = [one for one in field.fighters if one.state not in ("dead", "destroyed") or _may_rise(field, one)]
    scene = Scene(name, "", field.bestiary, field.grid, tuple(_placement(field, one) for one in kept))
    names = {one.id: called for one, called in zip(kept, scene.names, strict=True)}
    by_entity = {field.entities[id]: called for id, called in names.items() if scene.names.count(called) == 1}
    placements = zip(kept, scene.placements, strict=True)
    given = tuple(replace(place, givers=_givers(field, one, by_entity)) for one, place in placements)
    scene, goals = dataclasses.replace(scene, placements=given), _goals(field, names)
    return dataclasses.replace(scene, goals=tuple(goal for goal in goals if not any(scene.faults_in(goal))))


def _givers(field: Field, fighter: Fighter, names: dict[int, str]) -> dict[str, str]:
    """Of the statuses that end with their giver. `names` is by entity."""
    return {
        name: names[timer.source]
        for name, timer in timers_of(field, fighter.id).items()
        if isinstance(timer, Condition) and timer.source in names
        if field.rules.status(timer.name).entry.ends_with_giver
    }


def _goals(field: Field, names: dict[int, str]) -> Iterator[Goal]:
    """With the turns that are still to be lasted, and the names that the fighters have in the new scene."""
    for goal, id in field.scene.named_by_goals:
        if goal.survive:
            yield replace(goal, survive=max(1, goal.survive - field.state.now // TURN))
        elif not id or id in names:
            yield replace(goal, **{goal.named[0]: names.get(id, "")})


def _may_rise(field: Field, dead: Fighter) -> bool:
    friends = (one for one in field.fighters if one.side == dead.side and one.state in ("standing", "dying"))
    return any(
        aid.raises
        and field.uses_left(friend.id, name) != 0
        and field.scratch([dead.id]).resurrect(field.entity(dead.id), max(0, int(field.number(friend.id, aid.raises))))
        for friend in friends
        for name, aid in kit_of(field.creatures[friend.id]).aids.items()
    )


def _placement(field: Field, fighter: Fighter) -> Placement:
    return Placement(
        kind=fighter.kind,
        side=fighter.side,
        name="" if fighter.name == fighter.kind else fighter.name,
        player=fighter.player,
        lurks=fighter.lurks,
        changes=merged(fighter.changes, _changes(field, fighter)),
        used=field.used(fighter.id),
        waiting=cooldowns.turns_until_due(field, fighter),
        at=fighter.at,
        **_armour(field, fighter),
        **_harm(field, fighter.id),
        **_statuses(field, fighter),
    )


def _changes(field: Field, fighter: Fighter) -> dict[str, Any]:
    """The fields of its entry that this fight has given other values."""
    creature, age = field.creatures[fighter.id], field.get(fighter.id, Age)
    changes: dict[str, Any] = {} if fighter.rolled_hp is None else {"hp": fighter.rolled_hp}
    if age and age.years != creature.entry.age:
        changes["age"] = age.years
    now, own = vars(field.get(fighter.id, Attributes) or Attributes()), creature.entry.attributes
    if attributes := {name: value for name, value in now.items() if value != own.get(name)}:
        changes["attributes"] = attributes
    return changes


def _fresh(field: Field, id: int, kind: type[C]) -> C | None:
    """A component as the fighter began with it."""
    components = field.creatures[id].components(field.fighter(id).rolled_hp)
    return next((one for one in components if isinstance(one, kind)), None)


def _armour(field: Field, fighter: Fighter) -> dict[str, Any]:
    creature, armour = field.creatures[fighter.id], field.get(fighter.id, Armour) or Armour()
    own = _fresh(field, fighter.id, Armour) or Armour()
    fields: dict[str, Any] = {} if fighter.pack == creature.pack() else {"packed": tuple(map(copy, fighter.pack))}
    if armour == own:
        return fields
    if armour.points < own.points:
        own.points = armour.points
    return fields | ({"armour_left": armour.points} if armour == own else {"worn": tuple(map(copy, armour.pieces))})


def _harm(field: Field, id: int) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    turn = field.rules.settings.seconds_per_turn * MICROS
    health, usual = field.get(id, Health), _fresh(field, id, Health)
    if health and health.hp < (usual or health).max_hp:
        fields["hp_left"] = health.hp
    if (durability := field.get(id, Durability)) and 0 < durability.points < durability.max_points:
        fields["durability_left"] = durability.points
    if sanity := field.get(id, Sanity):
        fields["sanity_left"] = sanity.points
    if (dying := field.get(id, Dying)) and dying.left:
        fields["dying"] = math.ceil(dying.left / turn)
    if dead := field.get(id, Dead):
        fields |= {"hp_left": 0, "dead": int(dead.elapsed // turn)}
    injuries: dict[str, tuple[Mark, ...]] = {}
    for injury in (field.get(id, Wound) or Wound()).injuries:
        injuries[injury.part] = (*injuries.get(injury.part, ()), injury.mark)
    return fields | {"injuries": injuries}


def _statuses(field: Field, fighter: Fighter) -> dict[str, Any]:
    # These have fields of their own, or come from the ground.
    skipped = (Chilled.name, Injury.name, field.grid.tiles[fighter.at].status)
    entity = field.entities[fighter.id]
    left, turn = field.combat.statuses(entity), field.rules.settings.seconds_per_turn
    chilled, ward = field.get(fighter.id, Chilled), field.get(fighter.id, Ward)
    conditions = (field.get(fighter.id, Conditions) or Conditions()).active
    timers = timers_of(field, fighter.id)
    turns = {
        status: _FOR_GOOD if seconds is None else min(_FOR_GOOD, math.ceil(seconds / turn))
        for status, seconds in left.items()
        if seconds != 0 and status not in skipped
    }
    return {
        "statuses": turns,
        "stacks": {
            one.name: stacks
            for one in conditions
            if one.name in turns and (stacks := field.engine.stacks(entity, one.name)) > 1
        },
        "absorbed": {
            one.name: one.absorbed for one in conditions if one.absorbed and one.shield is None and one.name in turns
        },
        "shields": {
            name: plain(max(0, exact(one.shield - one.absorbed)))
            for name, one in timers.items()
            if one.shield is not None
        },
        "charges": {name: one.charges for name, one in timers.items() if one.charges is not None},
        "ticks": {one.name: one.damage for one in conditions if one.damage is not None},
        "chill": chilled.level if chilled else None,
        "ward": ward.level if ward else 0,
    }
