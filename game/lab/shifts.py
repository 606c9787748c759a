"""A value raised or lowered, as by `+=`: a number, dice, damage, a percentage, a formula or a list of names."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from scathe.components import Damage, ScatheError
from scathe.components.damage import split_dice
from scathe.components.decimals import exact, plain
from scathe.components.errors import shown
from scathe.components.filling import as_dice, is_formula
from scathe.components.formula import Formula, Term, formula
from scathe.components.names import tidy, unknown


def shifted(old: Any, by: Any, sign: int, path: str) -> Any:
    """`by` is a number, or a list of names to add to a list or to take out of it. `path` is for messages."""
    if isinstance(by, list) and isinstance(old, tuple) and all(isinstance(name, str) for name in old):
        return _relisted(old, by, sign, path)
    if type(by) not in (int, float):
        raise ScatheError(f"{path} can be raised or lowered only by a number, not {shown(by)}")
    by *= sign
    if type(old) in (int, float):
        return plain(exact(exact(old) + exact(by)))
    if isinstance(old, str) and re.fullmatch(r"\{[^{}]*\}", old):
        # Where a number belongs, nothing may stand outside the braces.
        return f"{{({old[1:-1]}) {'-' if by < 0 else '+'} {Formula((), abs(by))}}}"
    if isinstance(old, str) and re.fullmatch("[0-9]+%", old):
        return f"{int(old[:-1]) + by}%"
    if isinstance(old, Damage | str):
        dice, rest = split_dice(str(old))
        with suppress(ScatheError):  # it is a name
            if not rest or isinstance(old, Damage) or path.endswith(".damage"):
                return f"{_raised(as_dice(dice), by)} {rest}".strip()
    raise ScatheError(f"{path} has no number to raise or lower; give it a value with =")


def _raised(text: str, by: float) -> str:
    """A range stays a range where it can: `3 to 7` and 1 make `4 to 8`."""
    if is_formula(text):
        is_range = re.fullmatch(r"(\{[^{}]*\}|[0-9]+) ?to ?(\{[^{}]*\}|[0-9]+)", text)
        return f"{f'({text})' if is_range else text}{'-' if by < 0 else '+'}{Formula((), abs(by))}"
    dice = formula(text)
    match dice.terms, by:
        case [Term(low=int(low), times=1) as term], int(step) if low + step >= 0:
            return str(Formula((replace(term, low=low + step),), dice.plus))
    return str(Formula(dice.terms, exact(dice.plus + exact(by))))


def _relisted(old: tuple[str, ...], names: list[Any], sign: int, path: str) -> list[str]:
    listed = list(old)
    for name in map(tidy, names):
        if sign > 0:
            listed.append(name)
        elif name in listed:
            listed.remove(name)
        else:
            raise unknown(f"entry of {path}", name, listed)
    return listed
