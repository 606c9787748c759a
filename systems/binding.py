"""Which component holds hit points."""

from dataclasses import dataclass
from typing import Any

from scathe.components import Health, ScatheError
from scathe.components.errors import shown
from scathe.components.names import unknown

Points = int | float
_HUGE = 10**300


@dataclass(frozen=True, slots=True)
class Binding:
    component: type[Any]
    hp: str
    max_hp: str | None

    def read(self, vitals: Any, field: str) -> Points:
        try:
            points: Points = getattr(vitals, field)
        except AttributeError:
            fields = (name for name in dir(vitals) if not name.startswith("_"))
            raise unknown(f"field of {self.component.__name__}", field, fields) from None
        try:
            if -_HUGE < points < _HUGE:
                return points
        except TypeError:
            pass
        raise ScatheError(f"{self.component.__name__}.{field} must be a finite number, not {shown(points)}")

    def most(self, vitals: Any) -> Points | None:
        return None if self.max_hp is None else self.read(vitals, self.max_hp)


def bind(component: type[Any], *, hp: str = "hp", max_hp: str | None = None) -> Binding:
    """Use the host's own component for hit points: `Combat(health=bind(Stats, hp="hp", max_hp="max_hp"))`."""
    if not isinstance(component, type):
        raise ScatheError(f"bind takes the component's class, not {shown(component)}")
    if not isinstance(hp, str) or not isinstance(max_hp, str | None):
        raise ScatheError(f"hp and max_hp are names of fields of {component.__name__}, such as 'hp'")
    return Binding(component, hp, max_hp)


OWN_HEALTH = bind(Health, hp="hp", max_hp="max_hp")
