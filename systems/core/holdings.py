"""What a fighter holds, with every formula in its numbers worked out for this instant."""

import copy
from typing import Any

from scathe.components import Modifier
from scathe.components.numbers import filled_in
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import Holding, Minds, does_anything, listed


def holdings(ctx: Context, entity: int, minds: Minds | None = None, act: Any = None) -> list[Holding]:
    """`act` is the hit or other act that the entity is a party to, if any. Its formulas can ask about that."""
    held = listed(ctx, entity, minds)
    for place, one in enumerate(held):
        if one.numbers.varying or one.numbers.only_if:
            scope = Scope(ctx, entity, None if act is None else _other_party(act, entity), act, one.timer, one.numbers.name)
            held[place] = Holding(one.component, one.timer, _worked_out(one, scope), one.status, one.timed)
    return held


def numbers_on(ctx: Context, entity: int, act: Any = None) -> list[Modifier]:
    """Every bonus and penalty on an entity."""
    return [one.numbers for one in holdings(ctx, entity, does_anything, act)]


def _other_party(act: Any, entity: int) -> int | None:
    other: int | None = act.source if entity == act.target else act.target
    return other


def _worked_out(held: Holding, scope: Scope) -> Modifier:
    numbers = held.numbers
    if numbers.only_if and not scope.holds(numbers.only_if):
        return Modifier(name=numbers.name)
    twin = copy.copy(numbers)
    for name, value in filled_in(numbers, numbers.varying, scope.work_out, held.stacks).items():
        setattr(twin, name, value)
    return twin
