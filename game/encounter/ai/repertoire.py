"""The attacks, spells and aids that the AI chooses from."""

from functools import lru_cache
from typing import NamedTuple

from scathe import Action
from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import effects_of, kit_of
from scathe.game.encounter.play import arms
from scathe.game.encounter.play.actions import why_not_ready
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Creature


class Choice(NamedTuple):
    """One attack, routine, spell or aid that the AI could use. Its command has a target of 0, to be filled in."""

    command: Strike | Use
    # What a trial plays: the command, or a routine's attacks on the enemy.
    played: tuple[Strike | Use, ...]
    action: Action
    # In action points.
    cost: int
    reach: int
    aims_at: str
    # Whether an effect of it depends on the hit points that are left.
    minds_hp: bool


@lru_cache(maxsize=1024)
def choices_of(creature: Creature) -> tuple[Choice, ...]:
    """A fresh creature's attacks, routines and spells, and those of its aids that have effects."""
    commands: list[Strike | Use] = list(arms.strikes(creature))
    commands += (Use(0, name) for name, aid in kit_of(creature).aids.items() if effects_of(aid) and not aid.raises)
    found = (_choice(creature, command) for command in commands)
    return tuple(choice for choice in found if choice.played)


def _choice(creature: Creature, command: Strike | Use) -> Choice:
    kit, used = kit_of(creature), arms.actions_for(creature, command)
    reach = arms.reach(*(kit.fresh[one.name] for one in used))
    minds_hp = any(one.below for arm in used if arm.weapon for one in arm.weapon.effects + arm.weapon.criticals)
    stride = creature.rules.settings.weapon_modes.action_points
    cost = stride if isinstance(command, Use) else arms.cost_of(creature, command)
    if isinstance(command, Use) or not command.routine:
        return Choice(command, (command,), used[0], cost, reach, used[0].aims_at, minds_hp)
    played = tuple(Strike(0, arm.name) for arm in used if arm.aims_at == "enemy")
    return Choice(command, played, kit.routines[command.routine - 1], cost, reach, "enemy", minds_hp)


def ready_choices(field: Field, me: Fighter) -> tuple[Choice, ...]:
    """The fighter's choices, without those that are not ready, and with their reach as it is now."""
    creature = field.creatures[me.id]
    limited = _limited(creature)
    unready = frozenset([name for name, action in limited.items() if why_not_ready(field, me, action)])
    choices = _without(creature, unready) if unready else choices_of(creature)
    return tuple(_with_reach(field, me, one) for one in choices) if field.reads else choices


def _with_reach(field: Field, me: Fighter, choice: Choice) -> Choice:
    used = choice.action.attacks or [choice.action]
    return choice._replace(reach=arms.reach(*(field.worked_out(me.id, one) for one in used)))


@lru_cache(maxsize=1024)
def _limited(creature: Creature) -> dict[str, Action]:
    """The actions of its choices that are not always ready."""
    used = (one for choice in choices_of(creature) for one in choice.action.attacks or [choice.action])
    return {
        one.name: one
        for one in used
        if one.uses is not None or one.cooldown or one.cooldown_seconds or one.recharge or one.cost or one.only_if
    }


@lru_cache(maxsize=1024)
def steady_choices(creature: Creature) -> tuple[Choice, ...]:
    """The attacks that a creature can make every turn. If it has none like that, all of its attacks."""
    steady, every = (
        tuple(one for one in choices if one.aims_at == "enemy")
        for choices in (_without(creature, frozenset(_limited(creature))), choices_of(creature))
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
