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


class CutTooSoon(BaseException):
    """A game's step may need something from before a cut, so the hits have to be played whole.

    It is not an Exception, so that step cannot catch it by accident.
    """


def _always(hit: HitState) -> bool:
    return True


def _is_standing(hit: HitState) -> bool:
    return hit.standing


# A hit is cut before each of these steps if it passes the test. It is also cut before its first step, before the status
# stage if the target is standing, in the middle of a step that is `guarded_by` a test, and around a game's steps.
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

    def after(self, step: Run) -> "Phase":
        return replace(self, steps=(step, *self.steps))


def first_phase(plan: Plan) -> Phase:
    if plan.first_phase is None:
        plan.first_phase = _cut(plan)
    phase: Phase = plan.first_phase
    return phase


def _cut(plan: Plan) -> Phase:
    """A game's steps may tell each other things in ways that leave no trace, so there is no cut between them."""
    hosted = [place for place, step in enumerate(plan.steps) if getattr(step, "func", None) is run_hosted]
    first, last = (hosted[0], hosted[-1]) if hosted else (-1, -1)
    by_step = _CUTS | dict.fromkeys(plan.stages[STATUS_STAGE][:1], _is_standing)
    by_place = dict.fromkeys((0, first, last + 1), _always)
    phase = Phase(())
    for place, step in reversed(list(enumerate(plan.steps))):
        may_cut = not first < place <= last
        if step in HALVES and may_cut:
            test, rest = HALVES[step]
            phase = Phase((), (test, phase.after(rest), phase))
        else:
            phase = phase.after(step)
        if may_cut and (cut := by_place.get(place) or by_step.get(step)):
            phase = Phase((), (cut, phase, phase))
    return phase
