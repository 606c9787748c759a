"""The attacks that a creature has: their names, reach and cost."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from scathe import Attack, Combat
from scathe.components.names import find
from scathe.game.encounter.commands import Kindle, Refused, Strike
from scathe.game.encounter.world import PrivateStore
from scathe.systems.data.creature import Arm, Creature
from scathe.systems.odds.requests import Attacking, Blasting


def strikes(creature: Creature, target: int = 0) -> Iterator[Strike]:
    """Every attack that a creature can choose: each routine, then each weapon and spell in each of its modes.

    A weapon's usual damage is listed with no mode, unless one of its modes has that same damage.
    """
    for number, names in enumerate(creature.entry.routines, 1):
        yield Strike(target, arm_of(creature, names[0]).name, routine=number)
    for name, arm in creature.arms.items():
        modes = arm.weapon.modes if arm.weapon and creature.rules.on.weapon_modes else {}
        if arm.weapon is None or arm.weapon.damage not in modes.values():
            yield Strike(target, name)
        yield from (Strike(target, name, mode) for mode in modes)


def arm_of(creature: Creature, name: str) -> Arm:
    """The weapon or spell of this name, or the main weapon if the name is empty."""
    arms = creature.arms
    return arms.get(name) or (find("weapon or spell", name, arms) if name else next(iter(arms.values())))


def arms_of(creature: Creature, command: Strike | Kindle) -> list[Arm]:
    """The arm for each attack that a command makes. Only a routine makes more than one."""
    if isinstance(command, Kindle) or not command.routine:
        return [arm_of(creature, command.arm)]
    routines = creature.entry.routines
    if not 0 < command.routine <= len(routines):
        raise Refused(f"{creature.name} has no routine {command.routine}")
    return [arm_of(creature, name) for name in routines[command.routine - 1]]


def label(creature: Creature, strike: Strike) -> str:
    return " + ".join(arm.name for arm in arms_of(creature, strike)) + (f": {strike.mode}" if strike.mode else "")


def aims_at(arm: Arm) -> str:
    return arm.weapon.aims_at if arm.weapon else "enemy"


def reach(arm: Arm) -> int:
    """How far away it can be aimed at someone."""
    if arm.area and arm.area.shape != "burst":
        return arm.area.size
    return 0 if aims_at(arm) == "self" else arm.range


def reach_of(creature: Creature, command: Strike | Kindle) -> int:
    """A routine has the shortest reach of its attacks on the enemy."""
    arms = arms_of(creature, command)
    return min(map(reach, [arm for arm in arms if aims_at(arm) == "enemy"] or arms))


def use_of(
    combat: Combat, user: int, arm: Arm, targets: Sequence[int], mode: str | None = None, aim: str | None = None
) -> Attacking | Blasting:
    """What the engine does when this arm is used: a blast on all the targets if it has an area, or else an attack.

    Real play, the AI, the arena's forecasts and `scathe odds` all get it from here.
    """
    if not arm.area:
        return Attacking(user, Attack(targets[0], arm.weapon, mode or None, aim or None))
    assert arm.weapon is not None
    weapon = replace(arm.weapon, damage=combat.damage_of(user, arm.weapon, mode)) if mode else arm.weapon
    return Blasting(list(targets), weapon, user)


@lru_cache(maxsize=4096)
def attack_cost(creature: Creature, arm: str, mode: str) -> int:
    combat = Combat(creature.rules, seed=0, store=PrivateStore())
    return max(1, combat.cost(creature.arms[arm].weapon, mode or None))


def cost_of(creature: Creature, strike: Strike) -> int:
    """A routine costs as much as its most costly attack."""
    return max(attack_cost(creature, arm.name, strike.mode) for arm in arms_of(creature, strike))
