"""How long things have left to run, in the unit that the game counts in."""

from typing import Any, Literal, get_args

from scathe.components import Dying, Modifiers, Repairing
from scathe.components.names import choose
from scathe.components.statuses import MICROS
from scathe.systems.core.context import Context
from scathe.systems.core.statuses import running
from scathe.systems.status.timers import rule_for, status_rule

Unit = Literal["seconds", "turns"]


def of_statuses(ctx: Context, entity: int, unit: Unit) -> dict[str, float | None]:
    """Of several timers of one status, such as two poisons, the longest."""
    size = _micros_in(ctx, unit)
    found: dict[str, float | None] = {}
    for status, timer in running(ctx, entity):
        left, longest = status_rule(status.component).time_left(ctx, entity, timer), found.get(status.name, 0)
        found[status.name] = None if left is None or longest is None else max(longest, left / size)
    return found


def of_modifiers(ctx: Context, entity: int, unit: Unit) -> dict[str, float | None]:
    size, held = _micros_in(ctx, unit), ctx.get(entity, Modifiers) or Modifiers()
    return {one.name: None if one.left is None else max(0, one.left) / size for one in held.active}


def of_timer(ctx: Context, entity: int, kind: type[Dying | Repairing], unit: Unit) -> float | None:
    """None if the entity has no such component."""
    size = _micros_in(ctx, unit)
    timer: Any = ctx.get(entity, kind)
    left = None if timer is None else rule_for(kind, None).time_left(ctx, entity, timer)
    return None if left is None else max(0, left) / size


def _micros_in(ctx: Context, unit: Unit) -> int:
    return MICROS if unit == "seconds" or choose("unit", unit, get_args(Unit)) == "seconds" else ctx.turn
