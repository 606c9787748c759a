"""Remembering the objects that a game's step can reach, so that its changes to them can be undone."""

from collections import deque
from enum import Enum
from random import Random
from types import FunctionType, MemberDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any, NamedTuple

from scathe.components.base import Value

# How many fields and entries are followed from one component, and the longest of its own lists that is covered.
MAX_PROTECTED, MAX_OWN_ENTRIES = 500, 10_000
_CONTAINERS = list, set, deque, tuple
_UNCHANGING = int, float, str, bytes, type(None), frozenset, Value, Enum, type, FunctionType, ModuleType


class Saved(NamedTuple):
    """One object as it was: its attributes and, if it is a container, its entries."""

    thing: Any
    fields: dict[str, Any]
    entries: list[Any]

    def key(self) -> tuple[object, ...]:
        """Equal for equal states of one object. Whatever could change by itself is compared by identity."""
        entries = repr(self.entries) if _is_array(self.thing) else tuple(map(_mark, self.entries))
        return id(self.thing), tuple(self.fields), tuple(map(_mark, self.fields.values())), entries


def snapshot(component: object) -> list[Saved]:
    """The component and what it holds, nearest first, so that a reference to a whole game costs little."""
    found, seen, room = [], {id(component)}, MAX_PROTECTED
    waiting = deque([(component, 0)])
    while waiting:
        thing, depth = waiting.popleft()
        size = _size(thing)
        if size > (MAX_OWN_ENTRIES if depth <= 1 else room):
            continue
        found.append(saved := save(thing))
        inside = [*saved.fields.values()]
        if size <= room and not _is_array(thing):
            inside += saved.entries
        room -= len(inside)
        for inner in inside:
            if not isinstance(inner, _UNCHANGING) and id(inner) not in seen and not is_engine(inner):
                seen.add(id(inner))
                waiting.append((inner, depth + 1))
    return found


def save(thing: Any) -> Saved:
    fields = {name: slot.__get__(thing) for name, slot in _slots(thing).items() if hasattr(thing, name)}
    entries: list[Any] = []
    if isinstance(thing, dict):
        entries = [*thing, *thing.values()]
    elif isinstance(thing, Random):
        entries = [thing.getstate()]
    elif isinstance(thing, _CONTAINERS) or _is_array(thing):
        entries = thing.tolist() if hasattr(thing, "tolist") else list(thing)
    return Saved(thing, fields | getattr(thing, "__dict__", {}), entries)


def restore(thing: Any, fields: dict[str, Any], entries: list[Any]) -> None:
    """Put it back in place, since the game may hold other references to it. No setter of the game's runs."""
    now, slots = save(thing), _slots(thing)
    for name in now.fields.keys() - fields.keys():
        slots[name].__delete__(thing) if name in slots else vars(thing).pop(name)
    for name, value in fields.items():
        if now.fields.get(name, now) is not value:
            slots[name].__set__(thing, value) if name in slots else vars(thing).update({name: value})
    if isinstance(thing, Random):
        thing.setstate(entries[0])
    elif _is_array(thing):
        if len(thing) != len(entries):
            thing[:] = type(thing)(*filter(None, [getattr(thing, "typecode", "")]), entries)
        elif now.entries != entries:
            for index, entry in enumerate(entries):
                thing[index] = entry
    elif [*map(id, now.entries)] != [*map(id, entries)]:
        thing.clear()
        if isinstance(thing, dict):
            for key, value in zip(entries, entries[len(entries) // 2 :], strict=False):
                thing[key] = value
        else:
            (thing.update if isinstance(thing, set) else thing.extend)(entries)


def is_engine(thing: object) -> bool:
    """The inside of a Combat, which a game's object may point to but does not own."""
    return type(thing).__module__.startswith("scathe.systems.")


def _mark(value: object) -> object:
    return value if isinstance(value, _UNCHANGING) else (id(value),)


def _size(thing: Any) -> int:
    if isinstance(thing, (*_CONTAINERS, dict)):
        return len(thing)
    if _is_array(thing):
        return thing.size if hasattr(thing, "ndim") else len(thing)
    return len(getattr(thing, "__dict__", ())) + len(_slots(thing))


def _is_array(thing: object) -> bool:
    """A sequence written in C that holds numbers, such as a pygame Rect, a NumPy array or a bytearray."""
    settable = isinstance(getattr(type(thing), "__setitem__", None), WrapperDescriptorType)
    return settable and hasattr(thing, "__len__") and not isinstance(thing, (*_CONTAINERS, dict))


def _slots(thing: object) -> dict[str, Any]:
    declared = (vars(base) for base in type(thing).__mro__ if "__slots__" in vars(base))
    return {name: slot for names in declared for name, slot in names.items() if isinstance(slot, MemberDescriptorType)}
