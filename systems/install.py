"""Adding the four systems to an esper world, and taking them out."""

import traceback

import esper

from scathe.components import ScatheError
from scathe.systems.core.store import ESPER_HAS_WORLDS
from scathe.systems.core.system import Clock, HasContext, System
from scathe.systems.pipeline import PIPELINE


def installed() -> list[System]:
    """The four systems in the current world, retired or not."""
    found = map(esper.get_processor, PIPELINE) if ESPER_HAS_WORLDS else ()
    return [system for system in found if isinstance(system, System)]


def install(combat: HasContext, clock: Clock, priority: int) -> None:
    if not ESPER_HAS_WORLDS:
        raise ScatheError("install needs esper 3.4 or later; with an older one, call combat.process() in each tick")
    systems, there = [kind(combat, clock) for kind in PIPELINE], installed()
    if not isinstance(priority, int | float) or priority != priority:
        raise ScatheError("a priority is a number; higher runs earlier")
    if [system.priority for system in there] == [priority] * len(systems):
        # They keep their places, so that this is safe while esper is going through its list.
        for old, new in zip(there, systems, strict=True):
            old.combat, old.clock, old.retired = combat, new.clock, False
        return
    for system in there:
        esper.remove_processor(type(system))
    # esper's sort is stable, so equal priorities stay together and in this order.
    for system in systems:
        system.world = esper.current_world
        esper.add_processor(system, priority)


def uninstall(combat: HasContext) -> None:
    if not installed():
        return
    loops = esper.process.__code__, esper.timed_process.__code__
    processing = any(frame.f_code in loops for frame, _ in traceback.walk_stack(None))
    for system in installed():
        if system.combat is combat:
            system.retired = True
            if not processing:
                esper.remove_processor(type(system))
