"""Effects, such as a status or a knockback, and the triggers that set them off on a hit, a kill or a turn."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.decimals import amount
from scathe.components.errors import ScatheError, shown
from scathe.components.formula import formula
from scathe.components.limits import MAX_STACKS, several, signed, whole
from scathe.components.names import Name, StatusName, TypeName, choose, tidy

Injures = Literal["", "plain", "broken", "bleeding"]
On = Literal["any", "creature", "object"]
To = Literal["", "self", "other"]
When = Literal["hits", "struck", "hurt", "kills", "falls", "turn"]
MAX_EFFECTS = 20


class Effect(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One thing that happens besides a hit's own damage."""

    # What happens.
    status: StatusName = ""
    turns: int | None = None
    seconds: int | float | None = None
    stacks: int = 1
    cure: StatusName = ""
    damage: Converted[Damage | None, DamageLike] = default(None)
    heal: int | float | str = 0
    injury: Injures = ""
    knockback: int = 0
    sanity: bool = False
    doubles: bool = False
    wears_armour: bool = False
    # To whom, and only if.
    to: To = ""
    on: On = "any"
    types: Converted[TypeName | tuple[TypeName, ...], Iterable[str]] = default(())
    melee: bool = False
    below: int | None = None
    has: Converted[Name | tuple[Name, ...], Iterable[str]] = default(())
    unless: Converted[Name | tuple[Name, ...], Iterable[str]] = default(())
    chance: int = 100
    save: bool | int = False
    save_with: Name = ""

    def __post_init__(self) -> None:
        tidied: dict[str, Any] = {name: tidy(getattr(self, name), name) for name in ("status", "cure", "save_with")}
        for name in ("types", "has", "unless"):
            names = getattr(self, name)
            tidied[name] = tuple(
                map(tidy, several([names] if isinstance(names, str) else names, str, name, "['fire']"))
            )
        for name, choices in (("injury", Injures), ("on", On), ("to", To)):
            if (given := getattr(self, name)) != "" or name == "on":
                tidied[name] = choose(f"`{name}` of an effect", given, filter(None, get_args(choices)))
        tidied |= {name: bool(getattr(self, name)) for name in ("sanity", "doubles", "wears_armour", "melee")}
        tidied |= {
            "turns": None if self.turns is None else whole(self.turns, "turns", 1, 10**9),
            "seconds": None if self.seconds is None else amount(self.seconds, "seconds", 0, 10**9),
            "stacks": whole(self.stacks, "stacks", 1, MAX_STACKS),
            "damage": None if self.damage is None else as_damage(self.damage),
            "heal": _healing(self.heal),
            "knockback": whole(self.knockback, "knockback"),
            "below": None if self.below is None else whole(self.below, "below, a percentage,", 1, 100),
            "chance": whole(self.chance, "chance, a percentage,", 0, 100),
            "save": self.save or bool(self.save_with) if isinstance(self.save, bool) else signed(self.save, "save"),
        }
        if self.seconds == 0:
            raise ScatheError("a status has to last for some time, not 0 seconds")
        if not self.status and (self.turns or self.seconds or self.stacks > 1):
            raise ScatheError("turns, seconds and stacks go with a status")
        for name, value in tidied.items():
            force_setattr(self, name, value)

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


class Trigger(Effect, frozen=True, kw_only=True):
    """An effect that a status carries, and that happens each time its holder does or suffers `when`."""

    when: When
    if TYPE_CHECKING:  # mypy forgets what an inherited frozen field is read as
        damage: Converted[Damage | None, DamageLike] = default(None)

    def __post_init__(self) -> None:
        Effect.__post_init__(self)
        force_setattr(self, "when", choose("`when` of a trigger", self.when, get_args(When)))
        if self.when == "turn":
            self.refuse_without_hit("a turn")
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
        return str(formula(text))
    if not (digits := text[:-1].strip()).isascii() or not digits.isdigit() or len(digits) > 4:
        raise ScatheError(f"cannot read heal = {shown(heal)}; write it like 5, '1d6' or '50%'")
    return f"{int(digits)}%"
