"""Components that are on an entity exactly while they apply. Times are microseconds left, never deadlines."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from scathe.components.damage import Damage, as_damage
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import several, signed, whole
from scathe.components.names import KindName, PartName, StatusName, tidy
from scathe.components.resistance import Resistance, as_resistance

MICROS = 1_000_000
Mark = Literal["plain", "broken", "bleeding"]


@dataclass(frozen=True, slots=True)
class Identity:
    """Kept on an entity and beside each reference to it, so that a reused id is not taken for it."""

    token: int = field(default_factory=lambda: secrets.randbits(60), compare=False, repr=False)


class Timer(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Time left, time to the next tick, and who is credited. Leave the times out for the rulebook's."""

    left: int | None = None
    tick_in: int = 0
    source: int | None = None
    identity: Identity | None = None

    def __post_init__(self) -> None:
        if self.left is not None:
            self.left = whole(self.left, "the time left", 0, 10**21)
        self.tick_in = whole(self.tick_in, "the time to a tick", 0, 10**21)


class Burning(Timer, kw_only=True):
    # Time alight so far, by which it wears things down.
    alight: int = 0


class Chilled(Timer):
    level: int = 1

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.level = whole(self.level, "a level of chill", 1)


class Condition(Timer):
    """A status defined in the rulebook. With no time left set, it lasts until cured."""

    name: StatusName
    damage: Damage | None = None

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.name = tidy(self.name, "status")
        if self.damage is not None:
            self.damage = as_damage(self.damage)


class Conditions(Struct, forbid_unknown_fields=True):
    active: list[Condition] = []

    def __post_init__(self) -> None:
        if self.active != []:
            self.active = list(several(self.active, Condition, "conditions", "[Condition('prone')]"))

    def __contains__(self, name: str) -> bool:
        return any(condition.name == tidy(name) for condition in self.active)


class Injury(Timer):
    """One level of harm to a body part."""

    part: PartName
    mark: Mark = "plain"

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.part = tidy(self.part, "body part")
        if self.mark not in ("plain", "broken", "bleeding"):
            raise ScatheError(f"an injury is plain, broken or bleeding, not {shown(self.mark)}")


class Wound(Struct, forbid_unknown_fields=True):
    injuries: list[Injury] = []

    def __post_init__(self) -> None:
        if not isinstance(self.injuries, list) or not all(isinstance(one, Injury) for one in self.injuries):
            raise ScatheError(f"a Wound holds a list such as [Injury('left arm')], not {shown(self.injuries)}")

    def level(self, part: str) -> int:
        name = tidy(part, "body part")
        return sum(injury.part == name for injury in self.injuries)


class Modifier(Timer, kw_only=True):
    """A keyed bonus or penalty. `speed` is in percentage points."""

    name: str
    resistance: Resistance | None = None
    to_hit: int = 0
    damage: int = 0
    dodge: int = 0
    guard: int = 0
    save: int = 0
    speed: int = 0
    helpless: bool = False

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.name = tidy(self.name, "key")
        for name in ("to_hit", "damage", "dodge", "guard", "save", "speed"):
            setattr(self, name, signed(getattr(self, name), name))
        self.resistance = as_resistance(self.resistance)


class Modifiers(Struct, forbid_unknown_fields=True):
    active: list[Modifier] = []

    def __post_init__(self) -> None:
        if self.active != []:
            self.active = list(several(self.active, Modifier, "modifiers", "[Modifier(name='blessed', to_hit=1)]"))


class Dying(Timer):
    """Unconscious at 0 hit points."""


class Dead(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """`elapsed` counts the time dead, for as long as resurrection cares."""

    destroyed: bool = False
    elapsed: int = 0


class Repairing(Timer, kw_only=True):
    """On the repairer. `source` is whose gear is being mended."""

    kinds: tuple[KindName, ...] = ()
