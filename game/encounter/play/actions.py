"""What each of a fighter's commands needs, does and costs: one class for each, listed in `HANDLERS`.

A handler checks only what the engine cannot know, such as reach. For the rest, the engine is asked.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

import scathe
from scathe import Act, Armour, Combat, Cooldowns, Damaged, Equipment, Piece
from scathe.game.encounter import areas, internals, world
from scathe.game.encounter.commands import (
    Action,
    Extinguish,
    Kindle,
    Move,
    Refused,
    Repair,
    Strike,
    TakeOff,
    Treat,
    Use,
    Wait,
    Wear,
)
from scathe.game.encounter.events import AreaUsed, Moved
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.kit import area_of, effects_of
from scathe.game.encounter.play import arms, cooldowns, terrain
from scathe.game.encounter.play.arms import action_for, attack_cost
from scathe.game.encounter.play.paths import path
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Creature
from scathe.systems.log.events import Event
from scathe.systems.log.wording import Reason

A = TypeVar("A", bound=Action)
# The cost of what takes one turn, however fast the fighter is.
A_TURN = 0


class Actor(Struct):
    """All that `Handler.call` needs to know about the fighter who carries out a command."""

    entity: int
    creature: Creature
    pack: list[Piece]


class Handler(Generic[A]):
    """The base of all handlers. By itself it handles Wait, which is always allowed, does nothing and takes a turn."""

    def check(self, field: Field, actor: Fighter, command: A) -> None:
        """Raise if the map or the fighter's gear rules it out."""

    def targets(self, field: Field, actor: Fighter, command: A) -> list[Fighter]:
        """The fighters that `call` acts on. There is exactly one, except for an area."""
        return [field.fighter(getattr(command, "target", actor.id))]

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: A) -> Act | None:
        """The engine's part. Menus also run it on copies of fighters, so it may change only `combat`."""
        return None

    def finish(self, field: Field, actor: Fighter, command: A, events: list[Event]) -> float:
        """The map's part, given the events of `call`. Returns the cost in action points."""
        terrain.settle(field, events)
        return A_TURN


class _Move(Handler[Move]):
    def check(self, field: Field, actor: Fighter, command: Move) -> None:
        path(field, actor, command.to)

    def finish(self, field: Field, actor: Fighter, command: Move, events: list[Event]) -> float:
        climbs = field.grid.tiles[actor.at].drop_feet
        steps = path(field, actor, command.to)[: 1 if climbs else field.move_range(actor)]
        cost = field.stride if climbs else len(steps) * field.step_cost(actor)
        field.tell(Moved(actor.id, None, (actor.at, *steps)))
        field.state.stirred = field.state.now
        actor.moved += len(steps)
        terrain.travel(field, actor, steps)
        return cost


class _Strike(Handler[Strike]):
    """One attack. A routine is made of several, in `dispatch.py`."""

    def check(self, field: Field, actor: Fighter, command: Strike) -> None:
        arm = _action_now(field, actor, command)
        check_ready(field, actor, arm)
        if arm.area:
            _check_area(field, actor, arm, command)
            return
        need(command.at is None, "command.no_area", arm.name)
        target = field.fighter(command.target)
        need(not command.aim or target.state != "object", "command.object_parts")
        if arm.aims_at == "enemy":
            need(target is not actor, "command.not_self")
        else:
            need(not command.aim, "command.needs_no_aim", arm.name)
            need(target is actor or arm.aims_at == "friend", "command.only_user", arm.name)
            need(target.side == actor.side, "command.only_friends", arm.name)
        _check_reach(field, actor, target, int(arm.range))
        if target.state in ("dead", "destroyed"):
            raise Refused(Reason("command.already", field.name(target.id), target.state))

    def targets(self, field: Field, actor: Fighter, command: Strike) -> list[Fighter]:
        if action_for(field.creatures[actor.id], command).area:
            return field.within(covered(field, actor, command))
        return [field.fighter(command.target)]

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Strike) -> Act | None:
        arm, mode = action_for(actor.creature, command), command.mode or None
        if not arm.area:
            return world.attack(combat, actor.entity, arm.name, targets[0], mode, command.aim)
        if targets:
            return combat.use(actor.entity, arm.name, *targets, mode=mode)
        internals.pay(combat, actor.entity, arm)
        return None

    def finish(self, field: Field, actor: Fighter, command: Strike, events: list[Event]) -> int:
        arm = _action_now(field, actor, command)
        if arm.aims_at == "enemy":
            actor.moved = 0
        if arm.area:
            self._finish_area(field, actor, command, arm, events)
        else:
            terrain.settle(field, events, (actor.id, arm.weapon.name if arm.weapon else ""))
            if arm.knockback:
                _knock_back(field, actor, [field.fighter(command.target)], arm, events, actor.at)
        return attack_cost(field.creatures[actor.id], arm.name, command.mode)

    def _finish_area(
        self, field: Field, actor: Fighter, command: Strike, arm: scathe.Action, events: list[Event]
    ) -> None:
        area = area_of(arm)
        assert area is not None
        cells, origin = covered(field, actor, command), areas.origin(area, actor.at, _aim(field, command))
        victims = field.within(cells)
        ids = tuple(one.id for one in victims)
        field.tell(AreaUsed(actor.id, None, arm.name, origin, tuple(cells), arm.article, arm.plural, ids))
        terrain.settle(field, events, (actor.id, arm.weapon.name if arm.weapon else ""))
        if deals_fire(field, actor, command):
            terrain.light_all(field, cells, actor)
        if arm.knockback:
            # The furthest go first, to make room for the rest.
            _knock_back(field, actor, victims[::-1], arm, events, origin)


def covered(field: Field, actor: Fighter, command: Strike) -> list[Cell]:
    """The cells of an attack's area, whether or not it is in reach. Empty if the attack has no area."""
    area = area_of(action_for(field.creatures[actor.id], command))
    return areas.cells_of(area, field.grid, actor.at, _aim(field, command)) if area else []


def _aim(field: Field, command: Strike) -> Cell:
    return command.at or field.fighter(command.target).at


def _check_area(field: Field, actor: Fighter, arm: scathe.Action, command: Strike) -> None:
    need(not command.aim, "command.area_aim")
    need(not command.mode or field.rules.on.weapon_modes, "command.off", "weapon_modes")
    if command.at is None:
        _check_reach(field, actor, field.fighter(command.target), arms.reach(arm))
    elif (area := area_of(arm)) and area.shape == "burst":
        need(command.at in field.grid.open, "command.cell_closed")
        need(distance(actor.at, command.at) <= arms.reach(arm), "command.cell_far")
        need(field.grid.sees(actor.at, command.at), "command.cell_unseen")
    if not covered(field, actor, command):
        raise Refused(Reason("command.direction" if _aim(field, command) == actor.at else "command.wall"))


def _knock_back(
    field: Field, actor: Fighter, targets: list[Fighter], arm: scathe.Action, events: list[Event], origin: Cell
) -> None:
    struck = {event.target for event in events if type(event) is Damaged and event.origin != "trigger"}
    for one in targets:
        if one.id in struck:
            terrain.push(field, one, actor, int(arm.knockback), origin)


class _Kindle(Handler[Kindle]):
    def check(self, field: Field, actor: Fighter, command: Kindle) -> None:
        arm = _action_now(field, actor, command)
        need(not command.mode or field.rules.on.weapon_modes, "command.off", "weapon_modes")
        need(field.grid.tile(command.at).flammable > 0, "command.no_oil")
        need(deals_fire(field, actor, command), "command.no_fire", arm.name)
        check_ready(field, actor, arm)
        need(field.reaches(actor.at, command.at, int(arm.range)), "command.oil_far")

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Kindle) -> None:
        internals.pay(combat, actor.entity, action_for(actor.creature, command))

    def finish(self, field: Field, actor: Fighter, command: Kindle, events: list[Event]) -> int:
        arm = action_for(field.creatures[actor.id], command)
        terrain.kindle(field, actor, command.at, arm)
        return attack_cost(field.creatures[actor.id], arm.name, command.mode)


class _Use(Handler[Use]):
    def check(self, field: Field, actor: Fighter, command: Use) -> None:
        aid, target = _action_now(field, actor, command), field.fighter(command.target)
        check_ready(field, actor, aid)
        need(target is actor or aid.aims_at != "self", "command.only_user", aid.name)
        _check_reach(field, actor, target, int(aid.range))
        need(not field.creatures[target.id].is_object, "command.object", field.name(target.id))
        # The engine would heal for 0, and the aid would be wasted.
        if aid.heals and not effects_of(aid):
            need(field.health_share(target.id) < 1, "command.unhurt", field.name(target.id))

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Use) -> Act:
        return combat.use(actor.entity, action_for(actor.creature, command).name, *targets)

    def finish(self, field: Field, actor: Fighter, command: Use, events: list[Event]) -> int:
        terrain.settle(field, events)
        return field.stride


class _Care(Handler[Treat | Extinguish | Repair]):
    """Done to oneself or a neighbour, and takes a turn."""

    def check(self, field: Field, actor: Fighter, command: Treat | Extinguish | Repair) -> None:
        target = field.fighter(command.target)
        _check_reach(field, actor, target, 1)
        need(target.state not in ("dead", "destroyed"), "command.state", field.name(target.id), target.state)


class _Treat(_Care):
    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Action) -> Act:
        return combat.treat(targets[0], source=actor.entity)


class _Extinguish(_Care):
    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Action) -> Act:
        return combat.extinguish(targets[0], source=actor.entity)


class _Repair(_Care):
    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Action) -> Act:
        return combat.repair(targets[0], source=actor.entity)

    def finish(self, field: Field, actor: Fighter, command: Treat | Extinguish | Repair, events: list[Event]) -> int:
        terrain.settle(field, events)
        actor.mending = command.target
        field.recount()
        return A_TURN


class _Wear(Handler[Wear]):
    def check(self, field: Field, actor: Fighter, command: Wear) -> None:
        need(0 <= command.piece < len(actor.pack), "command.not_packed")

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Wear) -> Act:
        done = combat.wear(actor.entity, actor.pack[command.piece])
        if done:
            del actor.pack[command.piece]
        return done

    def finish(self, field: Field, actor: Fighter, command: Wear, events: list[Event]) -> int:
        terrain.settle(field, events)
        return field.stride


class _TakeOff(Handler[TakeOff]):
    def check(self, field: Field, actor: Fighter, command: TakeOff) -> None:
        need(command.piece in removable(field, actor), "command.not_worn")

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: TakeOff) -> Act:
        done = combat.take_off(actor.entity, (combat.store.get(actor.entity, Armour) or Armour()).pieces[command.piece])
        if done.piece:
            actor.pack.append(done.piece)
        return done

    def finish(self, field: Field, actor: Fighter, command: TakeOff, events: list[Event]) -> int:
        terrain.settle(field, events)
        return field.stride


HANDLERS: Mapping[type, Handler[Any]] = {
    Wait: Handler(),
    Move: _Move(),
    Strike: _Strike(),
    Kindle: _Kindle(),
    Use: _Use(),
    Treat: _Treat(),
    Extinguish: _Extinguish(),
    Repair: _Repair(),
    Wear: _Wear(),
    TakeOff: _TakeOff(),
}


def removable(field: Field, actor: Fighter) -> dict[int, Piece]:
    """The pieces that it wears, by index. A pack holds only armour, so an item that is more than armour stays on."""
    items = (field.get(actor.id, Equipment) or Equipment()).items
    fixed = {item.serial for item in items if item.numbers is not None or item.actions or item.weapon}
    worn = (field.get(actor.id, Armour) or Armour()).pieces
    return {index: piece for index, piece in enumerate(worn) if piece.serial not in fixed}


def deals_fire(field: Field, actor: Fighter, command: Strike | Kindle) -> bool:
    weapon = action_for(field.creatures[actor.id], command).weapon
    damage = field.engine.damage_of(field.entities[actor.id], weapon, command.mode or None)
    return terrain.ignites(field.rules, damage.types)


def why_not_ready(field: Field, actor: Fighter, action: scathe.Action, target: Fighter | None = None) -> str:
    """The engine's reason, if it has one, but with a cooldown as it will be at the fighter's next go."""
    held = field.get(actor.id, Cooldowns)
    if not (held and held.of(action.name)) and not (action.cost or action.only_if or isinstance(action.uses, str)):
        return ""  # as for most attacks of most fights
    entities = field.entities
    reason = internals.why_not_ready(field.engine, entities[actor.id], action, entities[target.id] if target else None)
    if not isinstance(reason, Reason) or reason.key != "command.waiting":
        return reason
    wait = cooldowns.waiting(field, actor).get(action.name)
    return Reason("command.waiting", action.name, wait.reason) if wait else ""


def check_ready(field: Field, actor: Fighter, action: scathe.Action) -> None:
    if why := why_not_ready(field, actor, action):
        raise Refused(why)


def _action_now(field: Field, actor: Fighter, command: Strike | Kindle | Use) -> scathe.Action:
    return field.worked_out(actor.id, action_for(field.creatures[actor.id], command))


def _check_reach(field: Field, actor: Fighter, target: Fighter, cells: int) -> None:
    if distance(actor.at, target.at) > cells:
        raise Refused(Reason("command.far", field.name(target.id)))
    if not field.grid.sees(actor.at, target.at):
        raise Refused(Reason("command.unseen", field.name(target.id)))


def need(holds: bool, key: str, *words: object) -> None:
    if not holds:
        raise Refused(Reason(key, *words))
