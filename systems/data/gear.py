"""The shape of a gear or bestiary file. One file may hold any of its tables."""

import re
from collections import ChainMap
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from scathe.components import Damage, Resistance, ScatheError, Weapon
from scathe.components.effect import Effects
from scathe.components.errors import shown
from scathe.components.limits import halves
from scathe.components.names import KindName, Name, StatusName, TypeName
from scathe.components.nature import MAX_PARTS
from scathe.components.weapon import AimsAt
from scathe.systems.data import entries
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.fields import Amount, Colour, Count, Percent, Positive, Section, Sides, Signed
from scathe.systems.data.settings import TypeEntry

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

    range: Cells = 1
    uses: Positive | None = None
    knockback: Feet = 0
    area: AreaText = ""
    cooldown: Count = 0
    recharge: Recharge | None = None
    article: Article | None = None

    def weapon(self, name: str) -> Weapon:
        fields = {key: getattr(self, key) for key in Weapon.__struct_fields__}
        fields["name"] = self.name or name
        return Weapon(**fields)


class SpellEntry(Section, frozen=True):
    """With neither `damage` nor `effects`, a spell deals its level, of its school's type."""

    school: TypeName = ""
    level: Positive = 1
    damage: Damage | None = None
    to_hit: Signed = 0
    criticals: Effects = ()
    range: Cells = 6
    uses: Positive | None = None
    knockback: Feet = 0
    effects: Effects = ()
    traits: Carried = ()
    critical_face: Sides | None = None
    aims_at: AimsAt = "enemy"
    area: AreaText = ""
    cooldown: Count = 0
    recharge: Recharge | None = None
    article: Article = ""
    plural: bool = False

    def __post_init__(self) -> None:
        if not (self.school or self.damage or self.effects):
            raise ScatheError("a spell needs a school, damage or effects")

    def weapon(self, name: str) -> Weapon:
        fields = {key: getattr(self, key) for key in self.__struct_fields__ if key in Weapon.__struct_fields__}
        return Weapon(name=name, kind="spell", **fields)


class AidEntry(Section, frozen=True):
    """A potion, spell or item that heals hit points, wards at a level, or raises the dead at a healer's level."""

    heals: Amount = 0
    wards: Count = 0
    raises: Count = 0
    magic: bool = False
    range: Cells = 1
    uses: Positive | None = None
    effects: Effects = ()
    aims_at: Literal["friend", "self"] = "friend"
    article: Article | None = None
    plural: bool = False

    def __post_init__(self) -> None:
        if (kinds := sum(map(bool, (self.heals, self.wards, self.raises)))) > 1 or not (kinds or self.effects):
            raise ScatheError("an aid has exactly one of heals, wards and raises, or only effects")
        for effect in self.effects:
            effect.refuse_without_hit("an aid")


class CreatureEntry(Section, frozen=True):
    """A creature, or with the trait `object` a thing. `damage` replaces that of its weapon."""

    like: Name = ""
    about: Line = ""
    plural: Name = ""
    shape: Name = "person"
    colour: Colour = "#c8c8c8"
    hp: Positive | Annotated[float, Meta(gt=0, le=10**9)] | None = None
    durability: float | None = None
    speed: Annotated[int, Meta(ge=10, le=1000)] = 100
    to_hit: Signed = 0
    dodge: Signed = 10
    guard: Count = 0
    save: Signed = 0
    reduction: Amount = 0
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
    """Gear and creatures, laid over the shipped ones; and statuses and types, laid over the rulebook."""

    weapons: dict[Name, WeaponEntry] = {}
    spells: dict[Name, SpellEntry] = {}
    aids: dict[Name, AidEntry] = {}
    suits: dict[Name, entries.SuitEntry] = {}
    creatures: dict[Name, CreatureEntry] = {}
    statuses: dict[Name, StatusEntry] = {}
    types: dict[Name, TypeEntry] = {}

    @property
    def arms(self) -> Mapping[str, WeaponEntry | SpellEntry]:
        """Whatever can be a main weapon."""
        return ChainMap[str, Any](self.weapons, self.spells)
