"""Changing the scene in the sandbox. A refusal comes before any change."""

from copy import deepcopy
from typing import Any, cast

from scathe.components import (
    Abilities,
    Armour,
    Attributes,
    Body,
    Burning,
    Chilled,
    Conditions,
    Dead,
    Durability,
    Dying,
    Effect,
    Equipment,
    Grown,
    Health,
    Piece,
    Repairing,
    Weapon,
    Wound,
)
from scathe.components.decimals import amount, exact, plain
from scathe.components.limits import MAX_NAME, whole
from scathe.components.names import find
from scathe.game.encounter import internals
from scathe.game.encounter.commands import (
    Clone,
    Control,
    Edit,
    Paint,
    Place,
    Refit,
    Refused,
    Remove,
    SetAbility,
    SetHitPoints,
    SetRules,
    SetSide,
    SetStatus,
    Spawn,
)
from scathe.game.encounter.events import Edited
from scathe.game.encounter.field import Field
from scathe.game.encounter.play import cooldowns, terrain
from scathe.game.encounter.scenes.overrides import merged, override
from scathe.game.encounter.scenes.scene import side_name, stored_bestiary
from scathe.game.encounter.scratch import set_up_newcomer
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import TILES
from scathe.systems.data.codec import from_plain, to_plain
from scathe.systems.data.creature import Creature
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.wording import Reason

# When a component is swapped, so are those that keep account of it.
_GOES_WITH: dict[type, tuple[type, ...]] = {Equipment: (Armour, Weapon), Armour: (Equipment,), Health: (Grown,)}


def apply(field: Field, edit: Edit) -> None:
    if isinstance(edit, Spawn):
        changes = _spelt(edit.changes)
        _spawn(field, field.bestiary.changed(edit.kind, changes), edit.side, edit.at, changes)
    elif isinstance(edit, Paint):
        _paint(field, edit)
    elif isinstance(edit, SetRules):
        _set_rules(field, edit)
    else:
        assert isinstance(
            edit, Clone | Remove | Place | SetSide | Refit | SetHitPoints | SetStatus | SetAbility | Control
        )
        fighter = field.fighter(edit.fighter)
        _EDITS[type(edit)](field, fighter, edit)
        _resize(field, fighter)
    field.note_formulas()
    field.forget()
    field.recount()
    field.take_sightings()


def _resize(field: Field, fighter: Fighter) -> None:
    """An edit can take away what was adding to a fighter's maximum, or give it that or a shield."""
    if fighter.id in field.entities:
        internals.resize(field.engine, field.entities[fighter.id])
        internals.raise_shields(field.engine, field.entities[fighter.id])


def _spelt(changes: dict[str, Any]) -> dict[str, Any]:
    """Changes may be written as in a matchup or as in a file."""
    both: dict[str, Any] = {}
    for key, value in sorted(changes.items(), key=lambda change: change[0] != "weapon"):
        both = merged(both, override(key, to_plain(value)))
    return both


def _side(written: str) -> str:
    if not 0 < len(side := side_name(written)) <= MAX_NAME:
        raise Refused(f"a side needs a name of at most {MAX_NAME} characters")
    return side


def _spawn(field: Field, creature: Creature, side: str, at: Any, changes: dict[str, Any], copy: int = 0) -> Fighter:
    field.scene.check_areas(field.bestiary, [creature])
    side, cell = "" if creature.is_object else _side(side), field.free_cell(at)
    taken, name = {one.name for one in field.state.fighters}, creature.name
    if not creature.is_object and any(one.kind == name for one in field.state.fighters):
        name = next(new for number in range(2, len(taken) + 3) if (new := f"{name} {number}") not in taken)

    def dress(body: list[Any]) -> list[Any]:
        if not field.setup:
            return body
        return [*body, *deepcopy(field.custom(copy))] if copy else set_up_newcomer(field.rules, field.setup, body)

    rolled_hp = field.fighter(copy).rolled_hp if copy else None
    fighter = field.enlist(creature, dress, name=name, side=side, at=cell, changes=changes, rolled_hp=rolled_hp)
    if copy:
        original, entity = field.entities[copy], field.entities[fighter.id]
        field.engine.load(field.engine.save([original]), into={original: entity})
        _strip(field, fighter, Repairing)
        terrain.unoil(field, fighter)
    internals.raise_shields(field.engine, field.entities[fighter.id])
    fighter.pace = field.action_points(fighter)
    field.tell(Edited(fighter.id, None, Reason("edit.joins", side) if side else Reason("edit.added")))
    terrain.restate(field, fighter)
    terrain.ground(field, fighter, scorch=False)
    return fighter


def _clone(field: Field, fighter: Fighter, edit: Clone) -> None:
    twin = _spawn(field, field.creatures[fighter.id], fighter.side, edit.at or fighter.at, fighter.changes, fighter.id)
    twin.cooled, twin.moved, twin.lurks = fighter.cooled, fighter.moved, fighter.lurks
    twin.pack = from_plain(to_plain(fighter.pack), list[Piece])


def _remove(field: Field, fighter: Fighter, edit: Remove) -> None:
    terrain.stop_mending(field, fighter)
    field.world.store.delete(field.entities.pop(fighter.id))
    del field.creatures[fighter.id]
    fighter.state = "removed"
    field.tell(Edited(fighter.id, None, Reason("edit.removed")))


def _place(field: Field, fighter: Fighter, edit: Place) -> None:
    if edit.at not in field.grid.open or field.blockers.get(edit.at, fighter) is not fighter:
        raise Refused("that cell is not free")
    field.tell(Edited(fighter.id, None, Reason("edit.placed", *edit.at)))
    terrain.stop_mending(field, fighter)
    field.put(fighter, edit.at)
    terrain.unoil(field, fighter)
    terrain.ground(field, fighter, scorch=False)


def _set_side(field: Field, fighter: Fighter, edit: SetSide) -> None:
    if field.creatures[fighter.id].is_object:
        raise Refused("an object takes no side")
    fighter.side = _side(edit.side)
    field.tell(Edited(fighter.id, None, Reason("edit.joins", fighter.side)))


def _control(field: Field, fighter: Fighter, edit: Control) -> None:
    if field.creatures[fighter.id].is_object:
        raise Refused("an object takes no commands")
    fighter.player = edit.player
    field.tell(Edited(fighter.id, None, Reason("edit.player" if edit.player else "edit.ai")))


def _refit(field: Field, fighter: Fighter, edit: Refit) -> None:
    new = _spelt(edit.changes)
    changes = merged(fighter.changes, new)
    creature = field.bestiary.changed(fighter.kind, changes)
    _check_same_sort(field, fighter, creature)
    field.scene.check_areas(field.bestiary, [creature])
    fighter.changes = changes
    said = (
        f"{key} {' + '.join(map(str, value)) or 'none' if isinstance(value, list) else value}"
        for key, value in new.items()
    )
    field.tell(Edited(fighter.id, None, ", ".join(said) or Reason("edit.unchanged")))
    _recast(field, fighter, creature, fresh_armour="armour" in new)
    cooldowns.refit(field, fighter, field.engine.context.turn)


def _check_same_sort(field: Field, fighter: Fighter, creature: Creature) -> None:
    if creature.is_object != field.creatures[fighter.id].is_object:
        raise Refused(f"{fighter.name} cannot change between creature and object in mid-fight")


def _recast(field: Field, fighter: Fighter, creature: Creature, *, fresh_armour: bool = False) -> None:
    """Swap the components that differ between the old entry and the new. Harm already taken stays."""
    store, entity, old = field.world.store, field.entities[fighter.id], field.creatures[fighter.id]
    before = {type(part): part for part in old.components(fighter.rolled_hp)}
    if creature.hp_dice != old.hp_dice:
        fighter.rolled_hp = field.roll_hp(creature)
    after = {type(part): part for part in creature.components(fighter.rolled_hp)}
    swapped = [kind for kind in before | after if before.get(kind) != after.get(kind)] + [Armour] * fresh_armour
    swapped += [other for one in swapped for other in _GOES_WITH.get(one, ())]
    for kind in dict.fromkeys(swapped):
        new, held = after.get(kind), store.get(entity, kind)
        if kind is Attributes:
            new = _recast_attributes(held, before.get(kind), new)
        if new is None:
            _strip(field, fighter, kind)
            continue
        if isinstance(new, Health) and isinstance(held, Health):
            new.hp = held.hp and max(1, new.max_hp - (held.max_hp - held.hp))
        elif isinstance(new, Durability) and isinstance(held, Durability):
            new.points = held.points and max(0.5, new.max_points - (held.max_points - held.points))
        store.add(entity, new)
    if old.entry.pack != creature.entry.pack:
        fighter.pack = creature.pack()
    if old.body != creature.body:
        _forget_unknown(field, fighter)
    field.creatures[fighter.id] = creature
    terrain.ground(field, fighter, scorch=False)


def _recast_attributes(held: Attributes | None, old: Attributes | None, new: Attributes | None) -> Attributes:
    """What it has spent or gained stays, unless the entry's own value has changed."""
    now, was, wanted = (vars(one or Attributes()) for one in (held, old, new))
    return Attributes(wanted | {name: value for name, value in now.items() if was.get(name) == wanted.get(name)})


def _set_hit_points(field: Field, fighter: Fighter, edit: SetHitPoints) -> None:
    hp, health = amount(edit.hp, "hit points", 0, 10**9), field.get(fighter.id, Health)
    field.rules.fit(hp)
    if health is None:
        raise Refused(f"{field.name(fighter.id)} has no hit points")
    if hp > health.max_hp:
        grown = field.get(fighter.id, Grown)
        natural = max(min(1, hp), plain(exact(hp - grown.max_hp))) if grown else hp
        fighter.changes, fighter.rolled_hp = fighter.changes | {"hp": natural}, None
        field.creatures[fighter.id] = field.bestiary.changed(fighter.kind, fighter.changes)
    health.hp, health.max_hp = hp, max(hp, health.max_hp)
    field.tell(Edited(fighter.id, None, Reason("edit.set", "hit points", hp)))
    _strip(field, fighter, Dying, Dead)
    if not hp:
        terrain.stop_mending(field, fighter)
        _strip(field, fighter, Burning, Chilled, Conditions)
        field.world.store.add(field.entities[fighter.id], Dead())
    terrain.restate(field, fighter)


def _set_status(field: Field, fighter: Fighter, edit: SetStatus) -> None:
    entity, status = field.entities[fighter.id], field.rules.status(edit.status)
    name, has = status.name, field.engine.stacks(entity, status.name)
    wanted = has + 1 if edit.stacks is None else whole(edit.stacks, f"the stacks of {name}", 0, status.entry.stacks)
    if not edit.on or not wanted:
        _end_status(field, fighter, name)
    elif wanted <= has:
        if status.entry.separate and wanted < has:
            field.engine.apply(entity, Effect(cure=name, stacks=has - wanted))
        for timer in cast(Any, field.get(fighter.id, status.component)).timers:
            if timer.name == name and timer.stacks > wanted:
                timer.stacks = wanted
        field.tell(Edited(fighter.id, None, Reason("edit.set", name, wanted)))
    elif not (done := field.engine.afflict(entity, name, stacks=wanted - has)):
        raise Refused(done.reason)
    terrain.settle(field)


def _end_status(field: Field, fighter: Fighter, name: str) -> None:
    if done := field.engine.cure(field.entities[fighter.id], name):
        return
    held = field.get(fighter.id, Conditions)
    if not held or name not in held:
        raise Refused(done.reason)
    # The rules let no one cure it, as with sleep.
    held.active = [one for one in held.active if one.name != name]
    if not held.active:
        _strip(field, fighter, Conditions)
    field.tell(Edited(fighter.id, None, Reason("edit.cured", name)))


def _set_ability(field: Field, fighter: Fighter, edit: SetAbility) -> None:
    name = field.rules.status(edit.ability).name
    held = [field.rules.status(one).name for one in field.get(fighter.id, Abilities) or ()]
    if (name in held) == edit.on:
        raise Refused(f"{field.name(fighter.id)} {'already has' if edit.on else 'does not have'} the ability {name}")
    abilities = [*held, name] if edit.on else [one for one in held if one != name]
    _refit(field, fighter, Refit(fighter.id, {"abilities": abilities}))


def _paint(field: Field, edit: Paint) -> None:
    tile, there = find("terrain", edit.terrain, TILES), [one for one in field.fighters if one.at == edit.at]
    if edit.at not in field.grid:
        raise Refused(f"{list(edit.at)} is off the map")
    if tile.solid and (stays := [one for one in there if one.state != "destroyed"]):
        raise Refused(f"{field.name(stays[0].id)} is in the way")
    opens = tile.drop_feet and not field.grid.tile(edit.at).drop_feet
    field.grid = field.grid.painted([edit.at], tile.mark)
    field.tell(Edited(0, None, Reason("edit.painted", field.grid.terrain(edit.at), *edit.at)))
    for blaze in field.state.blazes:
        blaze.cells = tuple(cell for cell in blaze.cells if cell != edit.at)
    terrain.start_burning_out(field, (edit.at,))
    for one in there:
        if tile.solid:
            _remove(field, one, Remove(one.id))
            continue
        terrain.unoil(field, one)
        if opens:
            terrain.fall(field, one, None)
        terrain.ground(field, one, scorch=False)
    terrain.spread_flames(field)


def _set_rules(field: Field, edit: SetRules) -> None:
    rules, old = Rulebook.from_plain(edit.rules), field.rules
    old_turn = field.engine.context.turn
    bestiary = (
        field.bestiary.under(rules) if edit.bestiary is None else stored_bestiary(edit.bestiary, rules, edit.overlays)
    )
    creatures = [(one, bestiary.changed(one.kind, one.changes)) for one in field.fighters]
    for fighter, creature in creatures:
        _check_same_sort(field, fighter, creature)
    field.scene.check_areas(bestiary, (creature for _, creature in creatures))
    field.state.reseeds += 1
    field.use(bestiary)
    field.tell(Edited(0, None, _what_changed(old, rules)))
    for fighter, _ in creatures:
        _forget_unknown(field, fighter)
    field.set_up_again()
    for fighter, creature in creatures:
        _recast(field, fighter, creature)
        cooldowns.refit(field, fighter, old_turn)
        _resize(field, fighter)


def _what_changed(old: Rulebook, new: Rulebook) -> str:
    if old.name != new.name:
        return Reason("edit.rules", new.name)
    switched = [rule for rule in new.on.__struct_fields__ if getattr(old.on, rule) != getattr(new.on, rule)]
    said = [Reason("edit.on" if getattr(new.on, rule) else "edit.off", rule) for rule in switched] or [
        Reason("edit.reloaded")
    ]
    return said[0] if len(said) == 1 else ", ".join(said)


def _forget_unknown(field: Field, fighter: Fighter) -> None:
    """Statuses, attributes and body parts that the new rules lack are gone."""
    rules = field.rules
    if held := field.get(fighter.id, Conditions):
        held.active = [
            one
            for one in held.active
            if one.name in rules.statuses and (one.damage is None or set(one.damage.types) <= rules.types.keys())
        ]
        if not held.active:
            _strip(field, fighter, Conditions)
    if attributes := field.get(fighter.id, Attributes):
        known = {name: value for name, value in vars(attributes).items() if name in rules.settings.attributes}
        field.world.store.add(field.entities[fighter.id], Attributes(known))
    if wound := field.get(fighter.id, Wound):
        parts = rules.parts_of(field.get(fighter.id, Body))
        wound.injuries = [injury for injury in wound.injuries if injury.part in parts]
        if not wound.injuries:
            _strip(field, fighter, Wound)


def _strip(field: Field, fighter: Fighter, *kinds: type) -> None:
    for kind in kinds:
        if field.get(fighter.id, kind) is not None:
            field.world.store.remove(field.entities[fighter.id], kind)


_EDITS: dict[type, Any] = {
    Clone: _clone,
    Remove: _remove,
    Place: _place,
    SetSide: _set_side,
    Control: _control,
    Refit: _refit,
    SetHitPoints: _set_hit_points,
    SetStatus: _set_status,
    SetAbility: _set_ability,
}
