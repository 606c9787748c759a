"""The status system."""

from scathe.components import Incoming
from scathe.systems.core.context import Context
from scathe.systems.core.plan import STATUS_STAGE
from scathe.systems.core.system import System, incoming, run_stage
from scathe.systems.status.clock import pass_time, rounded


class StatusSystem(System):
    """Running statuses tick and expire, and only then do this tick's hits start theirs."""

    @staticmethod
    def run(ctx: Context, time: float) -> None:
        hits = incoming(ctx, STATUS_STAGE)
        fallen = {one.target for hit in hits if hit.felled or hit.passed for one in hit.chain() if one.felled}
        # No callback may see a hit that is only half resolved.
        pass_time(ctx, rounded(ctx, time, None) if time else 0, None, fallen, calling=not ctx.holders(Incoming))
        for hit in hits:
            run_stage(ctx, hit, STATUS_STAGE)
