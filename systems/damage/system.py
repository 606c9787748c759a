"""The damage system."""

from scathe.systems.attack.system import roll_queued
from scathe.systems.core.context import Context
from scathe.systems.core.plan import DAMAGE_STAGE
from scathe.systems.core.resolver import fizzle
from scathe.systems.core.system import System, incoming, run_stage


class DamageSystem(System):
    """Takes each Incoming hit through defences to hit points."""

    before_clock = True

    @staticmethod
    def run(ctx: Context, time: float) -> None:
        roll_queued(ctx)  # a game's processor may have queued more since the attack system ran
        for hit in incoming(ctx, DAMAGE_STAGE):
            run_stage(ctx, hit, DAMAGE_STAGE)
            if hit.felled or hit.passed:
                ctx.strays.setdefault(ctx.store.world_key, []).append(hit)
        for hit in ctx.rolled.pop(ctx.store.world_key, ()):
            if hit.stage == DAMAGE_STAGE and not hit.over and not ctx.exists(hit.target):
                ctx.attempt(fizzle, hit, "target.gone")
