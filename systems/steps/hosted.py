"""Running a host's step, which may have changed anything by the time that it returns."""

from typing import Any

from scathe.components import ScatheError
from scathe.systems.act import OBJECT_WITH_HP, look
from scathe.systems.core.binding import Points
from scathe.systems.core.explanation import HP, SAID
from scathe.systems.hit import Hit
from scathe.systems.plan import Run
from scathe.systems.resolver import fizzle
from scathe.systems.table import Table


def hosted(name: str, step: Run) -> Run:
    def run(hit: Hit) -> bool:
        table = hit.table
        world, known, before, held = table.store.world, hit.hp, _hit_points(hit), _held_back(table)
        hit.step = name
        step(hit)
        if table.store.world != world:
            raise ScatheError(f"the step {name!r} switched worlds; do that in a callback, after the hit")
        if any(entity in table.hp and table.health.read(vitals, table.health.hp) != hp for entity, vitals, hp in held):
            raise ScatheError(f"the step {name!r} set hit points that have a setter; do that before hit_points")
        if hit.hp != known:
            before = hit.hp  # it called a built-in step, which has accounted for that much
        if before is not None and (after := _hit_points(hit)) is not None and after != before:
            hit.notes.append((SAID, HP, before, after, name, "set by the step"))
            if hit.hp_before is not None:
                hit.lose_more(before - after)
        hit.step, hit.source = "", table.holds(hit.source)
        if not hit.over and not look(hit):
            hit.over = True
            if hit.hp_before is None:
                fizzle(hit, "the target is gone")
        return hit.over

    return run


def _hit_points(hit: Hit) -> Points | None:
    counted = hit.body <= OBJECT_WITH_HP and hit.table.exists(hit.target)
    return hit.table.hit_points(hit.target) if counted else None


def _held_back(table: Table) -> list[tuple[int, Any, Points]]:
    """Components whose setter has yet to be given this hit's result, with the hit points that they still show."""
    health = table.health
    if not table.hp or not health.has_setter:
        return []
    found = ((entity, table.get(entity, health.component)) for entity in table.hp if table.exists(entity))
    return [(entity, vitals, health.read(vitals, health.hp)) for entity, vitals in found if vitals is not None]
