"""What a fighter holds, with every formula in its numbers worked out for this instant."""

import copy
from collections.abc import Sequence
from typing import Any

from scathe.components import Modifier
from scathe.components.expression import Exact
from scathe.components.numbers import filled_in
from scathe.systems.core.concerns import EVERYTHING, Concern
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import Holding, listed
from scathe.systems.data.definitions import Bonus


def holdings(ctx: Context, entity: int, concern: Concern = EVERYTHING, act: Any = None) -> Sequence[Holding]:
    """`act` is the hit or other act that the entity is a party to, if any. Its formulas can ask about that."""
    return worked_out(ctx, entity, listed(ctx, entity, concern), concern, act)


def numbers_on(ctx: Context, entity: int, concern: Concern = EVERYTHING, act: Any = None) -> list[Modifier]:
    """The bonuses and penalties on an entity."""
    return [one.numbers for one in holdings(ctx, entity, concern, act)]


def worked_out(ctx: Context, entity: int, held: Sequence[Holding], concern: Concern, act: Any) -> Sequence[Holding]:
    """Some of an entity's holdings, as `listed` gave them. Only the formulas that concern the caller are worked out."""
    for one in held:
        if one.numbers.varying or one.numbers.only_if:
            break
    else:
        return held
    other = None if act is None else act.source if entity == act.target else act.target
    bonuses: dict[tuple[int, str], Exact] = {}
    found = []
    for one in held:
        names = [name for name in one.numbers.varying if name in concern.numbers]
        if names or (one.numbers.only_if and concern(one)):
            scope = Scope(ctx, entity, other, act, one.timer, one.numbers.name, bonuses=bonuses)
            one = Holding(one.component, one.timer, _numbers_now(one, names, scope), one.status, one.timed)
        found.append(one)
    return found


def _numbers_now(held: Holding, names: list[str], scope: Scope) -> Modifier:
    if held.numbers.only_if and not scope.holds(held.numbers.only_if):
        return Bonus(name=held.numbers.name)
    numbers = copy.copy(held.numbers) if names else held.numbers
    for name, value in filled_in(numbers, names, scope.work_out, held.stacks).items():
        setattr(numbers, name, value)
    return numbers
