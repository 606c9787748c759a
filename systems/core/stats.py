"""Attributes and the maximum of hit points, which may live in the game's own components.

A change to one waits in `Writes` until the commit, so that odds and a failed action never run a game's setter.
"""

from collections.abc import Mapping
from functools import lru_cache
from numbers import Real
from typing import Any

from msgspec import Struct

from scathe.components import Attributes, ScatheError
from scathe.components.decimals import Amount, plain
from scathe.components.errors import shown
from scathe.components.limits import MAX_NUMBER, plain_number
from scathe.systems.core.context import Context
from scathe.systems.core.transaction import Deferred

MAX_HP = "max_hp"


class Writes(Struct, Deferred, frozen=True):
    """An entity's new values, by the name of the attribute or MAX_HP."""

    values: Mapping[str, Amount]

    def commit(self, ctx: Any, entity: int) -> None:
        for name, value in self.values.items():
            component, field = _home_of(ctx, entity, name)
            if component is None:
                ctx.add(entity, Attributes(vars(ctx.get(entity, Attributes) or Attributes()) | {name: value}))
            else:
                ctx.write(ctx.own(entity, Attributes) if type(component) is Attributes else component, field, value)


def write(ctx: Context, entity: int, name: str, value: Amount) -> None:
    """Set an attribute, wherever it is kept, or with MAX_HP the maximum."""
    component, _ = _home_of(ctx, entity, name)
    if component is not None and type(component) is not Attributes:
        ctx.pools.setdefault(id(component), entity)
    keeper = _keeper(ctx, entity, component)
    waiting = ctx.get(keeper, Writes)
    ctx.add(keeper, Writes({**(waiting.values if waiting else {}), name: plain(value)}))


def stored_attribute(ctx: Context, entity: int, name: str) -> Amount | None:
    """An entity's own value, without bonuses. None if it has none, and so has the default."""
    if ctx.attributes_read is not None:
        ctx.attributes_read.add((entity, name))
    component, field = _home_of(ctx, entity, name)
    waiting = ctx.get(_keeper(ctx, entity, component) if ctx.pools else entity, Writes)
    if waiting is not None and name in waiting.values:
        return waiting.values[name]
    if component is None:
        return None
    value = getattr(component, field)
    if type(value) is not int:
        value = plain_number(value)
        if not isinstance(value, Real) or not abs(value) <= MAX_NUMBER:  # type: ignore[operator]
            raise ScatheError(f"{type(component).__name__}.{field} is an attribute, so a number, not {shown(value)}")
    number: Amount = value
    return number


def max_hit_points(ctx: Context, entity: int) -> Amount | None:
    """None for an entity that has no maximum."""
    vitals = ctx.get(entity, ctx.health.component)
    if vitals is None or (most := ctx.health.most(vitals)) is None:
        return None
    waiting = ctx.get(_keeper(ctx, entity, vitals), Writes)
    return ctx.reckonable(most if waiting is None else waiting.values.get(MAX_HP, most))


def field_for(component: object, name: str) -> str | None:
    """The field or property in which a game's component keeps an attribute: `max_mana`, `maxMana` or `MAX_MANA`."""
    for field in _spellings(name):
        value = getattr(component, field, None)
        if value is not None and not callable(value):
            return field
    return None


def _keeper(ctx: Context, entity: int, component: object) -> int:
    """Whose Writes hold the changes to a component. Entities that share one of the game's share its values too."""
    keeper = ctx.pools.get(id(component), entity)
    return keeper if keeper == entity or ctx.exists(keeper) else entity


def _home_of(ctx: Context, entity: int, name: str) -> tuple[Any, str]:
    """The component and the field that hold a value. The component is None if none does."""
    if name == MAX_HP:
        vitals = ctx.get(entity, ctx.health.component)
        return vitals, ctx.health.max_field(vitals) or ""
    own = ctx.get(entity, Attributes)
    if own is not None:
        if name in vars(own):
            return own, name
        for other in vars(own):  # or a misspelt one would silently leave the default in force
            ctx.rules.attribute_default(other)
    for kind in ctx.attribute_classes:
        component = ctx.get(entity, kind)
        if component is not None and (field := field_for(component, name)):
            return component, field
    return None, ""


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[str, ...]:
    first, *rest = name.split("_")
    camel = "".join(word.capitalize() for word in rest)
    return tuple(dict.fromkeys((name, first + camel, name.upper(), first.capitalize() + camel)))
