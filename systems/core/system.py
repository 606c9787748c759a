"""What the four systems share: being an esper processor, and taking waiting hits one stage on."""

from typing import Any, Literal, Protocol, cast, get_args

import esper
from msgspec.structs import asdict

from scathe.components import Incoming, ScatheError
from scathe.components.limits import MAX_SECONDS, number
from scathe.components.names import choose
from scathe.components.statuses import MICROS
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import DAMAGE_STAGE, STATUS_STAGE
from scathe.systems.core.resolver import resolve_stage

Clock = Literal["turn", "dt", "manual"]
CLOCKS = get_args(Clock)


class HasContext(Protocol):
    context: Context


class System(esper.Processor):
    """Takes whatever arguments the game passes to `esper.process`."""

    # Whether it comes before the status system, in which the tick's time passes.
    before_clock = False

    def __init__(self, combat: HasContext, clock: Clock = "turn") -> None:
        self.combat = combat
        self.clock = clock if clock in CLOCKS else cast(Clock, choose("clock", clock, CLOCKS))
        # Set by `install`. If a callback switches worlds, esper still calls the rest of the old world's processors.
        self.world: object = None
        # Set by `uninstall` while esper is going through its list, where a removal would make it skip others.
        self.retired = False

    def process(self, *args: Any, **kwargs: Any) -> None:
        ctx = self.combat.context
        if not self.retired and (self.world is None or self.world == esper.current_world):
            before, ctx.before_clock = ctx.before_clock, self.before_clock
            try:
                ctx.holding_events(self.run, ctx, self._time(args, kwargs))
            finally:
                ctx.before_clock = before
        else:
            ctx.end_tick()

    @staticmethod
    def run(ctx: Context, time: float) -> None:
        """This system's work for one tick, in which so many microseconds pass."""
        raise NotImplementedError

    def _time(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> float:
        if self.clock != "dt":
            return self.combat.context.turn if self.clock == "turn" else 0
        if not args and "dt" not in kwargs:
            raise ScatheError("with clock='dt', pass the seconds that have gone by: esper.process(dt)")
        return number(args[0] if args else kwargs["dt"], "dt, in seconds,", MAX_SECONDS) * MICROS


def incoming(ctx: Context, stage: int) -> list[HitState]:
    """The hits that are ready for this stage, in order of target."""
    found = ctx.store.having(Incoming)
    states = [hit._state for _, held in sorted(found, key=lambda pair: pair[0]) for hit in held.hits] if found else []
    return [hit for hit in states if hit.stage == stage and not hit.over]


def run_stage(ctx: Context, hit: HitState, stage: int) -> None:
    """A failure undoes this stage of this hit, and is raised at the end of the tick."""
    if hit.plan.hosted and stage > DAMAGE_STAGE:
        _run_without_failures(ctx, hit, stage)
    elif ctx.attempt(_one_stage, hit, stage) is None:
        hit.over = True


def _one_stage(hit: HitState, stage: int) -> HitState:
    """The triggers of a status that ends in the damage stage wait for the status stage, as in an immediate call."""
    ctx = hit.ctx
    if stage == STATUS_STAGE and hit.moments:
        ctx.moments += hit.moments
    resolve_stage(hit, stage)
    if stage == DAMAGE_STAGE and ctx.moments and not hit.over:
        hit.moments, ctx.moments = ctx.moments, []
    return hit


def _run_without_failures(ctx: Context, hit: HitState, stage: int) -> None:
    """The damage has landed, so a game's step that fails now is left out rather than leave half a hit."""
    before = [(one, len(one.notes), _fields(one)) for one in hit.chain()]
    fired = set(hit.fired or ())
    while ctx.attempt(_one_stage, hit, stage) is None:
        failed = next((one for one, _, _ in before if one.step and one.step not in one.plan.skipped), None)
        if failed is None:
            hit.over = True
            return
        plan = ctx.pipeline.without(failed.plan, failed.step)
        for one, notes, fields in before:
            del one.notes[notes:]
            fields["plan"] = plan if one is failed else one.plan
            for name, value in fields.items():
                setattr(one, name, list(value) if name == "passed" else value)
        if hit.fired:
            hit.fired &= fired


def _fields(hit: HitState) -> dict[str, Any]:
    return asdict(hit) | {"passed": tuple(hit.passed or ())}
