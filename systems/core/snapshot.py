"""Remembering the objects that a game's step can reach, so that its changes to them can be undone."""

from collections import deque
from enum import Enum
from functools import lru_cache
from random import Random
from types import FunctionType, MemberDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any, NamedTuple

from scathe.components import ScatheError
from scathe.components.base import Value

# The most entries in a component's own lists, which are covered whole.
MAX_OWN_ENTRIES = 100_000
# How many fields and entries are followed through references to other objects, which may lead to the whole game.
MAX_PROTECTED = 500
_CONTAINERS = list, set, deque, tuple
_UNCHANGING = int, float, str, bytes, type(None), frozenset, Value, Enum, type, FunctionType, ModuleType


class Saved(NamedTuple):
    """One object as it was: its attributes and, if it is a container, its entries."""

    thing: Any
    fields: dict[str, Any]
    entries: list[Any]

    def key(self) -> tuple[object, ...]:
        """Equal for equal states of one object. The objects inside it are compared by identity."""
        entries = repr(self.entries) if _is_array(self.thing) else tuple(map(_mark, self.entries))
        return id(self.thing), tuple(self.fields), tuple(map(_mark, self.fields.values())), entries


def snapshot(component: object) -> list[Saved]:
    """Save a component, everything in its own lists, and the nearest of the other objects that it refers to."""
    walk = _Walk(component)
    items = walk.save_with_lists([component])
    items_of_items = walk.save_with_lists(items)  # such as what is in a pouch in a bag
    walk.references += items_of_items
    walk.follow_references()
    return walk.saved


class _Walk:
    def __init__(self, component: object) -> None:
        self.component = component
        self.saved: list[Saved] = []
        self.seen = {id(component)}
        self.own_entries = 0
        # Objects that have been found in a field, and not yet saved.
        self.references: list[Any] = []

    def save_with_lists(self, objects: list[Any]) -> list[Any]:
        """Save these objects and the containers in their fields. Returns the objects that are in those containers."""
        items: list[Any] = []
        waiting = list(objects)
        for thing in waiting:
            self.own_entries += _entries_in(thing)
            if self.own_entries > MAX_OWN_ENTRIES:
                raise ScatheError(
                    f"{type(self.component).__name__} holds over {MAX_OWN_ENTRIES:,} entries, too many to undo a "
                    "step's changes to; a step that only looks at it can get it from your game directly"
                )
            fields, entries = self._save(thing)
            for inner in fields:
                (waiting if _is_container(inner) else self.references).append(inner)
            for inner in entries:
                (waiting if _is_container(inner) else items).append(inner)
        return items

    def follow_references(self) -> None:
        """Save each object that is referred to, and then what lies beyond them, nearest first, while there is room."""
        beyond: list[Any] = []
        for thing in self.references:
            fields, entries = self._save(thing)
            beyond += fields + entries
        room = MAX_PROTECTED
        for thing in beyond:
            size = _entries_in(thing) + len(getattr(thing, "__dict__", ())) + len(_slots(thing))
            if size <= room:
                room -= size + 1
                fields, entries = self._save(thing)
                beyond += fields + entries

    def _save(self, thing: Any) -> tuple[list[Any], list[Any]]:
        """Returns the objects in its fields and in its entries that can change and have not been met before."""
        self.saved.append(saved := save(thing))
        return self._new(saved.fields.values()), [] if _is_array(thing) else self._new(saved.entries)

    def _new(self, values: Any) -> list[Any]:
        new = []
        for value in values:
            if not isinstance(value, _UNCHANGING) and id(value) not in self.seen and not is_engine(value):
                self.seen.add(id(value))
                new.append(value)
        return new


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
    """Put an object back in place, since the game may hold other references to it. No setter of the game's runs."""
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
    """Whether it is the inside of a Combat, which a game's object may point to but does not own."""
    return type(thing).__module__.startswith("scathe.systems.")


def _mark(value: object) -> object:
    return value if isinstance(value, _UNCHANGING) else (id(value),)


def _is_container(thing: object) -> bool:
    return isinstance(thing, (*_CONTAINERS, dict)) or _is_array(thing)


def _entries_in(thing: Any) -> int:
    if not _is_container(thing):
        return 0
    return int(thing.size) if hasattr(thing, "ndim") else len(thing)


def _is_array(thing: object) -> bool:
    """Whether it is a sequence written in C that holds numbers, such as a pygame Rect, a NumPy array or a bytearray."""
    settable = isinstance(getattr(type(thing), "__setitem__", None), WrapperDescriptorType)
    return settable and hasattr(thing, "__len__") and not isinstance(thing, (*_CONTAINERS, dict))


def _slots(thing: object) -> dict[str, Any]:
    kind: Any = type(thing)
    return _slots_of_class(kind)


@lru_cache(maxsize=1024)
def _slots_of_class(kind: Any) -> dict[str, Any]:
    declared = (vars(base) for base in kind.__mro__ if "__slots__" in vars(base))
    return {name: slot for names in declared for name, slot in names.items() if isinstance(slot, MemberDescriptorType)}
