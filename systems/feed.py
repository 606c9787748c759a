"""Events on their way to the host: kept for `drain`, and handed to callbacks."""

import weakref
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from scathe.components import ScatheError
from scathe.components.limits import MAX_EVENTS, MAX_REACTION_DEPTH, MAX_REACTIONS
from scathe.systems.core.events import Event, EventsDropped, Explained
from scathe.systems.core.explanation import Note

if TYPE_CHECKING:
    from scathe.systems.ledger import Ledger

Callback = Callable[[Event], object]
# This many of the newest events are kept, however old they are.
_KEPT = 5_000
# A game that has never drained may never mean to, so it is allowed fewer than MAX_EVENTS.
MAX_UNREAD_EVENTS = 250_000
# How many events may pile up before their explanations are packed.
_LOOSE = 20_000


class Feed:
    def __init__(self, ledger: "Ledger") -> None:
        # Weak, so that a fight that is done with is freed at once, not when the collector gets to it.
        self._ledger: Ledger = weakref.proxy(ledger)
        self.log: list[Event] = []
        self.subscribers: dict[object, Callback] = {}
        # While held, callbacks wait: a tick is under way, or a callback is running.
        self.held = False
        self._delivering = False
        self.dropped = 0
        self._most = MAX_UNREAD_EVENTS
        # The log is packed up to the first of these, and is packed again once it passes the second.
        self._packed, self._pack_at = 0, _LOOSE
        # `publish` has nothing to do until the log is longer than this.
        self.quiet_until = 0
        # Each event, its world, how many reactions deep it is, and a count shared by all that one cause set off.
        self._waiting: deque[tuple[Event, object, int, list[int]]] = deque()
        self._cause: tuple[int, list[int]] | None = None
        self._turn_starts = [0, 0]
        self._passed: dict[int | None, int] = {}
        self._retune()

    def drain(self) -> list[Event]:
        events = [EventsDropped(0, None, self.dropped), *self.log] if self.dropped else self.log.copy()
        self.log.clear()
        self.dropped, self._turn_starts, self._most = 0, [0, 0], MAX_EVENTS
        # A game that drains this many at a time does not pay for packing them.
        self._packed, self._pack_at = 0, max(_LOOSE, 2 * len(events))
        self._retune()
        return events

    def subscribe(self, callback: Callback) -> Callable[[], None]:
        if not callable(callback):
            raise ScatheError("subscribe takes a function of one event")
        key = object()
        self.subscribers[key] = callback
        self._retune()

        def cancel() -> None:
            self.subscribers.pop(key, None)

        return cancel

    def publish(self, start: int) -> None:
        """The log from `start` on is final."""
        if self.subscribers:
            world = self._ledger.store.world
            for event in self.log[start:]:
                self._waiting.append((event, world, *(self._cause or (0, [0]))))
        if len(self.log) > self._most:
            self._drop(len(self.log) - self._most * 9 // 10)
        if len(self.log) > self._pack_at:
            self._pack()
        self._retune()
        if not self.held:
            self.deliver()

    def deliver(self) -> None:
        """Call the callbacks, oldest event first. All are called even if one raises; then the first error is."""
        if self._delivering or not self._waiting:
            return
        errors: list[Exception] = []
        held, self.held, self._delivering = self.held, True, True
        try:
            while self._waiting:
                event, world, depth, reactions = self._waiting.popleft()
                if depth > MAX_REACTION_DEPTH or reactions[0] > MAX_REACTIONS:
                    limits = f"{MAX_REACTION_DEPTH} deep or {MAX_REACTIONS:,} in all"
                    errors.append(ScatheError(f"reactions kept causing reactions, past the limit of {limits}"))
                    continue
                self._cause = depth + 1, reactions
                before = len(self._waiting)
                for key, callback in list(self.subscribers.items()):
                    try:
                        if key in self.subscribers:
                            self._call(callback, event, world)
                    except Exception as error:
                        errors.append(error)
                reactions[0] += len(self._waiting) > before
        finally:
            self.held, self._delivering, self._cause = held, False, None
        if errors:
            raise errors[0]

    def _call(self, callback: Callback, event: Event, world: object) -> None:
        ledger, store = self._ledger, self._ledger.store
        if store.world == world:
            callback(event)
            return
        # An earlier callback switched worlds, so the event's ids name strangers, whom no reaction may touch.
        ledger.exists = lambda entity: store.world == world and store.exists(entity)
        try:
            callback(event)
        finally:
            ledger.exists = store.exists

    def age(self, time: int, turn: int, only: Sequence[int] | None) -> None:
        """Time is about to pass. Once someone has had a whole turn, let go of events from before the last two."""
        clocks = (None,) if only is None else only
        for clock in clocks:
            if self._passed.get(clock, 0) >= turn:
                if len(self.log) > 2 * _KEPT:
                    self._drop(min(self._turn_starts[0], len(self.log) - _KEPT))
                self._turn_starts = [self._turn_starts[1], len(self.log)]
                self._passed.clear()
        for clock in clocks:
            self._passed[clock] = self._passed.get(clock, 0) + time

    def _retune(self) -> None:
        self.quiet_until = -1 if self.subscribers else min(self._most, self._pack_at)

    def _pack(self) -> None:
        """Explanations are most of an event's memory, and their notes repeat, so let equal ones be one object."""
        known: dict[Note, Note] = {}
        for event in self.log[self._packed :]:
            if isinstance(event, Explained) and isinstance(notes := event.notes, list):
                notes[:] = map(known.setdefault, notes, notes)  # in place, since its hit may have more to add
        self._packed, self._pack_at = len(self.log), len(self.log) + _LOOSE

    def _drop(self, count: int) -> None:
        del self.log[:count]
        self.dropped += count
        self._packed = max(0, self._packed - count)
        self._pack_at = max(_LOOSE, self._pack_at - count)
        self._turn_starts = [max(0, start - count) for start in self._turn_starts]
