"""The whole order of a hit, and how a host changes it."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from scathe.components import Damage, ScatheError
from scathe.components.errors import shown
from scathe.components.names import find, tidy
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.pickling import check_picklable
from scathe.systems.plan import AIMED, ATTACK, FALL, FINE, PASSED, SPELL, STAGES, STATUS_STAGE, TICK, Plan, Run
from scathe.systems.resolver import followers
from scathe.systems.steps import armour, attack, durability, health, nature, resistance, spread, status
from scathe.systems.steps.hosted import hosted

_MOST_PLANS = 4096


class Step(Struct, frozen=True):
    """`reach` says whether a kind of hit needs the step at all, and `ticks` whether a status's tick runs it."""

    name: str
    stage: str
    run: Run
    reach: Callable[[Plan], object] | None = None
    ticks: bool = False
    hosted: bool = False


def _any_type(plan: Plan, test: Callable[[Any], object]) -> bool:
    return any(test(share.type.entry) for share in plan.shares)


def _odd_natured(plan: Plan) -> bool:
    picky = not plan.rules.isdisjoint((*nature.LIVING_ONLY, "age", "polarity", "acid"))
    return picky or _any_type(plan, lambda entry: not entry.physical and not entry.harms_objects)


def _may_double(plan: Plan) -> object:
    critical = _any_type(plan, lambda entry: any(effect.doubles for effect in entry.critical))
    return critical or plan.sort & FINE or plan.rules & {"polarity", "corrosion"}


def _may_inflict(plan: Plan) -> bool:
    listed = any(share.part.inflicts for share in plan.shares) or _any_type(plan, lambda entry: entry.effects)
    return listed or "psionic" in plan.rules


def _first(rule: str) -> Callable[[Plan], object]:
    """A type's rule that works on the target struck only."""
    return lambda plan: rule in plan.rules and not plan.sort & PASSED


def _typed(rule: str) -> Callable[[Plan], object]:
    return lambda plan: rule in plan.rules


BUILT_IN: tuple[Step, ...] = (
    Step("to_hit", "attack", attack.to_hit, lambda plan: plan.sort & ATTACK),
    Step("roll", "attack", attack.roll, ticks=True),
    Step("reflection", "damage", spread.reflection, _first("reflection")),
    Step("conduction", "damage", spread.conduction, _first("conduction")),
    Step("metal", "damage", spread.metal, _first("metal")),
    Step("nature", "damage", nature.nature, _odd_natured, ticks=True),
    Step("doubling", "damage", nature.doubling, _may_double, ticks=True),
    Step("resistance", "damage", resistance.resistance, ticks=True),
    Step("psionic", "damage", resistance.psionic, _typed("psionic")),
    Step("ward", "damage", resistance.ward, lambda plan: plan.on.ward and plan.sort & SPELL),
    Step("reduction", "damage", resistance.reduction, lambda plan: plan.on.reduction and plan.physical),
    Step("armour", "damage", armour.armour),
    Step("corrosion", "damage", armour.corrosion, _typed("corrosion")),
    Step("age", "damage", nature.age, _typed("age"), ticks=True),
    Step("hit_points", "damage", health.hit_points, ticks=True),
    Step("falling", "damage", health.falling, lambda plan: plan.sort & FALL),
    Step("destruction", "damage", health.destruction, lambda plan: plan.on.destruction),
    Step("death", "damage", health.death, ticks=True),
    Step("wounding", "damage", health.wounding, lambda plan: plan.on.wounding),
    Step("waking", "damage", health.waking, lambda plan: not plan.on.sleep, ticks=True),
    Step("healing", "damage", health.healing, lambda plan: plan.rules & {"life", "polarity"}, ticks=True),
    Step("inflicts", "status", status.inflicts, _may_inflict),
    Step("ignite", "status", status.ignite, _typed("ignite")),
    Step("chill", "status", status.chill, _typed("chill")),
    Step("poison", "status", status.poison, lambda plan: any(roll.lingers for roll in plan.rolls)),
    Step("bleeding", "status", status.bleeding, _typed("bleeding")),
    Step("called_shot", "status", status.called_shot, lambda plan: plan.sort & AIMED),
    Step("knockdown", "status", status.knockdown, lambda plan: plan.on.knockdown and plan.sort & FINE),
    Step("critical", "status", status.critical, lambda plan: plan.on.critical),
    Step("wear", "durability", durability.wear, ticks=True),
)


class Steps:
    """The named steps of one Combat. Iterating gives their names, in order."""

    def __init__(self) -> None:
        self._steps = BUILT_IN
        self._rules: Rulebook
        self.plans: dict[tuple[str, int], Plan] = {}

    def __iter__(self) -> Iterator[str]:
        return (step.name for step in self._steps)

    def __getitem__(self, name: str) -> Run:
        """A step's function, for a replacement that wants to call it."""
        return self._steps[self._place(name)].run

    @property
    def host_ticks(self) -> bool:
        """Whether a host's step runs when a status ticks."""
        return any(step.hosted and step.ticks for step in self._steps)

    def insert(
        self, name: str, step: Run, *, before: str | None = None, after: str | None = None, ticks: bool = False
    ) -> None:
        """Add a step, in the stage of its neighbour. With `ticks` it also runs when a status ticks."""
        neighbour = after if before is None else before
        if neighbour is None or (before is not None and after is not None):
            raise ScatheError(f"say where the step {shown(name)} goes, with either before= or after=")
        if not tidy(name, "step") or tidy(name) in map(tidy, self):
            raise ScatheError(f"a step needs a name of its own, and {shown(name)} is not one")
        place = self._place(neighbour)
        new = Step(name.strip(), self._steps[place].stage, _callable(step), ticks=ticks, hosted=True)
        place += before is None
        self._rearrange((*self._steps[:place], new, *self._steps[place:]))

    def replace(self, name: str, step: Run) -> None:
        """The new step runs on the hits that the old one ran on."""
        old = self._steps[self._place(name)]
        new = Step(old.name, old.stage, _callable(step), old.reach, old.ticks, hosted=True)
        self._rearrange(tuple(new if one is old else one for one in self._steps))

    def remove(self, name: str) -> None:
        place = self._place(name)
        self._rearrange(self._steps[:place] + self._steps[place + 1 :])

    def use(self, rules: Rulebook) -> None:
        self._rules = rules
        self._rearrange(self._steps)

    def plan(self, damage: Damage, sort: int) -> Plan:
        plan = self.plans.get((damage.text, sort))
        if plan is None:
            if len(self.plans) >= _MOST_PLANS:
                self.plans.clear()
            plan = self.plans[damage.text, sort] = self._prepare(Plan(self._rules, Damage.of(damage.parts), sort))
        return plan

    def without(self, plan: Plan, name: str) -> Plan:
        """The same plan, less a step that has failed."""
        return self._prepare(Plan(self._rules, plan.damage, plan.sort), plan.skipped | {name})

    def _prepare(self, plan: Plan, skipped: frozenset[str] = frozenset()) -> Plan:
        steps = [
            step
            for step in self._steps
            if (step.ticks or not plan.sort & TICK) and (not step.reach or step.reach(plan))
            if step.name not in skipped
        ]
        plan.skipped = skipped
        plan.hosted = any(step.hosted for step in steps)
        settings = self._rules.settings
        if not plan.hosted and settings.armour.works_as != "band":
            plan.attack_cuts = settings.to_hit.always_misses + 1, plan.crits_from, settings.to_hit.always_hits
        passes_on = not plan.sort & PASSED and (plan.hosted or plan.rules & {"reflection", "conduction"})
        stages = []
        for number, stage in enumerate(STAGES):
            runs = [hosted(step.name, step.run) if step.hosted else step.run for step in steps if step.stage == stage]
            if plan.hosted and number >= STATUS_STAGE:
                runs.append(status.start_waiting)
            if passes_on and number:
                runs.append(followers(number))
            stages.append(tuple(runs))
        plan.stages = tuple(stages)
        plan.steps = sum(plan.stages, ())
        return plan

    def _place(self, name: str) -> int:
        return find("step", name, {tidy(step.name): place for place, step in enumerate(self._steps)})

    def _rearrange(self, steps: tuple[Step, ...]) -> None:
        self._steps = steps
        # Every Combat with the usual steps shares its rulebook's plans.
        self.plans = self._rules.plans if steps is BUILT_IN else {}

    def __deepcopy__(self, memo: dict[int, Any]) -> "Steps":
        """A step that is a method goes with the copy of its owner."""
        twin = memo[id(self)] = Steps()
        twin.__setstate__(copy.deepcopy(self._stored(), memo))
        return twin

    def __getstate__(self) -> list[Any]:
        for step in self._steps:
            if step.hosted:
                check_picklable(step.run, f"the step {step.name!r}")
        return self._stored()

    def _stored(self) -> list[Any]:
        """A built-in step is stored by name, and a host's by its function."""
        return [(s.name, s.stage, s.run if s.hosted else None, s.ticks, s.reach is not None) for s in self._steps]

    def __setstate__(self, stored: list[Any]) -> None:
        usual = {step.name: step for step in BUILT_IN}
        steps = tuple(
            usual[name] if run is None else Step(name, stage, run, usual[name].reach if picky else None, ticks, True)
            for name, stage, run, ticks, picky in stored
        )
        self._steps = BUILT_IN if steps == BUILT_IN else steps


def _callable(step: Run) -> Run:
    if not callable(step):
        raise ScatheError(f"a step is a function of one hit, not {shown(step)}")
    return step
