"""Putting a scene's fighters on its map."""

from copy import copy
from functools import partial
from typing import Any

from scathe.components import Armour, Chilled, Conditions, Dead, Durability, Dying, Health, Injury, Sanity, Ward, Wound
from scathe.components.statuses import MICROS
from scathe.game.encounter import internals
from scathe.game.encounter.commands import Remove
from scathe.game.encounter.field import Field
from scathe.game.encounter.play import cooldowns, edits, held, terrain
from scathe.game.encounter.scenes.scene import Placement, Scene, Veteran
from scathe.game.encounter.state import TURN, Fighter, State
from scathe.game.encounter.tiles import TILES


def set_out(field: Field, scene: Scene) -> None:
    field.reset(scene.bestiary, scene.grid, State())
    rolled = (one.rolled_hp for one in scene.veterans)
    for place, creature, name in zip(scene.placements, scene.creatures, scene.names, strict=True):
        side = "" if creature.is_object else place.side
        role: dict[str, Any] = {
            "player": place.player and not creature.is_object,
            "lurks": place.lurks,
            "changes": place.changes,
            "rolled_hp": next(rolled, None),
        }
        fighter = field.enlist(creature, name=name, side=side, at=place.at, **role)
        if place.used or place.waiting:
            due = {name: turns * TURN for name, turns in place.waiting.items()}
            cooldowns.start_with(field, fighter, place.used, due)
        _dress(field, fighter, place)
        _harm(field, fighter, place)
        if fighter.blocks:
            _afflict(field, fighter, place)
    field.note_formulas()
    field.recount()
    for fighter, place, creature in zip(field.state.fighters, scene.placements, scene.creatures, strict=True):
        if place.statuses or creature.entry.abilities or creature.entry.equipment:
            _set_timers(field, fighter, place, scene)
    if field.setup:
        field.setup(field.engine)
        for fighter in field.state.fighters:
            terrain.restate(field, fighter)
    # After `setup`, which has already had its effect on these.
    for fighter, veteran in zip(field.state.fighters, scene.veterans, strict=False):
        _carry_over(field, fighter, veteran)
    field.drain()
    field.recount()
    field.take_sightings()
    for tile in TILES.values():
        if tile.lasts and any(tile.mark in row for row in scene.grid.rows):
            terrain.start_burning_out(field, tuple(cell for cell, one in scene.grid.tiles.items() if one is tile))
    for fighter in field.standing:
        fighter.pace = field.action_points(fighter)
    for fighter in field.fighters:
        terrain.ground(field, fighter, scorch=False)


def _carry_over(field: Field, fighter: Fighter, veteran: Veteran) -> None:
    if veteran.is_dead:
        edits.apply(field, Remove(fighter.id))
    elif veteran.components is not None:
        entity, fighter.pack = field.entities[fighter.id], veteran.pack
        field.world.store.put(entity, veteran.components)
        field.embody(fighter, veteran.creature, entity)
        field.forget()


def _dress(field: Field, fighter: Fighter, place: Placement) -> None:
    """In copies, since a scene serves many fights."""
    if place.worn is not None:
        field.world.store.add(field.entities[fighter.id], Armour(pieces=map(copy, place.worn)))
    if place.packed is not None:
        fighter.pack = list(map(copy, place.packed))
    if place.armour_left is not None and (armour := field.get(fighter.id, Armour)):
        armour.points = min(armour.points, place.armour_left)


def _harm(field: Field, fighter: Fighter, place: Placement) -> None:
    add, turn = (
        partial(field.world.store.add, field.entities[fighter.id]),
        field.rules.settings.seconds_per_turn * MICROS,
    )
    if injuries := [Injury(part, mark) for part, marks in place.injuries.items() for mark in marks]:
        add(Wound(injuries))
    if place.ward:
        add(Ward(place.ward))
    if place.sanity_left is not None:
        add(Sanity(place.sanity_left))
    if place.durability_left is not None and (durability := field.get(fighter.id, Durability)):
        durability.points = min(durability.points, place.durability_left)
    if place.hp_left is not None and (health := field.get(fighter.id, Health)):
        health.hp = min(health.hp, place.hp_left)
        if not health.hp:
            if field.rules.on.dying and fighter.state == "standing" and place.dead is None:
                add(Dying(left=place.dying and round(place.dying * turn)))
            else:
                add(Dead(elapsed=round((place.dead or 0) * turn)))
            terrain.restate(field, fighter)


def _afflict(field: Field, fighter: Fighter, place: Placement) -> None:
    entity = field.entities[fighter.id]
    for status, turns in place.statuses.items():
        held.start_with_status(field.engine, entity, status, turns, place.stacks.get(status, 1))
    if (place.ticks or place.absorbed) and (conditions := field.get(fighter.id, Conditions)):
        for condition in conditions.active:
            condition.damage = place.ticks.get(condition.name, condition.damage)
            condition.absorbed = place.absorbed.get(condition.name, 0)
    if place.chill:
        field.world.store.add(entity, Chilled(min(place.chill, field.rules.settings.chill.most)))


def _set_timers(field: Field, fighter: Fighter, place: Placement, scene: Scene) -> None:
    """Once everyone is on the map, since a giver may come later, and a shield's formula may count neighbours."""
    internals.raise_shields(field.engine, field.entities[fighter.id])
    if not (place.charges or place.shields or place.givers):
        return
    for name, timer in held.timers_of(field, fighter.id).items():
        timer.charges, timer.shield = place.charges.get(name), place.shields.get(name, timer.shield)
        if name in place.givers:
            timer.source = field.entities[scene.id_of(place.givers[name])]
