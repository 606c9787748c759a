"""Templates such as "{target} {target:is|are} hurt". A slot can only name a field, so a template runs no code."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from scathe.components.errors import ScatheError, shown
from scathe.components.names import unknown

MAX_TEMPLATE = 1_000
_MOST_NESTED = 8
_HEAD = re.compile(r"\{ *(?P<article>[aA] +)?(?P<field>\w+)(?P<owner>['\u2019]s)?(?:=(?P<equals>[^:{}|]+))? *")


class Slot(NamedTuple):
    """`form` is "" for {x}, "'s" for {x's}, "a" for {a x} and "+" for {x:+}. {x:one|other} has `choices`."""

    field: str
    form: str = ""
    capital: bool = False
    equals: str | None = None
    choices: tuple["Template", ...] = ()


Template = tuple[str | Slot, ...]


@lru_cache(maxsize=4096)
def parse(text: str) -> Template:
    if len(text) > MAX_TEMPLATE:
        raise ScatheError(f"a template has at most {MAX_TEMPLATE:,} characters")
    return _parts(text, 0, 0)[0]


def _parts(text: str, at: int, depth: int) -> tuple[Template, int]:
    """Read to the end of the text or, inside a choice, to the next | or }."""
    parts: list[str | Slot] = []
    literal = ""
    while at < len(text) and not (depth and text[at] in "|}"):
        if not depth and text.startswith(("{{", "}}"), at):
            literal, at = literal + text[at], at + 2
        elif text[at] == "{":
            slot, at = _slot(text, at, depth)
            parts += (literal, slot)
            literal = ""
        elif text[at] == "}":
            raise ScatheError("a } closes nothing; write }} for a brace")
        else:
            literal, at = literal + text[at], at + 1
    return tuple(filter(None, [*parts, literal])), at


def _slot(text: str, start: int, depth: int) -> tuple[Slot, int]:
    if depth > _MOST_NESTED:
        raise ScatheError(f"choices are nested more than {_MOST_NESTED} deep")
    if head := _HEAD.match(text, start):
        at, choices = head.end(), list[Template]()
        form = "'s" if head["owner"] else "a" if head["article"] else ""
        if text.startswith(":+}", at) and not form:
            form, at = "+", at + 2
        while text.startswith("|" if choices else ":", at):
            choice, at = _parts(text, at + 1, depth + 1)
            choices.append(choice)
        complete = 2 <= len(choices) <= 3 and not form if choices else head["equals"] is None
        if complete and text.startswith("}", at):
            capital = (head["article"] or head["field"])[0].isupper()
            return Slot(head["field"].lower(), form, capital, head["equals"], tuple(choices)), at + 1
    slot = "".join(text[start:].partition("}")[:2])
    raise ScatheError(f"{shown(slot)} is not a slot such as {{target}}, {{target's}} or {{target:is|are}}")


def slots(template: Template) -> Iterator[Slot]:
    for part in template:
        if isinstance(part, Slot):
            yield part
            for choice in part.choices:
                yield from slots(choice)


def check(text: str, fields: Collection[str]) -> None:
    """Raise if it is not a template, or if it names another field."""
    for slot in slots(parse(text)):
        if slot.field not in fields:
            raise unknown("field", slot.field, fields)


def chosen(template: Template, choose: Callable[[Slot], int]) -> Iterator[str | Slot]:
    """The text and the slots that are left once each choice is made. A missing third choice means the second."""
    for part in template:
        if isinstance(part, Slot) and part.choices:
            yield from chosen(part.choices[min(choose(part), len(part.choices) - 1)], choose)
        else:
            yield part
