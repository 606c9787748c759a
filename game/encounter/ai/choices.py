"""A creature's attacks, routines, spells and aids as the AI sees them, and what they do to a typical target."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from scathe import Action, Cooldowns
from scathe.game.encounter.ai.profiles import Profile, kind_of, typical
from scathe.game.encounter.ai.trials import Bystander, Outcome, stats_of, trial
from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell
from scathe.game.encounter.kit import Key, area_of, effects_of, kit_of, may_depend_on_target
from scathe.game.encounter.play import arms
from scathe.game.encounter.play.actions import why_not_ready
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.surroundings import SUPPLIED
from scathe.systems.data.creature import Creature
from scathe.systems.data.gear import CreatureEntry, DataFile


class Choice:
    """One attack, routine, spell or aid. Its command has a target of 0, to be filled in.

    `actions` has the one action, or those of a routine that are ready and are for the enemy.
    """

    def __init__(self, creature: Creature, command: Strike | Use, actions: list[Action]) -> None:
        self.creature, self.command, self.actions, self.action = creature, command, actions, actions[0]
        is_routine = isinstance(command, Strike) and command.routine
        self.script = tuple(Strike(0, one.name) for one in actions) if is_routine else (command,)
        self.area = None if is_routine else area_of(self.action)
        self.is_attack = isinstance(command, Strike) and self.action.aims_at == "enemy"
        self.reach = arms.reach(*(kit_of(creature).fresh[one.name] for one in actions))
        # In action points.
        self.cost = creature.rules.settings.weapon_modes.action_points
        if isinstance(command, Strike):
            self.cost = arms.cost_of(creature, command)
        self.runs_out = any(one.uses is not None or one.cost for one in actions)
        self.has_to_wait = any(one.cooldown or one.cooldown_seconds or one.recharge or one.only_if for one in actions)
        # What else it may depend on: the hit points that are left, and where its user stands.
        weapons = [one.weapon for one in actions if one.weapon]
        self.depends_on_health = any(one.below for weapon in weapons for one in weapon.effects + weapon.criticals)
        self.depends_on_place = bool(re.search("|".join(SUPPLIED), repr(actions)))
        # A routine that has areas is scored in parts: each area, and the rest together.
        self.parts: list[Choice] = []
        if is_routine and any(one.area for one in actions):
            self.parts = [Choice(creature, Strike(0, one.name), [one]) for one in actions if one.area]
            if rest := [one for one in actions if not one.area]:
                self.parts.append(Choice(creature, command, rest))
        # Whether, once it is ready, it is allowed and worth the same in any circumstances.
        is_conditional = self.depends_on_health or self.depends_on_place or any(map(may_depend_on_target, actions))
        self.is_plain = not (is_conditional or self.parts or self.action.wards or "hp" in self.action.cost)

    def aimed_at(self, target: int, at: Cell | None = None) -> Strike | Use:
        return replace(self.command, target=target, at=at) if at else replace(self.command, target=target)


class Repertoire:
    """The choices of one kind of creature, while the actions that are named in `unready` are not ready."""

    def __init__(self, kind: Key, unready: frozenset[str] = frozenset()) -> None:
        creature, kit = kind.value, kit_of(kind.value)
        choices = []
        commands: list[Strike | Use] = [*arms.strikes(creature), *(Use(0, name) for name in kit.aids)]
        for command in commands:
            actions = [one for one in arms.actions_for(creature, command) if one.name not in unready]
            if isinstance(command, Strike) and command.routine:
                actions = [one for one in actions if one.aims_at == "enemy"]
            if actions:
                choices.append(Choice(creature, command, actions))
        self.attacks = [one for one in choices if one.is_attack]
        self.areas = [one for one in choices if one.area]
        self.paid = [one for one in choices if one.action.cost]
        self.reach = max([one.reach for one in self.attacks], default=0)
        # Those that it can make every turn. If it has none like that, all of its attacks.
        self.steady = [one for one in self.attacks if not one.runs_out and not one.has_to_wait] or self.attacks
        # Those that may be of use later though they are not now, whether or not they are ready.
        self.awaited: list[Choice] = [one for one in self.attacks if one.has_to_wait or (one.area and not one.runs_out)]
        if unready:
            self.awaited = _repertoire(kind).awaited
        # What might help a friend. A spell that is aimed at enemies may heal or bless.
        single = (one for one in choices if not one.area and len(one.script) == 1)
        self.support = [
            one for one in single if not one.is_attack or one.action.kind == "spell" or effects_of(one.action)
        ]
        # The actions that only the engine can judge, and the uses of the rest.
        known = kit.actions.items()
        self.conditional = [name for name, one in known if one.cost or one.uses == 0 or may_depend_on_target(one)]
        self.uses = {name: one.uses for name, one in known if isinstance(one.uses, int)}
        # A step may make these ready, so they are judged in each place.
        self.positional = {one.action.name for one in choices if one.depends_on_place and len(one.script) == 1}


_repertoire = lru_cache(maxsize=4096)(Repertoire)


@lru_cache(maxsize=1024)
def repertoire_of(creature: Creature) -> Repertoire:
    return _repertoire(kind_of(creature))


def ready_repertoire(field: Field, me: Fighter) -> Repertoire:
    """What a fighter can use now, or could from another cell."""
    creature, used = field.creatures[me.id], field.get(me.id, Cooldowns)
    whole = repertoire_of(creature)
    if not used and not whole.conditional:
        return whole
    unready, doubtful, actions = set(), list(whole.conditional), kit_of(creature).actions
    for one in used.active if used else ():
        if one.used >= whole.uses.get(one.name, math.inf):
            unready.add(one.name)
        elif one.left is not None and one.name in actions:
            doubtful.append(one.name)
    for name in doubtful:
        if name not in whole.positional and why_not_ready(field, me, actions[name]):
            unready.add(name)
    return _repertoire(kind_of(creature), frozenset(unready)) if unready else whole


def reach_of(field: Field, me: Fighter, choice: Choice) -> int:
    """As it is now, since a range may be a formula."""
    return arms.reach(*(field.worked_out(me.id, one) for one in choice.actions)) if field.reads else choice.reach


@lru_cache(maxsize=50_000)
def outcomes_of(setup: Setup | None, choice: Choice, actor: Profile, target: Profile) -> tuple[Outcome, ...]:
    """For the actor and the target. The actor's armour is tried only if something comes back at it."""
    outcomes = trial(setup, choice.script, (actor.unprotected, target))
    return trial(setup, choice.script, (actor, target)) if outcomes[0].mean > 0 else outcomes


@lru_cache(maxsize=50_000)
def damage_per_turn(setup: Setup | None, attacker: Profile, target: Profile) -> float:
    """Of the attacker's best steady attack, less thorns and plus any life that it steals."""
    points, best = stats_of(setup, attacker).action_points, 0.0
    for choice in repertoire_of(attacker.creature).steady if points else ():
        on_attacker, on_target = trial(setup, choice.script, (attacker, target), turns=0)
        best = max(best, (on_target.mean - on_attacker.mean) / choice.cost)
    return points * best


def _attacks_on(setup: Setup | None, attacker: Creature, target: Profile) -> Iterable[Outcome]:
    return (outcomes_of(setup, one, typical(attacker), target)[1] for one in repertoire_of(attacker).attacks)


@lru_cache(maxsize=4096)
def can_harm(setup: Setup | None, attacker: Creature, target: Creature) -> bool:
    return any(one.wear > 0 or one.mean + one.later > 0 for one in _attacks_on(setup, attacker, typical(target)))


@lru_cache(maxsize=4096)
def fighting_range(setup: Setup | None, attacker: Creature, target: Creature) -> int:
    """The longest reach among its attacks that do at least half as much as its best. From further off, it closes."""
    attacks, outcomes = repertoire_of(attacker).attacks, _attacks_on(setup, attacker, typical(target))
    rates = [(one.mean + one.later + one.wear) / attack.cost for attack, one in zip(attacks, outcomes, strict=True)]
    return max([0, *(attack.reach for attack, rate in zip(attacks, rates, strict=True) if 2 * rate >= max(rates))])


@lru_cache(maxsize=1024)
def has_fire(setup: Setup | None, attacker: Creature) -> bool:
    return any(one.fire for one in _attacks_on(setup, attacker, _anyone(attacker)))


@lru_cache(maxsize=4096)
def conducted(setup: Setup | None, choice: Choice, target: Creature) -> Outcome:
    """What an attack does to one who touches its target, where both are of one kind."""
    victim = typical(target)
    return trial(setup, choice.script, (typical(choice.creature), victim), (Bystander(victim, 1, 0),))[2]


@lru_cache(maxsize=4096)
def may_help(setup: Setup | None, choice: Choice, friend: Creature) -> bool:
    """Whether a choice is meant for friends, or is an attack that does this kind of friend some good."""
    if not choice.is_attack:
        return True
    outcome = outcomes_of(setup, choice, typical(choice.creature), typical(friend))[1]
    return outcome.matters and outcome.mean + outcome.later <= 0 and not outcome.wear


@lru_cache(maxsize=1024)
def revival_by(setup: Setup | None, healer: Creature) -> float:
    """The most hit points that it can give to a dying friend."""
    if not healer.rules.on.dying:
        return 0
    dying = replace(_anyone(healer), fallen="dying")
    for_others = (one for one in repertoire_of(healer).support if one.action.aims_at != "self")
    return max([0, *(-outcomes_of(setup, one, typical(healer), dying)[1].mean for one in for_others)])


def meant_for_friends(setup: Setup | None, creature: Creature, strike: Strike) -> bool:
    """Whether an attack heals a living creature with no traits."""
    return trial(setup, (Strike(0, strike.arm, strike.mode),), (typical(creature), _anyone(creature)))[1].mean < 0


@lru_cache(maxsize=256)
def _anyone(like: Creature) -> Profile:
    return typical(Creature("anyone", CreatureEntry(hp=100), DataFile(), like.rules))
