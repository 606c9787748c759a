"""The table `[attributes]`: what an attribute may be called, and how one default may depend on others."""

import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated

from msgspec import Meta

from scathe.components import ScatheError
from scathe.components.attributes import SignedNumber
from scathe.components.errors import shown
from scathe.components.expression import RESERVED, Expression, expression
from scathe.components.filling import FormulaText
from scathe.components.limits import MAX_ATTRIBUTES

# Every rulebook has these. The arena supplies them, and a game may.
ALWAYS: dict[str, int | float | str] = {"moved": 0, "enemies_adjacent": 0, "friends_adjacent": 0}
# A derived attribute is worked out afresh each time, through at most so many others, and reading so many values in all.
MAX_DEPTH, MAX_READS = 20, 1_000


def _check_name(name: str) -> None:
    if name in RESERVED:
        raise ScatheError(f"formulas already use the word {name!r}, so it cannot name an attribute")
    if not name.isidentifier():
        raise ScatheError(f"{shown(name)} cannot name an attribute: use letters, digits and _, with a letter first")


NewName = Annotated[str, Meta(extra={"names": "", "underscores": True, "check": _check_name})]
Declared = Annotated[dict[NewName, SignedNumber | FormulaText], Meta(max_length=MAX_ATTRIBUTES)]


def defaults(declared: Mapping[str, float | str]) -> dict[str, int | float | Expression]:
    return {name: expression(value) if isinstance(value, str) else value for name, value in declared.items()}


def faults(declared: Mapping[str, float | str]) -> Iterator[tuple[str, str]]:
    """Each attribute that is at fault, and why."""
    yield from ((name, "cannot be removed") for name in ALWAYS if name not in declared)
    reads = {name: _names_read(default) for name, default in defaults(declared).items()}
    try:
        order = list(TopologicalSorter(reads).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        steps = [*circle[:-1][:10], *["..."] * (len(circle) > 11), circle[-1]]
        yield circle[0], f"goes round in a circle: {' reads '.join(steps)}"
        return
    depth: dict[str, int] = {}
    total: dict[str, int] = {}
    for name in order:
        depth[name] = max((1 + depth[one] for one in reads.get(name, ())), default=0)
        total[name] = sum(1 + total[one] for one in reads.get(name, ()))
        if depth[name] > MAX_DEPTH or total[name] > MAX_READS:
            yield name, f"is derived through more than {MAX_DEPTH} steps, or reads more than {MAX_READS:,} values"
            return


def _names_read(default: float | Expression) -> list[str]:
    """Each attribute as often as the formula names it."""
    if not isinstance(default, Expression):
        return []
    words = re.findall(r"\w+", default.text)
    return [name for name in default.attributes for _ in range(max(1, words.count(name)))]
