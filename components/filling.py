"""Formulas in braces, as they stand in a number or in dice: `"{level * 2}"`, `"{level}d4+{strength} fire"`.

They are kept as text. Before a rule reads such a field, the formulas are worked out and their values filled in.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from msgspec import Meta

from scathe.components.converted import Converted
from scathe.components.decimals import MAX_DECIMALS, Amount, amount
from scathe.components.errors import ScatheError, shown
from scathe.components.expression import Exact, Expression, as_exact, expression
from scathe.components.formula import formula, plain_signs
from scathe.components.limits import MAX_CHECK, MAX_DAMAGE_TURNS, MAX_TEXT

T = TypeVar("T")
# Gives a formula's value, rounded to the rulebook's decimals.
WorkOut = Callable[[Expression], Amount]

_BRACES = re.compile(r"\{([^{}]*)\}")
_JOINED_TO_NUMBER = re.compile(r"[0-9.}]\{|\}\.?[0-9]")
# While values are filled in, each formula is its number in angle brackets.
_WHOLE = r"(?:<[0-9]+>|[0-9]{1,15})"
_CLAUSE = re.compile(r"(check [^<+]*|for )(<[0-9]+>)")
_RANGE = re.compile(rf"({_WHOLE}) ?to ?({_WHOLE})")
_DICE = re.compile(rf"(?:({_WHOLE}) ?)?d ?({_WHOLE}|%)( ?!)?(?:( ?k[hl])(?: ?({_WHOLE}))?)?")
_FACTOR = re.compile(rf"\([^()]*\)|{_DICE.pattern}|[0-9]{{0,15}}\.[0-9]{{1,15}}|{_WHOLE}")
_TERM = re.compile(rf"(?P<before>^ ?|[-+(] ?|plus )(?P<product>(?:{_FACTOR.pattern})(?: ?\* ?(?:{_FACTOR.pattern}))*)")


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
    if _JOINED_TO_NUMBER.search(_BRACES.sub("{}", text)):
        raise ScatheError(f"a formula cannot be a digit of a number; put + or * between them in {shown(text)}")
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
    text, filler = _BRACES.sub(lambda _: f"<{next(places)}>", plain_signs(text)), _Filler(values)
    return _TERM.sub(filler.term, _RANGE.sub(filler.range, _CLAUSE.sub(filler.clause, text)))


class _Filler:
    """Rewrites each piece of written damage that has a formula's place in it."""

    def __init__(self, values: Sequence[Amount]) -> None:
        self._values = values

    def clause(self, found: re.Match[str]) -> str:
        least, most = (1, MAX_DAMAGE_TURNS) if found[1] == "for " else (0, MAX_CHECK)
        return f"{found[1]}{max(least, min(most, self._count(found[2])))}"

    def range(self, found: re.Match[str]) -> str:
        low, high = self._count(found[1]), self._count(found[2])
        return f"{low} to {max(low, high)}" if "<" in found[0] else found[0]

    def term(self, found: re.Match[str]) -> str:
        """A number, dice or a bracket, with its sign and whatever multiplies it."""
        if "<" not in found[0]:
            return found[0]
        times: Exact = 1
        rolled = []
        for factor in (one[0] for one in _FACTOR.finditer(found["product"])):
            if factor.startswith("("):
                rolled.append(f"({_TERM.sub(self.term, factor[1:-1])})")
            elif dice := _DICE.fullmatch(factor):
                rolled.append(self._dice(dice) or "1d1")
                times *= bool(self._dice(dice))
            else:
                times *= self._number(factor)
        if rolled:
            size = "*".join([*rolled, str(abs(floor(times)))])
        else:
            size = f"{amount(abs(times), 'an amount'):.{MAX_DECIMALS}f}"
        # With a 0 on each side, its sign is never taken for the plus between two parts, or for the dash of a range.
        sign = "-" if (times < 0) != found["before"].startswith("-") else "+"
        return f"{found['before']}0{sign}{size}+0"

    def _dice(self, found: re.Match[str]) -> str:
        """Empty if there are none to roll."""
        count, sides = self._count(found[1] or "1"), self._count(found[2].replace("%", "100"))
        kept = min(count, self._count(found[5] or "1"))
        return f"{count}d{sides}{found[3] or ''}{f'{found[4]}{kept}' if found[4] else ''}" if kept and sides else ""

    def _count(self, written: str) -> int:
        return max(0, floor(self._number(written)))

    def _number(self, written: str) -> Exact:
        return as_exact(self._values[int(written[1:-1])]) if written.startswith("<") else Fraction(written)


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
