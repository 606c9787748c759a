"""The shape of a rulebook file. The numbers themselves are in `assets/rulebooks/standard.toml`."""

from typing import Annotated, Literal

from msgspec import Meta, field

from scathe.components import Effect, ScatheError
from scathe.components.decimals import MAX_DECIMALS
from scathe.components.limits import MAX_ITEMS, MAX_SLOTS
from scathe.components.names import KindName, Name, PartName, StatusName, TypeName
from scathe.systems.data import entries
from scathe.systems.data.attributes import ALWAYS, Declared
from scathe.systems.data.fields import (
    Amount,
    Colour,
    Count,
    DiceText,
    Few,
    Percent,
    Positive,
    Section,
    Sides,
    Signed,
    Some,
)
from scathe.systems.data.switches import Switches, TypeRuleName


class TypeEntry(Section, frozen=True):
    also: tuple[Name, ...] = ()
    physical: bool = False
    passes_armour: bool = False
    harms_objects: bool = False
    counts_as: TypeName = ""
    rules: tuple[TypeRuleName, ...] = ()
    effects: tuple[Effect, ...] = ()
    critical: tuple[Effect, ...] = ()
    aimed: Effect | None = None
    chains: Few | None = None
    doubled_on: Name = ""
    heals: bool = False
    cures: tuple[StatusName, ...] = ()
    item_save: Count = 6
    intense_item_save: Count = 11
    colour: Colour = "#d0d0d0"
    # How the arena draws a hit of this type. Empty means as the standard rules draw it, or else sparks.
    look: Literal["", "sparks", "frost", "bolt"] = ""
    # The types that a resistance to this one covers too, where they have no entry of their own.
    covers: tuple[Name, ...] = ()


class KindEntry(Section, frozen=True):
    points: Amount
    repair_seconds: Positive = 60
    metal: bool = False
    grade: Count | None = None
    flammability: Count = 0
    together: dict[KindName, Count] = field(default_factory=dict, name="with")


class ToHit(Section, frozen=True):
    die: Sides
    always_misses: Count
    always_hits: Positive
    works_as: Literal["roll", "always", "percent"] = "roll"
    least: Percent = 5
    most: Percent = 100
    # A target that cannot act keeps its dodge, and loses only its guard.
    helpless_dodge: bool = False

    def __post_init__(self) -> None:
        if self.least > self.most:
            raise ScatheError("least cannot be above most")


class Critical(Section, frozen=True):
    face: Positive
    times: Some
    multiplies: Literal["nothing", "dice", "all"] = "nothing"
    percent: Percent = 5


class CalledShot(Section, frozen=True):
    to_hit: Signed


class Might(Section, frozen=True):
    hands: TypeName
    without: Count


class Knockdown(Section, frozen=True):
    stability: Count
    status: StatusName


class WeaponSize(Section, frozen=True):
    always: bool
    type: TypeName
    short: Count
    long: Count
    inches: Count
    calls: dict[Name, Count]


class WeaponModes(Section, frozen=True):
    action_points: Some
    cost: Some
    discount: Few


class SpellLevel(Section, frozen=True):
    always: bool


class Chaining(Section, frozen=True):
    always: bool
    most: Few


class Bone(Section, frozen=True):
    part: PartName
    faces: Some


class Falling(Section, frozen=True):
    type: TypeName
    die: Sides
    feet: Positive
    safe_feet: Count
    bones: Annotated[tuple[Bone, ...], Meta(min_length=1, max_length=100)]


class WornArmour(Section, frozen=True):
    works_as: Literal["pool", "reduction", "band", "percent"]
    passed_by: Literal["marked", "none", "nonphysical"] | tuple[TypeName, ...]
    kinds: dict[Name, KindEntry]
    most: Percent = 75


class Crush(Section, frozen=True):
    percent: Percent


class Corrosion(Section, frozen=True):
    points: Positive
    mended_percent: Percent
    times: Some


class Repair(Section, frozen=True):
    seconds: Positive


class Acid(Section, frozen=True):
    grade: Count


class Metal(Section, frozen=True):
    dice: DiceText
    chains: Few


class Polarity(Section, frozen=True):
    times: Some


class Psionic(Section, frozen=True):
    percent: Percent
    sanity: Positive
    loss: DiceText
    status: StatusName


class Poison(Section, frozen=True):
    status: StatusName


class Ignite(Section, frozen=True):
    per: Positive
    die: Sides
    creature: Count
    creatures: bool
    until_out: bool = False


class Chill(Section, frozen=True):
    per: Positive
    most: Some
    frozen_turns: Positive
    thaws_to: Few


class Speed(Section, frozen=True):
    least: Some


class Save(Section, frozen=True):
    die: Sides
    target: Signed


class Wounding(Section, frozen=True):
    floor: Count
    percent: Count
    levels: Some


class Destruction(Section, frozen=True):
    floor: Count
    percent: Count


class DyingTime(Section, frozen=True):
    seconds: Positive
    trait: Name


class Resurrection(Section, frozen=True):
    seconds: Count
    strong_level: Count
    strong_seconds: Count
    hp: Positive

    def window(self, level: int) -> int:
        """For how many seconds a healer of this level can raise the dead."""
        return self.strong_seconds if level >= self.strong_level else self.seconds


class Wear(Section, frozen=True):
    per: Positive


class BurningWear(Section, frozen=True):
    seconds: Positive
    points: Some


class Resisting(Section, frozen=True):
    # How several resistances to one type come together.
    combines: Literal["best", "add", "multiply"] = "best"


# How many items each slot holds. One that is not listed holds one.
Slots = Annotated[dict[Name, Annotated[int, Meta(ge=0, le=MAX_ITEMS)]], Meta(max_length=MAX_SLOTS)]


class Settings(Section, frozen=True):
    """A rulebook with nothing left out."""

    name: str
    seconds_per_turn: Annotated[float, Meta(ge=0.001, le=10**6)]
    rules: Switches
    to_hit: ToHit
    critical: Critical
    called_shot: CalledShot
    might: Might
    knockdown: Knockdown
    weapon_size: WeaponSize
    weapon_modes: WeaponModes
    spell_level: SpellLevel
    chaining: Chaining
    falling: Falling
    armour: WornArmour
    crush: Crush
    corrosion: Corrosion
    repair: Repair
    acid: Acid
    metal: Metal
    polarity: Polarity
    psionic: Psionic
    poison: Poison
    ignite: Ignite
    chill: Chill
    speed: Speed
    save: Save
    wounding: Wounding
    destruction: Destruction
    dying: DyingTime
    resurrection: Resurrection
    wear: Wear
    burning_wear: BurningWear
    parts: Annotated[dict[Name, entries.PartEntry], Meta(min_length=1, max_length=100)]
    statuses: dict[Name, entries.StatusEntry]
    types: dict[Name, TypeEntry]
    extends: str = ""
    least_damage: Amount = 0
    decimals: Annotated[int, Meta(ge=0, le=MAX_DECIMALS)] = 0
    # Which of a creature's `sizes` these rules use.
    sizes: Name = ""
    attributes: Declared = field(default_factory=ALWAYS.copy)
    slots: Slots = {}
    resistance: Resisting = Resisting()
