"""The status system."""

from scathe.components import Incoming
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import STATUS_STAGE
from scathe.systems.core.resolver import finish_miss, follow, resolve
from scathe.systems.core.system import System, incoming, run_stage
from scathe.systems.status.clock import pass_time, rounded
from scathe.systems.status.steps import critical, effects
from scathe.systems.status.triggers import triggers


class StatusSystem(System):
    """Lets time pass for the statuses that are running, and then starts those of this tick's hits."""

    @staticmethod
    def run(ctx: Context, time: float) -> None:
        hits = incoming(ctx, STATUS_STAGE)
        fallen = {one.target for hit in hits if hit.felled or hit.passed for one in hit.chain() if one.felled}
        whole = rounded(ctx, time, None) if time else 0
        if ctx.early:
            _make_up_for(ctx, whole)
        # No callback may see a hit that is only half resolved.
        pass_time(ctx, whole, None, fallen, run_callbacks=not ctx.holders(Incoming))
        for hit in ctx.strays.pop(ctx.store.world_key, ()) if ctx.strays else ():
            ctx.attempt(finish_miss if hit.missed else _finish_for_the_deleted, hit)
        for hit in hits:
            run_stage(ctx, hit, STATUS_STAGE)


def _make_up_for(ctx: Context, time: int) -> None:
    """Give the statuses that started earlier in this tick the time that is about to pass."""
    for timer, left, period in ctx.early:
        if period:
            timer.fresh, timer.tick_in = False, period + time
        if left is not None and timer.left == left:  # otherwise it has been undone, or renewed again
            timer.left = left + time
    ctx.early.clear()


def _finish_for_the_deleted(first: HitState) -> None:
    """Finish the hits whose target the game deleted as it fell, so that life steal and `kills` still happen."""
    ctx = first.ctx
    gone = [hit for hit in first.chain() if hit.felled and hit.stage == STATUS_STAGE and not ctx.exists(hit.target)]
    for hit in gone:
        ctx.moments += hit.moments
        hit.source = ctx.holds(hit.source)
        resolve(hit, [step for step in hit.plan.stages[STATUS_STAGE] if step in (critical, effects, triggers)])
        hit.over = True
    for hit in gone:
        follow(STATUS_STAGE, hit)
