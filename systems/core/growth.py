"""The number `max_hp`, which changes the real maximum for as long as its holder has it."""

from collections.abc import Sequence

from scathe.components import Grown
from scathe.components.decimals import Amount, exact, plain
from scathe.components.numbers import formulas_of, stacks_count
from scathe.systems.core.concerns import Concern
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import Holding, listed
from scathe.systems.core.stats import MAX_HP, max_hit_points, write

_GROWTH = Concern("max_hp")


def is_out_of_date(ctx: Context, entity: int, held: Sequence[Holding]) -> bool:
    """Whether the game has added or removed such a number by hand, as by giving the entity Abilities."""
    total: Amount = 0
    for one in held:
        if one.numbers.max_hp:
            if one.timer.grown is None:
                return True
            total = exact(total + one.timer.grown * stacks_count(one.numbers.max_hp, one.stacks))
    grown = ctx.get(entity, Grown)
    return total != (0 if grown is None else grown.max_hp)


def resize(ctx: Context, entity: int) -> None:
    """Bring the maximum in line with what the entity now holds."""
    growing, grown = _growing(ctx, entity), ctx.get(entity, Grown)
    if (not growing and grown is None) or (most := max_hit_points(ctx, entity)) is None:
        return
    for kind in {one.component for one in growing}:
        ctx.own(entity, kind)  # it may swap in a copy, so they are listed again below
    natural = exact(most - (grown.max_hp if grown else 0))
    wanted = sum(_growth(ctx, entity, one) for one in _growing(ctx, entity))
    new_most = max(min(1, most), exact(natural + wanted))  # it never kills
    if new_most == most and (grown is None or growing):
        return
    write(ctx, entity, MAX_HP, new_most)
    ctx.put(entity, Grown, Grown(plain(exact(new_most - natural))) if new_most != natural and growing else None)
    if new_most < most and (ctx.hit_points(entity) or 0) > new_most:
        ctx.set_hit_points(entity, new_most)


def _growing(ctx: Context, entity: int) -> list[Holding]:
    return [one for one in listed(ctx, entity, _GROWTH) if one.numbers.max_hp]


def _growth(ctx: Context, entity: int, held: Holding) -> Amount:
    """It is worked out once, when it starts, unless its formula reads `stacks`."""
    numbers, timer = held.numbers, held.timer
    times = stacks_count(numbers.max_hp, held.stacks)
    if timer.grown is None or any(one.reads("stacks") for one in formulas_of(numbers.max_hp)):
        scope = Scope(ctx, entity, timer=timer)
        counts = not numbers.only_if or scope.holds(numbers.only_if)
        ctx.set(timer, "grown", plain(ctx.rules.fit(scope.number(numbers.max_hp))) if counts else 0)
    return exact(timer.grown * times)
