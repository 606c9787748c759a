"""The events that a map adds to those of the rules. Where no fighter is concerned, the target is 0."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal

import msgspec
from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.encounter.grid import Cell
from scathe.systems.core.events import Event
from scathe.systems.data.wording import capital, printable


class MapEvent(Event, gc=False):
    # The sentence about someone else, and then the one about you.
    says: ClassVar[tuple[str, ...]]

    def text(self, *, you: int | None = None, name: Callable[[int], str | None] | None = None) -> str:
        who, by = (
            "you" if id == you else str((name and name(id)) or f"#{id}") for id in (self.target, self.source or 0)
        )
        says = self._says()[-1 if self._subject() == you else 0]
        return capital(printable(says.format(who=who, by=by, **msgspec.structs.asdict(self))))

    def _says(self) -> tuple[str, ...]:
        return self.says

    def _subject(self) -> int | None:
        return self.target


class Used(MapEvent, gc=False):
    """The source turns a spell, a missile or an aid on the target. What comes of it follows."""

    gear: str
    sort: Literal["spell", "missile", "aid"]

    def _says(self) -> tuple[str, ...]:
        verb, towards = {"spell": ("cast", "at"), "missile": ("aim", "at"), "aid": ("use", "on")}[self.sort]
        rest = " {gear}." if self.target == self.source else " {gear} " + towards + " {who}."
        return "{by} " + verb + "s" + rest, "{by} " + verb + rest

    def _subject(self) -> int | None:
        return self.source


class Moved(MapEvent, gc=False):
    """`path` starts with the cell that was left."""

    says = "{who} moves.", "You move."
    path: tuple[Cell, ...]


class Pushed(MapEvent, gc=False):
    """Knockback moved the target along `path`, which starts with the cell that was left."""

    says = "{who} is thrown back.", "You are thrown back."
    path: tuple[Cell, ...]


class Fell(MapEvent, gc=False):
    says = "{who} falls into a pit.", "You fall into a pit."


class Skipped(MapEvent, gc=False):
    says = "{who} cannot act.", "You cannot act."


class Roused(MapEvent, gc=False):
    says = "{who} stirs.", "You stir."


class OilLit(MapEvent, gc=False):
    says = "The oil under {who} bursts into flames.", "The oil under you bursts into flames."
    cells: tuple[Cell, ...]


class Kindled(MapEvent, gc=False):
    """The target lit a slick on purpose."""

    says = "{who} sets the oil alight with {gear}.", "You set the oil alight with {gear}."
    cells: tuple[Cell, ...]
    gear: str


class FlamesDied(MapEvent, gc=False):
    says = ("The flames die down.",)
    cells: tuple[Cell, ...]


class Edited(MapEvent, gc=False):
    """A sandbox edit."""

    change: str

    def _says(self) -> tuple[str, ...]:
        return ("{who}: {change}.",) if self.target else ("{change}.",)


class Ended(MapEvent, gc=False):
    """`winner` is a side, or None for a draw."""

    winner: str | None

    def _says(self) -> tuple[str, ...]:
        return ("The fight is a draw.",) if self.winner is None else ("Winner: {winner}.",)


_KINDS = {kind.__name__: kind for kind in MapEvent.__subclasses__()}


class Entry(Struct, frozen=True, gc=False):
    """A line of the log: an event, and when it happened in turns from the start."""

    turn: float
    event: Event

    def plain(self, *, explained: bool = False) -> dict[str, Any]:
        return {"turn": self.turn, **self.event.plain(explained=explained)}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Entry":
        try:
            kind = _KINDS.get(plain["event"])
            event = msgspec.convert(plain, kind) if kind else Event.from_plain(plain)
            return cls(msgspec.convert(plain["turn"], float), event)
        except (KeyError, TypeError, msgspec.ValidationError):
            raise ScatheError(f"{shown(plain)} is not an event") from None


def turn_number(turns: float) -> int:
    """The turn that is under way after so many have passed. A fight starts in turn 1."""
    return int(turns) + 1
