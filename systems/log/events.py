"""What happened, in order. Every event has a `target`, a `source` (or None) and a sentence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.damage import UNTYPED
from scathe.components.errors import shown
from scathe.components.templates import MAX_TEMPLATE, parse, slots
from scathe.systems.data.fields import check_sentence
from scathe.systems.data.older.events import upgrade_damaged
from scathe.systems.log import defences
from scathe.systems.log.explanation import Explains, Line, Note, as_note, damage_moves
from scathe.systems.log.sentence import GAMES_OWN, Namer, Voice
from scathe.systems.log.stored_text import as_reason
from scathe.systems.log.wording import Wording, figure, printable

# Fields that only help to word an event. `plain` leaves them out while they hold these values.
_USUAL = {"sentence": "", "origin": "", "renewed": False, "plural": False, "article": None}
_USUAL |= {"saved": False, "harmless": False, "named": False, "sort": "suit", "quiet": False}
# Causes that do not belong to the source, and causes that would mean nothing to a player.
_NOBODYS = "fall", "conduction", "reflection", "flames"
_RULES_WITH_EFFECTS = "effects", "critical", "called_shot"


class Event(Struct, gc=False):
    target: int
    source: int | None

    def text(self, *, you: int | None = None, name: Namer | None = None, wording: Wording | None = None) -> str:
        """Its sentence, or "" if the wording silences it. `name` gives an entity's name, and `you` is spoken to."""
        return self.said_by(Voice(you, name, wording))

    def said_by(self, voice: Voice) -> str:
        template = voice.wording.event_template(self._key(voice), printable(self._own_template()))
        return voice.sentence(template, self._words(voice.wording))

    @property
    def is_news(self) -> bool:
        """False if it changed nothing that a player would care about, so that a Narrator leaves it out."""
        return True

    def plain(self, *, explained: bool = False) -> dict[str, Any]:
        """As data that JSON can hold."""
        fields = self._fields()
        if explained and isinstance(self, Explained):
            fields["explanation"] = self.lines
        return {"event": type(self).__name__, **msgspec.json.decode(msgspec.json.encode(fields, enc_hook=_plain))}

    @staticmethod
    def from_plain(plain: Mapping[str, Any]) -> "Event":
        try:
            # A file is not the game's own code, so its text may not steer a terminal.
            cleaned = {field: printable(plain[field]) for field in GAMES_OWN if isinstance(plain.get(field), str)}
            event = msgspec.convert({**plain, **cleaned, "notes": ()}, KINDS[plain["event"]])
            if isinstance(event, Explained):
                event.notes = [as_note(line) for line in msgspec.convert(plain.get("explanation", ()), list[Line])]
            if isinstance(event, Stopped | Fizzled):
                event.reason = as_reason(event.reason)
            check_sentence(getattr(event, "sentence", ""), type(event).__name__)
        except (KeyError, TypeError, msgspec.ValidationError):
            raise ScatheError(f"{shown(plain)} is not an event") from None
        return upgraded(event)

    def _fields(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self).items()
        return {key: value for key, value in fields if key != "notes" and (key not in _USUAL or value != _USUAL[key])}

    def _key(self, voice: Voice) -> str:
        """The key of its sentence in the wording file."""
        return type(self).__name__

    def _own_template(self) -> str:
        """The sentence that its status or its weapon brings, if any."""
        return getattr(self, "sentence", "")

    def _words(self, wording: Wording) -> dict[str, Any]:
        """What its template can name."""
        words = msgspec.structs.asdict(self)
        return words | {"adjective": wording.name(words["status"]).adjective} if "status" in words else words

    def __repr__(self) -> str:
        fields = (f"{key}={value!r}" for key, value in self._fields().items())
        return f"{type(self).__name__}({', '.join(fields)})"


class Explained(Event, Explains, gc=False):
    """An event that carries the whole explanation of its hit."""

    notes: Sequence[Note]

    def _notes(self) -> Sequence[Note]:
        return self.notes


Sort = Literal["melee", "spell", "missile", "aid", "area", "routine"]


class Used(Event, gc=False):
    """The source uses the action `gear` on the target, or first on it. What comes of that follows."""

    gear: str
    sort: Sort
    article: str | None = None
    plural: bool = False
    sentence: str = ""

    @property
    def is_news(self) -> bool:
        """A blow speaks for itself."""
        return self.sort not in ("melee", "routine") or bool(self.sentence)

    def _key(self, voice: Voice) -> str:
        return f"Used.{self.sort}{'.self' * (self.target == self.source and self.sort != 'area')}.{self.gear}"

    def _words(self, wording: Wording) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | {"weapon": self.gear, "amount": 0, "damage": 0, "defences": ""}


class Recharged(Event, gc=False):
    """An action that was waiting is `ready`, or is not. `face` is that of the d6, or 0 after a cooldown."""

    gear: str
    ready: bool
    face: int = 0
    article: str | None = None
    plural: bool = False

    def _key(self, voice: Voice) -> str:
        return "Recharged" if not self.face else "Recharged.rolled" if self.ready else "Recharged.not"


class Missed(Explained, gc=False):
    weapon: str
    sentence: str = ""


class Parried(Explained, gc=False):
    weapon: str
    sentence: str = ""


class Damaged(Explained, gc=False):
    """A hit landed. `amounts` is the damage dealt by each of `types`. An attack with only effects has no types."""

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
    # Whether the status named by `cause` dealt it, on its turn or by a trigger; and that status's own template.
    origin: Literal["", "tick", "trigger"] = ""
    sentence: str = ""
    # Whether a save lessened it; and whether it never had any damage to deal, as with a spell of sleep.
    saved: bool = False
    harmless: bool = False

    @property
    def is_tick(self) -> bool:
        return self.origin == "tick"

    @property
    def is_news(self) -> bool:
        """A blow that does nothing is still told, since whoever struck it wants to know."""
        struck = self.source is not None and not self.origin
        return bool(self.dealt or self.absorbed or self.shielded or struck)

    def _key(self, voice: Voice) -> str:
        if self.origin:
            how = f"{self.origin}.{self.cause}"
        elif self.cause in _RULES_WITH_EFFECTS:
            how = "sourceless"
        elif self.cause:
            how = f"{'with' if self.cause not in _NOBODYS and voice.knows(self.source) else 'by'}.{self.cause}"
        else:
            how = "sourceless" if self.source is None else "struck.called" if self.call else "struck"
        return f"Damaged.{'harmed' if self.dealt else 'shielded' if self.shielded else 'unharmed'}.{how}"

    def _own_template(self) -> str:
        """If it has no place for the defences, they go before its full stop."""
        if not self.sentence or any(slot.field == "defences" for slot in slots(parse(self.sentence))):
            return self.sentence
        words = self.sentence.rstrip(".!? ")
        longer = f"{words}{{defences}}{self.sentence.removeprefix(words)}"
        return longer if len(longer) <= MAX_TEMPLATE else self.sentence

    def _words(self, wording: Wording) -> dict[str, Any]:
        totals: dict[str, float] = dict.fromkeys(self.types, 0)
        for name, amount in zip(self.types, self.amounts, strict=False):
            totals[name] += amount
        parts = [wording.word("damage", amount, wording.say(name)) for name, amount in totals.items() if amount]
        damage = wording.listed(parts) if parts and list(totals) != [UNTYPED] else figure(self.dealt)
        more = {"damage": damage, "amount": self.dealt, "status": self.cause, "defences": self._defences(wording)}
        return msgspec.structs.asdict(self) | more

    def _defences(self, wording: Wording) -> str:
        parts = defences.of_types(self.notes, wording)
        if not self.notes:  # it was stored without its explanation, so only the totals are known
            totals = {"defence.resisted": self.resisted, "defence.added": self.added}
            parts += (wording.word(key, total) for key, total in totals.items() if total)
        if self.reduced:
            parts.append(wording.word("defence.reduced", self.reduced))
        if self.absorbed:
            left = defences.armour_left(self.notes)
            parts.append(wording.word("defence.armour" if left is None else "defence.pool", self.absorbed, left))
        if self.shielded and self.dealt:
            parts.append(wording.word("defence.shielded", self.shielded))
        told = wording.listed(list(filter(None, parts)), "semicolon", "semicolon")
        return told and wording.word("defences", told)


class Stopped(Explained, gc=False):
    """A step cancelled the hit, or its target was already down."""

    reason: str

    @property
    def is_news(self) -> bool:
        return False


class Fizzled(Event, gc=False):
    """A hit or an attack never began: its target is gone, or the attacker cannot act."""

    reason: str

    @property
    def is_news(self) -> bool:
        return False


class Healed(Explained, gc=False):
    """`cause` is the status, the rule or the step that healed, if it was not plain healing."""

    amount: int | float
    cause: str = ""
    sentence: str = ""
    # Whether the game gave the cause, so that the sentence names it.
    named: bool = False

    @property
    def is_news(self) -> bool:
        return bool(self.amount)

    def _key(self, voice: Voice) -> str:
        return f"Healed.{self.cause}"

    def _words(self, wording: Wording) -> dict[str, Any]:
        more = {"status": self.cause, "weapon": self.cause, "damage": self.amount, "defences": ""}
        return msgspec.structs.asdict(self) | more


class Afflicted(Event, gc=False):
    """A status started, gained stacks or was `renewed` with none gained. `level` is the stacks that it now has.

    `trigger` is the source's status or ability whose trigger gave it, if one did.
    """

    status: str
    level: int = 1
    renewed: bool = False
    sentence: str = ""
    trigger: str = ""
    # The status is only a marker that an ability sets for itself, as `seared` is for `regenerating`.
    quiet: bool = False

    @property
    def is_news(self) -> bool:
        return not (self.renewed or self.quiet)

    def _key(self, voice: Voice) -> str:
        return f"Afflicted.{self.status}"


class Triggered(Event, gc=False):
    """A trigger fired, and the events of what it did follow. The target holds it, and the source is the other party."""

    status: str
    when: str

    @property
    def is_news(self) -> bool:
        return False


class Frozen(Event, gc=False):
    pass


class Thawed(Event, gc=False):
    level: int


class Faded(Event, gc=False):
    """A status lost a stack, and has `stacks` left."""

    status: str
    stacks: int

    def _key(self, voice: Voice) -> str:
        return f"Faded.{self.status}"


class SavedAgainst(Explained, gc=False):
    """The target rolled its save to end a status, or passed one against a status that an effect would have given."""

    status: str
    passed: bool

    def _key(self, voice: Voice) -> str:
        return f"SavedAgainst.{self.status}"


class Recovered(Event, gc=False):
    """A status ran out or was ended."""

    status: str
    sentence: str = ""
    quiet: bool = False

    @property
    def is_news(self) -> bool:
        return not self.quiet

    def _key(self, voice: Voice) -> str:
        return f"Recovered.{self.status}"


class KeptBurning(Explained, gc=False):
    """A try at putting a fire out failed."""


class Injured(Event, gc=False):
    part: str
    mark: str

    def _key(self, voice: Voice) -> str:
        return f"Injured.{self.mark}"


class Treated(Event, gc=False):
    part: str


class Felled(Event, gc=False):
    """The target is unconscious and dying."""


class Died(Event, gc=False):
    cause: str = ""
    destroyed: bool = False

    def _key(self, voice: Voice) -> str:
        thing = not voice.is_you(self.target) and (noun := voice.noun(self.target)) and noun.thing
        how = "thing" if thing else "destroyed" if self.destroyed else "dead"
        return f"Died.{how}.{'sourceless' if self.source is None else 'killed'}"


class Revived(Event, gc=False):
    """The dying target was healed."""


class Resurrected(Event, gc=False):
    pass


class Destroyed(Event, gc=False):
    """The target, an object, is gone for good."""


class Aged(Event, gc=False):
    years: int

    @property
    def is_news(self) -> bool:
        return bool(self.years)


class Shaken(Event, gc=False):
    sanity: int

    @property
    def is_news(self) -> bool:
        return bool(self.sanity)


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

    @property
    def is_news(self) -> bool:
        return bool(self.points)


class WornDown(Event, gc=False):
    """Durability was lost by the target's `item`, or by the target itself if that is empty."""

    item: str
    points: float
    plural: bool = False

    @property
    def is_news(self) -> bool:
        return bool(self.points)

    def _key(self, voice: Voice) -> str:
        return "WornDown.item" if self.item else "WornDown"


class ItemDestroyed(Event, gc=False):
    item: str
    plural: bool = False


ItemSort = Literal["suit", "weapon", "item"]


class Donned(Event, gc=False):
    item: str
    sort: ItemSort = "suit"

    def _key(self, voice: Voice) -> str:
        return f"{type(self).__name__}.{self.sort}"


class Doffed(Event, gc=False):
    item: str
    sort: ItemSort = "suit"

    def _key(self, voice: Voice) -> str:
        return f"{type(self).__name__}.{self.sort}"


class RepairStarted(Event, gc=False):
    seconds: int


class RepairStopped(Event, gc=False):
    pass


class Repaired(Event, gc=False):
    pass


class ModifierExpired(Event, gc=False):
    key: str

    def _key(self, voice: Voice) -> str:
        return f"ModifierExpired.{self.key}"


class Announced(Event, gc=False):
    """What a host's step said with `hit.announce`."""

    message: str


class EventsDropped(Event, gc=False):
    """Heads a drain when old events went undrained. Its target is 0, which is no entity."""

    count: int

    @property
    def is_news(self) -> bool:
        return False


def upgraded(event: Event) -> Event:
    """A stored event, with the fields that an earlier release did not store."""
    if isinstance(event, Damaged):
        upgrade_damaged(event, damage_moves(event.notes) if event.notes else None)
    return event


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, str) else list(value) if isinstance(value, Route) else float(value)


KINDS: dict[str, type[Event]] = {
    kind.__name__: kind for base in (Event, Explained) for kind in base.__subclasses__() if kind is not Explained
}
