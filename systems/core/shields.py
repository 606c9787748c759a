"""Shields whose size is dice or a formula, which is rolled when the shield is given."""

from typing import Any

from scathe.components.decimals import Amount, exact, plain
from scathe.components.numbers import stacks_count
from scathe.systems.core.act_state import ActState
from scathe.systems.core.amounts import roll_amount
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import Holding, listed


def raise_shields(act: ActState) -> None:
    """Roll each of the target's that has not been rolled yet."""
    ctx, entity = act.ctx, act.target
    for kind in {one.component for one in listed(ctx, entity, _is_unrolled) if _is_unrolled(one)}:
        ctx.own(entity, kind)
    for one in filter(_is_unrolled, listed(ctx, entity, _is_unrolled)):
        ctx.set(one.timer, "shield", plain(roll_shield(act, one.timer, one.numbers, one.stacks)))


def roll_shield(act: ActState, timer: Any, numbers: Any, stacks: int) -> Amount:
    """One roll, which counts for each of the stacks."""
    scope = Scope(act.ctx, act.target, act.source, act, timer, numbers.name)
    return exact(
        max(0, roll_amount(scope, numbers.absorbs, "damage", act, "absorbs")) * stacks_count(numbers.absorbs, stacks)
    )


def _is_unrolled(held: Holding) -> bool:
    return isinstance(held.numbers.absorbs, str) and held.timer.shield is None
