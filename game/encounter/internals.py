"""What a map needs of the engine beyond the calls of a Combat. The rest of the encounter reaches it through here."""

from functools import partial

from msgspec.structs import replace

from scathe import Act, Action, Combat, Dead, Use
from scathe.systems.actions import readiness
from scathe.systems.actions.use import use
from scathe.systems.core import growth, holders, shields, stats
from scathe.systems.core.act_state import ActState
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holdings import numbers_on
from scathe.systems.core.statuses import statuses_of
from scathe.systems.status import cooldowns
from scathe.systems.status.fallen import count_time_dead


def known_actions(combat: Combat, entity: int) -> dict[str, Action]:
    """As they were written, with their formulas."""
    return dict(holders.known_actions(combat.context, entity))


def readiness_of(combat: Combat, entity: int, action: Action) -> readiness.Readiness:
    """One entry of `combat.actions`, without the work of the rest."""
    return readiness.readiness(combat.context, entity, action, None)


def why_not_ready(combat: Combat, entity: int, action: Action, target: int | None) -> str:
    """Its `reason`, as if the entity were able to act."""
    return readiness.why_not_ready(Scope(combat.context, entity, target), action)


def number(combat: Combat, entity: int, written: float | str) -> float:
    """What a number or a formula of an entity's comes to now."""
    value: float = Scope(combat.context, entity).number(written)
    return value


def movement(combat: Combat, entity: int) -> tuple[int, bool]:
    """How fast its steps are, as a percentage on top of its speed, and whether it could act but not step."""
    numbers = numbers_on(combat.context, entity)
    percent = max(combat.context.settings.speed.least, 100 + sum([one.move for one in numbers]))
    return percent, any(one.rooted for one in numbers) and combat.can_act(entity)


def stacks_by_status(combat: Combat, entity: int) -> list[tuple[str, int]]:
    return [(status.name, stacks) for status, stacks in statuses_of(combat.context, entity).items()]


def own_attribute(combat: Combat, entity: int, name: str) -> float | None:
    """Without its bonuses. None if the entity has the default."""
    return stats.stored_attribute(combat.context, entity, name)


def pay(combat: Combat, entity: int, action: Action) -> None:
    """For an action that is used on the ground, and so has no target."""
    ctx = combat.context
    ctx.transact(readiness.pay, ActState(ctx, entity), Scope(ctx, entity), action)


def try_out(combat: Combat, entity: int, order: Use) -> Act:
    """Use an action on copies of fighters, ready or not, and for free."""
    return Act(combat.context.transact(partial(use, free=True), combat.context, entity, order))


def for_anyone(action: Action) -> Action:
    """The same action, but one that is only for its user can be tried on someone else."""
    if action.weapon is None or action.aims_at != "self":
        return action
    return replace(action, weapon=replace(action.weapon, aims_at="friend"))


def run_cooldowns(combat: Combat, entity: int, time: int) -> None:
    combat.context.transact(cooldowns.run_cooldowns, combat.context, entity, time)


def count_a_turn_dead(combat: Combat, entities: list[int]) -> list[int]:
    """That is all that a turn does to most corpses, and is much quicker than `advance`. Returns the other entities."""
    ctx, corpses, others = combat.context, [], []
    for entity in entities:
        if (dead := ctx.get(entity, Dead)) is None or holders.needs_time(ctx, entity):
            others.append(entity)
        else:
            corpses.append(dead)
    count_time_dead(ctx, corpses, ctx.turn)
    return others


def resize(combat: Combat, entity: int) -> None:
    """Bring an entity's maximum in line with what it holds."""
    combat.context.transact(growth.resize, combat.context, entity)


def raise_shields(combat: Combat, entity: int) -> None:
    """Roll those that are dice or a formula, and have yet to be rolled."""
    combat.context.transact(shields.raise_shields, ActState(combat.context, entity))
