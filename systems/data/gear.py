"""The shape of a gear or bestiary file. One file may hold any of its tables."""

import re
from collections import ChainMap
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from scathe.components import Damage, Resistance, ScatheError, Trigger, Weapon
from scathe.components.attributes import SignedNumber
from scathe.components.converted import Converted, default
from scathe.components.effect import MAX_EFFECTS, Effects
from scathe.components.errors import shown
from scathe.components.filling import DiceText, FormulaText, OnlyIf, OrFormula, as_dice, is_formula
from scathe.components.formula import formula
from scathe.components.limits import MAX_ATTRIBUTES, MAX_ITEMS, halves
from scathe.components.names import AttributeName, KindName, Name, StatusName, TypeName
from scathe.components.nature import MAX_PARTS
from scathe.components.numbers import Numbers
from scathe.components.weapon import AimsAt, Hits, Misses
from scathe.systems.data import entries
from scathe.systems.data.attributes import Declared
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.fields import Amount, Colour, Count, Percent, Positive, Section, Sides, Signed
from scathe.systems.data.own import MAX_OWN_FIELDS, Own
from scathe.systems.data.settings import Slots, TypeEntry

MAX_CARRIED = 20
MAX_ENTRIES = 5_000
MAX_AREA = 100

Cells = Annotated[int, Meta(ge=1, le=1000)]
Feet = Annotated[int, Meta(ge=0, le=1000)]
Line = Annotated[str, Meta(max_length=500)]
Carried = Annotated[tuple[Name, ...], Meta(max_length=MAX_CARRIED)]


Statuses = Annotated[tuple[StatusName, ...], Meta(max_length=MAX_CARRIED)]
# What goes before a piece of gear in a sentence: "a", "an", or "" for nothing. Left out, it is "the".
Article = Annotated[str, Meta(max_length=20)]
Recharge = Annotated[int, Meta(ge=1, le=6)]
# What an action takes from its user, by attribute or `hp`.
_Payable = Annotated[str, Meta(extra={"names": "cost", "underscores": True})]
Cost = Annotated[dict[_Payable, Amount | FormulaText], Meta(max_length=MAX_ATTRIBUTES)]
HitPoints = Positive | Annotated[float, Meta(gt=0, le=10**9)] | None


def _as_hit_dice(text: str) -> str:
    """A stat block prints the average before them, as in `11 (2d8 + 2)`."""
    found = re.fullmatch(r"\s*[0-9]+\s*\((.*d.*)\)\s*", text, re.IGNORECASE)
    dice = as_dice(found[1] if found else text)
    if not is_formula(dice) and not formula(dice).terms:
        raise ScatheError(f"must be a number with no quotes, or dice such as '2d8+2', not {shown(text)}")
    return dice


if TYPE_CHECKING:
    # A Creature's `entry` has the mean of the dice.
    HitPointsOrDice = Converted[HitPoints, str]
else:
    HitPointsOrDice = HitPoints | Annotated[str, Meta(description="Dice.", extra={"formula": _as_hit_dice})]


class Area(Struct, frozen=True):
    """`size` is in cells: the radius of a burst, or the length of a cone or a line."""

    shape: str
    size: int

    @classmethod
    def parse(cls, text: str) -> "Area | None":
        if not text:
            return None
        found = re.fullmatch(r"(burst|cone|line) ?([0-9]{1,9})", text)
        if not found or not 1 <= int(found[2]) <= MAX_AREA:
            raise ScatheError(
                f"an area is like 'burst 2', 'cone 4' or 'line 6', of 1 to {MAX_AREA} cells, not {shown(text)}"
            )
        return cls(found[1], int(found[2]))

    def __str__(self) -> str:
        return f"{self.shape} {self.size}"


AreaText = Annotated[str, Meta(extra={"names": "", "check": Area.parse})]


class WeaponEntry(Weapon, kw_only=True):
    """A Weapon's fields, and what a map adds: `range` in cells, `uses` in a fight, `knockback` in feet."""

    range: OrFormula[Cells] = default(1)
    uses: OrFormula[Positive | None] = default(None)
    knockback: OrFormula[Feet] = default(0)
    area: AreaText = ""
    cooldown: Count | DiceText = 0
    recharge: OrFormula[Recharge | None] = default(None)
    article: Article | None = None
    cost: Cost = {}
    only_if: OnlyIf = ""
    cooldown_seconds: Amount | FormulaText = 0
    own: Own = field(default_factory=Own)

    def weapon(self, name: str) -> Weapon:
        fields = {key: getattr(self, key) for key in Weapon.__struct_fields__}
        fields["name"] = self.name or name
        return Weapon(**fields)


class SpellEntry(Section, frozen=True):
    """With neither `damage` nor `effects`, a spell deals its level, of its school's type."""

    school: TypeName = ""
    level: OrFormula[Positive] = default(1)
    damage: Damage | None = None
    to_hit: OrFormula[Signed] = default(0)
    criticals: Effects = ()
    range: OrFormula[Cells] = default(6)
    uses: OrFormula[Positive | None] = default(None)
    knockback: OrFormula[Feet] = default(0)
    effects: Effects = ()
    traits: Carried = ()
    critical_face: OrFormula[Sides | None] = default(None)
    aims_at: AimsAt = "enemy"
    area: AreaText = ""
    cooldown: Count | DiceText = 0
    recharge: OrFormula[Recharge | None] = default(None)
    article: Article = ""
    plural: bool = False
    cost: Cost = {}
    only_if: OnlyIf = ""
    cooldown_seconds: Amount | FormulaText = 0
    rolls_to_hit: bool = True
    hits: Hits = ""
    misses: Misses = ""
    own: Own = field(default_factory=Own)

    def __post_init__(self) -> None:
        if not (self.school or self.damage or self.effects):
            raise ScatheError("a spell needs a school, damage or effects")

    def weapon(self, name: str) -> Weapon:
        fields = {key: getattr(self, key) for key in self.__struct_fields__ if key in Weapon.__struct_fields__}
        return Weapon(name=name, kind="spell", **fields)


class AidEntry(Section, frozen=True):
    """A potion, spell or item that heals hit points, wards at a level, or raises the dead at a healer's level."""

    heals: Amount | DiceText = 0
    wards: OrFormula[Count] = default(0)
    raises: OrFormula[Count] = default(0)
    magic: bool = False
    range: OrFormula[Cells] = default(1)
    uses: OrFormula[Positive | None] = default(None)
    effects: Effects = ()
    aims_at: Literal["friend", "self"] = "friend"
    article: Article | None = None
    plural: bool = False
    cost: Cost = {}
    only_if: OnlyIf = ""
    cooldown: Count | DiceText = 0
    cooldown_seconds: Amount | FormulaText = 0
    recharge: OrFormula[Recharge | None] = default(None)
    hits: Hits = ""
    misses: Misses = ""
    own: Own = field(default_factory=Own)

    def __post_init__(self) -> None:
        if (kinds := sum(map(bool, (self.heals, self.wards, self.raises)))) > 1 or not (kinds or self.effects):
            raise ScatheError("an aid has exactly one of heals, wards and raises, or only effects")
        for effect in self.effects:
            effect.refuse_without_hit("an aid")

    def weapon(self, name: str) -> Weapon:
        """What carries its effects. Those that only a critical can have do nothing here."""
        effects = [replace(effect, doubles=False, wears_armour=False) for effect in self.effects]
        sentences: dict[str, Any] = {"hits": self.hits, "misses": self.misses, "plural": self.plural}
        return Weapon(name=name, effects=effects, aims_at=self.aims_at, **sentences)


class ItemEntry(Numbers, frozen=True):  # type: ignore[misc]
    """An ability that sits in a slot. With no `slot`, a weapon is for the hand and armour for the body."""

    slot: Name = ""
    triggers: Annotated[tuple[Trigger, ...], Meta(max_length=MAX_EFFECTS)] = ()
    tick: Damage | None = None
    bypassed_by: Name | tuple[Name, ...] = ()
    weapon: Name = ""
    # Points, a kind or a suit.
    armour: Name | Amount = ""
    actions: Carried = ()
    own: Own = field(default_factory=Own)
    charges: OrFormula[Positive | None] = default(None)
    every: entries.Seconds | None = None

    def __post_init__(self) -> None:
        if not (self.slot or self.weapon or self.armour):
            raise ScatheError('an item needs a slot, as in slot = "ring"')


class CreatureEntry(Section, frozen=True):
    """A creature, or with the trait `object` a thing. `damage` replaces that of its weapon."""

    like: Name = ""
    about: Line = ""
    plural: Name = ""
    shape: Name = "person"
    colour: Colour = "#c8c8c8"
    hp: HitPointsOrDice = default(None)
    durability: float | None = None
    speed: Annotated[int, Meta(ge=10, le=1000)] = 100
    to_hit: OrFormula[Signed] = default(0)
    dodge: OrFormula[Signed] = default(10)
    guard: OrFormula[Count] = default(0)
    save: OrFormula[Signed] = default(0)
    reduction: OrFormula[Amount] = default(0)
    stability: Count | None = None
    might: Signed = 0
    proficiency: dict[Name, Signed] = {}
    enhancement: Signed = 0
    mastery: Damage | None = None
    mastery_bonus: Signed = 0
    resistance: Resistance | None = None
    traits: Carried = ()
    flammable: Count | None = None
    reflective: Percent = 0
    age: Count = 0
    lifespan: Count | None = None
    weapon: Name = ""
    damage: Damage | None = None
    sidearms: Carried = ()
    spells: Carried = ()
    aids: Carried = ()
    armour: Name | Amount | Carried = ()
    pack: Carried = ()
    wears: tuple[KindName, ...] | None = None
    repairs: tuple[KindName, ...] = ()
    # For the arena, in place of `shape`: a picture beside the data file, or rows of letters as in sprites.toml.
    image: Line = ""
    figure: Annotated[str, Meta(max_length=5000)] = ""
    # How many cells tall it is drawn. It still stands in one.
    scale: Annotated[float, Meta(ge=0.25, le=4)] = 1.0
    abilities: Statuses = ()
    immune: Statuses = ()
    saves: dict[Name, Signed] = {}
    # Attacks made for the price of one, or several such lists to choose from.
    routine: Annotated[tuple[Name | Carried, ...], Meta(max_length=MAX_CARRIED)] = ()
    # Its own body parts, in place of the rulebook's usual ones. An empty list, or "none", is for an ooze or a ghost.
    parts: Annotated[tuple[Name, ...], Meta(max_length=MAX_PARTS)] | None = None
    # Fields that replace the ones above, under a rulebook whose setting `sizes` has this name.
    sizes: dict[Name, "CreatureEntry"] = {}
    attributes: Annotated[dict[AttributeName, SignedNumber], Meta(max_length=MAX_ATTRIBUTES)] = {}
    equipment: Annotated[tuple[Name, ...], Meta(max_length=MAX_ITEMS)] = ()
    own: Own = field(default_factory=Own)
    # A percentage like `speed`, on steps only.
    move: Annotated[int, Meta(ge=10, le=1000)] = 100

    def __post_init__(self) -> None:
        if any(size.like or size.sizes for size in self.sizes.values()):
            raise ScatheError("a size cannot have `like`, or sizes of its own")
        if self.durability is not None and not halves(self.durability, "durability"):
            raise ScatheError("durability must be at least 0.5")
        if len({isinstance(one, str) for one in self.routine}) > 1 or () in self.routine:
            raise ScatheError("a routine is a list of attacks, or a list of such lists")

    @property
    def routines(self) -> tuple[tuple[str, ...], ...]:
        names = tuple(one for one in self.routine if isinstance(one, str))
        return (names,) if names else tuple(one for one in self.routine if not isinstance(one, str))


class DataFile(Struct, kw_only=True, forbid_unknown_fields=True):
    """Gear and creatures are laid over the shipped ones, and the other tables over the rulebook."""

    # The names of the game's own fields, which gear and creatures may then have.
    own: Annotated[tuple[str, ...], Meta(max_length=MAX_OWN_FIELDS)] = ()
    weapons: dict[Name, WeaponEntry] = {}
    spells: dict[Name, SpellEntry] = {}
    aids: dict[Name, AidEntry] = {}
    suits: dict[Name, entries.SuitEntry] = {}
    items: dict[Name, ItemEntry] = {}
    creatures: dict[Name, CreatureEntry] = {}
    statuses: dict[Name, StatusEntry] = {}
    types: dict[Name, TypeEntry] = {}
    attributes: Declared = {}
    slots: Slots = {}

    @property
    def arms(self) -> Mapping[str, WeaponEntry | SpellEntry]:
        """Whatever can be a main weapon."""
        return ChainMap[str, Any](self.weapons, self.spells)
