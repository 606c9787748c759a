"""What a fight knows besides its components. Times are ticks from the start."""

from typing import Any, Literal

from msgspec import Struct

from scathe.components import Piece
from scathe.components.names import printable
from scathe.game.encounter.grid import Cell

# Divisible by every usual count of action points, so that most delays are exact.
TURN = 720_720
Standing = Literal["standing", "dying", "dead", "object", "destroyed", "removed"]
BLOCKING = "standing", "object"


class Fighter(Struct, kw_only=True, forbid_unknown_fields=True):
    """A creature or an object on the map. Read it, and change it only through commands."""

    id: int
    name: str
    kind: str
    side: str
    at: Cell
    state: Standing
    # A person gives its commands. The fight itself is the same either way.
    player: bool = False
    lurks: int = 0
    # When its next go is.
    ready: int = 0
    # The action points a turn at which it is earning that go; 0 if the wait does not depend on its speed.
    pace: float = 0
    # How far its statuses are behind that go, since a change of speed moved it.
    lag: int = 0
    changes: dict[str, Any] = {}
    # What its `hp` came to, if that is dice.
    rolled_hp: int | float | None = None
    # The cells that it has walked since its last attack.
    moved: int = 0
    pack: list[Piece] = []
    # Whose armour it is mending.
    mending: int = 0
    # The last turn in which flames on the ground burnt it.
    scorched: int = -1
    # The moment up to which its cooldowns have run.
    cooled: int = 0
    # Uses and cooldowns as an earlier release stored them. They go to the engine as such a fight is opened.
    used: dict[str, int] = {}
    waits: dict[str, int] = {}
    # The fewest hit points that it has been healed from, and how often it has been healed since.
    lowest: int | float | None = None
    heals: int = 0
    # The ticks of its last wait that have yet to pass for its statuses.
    put_off: int = 0

    @property
    def blocks(self) -> bool:
        """Whether no one else can stand in its cell."""
        return self.state in BLOCKING


class Blaze(Struct, forbid_unknown_fields=True):
    cells: tuple[Cell, ...]
    until: int
    source: int | None


class State(Struct, kw_only=True, forbid_unknown_fields=True):
    fighters: list[Fighter] = []
    blazes: list[Blaze] = []
    now: int = 0
    # When time next passes for the map, the objects and the fallen.
    upkeep: int = TURN
    # When someone was last harmed, when anything last happened, and when a person last gave a command.
    harmed: int = 0
    stirred: int = 0
    commanded: int = 0
    # The fewest steps that there have been between two sides since someone was last harmed; 0 until it is measured.
    gap: int = 0
    # Each fighter and object as the turn began: its id, its cell and whether it lurked. The AI marches on these.
    sightings: list[tuple[int, Cell, int]] = []
    ended: bool = False
    # Counts the switches of rules, each of which takes new dice.
    reseeds: int = 0
    # Since when all harm has been of the kind that is healed again and again.
    futile: int | None = None
    # When someone was last harmed. Unlike `harmed`, which is for calling a draw, a person's command does not reset it.
    wounded: int = 0


class Look(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that it takes to draw a fighter. For an object without hit points, `hp` is its durability."""

    id: int
    name: str
    kind: str
    side: str
    at: Cell
    state: Standing
    shape: str
    colour: str
    player: bool = False
    hp: int | float = 0
    max_hp: int | float = 0
    armour: int | float = 0
    max_armour: int | float = 0
    statuses: tuple[str, ...] = ()
    chill: int = 0
    injuries: int = 0
    # Those of its statuses that have more than one stack, but for chill.
    stacks: tuple[tuple[str, int], ...] = ()
    # Temporary hit points.
    absorbs: int | float = 0

    @property
    def called(self) -> str:
        return called(self.name, self.kind)


def called(name: str, kind: str) -> str:
    """As it stands in a sentence: "the troll", "goblin 2", "Sir Bors". A file's control codes are dropped."""
    return printable(f"the {name}" if name == kind else name)
