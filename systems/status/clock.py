"""Time passing. It goes from one due moment to the next, so slicing it differently changes nothing."""

from collections import defaultdict
from collections.abc import Collection
from heapq import heappop, heappush

from msgspec import Struct

from scathe.components import Abilities, Dead, Repairing, ScatheError
from scathe.components.statuses import MICROS, among
from scathe.systems.core.context import Context, Only
from scathe.systems.core.numbers import modifiers
from scathe.systems.status.gather import gather, notice_deaths
from scathe.systems.status.rule import StatusRule
from scathe.systems.status.ticks import Running, Trial, save_to_end, tick, try_tick
from scathe.systems.status.timers import TIMER_RULES

# How often one status may tick in one wait.
MAX_TICKS = 100_000
# Ticks that are the same for this many turns running are dealt as one.
_LEAP = 10_000
# Before callbacks run, everyone is brought up to date, as long as that comes to so many entities for each moment.
_REFRESHED_A_MOMENT = 32


def rounded(ctx: Context, time: float, clock: int | None) -> int:
    """To the nearest microsecond. The signed remainder is carried."""
    exact = time + ctx.carry.pop(clock, 0)
    whole = max(0, round(exact))
    if exact != whole:
        ctx.carry[clock] = exact - whole
        if len(ctx.carry) > ctx.most_carries:
            ctx.carry = {one: left for one, left in ctx.carry.items() if one is None or ctx.exists(one)}
            ctx.most_carries = 1000 + 2 * len(ctx.carry)
    return whole


def advance(ctx: Context, time: float, only: Only) -> None:
    """Each of `only` carries its own remainder, so they may round differently."""
    world = ctx.store.world_key
    groups: dict[int, list[int]] = {}
    for entity in filter(ctx.exists, only or ()):
        groups.setdefault(rounded(ctx, time, entity), []).append(entity)
    for whole, group in [(rounded(ctx, time, None), None)] if only is None else groups.items():
        pass_time(ctx, whole, group)
        if ctx.store.world_key != world:
            return
        ctx.pipeline.finish_repairs(ctx, group)


def pass_time(ctx: Context, time: int, only: Only, fallen: Collection[int] = (), *, calling: bool = True) -> None:
    """Without `calling`, callbacks wait until the end."""
    if time and ctx.on.resurrection:
        notice_deaths(ctx, time, only)
    # Even if no time passes, gathering clears Dead and Dying from those who have been raised.
    timers, dead = gather(ctx, only, fallen)
    if time and (timers or dead):
        _Wait(ctx, time, only, fallen, calling).run(timers, dead)
    else:
        ctx.elapsed += time * (only is None)


class _Booking(Struct, frozen=True):
    """An entity's timers as they stood at `since`. It is left alone until `due`, and then takes any `leap` of ticks."""

    since: int
    due: int
    leap: int
    timers: list[Running]
    corpse: Dead | None


class _Wait:
    """An entity's timers are run down only when one is due or something touches it, so a wait costs what happens."""

    def __init__(self, ctx: Context, time: int, only: Only, fallen: Collection[int], calling: bool) -> None:
        self.ctx, self.end, self.fallen, self.calling = ctx, time, fallen, calling
        self.only = None if only is None else set(only)
        self.now = self.moments = 0
        self.bookings: dict[int, _Booking] = {}
        # The moments to come, and who is booked for each.
        self.agenda: list[int] = []
        self.booked: dict[int, list[int]] = defaultdict(list)
        self.touched: set[int] = set()
        self.ticks: dict[tuple[int, str, int], int] = defaultdict(int)
        # The time dead after which no one can be raised.
        self.forgotten = max(ctx.settings.resurrection.seconds, ctx.settings.resurrection.strong_seconds) * MICROS + 1
        self.long = time > MAX_TICKS * ctx.turn
        # Ticks are dealt as one only where what happens to one entity cannot reach another.
        self.may_leap = (
            time >= _LEAP * ctx.turn and not (calling and ctx.events.subscribers) and not _reaches_others(ctx)
        )

    def run(self, timers: dict[int, list[Running]], dead: dict[int, Dead]) -> None:
        ctx, world, exists = self.ctx, self.ctx.store.world_key, self.ctx.exists

        def touch(entity: int) -> bool:
            """Every rule asks whether an entity exists before it reads it."""
            if entity not in self.bookings or not self.bookings[entity].leap:
                self._catch_up(entity)
            return exists(entity)

        self._book(timers, dead)
        if self.long and (endless := self._endless()):
            ctx.blame(ScatheError(f"no time has passed: {endless}"))
            return
        while self.now < self.end and ctx.store.world_key == world:
            ctx.exists = touch
            try:
                self._next_moment()
            finally:
                ctx.exists = exists
            if self.now < self.end and ctx.store.world_key == world:
                touched = self.touched if self.only is None else self.touched & self.only
                self._book(*gather(ctx, sorted(touched), self.fallen))
        for entity in list(self.bookings):
            self._catch_up(entity)

    def _next_moment(self) -> None:
        ctx, moment = self.ctx, heappop(self.agenda) if self.agenda else self.end
        ctx.elapsed += (moment - self.now) * (self.only is None)
        self.now, self.touched = moment, set()
        ticking: list[tuple[Running, int]] = []
        expired: list[Running] = []
        for entity in sorted(self.booked.pop(moment, ())):
            if (booking := self.bookings.get(entity)) is not None and booking.due == moment:
                self._catch_up(entity)
                for one in booking.timers:
                    if one.ticking and (booking.leap or one.timer.tick_in == ctx.turn and moment > booking.since):
                        ticking.append((one, booking.leap or 1))
                    if one.timer.left == 0:
                        expired.append(one)
        for one, times in ticking:
            if self._still_on(one):
                ctx.attempt(tick, ctx, one, times)
                self._count(one)
        for one, _ in ticking:
            saves = one.component is not Abilities and one.timer.left != 0
            if saves and one.ticking and one.ticking.entry.save_ends is not None and self._still_on(one):
                ctx.attempt(save_to_end, ctx, one.entity, one.ticking)
        for one in expired:
            # A tick of this moment may have renewed it.
            if self._still_on(one) and not one.timer.left:
                ctx.attempt(one.rule.expire, ctx, one.entity, one.timer)
        if moment < self.end:
            ctx.pipeline.finish_repairs(ctx, [one.entity for one in expired if one.component is Repairing])
            self._call_back()

    def _call_back(self) -> None:
        """Reactions belong to this moment, not to the end of the wait."""
        self.moments += 1
        if not self.calling or not self.ctx.events.waiting:
            return
        everyone = len(self.bookings) <= _REFRESHED_A_MOMENT * self.moments
        for entity in list(self.bookings) if everyone else ():
            self._catch_up(entity)
        world = self.ctx.store.world_key
        self.ctx.deliver()
        if everyone and self.ctx.store.world_key == world:
            # A callback may have given anyone a status by hand.
            self.moments = 0
            self.touched.update(entity for kind in TIMER_RULES for entity, _ in self.ctx.store.having(kind))

    def _book(self, timers: dict[int, list[Running]], dead: dict[int, Dead]) -> None:
        for entity in timers.keys() | dead.keys():
            running = timers.get(entity, [])
            leap = self._leap(running) if self.may_leap else 0
            due = self.now + (leap * self.ctx.turn or self._soonest(running))
            self.bookings[entity] = _Booking(self.now, due, leap, running, dead.get(entity))
            if due not in self.booked:
                heappush(self.agenda, due)
            self.booked[due].append(entity)

    def _catch_up(self, entity: int) -> None:
        """Run an entity's timers down to the present. It is booked again after this moment."""
        self.touched.add(entity)
        if (booking := self.bookings.pop(entity, None)) is None:
            return
        time = self.now - booking.since
        for one in booking.timers:
            one.rule.run_down(timer := one.timer, time)
            if one.ticking:
                timer.tick_in = (timer.tick_in - time - 1) % self.ctx.turn + 1
            if timer.left is not None:
                timer.left = max(0, timer.left - time)
        if (corpse := booking.corpse) is not None and corpse.elapsed < self.forgotten:
            corpse.elapsed = min(self.forgotten, corpse.elapsed + time)

    def _soonest(self, timers: list[Running]) -> int:
        """The time until one of these is due, or until the end. Ticks that can do nothing are not due."""
        soonest = self.end - self.now
        for one in timers:
            if one.timer.left is not None and one.timer.left < soonest:
                soonest = max(0, one.timer.left)  # the game may have cut it short by more than was left
            if one.ticking and one.timer.tick_in < soonest:
                trial = self._try(one) if one.timer.tick_in + 2 * self.ctx.turn < soonest else None
                soonest = soonest if trial and trial.idle else one.timer.tick_in
        return soonest

    def _leap(self, timers: list[Running]) -> int:
        """The whole turns for which an entity only loses the same hit points and nothing ends; 0 if they are few."""
        if not (pace := self._pace(timers)):
            return 0
        time = min([self.end - self.now, *(one.timer.left - 1 for one in timers if one.timer.left is not None)])
        turns = min(time // self.ctx.turn, int(((self.ctx.hit_points(timers[0].entity) or 0) - 1) // pace))
        return turns if turns >= _LEAP else 0

    def _pace(self, timers: list[Running]) -> float:
        """The hit points that these take in a turn, if that is the same each turn."""
        trials = [self._try(one) for one in timers if one.ticking]
        return (
            sum(one.hp_lost for one in trials if one) if all(one and (one.steady or one.idle) for one in trials) else 0
        )

    def _try(self, one: Running) -> Trial | None:
        alike = isinstance(one.rule, StatusRule) and one.ticking and one.rule.ticks_alike(self.ctx, one.ticking)
        return self.ctx.attempt(try_tick, self.ctx, one) if alike else None

    def _still_on(self, one: Running) -> bool:
        """An earlier tick in the same moment may have ended it."""
        held = self.ctx.get(one.entity, one.component) if self.ctx.exists(one.entity) else None
        return held is not None and among(one.timer, held.timers)

    def _endless(self) -> str:
        """Names a status that would plainly pass the limit, so that the wait is refused rather than hang the game."""
        for entity, booking in self.bookings.items():
            lasting = [one for one in booking.timers if (one.timer.left or self.end) > MAX_TICKS * self.ctx.turn]
            for one in lasting if not self.may_leap or not self._pace(lasting) else ():
                trial = self._try(one) if one.ticking else None
                if trial and 0 < trial.hp_lost * MAX_TICKS < (self.ctx.hit_points(entity) or 0):
                    return _too_many(one)
        return ""

    def _count(self, one: Running) -> None:
        """A step or a callback can keep a status going that looked short."""
        if self.long:
            self.ticks[key := (one.entity, one.timer.name, id(one.timer))] += 1
            if self.ticks[key] >= MAX_TICKS and self.now < self.end and self._still_on(one) and one.timer.left != 0:
                self.ctx.blame(ScatheError(f"only {self.now // MICROS:,} s have passed: {_too_many(one)}"))
                self.end = self.now


def _reaches_others(ctx: Context) -> bool:
    """Whether anyone is repairing, or holds a trigger that acts on someone else."""
    holders = {entity for kind in TIMER_RULES for entity, _ in ctx.holders(kind)}
    held = (numbers for entity in holders for numbers in ctx.attempt(modifiers, ctx, entity) or ())
    return bool(ctx.holders(Repairing)) or any(one.to == "other" for numbers in held for _, one in numbers.triggers)


def _too_many(one: Running) -> str:
    return f"{one.timer.name} on entity {one.entity} would tick over {MAX_TICKS:,} times in one wait"
