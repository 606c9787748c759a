"""What a target's defences did to a hit, in a few words for the log.

It is read from the hit's notes when the event is told, so a hit that no one narrates pays nothing for it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from scathe.systems.log.explanation import ARMOUR, STORED, Note
from scathe.systems.log.stored_text import recognised
from scathe.systems.log.wording import Wording


def of_types(notes: Sequence[Note], wording: Wording) -> list[str]:
    """As in "immune to fire and poison", for each sort of resistance that the damage met."""
    by_sort: dict[str, dict[str, None]] = {}
    for key, kind, before, _, *words in _of_defences(notes):
        if before and (sort := _sort_of(key.rpartition(".")[2], words)):
            by_sort.setdefault(sort, {})[wording.say(kind)] = None
    return [wording.word(f"defence.{sort}", wording.listed(list(names))) for sort, names in by_sort.items()]


def armour_left(notes: Sequence[Note]) -> float | None:
    """Its points after this hit, if it is a pool. What corrodes has an event of its own."""
    left = None
    for key, measure, _, after, *_ in _of_defences(notes):
        if measure == ARMOUR and key.startswith("corrosion"):
            break
        if measure == ARMOUR:
            left = after
    return left


def _sort_of(detail: str, words: Sequence[Any]) -> str:
    if detail == "spared":
        return "immune"
    if detail not in ("resists", "weak", "both"):
        return ""
    # In a replay the two percentages are text, and one that is 0 is left out.
    resists, weak = (float(one) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", str(one)) else 0 for one in (*words, 0, 0)[1:3])
    taken = (100 - resists) * (100 + weak) / 100
    return "immune" if not taken else "resists" if taken < 100 else "weak" if taken > 100 else ""


def _of_defences(notes: Sequence[Note]) -> Iterator[Note]:
    """The notes before hit points are lost. One from a replay gets its key and its words back."""
    for note in notes:
        key, measure, before, after, *words = note
        if key == STORED and before is not None:
            rule, text = words
            found, filled_with = recognised("explanations", text) or ("", ())
            key, words = f"{rule}.{found.rpartition('.')[2]}", list(filled_with)
        if key.partition(".")[0] == "hit_points":
            return
        yield key, measure, before, after, *words
