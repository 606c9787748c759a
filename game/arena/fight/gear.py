"""A fighter's weapons, spells and aids in words: their names, what they do, and whether they are ready."""

from collections import Counter

from scathe import Action
from scathe.game.encounter import Encounter, Strike, Use
from scathe.game.encounter.kit import kit_of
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
    creature, routine = fight.creature(id), gear.routine if isinstance(gear, Strike) else 0
    action = kit_of(creature).routines[routine - 1] if routine else arms.action_for(creature, gear)
    pace = f" Takes {arms.cost_of(creature, gear)} action points." if isinstance(gear, Strike) else ""
    return fight.combat.describe(action, fight.entity(id)) + pace


def why_not_ready(fight: Encounter, id: int, gear: Gear) -> str:
    """Empty unless it is used up, waiting or too costly. A routine is ready while any of its attacks is."""
    if isinstance(gear, Strike) and gear.routine and fight.attacks_in(gear, id):
        return ""
    return actions.why_not_ready(fight, fight.fighter(id), action_of(fight, id, gear))


def note_on(fight: Encounter, id: int, gear: object) -> str:
    """Its wait, or else its uses left, or else its cost; short enough for a button."""
    if not isinstance(gear, Gear) or (isinstance(gear, Strike) and gear.routine):
        return ""
    action = action_of(fight, id, gear)
    left, wait = fight.uses_left(id, action.name), fight.waiting(id).get(action.name)
    if wait and left != 0:
        return f"wait {wait.turns}" if wait.turns else f"d6: {wait.recharge}+"
    if left is not None:
        return f"\N{MULTIPLICATION SIGN}{left}"
    amounts = {name.replace("_", " "): fight.number(id, amount) for name, amount in action.cost.items()}
    costs = [f"{figure(amount)} {name}" for name, amount in amounts.items() if amount > 0]
    return costs[0] + " +" * (len(costs) > 1) if costs else ""
