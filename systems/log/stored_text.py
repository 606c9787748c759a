"""Replays keep refusals and explanations as English. This finds the template again, so that they can be reworded."""

import re
from functools import cache, lru_cache

from scathe.components.templates import Template, parse
from scathe.systems.log.wording import Reason
from scathe.systems.log.wording_file import shipped

# Longer text is left alone, which keeps the search quick.
_MOST_LETTERS = 250


def as_reason(text: str) -> str:
    """The Reason that has this English, or else the text itself."""
    found = recognised("reasons", text)
    return reason if found and (reason := Reason(found[0], *found[1])) == text else text


@lru_cache(maxsize=4096)
def recognised(table: str, text: str) -> tuple[str, tuple[str, ...]] | None:
    """The key and the words of the shipped template that fits best."""
    for key, pattern, fields in _patterns(table) if len(text) <= _MOST_LETTERS else ():
        if found := pattern.fullmatch(text):
            words = {field: word for field, word in zip(fields, found.groups(), strict=True) if word is not None}
            return key, tuple(as_reason(words.get(field, "")) for field in range(max(fields, default=-1) + 1))
    return None


@cache
def _patterns(table: str) -> list[tuple[str, re.Pattern[str], list[int]]]:
    """Those with the most fixed text come first. One that is all slots would fit anything, and is left out."""
    ranked = []
    for key, text in shipped()[table].items():
        template, fields = parse(text), list[int]()
        fixed = "".join(part for part in template if isinstance(part, str))
        if fixed.strip():
            ranked.append((len(fixed), key, re.compile(_regex(template, fields)), fields))
    return [one[1:] for one in sorted(ranked, key=lambda one: -one[0])]


def _regex(template: Template, fields: list[int]) -> str:
    regex = ""
    for part in template:
        if isinstance(part, str):
            regex += re.escape(part)
        elif part.choices:
            regex += f"(?:{'|'.join(_regex(choice, fields) for choice in part.choices)})"
        else:
            regex += "(.+?)"
            fields.append(int(part.field))
    return regex
