"""A fighter's weapons, spells and aids in words: their names, what they do, and whether they are ready."""

from scathe.game.arena.fight.written import described
from scathe.game.encounter import Encounter, Strike, Use
from scathe.game.encounter.play import actions, arms

Gear = Strike | Use


def label_of(fight: Encounter, id: int, strike: Strike) -> str:
    """A routine goes by its number, since the names of its attacks are too long for a button."""
    several = len(fight.creature(id).entry.routines) > 1
    name = "routine" + f" {strike.routine}" * several if strike.routine else strike.arm
    detail = ", ".join(filter(None, (strike.mode, strike.aim)))
    return f"{name} ({detail})" if detail else name


def has_area(fight: Encounter, id: int, gear: object) -> bool:
    return isinstance(gear, Strike) and not gear.routine and bool(fight.creature(id).arms[gear.arm].area)


def what_it_does(fight: Encounter, id: int, gear: Gear) -> str:
    if isinstance(gear, Use):
        aid = fight.creature(id).aids[gear.aid]
        does = {"heals": aid.heals, "wards": aid.wards, "raises the dead at level": aid.raises}
        words = [f"{verb} {amount}" for verb, amount in does.items() if amount]
        words += ["even the dying"] * bool(aid.heals and aid.magic)
        return ", ".join((*words, *map(described, aid.effects), f"range {aid.range}"))
    if gear.routine:
        return arms.label(fight.creature(id), gear)
    arm = fight.creature(id).arms[gear.arm]
    weapon, effects = arm.weapon, arm.weapon.effects if arm.weapon else ()
    words = list(map(described, effects))
    if weapon is None or weapon.damage or not effects:
        damage = str(fight.combat.damage_of(fight.entity(id), weapon, gear.mode or None)) if weapon else "might"
        words = [damage + "".join(f" ({effect})" for effect in words)]
    ranged = arms.reach(arm) > 1 and not (arm.area and arm.area.shape != "burst")
    fields = {"": arm.area, "range": ranged and arm.range, "cooldown": arm.cooldown, "recharge": arm.recharge}
    return ", ".join(words + [f"{name} {value}".strip() for name, value in fields.items() if value])


def why_not_ready(fight: Encounter, id: int, gear: Gear) -> str:
    """Empty unless it is used up or waiting. A routine is ready while any of its attacks is."""
    if isinstance(gear, Strike) and gear.routine and fight.attacks_in(gear, id):
        return ""
    return actions.why_not_ready(fight, fight.fighter(id), name_of(gear))


def note_on(fight: Encounter, id: int, gear: Gear) -> str:
    """Its wait or else its uses left, short enough for a button."""
    if isinstance(gear, Strike) and gear.routine:
        return ""
    left, wait = fight.uses_left(id, name_of(gear)), fight.waiting(id).get(name_of(gear))
    if wait and left != 0:
        return f"wait {wait.turns}" if wait.turns else f"d6: {wait.recharge}+"
    return "" if left is None else f"\N{MULTIPLICATION SIGN}{left}"


def name_of(gear: Gear) -> str:
    return gear.arm if isinstance(gear, Strike) else gear.aid
