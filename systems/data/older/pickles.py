"""A pickle names each class by its module. This keeps the names in older pickles pointing at something.

0.2.0 named every class as `scathe` exports it. 0.1.0 used the modules of that time.
"""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from scathe.systems.data import entries
from scathe.systems.data.older.creatures import PickledArm

_STEP_MODULES = "order", "armour", "attack", "durability", "health", "nature", "resistance", "spread", "status"
# Modules that a release had, and where their names are now.
MOVED = {
    "scathe.game.encounter.ai.pictures": __name__,
    "scathe.systems.binding": "scathe.systems.core.binding",
    "scathe.systems.dice": "scathe.systems.core.dice",
    "scathe.systems.events": "scathe.systems.log.events",
    "scathe.systems.explain": "scathe.systems.log.explanation",
    "scathe.systems.store": "scathe.systems.core.store",
    "scathe.systems.table": __name__,
    **{f"scathe.systems.steps.{name}": __name__ for name in _STEP_MODULES},
}
# The built-in steps of 0.1.0.
_FIRST_STEPS = (
    "to_hit roll reflection conduction metal nature doubling resistance psionic ward reduction armour corrosion age "
    "hit_points falling destruction death wounding waking healing inflicts ignite chill poison bleeding called_shot "
    "knockdown critical wear"
)
# The entries that 0.1.0 pickled by position: their module then, and their fields in its order.
_FIRST_ENTRIES = {
    "StatusEntry": (
        "settings",
        "also turns tick to_hit dodge guard save speed helpless sleep conducts living objects ends prevents",
    ),
    "PartEntry": ("settings", "faces connected to_hit dodge guard save speed"),
    "SuitEntry": ("gear", "kind covers magical durability flammability resistance"),
}


class _Kept:
    """Holds the state of a class that no longer exists, for `upgraded`."""

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Discarded:
    """Stands for an entry in the AI's cache, which a fight that 0.2.0 pickled holds and today's does not read."""

    def __new__(cls, *fields: object) -> "_Discarded":
        return super().__new__(cls)


Picture = _Keyed = _Discarded


def register(package: ModuleType, built_in_step: Callable[[str], object]) -> None:
    """Put the old names in place. `package` is `scathe`, once all of it is imported."""
    sys.modules.update((old, sys.modules[new]) for old, new in MOVED.items())
    globals().update({name: built_in_step(name) for name in _FIRST_STEPS.split()}, _blank=_Kept, Steps=_Kept)
    vars(package.components.weapon).update(Effect=package.Effect)
    vars(package.components.requests).update(Blow=package.QueuedHit)
    vars(package.systems.data.creature).update(Arm=PickledArm)
    for name, (module, fields) in _FIRST_ENTRIES.items():
        setattr(getattr(package.systems.data, module), name, _by_position(getattr(entries, name), fields.split()))


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """The state of a Combat as it is pickled today, from that of any release."""
    if not isinstance(state.get("table"), _Kept):
        return state
    (rules, steps, *rest), elapsed, carry, log, dropped = state.pop("table").state
    return state | {"context": ((rules, *rest), (steps.state, _FIRST_STEPS.split()), elapsed, carry, log, dropped)}


def _by_position(kind: type[Any], fields: list[str]) -> Callable[..., Any]:
    return lambda *values, **named: kind(**dict(zip(fields, values, strict=False)), **named)
