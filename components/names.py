"""Names as people type them."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, TypeVar

from msgspec import Meta

from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_NAME

T = TypeVar("T")
_MOST_LISTED = 60

# In a data file these are tidied, and all but `Name` are checked against the rulebook.
Name = Annotated[str, Meta(extra={"names": ""})]
TypeName = Annotated[str, Meta(extra={"names": "type"})]
StatusName = Annotated[str, Meta(extra={"names": "status"})]
WrittenDamage = Annotated[str, Meta(extra={"damage": True})]
PartName = Annotated[str, Meta(extra={"names": "part"})]
KindName = Annotated[str, Meta(extra={"names": "kind"})]
AttributeName = Annotated[str, Meta(extra={"names": "attribute"})]


def tidy(name: object, what: str = "name") -> str:
    """The one spelling of a name: lower case, with single spaces for spaces, hyphens and underscores."""
    if not isinstance(name, str):
        raise ScatheError(f"a {what} must be text, not {shown(name)}")
    if len(name) > MAX_NAME:
        raise ScatheError(f"a {what} has at most {MAX_NAME} characters: {shown(name)}")
    return _spelling(name)


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.casefold()).replace("_", " ").replace("-", " ").split())


def attribute_name(name: object) -> str:
    """The one spelling of an attribute, which has underscores because formulas and Python both need them."""
    return tidy(name, "attribute").replace(" ", "_")


def printable(text: str) -> str:
    """Safe for a terminal: control characters and line breaks become spaces. Emoji and Persian keep their joiners."""
    return text if text.isprintable() else "".join(" " if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    reorders = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")


def unknown(what: str, name: str, known: Iterable[str]) -> ScatheError:
    """An error that guesses at the name that was meant if one is close, and otherwise lists the valid ones."""
    names = sorted(filter(None, known))  # an empty one stands for leaving the field out
    close = difflib.get_close_matches(name, names, n=1, cutoff=0.74) or [n for n in names if sorted(n) == sorted(name)]
    if close:
        return ScatheError(f"unknown {what} {shown(name)}; did you mean {close[0]!r}?")
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    choices = f"Choose from: {', '.join(names[:_MOST_LISTED])}{more}." if names else "There are none to choose from."
    return ScatheError(f"unknown {what} {shown(name)}. {choices}")


def find(what: str, name: object, known: Mapping[str, T]) -> T:
    """Look a name up however it was typed, or raise with the valid ones."""
    key = name if isinstance(name, str) and name in known else tidy(name, what)
    if key not in known:
        raise unknown(what, key, known)
    return known[key]


def choose(what: str, name: object, choices: Iterable[str]) -> str:
    choices = tuple(choices)
    if isinstance(name, str) and name in choices:
        return choices[choices.index(name)]
    return find(what, name, {tidy(choice): choice for choice in choices})
