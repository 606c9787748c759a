"""What `scathe odds` was asked, put to the engine."""

import re
from argparse import Namespace
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec.structs import replace

from scathe.components import Damage, Health, ScatheError
from scathe.components.decimals import Amount, exact, plain
from scathe.components.limits import MAX_NAME
from scathe.components.names import tidy, unknown
from scathe.game.cli.plugin import load_plugin
from scathe.game.encounter.play.arms import aims_at, blast_weapon
from scathe.game.encounter.scenes.matchup import parse_group
from scathe.systems.combat import Combat
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Arm, Creature
from scathe.systems.odds.result import Odds

# The attacks that are played to sample a routine.
_SAMPLED_ATTACKS = 3000
# Those that are played to sample healing.
_SAMPLED_HEALS = 1000


class Healing(NamedTuple):
    """The hit points that a target who has only `hp` left regains. It is sampled."""

    hp: Amount
    least: Amount
    most: Amount
    mean: float
    samples: int


class Blow(NamedTuple):
    """`who` is what a sentence calls it."""

    who: str
    odds: Odds
    area: str = ""
    # Those that it is meant to give, so that a chance of 0 is told too.
    statuses: tuple[str, ...] = ()
    healing: Healing | None = None


class Routine(NamedTuple):
    """Different attacks in a row are sampled. `down` is the chance that the target reaches 0."""

    attacks: tuple[str, ...]
    mean: float
    down: Fraction
    samples: int


def creature_of(text: str, bestiary: Bestiary) -> Creature:
    group = parse_group(text, bestiary)
    if group.count > 1:
        raise ScatheError("odds are for one against one; for a group use `scathe sim`")
    return bestiary.changed(group.kind, group.changes)


class Question:
    """`attacker` is damage, a weapon, a spell or a creature, as it was typed."""

    def __init__(self, arguments: Namespace, bestiary: Bestiary, attacker: str, victim: Creature) -> None:
        self._asked, self._bestiary, self._victim = arguments, bestiary, victim
        self._setup = load_plugin(arguments.plugin) or (lambda combat: None)
        self._creature: Creature | None = None
        self._damage: Damage | None = None
        self._arms: list[Arm] = []
        name, arms = attacker.partition("(")[0][:MAX_NAME], bestiary.data.arms
        if name in bestiary:
            self._creature = creature_of(attacker, bestiary)
            self._arms = self._usual_attacks(self._creature)
        elif tidy(name) in arms:
            if "(" in attacker:
                raise ScatheError(f"only a creature takes overrides, as in 'knight(weapon={tidy(name)}, might=3)'")
            self._arms = [bestiary.arm(name)]
        elif re.match(r"[-+ (]*d? ?[0-9%]", attacker):
            self._damage = Damage.parse(attacker)
        else:
            raise unknown("creature, weapon or spell", tidy(name), {*bestiary, *arms})
        if self._damage and (arguments.mode or arguments.aim):
            raise ScatheError("--mode and --aim are for a weapon or a creature; bare damage has no roll to hit")
        if self._arms and (arguments.critical or arguments.spell):
            raise ScatheError("--critical and --spell are for bare damage; an attack rolls for a critical itself")

    def _usual_attacks(self, creature: Creature) -> list[Arm]:
        """The first routine that has its main weapon, or else that weapon."""
        if creature.is_object:
            raise ScatheError(f"{creature.name} cannot attack: it is an object")
        main, routines = next(iter(creature.arms)), () if self._asked.mode else creature.entry.routines
        return [creature.arms[name] for name in next((one for one in routines if main in one), (main,))]

    def blows(self) -> list[Blow]:
        """One for each different attack, against the target as it starts."""
        if self._damage:
            asked, (combat, _, target) = self._asked, self._stage(0)
            damage, kind = self._damage, {"critical": asked.critical, "spell": asked.spell}
            odds = combat.odds(target, damage, **kind, hits=asked.hits, budget=asked.budget)
            healing = self._healing(odds, lambda combat, _, target: combat.hit(target, damage, **kind))
            return [Blow(str(damage), odds, healing=healing)]
        arms = [arm for arm in self._arms if aims_at(arm) != "self"] or self._arms
        return [self._blow(arm) for arm in {arm.name: arm for arm in arms}.values()]

    def _blow(self, arm: Arm) -> Blow:
        odds, rules, effects = self._odds(arm), self._bestiary.rules, arm.weapon.effects if arm.weapon else ()
        abilities = filter(None, map(rules.find_status, self._creature.entry.abilities if self._creature else ()))
        if any(one.heal for one in (*effects, *(trigger for one in abilities for trigger in one.entry.triggers))):
            odds = replace(odds, source_hp=self._odds(arm, hurt=True).source_hp)  # the unhurt steal no life
        given = [effect.status for effect in effects if effect.to != "self"]
        given += (part.inflicts for part in (arm.weapon.damage.parts if arm.weapon and arm.weapon.damage else ()))
        owner = f"The {self._creature.name}'s" if self._creature else "The"
        statuses = tuple(rules.status(name).name for name in given if name)
        healing = self._healing(odds, lambda combat, by, at: self._use(arm, combat, by, at, self._asked.mode))
        return Blow(f"{owner} {arm.name if arm.weapon else 'fist'}", odds, str(arm.area or ""), statuses, healing)

    def _healing(self, odds: Odds, strike: Callable[[Combat, int, int], object]) -> Healing | None:
        """For a blow that does no harm. The unhurt cannot be healed, so it is tried on a target with 1 hit point."""
        if any(odds.hp_lost) or (self._victim.entry.hp or 0) <= 1:
            return None
        gains = []
        for seed in range(max(100, _SAMPLED_HEALS // odds.hits)):
            combat, attacker, target = self._stage(seed)
            if (health := combat.store.get(target, Health)) is None:
                return None
            health.hp = 1
            for _ in range(odds.hits):
                strike(combat, attacker, target)
            gains.append(exact(exact(health.hp) - 1))
        if max(gains) <= 0:
            return None
        return Healing(1, plain(max(0, min(gains))), plain(max(gains)), float(sum(gains)) / len(gains), len(gains))

    def _use(self, arm: Arm, combat: Combat, attacker: int, at: int, mode: str | None = None) -> None:
        if arm.area:
            combat.blast([at], blast_weapon(combat, attacker, arm, mode or ""), source=attacker)
        else:
            combat.attack(attacker, at, weapon=arm.weapon, mode=mode, aim=None if at == attacker else self._asked.aim)

    def _odds(self, arm: Arm, *, hurt: bool = False) -> Odds:
        asked, (combat, attacker, target) = self._asked, self._stage(0)
        how = {"hits": asked.hits, "budget": asked.budget}
        if hurt and (health := combat.store.get(attacker, Health)):
            health.max_hp = 2 * health.hp
        if arm.area and asked.aim:
            raise ScatheError("there is no such attack: an area has no called shot")
        if arm.area:
            return combat.odds(target, blast_weapon(combat, attacker, arm, asked.mode), source=attacker, **how)
        order = {"weapon": arm.weapon, "mode": asked.mode, "aim": asked.aim}
        odds = combat.attack_odds(attacker, target, **order, **how)
        if not odds.hit and not (tried := combat.attack(attacker, target, **order)):
            raise ScatheError(f"there is no such attack: {tried.reason}")
        return odds

    def routine(self) -> Routine | None:
        if len(self._arms) < 2 or (full := self._victim.entry.hp) is None:
            return None
        arms, left = self._arms * self._asked.hits, []
        for seed in range(samples := max(100, _SAMPLED_ATTACKS // len(arms))):
            combat, attacker, target = self._stage(seed)
            for arm in arms:
                self._use(arm, combat, attacker, attacker if aims_at(arm) == "self" else target)
            left.append(health.hp if (health := combat.store.get(target, Health)) else 0)
        mean = float(exact(full)) - sum(left) / samples
        return Routine(tuple(arm.name for arm in self._arms), mean, Fraction(left.count(0), samples), samples)

    def _stage(self, seed: int) -> tuple[Combat, int, int]:
        """A fresh fight, with the attacker and the target."""
        combat = Combat(self._bestiary.rules, seed=seed, store=MemoryStore())
        target, attacker = combat.store.create(*self._victim.components()), 0
        if self._arms:
            body: list[Any] = self._creature.components() if self._creature else [Health(1000), self._arms[0].weapon]
            attacker = combat.store.create(*body)
        self._setup(combat)
        return combat, attacker, target
