"""What a click on a cell would do with the readied gear. The encounter decides what is allowed."""

from typing import NamedTuple

from msgspec.structs import replace

from scathe.game.encounter import Action, Cell, Encounter, Extinguish, Fighter, Move, Repair, Strike, Treat, Use
from scathe.systems.data.wording import capital

Care = Treat | Extinguish | Repair
Aimed = Strike | Use | Care

_CARE = {Treat: "treat", Extinguish: "put out the fire on", Repair: "repair the armour of"}


class Click(NamedTuple):
    """`words` say what the command does or, where there is none, why not."""

    words: str
    command: Action | None = None
    path: tuple[Cell, ...] = ()


def click_on(fight: Encounter, hero: Fighter, cell: Cell, readied: Aimed) -> Click:
    target = fight.at(cell)
    if target and (not fight.harms(readied, hero.id) or (target.blocks and target.side != hero.side)):
        return toward(fight, hero, readied, target)
    if target and (target.blocks or (target.state == "dying" and target.side == hero.side)):
        return Click("")
    if why_not := fight.why_not(Move(cell)):
        return Click(why_not)
    path = tuple(fight.path(cell))
    steps = f"{len(path)} step{'s' * (len(path) > 1)}"
    far = f"{fight.stride} of {steps}" if len(path) > fight.stride else steps
    ground = fight.grid.tile(cell).hint
    if any(not fight.why_not(one) for one in fight.kindlings(cell, hero.id)):
        ground = "Right click or K sets the oil alight."
    return Click(f"walk {far}. {ground}".strip(), Move(cell), path)


def toward(fight: Encounter, hero: Fighter, readied: Aimed, target: Fighter) -> Click:
    """Use the readied gear on a target, or walk until the target is in reach."""
    command = replace(readied, target=target.id)
    name, gear, creature = fight.name(target.id), gear_of(command), fight.creature(hero.id)
    if not (why_not := fight.why_not(command)):
        if isinstance(command, Strike) and fight.harms(command, hero.id):
            return Click(f"attack {name} with {label_of(command)}.", command)
        return Click(f"use {gear} on {name}." if gear else f"{_CARE[type(command)]} {name}.", command)
    reach = fight.range_of(command, hero.id)
    if isinstance(command, Care) or fight.reaches(hero.at, target.at, reach) or fight.uses_left(hero.id, gear) == 0:
        return Click(why_not)
    if not (path := fight.approach(target.at, reach, hero.id)):
        return Click(f"there is no way to {name}")
    others = [Strike(target.id, arm) for arm in creature.arms] if fight.harms(command, hero.id) else []
    reach_it = [one.arm for one in others if not fight.why_not(one)]
    also = f" {capital(reach_it[0])} would reach." if reach_it else ""
    return Click(f"walk towards {name}.{also}", Move(path[-1]), tuple(path))


def gear_of(command: Aimed) -> str:
    return command.arm if isinstance(command, Strike) else command.aid if isinstance(command, Use) else ""


def label_of(strike: Strike) -> str:
    detail = ", ".join(filter(None, (strike.mode, strike.aim)))
    return f"{strike.arm} ({detail})" if detail else strike.arm
