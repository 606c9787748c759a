"""One bestiary entry, with its gear looked up."""

import copy
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from scathe.components import (
    Abilities,
    Age,
    Armour,
    Body,
    Defence,
    Durability,
    Flammable,
    Health,
    Immune,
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
from scathe.components.names import find, unknown
from scathe.systems.data.definitions import BodyPart
from scathe.systems.data.entries import SuitEntry
from scathe.systems.data.gear import AidEntry, Area, CreatureEntry, DataFile, SpellEntry, WeaponEntry
from scathe.systems.data.reader import NONE
from scathe.systems.data.rulebook import Rulebook

HANDS = "bare hands"
_TABLE_IN: dict[type[Any], str] = {Weapon: "modes", Defence: "saves", Skills: "proficiency"}


class Arm(Struct, frozen=True):
    """A weapon or a harmful spell in a creature's hands. `weapon` is None for bare hands."""

    name: str
    weapon: Weapon | None = None
    range: int = 1
    uses: int | None = None
    knockback: int = 0
    area: Area | None = None
    cooldown: int = 0
    recharge: int | None = None
    article: str | None = None

    @classmethod
    def of(cls, name: str, entry: WeaponEntry | SpellEntry) -> "Arm":
        return cls(
            name,
            entry.weapon(name),
            entry.range,
            entry.uses,
            entry.knockback,
            Area.parse(entry.area),
            entry.cooldown,
            entry.recharge,
            entry.article,
        )

    @property
    def is_spell(self) -> bool:
        return self.weapon is not None and self.weapon.kind == "spell"


class Creature:
    """`components()` gives fresh components for `create_entity`. `arms` starts with the main weapon."""

    def __init__(self, name: str, entry: CreatureEntry, data: DataFile, rules: Rulebook) -> None:
        self.name, self.entry, self.rules, self._suits = name, entry, rules, data.suits
        self.is_object = "object" in entry.traits
        main = Arm(HANDS)
        in_routines = [name for routine in entry.routines for name in routine]
        if (first := entry.weapon or next(iter(in_routines), "")) not in NONE:
            main = Arm.of(first, find("weapon", first, data.arms))
        if entry.damage:
            weapon = replace(main.weapon or Weapon(name="blow"), damage=entry.damage, modes={})
            main = replace(main, name=weapon.name, weapon=weapon)
        arms = [main]
        arms += (Arm.of(name, find("weapon", name, data.arms)) for name in entry.sidearms)
        arms += (Arm.of(name, find("spell", name, data.spells)) for name in entry.spells)
        arms += (Arm.of(name, find("weapon", name, data.arms)) for name in in_routines)
        if all(arm.uses for arm in arms):
            arms.append(Arm(HANDS))
        self.arms: dict[str, Arm] = {}
        for arm in arms:
            self.arms.setdefault(arm.name, arm)
        self.aids: dict[str, AidEntry] = {name: find("aid", name, data.aids) for name in entry.aids}
        self._check()

    def _check(self) -> None:
        entry, rules = self.entry, self.rules
        weapons = [arm.weapon for arm in self.arms.values() if arm.weapon]
        damages = [damage for weapon in weapons for damage in (weapon.damage, *weapon.modes.values())]
        for value in (entry.resistance, entry.mastery, *damages):
            if value is not None:
                rules.check(value)
        amounts = [part.dice.plus for damage in (entry.mastery, *damages) if damage for part in damage.parts]
        for amount in (*amounts, entry.reduction, self.armour().points):
            rules.check_decimals(amount)
        for weapon in weapons:
            _check_amount(weapon, rules)
            if weapon.school:
                rules.damage_type(weapon.school)
            for effect in weapon.criticals + weapon.effects:
                rules.check_effect(effect)
        for effect in (effect for aid in self.aids.values() for effect in aid.effects):
            rules.check_effect(effect)
        self.pack()
        for piece in self.armour().pieces:
            if piece.kind and entry.wears is not None and piece.kind not in entry.wears:
                raise ScatheError(f"it cannot wear {piece.kind}; add it to `wears`")

    @property
    def weapon(self) -> Weapon | None:
        return next(iter(self.arms.values())).weapon

    @property
    def body(self) -> Body | None:
        """None for the rulebook's usual one."""
        return None if self.entry.parts is None else Body(*(part for part in self.entry.parts if part not in NONE))

    @property
    def parts(self) -> dict[str, BodyPart]:
        return {} if self.is_object else self.rules.parts_of(self.body)

    def grammar(self, gear: str) -> tuple[str | None, bool]:
        """The article of a weapon, a spell or an aid, and whether its name is plural."""
        if arm := self.arms.get(gear):
            return arm.article, arm.weapon is None or arm.weapon.plural
        return self.aids[gear].article, self.aids[gear].plural

    def armour(self) -> Armour:
        worn = self.entry.armour
        if isinstance(worn, int | float):
            return Armour(worn)
        return Armour(pieces=[piece(name, self._suits, self.rules) for name in armour_names(worn)])

    def pack(self) -> list[Piece]:
        """Fresh armour that it carries but does not wear."""
        return [piece(name, self._suits, self.rules) for name in self.entry.pack]

    def components(self) -> list[Any]:
        return list(map(_fresh, self._originals))

    @cached_property
    def _originals(self) -> tuple[object, ...]:
        """Made and checked once, since the lab copies them for every fight."""
        return tuple(self._components())

    def _components(self) -> Iterator[object]:
        entry = self.entry
        if entry.hp is not None:
            yield Health(entry.hp)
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
        if weapon := self.weapon:
            yield weapon
        if (armour := self.armour()).pieces:
            yield armour
        if entry.resistance is not None:
            yield entry.resistance
        if entry.traits:
            yield Traits(*entry.traits)
        # A rulebook may have removed a status that a shipped creature names.
        if abilities := list(filter(self.rules.find_status, entry.abilities)):
            yield Abilities(*abilities)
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
        own = [Modifier(name="to_hit", to_hit=entry.to_hit), Modifier(name="speed", speed=entry.speed - 100)]
        if own := [one for one in own if one.to_hit or one.speed]:
            yield Modifiers(own)

    def __repr__(self) -> str:
        return f"<Creature {self.name}>"


def _fresh(component: object) -> object:
    twin = copy.copy(component)
    if name := _TABLE_IN.get(type(twin)):
        setattr(twin, name, dict(getattr(twin, name)))
    return twin


def _check_amount(weapon: Weapon, rules: Rulebook) -> None:
    """One that lists no damage relies on a rule for it."""
    spell = weapon.kind == "spell"
    if (
        weapon.damage is None
        and not weapon.effects
        and not (rules.on.spell_level and weapon.school if spell else rules.on.weapon_size)
    ):
        needs = "a school and the spell_level rule" if spell else "the weapon_size rule"
        raise ScatheError(f"{weapon.name} lists no damage, so it needs {needs}")
    if weapon.call:
        find("call", weapon.call, rules.settings.weapon_size.calls)


def armour_names(worn: str | float | tuple[str, ...]) -> list[str]:
    names = () if isinstance(worn, int | float) else (worn,) if isinstance(worn, str) else worn
    return [name for name in names if name not in NONE]


def piece(name: str, suits: Mapping[str, SuitEntry], rules: Rulebook) -> Piece:
    """A fresh piece, from the name of a suit or of a kind."""
    kinds = rules.settings.armour.kinds
    if name not in suits and name not in kinds:
        raise unknown("armour", name, {*kinds, *suits})
    if name not in suits:
        return rules.piece(name)
    fields = asdict(suits[name])
    if (pool := fields.pop("pool")) is not None and rules.settings.armour.works_as == "pool":
        fields["points"] = pool
    made = rules.piece(**fields)
    if made.numbers is not None:
        made.numbers.name = name
    return made
