"""What an attacker brings: a weapon or a spell, and the skill to use it."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

from scathe.components.base import Component
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.effect import Effect, Effects, as_effects
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_SIDES, by_name, halves, several, signed, whole
from scathe.components.names import KindName, Name, TypeName, find, tidy
from scathe.components.noun import Noun

WeaponKind = Literal["melee", "thrown", "bow", "crossbow", "gun", "spell"]
AimsAt = Literal["enemy", "friend", "self"]
_KINDS, _AIMS = ({name: name for name in get_args(names)} for names in (WeaponKind, AimsAt))


class Weapon(Component, omit_defaults=True):
    """What a thing deals. `damage` is its usual mode, and `modes` names the others."""

    damage: Converted[Damage | None, DamageLike] = default(None)
    to_hit: int = 0
    name: str = ""
    kind: WeaponKind = "melee"
    modes: Converted[dict[Name, Damage], Mapping[str, DamageLike]] = default({})
    might_percent: int = 100
    enhancement: int = 0
    ammunition: int = 0
    knockdown: int = 0
    length: int = 0
    two_handed: bool = False
    call: Name = ""
    level: int = 0
    school: TypeName = ""
    criticals: Converted[Effects, Iterable[Effect]] = default(())
    durability: float | None = None
    max_durability: float | None = None
    effects: Converted[Effects, Iterable[Effect]] = default(())
    traits: Converted[tuple[Name, ...], Iterable[str]] = default(())
    critical_face: int | None = None
    aims_at: AimsAt = "enemy"
    # Its name takes a plural verb, as "shears" does. A `Noun` for a name sets it too.
    plural: bool = False

    def __post_init__(self) -> None:
        if isinstance(noun := self.name, Noun):
            self.name, self.plural = str(noun), self.plural or noun.plural
        self.two_handed, self.plural = bool(self.two_handed), bool(self.plural)
        if self.modes != {}:
            modes = by_name(self.modes, "a weapon's modes", "{'stab': '1d6 piercing'}")
            self.modes = {tidy(name, "mode"): as_damage(damage) for name, damage in modes.items()}
        for name in ("name", "call", "school"):
            if not isinstance(text := getattr(self, name), str):
                raise ScatheError(f"a weapon's {name} must be text, not {shown(text)}")
        self.damage = next(iter(self.modes.values()), None) if self.damage is None else as_damage(self.damage)
        self.kind = find("kind of weapon", self.kind, _KINDS)
        for name in ("to_hit", "enhancement", "ammunition"):
            setattr(self, name, signed(getattr(self, name), name))
        for name in ("might_percent", "length", "level"):
            setattr(self, name, whole(getattr(self, name), name))
        self.knockdown = whole(self.knockdown, "the sides of a knockdown die", 0, MAX_SIDES)
        if self.durability is not None:
            self.durability = halves(self.durability, "durability")
            self.max_durability = max(self.durability, halves(self.max_durability or 0, "durability"))
        self.criticals = as_effects(self.criticals, "a weapon's criticals")
        self.effects = as_effects(self.effects, "a weapon's effects")
        self.traits = tuple(map(tidy, several(self.traits, str, "a weapon's traits", "['silver']")))
        if self.critical_face is not None:
            self.critical_face = whole(self.critical_face, "critical_face", 1, MAX_SIDES)
        self.aims_at = find("aims_at", self.aims_at, _AIMS)
        if any(effect.doubles or effect.wears_armour for effect in self.effects):
            raise ScatheError("doubles and wears_armour belong to a weapon's criticals, not to its effects")

    @classmethod
    def spell(
        cls,
        level: int,
        school: str = "",
        damage: DamageLike | None = None,
        *,
        aims_at: AimsAt = "enemy",
        **options: Any,
    ) -> "Weapon":
        return cls(damage, kind="spell", level=level, school=school, aims_at=aims_at, **options)


class Skills(Component, kw_only=True, omit_defaults=True):
    """Strength and training. `proficiency` is by weapon name; `enhancement` is from an item such as a ring."""

    might: int = 0
    proficiency: dict[Name, int] = {}
    enhancement: int = 0
    mastery: Converted[Damage | None, DamageLike] = default(None)
    mastery_bonus: int = 0
    armour: Converted[tuple[KindName, ...] | None, Iterable[str]] = default(None)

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
