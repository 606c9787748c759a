"""Who is due when, during one wait.

An entity's timers are counted down only when one of them is due, when a rule reads the entity, or when the wait ends.
So a long wait costs what happens in it, and not its length times the number of timers.
"""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import chain

from msgspec import Struct

from scathe.components import Burning, Dead
from scathe.components.statuses import Timer
from scathe.systems.core.context import Context
from scathe.systems.status.fallen import count_time_dead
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
        # By entity, the timers and the corpses that have nothing due in this wait; and when they were last counted.
        self.quiet: dict[int, Sequence[Timer]] = {}
        self.corpses: dict[int, Dead] = {}
        self.quiet_since = 0
        # Entities whose timers were counted down to `now`. That cancels a booking, so each needs a new one.
        self.touched: set[int] = set()
        self._moments: list[int] = []
        self._due_at: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return len(self.bookings) + len(self.quiet) + len(self.corpses)

    def book(self, entity: int, booking: Booking, end: int) -> None:
        self.bookings[entity] = booking
        if booking.due <= end:
            if booking.due not in self._due_at:
                heappush(self._moments, booking.due)
            self._due_at.setdefault(booking.due, []).append(entity)

    def go_to_next(self, latest: int) -> list[Booking]:
        """Move to the next moment, or to `latest` if that is sooner. Returns the bookings that are due, by entity."""
        if not self._moments or self._moments[0] > latest:
            self.now = latest
            return []
        self.now = heappop(self._moments)
        # Booking an entity again does not remove its old entry, so skip entries that are out of date.
        bookings = map(self.bookings.get, sorted(set(self._due_at.pop(self.now))))
        return [booking for booking in bookings if booking is not None and booking.due == self.now]

    def touch(self, entity: int) -> None:
        """A rule is about to read or change this entity's timers."""
        booking = self.bookings.get(entity)
        if booking is None or not booking.steady_turns:
            self.count_down(entity)

    def touch_all(self) -> None:
        self.touched.update(self.quiet, self.corpses)
        self.count_all_down()

    def count_all_down(self) -> None:
        passed = self.now - self.quiet_since
        if self.quiet:
            _count_down(chain.from_iterable(self.quiet.values()), passed, self._ctx.turn)
        if self.corpses:
            count_time_dead(self._ctx, self.corpses.values(), passed)
        self.quiet, self.corpses = {}, {}
        for entity in list(self.bookings):
            self.count_down(entity)

    def count_down(self, entity: int) -> None:
        """Bring an entity's timers to the present."""
        self.touched.add(entity)
        if entity in self.quiet:
            _count_down(self.quiet.pop(entity), self.now - self.quiet_since, self._ctx.turn)
        if entity in self.corpses:
            count_time_dead(self._ctx, [self.corpses.pop(entity)], self.now - self.quiet_since)
        booking = self.bookings.pop(entity, None)
        if booking is None:
            return
        passed = self.now - booking.since
        for one in booking.timers:
            _count_down([one.timer], passed, one.period)
        if booking.corpse is not None:
            count_time_dead(self._ctx, [booking.corpse], passed)


def _count_down(timers: Iterable[Timer], time: int, period: int) -> None:
    """So much time has passed. `period` is the time between their ticks."""
    for timer in timers:
        left, tick_in = timer.left, timer.tick_in
        if left is not None:
            timer.left = left - time if left > time else 0
        timer.tick_in = tick_in - time if tick_in > time else (tick_in - time - 1) % period + 1
        if type(timer) is Burning:
            timer.alight += time
