"""Which component holds hit points."""

import re
from dataclasses import dataclass
from functools import cache, partial
from numbers import Number
from types import MemberDescriptorType
from typing import Any

from scathe.components import Health, ScatheError
from scathe.components.decimals import Amount
from scathe.components.errors import shown
from scathe.components.limits import plain_number
from scathe.components.names import unknown

_HUGE = 10**300


@dataclass(frozen=True, slots=True)
class Binding:
    component: type[Any]
    hp: str
    max_hp: str | None
    # Whether writing hit points runs the game's code, which could do anything.
    has_setter: bool

    def read(self, vitals: Any, field: str) -> Amount:
        try:
            points: Amount = getattr(vitals, field)
        except AttributeError:
            fields = (name for name in dir(vitals) if not name.startswith("_"))
            raise unknown(f"field of {self.component.__name__}", field, fields) from None
        if type(points) is not int:
            points = plain_number(points)
        try:
            if -_HUGE < points < _HUGE:
                return points
        except TypeError:
            pass
        raise ScatheError(f"{self.component.__name__}.{field} must be a finite number, not {shown(points)}")

    def max_field(self, vitals: Any) -> str | None:
        if self.max_hp != "":
            return self.max_hp
        found = (name for name in _names_for_maximum(self.hp) if hasattr(vitals, name))
        return next((name for name in found if isinstance(getattr(vitals, name), Number)), None)

    def most(self, vitals: Any) -> Amount | None:
        field = self.max_field(vitals)
        return None if field is None else self.read(vitals, field)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(bind, hp=self.hp, max_hp=self.max_hp), (self.component,)


def bind(component: type[Any], *, hp: str = "hp", max_hp: str | None = "") -> Binding:
    """Use the game's own component for hit points: `Combat(health=bind(Stats, hp="hp", max_hp="max_hp"))`.

    Left out, `max_hp` is the field with a usual name, such as `max_hp` or `max`, if any. None means no maximum.
    """
    if not isinstance(component, type):
        raise ScatheError(f"bind takes the component's class, not {shown(component)}")
    if not isinstance(hp, str) or not isinstance(max_hp, str | None):
        raise ScatheError(f"hp and max_hp are names of fields of {component.__name__}, such as 'hp'")
    return Binding(component, hp, max_hp, _has_setter(component, hp))


@cache
def _names_for_maximum(hp: str) -> tuple[str, ...]:
    """What games call the maximum that goes with this field, best match first: `max_hp`, `maxHP`, `max` and so on."""
    subject = re.sub("(?i)^cur(rent|r)?_?|_?cur(rent)?$", "", hp) or hp  # `current_life` goes with `max_life`
    names: list[str] = []
    for word in (hp, subject, subject.lower(), "hp", "health", "hit_points", "hitpoints"):
        camel = word[:1].upper() + word[1:]
        names += f"max_{word}", f"{word}_max", f"max{word}", f"maximum_{word}", f"{word}max"
        names += f"max{camel}", f"max{word.upper()}", f"Max{camel}", f"{word}Max", f"MAX_{word.upper()}"
    return tuple(dict.fromkeys([*names, "max", "maximum"]))


def _has_setter(kind: type[Any], field: str) -> bool:
    attribute = getattr(kind, field, None)
    if hasattr(attribute, "__set__") and not isinstance(attribute, MemberDescriptorType):
        return True
    return any("__setattr__" in vars(base) for base in kind.__mro__ if base not in Health.__mro__)


OWN_HEALTH = bind(Health, hp="hp", max_hp="max_hp")
