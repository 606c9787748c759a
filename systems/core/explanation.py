"""Explanations. Steps jot notes down as tuples; lines and words are made only when someone asks."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from scathe.systems.data.wording import figure, phrase

# The key of its wording, what it measures (or a damage type), before, after, and the words to fill in.
Note = tuple[Any, ...]
HP, ARMOUR, TO_HIT, DURABILITY = "hit points", "armour", "to hit", "durability"
# A note under this key holds its own rule and text.
SAID = "said"


class Line(Struct, frozen=True, omit_defaults=True):
    """One step of an explanation. `before` and `after` are None where no number moved.

    `measure` is "to hit", "damage" (then `type` says which), "armour", "hit points" or "durability".
    """

    rule: str
    text: str
    measure: str = ""
    type: str = ""
    before: int | float | None = None
    after: int | float | None = None


def lines_of(notes: Iterable[Note]) -> list[Line]:
    lines = []
    for key, of, before, after, *words in notes:
        rule, text = words if key == SAID else (key.rpartition(".")[0] or key, phrase(key, words))
        measure, kind = (of, "") if of in ("", HP, ARMOUR, TO_HIT, DURABILITY) else ("damage", of)
        lines.append(Line(rule, text, measure, kind, before, after))
    return lines


def as_note(line: Line) -> Note:
    return SAID, line.type or line.measure, line.before, line.after, line.rule, line.text


def table_of(lines: Sequence[Line]) -> str:
    """Three columns: the rule, the number that it moved, and why."""
    moves = [
        "" if line.before is None else f"{line.type or line.measure} {figure(line.before)} -> {figure(line.after)}"
        for line in lines
    ]
    rules, width = max((len(line.rule) for line in lines), default=0), max(map(len, moves), default=0)
    return "\n".join(
        f"{line.rule:{rules}}  {move:{width}}  {line.text}" for line, move in zip(lines, moves, strict=True)
    )
