"""Running a game's own step, which may have changed anything by the time that it returns."""

from typing import Any

from scathe.components import ScatheError
from scathe.components.decimals import Amount
from scathe.systems.core.act_state import OBJECT_WITH_HP, look
from scathe.systems.core.context import Context
from scathe.systems.core.hit import Hit
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.resolver import fizzle
from scathe.systems.core.step import Step
from scathe.systems.log.explanation import HP


def run_hosted(step: Step, hit: HitState) -> bool:
    ctx, name = hit.ctx, step.name
    world, known, before, held = ctx.store.world_key, hit.hp, _hit_points(hit), _held_back(ctx)
    hit.step = name
    step.run(Hit(hit))
    if ctx.store.world_key != world:
        raise ScatheError(f"the step {name!r} switched worlds; do that in a callback, after the hit")
    if any(entity in ctx.hp and ctx.health.read(vitals, ctx.health.hp) != hp for entity, vitals, hp in held):
        raise ScatheError(f"the step {name!r} set hit points that have a setter; do that before hit_points")
    if hit.hp != known:
        before = hit.hp  # it called a built-in step, which has accounted for that much
    if before is not None and (after := _hit_points(hit)) is not None and after != before:
        hit.notes.append((f"{name}.set_by_step", HP, before, after))
        if hit.hp_before is not None:
            hit.lose_more(before - after)
    hit.step, hit.source = "", ctx.holds(hit.source)
    if not hit.over and not look(hit):
        hit.over = True
        if hit.hp_before is None:
            fizzle(hit, "target.gone")
    return hit.over


def _hit_points(hit: HitState) -> Amount | None:
    counted = hit.body <= OBJECT_WITH_HP and hit.ctx.exists(hit.target)
    return hit.ctx.hit_points(hit.target) if counted else None


def _held_back(ctx: Context) -> list[tuple[int, Any, Amount]]:
    """Health components with a setter, which is not called until the commit, and the old hit points in each."""
    health = ctx.health
    if not ctx.hp or not health.has_setter:
        return []
    found = ((entity, ctx.get(entity, health.component)) for entity in ctx.hp if ctx.exists(entity))
    return [(entity, vitals, health.read(vitals, health.hp)) for entity, vitals in found if vitals is not None]
