"""The four stages of a tick as esper processors."""

from typing import TYPE_CHECKING, Any

import esper

from scathe.components import ScatheError
from scathe.components.limits import MAX_SECONDS, number
from scathe.components.names import choose
from scathe.components.statuses import MICROS
from scathe.systems import clock, tick

if TYPE_CHECKING:
    from scathe.systems.combat import Combat

CLOCKS = ("turn", "dt", "manual")


class _System(esper.Processor):
    """Takes whatever arguments the host passes to `esper.process`."""

    def __init__(self, combat: "Combat", clock: str = "turn") -> None:
        self.combat = combat
        self.clock = clock if clock in CLOCKS else choose("clock", clock, CLOCKS)
        # Set by `install`. If a callback switches worlds, esper still calls the rest of the old world's processors.
        self.world: object = None

    def process(self, *args: Any, **kwargs: Any) -> None:
        if self.world is None or self.world == esper.current_world:
            self.run(self._time(args, kwargs))
        else:
            tick.conclude(self.combat.table)

    def run(self, time: float) -> None:
        raise NotImplementedError

    def _time(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> float:
        if self.clock != "dt":
            return self.combat.table.turn if self.clock == "turn" else 0
        if not args and "dt" not in kwargs:
            raise ScatheError("with clock='dt', pass the seconds that have gone by: esper.process(dt)")
        return number(args[0] if args else kwargs["dt"], "dt, in seconds,", MAX_SECONDS) * MICROS


class AttackSystem(_System):
    """Rolls each Attack, in order of entity id, and the dice of everything queued."""

    def run(self, time: float) -> None:
        table = self.combat.table
        if time and not table.busy:
            table.feed.age(round(time), table.turn, None)
        tick.held(table, tick.attack_stage)


class DamageSystem(_System):
    """Takes each Incoming hit through defences to hit points."""

    def run(self, time: float) -> None:
        tick.held(self.combat.table, tick.damage_stage)


class StatusSystem(_System):
    """Lets time pass, then starts the statuses of this tick's hits."""

    def run(self, time: float) -> None:
        table = self.combat.table
        tick.held(table, lambda table: tick.status_stage(table, clock.rounded(table, time, None) if time else 0))


class DurabilitySystem(_System):
    """Wears things down and finishes repairs. Callbacks run after it."""

    def run(self, time: float) -> None:
        tick.held(self.combat.table, tick.durability_stage)
        tick.conclude(self.combat.table)


SYSTEMS = (AttackSystem, DamageSystem, StatusSystem, DurabilitySystem)


def install(combat: "Combat", clock: str, priority: int) -> None:
    systems = [kind(combat, clock) for kind in SYSTEMS]
    if not isinstance(priority, int | float) or priority != priority:
        raise ScatheError("a priority is a number; higher runs earlier")
    there = [esper.get_processor(kind) for kind in SYSTEMS]
    same = combat, systems[0].clock, priority
    if all(isinstance(one, _System) and (one.combat, one.clock, one.priority) == same for one in there):
        return
    uninstall(None)
    # esper's sort is stable, so equal priorities stay together and in this order.
    for system in systems:
        system.world = esper.current_world
        esper.add_processor(system, priority)


def uninstall(combat: "Combat | None") -> None:
    for kind in SYSTEMS:
        there = esper.get_processor(kind)
        if isinstance(there, _System) and combat in (None, there.combat):
            esper.remove_processor(kind)
