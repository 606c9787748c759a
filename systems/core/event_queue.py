"""Events on their way to the game: kept for `drain`, and handed to callbacks."""

from collections import deque
from collections.abc import Callable, Sequence

from scathe.components import ScatheError
from scathe.components.limits import MAX_EVENTS, MAX_REACTION_DEPTH, MAX_REACTIONS
from scathe.systems.core.store import Store
from scathe.systems.log.events import Event, EventsDropped

Callback = Callable[[Event], object]
# This many of the newest events are kept, however old they are.
_KEPT = 5_000
# A game that has never drained may never mean to, so it is allowed fewer than MAX_EVENTS.
MAX_UNREAD_EVENTS = 100_000


class EventQueue:
    def __init__(self, store: Store) -> None:
        self._store = store
        # While a callback is told of an event from a world that is no longer current: that world.
        self.left_behind: object = None
        self.log: list[Event] = []
        self.subscribers: dict[object, Callback] = {}
        # While held, callbacks wait: a tick is under way, or a callback is running.
        self.held = False
        self._delivering = False
        self.dropped = 0
        self.most = MAX_UNREAD_EVENTS
        # Each event, its world, how many reactions deep it is, and a count shared by all that one cause set off.
        self.waiting: deque[tuple[Event, object, int, list[int]]] = deque()
        self._cause: tuple[int, list[int]] | None = None
        self._turn_starts = [0, 0]
        self._passed: dict[int | None, int] = {}

    def drain(self) -> list[Event]:
        events = [EventsDropped(0, None, self.dropped), *self.log] if self.dropped else self.log.copy()
        self.log.clear()
        self.dropped, self._turn_starts, self.most = 0, [0, 0], MAX_EVENTS
        return events

    def subscribe(self, callback: Callback) -> Callable[[], None]:
        if not callable(callback):
            raise ScatheError("subscribe takes a function of one event")
        key = object()
        self.subscribers[key] = callback

        def cancel() -> None:
            self.subscribers.pop(key, None)

        return cancel

    def publish(self, start: int) -> None:
        """The log from `start` on is final."""
        if self.subscribers:
            world = self._store.world_key
            for event in self.log[start:]:
                self.waiting.append((event, world, *(self._cause or (0, [0]))))
        if len(self.log) > self.most:
            self._drop(len(self.log) - self.most * 9 // 10)
        if not self.held:
            self.deliver()

    def deliver(self) -> None:
        """Call the callbacks, oldest event first. All are called even if one raises; then the first error is."""
        if self._delivering or not self.waiting:
            return
        errors: list[Exception] = []
        held, self.held, self._delivering = self.held, True, True
        try:
            while self.waiting:
                event, world, depth, reactions = self.waiting.popleft()
                if depth > MAX_REACTION_DEPTH or reactions[0] > MAX_REACTIONS:
                    limits = f"{MAX_REACTION_DEPTH} deep or {MAX_REACTIONS:,} in all"
                    errors.append(ScatheError(f"reactions kept causing reactions, past the limit of {limits}"))
                    continue
                self._cause = depth + 1, reactions
                before = len(self.waiting)
                for key, callback in list(self.subscribers.items()):
                    try:
                        if key in self.subscribers:
                            self._call(callback, event, world)
                    except Exception as error:
                        errors.append(error)
                reactions[0] += len(self.waiting) > before
        finally:
            self.held, self._delivering, self._cause = held, False, None
        if errors:
            raise errors[0]

    def _call(self, callback: Callback, event: Event, world: object) -> None:
        # If an earlier callback switched worlds, the event's ids name strangers, whom no reaction may touch.
        self.left_behind = world if self._store.world_key != world else None
        try:
            callback(event)
        finally:
            self.left_behind = None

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

    def _drop(self, count: int) -> None:
        del self.log[:count]
        self.dropped += count
        self._turn_starts = [max(0, start - count) for start in self._turn_starts]
