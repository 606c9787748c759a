"""English, from the templates in `assets/wording.toml`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Self

from scathe.components.decimals import exact
from scathe.systems.data.files import read_asset

_SLOT = re.compile(r"\{(\w+)('s)?(?::([^|}]*)\|([^}]*))?\}")
_MOST_FACES = 30


@cache
def _templates(section: str) -> dict[str, str]:
    templates: dict[str, str] = read_asset("wording.toml")[section]
    return templates


class Reason(str):
    """Why something was refused, in English. It keeps its key and its words, so that it can be said another way."""

    key: str
    words: tuple[object, ...]

    def __new__(cls, key: str, *words: object) -> Self:
        reason = super().__new__(cls, phrase(key, words, "reasons"))
        reason.key, reason.words = key, words
        return reason

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def printable(text: str) -> str:
    """Users' text stays text: control characters become spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def figure(value: Any) -> str:
    """A number or a list of faces, as a person would write it."""
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, tuple):
        return " ".join(map(str, value[:_MOST_FACES])) + " ..." * (len(value) > _MOST_FACES)
    return str(value)


def phrase(key: str, words: Sequence[Any], section: str = "explanations") -> str:
    templates = _templates(section)
    template = templates.get(key) or templates[f"any.{key.rpartition('.')[2]}"]
    return template.format(
        *(
            figure(word) if isinstance(word, tuple) else exact(word) if isinstance(word, float) else word
            for word in words
        )
    )


def sentence(key: str, words: Mapping[str, Any], you: int | None, name: Callable[[int], str | None] | None) -> str:
    templates = _templates("events")
    while key and key not in templates:
        key = key.rpartition(".")[0]

    def fill(slot: re.Match[str]) -> str:
        field, owner, third_person, second_person = slot.groups()
        value = words[field]
        if third_person is not None:
            chosen = value == you and you is not None if field in ("target", "source") else not value
            return second_person if chosen else third_person
        if field not in ("target", "source"):
            return figure(value)
        if value is None:
            called = "something"
        elif slot.start() and value == words["source"] == words["target"] and templates[key].startswith("{source}"):
            return ("your own" if owner else "yourself") if value == you else ("its own" if owner else "itself")
        elif value == you:
            return "your" if owner else "you"
        else:
            called = str((name and name(value)) or f"#{value}")
        return called + (owner or "")

    # One line, whatever the names hold, so that no name can forge an entry in a log.
    return capital(printable(_SLOT.sub(fill, templates[key])))
