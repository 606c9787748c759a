"""What happened, in order. Every event has a `target`, a `source` (or None) and a sentence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.systems.core.explanation import Line, Note, as_note, lines_of, table_of
from scathe.systems.data.wording import sentence


class Event(Struct, gc=False):
    target: int
    source: int | None

    def text(self, *, you: int | None = None, name: Callable[[int], str | None] | None = None) -> str:
        """An English sentence. `name` gives an entity's name, and the entity `you` is spoken to."""
        if name is not None and not callable(name):
            raise ScatheError(f"name is a function from an entity to its name, such as names.get, not {shown(name)}")
        return sentence(self._wording(), self._words(), you, name)

    def plain(self, *, explained: bool = False) -> dict[str, Any]:
        """As data that JSON can hold."""
        fields = {key: getattr(self, key) for key in self.__struct_fields__ if key != "notes"}
        if explained and isinstance(self, Explained):
            fields["explanation"] = self.lines
        return {"event": type(self).__name__, **msgspec.json.decode(msgspec.json.encode(fields, enc_hook=_plain))}

    @staticmethod
    def from_plain(plain: Mapping[str, Any]) -> "Event":
        try:
            event = msgspec.convert({**plain, "notes": ()}, KINDS[plain["event"]])
            if isinstance(event, Explained):
                event.notes = [as_note(line) for line in msgspec.convert(plain.get("explanation", ()), list[Line])]
        except (KeyError, TypeError, msgspec.ValidationError):
            raise ScatheError(f"{shown(plain)} is not an event") from None
        return event

    def _wording(self) -> str:
        """The key of its sentence in the wording file."""
        return type(self).__name__

    def _words(self) -> dict[str, Any]:
        item = getattr(self, "item", "")
        return msgspec.structs.asdict(self) | {"plural": item.endswith("s") and not item.endswith("ss")}

    def __repr__(self) -> str:
        fields = (f"{key}={getattr(self, key)!r}" for key in self.__struct_fields__ if key != "notes")
        return f"{type(self).__name__}({', '.join(fields)})"


class Explained(Event, gc=False):
    """An event that carries the whole explanation of its hit."""

    notes: Sequence[Note]

    @property
    def lines(self) -> list[Line]:
        return lines_of(self.notes)

    def explain(self) -> str:
        return table_of(self.lines)


class Missed(Explained, gc=False):
    weapon: str


class Parried(Explained, gc=False):
    weapon: str


class Damaged(Explained, gc=False):
    """A hit landed. `amounts` is the damage dealt by each of `types`."""

    dealt: int | float
    hp_lost: int | float
    absorbed: int | float
    resisted: int | float
    types: Sequence[str]
    amounts: Sequence[int | float]
    critical: bool
    cause: str
    weapon: str
    # What natural reduction took off, what a vulnerability added, and what the weapon called.
    reduced: int | float = 0
    added: int | float = 0
    call: str = ""
    # What temporary hit points took.
    shielded: int | float = 0

    def _wording(self) -> str:
        how = f"by {self.cause}" if self.cause else "sourceless" if self.source is None else "struck"
        return f"Damaged.{'harmed' if self.dealt else 'unharmed'}.{how}{'.called' * bool(self.call)}"

    def _words(self) -> dict[str, Any]:
        totals: dict[str, float] = dict.fromkeys(self.types, 0)
        for name, amount in zip(self.types, self.amounts, strict=False):
            totals[name] += amount
        parts = [f"{amount} {name}" for name, amount in totals.items() if amount]
        listed = [", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts
        return msgspec.structs.asdict(self) | {"damage": " and ".join(listed)}


class Stopped(Explained, gc=False):
    """A step cancelled the hit, or its target was already down."""

    reason: str


class Fizzled(Event, gc=False):
    """A hit or an attack never began: its target is gone, or the attacker cannot act."""

    reason: str


class Healed(Explained, gc=False):
    amount: int | float


class Afflicted(Event, gc=False):
    """A status started or was renewed. `level` is the stacks that it now has."""

    status: str
    level: int = 1

    def _wording(self) -> str:
        return f"Afflicted.{self.status}"


class Frozen(Event, gc=False):
    pass


class Thawed(Event, gc=False):
    level: int


class Faded(Event, gc=False):
    """A status lost a stack, and has `stacks` left."""

    status: str
    stacks: int


class SavedAgainst(Explained, gc=False):
    """The target rolled its save to end a status."""

    status: str
    passed: bool


class Recovered(Event, gc=False):
    """A status ran out or was ended."""

    status: str

    def _wording(self) -> str:
        return f"Recovered.{self.status}"


class KeptBurning(Explained, gc=False):
    """A try at putting a fire out failed."""


class Injured(Event, gc=False):
    part: str
    mark: str

    def _wording(self) -> str:
        return f"Injured.{self.mark}"


class Treated(Event, gc=False):
    part: str


class Felled(Event, gc=False):
    """The target is unconscious and dying."""


class Died(Event, gc=False):
    cause: str = ""
    destroyed: bool = False

    def _wording(self) -> str:
        return f"Died.{'destroyed' if self.destroyed else 'dead'}.{'sourceless' if self.source is None else 'killed'}"


class Revived(Event, gc=False):
    """The dying target was healed."""


class Resurrected(Event, gc=False):
    pass


class Destroyed(Event, gc=False):
    """The target, an object, is gone for good."""


class Aged(Event, gc=False):
    years: int

    def _words(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | {"plural": self.years != 1}


class Shaken(Event, gc=False):
    sanity: int


class KnockedBack(Event, gc=False):
    """The host moves the target away from the source."""

    feet: int


class Reflected(Event, gc=False):
    amount: int | float


class Route(Sequence[int]):
    """A way through a tree of entities. It is spelt out only when read, so a long chain's routes share their memory."""

    def __init__(self, came_from: Mapping[int, int | None], end: int) -> None:
        self._came_from, self._end = came_from, end

    def __iter__(self) -> Iterator[int]:
        backwards = [self._end]
        while (before := self._came_from[backwards[-1]]) is not None:
            backwards.append(before)
        return reversed(backwards)

    def __getitem__(self, index: Any) -> Any:
        return tuple(iter(self))[index]

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)

    def __repr__(self) -> str:
        return repr(tuple(self))


class Conducted(Event, gc=False):
    """Lightning reached the target along `path`, which runs from the one struck to the target."""

    path: Sequence[int]


class Warded(Event, gc=False):
    level: int


class WardSpent(Event, gc=False):
    amount: int | float


class ArmourBroke(Event, gc=False):
    item: str


class Corroded(Event, gc=False):
    item: str
    points: int | float


class WornDown(Event, gc=False):
    """Durability was lost by the target's `item`, or by the target itself if that is empty."""

    item: str
    points: float

    def _wording(self) -> str:
        return "WornDown.item" if self.item else "WornDown"


class ItemDestroyed(Event, gc=False):
    item: str


class Donned(Event, gc=False):
    item: str


class Doffed(Event, gc=False):
    item: str


class RepairStarted(Event, gc=False):
    seconds: int


class RepairStopped(Event, gc=False):
    pass


class Repaired(Event, gc=False):
    pass


class ModifierExpired(Event, gc=False):
    key: str


class Announced(Event, gc=False):
    """What a host's step said with `hit.announce`."""

    message: str


class EventsDropped(Event, gc=False):
    """Heads a drain when old events went undrained. Its target is 0, which is no entity."""

    count: int


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, str) else list(value) if isinstance(value, Route) else float(value)


KINDS: dict[str, type[Event]] = {
    kind.__name__: kind for base in (Event, Explained) for kind in base.__subclasses__() if kind is not Explained
}
