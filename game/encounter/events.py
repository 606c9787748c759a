"""The events that a map adds to those of the rules. Where no fighter is concerned, the target is 0."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from scathe.components import Noun, ScatheError
from scathe.components.errors import shown
from scathe.game.encounter.grid import Cell
from scathe.systems.log import events
from scathe.systems.log.events import Event
from scathe.systems.log.narrator import Narrator
from scathe.systems.log.sentence import Namer, Voice
from scathe.systems.log.stored_text import as_reason
from scathe.systems.log.wording import Reason, Wording, as_wording

# The engine's now, but a fight that an earlier release pickled looks for them here.
Used, Recharged = events.Used, events.Recharged


class Happening(Event, gc=False):
    """Something that happened on the map. Its sentence is in the wording file, with those of the rules.

    One that names `gear` ends with that gear's `article` and `plural`.
    """

    def _words(self, wording: Wording) -> dict[str, Any]:
        """A side or an edit can be a list of names, as in "knight + archer"."""
        words = super()._words(wording)
        return words | {key: wording.terms(words[key]) for key in ("winner", "side", "change") if words.get(key)}


class AreaUsed(Happening, gc=False):
    """The target covers these cells with a weapon or a spell, spreading from `origin`. What comes of it follows."""

    gear: str
    origin: Cell
    cells: tuple[Cell, ...]
    article: str | None = None
    plural: bool = False
    # The fighters and objects that were in those cells.
    victims: tuple[int, ...] = ()

    def _fields(self) -> dict[str, Any]:
        """An empty `victims` is left out, so that an event from an older replay is stored again as it was."""
        return {key: value for key, value in super()._fields().items() if key != "victims" or value}


class Moved(Happening, gc=False):
    """`path` starts with the cell that was left."""

    path: tuple[Cell, ...]


class Pushed(Happening, gc=False):
    """Knockback moved the target along `path`, which starts with the cell that was left."""

    path: tuple[Cell, ...]


class Fell(Happening, gc=False):
    pass


class Skipped(Happening, gc=False):
    pass


class Roused(Happening, gc=False):
    pass


class OilLit(Happening, gc=False):
    cells: tuple[Cell, ...]

    def _key(self, voice: Voice) -> str:
        return "OilLit" if self.target else "OilLit.empty"


class Kindled(Happening, gc=False):
    """The target lit a slick on purpose."""

    cells: tuple[Cell, ...]
    gear: str
    article: str | None = None
    plural: bool = False


class FlamesDied(Happening, gc=False):
    cells: tuple[Cell, ...]


class Edited(Happening, gc=False):
    """A sandbox edit."""

    change: str

    @property
    def is_news(self) -> bool:
        """A painted cell shows on the map, and one drag paints dozens."""
        return not (isinstance(self.change, Reason) and self.change.key == "edit.painted")

    def _key(self, voice: Voice) -> str:
        return "Edited.fighter" if self.target else "Edited"


class GoalDecided(Happening, gc=False):
    """As the fight ends, a side has `met` one of its goals, or has failed it."""

    side: str
    goal: str
    met: bool

    def _key(self, voice: Voice) -> str:
        return "GoalDecided" if self.met else "GoalDecided.failed"


class Ended(Happening, gc=False):
    """`winner` is a side, or None for a draw."""

    winner: str | None

    def _key(self, voice: Voice) -> str:
        return "Ended.draw" if self.winner is None else "Ended"


_KINDS = {kind.__name__: kind for kind in Happening.__subclasses__()}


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
            if isinstance(event, Edited):
                event.change = as_reason(event.change)
            elif isinstance(event, GoalDecided):
                event.goal = as_reason(event.goal)
            return cls(msgspec.convert(plain["turn"], float), event)
        except (KeyError, TypeError, msgspec.ValidationError):
            raise ScatheError(f"{shown(plain)} is not an event") from None


def narrator_of(name: Namer, you: int | None, wording: Wording | None) -> Narrator:
    """A fight's names come from data, so the wording may rename its creatures and declare their grammar."""
    wording = as_wording(wording)

    def noun(id: int) -> Noun | None:
        called = name(id)
        return Noun(wording.terms(called), plural=bool(wording.name(called).plural)) if called else None

    return Narrator(you=you, name=noun, wording=wording)


def turn_number(turns: float) -> int:
    """The turn that is under way after so many have passed. A fight starts in turn 1."""
    return int(turns) + 1
