"""Components that are on an entity exactly while they apply. Times are microseconds left, never deadlines."""

import copy
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from operator import is_
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from scathe.components.base import Component
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import as_entity, several, whole
from scathe.components.names import KindName, PartName, StatusName, tidy
from scathe.components.numbers import Numbers, check_numbers, varying, with_numbers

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
    # True if the holder gained it during its own turn. It then does not count down until that turn has ended.
    fresh: bool = False
    # What its number `max_hp` came to when it started.
    grown: int | float | None = None
    # The values that its formulas read from `giver`, as they were when it was given.
    giver: dict[str, int | float] | None = None
    # What its `absorbs` came to, if that is dice or a formula.
    shield: int | float | None = None
    # The charges that it has left, once one has been spent.
    charges: int | None = None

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


if TYPE_CHECKING:

    class _TimerWithNumbers(Timer, Numbers): ...

else:
    _TimerWithNumbers = with_numbers(Timer)


class Modifier(_TimerWithNumbers, kw_only=True):
    """A bonus or a penalty under a key, with any of the Numbers."""

    name: str
    # The numbers that are formulas. It is worked out when the modifier is made.
    varying: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        Timer.__post_init__(self)
        self.name = tidy(self.name, "key")
        check_numbers(self)
        self.varying = varying(self)

    @property
    def rule(self) -> str:
        """The rule that an explanation credits. A game's modifier has none."""
        return ""


class Conditions(Component):
    active: list[Condition] = []

    def __post_init__(self) -> None:
        self.active = list(several(self.active, Condition, "conditions", "[Condition('prone')]"))

    def __contains__(self, name: str) -> bool:
        return any(condition.name == tidy(name) for condition in self.active)

    @property
    def timers(self) -> list[Condition]:
        return self.active

    contents = timers

    def without(self, ended: Sequence[Timer]) -> "Conditions | None":
        return Conditions(kept) if (kept := [one for one in self.active if not among(one, ended)]) else None

    def __copy__(self) -> "Conditions":
        return Conditions(list(map(copy.copy, self.active)))


class Modifiers(Component):
    active: list[Modifier] = []

    def __post_init__(self) -> None:
        self.active = list(several(self.active, Modifier, "modifiers", "[Modifier(name='blessed', to_hit=1)]"))

    @property
    def contents(self) -> list[Modifier]:
        return self.active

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
    def contents(self) -> list[Injury]:
        return self.injuries

    @property
    def timers(self) -> Sequence[Injury]:
        return [one for one in self.injuries if one.mark == "bleeding"]

    def without(self, ended: Sequence[Timer]) -> "Wound":
        """An injury stays when its bleeding ends."""
        return Wound([Injury(one.part) if among(one, ended) else one for one in self.injuries])

    def __copy__(self) -> "Wound":
        return Wound(list(map(copy.copy, self.injuries)))


class Grip(Component):
    target: int


class Gripping(Component):
    """On one who has given a status that ends with its giver: those to look at when it falls."""

    grips: tuple[Grip, ...] = ()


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
    return any(map(is_, others, repeat(thing)))
