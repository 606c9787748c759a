"""Where exact odds cut a hit into phases, which are stretches of its steps that they run and remember separately.

A cut pays where the steps on one side read hit points and those on the other roll dice or read many components. Each
side is then run for its own cases only, and not for every combination of the two.
"""

from msgspec import Struct
from msgspec.structs import replace

from scathe.systems.core.hit_state import HitState
from scathe.systems.core.hosted import run_hosted
from scathe.systems.core.plan import STATUS_STAGE, Plan, Run
from scathe.systems.core.step import HALVES
from scathe.systems.damage.death import death
from scathe.systems.damage.hit_points import hit_points
from scathe.systems.status.steps import critical
from scathe.systems.status.triggers import may_read_hit_points, triggers


def _always(hit: HitState) -> bool:
    return True


def _is_standing(hit: HitState) -> bool:
    return hit.standing


# A hit is cut before each of these steps if it passes the test. It is also cut before its first step, before the status
# stage if the target is standing, and in the middle of a step that is `guarded_by` a test.
_CUTS: dict[Run, Run] = {
    hit_points: _always,
    death: lambda hit: not hit.standing,
    critical: lambda hit: hit.critical,
    triggers: may_read_hit_points,
}


class Phase(Struct, frozen=True, eq=False):
    """Some steps in a row."""

    steps: tuple[Run, ...]
    # The test of whether the hit is cut after them, and the next phase if it passes and if it fails. None at the end.
    cut: "tuple[Run, Phase, Phase] | None" = None

    def after(self, *steps: Run) -> "Phase":
        return replace(self, steps=steps + self.steps)


def first_phase(plan: Plan) -> Phase:
    if plan.first_phase is None:
        plan.first_phase = _cut(plan)
    phase: Phase = plan.first_phase
    return phase


def _cut(plan: Plan) -> Phase:
    """A game's steps may tell each other things in ways that leave no trace, so there is no cut until the last."""
    hosted = [place for place, step in enumerate(plan.steps, 1) if getattr(step, "func", None) is run_hosted]
    start = max(hosted, default=0)
    uncut, steps = plan.steps[:start], plan.steps[start:]
    if hit_points in uncut:
        return Phase(plan.steps)  # too little is left to be worth sharing
    cuts = _CUTS | dict.fromkeys(plan.stages[STATUS_STAGE][:1], _is_standing) | dict.fromkeys(steps[:1], _always)
    phase = Phase(())
    for step in reversed(steps):
        if step in HALVES:
            test, rest = HALVES[step]
            phase = Phase((), (test, phase.after(rest), phase))
        else:
            phase = phase.after(step)
        if step in cuts:
            phase = Phase((), (cuts[step], phase, phase))
    return phase.after(*uncut)
