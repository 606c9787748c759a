"""The Actions inside a saved entity's components: their `own` fields, and bringing them up to date with a bestiary."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec.structs import replace

from scathe.components import Action, Actions, Equipment, Item, ScatheError, Use, Weapon
from scathe.systems.data.bestiary import Bestiary

# Gives the spell or the aid of a name as a bestiary has it, or None.
Listed = Callable[[str], Action | None]


def listed_in(bestiary: Bestiary | None) -> Listed:
    @cache
    def listed(name: str) -> Action | None:
        with suppress(ScatheError):
            if bestiary is not None and (name in bestiary.data.spells or name in bestiary.data.aids):
                return action if (action := bestiary.action(name)).kind != "weapon" else None
        return None

    return listed


def as_listed(components: Iterable[Any], listed: Listed) -> list[str]:
    """The names of the spells and aids that are just as the bestiary has them, and not the game's own variants."""
    same: dict[str, bool] = {}

    def compare(action: Action) -> Action:
        same[action.name] = same.get(action.name, True) and action == listed(action.name)
        return action

    for component in components:
        _with_actions(component, compare)
    return [name for name in same if same[name]]


def refreshed(component: Any, names: Collection[str], listed: Listed) -> Any:
    """With the bestiary's present spell or aid in place of each of these names."""

    def newest(action: Action) -> Action:
        return (listed(action.name) if action.name in names else None) or action

    if isinstance(component, Weapon) and component.kind == "spell" and component.name in names:
        spell = listed(component.name)  # which is its main weapon
        return replace(spell.weapon) if spell and spell.weapon and spell.kind == "spell" else component
    return _with_actions(component, newest)


def with_own(component: Any, convert: Callable[[Any], Any]) -> Any:
    """With the `own` fields of each Item and Action in it converted. Items are changed in place."""
    for item in _items(component):
        item.own = convert(item.own)
    return _with_actions(component, lambda action: replace(action, own=convert(action.own)) if action.own else action)


def _with_actions(component: Any, change: Callable[[Action], Action]) -> Any:
    def changed(action: Action) -> Action:
        return change(replace(action, attacks=tuple(map(changed, action.attacks))) if action.attacks else action)

    if isinstance(component, Actions):
        return Actions(*map(changed, component))
    if isinstance(component, Use) and isinstance(component.action, Action):
        component.action = changed(component.action)
    for item in _items(component):
        item.actions = tuple(map(changed, item.actions))
    return component


def _items(component: Any) -> Iterator[Item]:
    yield from component.items if isinstance(component, Equipment) else [component] * isinstance(component, Item)
