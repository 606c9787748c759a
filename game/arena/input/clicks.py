"""What a click on a cell would do with the readied gear. The encounter decides what is allowed."""

from typing import NamedTuple

from msgspec.structs import replace

from scathe.game.arena.fight.gear import Gear, action_of, label_of, why_not_ready
from scathe.game.encounter import Action, Cell, Encounter, Extinguish, Fighter, Move, Repair, Strike, Treat, Use
from scathe.game.encounter.kit import kit_of
from scathe.systems.log.wording import capital

Care = Treat | Extinguish | Repair
Aimed = Strike | Use | Care

_CARE = {Treat: "treat", Extinguish: "put out the fire on", Repair: "repair the armour of"}


class Click(NamedTuple):
    """`words` say what the command does or, where there is none, why not."""

    words: str
    command: Action | None = None
    path: tuple[Cell, ...] = ()


def click_on(fight: Encounter, hero: Fighter, cell: Cell, readied: Aimed) -> Click:
    """An area that is aimed `at` the cell is cast there, and is never taken for a walk onto it."""
    target = fight.at(cell)
    if isinstance(readied, Strike) and readied.at:
        if not (why_not := fight.why_not(readied)):
            return Click(f"use {readied.arm} there. Esc puts it away.", readied)
        if not target or target.side == hero.side:
            return Click(why_not)
        readied = replace(readied, at=None)
    if target and (not fight.harms(readied, hero.id) or (target.blocks and target.side != hero.side)):
        return toward(fight, hero, readied, target)
    if target and (target.blocks or (target.state == "dying" and target.side == hero.side)):
        return Click("")
    if why_not := fight.why_not(Move(cell)):
        return Click(why_not)
    path, most = tuple(fight.path(cell)), fight.move_range(hero)
    steps = f"{len(path)} step{'s' * (len(path) > 1)}"
    far = f"{most} of {steps}" if len(path) > most else steps
    ground = fight.grid.tile(cell).hint
    if any(not fight.why_not(one) for one in fight.kindlings(cell, hero.id)):
        ground = "Right click or K sets the oil alight."
    return Click(f"walk {far}. {ground}".strip(), Move(cell), path)


def toward(fight: Encounter, hero: Fighter, readied: Aimed, target: Fighter) -> Click:
    """Use the readied gear on a target, or walk until the target is in reach."""
    command = replace(readied, target=target.id)
    name, creature = fight.name(target.id), fight.creature(hero.id)
    if not (why_not := fight.why_not(command)):
        if isinstance(command, Strike) and fight.harms(command, hero.id):
            return Click(f"attack {name} with {label_of(fight, hero.id, command)}.", command)
        if isinstance(command, Gear):
            return Click(f"use {action_of(fight, hero.id, command).name} on {name}.", command)
        return Click(f"{_CARE[type(command)]} {name}.", command)
    reach = fight.range_of(command, hero.id)
    if isinstance(command, Care) or why_not_ready(fight, hero.id, command):
        return Click(why_not)
    if not reach or fight.reaches(hero.at, target.at, reach) or fight.rooted(hero):
        return Click(why_not)
    if not (path := fight.approach(target.at, reach, hero.id)):
        return Click(f"there is no way to {name}")
    others = [Strike(target.id, arm) for arm in kit_of(creature).arms] if fight.harms(command, hero.id) else []
    reach_it = [one.arm for one in others if fight.harms(one, hero.id) and not fight.why_not(one)]
    also = f" {capital(reach_it[0])} would reach." if reach_it else ""
    return Click(f"walk towards {name}.{also}", Move(path[-1]), tuple(path))
