"""One Combat's list of steps, which a game may change, and the plans that are made from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from scathe.components import Damage, ScatheError
from scathe.components.errors import shown
from scathe.components.names import find, tidy
from scathe.systems.actions.use import use
from scathe.systems.core.hit import Hit
from scathe.systems.core.hosted import run_hosted
from scathe.systems.core.plan import DAMAGE_STAGE, PASSED, STAGES, STATUS_STAGE, TICK, Plan, Run
from scathe.systems.core.resolver import follow
from scathe.systems.core.step import Step
from scathe.systems.damage.ignored import notes_of_ignored
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.durability.repair import finish_repairs
from scathe.systems.log.explanation import Line
from scathe.systems.pipeline import PIPELINE, TYPE_RULES
from scathe.systems.status.firing import apply_waiting, fire_moments

HostStep = Callable[[Hit], object]
BUILT_IN = tuple(
    replace(step, name=step.run.__name__, stage=stage)
    for stage, steps in enumerate(PIPELINE.values())
    for step in steps
)
_MOST_PLANS = 4096
# The rules that explain themselves from within another's step, by system.
_WITHIN_STEPS = {
    "attack": {"sure_spells"},
    "damage": {"acid", "counts_as", "crush", "dying", "intensity", "layers", "life", "polarity", "sleep"},
    "status": set(),
    "durability": {"item_save"},
}
# Their lines follow the roll's, and are still the attack's.
_ADD_TO_THE_ROLL = {"chaining", "critical", "enhancement", "might", "poison", "proficiency", "separate", "twinned"}


class Steps:
    """The named steps of one Combat. Iterating gives their names, in order."""

    finish_repairs = staticmethod(finish_repairs)
    fire_moments = staticmethod(fire_moments)
    use_action = staticmethod(use)

    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        self._rearrange(BUILT_IN)

    def __iter__(self) -> Iterator[str]:
        return (step.name for step in self._steps)

    def __getitem__(self, name: str) -> HostStep:
        """A step's function, for a replacement that wants to call it."""
        step = self._steps[self._place(name)]
        return step.run if step.hosted else BuiltInStep(step.name)

    def insert(
        self, name: str, step: HostStep, *, before: str | None = None, after: str | None = None, ticks: bool = False
    ) -> None:
        """Add a step, in the stage of its neighbour. With `ticks` it also runs when a status ticks."""
        neighbour = after if before is None else before
        if neighbour is None or (before is not None and after is not None):
            raise ScatheError(f"say where the step {shown(name)} goes, with either before= or after=")
        if not tidy(name, "step") or tidy(name) in map(tidy, self):
            raise ScatheError(f"a step needs a name of its own, and {shown(name)} is not one")
        place = self._place(neighbour)
        new = Step(_callable(step), None, ticks, name.strip(), self._steps[place].stage, hosted=True)
        place += before is None
        self._rearrange((*self._steps[:place], new, *self._steps[place:]))

    def replace(self, name: str, step: HostStep) -> None:
        """The new step runs on the hits that the old one ran on."""
        old = self._steps[self._place(name)]
        new = replace(old, run=_callable(step), hosted=True)
        self._rearrange(tuple(new if one is old else one for one in self._steps))

    def remove(self, name: str) -> None:
        place = self._place(name)
        self._rearrange(self._steps[:place] + self._steps[place + 1 :])

    def by_system(self, lines: Sequence[Line]) -> dict[str, Sequence[Line]]:
        """A hit's explanation, split between the four systems.

        A line names only its rule, which may be any status or item. So each split is made beside a rule that is known.
        """

        def places(system: str, start: int = 0, end: int = len(lines)) -> list[int]:
            rules = _WITHIN_STEPS[system] | {step.name for step in self._steps if STAGES[step.stage] == system}
            return [at for at in range(start, end) if lines[at].rule in rules]

        durability = min(places("durability"), default=len(lines))
        rolled = max(places("attack"), default=-1) + 1
        harm = places("damage", rolled, durability)
        added = [at for at in range(rolled, min(harm, default=rolled)) if lines[at].rule in _ADD_TO_THE_ROLL]
        damage = max(added, default=rolled - 1) + 1
        status = harm[-1] + 1 if harm else damage
        parts = lines[:damage], lines[damage:status], lines[status:durability], lines[durability:]
        return dict(zip(STAGES, parts, strict=True))

    def use(self, rules: Rulebook) -> None:
        if rules is not self._rules:
            self._rules = rules
            self._rearrange(self._steps)

    def plan(self, damage: Damage, flags: int) -> Plan:
        plan = self._plans.get((damage.text, flags))
        if plan is None:
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
            plan = self._plans[damage.text, flags] = self._make(Damage.of(damage.parts), flags, frozenset())
        return plan

    def without(self, plan: Plan, step: str) -> Plan:
        """The same plan, less a step that has failed."""
        return self._make(plan.damage, plan.flags, plan.skipped | {step})

    def stored(self) -> list[Any]:
        """For a pickle. A built-in step is stored by name, and a game's by its function."""
        return [
            (s.name, STAGES[s.stage], s.run if s.hosted else None, s.ticks, s.when is not None) for s in self._steps
        ]

    def restore(self, stored: list[Any], known: list[str]) -> None:
        """The inverse of `stored`. Built-in steps that were not `known` then go before the step that follows them."""
        usual = {step.name: step for step in BUILT_IN}
        steps = [
            usual[name]
            if run is None
            else replace(usual[name], run=run, hosted=True)
            if picky or (name in usual and usual[name].misses and name in known)
            else Step(run, None, ticks, name, STAGES.index(stage), hosted=True)
            for name, stage, run, ticks, picky in stored
        ]
        for place, new in enumerate(BUILT_IN):
            if new.name not in known:
                later = [step.name for step in BUILT_IN[place:] if step.name in known]
                after = (at for at, step in enumerate(steps) if step.name in later or step.stage > new.stage)
                steps.insert(next(after, len(steps)), new)
        self._rearrange(BUILT_IN if tuple(steps) == BUILT_IN else tuple(steps))

    def _make(self, damage: Damage, flags: int, skipped: frozenset[str]) -> Plan:
        plan = Plan(self._rules, damage, flags, TYPE_RULES)
        needed = (step for step in self._steps if (step.ticks or not flags & TICK) and step.name not in skipped)
        steps = [step for step in needed if step.when is None or step.when(plan)]
        plan.skipped, plan.hosted = skipped, any(step.hosted for step in steps)
        plan.margin_matters |= plan.hosted
        passes_on = not flags & PASSED and (plan.hosted or plan.by_rule.keys() & {"reflection", "conduction"})
        for stage in range(len(STAGES)):
            runs: list[Run] = notes_of_ignored(plan) if stage == DAMAGE_STAGE else []
            runs += (_runner(step) for step in steps if step.stage == stage)
            runs += [apply_waiting] * (plan.hosted and stage >= STATUS_STAGE)
            runs += [partial(follow, stage)] * bool(passes_on and stage >= DAMAGE_STAGE)
            plan.stages += (tuple(runs),)
        plan.steps = sum(plan.stages, ())
        plan.after_miss = tuple(_runner(step) for step in steps if step.misses)
        return plan

    def _place(self, name: str) -> int:
        return find("step", name, {tidy(step.name): place for place, step in enumerate(self._steps)})

    def _rearrange(self, steps: tuple[Step, ...]) -> None:
        self._steps, self.edition = steps, object()
        self.hosted = any(step.hosted for step in steps)
        self.host_ticks = any(step.hosted and step.ticks for step in steps)
        # Every Combat with the usual steps shares its rulebook's plans.
        self._plans: dict[tuple[str, int], Plan] = self._rules.plans if steps is BUILT_IN else {}


@dataclass(frozen=True)
class BuiltInStep:
    """One of our steps, as a function of the public Hit."""

    name: str

    def __call__(self, hit: Hit) -> object:
        return next(step for step in BUILT_IN if step.name == self.name).run(hit._state)


def _runner(step: Step) -> Run:
    return partial(run_hosted, step) if step.hosted else step.run


def _callable(step: HostStep) -> HostStep:
    if not callable(step):
        raise ScatheError(f"a step is a function of one hit, not {shown(step)}")
    return step
