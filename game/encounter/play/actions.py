"""What each of a fighter's commands needs, does and costs: one class for each, listed in `HANDLERS`.

A handler checks only what the engine cannot know, such as reach and uses. For the rest, the engine is asked.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from scathe import Act, Armour, Combat, Damaged, Piece
from scathe.components.names import find, tidy
from scathe.game.encounter import areas, world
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
from scathe.game.encounter.events import AreaUsed, Moved, Used
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.play import arms, cooldowns, terrain
from scathe.game.encounter.play.arms import aims_at, arm_of, attack_cost
from scathe.game.encounter.play.paths import path
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Arm, Creature
from scathe.systems.log.events import Event
from scathe.systems.log.wording import Reason
from scathe.systems.odds.requests import Attacking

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
        """The engine's part. Menus and the AI also run it on copies of fighters, so it may change only `combat`."""
        return None

    def finish(self, field: Field, actor: Fighter, command: A, events: list[Event]) -> int:
        """The map's part, given the events of `call`. Returns the cost in action points."""
        terrain.settle(field, events)
        return A_TURN


class _Move(Handler[Move]):
    def check(self, field: Field, actor: Fighter, command: Move) -> None:
        path(field, actor, command.to)

    def finish(self, field: Field, actor: Fighter, command: Move, events: list[Event]) -> int:
        climbs = field.grid.tiles[actor.at].drop_feet
        steps = path(field, actor, command.to)[: 1 if climbs else field.stride]
        field.tell(Moved(actor.id, None, (actor.at, *steps)))
        field.state.stirred = field.state.now
        terrain.travel(field, actor, steps)
        return field.stride if climbs else len(steps)


class _Strike(Handler[Strike]):
    """One attack. A routine is made of several, in `dispatch.py`."""

    def check(self, field: Field, actor: Fighter, command: Strike) -> None:
        arm = arm_of(field.creatures[actor.id], command.arm)
        check_ready(field, actor, arm.name)
        if arm.area:
            _check_area(field, actor, arm, command)
            return
        need(command.at is None, "command.no_area", arm.name)
        target = field.fighter(command.target)
        need(not command.aim or target.state != "object", "command.object_parts")
        if aims_at(arm) == "enemy":
            need(target is not actor, "command.not_self")
        else:
            need(not command.aim, "command.needs_no_aim", arm.name)
            need(target is actor or aims_at(arm) == "friend", "command.only_user", arm.name)
            need(target.side == actor.side, "command.only_friends", arm.name)
        _check_reach(field, actor, target, arm.range)
        if target.state in ("dead", "destroyed"):
            raise Refused(Reason("command.already", field.name(target.id), target.state))

    def targets(self, field: Field, actor: Fighter, command: Strike) -> list[Fighter]:
        if arm_of(field.creatures[actor.id], command.arm).area:
            return field.within(covered(field, actor, command))
        return [field.fighter(command.target)]

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Strike) -> None:
        use = arms.use_of(combat, actor.entity, arm_of(actor.creature, command.arm), targets, command.mode, command.aim)
        if isinstance(use, Attacking):
            world.attack(combat, use.attacker, use.order)
        else:
            combat.blast(use.targets, use.weapon, source=use.source)

    def finish(self, field: Field, actor: Fighter, command: Strike, events: list[Event]) -> int:
        arm = arm_of(field.creatures[actor.id], command.arm)
        _spend(field, actor, arm)
        if arm.area:
            self._finish_area(field, actor, command, arm, events)
        else:
            if arm.weapon and arm.weapon.kind != "melee":
                grammar = field.creatures[actor.id].grammar(arm.name)
                field.tell(Used(command.target, actor.id, arm.name, "spell" if arm.is_spell else "missile", *grammar))
            terrain.settle(field, events)
            if arm.knockback:
                _knock_back(field, actor, [field.fighter(command.target)], arm, events, actor.at)
        return attack_cost(field.creatures[actor.id], arm.name, command.mode)

    def _finish_area(self, field: Field, actor: Fighter, command: Strike, arm: Arm, events: list[Event]) -> None:
        assert arm.area is not None
        cells, origin = covered(field, actor, command), areas.origin(arm.area, actor.at, _aim(field, command))
        victims = field.within(cells)
        grammar, ids = field.creatures[actor.id].grammar(arm.name), tuple(one.id for one in victims)
        field.tell(AreaUsed(actor.id, None, arm.name, origin, tuple(cells), *grammar, victims=ids))
        terrain.settle(field, events)
        if deals_fire(field, actor, command):
            terrain.light_all(field, cells, actor)
        if arm.knockback:
            # The furthest go first, to make room for the rest.
            _knock_back(field, actor, victims[::-1], arm, events, origin)


def covered(field: Field, actor: Fighter, command: Strike) -> list[Cell]:
    """The cells of an attack's area, whether or not it is in reach. Empty if the attack has no area."""
    area = arm_of(field.creatures[actor.id], command.arm).area
    return areas.cells_of(area, field.grid, actor.at, _aim(field, command)) if area else []


def _aim(field: Field, command: Strike) -> Cell:
    return command.at or field.fighter(command.target).at


def _check_area(field: Field, actor: Fighter, arm: Arm, command: Strike) -> None:
    need(not command.aim, "command.area_aim")
    need(not command.mode or field.rules.on.weapon_modes, "command.off", "weapon_modes")
    if command.at is None:
        _check_reach(field, actor, field.fighter(command.target), arms.reach(arm))
    elif arm.area and arm.area.shape == "burst":
        need(command.at in field.grid.open, "command.cell_closed")
        need(distance(actor.at, command.at) <= arms.reach(arm), "command.cell_far")
        need(field.grid.sees(actor.at, command.at), "command.cell_unseen")
    if not covered(field, actor, command):
        raise Refused(Reason("command.direction" if _aim(field, command) == actor.at else "command.wall"))


def _knock_back(
    field: Field, actor: Fighter, targets: list[Fighter], arm: Arm, events: list[Event], origin: Cell
) -> None:
    struck = {event.target for event in events if type(event) is Damaged}
    for one in targets:
        if one.id in struck:
            terrain.push(field, one, actor, arm.knockback, origin)


class _Kindle(Handler[Kindle]):
    def check(self, field: Field, actor: Fighter, command: Kindle) -> None:
        arm = arm_of(field.creatures[actor.id], command.arm)
        need(not command.mode or field.rules.on.weapon_modes, "command.off", "weapon_modes")
        need(field.grid.tile(command.at).flammable > 0, "command.no_oil")
        need(deals_fire(field, actor, command), "command.no_fire", arm.name)
        check_ready(field, actor, arm.name)
        need(field.reaches(actor.at, command.at, arm.range), "command.oil_far")

    def finish(self, field: Field, actor: Fighter, command: Kindle, events: list[Event]) -> int:
        arm = arm_of(field.creatures[actor.id], command.arm)
        _spend(field, actor, arm)
        terrain.kindle(field, actor, command.at, arm.name)
        return attack_cost(field.creatures[actor.id], arm.name, command.mode)


class _Use(Handler[Use]):
    def check(self, field: Field, actor: Fighter, command: Use) -> None:
        aid, target = find("aid", command.aid, field.creatures[actor.id].aids), field.fighter(command.target)
        check_ready(field, actor, tidy(command.aid))
        need(target is actor or aid.aims_at != "self", "command.only_user", tidy(command.aid))
        _check_reach(field, actor, target, aid.range)
        need(not field.creatures[target.id].is_object, "command.object", field.name(target.id))
        # The engine would heal for 0, and the aid would be wasted.
        if aid.heals and not aid.effects:
            need(field.health_share(target.id) < 1, "command.unhurt", field.name(target.id))

    def call(self, combat: Combat, actor: Actor, targets: Sequence[int], command: Use) -> Act | None:
        aid, (target,), done = actor.creature.aids[name := tidy(command.aid)], targets, None
        if aid.heals:
            done = combat.heal(target, aid.heals, magic=aid.magic, source=actor.entity)
        elif aid.wards:
            done = combat.ward(target, aid.wards, source=actor.entity)
        elif aid.raises:
            done = combat.resurrect(target, level=aid.raises, source=actor.entity)
        if aid.effects and (done is None or done or aid.wards):
            combat.apply(target, *aid.effects, source=actor.entity, cause=name)
        return done

    def finish(self, field: Field, actor: Fighter, command: Use, events: list[Event]) -> int:
        name = tidy(command.aid)
        _use_up(actor, name, field.creatures[actor.id].aids[name].uses)
        field.tell(Used(command.target, actor.id, name, "aid", *field.creatures[actor.id].grammar(name)))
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
        need(0 <= command.piece < len((field.get(actor.id, Armour) or Armour()).pieces), "command.not_worn")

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


def deals_fire(field: Field, actor: Fighter, command: Strike | Kindle) -> bool:
    weapon = arm_of(field.creatures[actor.id], command.arm).weapon
    damage = field.engine.damage_of(field.entities[actor.id], weapon, command.mode or None)
    return terrain.ignites(field.rules, damage.types)


def why_not_ready(field: Field, actor: Fighter, gear: str) -> str:
    """Empty unless a weapon, a spell or an aid is used up or waiting."""
    if field.uses_left(actor.id, gear) == 0:
        return Reason("command.used_up", gear)
    wait = cooldowns.waiting(field, actor).get(gear) if gear in actor.waits else None
    return Reason("command.waiting", gear, wait.reason) if wait else ""


def check_ready(field: Field, actor: Fighter, gear: str) -> None:
    if why := why_not_ready(field, actor, gear):
        raise Refused(why)


def _check_reach(field: Field, actor: Fighter, target: Fighter, cells: int) -> None:
    if distance(actor.at, target.at) > cells:
        raise Refused(Reason("command.far", field.name(target.id)))
    if not field.grid.sees(actor.at, target.at):
        raise Refused(Reason("command.unseen", field.name(target.id)))


def _spend(field: Field, actor: Fighter, arm: Arm) -> None:
    _use_up(actor, arm.name, arm.uses)
    cooldowns.start(field, actor, arm)


def _use_up(actor: Fighter, gear: str, uses: int | None) -> None:
    if uses:
        actor.used[gear] = actor.used.get(gear, 0) + 1


def need(holds: bool, key: str, *words: object) -> None:
    if not holds:
        raise Refused(Reason(key, *words))
