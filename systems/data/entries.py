"""The entries that give numbers to whoever has them: statuses, body parts and suits."""

from typing import Annotated

from msgspec import Meta, field

from scathe.components import Damage, ScatheError, Trigger
from scathe.components.armour import Cover
from scathe.components.converted import default
from scathe.components.effect import MAX_EFFECTS
from scathe.components.filling import OrFormula
from scathe.components.limits import MAX_STACKS, MIN_EVERY, halves
from scathe.components.names import KindName, Name, PartName, StatusName
from scathe.components.numbers import Numbers
from scathe.systems.data.fields import Amount, Count, Positive, Signed, Some, Starts, Stops, Ticks
from scathe.systems.data.own import Own

_SECONDS = Meta(ge=MIN_EVERY, le=10**9)
Seconds = Annotated[int, Meta(ge=1, le=10**9)] | Annotated[float, _SECONDS]


class StatusEntry(Numbers, frozen=True):  # type: ignore[misc]
    also: tuple[Name, ...] = ()
    turns: OrFormula[Positive] = default(3)
    tick: Damage | None = None
    sleep: bool = False
    conducts: bool = False
    living: bool = False
    objects: bool = False
    ends: tuple[StatusName, ...] = ()
    prevents: tuple[StatusName, ...] = ()
    forever: bool = False
    stacks: Annotated[int, Meta(ge=1, le=MAX_STACKS)] = 1
    fades: bool = False
    save_ends: OrFormula[Signed | None] = default(None)
    save_with: Name = ""
    bypassed_by: Name | tuple[Name, ...] = ()
    triggers: Annotated[tuple[Trigger, ...], Meta(max_length=MAX_EFFECTS)] = ()
    # Its own sentences, written like the templates of a wording file.
    starts: Starts = ""
    ticks: Ticks = ""
    stops: Stops = ""
    # Its time in place of `turns`, and the time between its ticks in place of a turn.
    seconds: OrFormula[Seconds | None] = default(None)
    every: Seconds | None = None
    charges: OrFormula[Positive | None] = default(None)
    separate: bool = False
    ends_with_giver: bool = False

    def __post_init__(self) -> None:
        if self.separate and self.fades:
            raise ScatheError("separate stacks each run out by themselves, so they cannot also fade")


class PartEntry(Numbers, frozen=True):  # type: ignore[misc]
    faces: Some = 1
    connected: tuple[PartName, ...] = ()
    # If false, only a creature whose own body lists it has it.
    usual: bool = True


class SuitEntry(Numbers, frozen=True):  # type: ignore[misc]
    """A piece of armour that is more than its kind. `pool` is its points where armour works as a pool."""

    kind: KindName
    covers: Cover = "body"
    magical: bool = False
    durability: float | None = None
    flammability: Count | None = None
    points: Amount | None = None
    pool: Amount | None = None
    own: Own = field(default_factory=Own)

    def __post_init__(self) -> None:
        if self.durability is not None:
            halves(self.durability, "durability")
