"""Every class of timer, with its rule. Those that are not statuses are small enough to stand here."""

from typing import Any

from scathe.components import (
    Abilities,
    Burning,
    Chilled,
    Conditions,
    Dead,
    Dying,
    Modifier,
    Modifiers,
    Repairing,
    Wound,
)
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import interrupt
from scathe.systems.core.context import Context
from scathe.systems.core.events import Died, ModifierExpired
from scathe.systems.core.statuses import credited, hindrance, stop_timers
from scathe.systems.status.bleeding import BleedingRule
from scathe.systems.status.burning import BurningRule
from scathe.systems.status.chilled import ChilledRule
from scathe.systems.status.rule import StatusRule, TimerRule


class _AbilityRule(StatusRule):
    def idle(self, ctx: Context, held: Abilities) -> bool:
        known = ctx.attempt(ctx.rules.abilities, held.names)
        return known is None or not known.has_turns


class _ModifierRule(TimerRule):
    def expire(self, ctx: Context, entity: int, timer: Modifier) -> None:
        stop_timers(ctx, entity, Modifiers, [timer])
        ctx.log.append(ModifierExpired(entity, None, timer.name))


class _DyingRule(TimerRule):
    def time_left(self, ctx: Context, entity: int, timer: Dying) -> int:
        return ctx.settings.dying.seconds * MICROS if timer.left is None else timer.left

    def expire(self, ctx: Context, entity: int, timer: Dying) -> None:
        ctx.remove(entity, Dying)
        ctx.add(entity, Dead())
        ctx.log.append(Died(entity, credited(ctx, timer), "dying"))


class _RepairingRule(TimerRule):
    """The durability system finishes the work once no time is left."""

    def prepare(self, ctx: Context, entity: int, timer: Repairing) -> bool:
        if ctx.attempt(hindrance, ctx, entity):
            ctx.attempt(interrupt, ctx, entity)
            return False
        return bool(timer.left)


# By the component that holds the timers. An entity's timers tick and expire in this order.
STATUS_RULES: dict[type[Any], StatusRule] = {
    Burning: BurningRule(),
    Chilled: ChilledRule(),
    Conditions: StatusRule(),
    Wound: BleedingRule(),
}
TIMER_RULES: dict[type[Any], TimerRule] = {
    **STATUS_RULES,
    Abilities: _AbilityRule(),
    Modifiers: _ModifierRule(),
    Repairing: _RepairingRule(),
    Dying: _DyingRule(),
}
