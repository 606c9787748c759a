"""Effects, such as a status or a knockback, and the triggers that set them off on a hit, a kill or a turn."""

import copy
from collections.abc import Callable, Iterable
from functools import cached_property
from math import floor
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, cast, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict, force_setattr

from scathe.components.attributes import ByAttribute, by_attribute
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.decimals import amount
from scathe.components.errors import ScatheError, shown
from scathe.components.expression import Expression, expression
from scathe.components.filling import OnlyIf, OrFormula, WorkOut, as_condition, as_dice, is_formula, or_formula
from scathe.components.limits import MAX_STACKS, several, signed, whole
from scathe.components.names import Name, StatusName, TypeName, choose, tidy
from scathe.components.numbers import formulas_of

Injures = Literal["", "plain", "broken", "bleeding"]
On = Literal["any", "creature", "object"]
To = Literal["", "self", "other", "friends", "enemies", "everyone"]
When = Literal[
    "hits", "misses", "damages", "kills", "struck", "dodges", "hurt", "would_fall", "falls",
    "turn", "starts", "ends", "uses",
]  # fmt: skip
MAX_EFFECTS = 20
_HealText = Annotated[str, Meta(extra={"formula": str})]
# For each whole number of an effect: what a formula's value is as one.
_FITS: dict[str, Callable[[float], float]] = {
    "turns": lambda value: max(0, min(10**9, floor(value))),
    "seconds": lambda value: max(0, min(10**9, value)),
    "stacks": lambda value: max(0, min(MAX_STACKS, floor(value))),
    "knockback": lambda value: max(0, floor(value)),
    "chance": lambda value: max(0, min(100, floor(value))),
    "save": floor,
    "within": lambda value: max(0, floor(value)),
}


class _Gain(dict[str, Any]):
    """A dict that can be hashed, as every field of an Effect must."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class _LeftOut(tuple[Any, ...]):
    """An empty default that can be told from an empty tuple which was given. A pickle has the plain one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()


_LEFT_OUT = _LeftOut()


class Effect(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, dict=True, cache_hash=True
):
    """One thing that happens besides a hit's own damage."""

    # What happens.
    status: StatusName = ""
    turns: OrFormula[int | None] = default(None)
    seconds: OrFormula[int | float | None] = default(None)
    stacks: OrFormula[int | None] = default(None)
    cure: StatusName = ""
    damage: Converted[Damage | None, DamageLike] = default(None)
    heal: int | float | _HealText = 0
    gain: ByAttribute | None = None
    injury: Injures = ""
    knockback: OrFormula[int] = default(0)
    sanity: bool = False
    doubles: bool = False
    wears_armour: bool = False
    use: Name = ""
    then: Converted["Effect | tuple[Effect, ...]", "Effect | Iterable[Effect]"] = default(_LEFT_OUT)
    # To whom, and only if.
    to: To = ""
    within: OrFormula[int | None] = default(None)
    on: On = "any"
    types: Converted[TypeName | tuple[TypeName, ...], Iterable[str]] = default(_LEFT_OUT)
    melee: bool = False
    below: OrFormula[int | None] = default(None)
    has: Converted[Name | tuple[Name, ...], Iterable[str]] = default(_LEFT_OUT)
    unless: Converted[Name | tuple[Name, ...], Iterable[str]] = default(_LEFT_OUT)
    only_if: OnlyIf = ""
    chance: OrFormula[int] = default(100)
    save: OrFormula[bool | int] = default(False)
    save_with: Name = ""

    def __post_init__(self) -> None:
        tidied: dict[str, Any] = {
            name: tidy(getattr(self, name), name) for name in ("status", "cure", "use", "save_with")
        }
        for name in ("types", "has", "unless"):
            names = getattr(self, name)
            listed = several([names] if isinstance(names, str) else names, str, name, "['fire']")
            tidied[name] = tuple(map(tidy, listed)) or _LEFT_OUT
        for name, choices in (("injury", Injures), ("on", On), ("to", To)):
            if (given := getattr(self, name)) != "" or name == "on":
                tidied[name] = choose(f"`{name}` of an effect", given, filter(None, get_args(choices)))
        # A pickle gives every field that its release had. In 0.2.0 a cure took all stacks, and `stacks` was 1.
        is_old = self.then is _LEFT_OUT and all(type(one) is tuple for one in (self.types, self.has, self.unless))
        all_stacks = self.stacks is None or (self.stacks == 1 and is_old)
        tidied |= {name: bool(getattr(self, name)) for name in ("sanity", "doubles", "wears_armour", "melee")}
        tidied |= {
            "turns": None if self.turns is None else or_formula(whole, self.turns, "turns", 1, 10**9),
            "seconds": None if self.seconds is None else or_formula(amount, self.seconds, "seconds", 0, 10**9),
            "stacks": None if all_stacks else or_formula(whole, self.stacks, "stacks", 1, MAX_STACKS),
            "within": None if self.within is None else or_formula(whole, self.within, "within, in cells,"),
            "damage": None if self.damage is None else as_damage(self.damage),
            "heal": _healing(self.heal),
            "gain": _Gain(by_attribute(self.gain, "gain")) if self.gain is not None and self.gain != {} else None,
            "only_if": as_condition(self.only_if),
            "knockback": or_formula(whole, self.knockback, "knockback"),
            "below": None if self.below is None else or_formula(whole, self.below, "below, a percentage,", 1, 100),
            "chance": or_formula(whole, self.chance, "chance, a percentage,", 0, 100),
            "save": self.save or bool(self.save_with)
            if isinstance(self.save, bool)
            else or_formula(signed, self.save, "save"),
        }
        if self.seconds == 0:
            raise ScatheError("a status has to last for some time, not 0 seconds")
        if not self.status and (self.turns or self.seconds or (not self.cure and self.stacks not in (None, 1))):
            raise ScatheError("turns, seconds and stacks go with a status; stacks may also go with a cure")
        for name, value in tidied.items():
            force_setattr(self, name, value)
        if self.within is not None and not self.is_area:
            raise ScatheError('within goes with to = "friends", "enemies" or "everyone"')
        force_setattr(self, "then", self._following() or _LEFT_OUT)

    def _following(self) -> tuple["Effect", ...]:
        """The effects of `then`. One that names no one goes to the same recipient as this one."""
        listed = as_effects([self.then] if isinstance(self.then, Effect) else self.then, "the effects of `then`")
        if sum(len(one.with_following) for one in listed) > MAX_EFFECTS:
            raise ScatheError(f"`then` has at most {MAX_EFFECTS} effects in all")
        if any(one.doubles or one.wears_armour for one in listed):
            raise ScatheError("doubles and wears_armour belong to a critical, not to `then`")
        same: dict[str, Any] = {"to": "self" if self.is_on_owner else "other"}
        return tuple(one if one.to or one.use else Effect(**asdict(one) | same) for one in listed)

    @cached_property
    def following(self) -> tuple["Effect", ...]:
        """`then`, which is always a tuple once it has been checked."""
        return cast(tuple[Effect, ...], self.then)

    @cached_property
    def with_following(self) -> tuple["Effect", ...]:
        """This effect, and every one that may follow it."""
        return self, *(one for effect in self.following for one in effect.with_following)

    @cached_property
    def is_area(self) -> bool:
        return self.to not in ("", "self", "other")

    @property
    def reaches_others(self) -> bool:
        """Whether it, or anything that follows it, acts on anyone but its owner."""
        return any(one.use or not one.is_on_owner for one in self.with_following)

    @property
    def is_on_owner(self) -> bool:
        """Whether it acts on its owner, and not on the other party."""
        return self.to == "self"

    @cached_property
    def condition(self) -> Expression | None:
        """`below`, `has`, `unless` and `melee`, which are shorthand, as one formula."""
        who = "" if self.is_on_owner else "other."
        asked = [" or ".join(f"{who}has({name!r})" for name in names) for names in (self.has, self.unless)]
        below = str(self.below).strip("{}")
        parts = [
            "melee" * self.melee,
            f"{who}hp * 100 < {who}max_hp * ({below})" * (self.below is not None),
            asked[0] and f"({asked[0]})",
            asked[1] and f"not ({asked[1]})",
        ]
        return Expression(" and ".join(filter(None, parts))) if any(parts) else None

    @cached_property
    def formulas(self) -> tuple[Expression, ...]:
        """Every formula that it was written with."""
        fields = (getattr(self, name) for name in (*_FITS, "below", "damage", "heal", "gain"))
        written = [one for value in fields for one in formulas_of(value)]
        return (*written, expression(self.only_if)) if self.only_if else tuple(written)

    def filled(self, work_out: WorkOut) -> Self:
        """With its whole numbers worked out. Damage, healing and gains are worked out as they are given."""
        values = {name: work_out(expression(value)) for name in _FITS if is_formula(value := getattr(self, name))}
        twin = copy.copy(self) if values else self
        for name, value in values.items():
            force_setattr(twin, name, _FITS[name](value))
        if values and 0 in (twin.turns, twin.seconds, twin.stacks):
            force_setattr(twin, "status" if self.status else "cure", "")  # no time or no stacks does nothing
        return twin

    @property
    def heal_percent(self) -> int | None:
        """50 for `heal = "50%"`, and None for a number or dice."""
        return (
            int(self.heal[:-1])
            if isinstance(self.heal, str) and self.heal.endswith("%") and "d" not in self.heal
            else None
        )

    def refuse_without_hit(self, where: str) -> None:
        if self.heal_percent is not None:
            raise ScatheError(f"heal = {self.heal!r} is a share of a hit, and {where} has none; give a number or dice")
        if self.types or self.melee:
            raise ScatheError(f"types and melee ask about a hit, and {where} has none")
        for effect in self.following:
            effect.refuse_without_hit(where)


class Trigger(Effect, frozen=True, kw_only=True):
    """An effect that a status carries, and that happens each time its holder does or suffers `when`."""

    when: When
    if TYPE_CHECKING:  # mypy forgets what an inherited frozen field is read as
        damage: Converted[Damage | None, DamageLike] = default(None)

    @property
    def is_on_owner(self) -> bool:
        return self.to == "self" or not (self.to or self.use)

    def __post_init__(self) -> None:
        Effect.__post_init__(self)
        force_setattr(self, "when", choose("`when` of a trigger", self.when, get_args(When)))
        if self.when in ("turn", "starts", "ends"):
            self.refuse_without_hit("a turn" if self.when == "turn" else f"the moment {self.when}")
        if self.doubles or self.wears_armour:
            raise ScatheError("doubles and wears_armour belong to a critical, not to a trigger")


Effects = Annotated[tuple[Effect, ...], Meta(max_length=MAX_EFFECTS)]


def as_effects(effects: object, what: str) -> tuple[Effect, ...]:
    listed = several(effects, Effect, what, "[Effect(status='prone')]")
    if len(listed) > MAX_EFFECTS:
        raise ScatheError(f"{what} are at most {MAX_EFFECTS}")
    if any(isinstance(effect, Trigger) for effect in listed):
        raise ScatheError(f"{what} happen at once, so they cannot be triggers; a Trigger goes in a status")
    return listed


def _healing(heal: object) -> int | float | str:
    if not isinstance(heal, str):
        return amount(heal, "heal")
    if not (text := heal.strip()).endswith("%") or "d" in text.lower():
        return as_dice(text)
    if not (digits := text[:-1].strip()).isascii() or not digits.isdigit() or len(digits) > 4:
        raise ScatheError(f"cannot read heal = {shown(heal)}; write it like 5, '1d6' or '50%'")
    return f"{int(digits)}%"
