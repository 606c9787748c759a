"""Carrying a fighter's command out, and what it costs in action points."""

from scathe.components import Armour, Attack
from scathe.components.names import tidy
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
from scathe.game.encounter.events import Moved, Used
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import PIT, Cell
from scathe.game.encounter.play import terrain
from scathe.game.encounter.play.checks import arm_of, check, path, stride
from scathe.game.encounter.state import Fighter
from scathe.systems.core.events import Damaged

# The cost of what takes one turn, however fast the fighter is.
A_TURN = 0


def perform(field: Field, actor: Fighter, command: Action) -> int:
    """Returns the cost. A refusal comes before any change."""
    if isinstance(command, Move):
        return _move(field, actor, path(field, actor, command.to))
    if isinstance(command, Wait):
        return A_TURN
    check(field, actor, command)
    if isinstance(command, Strike):
        return _strike(field, actor, command)
    if isinstance(command, Kindle):
        return _kindle(field, actor, command)
    done = _help(field, actor, command)
    if not done and not isinstance(command, Extinguish):
        raise Refused(getattr(done, "reason", "the rules refuse it"))
    if isinstance(command, Use):
        _spend(field, actor, tidy(command.aid))
        field.tell(Used(command.target, actor.id, tidy(command.aid), "aid"))
    terrain.settle(field)
    if isinstance(command, Repair):
        actor.mending = command.target
    else:
        _stop_own_repair(field, actor)
    return field.rules.settings.weapon_modes.action_points if isinstance(command, Use | Wear | TakeOff) else A_TURN


def _move(field: Field, actor: Fighter, whole: list[Cell]) -> int:
    climbs = field.grid.open[actor.at] == PIT
    steps = whole[: 1 if climbs else stride(field)]
    field.tell(Moved(actor.id, None, (actor.at, *steps)))
    field.state.stirred = field.state.now
    terrain.travel(field, actor, steps)
    return stride(field) if climbs else len(steps)


def _strike(field: Field, actor: Fighter, command: Strike) -> int:
    arm, target, mode = arm_of(field, actor, command.arm), field.fighter(command.target), command.mode or None
    cost = field.engine.cost(arm.weapon, mode)
    _stop_own_repair(field, actor)
    _spend(field, actor, arm.name)
    if arm.weapon and arm.weapon.kind != "melee":
        field.tell(Used(target.id, actor.id, arm.name, "spell" if arm.is_spell else "missile"))
    start, attack = len(field.log), Attack(field.entities[target.id], arm.weapon, mode, command.aim or None)
    field.world.store.add(field.entities[actor.id], attack)
    field.world.process()
    terrain.settle(field)
    if arm.knockback and any(type(e.event) is Damaged and e.event.target == target.id for e in field.log[start:]):
        terrain.push(field, target, actor, arm.knockback)
    return max(1, cost)


def _kindle(field: Field, actor: Fighter, command: Kindle) -> int:
    arm = arm_of(field, actor, command.arm)
    _stop_own_repair(field, actor)
    _spend(field, actor, arm.name)
    terrain.kindle(field, actor, command.at, arm.name)
    return max(1, field.engine.cost(arm.weapon, command.mode or None))


def _help(field: Field, actor: Fighter, command: Action) -> object:
    engine, me = field.engine, field.entities[actor.id]
    if isinstance(command, Wear | TakeOff):
        return _change(field, actor, command)
    assert isinstance(command, Use | Treat | Extinguish | Repair)
    target = field.entities[command.target]
    if isinstance(command, Treat):
        return engine.treat(target, source=me)
    if isinstance(command, Extinguish):
        return engine.extinguish(target, source=me)
    if isinstance(command, Repair):
        return engine.repair(target, source=me)
    aid = field.creatures[actor.id].aids[tidy(command.aid)]
    if aid.heals:
        return engine.heal(target, aid.heals, magic=aid.magic, source=me)
    return (
        engine.ward(target, aid.wards, source=me)
        if aid.wards
        else engine.resurrect(target, level=aid.raises, source=me)
    )


def _change(field: Field, actor: Fighter, command: Wear | TakeOff) -> object:
    """Whatever is no longer worn afterwards goes in the pack."""
    me = field.entities[actor.id]
    before = list((field.get(actor.id, Armour) or Armour()).pieces)
    if isinstance(command, TakeOff):
        done = field.engine.take_off(me, before[command.piece])
    elif done := field.engine.wear(me, actor.pack[command.piece]):
        del actor.pack[command.piece]
    after = (field.get(actor.id, Armour) or Armour()).pieces
    actor.pack += [piece for piece in before if not any(piece is worn for worn in after)]
    return done


def _stop_own_repair(field: Field, actor: Fighter) -> None:
    if actor.mending:
        terrain.stop_mending(field, actor)


def _spend(field: Field, actor: Fighter, gear: str) -> None:
    if field.uses_left(actor.id, gear) is not None:
        actor.used[gear] = actor.used.get(gear, 0) + 1
