"""Carrying a command out through its handler, or finding out why it is not open. A routine is several commands."""

from collections.abc import Iterator
from copy import copy

from msgspec.structs import replace

from scathe import Combat, Fizzled, Piece, ScatheError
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
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play import arms, terrain
from scathe.game.encounter.play.actions import HANDLERS, Actor, covered, deals_fire, need, removable, why_not_ready
from scathe.game.encounter.play.arms import action_for
from scathe.game.encounter.state import Fighter
from scathe.systems.log.events import Event
from scathe.systems.log.wording import Reason


def perform(field: Field, actor: Fighter, command: Action, *, is_checked: bool = False) -> float:
    """Returns the cost. A refusal comes before any change. The AI's commands come with their reach checked."""
    if type(command) is Move or type(command) is Wait:  # most goes of a big fight, and no business of the engine's
        return HANDLERS[type(command)].finish(field, actor, command, [])
    if type(command) is Strike and command.routine:
        return _perform_routine(field, actor, command)
    command = _as_area(field, actor, command) if type(command) is Kindle else command
    handler, was_mending = HANDLERS[type(command)], actor.mending
    if not is_checked:
        handler.check(field, actor, command)
    targets = handler.targets(field, actor, command)
    events = field.with_ids(_call(field, field.engine, actor, actor.pack, targets, command))
    cost = handler.finish(field, actor, command, events)
    if was_mending:
        terrain.stop_mending(field, actor)
    return cost


def _as_area(field: Field, actor: Fighter, command: Kindle) -> Action:
    """An area hits all that it covers, even when it is only meant for the oil."""
    arm = action_for(field.creatures[actor.id], command)
    if not arm.area:
        return command
    need(field.grid.tile(command.at).flammable > 0, "command.no_oil")
    strike = Strike(0, command.arm, command.mode, at=command.at)
    need(deals_fire(field, actor, command), "command.no_fire", arm.name)
    need(command.at in covered(field, actor, strike), "command.oil_far")
    return strike


def attacks_in(field: Field, actor: Fighter, routine: Strike) -> list[Strike]:
    """The single attacks of a routine, less those that are not ready."""
    return [
        Strike(actor.id, arm.name)
        if arm.aims_at != "enemy"
        else Strike(routine.target, arm.name, aim="" if arm.area else routine.aim)
        for arm in arms.actions_for(field.creatures[actor.id], routine)
        if not why_not_ready(field, actor, arm)
    ]


def _check_routine(field: Field, actor: Fighter, routine: Strike) -> list[Strike]:
    creature, attacks = field.creatures[actor.id], attacks_in(field, actor, routine)
    need(not routine.mode and routine.at is None, "command.routine")
    if not attacks:
        raise Refused(why_not_ready(field, actor, arms.actions_for(creature, routine)[0]))
    for one in attacks:
        HANDLERS[Strike].check(field, actor, one)
    return attacks


def _perform_routine(field: Field, actor: Fighter, routine: Strike) -> int:
    """Each attack is a command of its own, since it can push its target away, and the next has to be in reach.

    An attack that is no longer possible when its moment comes is left out.
    """
    attacks, target = _check_routine(field, actor, routine), field.fighter(routine.target)
    was, refusals = target.state, []
    for attack in attacks:
        if actor.state != "standing":
            break
        cells = arms.reach(field.worked_out(actor.id, action_for(field.creatures[actor.id], attack)))
        if attack.target != actor.id:
            if target.state != was or not field.reaches(actor.at, target.at, cells):
                enemies = (one for one in field.near(actor.at, cells) if one.side != actor.side)
                if (other := next((one for one in enemies if field.grid.sees(actor.at, one.at)), None)) is None:
                    continue
                target, was = other, other.state
            attack = replace(attack, target=target.id)
        try:
            perform(field, actor, attack)
        except Refused as refusal:
            refusals.append(refusal)
    if len(refusals) == len(attacks):
        raise refusals[0]
    return arms.cost_of(field.creatures[actor.id], routine)


def why_not(field: Field, actor: Fighter, command: Action, *, anywhere: bool = False) -> str:
    """Empty if the command is open. With `anywhere` only the engine is asked, as if the target were in reach."""
    try:
        if type(command) is Strike and command.routine:
            return min((why_not(field, actor, one) for one in _check_routine(field, actor, command)), key=bool)
        command = _as_area(field, actor, command) if type(command) is Kindle else command
        handler = HANDLERS[type(command)]
        if not anywhere:
            handler.check(field, actor, command)
        if not isinstance(command, Move | Wait | Kindle):
            targets = handler.targets(field, actor, command)
            combat = field.scratch({actor.id, *(one.id for one in targets)})
            _call(field, combat, actor, list(map(copy, actor.pack)), targets, command)
    except ScatheError as error:
        return error.reason if isinstance(error, Refused) else str(error)
    return ""


def _call(
    field: Field, combat: Combat, actor: Fighter, pack: list[Piece], targets: list[Fighter], command: Action
) -> list[Event]:
    """The events of the engine's part. Raises its refusal, which has changed nothing."""
    doer = Actor(field.entities[actor.id], field.creatures[actor.id], pack)
    done = HANDLERS[type(command)].call(combat, doer, [field.entities[one.id] for one in targets], command)
    events = combat.drain()
    if events and type(events[0]) is Fizzled:
        raise Refused(events[0].reason)
    # A try that fails, such as at putting a fire out, is false too, but it has an event.
    if done is not None and not done and not events:
        raise Refused(done.reason.about(field.name(targets[0].id)) if isinstance(done.reason, Reason) else done.reason)
    return events


def menu(field: Field, actor: Fighter, target: int) -> Iterator[tuple[Command, str]]:
    """Everything but moves and called shots that the fighter might do to one target, each with its label."""
    creature = field.creatures[actor.id]
    for one in arms.strikes(creature, target):
        yield one, arms.label(creature, one)
    yield from ((Use(target, name), name) for name in kit_of(creature).aids)
    yield Extinguish(target), "put out fire"
    yield Treat(target), "treat wounds"
    yield Repair(target), "repair armour"
    yield from ((Wear(index), f"put on {piece.name}") for index, piece in enumerate(actor.pack))
    yield from ((TakeOff(index), f"take off {piece.name}") for index, piece in removable(field, actor).items())
    yield Wait(), "wait"
