"""One bestiary entry, with its gear looked up."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import floor
from typing import Any, cast

from msgspec.structs import replace

from scathe.components import (
    Abilities,
    Action,
    Actions,
    Age,
    Armour,
    Attributes,
    Body,
    Defence,
    Durability,
    Equipment,
    Flammable,
    Grown,
    Health,
    Immune,
    Item,
    Modifier,
    Modifiers,
    Piece,
    Reflective,
    Repairer,
    ScatheError,
    Skills,
    Traits,
    Weapon,
)
from scathe.components.decimals import Amount, exact, plain
from scathe.components.filling import as_formula, filled, is_formula
from scathe.components.formula import Formula, formula
from scathe.components.names import find, tidy
from scathe.components.numbers import formulas_of
from scathe.components.statuses import Timer
from scathe.systems.data.definitions import BodyPart, Status
from scathe.systems.data.gear import CreatureEntry, DataFile
from scathe.systems.data.making import action_of, armour_names, check_action, item_entry, item_of, piece, rejoin
from scathe.systems.data.older.creatures import made_from
from scathe.systems.data.reader import NONE
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.unborn import Unborn, mean

HANDS = "bare hands"
# Where one of these is a formula, the creature has a Modifier with it.
_AS_MODIFIERS = "to_hit", "dodge", "guard", "save", "reduction"
_TABLE_IN: dict[type[Any], str] = {Weapon: "modes", Defence: "saves", Skills: "proficiency"}


class Creature:
    """`components()` gives fresh components for `create_entity`. `actions` starts with the main weapon.

    `written` is its entry as the file has it. In `entry`, `hp` is a number, and a defence that is a formula is 0.
    """

    def __init__(self, name: str, entry: CreatureEntry, data: DataFile, rules: Rulebook) -> None:
        self.name, self.written, self.rules, self.data = name, entry, rules, data
        self.own, self.is_object = entry.own, "object" in entry.traits
        self._formulas = {field: value for field in _AS_MODIFIERS if is_formula(value := getattr(entry, field))}
        self.entry = replace(entry, **dict.fromkeys(self._formulas, 0)) if self._formulas else entry
        self.actions = _actions(entry, data)
        # Never handed out, only copies of them.
        self._items = [item_of(one, item_entry(one, data, rules), data, rules) for one in entry.equipment]
        self._check()
        self.hp_dice: Formula | None = None
        if isinstance(dice := cast(object, entry.hp), str):
            self.hp_dice = formula(filled(dice, self._unborn(0).work_out))
            rules.check_decimals(self.hp_dice.plus)
            self.entry = replace(self.entry, hp=max(1, floor(mean(self.hp_dice, rules))))

    def _check(self) -> None:
        entry, rules = self.entry, self.rules
        formulas = [formulas_of(value) for value in (*self._formulas.values(), entry.hp)]
        rules.check_names([entry.resistance, entry.mastery, Attributes(entry.attributes), formulas])
        amounts = [part.dice.plus for part in entry.mastery.parts] if entry.mastery else []
        for amount in (*amounts, entry.reduction, self.armour().points):
            rules.check_decimals(amount)
        for action in self.actions.values():
            check_action(action, rules)
        self.pack()
        for one in (*self.armour().pieces, *(one for item in self._items for one in item.pieces)):
            if one.kind and entry.wears is not None and one.kind not in entry.wears:
                raise ScatheError(f"it cannot wear {one.kind}; add it to `wears`")
        for slot, count in Counter(item.slot for item in self._items).items():
            if count > (room := rules.settings.slots.get(slot, 1)):
                raise ScatheError(f"its equipment has {count} for the slot {slot}, which holds {room}; see [slots]")

    @property
    def weapon(self) -> Weapon | None:
        """Its own main weapon, whatever it has equipped."""
        return next(iter(self.actions.values())).weapon

    @property
    def body(self) -> Body | None:
        """None for the rulebook's usual one."""
        return None if self.entry.parts is None else Body(*(part for part in self.entry.parts if part not in NONE))

    @property
    def parts(self) -> dict[str, BodyPart]:
        return {} if self.is_object else self.rules.parts_of(self.body)

    def armour(self) -> Armour:
        worn = self.entry.armour
        if isinstance(worn, int | float):
            return Armour(worn)
        return Armour(pieces=[piece(name, self.data.suits, self.rules) for name in armour_names(worn)])

    def pack(self) -> list[Piece]:
        """Fresh armour that it carries but does not wear."""
        return [piece(name, self.data.suits, self.rules) for name in self.entry.pack]

    def components(self, rolled_hp: Amount | None = None) -> list[Any]:
        """With `rolled_hp` in place of the mean of its `hp_dice`."""
        fresh = list(map(_fresh, self._originals if rolled_hp is None else self._components(rolled_hp)))
        if self._items:
            rejoin(fresh)
        return fresh

    @cached_property
    def _originals(self) -> tuple[object, ...]:
        """Made and checked once, since the lab copies them for every fight."""
        return tuple(self._components(self.entry.hp))

    @cached_property
    def _abilities(self) -> list[Status]:
        """A rulebook may have removed a status that a shipped creature names."""
        return list(filter(None, map(self.rules.find_status, self.entry.abilities)))

    def _unborn(self, hp: Amount) -> Unborn:
        entry, abilities = self.entry, self._abilities
        held = frozenset({*entry.traits, *(one.name for one in abilities), *entry.equipment})
        pieces = [*self.armour().pieces, *(one for item in self._items for one in item.pieces)]
        worn: list[Item | Piece] = [*self._items, *_unbroken(Armour(pieces=pieces))]
        numbers = [*(one.numbers() for one in abilities), *(one.numbers for one in worn if one.numbers)]
        return Unborn(self.rules, entry.attributes | {"hp": hp, "max_hp": hp, "might": entry.might}, held, numbers)

    def _health(self, hp: Amount, held: list[tuple[Timer, Modifier | None]]) -> Iterator[object]:
        """Full hit points, with the number `max_hp` of all that it holds already in effect."""
        growing = [(timer, numbers) for timer, numbers in held if numbers is not None and numbers.max_hp]
        most = hp
        if growing:
            unborn = self._unborn(hp)
            for timer, numbers in growing:
                timer.grown = self.rules.fit(unborn.given(numbers, numbers.max_hp))
                most = exact(most + timer.grown)
        yield Health(most := plain(max(most, min(1, hp))))
        if most != hp:
            yield Grown(plain(exact(most - hp)))

    def _components(self, hp: Amount | None) -> Iterator[object]:
        entry, armour = self.entry, self.armour()
        equipment = Equipment(list(map(copy.copy, self._items)))
        for serial, item in enumerate(equipment.items, 1):
            item.serial = serial
            for one in item.pieces:
                one.serial = serial
                armour.pieces.append(one)
        abilities = Abilities(*filter(self.rules.find_status, entry.abilities))
        if hp is not None:
            held: list[tuple[Timer, Modifier | None]] = [(item.timer, item.numbers) for item in equipment.items]
            held += ((one.numbers, one.numbers) for one in _unbroken(armour) if one.numbers)
            held += ((timer, self.rules.status(timer.name).numbers()) for timer in abilities.timers)
            yield from self._health(hp, held)
        if entry.durability is not None:
            yield Durability(entry.durability)
        yield Defence(entry.dodge, entry.guard, entry.save, entry.reduction, entry.stability, entry.saves)
        yield Skills(
            might=entry.might,
            proficiency=entry.proficiency,
            enhancement=entry.enhancement,
            mastery=entry.mastery,
            mastery_bonus=entry.mastery_bonus,
            armour=entry.wears,
        )
        weapon = self.weapon
        if wielded := equipment.wielded:
            equipment.own_weapon, weapon = weapon, wielded.weapon
        if weapon:
            yield weapon
        if armour.pieces:
            yield armour
        if entry.resistance is not None:
            yield entry.resistance
        if entry.traits:
            yield Traits(*entry.traits)
        if abilities.names:
            yield abilities
        if immune := list(filter(self.rules.find_status, entry.immune)):
            yield Immune(*immune)
        if self.body is not None:
            yield self.body
        if entry.flammable is not None:
            yield Flammable(entry.flammable)
        if entry.reflective:
            yield Reflective(entry.reflective)
        if entry.repairs:
            yield Repairer(*entry.repairs)
        if entry.age or entry.lifespan is not None:
            yield Age(entry.age, entry.lifespan)
        # Each goes by the name of its field, which is what an explanation then says.
        bonuses: dict[str, Any] = {"to_hit": entry.to_hit, "speed": entry.speed - 100, "move": entry.move - 100}
        numbers = (*bonuses.items(), *self._formulas.items())
        if own := [Modifier(name=field, **{field: amount}) for field, amount in numbers if amount]:
            yield Modifiers(own)
        if not self.is_object or list(self.actions) != [HANDS]:
            yield Actions(*self.actions.values())
        if entry.attributes:
            yield Attributes(entry.attributes)
        if equipment.items:
            yield equipment

    def __reduce__(self) -> tuple[Any, ...]:
        return Creature, (self.name, self.written, self.data, self.rules)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Only an earlier release's pickle has a state."""
        Creature.__init__(self, *made_from(state))

    def __repr__(self) -> str:
        return f"<Creature {self.name}>"


def _actions(entry: CreatureEntry, data: DataFile) -> dict[str, Action]:
    """Its weapons and spells, then bare hands if it may need them, then its aids and its routines."""
    main, in_routines = Action(name=HANDS), [name for routine in entry.routines for name in routine]
    if (first := entry.weapon or next(iter(in_routines), "")) not in NONE:
        main = action_of(first, find("weapon", first, data.arms))
    if entry.damage:
        weapon = replace(main.weapon or Weapon(name="blow"), damage=entry.damage, modes={})
        main = replace(main, name=tidy(weapon.name), weapon=weapon)
    listed = [main]
    listed += (action_of(name, find("weapon", name, data.arms)) for name in entry.sidearms)
    listed += (action_of(name, find("spell", name, data.spells)) for name in entry.spells)
    listed += (action_of(name, find("weapon", name, data.arms)) for name in in_routines)
    if all(action.uses or action.cost for action in listed):
        listed.append(Action(name=HANDS))
    actions: dict[str, Action] = {}
    for action in listed:
        actions.setdefault(action.name, action)
    for name in dict.fromkeys(entry.aids):
        aid = action_of(name, find("aid", name, data.aids))
        aid = replace(aid, name=f"{name} aid") if name in actions else aid
        actions[aid.name] = aid
    for number, names in enumerate(entry.routines, 1):
        name, attacks = "routine" if number == 1 else f"routine {number}", tuple(actions[one] for one in names)
        actions[name] = Action(name=name, kind="routine", attacks=attacks, range=_shortest_range(attacks))
    return actions


def _unbroken(armour: Armour) -> list[Piece]:
    """The pieces whose numbers count."""
    return [one for one in armour.pieces if one.points] if armour.points else []


def _shortest_range(attacks: Sequence[Action]) -> int | str:
    """Of those that are meant for an enemy."""
    ranges = list(dict.fromkeys(attack.range for attack in attacks if attack.aims_at == "enemy")) or [1]
    if len(ranges) == 1 or not any(map(is_formula, ranges)):
        return min(ranges)
    return as_formula(f"{{min({', '.join(str(one).strip('{}') for one in ranges)})}}")


def _fresh(component: object) -> object:
    twin = copy.copy(component)
    if name := _TABLE_IN.get(type(twin)):
        setattr(twin, name, dict(getattr(twin, name)))
    return twin
