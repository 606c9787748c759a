"""The attacks that a creature has: their names, reach and cost in action points."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from scathe import Action, Combat
from scathe.components.names import find
from scathe.game.encounter.commands import Kindle, Refused, Strike, Use
from scathe.game.encounter.kit import area_of, kit_of
from scathe.game.encounter.world import PrivateStore
from scathe.systems.data.creature import Creature


def strikes(creature: Creature, target: int = 0) -> Iterator[Strike]:
    """Every attack that a creature can choose: each routine, then each weapon and spell in each of its modes.

    A weapon's usual damage is listed with no mode, unless one of its modes has that same damage.
    """
    kit = kit_of(creature)
    for number, routine in enumerate(kit.routines, 1):
        yield Strike(target, routine.attacks[0].name, routine=number)
    for name, arm in kit.arms.items():
        modes = arm.weapon.modes if arm.weapon and creature.rules.on.weapon_modes else {}
        if arm.weapon is None or arm.weapon.damage not in modes.values():
            yield Strike(target, name)
        yield from (Strike(target, name, mode) for mode in modes)


def action_for(creature: Creature, command: Strike | Kindle | Use) -> Action:
    """The aid, weapon or spell that a command names. If it names none, the main weapon."""
    if isinstance(command, Use):
        aids = kit_of(creature).aids
        # An aid that shares its name with a weapon or a spell is known as "NAME aid".
        return aids.get(command.aid) or aids.get(f"{command.aid} aid") or find("aid", command.aid, aids)
    arms, name = kit_of(creature).arms, command.arm
    return arms.get(name) or (find("weapon or spell", name, arms) if name else next(iter(arms.values())))


def actions_for(creature: Creature, command: Strike | Kindle | Use) -> Sequence[Action]:
    """Each action that a command uses. Only a routine has more than one."""
    if not isinstance(command, Strike) or not command.routine:
        return [action_for(creature, command)]
    routines = kit_of(creature).routines
    if not 0 < command.routine <= len(routines):
        raise Refused(f"{creature.name} has no routine {command.routine}")
    return routines[command.routine - 1].attacks


def label(creature: Creature, strike: Strike) -> str:
    return " + ".join(arm.name for arm in actions_for(creature, strike)) + (f": {strike.mode}" if strike.mode else "")


def reach(*actions: Action) -> int:
    """How far away an action can be aimed at someone. Its range has to be worked out already.

    Several, as in a routine, have the shortest reach of those that are for the enemy.
    """
    return min(map(_reach, [one for one in actions if one.aims_at == "enemy"] or actions))


def _reach(action: Action) -> int:
    if (area := area_of(action)) and area.shape != "burst":
        return area.size
    return 0 if action.aims_at == "self" else int(action.range)


@lru_cache(maxsize=4096)
def attack_cost(creature: Creature, arm: str, mode: str) -> int:
    combat = Combat(creature.rules, seed=0, store=PrivateStore())
    return max(1, combat.cost(kit_of(creature).arms[arm].weapon, mode or None))


def cost_of(creature: Creature, strike: Strike) -> int:
    """A routine costs as much as its most costly attack."""
    return max(attack_cost(creature, arm.name, strike.mode) for arm in actions_for(creature, strike))
