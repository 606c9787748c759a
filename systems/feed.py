"""Events on their way to the host: kept for `drain`, and handed to callbacks."""

from collections import deque
from collections.abc import Callable, Iterable

from scathe.components import ScatheError
from scathe.components.limits import MAX_EVENTS, MAX_REACTION_DEPTH, MAX_REACTIONS
from scathe.systems.events import Event, EventsDropped

Callback = Callable[[Event], object]
# This many of the newest events are kept, however old they are.
_KEPT = 5_000


class Feed:
    def __init__(self) -> None:
        self.log: list[Event] = []
        self.subscribers: dict[object, Callback] = {}
        # While held, callbacks wait: a tick is under way, or a callback is running.
        self.held = False
        self._delivering = False
        self._dropped = 0
        # Each event, how many reactions deep it is, and a count shared by all that one cause set off.
        self._waiting: deque[tuple[Event, int, list[int]]] = deque()
        self._cause: tuple[int, list[int]] | None = None
        self._turn_starts = [0, 0]
        self._passed: dict[int | None, int] = {}

    def drain(self) -> list[Event]:
        events = [EventsDropped(0, None, self._dropped), *self.log] if self._dropped else self.log.copy()
        self.log.clear()
        self._dropped, self._turn_starts = 0, [0, 0]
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
            for event in self.log[start:]:
                self._waiting.append((event, *(self._cause or (0, [0]))))
        if len(self.log) > MAX_EVENTS:
            self._drop(MAX_EVENTS // 10)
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
                event, depth, reactions = self._waiting.popleft()
                reactions[0] += 1
                if depth > MAX_REACTION_DEPTH or reactions[0] > MAX_REACTIONS:
                    limits = f"{MAX_REACTION_DEPTH} deep or {MAX_REACTIONS:,} in all"
                    errors.append(ScatheError(f"reactions kept causing reactions, past the limit of {limits}"))
                    continue
                self._cause = depth + 1, reactions
                for key, callback in list(self.subscribers.items()):
                    try:
                        if key in self.subscribers:
                            callback(event)
                    except Exception as error:
                        errors.append(error)
        finally:
            self.held, self._delivering, self._cause = held, False, None
        if errors:
            raise errors[0]

    def age(self, time: int, turn: int, only: Iterable[int] | None) -> None:
        """Time is about to pass. Once someone has had a whole turn, let go of events from before the last two."""
        clocks: list[int | None] = [None] if only is None else list(only)
        if any(self._passed.get(clock, 0) >= turn for clock in clocks):
            if len(self.log) > 2 * _KEPT:
                self._drop(min(self._turn_starts[0], len(self.log) - _KEPT))
            self._turn_starts = [self._turn_starts[1], len(self.log)]
            self._passed.clear()
        for clock in clocks:
            self._passed[clock] = self._passed.get(clock, 0) + time

    def _drop(self, count: int) -> None:
        del self.log[:count]
        self._dropped += count
        self._turn_starts = [max(0, start - count) for start in self._turn_starts]
