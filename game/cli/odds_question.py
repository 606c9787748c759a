"""What `scathe odds` was asked, put to the engine."""

import re
from argparse import Namespace
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec.structs import replace

from scathe.components import Action, Damage, Health, QueuedHit, ScatheError, Use
from scathe.components.decimals import Amount, exact, plain
from scathe.components.limits import MAX_NAME
from scathe.components.names import tidy, unknown
from scathe.game.cli.plugin import load_plugin
from scathe.game.encounter.internals import for_anyone, try_out
from scathe.game.encounter.kit import area_of, effects_of, kit_of
from scathe.game.encounter.scenes.matchup import parse_group
from scathe.systems.combat import Combat
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.odds.question import Question
from scathe.systems.odds.requests import Hitting, Resolve, using
from scathe.systems.odds.result import Odds, mean_of


class Healing(NamedTuple):
    """The hit points that a target regains if it has only `hp` left. `samples` is 0 if the figures are exact."""

    hp: Amount
    least: Amount
    most: Amount
    mean: float
    samples: int


class Blow(NamedTuple):
    """The odds of one attack, or of bare damage. `who` names it at the start of a sentence."""

    who: str
    odds: Odds
    area: str = ""
    # The statuses that it is meant to give. These are reported even if their chance is 0.
    statuses: tuple[str, ...] = ()
    healing: Healing | None = None


class Routine(NamedTuple):
    """A creature's attacks in a row. `down` is the chance that the target reaches 0. `samples` is 0 if exact."""

    attacks: tuple[str, ...]
    mean: float
    down: Fraction
    samples: int


def creature_of(text: str, bestiary: Bestiary) -> Creature:
    group = parse_group(text, bestiary)
    if group.count > 1:
        raise ScatheError("odds are for one against one; for a group use `scathe sim`")
    return bestiary.changed(group.kind, group.changes)


class OddsRequest:
    """One run of `scathe odds`. `attacker` is damage, a weapon, a spell or a creature, as it was typed."""

    def __init__(self, arguments: Namespace, bestiary: Bestiary, attacker: str, victim: Creature) -> None:
        self._asked, self._bestiary, self._victim = arguments, bestiary, victim
        self._setup = load_plugin(arguments.plugin) or (lambda combat: None)
        self._creature: Creature | None = None
        self._damage: Damage | None = None
        self._action: Action | None = None
        name, arms = attacker.partition("(")[0][:MAX_NAME], bestiary.data.arms
        if name in bestiary:
            self._creature = creature_of(attacker, bestiary)
            self._action = self._usual_action(self._creature)
        elif tidy(name) in arms:
            if "(" in attacker:
                raise ScatheError(f"only a creature takes overrides, as in 'knight(weapon={tidy(name)}, might=3)'")
            self._action = bestiary.action(name)
        elif re.match(r"[-+ (]*d? ?[0-9%]", attacker):
            self._damage = Damage.parse(attacker)
        else:
            raise unknown("creature, weapon or spell", tidy(name), {*bestiary, *arms})
        if self._damage and (arguments.mode or arguments.aim):
            raise ScatheError("--mode and --aim are for a weapon or a creature; bare damage has no roll to hit")
        if self._action and (arguments.critical or arguments.spell):
            raise ScatheError("--critical and --spell are for bare damage; an attack rolls for a critical itself")

    def _usual_action(self, creature: Creature) -> Action:
        """The first routine that has its main weapon, or else that weapon."""
        if creature.is_object:
            raise ScatheError(f"{creature.name} cannot attack: it is an object")
        kit = kit_of(creature)
        main, routines = next(iter(kit.arms.values())), () if self._asked.mode else kit.routines
        return next((one for one in routines if main in one.attacks), main)

    def blows(self) -> list[Blow]:
        """One for each different attack, against the target as it starts."""
        if self._action is None:
            odds = self._odds(None)
            return [Blow(str(self._damage), odds, healing=self._healing(None, odds))]
        every = self._action.attacks or [self._action]
        arms = [arm for arm in every if arm.aims_at != "self"] or every
        return [self._blow(arm) for arm in {arm.name: arm for arm in arms}.values()]

    def _blow(self, arm: Action) -> Blow:
        self._check(arm)
        odds, rules, effects = self._odds(arm), self._bestiary.rules, effects_of(arm)
        abilities = filter(None, map(rules.find_status, self._creature.entry.abilities if self._creature else ()))
        triggers = [trigger for one in abilities for trigger in one.entry.triggers]
        triggers += (one for item in (kit_of(self._creature).items if self._creature else ()) for one in item.triggers)
        if any(one.heal for one in (*effects, *triggers)):
            # An attacker at full health could steal no life, so ask again about one who has room to heal.
            odds = replace(odds, source_hp=self._odds(arm, hurt_attacker=True).source_hp)
        given = [effect.status for effect in effects if effect.to != "self"]
        given += (part.inflicts for part in (arm.weapon.damage.parts if arm.weapon and arm.weapon.damage else ()))
        owner = f"The {self._creature.name}'s" if self._creature else "The"
        statuses = tuple(rules.status(name).name for name in given if name)
        healing = self._healing(arm, odds)
        return Blow(f"{owner} {arm.name if arm.weapon else 'fist'}", odds, str(area_of(arm) or ""), statuses, healing)

    def _check(self, arm: Action) -> None:
        """Refuse an attack that the rules would refuse, with their reason."""
        combat, attacker, target = self._stage()
        order = Use(for_anyone(arm), target, mode=self._asked.mode, aim=self._asked.aim)
        if not (tried := try_out(combat, attacker, order)):
            raise ScatheError(f"there is no such attack: {tried.reason}")

    def _healing(self, action: Action | None, odds: Odds) -> Healing | None:
        """What a harmless blow heals. A target at full health cannot be healed, so this asks about one on 1 point."""
        if any(odds.hp_lost) or kit_of(self._victim).max_hp <= 1:
            return None
        hurt = self._odds(action, target_hp=1)
        if max(hurt.hp_left, default=0) <= 1:
            return None
        least, most = (plain(max(0, exact(exact(hp) - 1))) for hp in (min(hurt.hp_left), max(hurt.hp_left)))
        return Healing(1, least, most, float(mean_of(hurt.hp_left) - 1), hurt.samples)

    def routine(self) -> Routine | None:
        if self._action is None or len(self._action.attacks) < 2 or not (full := kit_of(self._victim).max_hp):
            return None
        odds = self._odds(self._action)
        mean = float(Fraction(str(full)) - mean_of(odds.hp_left))
        return Routine(tuple(arm.name for arm in self._action.attacks), mean, odds.down, odds.samples)

    def _odds(self, action: Action | None, *, hurt_attacker: bool = False, target_hp: int | None = None) -> Odds:
        """The odds of using an action, or with None those of the bare damage."""
        asked, (combat, attacker, target) = self._asked, self._stage()
        if hurt_attacker and (health := combat.store.get(attacker, Health)):
            health.max_hp = 2 * health.hp
        if target_hp is not None and (health := combat.store.get(target, Health)):
            health.hp = target_hp
        actions: list[Resolve] = []
        if self._damage:
            actions.append(Hitting(target, QueuedHit(self._damage, None, asked.critical, asked.spell)))
        elif action:
            actions += using(attacker, for_anyone(action), target, mode=asked.mode, aim=asked.aim)
        question = Question(combat.context, actions, target=target, hits=asked.hits, budget=asked.budget)
        return question.answer()[target].odds

    def _stage(self) -> tuple[Combat, int, int]:
        """A fresh fight, and the entities of the attacker and the target in it. Bare damage has an attacker of 0."""

        def nearby(entity: int, cells: int, whom: str) -> list[int]:
            """The two are enemies, and stand side by side."""
            return [one for one in (attacker, target) if one] if cells and whom != "friends" else []

        combat = Combat(self._bestiary, seed=0, store=MemoryStore(), nearby=nearby)
        target, attacker = combat.store.create(*self._victim.components()), 0
        if self._action:
            body: list[Any] = self._creature.components() if self._creature else [Health(1000), self._action.weapon]
            attacker = combat.store.create(*body)
        self._setup(combat)
        return combat, attacker, target
