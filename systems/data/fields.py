"""The kinds of field that rulebooks and data files are made of."""

import re
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from scathe.components import ScatheError, templates
from scathe.components.errors import shown
from scathe.components.limits import MAX_SIDES

Count = Annotated[int, Meta(ge=0, le=10**9)]
Positive = Annotated[int, Meta(ge=1, le=10**9)]
Signed = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Amount = Count | Annotated[float, Meta(ge=0, le=10**9)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Few = Annotated[int, Meta(ge=0, le=100)]
Some = Annotated[int, Meta(ge=1, le=100)]
Sides = Annotated[int, Meta(ge=1, le=MAX_SIDES)]
DiceText = Annotated[str, Meta(extra={"dice": True})]
_COLOUR = r"^#[0-9a-fA-F]{6}$"


def _check_colour(text: str) -> None:
    if not re.match(_COLOUR, text):
        raise ScatheError(f"must be a colour such as '#7ddc6a', not {shown(text)}")


Colour = Annotated[str, Meta(pattern=_COLOUR, extra={"check": _check_colour})]

# What a status's own sentence can name, by the event that it tells.
_SENTENCE_FIELDS = {
    "Afflicted": ("level",),
    "Recovered": (),
    "Damaged": ("amount", "damage", "weapon", "defences"),
    "Healed": ("amount", "damage", "weapon", "defences"),
    "Used": ("amount", "damage", "weapon", "defences"),
    "Missed": ("weapon",),
    "Parried": ("weapon",),
}


def check_sentence(template: str, event: str) -> None:
    templates.check(template, ("target", "source", "status", *_SENTENCE_FIELDS.get(event, ())))


Starts = Annotated[str, Meta(extra={"check": partial(check_sentence, event="Afflicted")})]
Ticks = Annotated[str, Meta(extra={"check": partial(check_sentence, event="Damaged")})]
Stops = Annotated[str, Meta(extra={"check": partial(check_sentence, event="Recovered")})]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A new field goes last, with a default, because old pickles hold the fields by position."""
