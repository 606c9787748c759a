"""Which rule governs a timer. Those for modifiers, dying and repairs are small enough to stand here."""

from typing import Any

from scathe.components import (
    Burning,
    Chilled,
    Conditions,
    Cooldowns,
    Dead,
    Dying,
    Modifier,
    Modifiers,
    Repairing,
    Wound,
)
from scathe.components.statuses import MICROS, Timer
from scathe.systems.core.act_state import interrupt
from scathe.systems.core.context import Context
from scathe.systems.core.givers import credited
from scathe.systems.core.statuses import hindrance, stop_timers
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Died, ModifierExpired
from scathe.systems.status.bleeding import BleedingRule
from scathe.systems.status.burning import BurningRule
from scathe.systems.status.chilled import ChilledRule
from scathe.systems.status.cooldowns import CooldownRule
from scathe.systems.status.rule import StatusRule, TimerRule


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


class _OrphanRule(TimerRule):
    """A status that has ended with its giver, and is yet to be cleared away, does not run."""

    def prepare(self, ctx: Context, entity: int, timer: Timer) -> bool:
        return False


# By component, the timers that need code of their own. Any other status is all data, and follows StatusRule.
_STATUS_RULES: dict[type[Any], StatusRule] = {Burning: BurningRule(), Chilled: ChilledRule(), Wound: BleedingRule()}
_OTHER_RULES: dict[type[Any], TimerRule] = {
    Modifiers: _ModifierRule(),
    Dying: _DyingRule(),
    Repairing: _RepairingRule(),
    Cooldowns: CooldownRule(),
    Conditions: _OrphanRule(),
}
_ORDINARY = StatusRule()


def status_rule(component: type[Any]) -> StatusRule:
    return _STATUS_RULES.get(component, _ORDINARY)


def rule_for(component: type[Any], status: Status | None) -> TimerRule:
    return _OTHER_RULES[component] if status is None else _STATUS_RULES.get(component, _ORDINARY)
