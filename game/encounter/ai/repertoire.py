"""The attacks, spells and aids that the AI chooses from."""

from functools import lru_cache
from typing import NamedTuple

from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.field import Field
from scathe.game.encounter.play import arms
from scathe.game.encounter.play.actions import why_not_ready
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Arm, Creature


class Choice(NamedTuple):
    """One attack, routine, spell or aid that the AI could use. Its command has a target of 0, to be filled in."""

    command: Strike | Use
    # What a trial plays: the command, or a routine's attacks on the enemy.
    played: tuple[Strike | Use, ...]
    # The weapon or spell. For a routine this is an Arm with no name, and for an aid an Arm with no weapon.
    arm: Arm
    cost: int
    reach: int
    aims_at: str
    # Whether an effect of it depends on the hit points that are left.
    minds_hp: bool


@lru_cache(maxsize=1024)
def choices_of(creature: Creature) -> tuple[Choice, ...]:
    """A creature's attacks, routines and spells, and those of its aids that have effects."""
    found = [_attack(creature, strike) for strike in arms.strikes(creature)]
    for name, aid in creature.aids.items():
        if aid.effects and not aid.raises:
            use, cost = Use(0, name), creature.rules.settings.weapon_modes.action_points
            reach, minds_hp = aid.range * (aid.aims_at != "self"), any(one.below for one in aid.effects)
            found.append(Choice(use, (use,), Arm(name, uses=aid.uses), cost, reach, aid.aims_at, minds_hp))
    return tuple(choice for choice in found if choice.played)


def _attack(creature: Creature, strike: Strike) -> Choice:
    used = arms.arms_of(creature, strike)
    cost, reach = arms.cost_of(creature, strike), arms.reach_of(creature, strike)
    minds_hp = any(one.below for arm in used if arm.weapon for one in arm.weapon.effects + arm.weapon.criticals)
    if not strike.routine:
        return Choice(strike, (strike,), used[0], cost, reach, arms.aims_at(used[0]), minds_hp)
    played = tuple(Strike(0, arm.name) for arm in used if arms.aims_at(arm) == "enemy")
    return Choice(strike, played, Arm(""), cost, reach, "enemy", minds_hp)


def ready_choices(field: Field, me: Fighter) -> tuple[Choice, ...]:
    """The fighter's choices, without those that are used up, cooling down or recharging."""
    creature = field.creatures[me.id]
    if not me.used and not me.waits:
        return choices_of(creature)
    unready = {name for name in (*me.used, *me.waits) if _is_gear(creature, name) and why_not_ready(field, me, name)}
    return _without(creature, frozenset(unready))


def _is_gear(creature: Creature, name: str) -> bool:
    return name in creature.arms or name in creature.aids


@lru_cache(maxsize=1024)
def steady_choices(creature: Creature) -> tuple[Choice, ...]:
    """The attacks that a creature can make every turn. If it has none like that, all of its attacks."""
    limited = frozenset(arm.name for arm in creature.arms.values() if arm.uses or arm.cooldown or arm.recharge)
    steady, every = (
        tuple(one for one in choices if one.aims_at == "enemy")
        for choices in (_without(creature, limited), choices_of(creature))
    )
    return steady or every


@lru_cache(maxsize=4096)
def _without(creature: Creature, gear: frozenset[str]) -> tuple[Choice, ...]:
    found = []
    for choice in choices_of(creature):
        played = tuple(one for one in choice.played if (one.aid if isinstance(one, Use) else one.arm) not in gear)
        if played:
            found.append(choice._replace(played=played))
    return tuple(found)
