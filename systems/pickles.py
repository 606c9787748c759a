"""Pickles name only what `scathe` exports. Those that name modules from before that rule open through MOVED."""

import io
import pickle
import sys
from types import ModuleType
from typing import Any

from scathe.components import ScatheError
from scathe.systems.core.snapshot import is_engine
from scathe.systems.steps import BuiltInStep

_STEP_MODULES = "order", "armour", "attack", "durability", "health", "nature", "resistance", "spread", "status"
# Modules that have moved, and where their names are now.
MOVED = {
    "scathe.systems.binding": "scathe.systems.core.binding",
    "scathe.systems.dice": "scathe.systems.core.dice",
    "scathe.systems.events": "scathe.systems.core.events",
    "scathe.systems.explain": "scathe.systems.core.explanation",
    "scathe.systems.store": "scathe.systems.core.store",
    "scathe.systems.table": __name__,
    **{f"scathe.systems.steps.{name}": __name__ for name in _STEP_MODULES},
}
# The built-in steps that those pickles could know of.
_FIRST_STEPS = (
    "to_hit roll reflection conduction metal nature doubling resistance psionic ward reduction armour corrosion age "
    "hit_points falling destruction death wounding waking healing inflicts ignite chill poison bleeding called_shot "
    "knockdown critical wear"
)


class _Kept:
    """Holds the state of a class that no longer exists, for `upgraded`."""

    def __setstate__(self, state: Any) -> None:
        self.state = state


def publish(package: ModuleType) -> None:
    """Give each exported name the package's own as its module, and register the old modules."""
    for name in package.__all__:
        getattr(package, name).__module__ = package.__name__
    sys.modules.update((old, sys.modules[new]) for old, new in MOVED.items())
    vars(sys.modules[__name__]).update(
        {name: BuiltInStep(name) for name in _FIRST_STEPS.split()}, _blank=_Kept, Steps=_Kept
    )
    vars(package.components.weapon).update(Effect=package.Effect)
    vars(package.components.requests).update(Blow=package.QueuedHit)


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """The state of a Combat as it is pickled today, from that of any release."""
    if not isinstance(state.get("table"), _Kept):
        return state
    (rules, steps, *rest), elapsed, carry, log, dropped = state.pop("table").state
    return state | {"context": ((rules, *rest), (steps.state, _FIRST_STEPS.split()), elapsed, carry, log, dropped)}


def check_picklable(function: object, what: str) -> None:
    """Name the game's function that would keep a Combat from being pickled."""
    try:
        _Trial(io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(function)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ScatheError(f"{what} cannot be pickled; define it at the top level of a module ({error})") from error


class _Trial(pickle.Pickler):
    """Leaves any Combat out, since a method's owner may hold the one that is being pickled."""

    def reducer_override(self, thing: object) -> Any:
        return (int, ()) if is_engine(getattr(thing, "__dict__", {}).get("context")) else NotImplemented
