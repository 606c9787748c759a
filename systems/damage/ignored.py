"""Saying so when a fighter has a number that this rulebook does not use."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from scathe.components import Flammable, Reflective, Ward
from scathe.systems.core.defence import defence_of
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import SPELL, TICK, Plan, Run

# Each rule that reads a number, with that number's name and how to find it in a hit.
Check = tuple[str, str, Callable[[HitState], object]]


def notes_of_ignored(plan: Plan) -> list[Run]:
    """The step that explains them, or no step if this kind of hit can meet none."""
    checks = [check for check in _checks(plan) if not getattr(plan.on, check[0])]
    return [partial(_note_ignored, checks)] if checks and not plan.flags & TICK else []


def _note_ignored(checks: list[Check], hit: HitState) -> None:
    for rule, name, find in checks:
        if value := find(hit):
            hit.note(f"{rule}.ignored", rule, f"{name} {value}".strip())


def _checks(plan: Plan) -> Iterator[Check]:
    types, parts = [share.type.entry for share in plan.shares], plan.damage.parts
    listed = {rule for entry in types for rule in entry.rules}
    if any(entry.physical for entry in types):
        yield "reduction", "reduction", _reduction
    if "ignite" in listed:
        yield "ignite", "flammable", partial(_of_target, Flammable, "rating")
    if "reflection" in listed:
        yield "reflection", "reflective", partial(_of_target, Reflective, "percent")
    if plan.flags & SPELL:
        yield "ward", "ward", partial(_of_target, Ward, "level")
    for rule, field in (("knockdown", "knockdown"), ("critical", "critical_face"), ("weapon_size", "call")):
        yield rule, field, partial(_of_weapon, field)
    for rule, name, written in (
        ("intensity", "", any(part.intense for part in parts) and "intense"),
        ("counts_as", "as", next((part.counts_as for part in parts if part.counts_as), "")),
        ("chaining", "", any(term.chains for part in parts for term in part.dice.terms) and "!"),
        ("poison", "for", next((part.turns for part in parts if part.turns and not part.inflicts), 0)),
    ):
        if written:
            yield rule, name, partial(_as_written, written)


def _reduction(hit: HitState) -> object:
    return defence_of(hit).reduction + sum(one.numbers.reduction for one in hit.held)


def _of_target(kind: type[Any], field: str, hit: HitState) -> object:
    return getattr(hit.ctx.get(hit.target, kind), field, None)


def _of_weapon(field: str, hit: HitState) -> object:
    return getattr(hit.weapon, field, None)


def _as_written(value: object, hit: HitState) -> object:
    return value
