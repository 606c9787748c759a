"""The numbers that a status, an ability, a body part, a suit or a modifier can give its holder.

Each is declared once, in `Numbers`. Data files, schemas, `add_modifier`, saves and stacks all follow from that.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, NamedTuple, get_type_hints

from msgspec import Meta, Struct, defstruct

from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, as_damage
from scathe.components.decimals import amount, exact, signed_amount
from scathe.components.limits import MAX_NUMBER, signed, whole
from scathe.components.names import WrittenDamage, unknown
from scathe.components.resistance import Resistance, as_resistance


class _Sort(NamedTuple):
    """How one sort of number is checked, and what several stacks of it come to."""

    check: Callable[[Any, str], Any]
    stacked: Callable[[Any, int], Any] = lambda value, stacks: value


def _sort(*functions: Any) -> Meta:
    return Meta(extra={"sort": _Sort(*functions)})


def _multiplied(value: Any, stacks: int) -> Any:
    return Damage.parse(value).times(stacks).text if isinstance(value, str) else exact(value * stacks)


def _damage(value: Any, what: str) -> Any:
    return as_damage(value).text if isinstance(value, str | Damage) else signed_amount(value, what)


_SIGNED, _POSITIVE = Meta(ge=-MAX_NUMBER, le=MAX_NUMBER), Meta(ge=0, le=MAX_NUMBER)
_SignedAmount = Annotated[int, _SIGNED] | Annotated[float, _SIGNED]
Points = Annotated[int, _SIGNED, _sort(signed, _multiplied)]
Amount = Annotated[Annotated[int, _POSITIVE] | Annotated[float, _POSITIVE], _sort(amount, _multiplied)]
SignedAmount = Annotated[_SignedAmount, _sort(signed_amount, _multiplied)]
ExtraDamage = Annotated[_SignedAmount | WrittenDamage, _sort(_damage, _multiplied)]
Sign = Annotated[int, Meta(ge=-1, le=1), _sort(partial(whole, low=-1, high=1))]
Flag = Annotated[bool, _sort(lambda value, what: bool(value))]
Resistances = Annotated[Resistance | None, _sort(lambda value, what: as_resistance(value))]


class Numbers(Struct, kw_only=True, forbid_unknown_fields=True):
    to_hit: Points = 0
    dodge: Points = 0
    guard: Points = 0
    save: Points = 0
    speed: Points = 0
    resistance: Converted[Resistances, Mapping[str, int]] = default(None)
    damage: ExtraDamage = 0
    damage_percent: Points = 0
    reduction: SignedAmount = 0
    absorbs: Amount = 0
    advantage: Sign = 0
    exposed: Sign = 0
    helpless: Flag = False
    rooted: Flag = False


_TYPES = get_type_hints(Numbers, include_extras=True)
_SORTS: dict[str, _Sort] = {name: kind.__metadata__[-1].extra["sort"] for name, kind in _TYPES.items()}
_NONE = Numbers()
NUMBERS = tuple(_SORTS)


def check_numbers(holder: Numbers) -> None:
    """Raise for a bad number, and tidy the rest: 12.0 becomes 12."""
    for name, sort in _SORTS.items():
        value = getattr(holder, name)
        if value is not getattr(_NONE, name):
            setattr(holder, name, sort.check(value, name))


def only_numbers(given: Mapping[str, Any]) -> Mapping[str, Any]:
    """Keyword arguments from a game, once it is certain that each names a number."""
    for name in given:
        if name not in _SORTS:
            raise unknown("number", name, NUMBERS)
    return given


def stacked(holder: Numbers, stacks: int) -> dict[str, Any]:
    """The numbers by name, as so many stacks give them."""
    return {name: sort.stacked(getattr(holder, name), stacks) for name, sort in _SORTS.items()}


def with_numbers(base: type[Struct]) -> Any:
    """A subclass with the fields of Numbers too, since a Struct cannot have two bases with fields."""
    fields = [(name, kind, getattr(_NONE, name)) for name, kind in _TYPES.items()]
    return defstruct(f"{base.__name__}WithNumbers", fields, bases=(base,), kw_only=True, module=__name__)
