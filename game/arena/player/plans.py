"""What a click on a cell comes to, with some gear readied: a command, and the words for it."""

from typing import NamedTuple

from msgspec.structs import replace

from scathe.game.encounter import Action, Cell, Encounter, Extinguish, Fighter, Kindle, Move, Repair, Strike, Treat, Use
from scathe.systems.data.wording import capital

Care = Treat | Extinguish | Repair
Aimed = Strike | Use | Care

_CARE = {Treat: "treat", Extinguish: "put out the fire on", Repair: "repair the armour of"}


class Plan(NamedTuple):
    """`words` say what the command does or, where there is none, why not."""

    words: str
    command: Action | None = None
    path: tuple[Cell, ...] = ()


def plan_for(fight: Encounter, hero: Fighter, cell: Cell, readied: Aimed) -> Plan:
    target = fight.at(cell)
    if target and (not harms(fight, hero, readied) or (target.blocks and target.side != hero.side)):
        return toward(fight, hero, readied, target)
    if target and (target.blocks or (target.state == "dying" and target.side == hero.side)):
        return Plan("")
    if why_not := fight.why_not(Move(cell)):
        return Plan(why_not)
    path = tuple(fight.path(cell))
    steps = f"{len(path)} step{'s' * (len(path) > 1)}"
    far = f"{fight.stride} of {steps}" if len(path) > fight.stride else steps
    ground = fight.grid.tile(cell).hint
    if any(not fight.why_not(one) for one in kindlings(fight, hero, cell)):
        ground = "Right click or K sets the oil alight."
    return Plan(f"walk {far}. {ground}".strip(), Move(cell), path)


def toward(fight: Encounter, hero: Fighter, readied: Aimed, target: Fighter) -> Plan:
    """Do it, or walk until it is in reach."""
    command = replace(readied, target=target.id)
    name, gear, creature = fight.name(target.id), gear_of(command), fight.creature(hero.id)
    if not (why_not := fight.why_not(command)):
        if isinstance(command, Strike) and harms(fight, hero, command):
            return Plan(f"attack {name} with {label_of(command)}.", command)
        return Plan(f"use {gear} on {name}." if gear else f"{_CARE[type(command)]} {name}.", command)
    reach = fight.range_of(command, hero.id)
    if isinstance(command, Care) or fight.reaches(hero.at, target.at, reach) or fight.uses_left(hero.id, gear) == 0:
        return Plan(why_not)
    if not (path := fight.approach(target.at, reach, hero.id)):
        return Plan(f"there is no way to {name}")
    others = [Strike(target.id, arm) for arm in creature.arms] if harms(fight, hero, command) else []
    reach_it = [one.arm for one in others if not fight.why_not(one)]
    also = f" {capital(reach_it[0])} would reach." if reach_it else ""
    return Plan(f"walk towards {name}.{also}", Move(path[-1]), tuple(path))


def kindlings(fight: Encounter, hero: Fighter, cell: Cell) -> list[Kindle]:
    """Each way that it has to light oil in a cell, in reach or not."""
    return fight.kindlings(cell, hero.id)


def harms(fight: Encounter, fighter: Fighter, command: Aimed) -> bool:
    """False for an aid, and for a spell of life or positive energy, which is meant for friends too."""
    return fight.harms(command, fighter.id)


def gear_of(command: Aimed) -> str:
    return command.arm if isinstance(command, Strike) else command.aid if isinstance(command, Use) else ""


def label_of(strike: Strike) -> str:
    detail = ", ".join(filter(None, (strike.mode, strike.aim)))
    return f"{strike.arm} ({detail})" if detail else strike.arm
