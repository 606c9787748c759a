"""The shape of a gear or bestiary file. One file may hold any of its tables."""

from collections import ChainMap
from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct

from scathe.components import Damage, Effect, Resistance, ScatheError, Weapon
from scathe.components.armour import Cover
from scathe.components.limits import halves
from scathe.components.names import KindName, Name, TypeName
from scathe.systems.data.settings import Bonus, Colour, Count, Percent, Positive, Section

MAX_CARRIED = 20
MAX_ENTRIES = 5_000

Cells = Annotated[int, Meta(ge=1, le=1000)]
Feet = Annotated[int, Meta(ge=0, le=1000)]
Line = Annotated[str, Meta(max_length=500)]
Carried = Annotated[tuple[Name, ...], Meta(max_length=MAX_CARRIED)]


class WeaponEntry(Weapon, kw_only=True):
    """A Weapon's fields, and what a map adds: `range` in cells, `uses` in a fight, `knockback` in feet."""

    range: Cells = 1
    uses: Positive | None = None
    knockback: Feet = 0

    def weapon(self, name: str) -> Weapon:
        fields = {key: getattr(self, key) for key in Weapon.__struct_fields__}
        fields["name"] = self.name or name
        return Weapon(**fields)


class SpellEntry(Section, frozen=True):
    """A spell that harms. With no `damage` it deals its level."""

    school: TypeName
    level: Positive = 1
    damage: Damage | None = None
    to_hit: Bonus = 0
    criticals: tuple[Effect, ...] = ()
    range: Cells = 6
    uses: Positive | None = None
    knockback: Feet = 0

    def weapon(self, name: str) -> Weapon:
        return Weapon.spell(
            self.level, self.school, self.damage, name=name, to_hit=self.to_hit, criticals=self.criticals
        )


class AidEntry(Section, frozen=True):
    """A potion, spell or item that heals hit points, wards at a level, or raises the dead at a healer's level."""

    heals: Count = 0
    wards: Count = 0
    raises: Count = 0
    magic: bool = False
    range: Cells = 1
    uses: Positive | None = None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.heals, self.wards, self.raises))) != 1:
            raise ScatheError("an aid has exactly one of heals, wards and raises")


class SuitEntry(Section, frozen=True):
    """A piece of armour that is more than its kind."""

    kind: KindName
    covers: Cover = "body"
    magical: bool = False
    durability: float | None = None
    flammability: Count | None = None
    resistance: Resistance | None = None

    def __post_init__(self) -> None:
        if self.durability is not None:
            halves(self.durability, "durability")


class CreatureEntry(Section, frozen=True):
    """A creature, or with the trait `object` a thing. `damage` replaces that of its weapon."""

    like: Name = ""
    about: Line = ""
    plural: Name = ""
    shape: Name = "person"
    colour: Colour = "#c8c8c8"
    hp: Positive | None = None
    durability: float | None = None
    speed: Annotated[int, Meta(ge=10, le=1000)] = 100
    to_hit: Bonus = 0
    dodge: Bonus = 10
    guard: Count = 0
    save: Bonus = 0
    reduction: Count = 0
    stability: Count | None = None
    might: Bonus = 0
    proficiency: dict[Name, Bonus] = {}
    enhancement: Bonus = 0
    mastery: Damage | None = None
    mastery_bonus: Bonus = 0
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
    armour: Name | Count | Carried = ()
    pack: Carried = ()
    wears: tuple[KindName, ...] | None = None
    repairs: tuple[KindName, ...] = ()
    # For the arena, in place of `shape`: a picture beside the data file, or rows of letters as in sprites.toml.
    image: Line = ""
    figure: Annotated[str, Meta(max_length=5000)] = ""
    # How many cells tall it is drawn. It still stands in one.
    scale: Annotated[float, Meta(ge=0.25, le=4)] = 1.0

    def __post_init__(self) -> None:
        if self.durability is not None and not halves(self.durability, "durability"):
            raise ScatheError("durability must be at least 0.5")


class DataFile(Struct, kw_only=True, forbid_unknown_fields=True):
    """Gear and creatures, laid over the shipped ones."""

    weapons: dict[Name, WeaponEntry] = {}
    spells: dict[Name, SpellEntry] = {}
    aids: dict[Name, AidEntry] = {}
    suits: dict[Name, SuitEntry] = {}
    creatures: dict[Name, CreatureEntry] = {}

    @property
    def arms(self) -> Mapping[str, WeaponEntry | SpellEntry]:
        """Whatever can be a main weapon."""
        return ChainMap[str, Any](self.weapons, self.spells)
