"""What an attacker brings: a weapon or a spell, and the skill to use it."""

from typing import Any, Literal, cast, get_args

from msgspec import Struct

from scathe.components.base import Component
from scathe.components.damage import Damage, as_damage
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_SIDES, by_name, halves, several, signed, whole
from scathe.components.names import KindName, Name, StatusName, TypeName, choose, tidy

WeaponKind = Literal["melee", "thrown", "bow", "crossbow", "gun", "spell"]
_KINDS = get_args(WeaponKind)


class Effect(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Something that a critical hit, or every hit of a type, does besides damage."""

    status: StatusName = ""
    turns: int | None = None
    seconds: int | None = None
    injury: Literal["", "plain", "broken", "bleeding"] = ""
    save: bool = False
    knockback: int = 0
    sanity: bool = False
    doubles: bool = False
    wears_armour: bool = False
    on: Literal["any", "creature", "object"] = "any"

    def __post_init__(self) -> None:
        tidy(self.status, "status")
        whole(self.knockback, "knockback")
        for name, time in (("turns", self.turns), ("seconds", self.seconds)):
            if time is not None:
                whole(time, name, 1, 10**9)
        if self.injury not in ("", "plain", "broken", "bleeding") or self.on not in ("any", "creature", "object"):
            raise ScatheError("an effect's injury is plain, broken or bleeding, and it is on any, creature or object")


class Weapon(Component, omit_defaults=True):
    """What a thing deals. `damage` is its usual mode, and `modes` names the others."""

    damage: Damage | None = None
    to_hit: int = 0
    name: str = ""
    kind: WeaponKind = "melee"
    modes: dict[Name, Damage] = {}
    might_percent: int = 100
    enhancement: int = 0
    ammunition: int = 0
    knockdown: int = 0
    length: int = 0
    two_handed: bool = False
    call: Name = ""
    level: int = 0
    school: TypeName = ""
    criticals: tuple[Effect, ...] = ()
    durability: float | None = None
    max_durability: float | None = None

    def __post_init__(self) -> None:
        if self.modes != {}:
            modes = by_name(self.modes, "a weapon's modes", "{'stab': '1d6 piercing'}")
            self.modes = {tidy(name, "mode"): as_damage(damage) for name, damage in modes.items()}
        for name in ("name", "call", "school"):
            if not isinstance(text := getattr(self, name), str):
                raise ScatheError(f"a weapon's {name} must be text, not {shown(text)}")
        self.damage = next(iter(self.modes.values()), None) if self.damage is None else as_damage(self.damage)
        if self.kind not in _KINDS:
            self.kind = cast(WeaponKind, choose("kind of weapon", self.kind, _KINDS))
        for name in ("to_hit", "enhancement", "ammunition"):
            setattr(self, name, signed(getattr(self, name), name))
        for name in ("might_percent", "length", "level"):
            setattr(self, name, whole(getattr(self, name), name))
        self.knockdown = whole(self.knockdown, "the sides of a knockdown die", 0, MAX_SIDES)
        if self.durability is not None:
            self.durability = halves(self.durability, "durability")
            self.max_durability = max(self.durability, halves(self.max_durability or 0, "durability"))
        self.criticals = several(self.criticals, Effect, "a weapon's criticals", "[Effect(status='prone')]")

    @classmethod
    def spell(cls, level: int, school: str, damage: Damage | None = None, **options: Any) -> "Weapon":
        return cls(damage, kind="spell", level=level, school=school, **options)


class Skills(Component, kw_only=True, omit_defaults=True):
    """Strength and training. `proficiency` is by weapon name; `enhancement` is from an item such as a ring."""

    might: int = 0
    proficiency: dict[Name, int] = {}
    enhancement: int = 0
    mastery: Damage | None = None
    mastery_bonus: int = 0
    armour: tuple[KindName, ...] | None = None

    def __post_init__(self) -> None:
        for name in ("might", "enhancement", "mastery_bonus"):
            setattr(self, name, signed(getattr(self, name), name))
        trained = by_name(self.proficiency, "proficiencies", "{'sword': 2}")
        self.proficiency = {tidy(name): signed(bonus, "proficiency") for name, bonus in trained.items()}
        if self.mastery is not None:
            self.mastery = as_damage(self.mastery)
        if isinstance(self.armour, str):
            self.armour = (self.armour,)
        elif self.armour is not None:
            self.armour = several(self.armour, str, "the kinds of armour allowed", "['fur', 'leather']")
