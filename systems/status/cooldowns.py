"""An action's wait after it is used: for some time, for a roll, or for one and then the other."""

from scathe.components import Cooldown, Cooldowns
from scathe.components.statuses import among
from scathe.systems.core.context import Context
from scathe.systems.core.holders import known_actions
from scathe.systems.log.events import Recharged
from scathe.systems.status.rule import TimerRule


class CooldownRule(TimerRule):
    def expire(self, ctx: Context, entity: int, timer: Cooldown) -> None:
        """One that has to recharge rolls a d6 now, and again each turn until it is high enough."""
        face = ctx.dice.die("step", 6, (timer.recharge,)) if timer.recharge else 0
        ready, action = face >= timer.recharge, known_actions(ctx, entity).get(timer.name)
        if action is not None:
            ctx.log.append(Recharged(entity, None, timer.name, ready, face, action.article, action.plural))
        if not ready:
            ctx.set(timer, "left", ctx.turn)
            ctx.set(timer, "length", 0)
        elif (cooldowns := ctx.get(entity, Cooldowns)) is not None:
            ctx.put(entity, Cooldowns, cooldowns.without([timer]))


def run_cooldowns(ctx: Context, entity: int, time: int) -> None:
    """Let time pass for an entity's cooldowns and nothing else, one after the other."""
    for timer in (ctx.own(entity, Cooldowns) or Cooldowns()).timers:
        rest = time
        while (left := timer.left or 0) <= rest and among(timer, (ctx.get(entity, Cooldowns) or Cooldowns()).active):
            rest -= left
            CooldownRule().expire(ctx, entity, timer)
        ctx.set(timer, "left", max(0, left - rest))
