"""The numbers that a status, an ability, a body part, a suit or a modifier can give its holder.

Each is declared once, in `Numbers`. Data files, schemas, `add_modifier`, saves and stacks all follow from that.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import floor
from typing import Annotated, Any, NamedTuple, get_type_hints

from msgspec import Meta, Struct, defstruct

from scathe.components.attributes import ByAttribute, SignedNumber, by_attribute
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, as_damage
from scathe.components.decimals import amount, exact, signed_amount
from scathe.components.expression import Expression, expression
from scathe.components.filling import (
    DiceText,
    FormulaText,
    OnlyIf,
    OrFormula,
    WorkOut,
    as_condition,
    as_dice,
    as_formula,
    formulas_in,
    is_formula,
    or_formula,
)
from scathe.components.limits import MAX_NUMBER, several, signed, whole
from scathe.components.names import StatusName, TypeName, WrittenDamage, tidy, unknown
from scathe.components.resistance import Resistance, as_resistance


class _Sort(NamedTuple):
    """One sort of number: how it is checked, what a formula's value is as one, and what several stacks come to."""

    check: Callable[[Any, str], Any]
    fill: Callable[[Any, WorkOut], Any] | None = None
    stacks: bool = False


def _sort(check: Callable[..., Any], fit: Callable[[Any], Any], *, stacks: bool = True) -> Meta:
    """For a plain number. `fit` makes a formula's value into one."""
    fill = lambda text, work_out: fit(work_out(expression(text)))  # noqa: E731
    return Meta(extra={"sort": _Sort(partial(or_formula, check), fill, stacks)})


def _other(check: Callable[[Any, str], Any], fill: Callable[[Any, WorkOut], Any] | None = None, **more: Any) -> Meta:
    return Meta(extra={"sort": _Sort(check, fill, **more)})


def _as_extra_damage(value: Any, what: str) -> Any:
    if _is_one_formula(value):
        return as_formula(value)
    return as_damage(value).text if isinstance(value, str | Damage) else signed_amount(value, what)


def _fill_extra_damage(text: str, work_out: WorkOut) -> Any:
    return work_out(expression(text)) if _is_one_formula(text) else Damage.parse(text).filled(work_out).text


def _is_one_formula(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r" *\{[^{}]*\} *", value) is not None


def _as_shield(value: Any, what: str) -> Any:
    return as_dice(value) if isinstance(value, str) else amount(value, what)


def _as_names(names: Any, what: str) -> tuple[str, ...]:
    return tuple(map(tidy, several([names] if isinstance(names, str) else names, str, what, "['asleep']")))


_SIGNED, _POSITIVE = Meta(ge=-MAX_NUMBER, le=MAX_NUMBER), Meta(ge=0, le=MAX_NUMBER)
_Amount = Annotated[int, _POSITIVE] | Annotated[float, _POSITIVE]
_Sign = Annotated[int, Meta(ge=-1, le=1)]
Points = Annotated[OrFormula[Annotated[int, _SIGNED]], _sort(signed, floor)]
SignedAmount = Annotated[OrFormula[SignedNumber], _sort(signed_amount, exact)]
Sign = Annotated[OrFormula[_Sign], _sort(partial(whole, low=-1, high=1), lambda n: (n > 0) - (n < 0), stacks=False)]
ExtraDamage = Annotated[SignedNumber | WrittenDamage, _other(_as_extra_damage, _fill_extra_damage, stacks=True)]
Flag = Annotated[bool, _other(lambda value, what: bool(value))]
Resistances = Annotated[Resistance | None, _other(lambda value, what: as_resistance(value), Resistance.filled)]
Statuses = Annotated[tuple[StatusName, ...], _other(_as_names)]
Types = Annotated[TypeName | tuple[TypeName, ...], _other(_as_names)]
# These three are not filled in with the rest. The rules that use them work them out in their own way.
AttributeBonuses = Annotated[ByAttribute | None, _other(lambda given, what: by_attribute(given, what) or None)]
Shield = Annotated[_Amount | DiceText, _other(_as_shield, stacks=True)]
Growth = Annotated[SignedNumber | FormulaText, _other(partial(or_formula, signed_amount))]


class Numbers(Struct, kw_only=True, forbid_unknown_fields=True):
    to_hit: Points = default(0)
    dodge: Points = default(0)
    guard: Points = default(0)
    save: Points = default(0)
    speed: Points = default(0)
    resistance: Converted[Resistances, Mapping[str, int | str]] = default(None)
    damage: ExtraDamage = 0
    damage_percent: Points = default(0)
    reduction: SignedAmount = default(0)
    absorbs: Shield = 0
    advantage: Sign = default(0)
    exposed: Sign = default(0)
    helpless: Flag = False
    rooted: Flag = False
    attributes: AttributeBonuses = None
    max_hp: Growth = 0
    immune: Statuses = ()
    healing_percent: Points = default(0)
    critical_chance: Points = default(0)
    critical_against: Points = default(0)
    save_advantage: Sign = default(0)
    absorbs_types: Converted[Types, Iterable[str]] = default(())
    move: Points = default(0)
    # Not a number: it decides whether all those above count, at the instant that they are read.
    only_if: OnlyIf = ""


_TYPES = get_type_hints(Numbers, include_extras=True)
_SORTS: dict[str, _Sort] = {
    name: kind.__metadata__[-1].extra["sort"] for name, kind in _TYPES.items() if name != "only_if"
}
_NONE = Numbers()
NUMBERS = tuple(_SORTS)


def check_numbers(holder: Numbers) -> None:
    """Raise for a bad number, and tidy the rest: 12.0 becomes 12."""
    for name, sort in _SORTS.items():
        value = getattr(holder, name)
        if value is not getattr(_NONE, name):
            setattr(holder, name, sort.check(value, name))
    if holder.only_if != "":
        holder.only_if = as_condition(holder.only_if)


def varying(holder: Numbers) -> tuple[str, ...]:
    """The names of the numbers that have a formula to fill in."""
    given = (name for name, sort in _SORTS.items() if sort.fill and getattr(holder, name))
    return tuple(name for name in given if formulas_of(getattr(holder, name)))


def formulas_of(value: object) -> Sequence[Expression]:
    """The formulas in one field: a number, dice, damage, a resistance or amounts by attribute."""
    if isinstance(value, Damage):
        return value.formulas
    if isinstance(value, Resistance | dict):
        amounts = value.values() if isinstance(value, dict) else dict(value.entries).values()
        return [one for amount in amounts for one in formulas_of(amount)]
    return formulas_in(value) if isinstance(value, str) and "{" in value else ()


def stacks_count(value: object, stacks: int) -> int:
    """What to multiply a field by. A formula that reads `stacks` has already counted them."""
    return 1 if stacks == 1 or any(one.reads("stacks") for one in formulas_of(value)) else stacks


def filled_in(holder: Numbers, names: Sequence[str], work_out: WorkOut, stacks: int) -> dict[str, Any]:
    """These numbers with their formulas worked out, as so many stacks give them."""
    values = {}
    for name in names:
        sort, written = _SORTS[name], getattr(holder, name)
        assert sort.fill is not None
        value = sort.fill(written, work_out)
        values[name] = _multiplied(value, stacks_count(written, stacks)) if sort.stacks else value
    return values


def _multiplied(value: Any, stacks: int) -> Any:
    return Damage.parse(value).times(stacks).text if isinstance(value, str) else exact(value * stacks)


def only_numbers(given: Mapping[str, Any]) -> Mapping[str, Any]:
    """Keyword arguments from a game, once it is certain that each names a number."""
    for name in given:
        if name not in _TYPES:
            raise unknown("number", name, _TYPES)
    return given


def stacked(holder: Numbers, stacks: int) -> dict[str, Any]:
    """Every field by name, as so many stacks give it. Formulas, and a shield's dice, are left as they are."""
    fields = {name: getattr(holder, name) for name in _TYPES}
    for name, sort in _SORTS.items():
        if sort.stacks and (value := fields[name]):
            is_left = is_formula(value) or (sort.fill is None and isinstance(value, str))
            fields[name] = value if is_left else _multiplied(value, stacks)
    return fields


def with_numbers(base: type[Struct]) -> Any:
    """A subclass with the fields of Numbers too, since a Struct cannot have two bases with fields."""
    fields = [(name, kind, getattr(_NONE, name)) for name, kind in _TYPES.items()]
    return defstruct(f"{base.__name__}WithNumbers", fields, bases=(base,), kw_only=True, module=__name__)
