"""A fighter's weapons, spells and aids in words: their names, what they do, and whether they are ready."""

from collections import Counter

from scathe import Action
from scathe.game.arena.fight.written import described
from scathe.game.encounter import Encounter, Strike, Use
from scathe.game.encounter.kit import area_of, effects_of
from scathe.game.encounter.play import actions, arms
from scathe.systems.log.wording import figure

Gear = Strike | Use


def label_of(fight: Encounter, id: int, strike: Strike) -> str:
    """A routine goes by its attacks, with repeats counted."""
    counts = Counter(one.name for one in arms.actions_for(fight.creature(id), strike))
    name = " + ".join(arm + f" \N{MULTIPLICATION SIGN}{count}" * (count > 1) for arm, count in counts.items())
    detail = ", ".join(filter(None, (strike.mode, strike.aim)))
    return f"{name} ({detail})" if detail else name


def has_area(fight: Encounter, id: int, gear: object) -> bool:
    return isinstance(gear, Strike) and not gear.routine and bool(action_of(fight, id, gear).area)


def action_of(fight: Encounter, id: int, gear: Gear) -> Action:
    """With its range as it is now. For a routine, its first attack."""
    return fight.worked_out(id, arms.action_for(fight.creature(id), gear))


def what_it_does(fight: Encounter, id: int, gear: Gear) -> str:
    if isinstance(gear, Strike) and gear.routine:
        return arms.label(fight.creature(id), gear)
    action = action_of(fight, id, gear)
    weapon, area, words = action.weapon, area_of(action), list(map(described, effects_of(action)))
    if isinstance(gear, Use):
        does = {"heals": action.heals, "wards": action.wards, "raises the dead at level": action.raises}
        helps = [f"{verb} {amount}" for verb, amount in does.items() if amount]
        words = helps + ["even the dying"] * bool(action.heals and action.magic) + words
    elif weapon is None or weapon.damage or not words:
        damage = str(fight.combat.damage_of(fight.entity(id), weapon, gear.mode or None)) if weapon else "might"
        words = [damage + "".join(f" ({effect})" for effect in words)]
    ranged = isinstance(gear, Use) or (arms.reach(action) > 1 and not (area and area.shape != "burst"))
    fields = {
        "": area,
        "range": ranged and action.range,
        "costs": " + ".join(_costs(fight, id, action)),
        "cooldown": action.cooldown or (action.cooldown_seconds and f"{action.cooldown_seconds} s"),
        "recharge": action.recharge,
        "only if": action.only_if,
    }
    return ", ".join(words + [f"{name} {value}".strip() for name, value in fields.items() if value])


def _costs(fight: Encounter, id: int, action: Action) -> list[str]:
    """What it would cost now, as in "3 mana"."""
    amounts = {name.replace("_", " "): fight.number(id, amount) for name, amount in action.cost.items()}
    return [f"{figure(amount)} {name}" for name, amount in amounts.items() if amount > 0]


def why_not_ready(fight: Encounter, id: int, gear: Gear) -> str:
    """Empty unless it is used up, waiting or too costly. A routine is ready while any of its attacks is."""
    if isinstance(gear, Strike) and gear.routine and fight.attacks_in(gear, id):
        return ""
    return actions.why_not_ready(fight, fight.fighter(id), action_of(fight, id, gear))


def note_on(fight: Encounter, id: int, gear: Gear) -> str:
    """Its wait, or else its uses left, or else its cost; short enough for a button."""
    if isinstance(gear, Strike) and gear.routine:
        return ""
    action = action_of(fight, id, gear)
    left, wait = fight.uses_left(id, action.name), fight.waiting(id).get(action.name)
    if wait and left != 0:
        return f"wait {wait.turns}" if wait.turns else f"d6: {wait.recharge}+"
    if left is not None:
        return f"\N{MULTIPLICATION SIGN}{left}"
    costs = _costs(fight, id, action)
    return costs[0] + " +" * (len(costs) > 1) if costs else ""


def name_of(gear: Gear) -> str:
    return gear.arm if isinstance(gear, Strike) else gear.aid
