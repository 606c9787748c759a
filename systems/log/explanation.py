"""Explanations. Steps jot notes down as tuples; lines and words are made only when someone asks."""

from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

from msgspec import Struct

from scathe.systems.log.stored_text import as_reason, recognised
from scathe.systems.log.wording import ENGLISH, Wording, as_wording, figure

# The key of its wording, what it measures (or a damage type), before, after, and the words to fill in.
Note = tuple[Any, ...]
HP, ARMOUR, TO_HIT, DURABILITY = "hit points", "armour", "to hit", "durability"
_MEASURES = "", HP, ARMOUR, TO_HIT, DURABILITY
# A note under this key holds its own rule and text.
SAID = "said"
# So does one that was read from a replay, whose text is English.
STORED = "stored"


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


class Explains:
    """Something with notes, which it can put into words."""

    __slots__ = ()

    def _notes(self) -> Sequence[Note]:
        raise NotImplementedError

    @property
    def lines(self) -> list[Line]:
        return self.lines_in(None)

    def lines_in(self, wording: Wording | None) -> list[Line]:
        """The lines, with the text and the names of a wording, and without those that it silences."""
        wording, lines = as_wording(wording), []
        for key, of, before, after, *words in self._notes():
            if key == SAID:
                rule, text = words[0], wording.say(words[1])
            elif key == STORED:
                rule, text = words[0], words[1] if wording is ENGLISH else _reworded(words[1], wording)
            else:
                rule, text = _rule(key), wording.phrase("explanations", key, words)
            measure, kind = (of, "") if of in _MEASURES else ("damage", of)
            if text or key == SAID:
                lines.append(Line(wording.say(rule), text, wording.say(measure), wording.terms(kind), before, after))
        return lines

    def explain(self, *, wording: Wording | None = None) -> str:
        """A table of each die, modifier and rule, with the amount before and after, and why a rule did not fire."""
        rows = [(line.rule, _move(line), line.text) for line in self.lines_in(wording)]
        rules, moves = (max((_width(row[column]) for row in rows), default=0) for column in (0, 1))
        return "\n".join(f"{_padded(rule, rules)}  {_padded(move, moves)}  {text}" for rule, move, text in rows)


def as_note(line: Line) -> Note:
    return STORED, line.type or line.measure, line.before, line.after, line.rule, line.text


def damage_moves(notes: Sequence[Note]) -> list[tuple[str, int | float]]:
    """Each rule that changed the damage, with the amount that it left."""
    moves = (note for note in notes if note[1] not in _MEASURES)
    return [(words[0] if key in (SAID, STORED) else _rule(key), after) for key, _, _, after, *words in moves]


def _rule(key: str) -> str:
    return key.rpartition(".")[0] or key


def _reworded(text: str, wording: Wording) -> str:
    found = recognised("explanations", text)
    if found and ENGLISH.phrase("explanations", *found) == text:
        return wording.phrase("explanations", *found)
    return wording.terms(as_reason(text))


def _move(line: Line) -> str:
    return "" if line.before is None else f"{line.type or line.measure} {figure(line.before)} -> {figure(line.after)}"


def _width(text: str) -> int:
    """In a terminal, where a Chinese or Japanese letter takes two columns."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
