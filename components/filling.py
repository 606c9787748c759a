"""Formulas in braces, as they stand in a number or in dice: `"{level * 2}"`, `"{level}d4+{strength} fire"`.

They are kept as text. Before a rule reads such a field, the formulas are worked out and their values filled in.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import floor
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from msgspec import Meta

from scathe.components.converted import Converted
from scathe.components.decimals import MAX_DECIMALS, Amount
from scathe.components.errors import ScatheError, shown
from scathe.components.expression import Expression, expression
from scathe.components.formula import formula, plain_signs
from scathe.components.limits import MAX_TEXT

T = TypeVar("T")
# Gives a formula's value, rounded to the rulebook's decimals.
WorkOut = Callable[[Expression], Amount]

_BRACES = re.compile(r"\{([^{}]*)\}")
# While values are filled in, each formula is its number in angle brackets.
_ANY = r"(?:<[0-9]+>|[0-9]+)"
_DICE = re.compile(rf"(?<![a-z])({_ANY})? ?d ?({_ANY}|%)( ?!)?(?:( ?k[hl]) ?({_ANY}))?")
_RANGE = re.compile(rf"({_ANY}) ?to ?({_ANY})")
_WHOLE = re.compile(r"(\* ?|check [^<+]*|for )<([0-9]+)>|<([0-9]+)>(?= ?\*)")
_TERM = re.compile(r"<([0-9]+)>")


def is_formula(value: object) -> bool:
    return type(value) is str and "{" in value


def as_formula(text: str) -> str:
    """A number that is written as a formula, in its one spelling."""
    if "{" not in text:
        raise ScatheError(f"must be a number, or a formula in braces such as '{{level * 2}}', not {shown(text)}")
    return f"{{{expression(text).text}}}"


def as_condition(text: object) -> str:
    """An `only_if` in its one spelling. Empty text is no condition."""
    return "" if isinstance(text, str) and not text.strip() else expression(text).text


def or_formula(check: Callable[..., Any], value: Any, *arguments: Any) -> Any:
    """Check a field that is a number or a formula."""
    return as_formula(value) if is_formula(value) else check(value, *arguments)


def as_dice(text: object) -> str:
    """Dice, which may have formulas in them, in their one spelling."""
    if not isinstance(text, str) or "{" not in text:
        return str(formula(text))
    formula(with_ones(text))
    return plain_signs(text)


@lru_cache(maxsize=4096)
def formulas_in(text: str) -> tuple[Expression, ...]:
    if len(text) > MAX_TEXT:
        raise ScatheError(f"dice are written in at most {MAX_TEXT:,} characters")
    if re.search("[{}<>]", _BRACES.sub("", text)):
        raise ScatheError(f"a formula stands in one pair of braces, as in '1d6+{{strength}}', not {shown(text)}")
    return tuple(map(expression, _BRACES.findall(plain_signs(text))))


def with_ones(text: str) -> str:
    """Dice with 1 for each formula, which shows whether the rest of them can be read."""
    return fill(text, (1,) * len(formulas_in(text)))


def filled(text: str, work_out: WorkOut) -> str:
    return fill(text, tuple(map(work_out, formulas_in(text))))


@lru_cache(maxsize=4096)
def fill(text: str, values: Sequence[Amount]) -> str:
    """Put each value in its formula's place, in a form that can stand there: no dice at all count as 0, for example."""
    places = iter(range(len(values)))
    text = _BRACES.sub(lambda _: f"<{next(places)}>", plain_signs(text))

    def count(token: str | None, default: int = 1) -> int:
        return default if not token else max(0, floor(values[int(token[1:-1])])) if "<" in token else int(token)

    def dice(found: re.Match[str]) -> str:
        if "<" not in found[0]:
            return found[0]
        number, sides = count(found[1]), 100 if found[2] == "%" else count(found[2])
        kept = f"{found[4]}{min(number, max(1, count(found[5])))}" if found[4] else ""
        return f"{number}d{sides}{found[3] or ''}{kept}" if number and sides else "0*1"

    def between(found: re.Match[str]) -> str:
        return f"{count(found[1])} to {max(count(found[1]), count(found[2]))}" if "<" in found[0] else found[0]

    def whole(found: re.Match[str]) -> str:
        if found[3]:
            return str(floor(values[int(found[3])]))
        return found[1] + str(max(int(found[1] == "for "), floor(values[int(found[2])])))

    def term(found: re.Match[str]) -> str:
        # The "+0" keeps `3-{x}` from reading as a range.
        return f"{values[int(found[1])]:.{MAX_DECIMALS}f}".rstrip("0").rstrip(".") + "+0"

    text = _TERM.sub(term, _WHOLE.sub(whole, _RANGE.sub(between, _DICE.sub(dice, text))))
    return re.sub(r"\+ ?-", "-", re.sub(r"- ?-", "+", re.sub(r"(?<=[a-z] )\+ -(?=[0-9])", "+ 0-", text)))


FormulaText = Annotated[str, Meta(description="A formula in braces.", extra={"formula": as_formula})]
DiceText = Annotated[str, Meta(description="Dice, which may have formulas in braces.", extra={"formula": as_dice})]
OnlyIf = Annotated[str, Meta(description="A formula with no braces.", extra={"condition": True})]

if TYPE_CHECKING:
    # The rules see only filled-in values, so to a type checker the field is read as the number.
    OrFormula = Converted[T, str]
else:

    class OrFormula:
        def __class_getitem__(cls, kind):
            return kind | FormulaText
