"""Dice notation, such as `2d6+1d4-1`, `1d8!`, `4d6kh3`, `3 to 7` and `(1d6+2)*2`."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scathe.components.decimals import MAX_DECIMALS, Amount, exact, signed_amount
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_DICE, MAX_KEPT_FROM, MAX_PARTS, MAX_SIDES, MAX_TEXT, signed, whole

_SIGNS = str.maketrans(
    dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{FIGURE DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}", "-")
    | {"\N{MULTIPLICATION SIGN}": "*"}
)
_NUMBER = "[0-9]{1,15}"
_DECIMAL = rf"{_NUMBER}(?:\.[0-9]+)?|\.[0-9]+"
_RANGE = re.compile(rf"({_NUMBER}) ?(-|to) ?({_NUMBER})")
_TERM = re.compile(
    rf" ?(?P<sign>[+-]?) ?(?:(?P<before>{_NUMBER}) ?\* ?)?"
    rf"(?:\((?P<group>[^()]*)\)"
    rf"|(?P<count>{_NUMBER})? ?d ?(?P<sides>{_NUMBER}|%) ?(?P<chains>!?)(?: ?k(?P<end>[hl]) ?(?P<keep>{_NUMBER})?)?"
    rf"|(?P<number>{_DECIMAL}))"
    rf"(?: ?\* ?(?P<after>{_NUMBER}))?"
)


class Term(Struct, frozen=True):
    """Dice of one kind. Their total is multiplied by `times`, which is negative for dice that are subtracted."""

    count: int
    sides: int
    chains: bool = False
    times: int = 1
    # Only so many of the highest dice count, or of the lowest if this is negative.
    keep: int = 0
    # For a range such as `3 to 7`: the number that a face of 1 stands for. A range never chains.
    low: int | None = None

    def __str__(self) -> str:
        kept = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        dice = f"{self.count}d{self.sides}{'!' * self.chains}{kept}"
        if self.low is not None:
            dice = f"({self.low} to {self.low + self.sides - 1})"
        return dice if abs(self.times) == 1 else f"{dice}*{abs(self.times)}"


class Formula(Struct, frozen=True):
    terms: tuple[Term, ...] = ()
    plus: Amount = 0

    def __str__(self) -> str:
        dice = "".join(f"{'+' if term.times > 0 else '-'}{term}" for term in self.terms)
        text = (
            dice + (f"{self.plus:+.{MAX_DECIMALS}f}".rstrip("0").rstrip(".") if self.plus or not dice else "")
        ).removeprefix("+")
        return text[1:-1] if _RANGE.fullmatch(text[1:-1]) else text

    def times(self, count: int) -> "Formula":
        """One roll of the dice, multiplied."""
        return Formula(tuple(replace(term, times=term.times * count) for term in self.terms), self.plus * count)


def formula(amount: object) -> Formula:
    """From a number or from dice notation."""
    if isinstance(amount, str):
        return _parse(amount)
    return Formula((), exact(signed_amount(amount, "an amount")))


def plain_signs(text: str) -> str:
    """Lower case, with single spaces, and every sort of dash as a minus."""
    return " ".join(text.lower().translate(_SIGNS).split())


@lru_cache(maxsize=1024)
def _parse(written: str) -> Formula:
    if len(written) > MAX_TEXT:
        raise ScatheError(f"dice are written in at most {MAX_TEXT:,} characters")
    text = plain_signs(written)
    if (ends := _RANGE.fullmatch(text)) and int(ends[1]) <= int(ends[3]):
        sides = whole(int(ends[3]) - int(ends[1]) + 1, "the count of numbers in a range", 1, MAX_SIDES)
        return Formula((Term(1, sides, low=whole(int(ends[1]), "an amount")),))
    if (ends := re.fullmatch(rf"({_DECIMAL}) ?- ?({_DECIMAL})", text)) and float(ends[1]) < float(ends[2]):
        raise ScatheError(f"a range is between whole numbers, not {shown(written)}")
    terms: list[Term] = []
    plus: Amount = 0
    at = 0
    while at < len(text) or not at:
        match = _TERM.match(text, at)
        if not match or (at and not match["sign"]):
            raise ScatheError(f"cannot read the dice {shown(written)}; write them like 7, 3 to 7, 1d8+3 or 2d6!")
        times = whole(int(match["before"] or 1) * int(match["after"] or 1), "a multiple", 0, 10**6)
        times *= -1 if match["sign"] == "-" else 1
        inner = _factor(match)
        terms += (replace(term, times=signed(term.times * times, "a multiple")) for term in inner.terms if times)
        plus += inner.plus * times
        at = match.end()
    if len(terms) > MAX_PARTS or sum(term.count for term in terms) > MAX_DICE:
        raise ScatheError(f"one roll has at most {MAX_DICE:,} dice in {MAX_PARTS} groups: {shown(written)}")
    return Formula(tuple(terms), exact(signed_amount(plus, "an amount")))


def _factor(match: re.Match[str]) -> Formula:
    """What one term says, apart from its sign and its multiple."""
    if match["group"] is not None:
        return _parse(match["group"])
    if match["number"]:
        return Formula((), exact(float(match["number"])))
    count = whole(int(match["count"] or 1), "the number of dice", 1, MAX_KEPT_FROM if match["end"] else MAX_DICE)
    sides = 100 if match["sides"] == "%" else whole(int(match["sides"]), "a die's sides", 1, MAX_SIDES)
    keep = whole(int(match["keep"] or 1), "the number of dice kept", 1, count) if match["end"] else 0
    return Formula((Term(count, sides, bool(match["chains"]), keep=-keep if match["end"] == "l" else keep),))
