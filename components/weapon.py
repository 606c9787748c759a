"""What an attacker brings: a weapon or a spell, and the skill to use it."""

import copy
from collections.abc import Iterable, Mapping
from functools import partial
from math import floor
from operator import attrgetter
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from scathe.components import templates
from scathe.components.base import Component
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.effect import Effect, Effects, as_effects
from scathe.components.errors import ScatheError, shown
from scathe.components.expression import expression
from scathe.components.filling import OrFormula, WorkOut, is_formula, or_formula
from scathe.components.limits import MAX_NUMBER, MAX_SIDES, by_name, halves, several, signed, whole
from scathe.components.names import KindName, Name, TypeName, find, tidy
from scathe.components.noun import Noun

WeaponKind = Literal["melee", "thrown", "bow", "crossbow", "gun", "spell"]
# The kinds that add their user's might, and those that add their ammunition.
MUSCLE, MISSILES = ("melee", "thrown", "bow"), ("bow", "crossbow", "gun")
AimsAt = Literal["enemy", "friend", "self"]
_KINDS, _AIMS = ({name: name for name in get_args(names)} for names in (WeaponKind, AimsAt))

# The whole numbers that a formula can give, each with the range that its value is kept in.
_LIMITS = dict.fromkeys(("to_hit", "enhancement", "ammunition"), (-MAX_NUMBER, MAX_NUMBER))
_LIMITS |= dict.fromkeys(("might_percent", "length", "level"), (0, MAX_NUMBER))
_LIMITS |= {"knockdown": (0, MAX_SIDES), "critical_face": (1, MAX_SIDES)}
_whole_numbers = attrgetter(*_LIMITS)
_check_hits = partial(templates.check, fields=("target", "source", "weapon", "amount", "damage", "defences"))
_check_misses = partial(templates.check, fields=("target", "source", "weapon"))
Hits = Annotated[str, Meta(extra={"check": _check_hits})]
Misses = Annotated[str, Meta(extra={"check": _check_misses})]


class Weapon(Component, omit_defaults=True):
    """What a thing deals. `damage` is its usual mode, and `modes` names the others."""

    damage: Converted[Damage | None, DamageLike] = default(None)
    to_hit: OrFormula[int] = default(0)
    name: str = ""
    kind: WeaponKind = "melee"
    modes: Converted[dict[Name, Damage], Mapping[str, DamageLike]] = default({})
    might_percent: OrFormula[int] = default(100)
    enhancement: OrFormula[int] = default(0)
    ammunition: OrFormula[int] = default(0)
    knockdown: OrFormula[int] = default(0)
    length: OrFormula[int] = default(0)
    two_handed: bool = False
    call: Name = ""
    level: OrFormula[int] = default(0)
    school: TypeName = ""
    criticals: Converted[Effects, Iterable[Effect]] = default(())
    durability: float | None = None
    max_durability: float | None = None
    effects: Converted[Effects, Iterable[Effect]] = default(())
    traits: Converted[tuple[Name, ...], Iterable[str]] = default(())
    critical_face: OrFormula[int | None] = default(None)
    aims_at: AimsAt = "enemy"
    # Its name takes a plural verb, as "shears" does. A `Noun` for a name sets it too.
    plural: bool = False
    # If false it always lands, and is no attack, as with a spell that allows only a save.
    rolls_to_hit: bool = True
    # Its own sentences, written like the templates of a wording file.
    hits: Hits = ""
    misses: Misses = ""

    def __post_init__(self) -> None:
        if isinstance(noun := self.name, Noun):
            self.name, self.plural = str(noun), self.plural or noun.plural
        self.two_handed, self.plural = bool(self.two_handed), bool(self.plural)
        if self.modes != {}:
            modes = by_name(self.modes, "a weapon's modes", "{'stab': '1d6 piercing'}")
            self.modes = {tidy(name, "mode"): as_damage(damage) for name, damage in modes.items()}
        for name in ("name", "call", "school", "hits", "misses"):
            if not isinstance(text := getattr(self, name), str):
                raise ScatheError(f"a weapon's {name} must be text, not {shown(text)}")
        self.rolls_to_hit = bool(self.rolls_to_hit)
        if self.hits or self.misses:
            _check_hits(self.hits)
            _check_misses(self.misses)
        self.damage = next(iter(self.modes.values()), None) if self.damage is None else as_damage(self.damage)
        self.kind = find("kind of weapon", self.kind, _KINDS)
        for name in ("to_hit", "enhancement", "ammunition"):
            setattr(self, name, or_formula(signed, getattr(self, name), name))
        for name in ("might_percent", "length", "level"):
            setattr(self, name, or_formula(whole, getattr(self, name), name))
        self.knockdown = or_formula(whole, self.knockdown, "the sides of a knockdown die", 0, MAX_SIDES)
        if self.durability is not None:
            self.durability = halves(self.durability, "durability")
            self.max_durability = max(self.durability, halves(self.max_durability or 0, "durability"))
        self.criticals = as_effects(self.criticals, "a weapon's criticals")
        self.effects = as_effects(self.effects, "a weapon's effects")
        self.traits = tuple(map(tidy, several(self.traits, str, "a weapon's traits", "['silver']")))
        if self.critical_face is not None:
            self.critical_face = or_formula(whole, self.critical_face, "critical_face", 1, MAX_SIDES)
        self.aims_at = find("aims_at", self.aims_at, _AIMS)
        if any(effect.doubles or effect.wears_armour for effect in self.effects):
            raise ScatheError("doubles and wears_armour belong to a weapon's criticals, not to its effects")

    def filled(self, work_out: WorkOut) -> "Weapon":
        """With the formulas in its whole numbers worked out. Its damage and effects are worked out as they land."""
        twin = copy.copy(self)
        for name, (least, most) in _LIMITS.items():
            if is_formula(written := getattr(self, name)):
                setattr(twin, name, max(least, min(most, floor(work_out(expression(written))))))
        return twin

    @property
    def varies(self) -> bool:
        """Whether any of its whole numbers is a formula."""
        return str in map(type, _whole_numbers(self))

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
