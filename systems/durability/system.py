"""The durability system."""

from typing import Any

from scathe.components import Incoming
from scathe.systems.core.context import Context
from scathe.systems.core.plan import DURABILITY_STAGE
from scathe.systems.core.system import System, incoming, run_stage
from scathe.systems.durability.repair import finish_repairs
from scathe.systems.durability.wear import may_wear


class DurabilitySystem(System):
    """Wears things down, finishes repairs and clears Incoming. Callbacks run after it."""

    def process(self, *args: Any, **kwargs: Any) -> None:
        super().process(*args, **kwargs)
        self.combat.context.end_tick()

    @staticmethod
    def run(ctx: Context, time: float) -> None:
        for hit in incoming(ctx, DURABILITY_STAGE):
            if may_wear(hit) or hit.passed or hit.plan.hosted:
                run_stage(ctx, hit, DURABILITY_STAGE)
            hit.stage = DURABILITY_STAGE + 1
        for target, held in ctx.holders(Incoming):
            if all(hit._state.over or hit._state.stage > DURABILITY_STAGE for hit in held.hits):
                ctx.store.remove(target, Incoming)
        finish_repairs(ctx, None)
