"""Who is due when, during one wait.

An entity's timers are counted down only when one of them is due, when a rule reads the entity, or when the wait ends.
So a long wait costs what happens in it, and not its length times the number of timers.
"""

from collections import defaultdict
from heapq import heappop, heappush

from msgspec import Struct

from scathe.components import Dead
from scathe.components.statuses import Timer
from scathe.systems.core.context import Context
from scathe.systems.status.fallen import too_late
from scathe.systems.status.ticks import Running


class Booking(Struct, frozen=True, gc=False):
    """One entity's timers. Times are microseconds from the start of the wait."""

    timers: list[Running]
    corpse: Dead | None
    # When the timers were last counted down, and when one of them next ticks or runs out.
    since: int
    due: int
    # How many identical ticks of each status to apply at once when it is due. 0 means one ordinary tick.
    steady_turns: int = 0


class Agenda:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.now = 0
        self.bookings: dict[int, Booking] = {}
        # Timers that are not due before the end of the wait, by entity, and when they were last counted down.
        self.quiet: dict[int, list[Timer]] = {}
        self.quiet_since = 0
        # Entities whose timers were counted down to `now`. That cancels a booking, so each needs a new one.
        self.touched: set[int] = set()
        self._moments: list[int] = []
        self._due_at: dict[int, list[int]] = defaultdict(list)

    def book(self, entity: int, booking: Booking, end: int) -> None:
        self.bookings[entity] = booking
        if booking.due <= end:
            if booking.due not in self._due_at:
                heappush(self._moments, booking.due)
            self._due_at[booking.due].append(entity)

    def go_to_next(self, latest: int) -> list[Booking]:
        """Move to the next moment, or to `latest` if that is sooner. Returns the bookings that are due, by entity."""
        if not self._moments or self._moments[0] > latest:
            self.now = latest
            return []
        self.now = heappop(self._moments)
        # Booking an entity again does not remove its old entry, so skip entries that are out of date.
        bookings = (self.bookings.get(entity) for entity in sorted(set(self._due_at.pop(self.now))))
        return [booking for booking in bookings if booking is not None and booking.due == self.now]

    def touch(self, entity: int) -> None:
        """A rule is about to read or change this entity's timers."""
        booking = self.bookings.get(entity)
        if booking is None or not booking.steady_turns:
            self.count_down(entity)

    def touch_all(self) -> None:
        passed, turn = self.now - self.quiet_since, self._ctx.turn
        for timers in self.quiet.values():
            for timer in timers:
                timer.count_down(passed, turn)
        self.touched.update(self.quiet)
        self.quiet = {}
        for entity in list(self.bookings):
            self.count_down(entity)

    def count_down(self, entity: int) -> None:
        """Bring an entity's timers to the present."""
        self.touched.add(entity)
        for timer in self.quiet.pop(entity, ()):
            timer.count_down(self.now - self.quiet_since, self._ctx.turn)
        booking = self.bookings.pop(entity, None)
        if booking is None:
            return
        passed = self.now - booking.since
        for one in booking.timers:
            one.timer.count_down(passed, one.period)
        if booking.corpse is not None:
            booking.corpse.elapsed = min(too_late(self._ctx), booking.corpse.elapsed + passed)
