"""Putting a scene's fighters on its map."""

from collections import Counter

from scathe.components import Armour, Chilled, Dead, Dying, Health
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import FLAMES
from scathe.game.encounter.play import terrain
from scathe.game.encounter.scenes.scene import Placement, Scene
from scathe.game.encounter.state import TURN, Blaze, Fighter, State


def set_out(field: Field, scene: Scene) -> None:
    field.reset(scene.bestiary, scene.grid, State())
    kinds, numbers = Counter(place.kind for place in scene.placements if not place.name), Counter[str]()
    for place, creature in zip(scene.placements, scene.creatures, strict=True):
        numbers[place.kind] += not place.name
        numbered = kinds[place.kind] > 1 and not creature.is_object
        name = place.name or (f"{place.kind} {numbers[place.kind]}" if numbered else place.kind)
        side = "" if creature.is_object else place.side
        role = {"player": place.player and not creature.is_object, "lurks": place.lurks, "changes": place.changes}
        _afflict(field, field.enlist(creature, name=name, side=side, at=place.at, **role), place)
    field.recount()
    field.drain()
    if any(FLAMES in row for row in scene.grid.rows):
        cells = tuple(cell for cell, mark in scene.grid.open.items() if mark == FLAMES)
        field.state.blazes.append(Blaze(cells, terrain.FLAME_TURNS * TURN, None))
    for fighter in field.state.fighters:
        terrain.ground(field, fighter, scorch=False)


def _afflict(field: Field, fighter: Fighter, place: Placement) -> None:
    entity = field.entities[fighter.id]
    if place.armour_left is not None and (armour := field.get(fighter.id, Armour)):
        armour.points = min(armour.points, place.armour_left)
    if place.hp_left is not None and (health := field.get(fighter.id, Health)):
        health.hp = min(health.hp, place.hp_left)
        if not health.hp:
            dying = field.rules.on.dying and fighter.state == "standing"
            field.world.store.add(entity, Dying() if dying else Dead())
            terrain.restate(field, fighter)
            return
    for status, turns in place.statuses.items():
        field.engine.afflict(entity, status, turns=turns)
    if place.chill:
        field.world.store.add(entity, Chilled(min(place.chill, field.rules.settings.chill.most)))
