"""What every creature of one kind brings to a fight. Each answer is worked out once."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, Self

from scathe.components import Action, Armour, Effect, Equipment, Health, Item, ScatheError, Weapon
from scathe.components.filling import is_formula
from scathe.game.encounter import internals
from scathe.game.encounter.world import PrivateStore
from scathe.systems.combat import Combat
from scathe.systems.data.codec import to_plain
from scathe.systems.data.creature import Creature
from scathe.systems.data.gear import Area, CreatureEntry, DataFile
from scathe.systems.data.making import check_action, find_action
from scathe.systems.data.rulebook import Rulebook


class Key(str):
    """Lets an unhashable `value` be part of a cache key. The string is a digest of a full description of the value."""

    value: Any

    @classmethod
    def of(cls, value: object, description: str) -> Self:
        key = cls(hashlib.sha256(description.encode(errors="backslashreplace")).hexdigest())
        key.value = value
        return key


class Kit:
    """A fresh creature's actions, with those of its items. `arms` has its weapons and spells, the main one first."""

    def __init__(self, creature: Creature) -> None:
        combat = Combat(creature.rules, seed=0, store=PrivateStore())
        entity = combat.store.create(*creature.components())
        health, held = combat.store.get(entity, Health), combat.store.get(entity, Weapon)
        # Where its hit points are dice, their mean. 0 if it has none.
        self.max_hp = health.max_hp if health else 0
        self.armour = (combat.store.get(entity, Armour) or Armour()).points
        self.items: list[Item] = (combat.store.get(entity, Equipment) or Equipment()).items
        self.item_triggers = [trigger for item in self.items for trigger in item.triggers]
        self.actions = internals.known_actions(combat, entity)
        # The same, with any formula in a range worked out.
        self.fresh = {name: one.entry for name, one in combat.actions(entity).items()}
        arms = [one for one in self.actions.values() if one.kind in ("weapon", "spell")]
        if self.items and held is not None:
            arms.sort(key=lambda arm: arm.weapon is None or arm.weapon.name != held.name)
        self.arms = {arm.name: arm for arm in arms}
        self.aids = {name: one for name, one in self.actions.items() if one.kind == "aid"}
        self.routines = [one for one in self.actions.values() if one.kind == "routine"]
        self.casts = any(arm.kind == "spell" for arm in arms)
        # For an effect's `use`, which may name any action of the bestiary.
        self.find_action = partial(_action_in, creature.data, creature.rules)
        pieces = [*creature.armour().pieces, *creature.pack()]
        plain = to_plain([creature.written, self.actions, self.items, pieces])
        # The actions that effects may have it use, which it does not know itself.
        self.borrowed: dict[str, Action] = {}
        wanted = [*_uses_in_rules(creature.rules), *_uses(plain)]
        for name in wanted:
            if name not in self.actions and name not in self.borrowed:
                with suppress(ScatheError):  # the engine reports an unknown one, if it is ever used
                    self.borrowed[name] = self.find_action(name)
                    wanted += _uses(to_plain(self.borrowed[name]))
        words = _words_in_rules(creature.rules).union(_words([plain, to_plain(self.borrowed)]))
        # The hit points and attributes that its formulas or its rulebook's may read, of anyone.
        self.reads = words.intersection(("hp", "max_hp", *creature.rules.settings.attributes))
        # Whether it or a status of its rulebook may do something each turn to those around.
        triggers = [trigger for status in creature.rules.statuses.values() for trigger in status.entry.triggers]
        each_turn = (trigger for trigger in triggers + self.item_triggers if trigger.when == "turn")
        self.has_auras = any(effect.is_area for trigger in each_turn for effect in trigger.with_following)


kit_of = lru_cache(maxsize=1024)(Kit)


def creature_with(creature: Creature, entry: CreatureEntry, actions: Mapping[str, Action]) -> Creature:
    """A creature like another, with this entry and these actions. They need not be in its bestiary."""
    made = Creature(creature.name, entry, creature.data, creature.rules)
    made.actions = dict(actions)
    return made


def _action_in(data: DataFile, rules: Rulebook, name: str) -> Action:
    return check_action(find_action(name, data), rules)


def effects_of(action: Action) -> tuple[Effect, ...]:
    return action.weapon.effects if action.weapon else ()


def may_depend_on_target(action: Action) -> bool:
    """Whether it could be ready for one target and not for another."""
    if action.attacks:
        return any(map(may_depend_on_target, action.attacks))
    return bool(action.only_if) or any(map(is_formula, (action.uses, *action.cost.values())))


def area_of(action: Action) -> Area | None:
    return _area(action.area) if action.area else None


_area = lru_cache(maxsize=512)(Area.parse)


@lru_cache(maxsize=64)
def _words_in_rules(rules: Rulebook) -> frozenset[str]:
    return frozenset(_words(rules.plain()))


def _words(plain: Any) -> Iterator[str]:
    """Each word in a formula."""
    for field, text in _texts(plain):
        if "{" in text or field == "only_if":
            yield from re.findall(r"\w+", text.lower())


@lru_cache(maxsize=64)
def _uses_in_rules(rules: Rulebook) -> tuple[str, ...]:
    return tuple(_uses(rules.plain()))


def _uses(plain: Any) -> list[str]:
    """Each action that an effect names in `use`."""
    return [text for field, text in _texts(plain) if field == "use" and text]


def _texts(plain: Any, field: str = "") -> Iterator[tuple[str, str]]:
    """Each string anywhere in some plain data, after the name of its field."""
    if isinstance(plain, Mapping):
        for key, inner in plain.items():
            yield from _texts(inner, key)
    elif isinstance(plain, list | tuple):
        for inner in plain:
            yield from _texts(inner)
    elif isinstance(plain, str):
        yield field, plain
