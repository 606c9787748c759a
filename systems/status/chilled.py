"""Chilled is a status whose stacks fade. With the most stacks, the target freezes."""

from scathe.components import Chilled
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Event, Frozen, Thawed
from scathe.systems.status.rule import OwnComponentRule


class ChilledRule(OwnComponentRule):
    def refuses(self, act: ActState) -> str | None:
        chilled = act.ctx.get(act.target, Chilled)
        return "is.frozen" if chilled is not None and _frozen(act.ctx, chilled) else None

    def usual_time(self, ctx: Context, entity: int, timer: Chilled) -> int | None:
        frozen_for = ctx.settings.chill.frozen_turns * ctx.turn
        return frozen_for if _frozen(ctx, timer) else super().usual_time(ctx, entity, timer)

    def explain(self, act: ActState, rule: str, timer: Chilled, stacks_before: int) -> None:
        act.note(f"{rule}.chilled", stacks_before, timer.level)
        if _frozen(act.ctx, timer):
            act.ctx.set(timer, "left", time := act.ctx.settings.chill.frozen_turns * act.ctx.turn)
            act.note(f"{rule}.frozen", time / MICROS)
            act.ctx.log.append(Frozen(act.target, act.source))

    def faded_event(self, entity: int, status: Status, stacks: int) -> Event:
        return Thawed(entity, None, stacks)

    def faded(self, ctx: Context, timer: Chilled) -> int:
        return ctx.settings.chill.thaws_to if _frozen(ctx, timer) else timer.level - 1


def _frozen(ctx: Context, timer: Chilled) -> bool:
    return timer.level >= ctx.settings.chill.most
