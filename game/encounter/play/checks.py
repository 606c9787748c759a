"""Which commands are open to a fighter, and why the others are not."""

import math
from collections.abc import Iterator

from scathe.components import Armour, Burning, Dead, Health, Repairer, Repairing, ScatheError, Ward, Wound
from scathe.components.names import find, tidy
from scathe.components.statuses import MICROS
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
from scathe.game.encounter.grid import FLAMES, OIL, PIT, Cell, distance
from scathe.game.encounter.play.terrain import ignites
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Arm

FLAME_TOLL = 20


def check(field: Field, actor: Fighter, command: Action) -> None:
    """Raise if the command is not open to this fighter now."""
    if isinstance(command, Move):
        path(field, actor, command.to)
    elif isinstance(command, Strike):
        _check_strike(field, actor, command)
    elif isinstance(command, Kindle):
        _check_kindle(field, actor, command)
    elif isinstance(command, Use):
        _check_use(field, actor, command)
    elif isinstance(command, Treat | Extinguish | Repair):
        _check_care(field, actor, command)
    elif isinstance(command, Wear):
        _need(0 <= command.piece < len(actor.pack), "there is no such piece in the pack")
        wears, kind = field.creatures[actor.id].entry.wears, actor.pack[command.piece].kind
        _need(wears is None or not kind or kind in wears, f"{field.name(actor.id)} cannot wear {kind}")
    elif isinstance(command, TakeOff):
        _need(0 <= command.piece < len((field.get(actor.id, Armour) or Armour()).pieces), "no such piece is worn")


def allowed(field: Field, actor: Fighter, command: Action) -> bool:
    try:
        check(field, actor, command)
    except ScatheError:
        return False
    return True


def menu(field: Field, actor: Fighter, target: int) -> Iterator[tuple[Command, str]]:
    """Everything but moves and called shots that the fighter might do to one target."""
    creature = field.creatures[actor.id]
    for name, arm in creature.arms.items():
        modes = arm.weapon.modes if arm.weapon and field.rules.on.weapon_modes else ()
        yield from (
            (Strike(target, name, mode), f"{name}: {mode}" if mode else name) for mode in modes_of(arm, bool(modes))
        )
    yield from ((Use(target, name), name) for name in creature.aids)
    yield from (
        (Extinguish(target), "put out fire"),
        (Treat(target), "treat wounds"),
        (Repair(target), "repair armour"),
    )
    yield from ((Wear(index), f"put on {piece.name}") for index, piece in enumerate(actor.pack))
    worn = (field.get(actor.id, Armour) or Armour()).pieces
    yield from ((TakeOff(index), f"take off {piece.name}") for index, piece in enumerate(worn))
    yield Wait(), "wait"


def modes_of(arm: Arm, offered: bool) -> list[str]:
    """The usual mode is the empty name, unless it has one of its own."""
    if arm.weapon is None or not offered:
        return [""]
    return [*[""] * (arm.weapon.damage not in arm.weapon.modes.values()), *arm.weapon.modes]


def arm_of(field: Field, actor: Fighter, name: str) -> Arm:
    arms = field.creatures[actor.id].arms
    return find("weapon or spell", name, arms) if name else next(iter(arms.values()))


def stride(field: Field) -> int:
    """The most steps in one move."""
    return field.rules.settings.weapon_modes.action_points


def path(field: Field, actor: Fighter, to: Cell) -> list[Cell]:
    """The whole way to a cell."""
    blockers = field.blockers
    _need(to in field.grid.open, "a wall is in the way")
    _need(to != actor.at, "it is already there")
    if to in blockers:
        raise Refused(f"{field.name(blockers[to].id)} is in the way")
    found = approach(field, actor, to, 0)
    if found is None:
        raise Refused("there is no way there")
    return found


def approach(field: Field, actor: Fighter, to: Cell, reach: int) -> list[Cell] | None:
    """The way to within reach of a cell: round fighters and pits, and if it can round flames."""
    marks, blockers = field.grid.open, field.blockers

    def toll(cell: Cell) -> int | None:
        if cell == to and not reach:
            return 0
        return None if cell in blockers or marks[cell] == PIT else FLAME_TOLL if marks[cell] == FLAMES else 0

    return field.grid.route(actor.at, to, toll, reach)


def _wielded(field: Field, actor: Fighter, command: Strike | Kindle) -> Arm:
    arm = arm_of(field, actor, command.arm)
    if command.mode:
        _need(field.rules.on.weapon_modes, "these rules have no weapon modes")
        find("mode", command.mode, arm.weapon.modes if arm.weapon else {})
    return arm


def deals_fire(field: Field, actor: Fighter, command: Strike | Kindle) -> bool:
    weapon = _wielded(field, actor, command).weapon
    return ignites(field, field.engine.damage_of(field.entities[actor.id], weapon, command.mode or None).types)


def _check_kindle(field: Field, actor: Fighter, command: Kindle) -> None:
    arm = _wielded(field, actor, command)
    _need(field.grid.open.get(command.at) == OIL, "there is no oil there")
    _need(deals_fire(field, actor, command), f"{arm.name} cannot set oil alight")
    _need(field.uses_left(actor.id, arm.name) != 0, f"{arm.name} is used up")
    _need(field.reaches(actor.at, command.at, arm.range), "the oil there is out of reach")


def _check_strike(field: Field, actor: Fighter, command: Strike) -> None:
    arm, target, on = _wielded(field, actor, command), field.fighter(command.target), field.rules.on
    if command.aim:
        _need(on.called_shot, "these rules have no called shots")
        _need(target.state != "object", "an object has no body parts")
        field.rules.part(command.aim)
    _need(target is not actor, "choose someone else")
    _check_reach(field, actor, target, arm.name, arm.range)
    if target.state in ("dead", "destroyed"):
        raise Refused(f"{field.name(target.id)} is already {target.state}")


def _check_use(field: Field, actor: Fighter, command: Use) -> None:
    aid, target = find("aid", command.aid, field.creatures[actor.id].aids), field.fighter(command.target)
    rules, name = field.rules, field.name(target.id)
    _need(not aid.wards or rules.on.ward, "these rules have no wards")
    _need(not aid.raises or rules.on.resurrection, "these rules have no resurrection")
    _check_reach(field, actor, target, tidy(command.aid), aid.range)
    _need(not field.creatures[target.id].is_object, f"{name} is an object")
    if aid.raises:
        _need(target.state == "dead", f"{name} is not dead")
        _need(raisable(field, target, aid.raises), f"{name} is past raising")
        return
    _need(target.state != "dead", f"{name} is dead")
    if aid.wards:
        ward = field.get(target.id, Ward)
        _need(target.state == "standing", f"{name} is dying")
        _need(ward is None or ward.level < aid.wards, f"{name} is already warded")
    else:
        _need(aid.magic or target.state == "standing", "only magic heals the dying")
        _need(vigour(field, target) < 1, f"{name} is unhurt")


def raisable(field: Field, target: Fighter, level: int) -> bool:
    dead, seconds = field.get(target.id, Dead), field.rules.settings.resurrection.window(level)
    return dead is not None and not dead.destroyed and dead.elapsed <= seconds * MICROS


def vigour(field: Field, fighter: Fighter) -> float:
    """The share of its hit points that it still has."""
    health = field.get(fighter.id, Health)
    return health.hp / health.max_hp if health and health.max_hp else math.inf


def _check_care(field: Field, actor: Fighter, command: Treat | Extinguish | Repair) -> None:
    target = field.fighter(command.target)
    name = field.name(target.id)
    _check_reach(field, actor, target, "", 1)
    _need(target.state not in ("dead", "destroyed"), f"{name} is {target.state}")
    if isinstance(command, Extinguish):
        _need(field.get(target.id, Burning) is not None, f"{name} is not burning")
    elif isinstance(command, Treat):
        _need(bool((field.get(target.id, Wound) or Wound()).injuries), f"{name} has no injury")
    else:
        _need(field.get(actor.id, Repairing) is None, f"{field.name(actor.id)} is already at work")
        reason = cannot_mend(field, actor, target)
        _need(not reason, reason)


def cannot_mend(field: Field, actor: Fighter, target: Fighter) -> str:
    skill, worn = field.get(actor.id, Repairer), (field.get(target.id, Armour) or Armour()).pieces
    harmed = [p for p in worn if p.harmed]
    if skill is None:
        return f"{field.name(actor.id)} is no repairer"
    if not harmed:
        return f"{field.name(target.id)} wears nothing that needs repair"
    if not any(not piece.kind or piece.kind in skill.names for piece in harmed):
        return f"{field.name(actor.id)} cannot mend {harmed[0].kind}"
    return ""


def _check_reach(field: Field, actor: Fighter, target: Fighter, gear: str, cells: int) -> None:
    if gear and field.uses_left(actor.id, gear) == 0:
        raise Refused(f"{gear} is used up")
    if distance(actor.at, target.at) > cells:
        raise Refused(f"{field.name(target.id)} is out of reach")
    if not field.grid.sees(actor.at, target.at):
        raise Refused(f"{field.name(target.id)} is out of sight")


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Refused(otherwise)
