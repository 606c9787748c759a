"""Remembering a component of any shape, so that a step's edits to it can be undone or kept apart."""

import copy
from collections import deque
from collections.abc import Iterator
from enum import Enum
from typing import Any, TypeVar

from msgspec import Struct

from scathe.components.value import Value

C = TypeVar("C")
_CONTAINERS = list, dict, set, deque


def snapshot(component: object) -> list[tuple[Any, Any, Any]]:
    """Arguments for `restore`: one set for the component, and one for each container or record inside it."""
    return [
        (thing, None, thing.copy()) if isinstance(thing, _CONTAINERS) else (thing, _fields(thing), None)
        for thing, owned in _walk(component)
        if owned and not isinstance(thing, tuple)
    ]


def restore(thing: Any, fields: dict[str, Any] | None, items: Any) -> None:
    if fields is None:
        thing.clear()
        (thing.update if isinstance(thing, dict | set) else thing.extend)(items)
        return
    now = _fields(thing)
    for name in now.keys() - fields.keys():
        delattr(thing, name)
    for name, value in fields.items():
        if name not in now or now[name] is not value:
            setattr(thing, name, value)


def clone(component: C) -> C:
    """A copy of all that `snapshot` covers. Anything else, such as a sprite, is shared."""
    return copy.deepcopy(component, {id(thing): thing for thing, owned in _walk(component) if not owned})


def fingerprint(thing: Any) -> Any:
    """Equal for components that hold equal values."""
    return tuple(
        (type(inner), len(inner) if isinstance(inner, (*_CONTAINERS, tuple)) else tuple(_fields(inner)))
        if owned
        else (inner if isinstance(inner, int | float | str | Value | None) else id(inner))
        for inner, owned in _walk(thing)
    )


def is_engine(thing: object) -> bool:
    """A Combat or a part of one, which a host's object may point to but does not own."""
    return type(thing).__module__.startswith("scathe.systems.")


def _walk(component: object) -> Iterator[tuple[Any, bool]]:
    """Everything reachable, and whether it is plain data that belongs to the component."""
    waiting, seen = [component], set()
    while waiting:
        thing = waiting.pop()
        owned = not isinstance(thing, Value | Enum | type) and (
            thing is component or isinstance(thing, (*_CONTAINERS, tuple, Struct)) or _is_record(thing)
        )
        if owned and id(thing) in seen:
            continue
        yield thing, owned
        if owned:
            seen.add(id(thing))
            if isinstance(thing, dict):
                waiting += [*thing, *thing.values()]
            else:
                waiting += thing if isinstance(thing, (*_CONTAINERS, tuple)) else _fields(thing).values()


def _is_record(thing: object) -> bool:
    """An instance of an ordinary class written in Python, such as a dataclass."""
    plain = type(thing).__new__ is object.__new__ and (hasattr(thing, "__dict__") or hasattr(thing, "__slots__"))
    return plain and not is_engine(thing)


def _fields(thing: Any) -> dict[str, Any]:
    slots = (name for kind in type(thing).__mro__ for name in vars(kind).get("__slots__", ()))
    named = {name: getattr(thing, name) for name in slots if not name.startswith("__") and hasattr(thing, name)}
    return named | getattr(thing, "__dict__", {})
