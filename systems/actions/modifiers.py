"""Keyed bonuses and penalties, which come off one by one."""

from scathe.components import Modifier, Modifiers, ScatheError
from scathe.components.errors import shown
from scathe.components.names import tidy
from scathe.systems.act import Act
from scathe.systems.effects.statuses import keep_only
from scathe.systems.table import Table


def add_modifier(table: Table, entity: int, modifier: Modifier) -> Act:
    if modifier.resistance is not None:
        table.rules.check(modifier.resistance)
    act = _begin(table, entity)
    if act:
        if (held := table.get(entity, Modifiers)) is None:
            table.add(entity, held := Modifiers())
        table.set(held, "active", [*(one for one in held.active if one.name != modifier.name), modifier])
    return act


def remove_modifier(table: Table, entity: int, key: str) -> Act:
    key = tidy(key, "key")
    act = _begin(table, entity)
    if not act:
        return act
    held = table.get(entity, Modifiers) or Modifiers()
    if all(one.name != key for one in held.active):
        return act.refuse("modifier", f"it has no modifier {key!r}")
    keep_only(table, entity, held, [one for one in held.active if one.name != key])
    return act


def _begin(table: Table, entity: int) -> Act:
    """Any entity will do: a turret has no hit points, and can still be blessed."""
    act = Act(table, entity, None, [])
    if table.exists(entity):
        return act
    if table.feed.held:
        return act.refuse("target", f"there is no entity {shown(entity)}")
    raise ScatheError(f"there is no entity {shown(entity)}")
