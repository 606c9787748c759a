"""Dice notation: `2d6+1d4-1`, and `1d8!` for a die that chains."""

import re
from functools import lru_cache

from msgspec import Struct

from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_DICE, MAX_PARTS, MAX_SIDES, MAX_TEXT, signed, whole

_TERM = re.compile(r" ?([+-]?) ?(?:([0-9]{0,15}) ?d ?([0-9]{1,15}) ?(!?)|([0-9]{1,15}))")


class Term(Struct, frozen=True):
    count: int
    sides: int
    chains: bool = False
    sign: int = 1

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}{'!' * self.chains}"


class Formula(Struct, frozen=True):
    terms: tuple[Term, ...] = ()
    plus: int = 0

    def __str__(self) -> str:
        dice = "".join(f"{'+' if term.sign > 0 else '-'}{term}" for term in self.terms)
        return (dice + (f"{self.plus:+}" if self.plus or not dice else "")).removeprefix("+")

    @property
    def mean(self) -> float:
        """The average before any chaining."""
        return self.plus + sum(term.sign * term.count * (term.sides + 1) / 2 for term in self.terms)


def formula(amount: object) -> Formula:
    if isinstance(amount, str):
        return _parse(amount)
    return Formula((), signed(amount, "an amount"))


@lru_cache(maxsize=1024)
def _parse(written: str) -> Formula:
    if len(written) > MAX_TEXT:
        raise ScatheError(f"dice are written in at most {MAX_TEXT:,} characters")
    text = " ".join(written.lower().replace("\N{MINUS SIGN}", "-").split())
    terms: list[Term] = []
    plus = at = 0
    while at < len(text) or not at:
        match = _TERM.match(text, at)
        if not match or (at and not match[1]):
            raise ScatheError(f"cannot read the dice {shown(written)}; write them like 7, 1d8+3 or 2d6!")
        sign = -1 if match[1] == "-" else 1
        if match[5]:
            plus += sign * int(match[5])
        else:
            count = whole(int(match[2] or 1), "the number of dice", 1, MAX_DICE)
            terms.append(Term(count, whole(int(match[3]), "a die's sides", 1, MAX_SIDES), bool(match[4]), sign))
        at = match.end()
    if len(terms) > MAX_PARTS or sum(term.count for term in terms) > MAX_DICE:
        raise ScatheError(f"one roll has at most {MAX_DICE:,} dice in {MAX_PARTS} groups: {shown(written)}")
    return Formula(tuple(terms), signed(plus, "an amount"))
