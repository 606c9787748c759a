"""What each of a fighter's commands needs, does and costs: one class for each, listed in `HANDLERS`.

A handler checks only what the engine cannot know, such as reach and uses. For the rest, the engine is asked.
"""

import re
from collections.abc import Iterator, Mapping
from copy import copy
from functools import lru_cache
from typing import Any, Generic, TypeVar

from msgspec import Struct

from scathe import Act, Armour, Attack, Combat, Damaged, Fizzled, Piece, ScatheError
from scathe.components.names import find, tidy
from scathe.game.encounter import world
from scathe.game.encounter.commands import (
    Action,
    Command,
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
from scathe.game.encounter.events import Moved, Used
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import distance
from scathe.game.encounter.play import terrain
from scathe.game.encounter.play.paths import path
from scathe.game.encounter.state import Fighter
from scathe.systems.core.events import Event
from scathe.systems.data.creature import Arm, Creature

A = TypeVar("A", bound=Action)
# The cost of what takes one turn, however fast the fighter is.
A_TURN = 0


class Actor(Struct):
    """Who does a command, as `Handler.call` knows it."""

    entity: int
    creature: Creature
    pack: list[Piece]


class Handler(Generic[A]):
    """As it stands, the handler of Wait: always open, does nothing, and takes a turn."""

    def check(self, field: Field, actor: Fighter, command: A) -> None:
        """Raise if the map or the fighter's gear rules it out."""

    def call(self, combat: Combat, actor: Actor, target: int, command: A) -> Act | None:
        """The engine's part. It runs on scratch Combats too, for menus and the AI, so it touches nothing else."""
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
    def check(self, field: Field, actor: Fighter, command: Strike) -> None:
        arm, target = arm_of(field.creatures[actor.id], command.arm), field.fighter(command.target)
        _need(not command.aim or target.state != "object", "an object has no body parts")
        _need(target is not actor, "choose someone else")
        _check_reach(field, actor, target, arm.name, arm.range)
        if target.state in ("dead", "destroyed"):
            raise Refused(f"{field.name(target.id)} is already {target.state}")

    def call(self, combat: Combat, actor: Actor, target: int, command: Strike) -> None:
        weapon = arm_of(actor.creature, command.arm).weapon
        world.attack(combat, actor.entity, Attack(target, weapon, command.mode or None, command.aim or None))

    def finish(self, field: Field, actor: Fighter, command: Strike, events: list[Event]) -> int:
        arm = arm_of(field.creatures[actor.id], command.arm)
        _use_up(actor, arm.name, arm.uses)
        if arm.weapon and arm.weapon.kind != "melee":
            field.tell(Used(command.target, actor.id, arm.name, "spell" if arm.is_spell else "missile"))
        terrain.settle(field, events)
        if arm.knockback and any(type(event) is Damaged and event.target == command.target for event in events):
            terrain.push(field, field.fighter(command.target), actor, arm.knockback)
        return attack_cost(field.creatures[actor.id], arm.name, command.mode)


class _Kindle(Handler[Kindle]):
    def check(self, field: Field, actor: Fighter, command: Kindle) -> None:
        arm = arm_of(field.creatures[actor.id], command.arm)
        _need(not command.mode or field.rules.on.weapon_modes, "the weapon_modes rule is off")
        _need(field.grid.tile(command.at).flammable > 0, "there is no oil there")
        _need(deals_fire(field, actor, command), f"{arm.name} cannot set oil alight")
        _need(field.uses_left(actor.id, arm.name) != 0, f"{arm.name} is used up")
        _need(field.reaches(actor.at, command.at, arm.range), "the oil there is out of reach")

    def finish(self, field: Field, actor: Fighter, command: Kindle, events: list[Event]) -> int:
        arm = arm_of(field.creatures[actor.id], command.arm)
        _use_up(actor, arm.name, arm.uses)
        terrain.kindle(field, actor, command.at, arm.name)
        return attack_cost(field.creatures[actor.id], arm.name, command.mode)


class _Use(Handler[Use]):
    def check(self, field: Field, actor: Fighter, command: Use) -> None:
        aid, target = find("aid", command.aid, field.creatures[actor.id].aids), field.fighter(command.target)
        _check_reach(field, actor, target, tidy(command.aid), aid.range)
        _need(not field.creatures[target.id].is_object, f"{field.name(target.id)} is an object")
        # The engine would heal for 0, and the aid would be wasted.
        _need(not aid.heals or field.health_share(target.id) < 1, f"{field.name(target.id)} is unhurt")

    def call(self, combat: Combat, actor: Actor, target: int, command: Use) -> Act:
        aid = actor.creature.aids[tidy(command.aid)]
        if aid.heals:
            return combat.heal(target, aid.heals, magic=aid.magic, source=actor.entity)
        if aid.wards:
            return combat.ward(target, aid.wards, source=actor.entity)
        return combat.resurrect(target, level=aid.raises, source=actor.entity)

    def finish(self, field: Field, actor: Fighter, command: Use, events: list[Event]) -> int:
        name = tidy(command.aid)
        _use_up(actor, name, field.creatures[actor.id].aids[name].uses)
        field.tell(Used(command.target, actor.id, name, "aid"))
        terrain.settle(field, events)
        return field.stride


class _Care(Handler[Treat | Extinguish | Repair]):
    """Done to oneself or a neighbour, and takes a turn."""

    def check(self, field: Field, actor: Fighter, command: Treat | Extinguish | Repair) -> None:
        target = field.fighter(command.target)
        _check_reach(field, actor, target, "", 1)
        _need(target.state not in ("dead", "destroyed"), f"{field.name(target.id)} is {target.state}")


class _Treat(_Care):
    def call(self, combat: Combat, actor: Actor, target: int, command: Action) -> Act:
        return combat.treat(target, source=actor.entity)


class _Extinguish(_Care):
    def call(self, combat: Combat, actor: Actor, target: int, command: Action) -> Act:
        return combat.extinguish(target, source=actor.entity)


class _Repair(_Care):
    def call(self, combat: Combat, actor: Actor, target: int, command: Action) -> Act:
        return combat.repair(target, source=actor.entity)

    def finish(self, field: Field, actor: Fighter, command: Treat | Extinguish | Repair, events: list[Event]) -> int:
        terrain.settle(field, events)
        actor.mending = command.target
        field.recount()
        return A_TURN


class _Wear(Handler[Wear]):
    def check(self, field: Field, actor: Fighter, command: Wear) -> None:
        _need(0 <= command.piece < len(actor.pack), "there is no such piece in the pack")

    def call(self, combat: Combat, actor: Actor, target: int, command: Wear) -> Act:
        done = combat.wear(target, actor.pack[command.piece])
        if done:
            del actor.pack[command.piece]
        return done

    def finish(self, field: Field, actor: Fighter, command: Wear, events: list[Event]) -> int:
        terrain.settle(field, events)
        return field.stride


class _TakeOff(Handler[TakeOff]):
    def check(self, field: Field, actor: Fighter, command: TakeOff) -> None:
        _need(0 <= command.piece < len((field.get(actor.id, Armour) or Armour()).pieces), "no such piece is worn")

    def call(self, combat: Combat, actor: Actor, target: int, command: TakeOff) -> Act:
        done = combat.take_off(target, (combat.store.get(target, Armour) or Armour()).pieces[command.piece])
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


def perform(field: Field, actor: Fighter, command: Action) -> int:
    """Returns the cost. A refusal comes before any change."""
    handler = HANDLERS[type(command)]
    if type(command) is Move or type(command) is Wait:  # most goes of a big fight, and no business of the engine's
        return handler.finish(field, actor, command, [])
    handler.check(field, actor, command)
    was_mending = actor.mending
    events = field.with_ids(_call(field, field.engine, actor, actor.pack, command))
    cost = handler.finish(field, actor, command, events)
    if was_mending:
        terrain.stop_mending(field, actor)
    return cost


def why_not(field: Field, actor: Fighter, command: Action, *, anywhere: bool = False) -> str:
    """Empty if the command is open. With `anywhere` only the engine is asked, as if the target were in reach."""
    try:
        if not anywhere:
            HANDLERS[type(command)].check(field, actor, command)
        if not isinstance(command, Move | Wait | Kindle):
            combat = field.scratch({actor.id, getattr(command, "target", actor.id)})
            _call(field, combat, actor, list(map(copy, actor.pack)), command)
    except ScatheError as error:
        return str(error)
    return ""


def _call(field: Field, combat: Combat, actor: Fighter, pack: list[Piece], command: Action) -> list[Event]:
    """The events of the engine's part. Raises its refusal, which has changed nothing."""
    target = getattr(command, "target", actor.id)
    doer = Actor(field.entities[actor.id], field.creatures[actor.id], pack)
    done = HANDLERS[type(command)].call(combat, doer, field.entities[target], command)
    events = combat.drain()
    if events and type(events[0]) is Fizzled:
        raise Refused(events[0].reason)
    # A try that fails, such as at putting a fire out, is false too, but it has an event.
    if done is not None and not done and not events:
        raise Refused(re.sub(r"^it\b", lambda _: str(field.name(target)), done.reason))
    return events


def menu(field: Field, actor: Fighter, target: int) -> Iterator[tuple[Command, str]]:
    """Everything but moves and called shots that the fighter might do to one target, each with its label."""
    creature = field.creatures[actor.id]
    for one in strikes(creature, target):
        yield one, f"{one.arm}: {one.mode}" if one.mode else one.arm
    yield from ((Use(target, name), name) for name in creature.aids)
    yield Extinguish(target), "put out fire"
    yield Treat(target), "treat wounds"
    yield Repair(target), "repair armour"
    yield from ((Wear(index), f"put on {piece.name}") for index, piece in enumerate(actor.pack))
    worn = (field.get(actor.id, Armour) or Armour()).pieces
    yield from ((TakeOff(index), f"take off {piece.name}") for index, piece in enumerate(worn))
    yield Wait(), "wait"


def strikes(creature: Creature, target: int = 0) -> Iterator[Strike]:
    """Each weapon and spell in each mode. The usual mode is the empty name, unless it has one of its own."""
    for name, arm in creature.arms.items():
        modes = arm.weapon.modes if arm.weapon and creature.rules.on.weapon_modes else {}
        if arm.weapon is None or arm.weapon.damage not in modes.values():
            yield Strike(target, name)
        yield from (Strike(target, name, mode) for mode in modes)


def arm_of(creature: Creature, name: str) -> Arm:
    """With no name, the main weapon."""
    arms = creature.arms
    return arms.get(name) or (find("weapon or spell", name, arms) if name else next(iter(arms.values())))


@lru_cache(maxsize=4096)
def attack_cost(creature: Creature, arm: str, mode: str) -> int:
    combat = Combat(creature.rules, seed=0, store=world.PrivateStore())
    return max(1, combat.cost(creature.arms[arm].weapon, mode or None))


def deals_fire(field: Field, actor: Fighter, command: Strike | Kindle) -> bool:
    weapon = arm_of(field.creatures[actor.id], command.arm).weapon
    damage = field.engine.damage_of(field.entities[actor.id], weapon, command.mode or None)
    return terrain.ignites(field.rules, damage.types)


def _check_reach(field: Field, actor: Fighter, target: Fighter, gear: str, cells: int) -> None:
    if gear and field.uses_left(actor.id, gear) == 0:
        raise Refused(f"{gear} is used up")
    if distance(actor.at, target.at) > cells:
        raise Refused(f"{field.name(target.id)} is out of reach")
    if not field.grid.sees(actor.at, target.at):
        raise Refused(f"{field.name(target.id)} is out of sight")


def _use_up(actor: Fighter, gear: str, uses: int | None) -> None:
    if uses:
        actor.used[gear] = actor.used.get(gear, 0) + 1


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Refused(otherwise)
