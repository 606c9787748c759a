"""What a fighter holds, with every formula in its numbers worked out for this instant."""

import copy
from collections.abc import Sequence
from typing import Any

from scathe.components import Modifier
from scathe.components.expression import Exact
from scathe.components.numbers import filled_in
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import Holding, Minds, does_anything, listed
from scathe.systems.data.definitions import Bonus


def holdings(ctx: Context, entity: int, minds: Minds | None = None, act: Any = None) -> Sequence[Holding]:
    """`act` is the hit or other act that the entity is a party to, if any. Its formulas can ask about that."""
    return worked_out(ctx, entity, listed(ctx, entity, minds), act, minds)


def numbers_on(ctx: Context, entity: int, minds: Minds = does_anything, act: Any = None) -> list[Modifier]:
    """The bonuses and penalties on an entity."""
    return [one.numbers for one in holdings(ctx, entity, minds, act)]


def worked_out(
    ctx: Context, entity: int, held: Sequence[Holding], act: Any, minds: Minds | None = None
) -> Sequence[Holding]:
    """Some of an entity's holdings, as `listed` gave them, with their formulas worked out.

    One with a formula that the caller does not mind is left out, which saves the work and a line of explanation.
    """
    for one in held:
        if one.numbers.varying or one.numbers.only_if:
            break
    else:
        return held
    other = None if act is None else act.source if entity == act.target else act.target
    bonuses: dict[tuple[int, str], Exact] = {}
    found = []
    for one in held:
        if not one.numbers.varying and not one.numbers.only_if:
            found.append(one)
        elif minds is None or minds(one):
            found.append(_worked_out(one, Scope(ctx, entity, other, act, one.timer, one.numbers.name, bonuses=bonuses)))
    return found


def _worked_out(held: Holding, scope: Scope) -> Holding:
    numbers = held.numbers
    if numbers.only_if and not scope.holds(numbers.only_if):
        numbers = Bonus(name=numbers.name)
    elif numbers.varying:
        numbers = copy.copy(numbers)
        for name, value in filled_in(numbers, numbers.varying, scope.work_out, held.stacks).items():
            setattr(numbers, name, value)
    return Holding(held.component, held.timer, numbers, held.status, held.timed)
