"""Components that are on an entity exactly while they apply. Times are microseconds left, never deadlines."""

import copy
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self

from scathe.components.base import Component
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.decimals import amount, signed_amount
from scathe.components.effect import Trigger
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import as_entity, several, signed, whole
from scathe.components.names import KindName, PartName, StatusName, tidy
from scathe.components.resistance import Resistance, as_resistance

MICROS = 1_000_000
Mark = Literal["plain", "broken", "bleeding"]


@dataclass(frozen=True, slots=True)
class Identity:
    """Kept on an entity and beside each reference to it, so that a reused id is not taken for it."""

    token: int = field(default_factory=lambda: secrets.randbits(60), compare=False, repr=False)


class Timer(Component, kw_only=True, omit_defaults=True):
    """The time left, the time to the next tick, and who is credited. Leave the times out for the rulebook's."""

    left: int | None = None
    tick_in: int = 0
    source: int | None = None
    identity: Identity | None = None
    # How much of its `absorbs` is used up.
    absorbed: int | float = 0

    def __post_init__(self) -> None:
        if self.left is not None:
            self.left = whole(self.left, "the time left", 0, 10**21)
        self.tick_in = whole(self.tick_in, "the time to a tick", 0, 10**21)
        if self.source is not None:
            self.source = as_entity(self.source)

    @property
    def timers(self) -> Sequence[Self]:
        """Every component that time acts on lists its timers. A timer that is a component lists itself."""
        return (self,)

    def without(self, ended: Sequence["Timer"]) -> None:
        """The component that is left once these of its timers have ended, or None if nothing is."""


class Burning(Timer, kw_only=True):
    name: ClassVar[str] = "burning"
    stacks: ClassVar[int] = 1
    damage: ClassVar[None] = None
    # Time alight so far, by which it wears things down.
    alight: int = 0


class Chilled(Timer):
    name: ClassVar[str] = "chilled"
    damage: ClassVar[None] = None
    level: int = 1

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.level = whole(self.level, "a level of chill", 1)

    @property
    def stacks(self) -> int:
        return self.level

    @stacks.setter
    def stacks(self, stacks: int) -> None:
        self.level = stacks


class Condition(Timer):
    """A status defined in the rulebook. With no time left set, it lasts until cured. `damage` replaces its tick."""

    name: StatusName
    damage: Converted[Damage | None, DamageLike] = default(None)
    stacks: int = 1

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.name, self.stacks = tidy(self.name, "status"), whole(self.stacks, "stacks", 1)
        if self.damage is not None:
            self.damage = as_damage(self.damage)


class Injury(Timer):
    """One level of harm to a body part. While it bleeds, it is also a timer of the status `bleeding`."""

    name: ClassVar[str] = "bleeding"
    stacks: ClassVar[int] = 1
    damage: ClassVar[None] = None
    part: PartName
    mark: Mark = "plain"

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.part = tidy(self.part, "body part")
        if self.mark not in ("plain", "broken", "bleeding"):
            raise ScatheError(f"an injury is plain, broken or bleeding, not {shown(self.mark)}")


class Modifier(Timer, kw_only=True):
    """A keyed bonus or penalty. `speed` is in percentage points, and `damage` is a number or written damage."""

    name: str
    resistance: Converted[Resistance | None, Mapping[str, int]] = default(None)
    to_hit: int = 0
    damage: int | float | str = 0
    dodge: int = 0
    guard: int = 0
    save: int = 0
    speed: int = 0
    helpless: bool = False
    damage_percent: int = 0
    reduction: int | float = 0
    absorbs: int | float = 0
    advantage: int = 0
    exposed: int = 0

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.name, self.helpless = tidy(self.name, "key"), bool(self.helpless)
        for name in ("to_hit", "dodge", "guard", "save", "speed", "damage_percent"):
            setattr(self, name, signed(getattr(self, name), name))
        for name in ("advantage", "exposed"):
            setattr(self, name, whole(getattr(self, name), name, -1, 1))
        written = isinstance(self.damage, str | Damage)
        self.damage = as_damage(self.damage).text if written else signed_amount(self.damage, "damage")
        self.reduction, self.absorbs = signed_amount(self.reduction, "reduction"), amount(self.absorbs, "absorbs")
        self.resistance = as_resistance(self.resistance)

    # The numbers that the engine makes for a rule or a status have more to them than a game's.

    @property
    def rule(self) -> str:
        return ""

    @property
    def rooted(self) -> bool:
        return False

    @property
    def bypassed_by(self) -> tuple[str, ...]:
        return ()

    @property
    def triggers(self) -> tuple[tuple[str, Trigger], ...]:
        return ()


class Conditions(Component):
    active: list[Condition] = []

    def __post_init__(self) -> None:
        self.active = list(several(self.active, Condition, "conditions", "[Condition('prone')]"))

    def __contains__(self, name: str) -> bool:
        return any(condition.name == tidy(name) for condition in self.active)

    @property
    def timers(self) -> Sequence[Condition]:
        return self.active

    def without(self, ended: Sequence[Timer]) -> "Conditions | None":
        return Conditions(kept) if (kept := [one for one in self.active if not among(one, ended)]) else None

    def __copy__(self) -> "Conditions":
        return Conditions(list(map(copy.copy, self.active)))


class Modifiers(Component):
    active: list[Modifier] = []

    def __post_init__(self) -> None:
        self.active = list(several(self.active, Modifier, "modifiers", "[Modifier(name='blessed', to_hit=1)]"))

    @property
    def timers(self) -> Sequence[Modifier]:
        return [one for one in self.active if one.left is not None]

    def without(self, ended: Sequence[Timer]) -> "Modifiers | None":
        return Modifiers(kept) if (kept := [one for one in self.active if not among(one, ended)]) else None

    def __copy__(self) -> "Modifiers":
        return Modifiers(list(map(copy.copy, self.active)))


class Wound(Component):
    injuries: list[Injury] = []

    def __post_init__(self) -> None:
        self.injuries = list(several(self.injuries, Injury, "a Wound's injuries", "[Injury('left arm')]"))

    def level(self, part: str) -> int:
        name = tidy(part, "body part")
        return sum(injury.part == name for injury in self.injuries)

    @property
    def timers(self) -> Sequence[Injury]:
        return [one for one in self.injuries if one.mark == "bleeding"]

    def without(self, ended: Sequence[Timer]) -> "Wound":
        """An injury stays when its bleeding ends."""
        return Wound([Injury(one.part) if among(one, ended) else one for one in self.injuries])

    def __copy__(self) -> "Wound":
        return Wound(list(map(copy.copy, self.injuries)))


class Dying(Timer):
    """Unconscious at 0 hit points."""


class Dead(Component, kw_only=True, omit_defaults=True):
    """`elapsed` counts the time dead, for as long as resurrection cares."""

    destroyed: bool = False
    elapsed: int = 0

    def __post_init__(self) -> None:
        self.destroyed = bool(self.destroyed)


class Repairing(Timer, kw_only=True):
    """On the repairer. `source` is whose gear is being mended."""

    kinds: tuple[KindName, ...] = ()


# The timer of a status in the rulebook, whichever component it is kept in.
StatusTimer = Burning | Chilled | Condition | Injury


def among(thing: object, others: Sequence[object]) -> bool:
    """Like `in`, but by identity, since two timers or two pieces of armour can be equal."""
    return id(thing) in map(id, others)
