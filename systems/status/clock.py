"""Time passing. The clock goes from one due moment to the next, so slicing time differently changes nothing."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from scathe.components import Dead, Dying, Repairing, ScatheError
from scathe.components.limits import MIN_EVERY
from scathe.components.statuses import MICROS, among
from scathe.systems.core.concerns import DAMAGE
from scathe.systems.core.context import Context, Only
from scathe.systems.core.holders import TIMED, Holding, listed
from scathe.systems.status import long_waits
from scathe.systems.status.agenda import Agenda, Booking
from scathe.systems.status.fallen import corpses, has_risen, notice_deaths
from scathe.systems.status.gather import clear_orphans, gather
from scathe.systems.status.quiet import split_not_due
from scathe.systems.status.ticks import Running, healing_first, save_to_end, take_steady_turns, take_turn

# How often one status may tick in one wait.
MAX_TICKS = 100_000
# Ticks that are the same for at least this many turns are dealt as one.
_LEAP = 10_000
# A callback may edit anyone's timers, so the clock reads every entity again after one. Past this many reads in one
# turn, it reads only the entities that the events name, and reads the rest when the turn ends.
MAX_READ_AGAIN = 50_000


def advance(ctx: Context, time: float, only: Only, own_turn: bool) -> None:
    """Let time pass for everyone, or for `only` these. With `own_turn`, it is their own turn that is ending."""
    if only is None:
        groups: dict[int, Only] = {rounded(ctx, time, None): None}
    else:  # each entity carries its own remainder, so they may round differently
        groups = _by_rounded_time(ctx, time, only)
    world = ctx.store.world_key
    for whole, group in groups.items():
        pass_time(ctx, whole, group, own_turn=own_turn, unshare=only is not None)
        if ctx.store.world_key != world:
            return
        ctx.pipeline.finish_repairs(ctx, group)


def _by_rounded_time(ctx: Context, time: float, only: Sequence[int]) -> dict[int, Any]:
    groups: dict[int, list[int]] = {}
    for entity in filter(ctx.exists, only):
        groups.setdefault(rounded(ctx, time, entity), []).append(entity)
    return groups


def rounded(ctx: Context, time: float, entity: int | None) -> int:
    """Round to a whole microsecond, and carry the remainder to this entity's next wait, or to everyone's."""
    exact = time + ctx.carry.pop(entity, 0)
    whole = max(0, round(exact))
    if exact != whole:
        ctx.carry[entity] = exact - whole
        if len(ctx.carry) > ctx.most_carries:  # forget the deleted, now and then
            ctx.carry = {one: left for one, left in ctx.carry.items() if one is None or ctx.exists(one)}
            ctx.most_carries = 1000 + 2 * len(ctx.carry)
    return whole


def pass_time(
    ctx: Context,
    time: int,
    only: Only,
    fallen: Collection[int] = (),
    *,
    run_callbacks: bool = True,
    own_turn: bool = False,
    unshare: bool = False,
) -> None:
    """The time does not count for `fallen`, who fell in this tick. Callbacks wait unless `run_callbacks`.

    `own_turn` and `unshare` are as in `gather`.
    """
    if time:
        _Wait(ctx, time, only, fallen, run_callbacks, own_turn).run(unshare)
        return
    for kind in (Dead, Dying):
        for entity, _ in ctx.holders(kind, only):
            has_risen(ctx, entity)


class _Wait:
    """One stretch of time. At each moment in it: statuses take their turns, saves end some, and some run out."""

    def __init__(
        self, ctx: Context, time: int, only: Only, fallen: Collection[int], run_callbacks: bool, own_turn: bool
    ) -> None:
        self.ctx, self.end, self.only, self.fallen, self.run_callbacks = ctx, time, only, fallen, run_callbacks
        self.own_turn = ctx.turn if own_turn else 0
        self.chosen = None if only is None else set(only)
        self.agenda = Agenda(ctx)
        # About the last moment: who had an idle turn, and whether anyone may have gained, lost or changed a timer.
        self.idle: set[int] = set()
        self.timers_changed = False
        # By entity, what it holds that matters to a tick. Its next tick reuses that, if only hit points have changed.
        self.held: dict[int, list[Holding]] = {}
        self.is_long = time > MAX_TICKS * min(ctx.turn, MIN_EVERY * MICROS)
        # Many ticks can be merged into one event only if no subscriber or trigger could react between them.
        watched = run_callbacks and ctx.events.subscribers
        self.may_leap = time >= _LEAP * ctx.turn and not watched and not long_waits.anyone_affects_others(ctx)

    def run(self, unshare: bool) -> None:
        ctx, agenda = self.ctx, self.agenda
        if ctx.wait is not None:  # a callback is letting time pass in the middle of another wait
            ctx.wait.touch_all()
        self._read(self.only, unshare=unshare)
        if not agenda:
            ctx.elapsed += self.end if self.only is None else 0
        elif self.is_long and (endless := self._endless()):
            ctx.blame(ScatheError(f"no time has passed: {_too_many(endless)}"))
        else:
            outer, ctx.wait = ctx.wait, agenda
            try:
                self._run_moments()
            finally:  # even after a KeyboardInterrupt, every timer agrees with the clock
                ctx.wait = outer
                agenda.count_all_down()

    def _run_moments(self) -> None:
        ctx, agenda, world = self.ctx, self.agenda, self.ctx.store.world_key
        self.tick_counts: dict[tuple[int, int], int] = {}
        # `read_again` counts the entities read again in the turn that ends at `turn_end`. `unread` is true while a
        # callback has run since everyone was last read.
        read_again, turn_end, unread = 0, 0, False
        while True:
            due = self._take_moment(min(self.end, turn_end) if unread else self.end)
            if agenda.now >= self.end:
                return
            if agenda.now > turn_end:
                read_again, turn_end = 0, -(-agenda.now // ctx.turn) * ctx.turn
            calls = self.run_callbacks and bool(ctx.events.waiting)
            everyone = (calls or unread) and (read_again < MAX_READ_AGAIN or agenda.now == turn_end)
            unread = (calls or unread) and not everyone
            if everyone:
                read_again += len(agenda)
                agenda.touch_all()
            if calls:
                self._call_back()
                if ctx.store.world_key != world:
                    return
            if everyone:
                self._read(self.only)
            else:
                self._read_touched(() if calls or self.timers_changed else due)

    def _read_touched(self, unchanged: Sequence[Booking]) -> None:
        """Schedule everyone whose booking was cancelled. Those whose timers are `unchanged` need not be read for it."""
        touched = self._in_wait(self.agenda.touched)
        for booking in unchanged:
            touched.discard(entity := booking.timers[0].entity)
            self.agenda.book(entity, self._booking(entity, booking.timers, booking.corpse), self.end)
        self.agenda.touched = set()
        if touched:
            self._read(sorted(touched), everyone=False)

    def _take_moment(self, latest: int) -> list[Booking]:
        """Go to the next moment, and do what is due. Returns the bookings that were."""
        ctx, agenda, before = self.ctx, self.agenda, self.agenda.now
        turns: list[Running] = []
        expired: list[Running] = []
        steady: dict[int, int] = {}
        for booking in (due := agenda.go_to_next(latest)):
            entity, passed = booking.timers[0].entity, agenda.now - booking.since
            steady[entity] = booking.steady_turns
            for one in booking.timers:
                if one.ticking and (booking.steady_turns or _ticks(one, passed)):
                    turns.append(one)
                if one.timer.left is not None and one.timer.left <= passed:
                    expired.append(one)
            agenda.count_down(entity)
        ctx.elapsed += agenda.now - before if self.only is None else 0

        self.idle.clear()
        self.held.clear()
        self.timers_changed = bool(expired)
        for one in sorted(turns, key=partial(healing_first, ctx)) if len(turns) > 1 else turns:
            if self._still_on(one):
                ctx.attempt(self._take_turn, one, steady[one.entity])
                if self.is_long:
                    self._count_tick(one)
        for one in turns:
            saves = one.ticking and one.ticking.entry.save_ends is not None and not TIMED[one.component].permanent
            if saves and one.ticking and one.timer.left != 0 and self._still_on(one):
                self.timers_changed = True
                ctx.attempt(save_to_end, ctx, one.entity, one.ticking, one.timer)
        for one in expired:
            if self._still_on(one) and not one.timer.left:  # a turn at this moment may have renewed it
                ctx.attempt(one.rule.expire, ctx, one.entity, one.timer)
        if expired and agenda.now < self.end:
            ctx.pipeline.finish_repairs(ctx, [one.entity for one in expired if one.component is Repairing])
        return due

    def _take_turn(self, one: Running, steady_turns: int) -> None:
        ctx, entity = self.ctx, one.entity
        if entity not in self.held and one.damage is not None:
            self.held[entity] = list(filter(DAMAGE, listed(ctx, entity, DAMAGE)))
        if steady_turns:
            take_steady_turns(ctx, one, steady_turns)
        elif take_turn(ctx, one, self.held.get(entity)):
            self.idle.add(entity)
        # A game's step or setter can change anything without the rules seeing it.
        if ctx.journal or ctx.pending or ctx.pipeline.hosted or ctx.health.has_setter:
            self.timers_changed = True
            self.held.clear()

    def _call_back(self) -> None:
        """Run the callbacks now, because their reactions belong to this moment and not to the end of the wait."""
        for event, *_ in self.ctx.events.waiting:
            self.agenda.touch(event.target)
            if event.source is not None:
                self.agenda.touch(event.source)
        self.ctx.deliver()

    def _read(self, only: Only, *, everyone: bool = True, unshare: bool = False) -> None:
        """Read these entities' timers and schedule them. `everyone` means that `only` covers everyone in the wait."""
        ctx, agenda, time_left = self.ctx, self.agenda, self.end - self.agenda.now
        if everyone:
            if ctx.on.resurrection:
                notice_deaths(ctx, time_left, only)
            clear_orphans(ctx, only)
            agenda.quiet_since = agenda.now
        dead, busy = corpses(ctx, only, self.fallen), only
        if only is None and time_left < ctx.turn:
            agenda.quiet, busy = split_not_due(ctx, time_left)
        agenda.touched.clear()
        timers = gather(ctx, busy, self.fallen, self.own_turn, unshare=unshare)
        bookings = {
            entity: self._booking(entity, timers[entity], dead.pop(entity, None))
            for entity in (timers if everyone else {*timers, *dead})
        }
        for entity, booking in bookings.items():
            agenda.book(entity, booking, self.end)
        if everyone:
            agenda.corpses = dead
        # A rule that read someone else meanwhile has cancelled that one's booking, so it needs a new one.
        others = set() if busy is None else self._in_wait(agenda.touched.difference(busy))
        agenda.touched.clear()
        if others:
            again = sorted(others.union(busy or ()))  # with the first ones too, so that this cannot go back and forth
            for entity in again:
                agenda.count_down(entity)
            self._read(again, everyone=False)

    def _in_wait(self, entities: set[int]) -> set[int]:
        return entities if self.chosen is None else entities & self.chosen

    def _booking(self, entity: int, timers: list[Running], corpse: Dead | None) -> Booking:
        ctx, now = self.ctx, self.agenda.now
        if self.may_leap and (turns := long_waits.steady_turns(ctx, timers, self.end - now)) >= _LEAP:
            return Booking(timers, corpse, now, now + turns * ctx.turn, turns)
        soonest = self.end - now + 1
        for one in timers:
            timer = one.timer
            if timer.left is not None and timer.left < soonest:
                soonest = max(0, timer.left)  # the game may have cut it short by more than was left
            if one.ticking and timer.tick_in < soonest:
                worth_a_trial = entity in self.idle and timer.tick_in + 2 * one.period < soonest
                if not (worth_a_trial and long_waits.is_idle(ctx, one)):
                    soonest = timer.tick_in
        return Booking(timers, corpse, now, now + soonest)

    def _still_on(self, one: Running) -> bool:
        """Whether the timer is still on its entity. Something earlier in this moment may have ended it."""
        component = self.ctx.get(one.entity, one.component) if self.ctx.exists(one.entity) else None
        return component is not None and one.timer.charges != 0 and among(one.timer, component.timers)

    def _endless(self) -> Running | None:
        """Find a status that is sure to tick over MAX_TICKS times. The caller refuses the wait, which would hang."""
        for booking in self.agenda.bookings.values():
            lasting = [one for one in booking.timers if (one.timer.left or self.end) > MAX_TICKS * one.period]
            if not (self.may_leap and long_waits.steady_loss(self.ctx, lasting)):
                for one in lasting:
                    if long_waits.outlasts(self.ctx, one, MAX_TICKS):
                        return one
        return None

    def _count_tick(self, one: Running) -> None:
        """Stop the wait after MAX_TICKS ticks. `_endless` cannot foresee a step or callback that renews a status."""
        key, now = (one.entity, id(one.timer)), self.agenda.now
        self.tick_counts[key] = self.tick_counts.get(key, 0) + 1
        if self.tick_counts[key] >= MAX_TICKS and now < self.end and self._still_on(one) and one.timer.left != 0:
            self.ctx.blame(ScatheError(f"only {now // MICROS:,} s have passed: {_too_many(one)}"))
            self.end = now


def _ticks(one: Running, passed: int) -> bool:
    """Whether a tick falls exactly so long after the timer was last counted down."""
    return bool(passed >= one.timer.tick_in and (passed - one.timer.tick_in) % one.period == 0)


def _too_many(one: Running) -> str:
    return f"{one.timer.name} on entity {one.entity} would tick over {MAX_TICKS:,} times in one wait"
