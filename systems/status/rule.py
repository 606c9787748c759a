"""The life of a status: it starts, is renewed, ticks and expires. One that needs code overrides a part of this."""

from typing import Any

from msgspec import Struct

from scathe.components import Condition, Conditions, Damage, Gripping
from scathe.components.decimals import Amount, exact, plain
from scathe.components.numbers import stacks_count
from scathe.components.statuses import MICROS, Grip
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope, read_from_giver
from scathe.systems.core.givers import credit, credited
from scathe.systems.core.growth import resize
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.holders import NO_NUMBERS, Holding
from scathe.systems.core.plan import TICK
from scathe.systems.core.shields import roll_shield
from scathe.systems.core.statuses import end_orphans, end_timers, note_moment, stop_timers, take_stacks, timers_of
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Afflicted, Event, Faded

# As a time: it lasts until it is ended.
FOREVER = -1


class Dose(Struct, frozen=True):
    """How much of a status is given."""

    # In microseconds, or FOREVER. None is the rulebook's time.
    time: int | None = None
    stacks: int = 1
    # A poison's own damage each turn.
    tick: Damage | None = None
    # The status whose trigger gives it, if one does.
    trigger: str = ""


class TimerRule:
    """What time does to one class of timer."""

    def time_left(self, ctx: Context, entity: int, timer: Any) -> int | None:
        left: int | None = timer.left
        return left

    def prepare(self, ctx: Context, entity: int, timer: Any) -> bool:
        """Time is about to pass: fill in what a timer added by hand lacks. False if it is not to run."""
        timer.left = self.time_left(ctx, entity, timer)
        return True

    def expire(self, ctx: Context, entity: int, timer: Any) -> None:
        """Its time has run out."""


class StatusRule(TimerRule):
    """An ordinary status, which is all in the rulebook and is kept in `Conditions`."""

    def status(self, ctx: Context, timer: Any) -> Status:
        return ctx.rules.status(timer.name)

    def refuses(self, act: ActState) -> str | None:
        """The wording key of a reason, particular to this status, why the target cannot get it. None if it can."""
        return None

    def usual_time(self, ctx: Context, entity: int, timer: Any) -> int | None:
        entry, scope = self.status(ctx, timer).entry, Scope(ctx, entity, timer=timer)
        if entry.forever:
            return None
        if entry.seconds is not None:
            return max(1, round(scope.number(entry.seconds) * MICROS))
        return max(1, int(scope.number(entry.turns))) * ctx.turn

    def start(self, act: ActState, rule: str, status: Status, dose: Dose) -> bool:
        """Start the status. If it is already running, add the stacks and keep the longer time."""
        ctx, entry = act.ctx, status.entry
        if entry.ends_with_giver:
            end_orphans(ctx, act.target)
        # The holder may have several timers of one status: separate stacks, different poisons, or bleeding injuries.
        held_in_all = sum(one.stacks for one in timers_of(ctx, act.target, status))
        if entry.separate:
            _make_room(ctx, act.target, status, held_in_all + dose.stacks - entry.stacks)
        timer, is_new = self.timer_for(act, status, dose.tick)
        left_before, stacks_before = (0, 0) if is_new else (self.time_left(ctx, act.target, timer), timer.stacks)
        if status.giver_names:
            ctx.set(timer, "giver", read_from_giver(ctx, act.source, status.giver_names))
        if entry.stacks > 1:
            ctx.set(timer, "stacks", min(entry.stacks, stacks_before + dose.stacks))
        self._set_time(act, status, timer, dose, left_before, is_new)
        if _given_twice(act, status) and (left_before, stacks_before) == (timer.left, timer.stacks):
            act.note(f"{rule}.again", status.name)
            return True
        _refill(act, status, timer, stacks_before, dose.stacks)
        _note_giver(act, status, timer, dose)

        # The event counts all the separate stacks together.
        before = held_in_all if entry.separate else stacks_before
        after = min(entry.stacks, held_in_all + dose.stacks) if entry.separate else timer.stacks
        renewed, quiet = after == before, ctx.rules.is_quiet(status)
        ctx.log.append(
            Afflicted(act.target, act.source, status.name, after, renewed, entry.starts, dose.trigger, quiet)
        )
        self.explain(act, rule, timer, before)
        if not held_in_all:
            note_moment(ctx, "starts", act.target, Holding(status.component, timer, NO_NUMBERS, status))
        elif entry.separate and ctx.firing is not None:
            ctx.firing.add_stack(timer)
        return True

    def _set_time(
        self, act: ActState, status: Status, timer: Any, dose: Dose, before: int | None, is_new: bool
    ) -> None:
        """`before` is the time that it had left. Here, as on a timer, a time of None is for ever."""
        ctx, period = act.ctx, status.period(act.ctx.turn)
        time = None if dose.time == FOREVER else dose.time or self.usual_time(ctx, act.target, timer)
        lasts_as_long = before is not None and (time is None or time >= before)
        if lasts_as_long and (is_new or not status.entry.fades):  # new stacks do not restart a status that fades
            ctx.set(timer, "left", time)
            if act.actor == act.target:
                ctx.set(timer, "fresh", True)
        if is_new and not timer.fresh:
            timer.tick_in = period
        if ctx.before_clock and (is_new or timer.left != before):
            ctx.early.append((timer, timer.left, period if is_new else 0))

    def timer_for(self, act: ActState, status: Status, tick: Damage | None) -> tuple[Any, bool]:
        """The status's running timer or a new one, and whether it is new. Each distinct poison has its own."""
        ctx, tick = act.ctx, None if tick == status.entry.tick else tick
        active = (ctx.own(act.target, Conditions) or Conditions()).active
        for one in () if status.entry.separate else active:
            if ctx.rules.status(one.name) is status and one.damage == tick:
                return one, False
        timer = Condition(status.name, tick)
        ctx.add(act.target, Conditions([*active, timer]))
        return timer, True

    def explain(self, act: ActState, rule: str, timer: Any, stacks_before: int) -> None:
        if timer.stacks > 1:
            act.note(f"{rule}.stacks", timer.name, timer.stacks)
        if timer.left is None:
            act.note(f"{rule}.lasting", timer.name)
        else:
            act.note(f"{rule}.status", timer.name, timer.left / MICROS)

    def tick(self, ctx: Context, entity: int, timer: Any, damage: Damage) -> HitState:
        """The hit that one tick deals, not yet resolved."""
        return new_hit(ctx, entity, credited(ctx, timer), damage, TICK)

    def ticks_alike(self, ctx: Context, status: Status) -> bool:
        """Whether one turn shows what the next would do, for as long as nothing happens to the holder."""
        return status.entry.save_ends is None and not any(trigger.reaches_others for trigger in status.each_turn)

    def expire(self, ctx: Context, entity: int, timer: Any) -> None:
        status = self.status(ctx, timer)
        if status.entry.fades and (stacks := self.faded(ctx, timer)) > 0:
            if status.entry.absorbs:
                _lose_a_stack_of_shield(ctx, status, timer)
            ctx.set(timer, "stacks", stacks)
            resize(ctx, entity)
            ctx.set(timer, "left", self.usual_time(ctx, entity, timer))
            ctx.log.append(self.faded_event(entity, status, stacks))
        else:
            end_timers(ctx, entity, status, [timer])

    def faded_event(self, entity: int, status: Status, stacks: int) -> Event:
        return Faded(entity, None, status.name, stacks)

    def faded(self, ctx: Context, timer: Any) -> int:
        """The stacks that are left when its time runs out."""
        stacks: int = timer.stacks
        return stacks - 1


def _given_twice(act: ActState, status: Status) -> bool:
    """Whether this hit has given the status already. From now on it has."""
    if not isinstance(act, HitState):
        return False
    already = status.name in act.started
    act.started += (status.name,)
    return already


def _make_room(ctx: Context, entity: int, status: Status, excess: int) -> None:
    """Separate stacks past the most that a status can have push out the oldest."""
    if excess > 0:
        stop_timers(ctx, entity, status.component, take_stacks(ctx, timers_of(ctx, entity, status), excess))


def _refill(act: ActState, status: Status, timer: Any, stacks_before: int, given: int) -> None:
    """A status that is given again has all its charges, and more to absorb."""
    ctx, gained = act.ctx, timer.stacks - stacks_before
    if timer.charges is not None:
        ctx.set(timer, "charges", None)
    if isinstance(status.entry.absorbs, str):
        left = (timer.shield or 0) - timer.absorbed
        rolled = roll_shield(act, timer, status.numbers(), gained or given)
        adds = gained and stacks_count(status.entry.absorbs, 2) > 1  # a formula with `stacks` is for them all
        ctx.set(timer, "shield", plain(exact(left + rolled if adds else max(left, rolled))))
        ctx.set(timer, "absorbed", 0)
    elif timer.absorbed:
        # Stacks beyond the maximum refill used ones. So giving a one-stack shield again restores it in full.
        _forget_absorbed(ctx, timer, (given - gained) * status.entry.absorbs)


def _forget_absorbed(ctx: Context, timer: Any, amount: Amount) -> None:
    ctx.set(timer, "absorbed", max(0, plain(exact(timer.absorbed - amount))))


def _lose_a_stack_of_shield(ctx: Context, status: Status, timer: Any) -> None:
    """The stack that goes is the one that was used up first."""
    each = status.entry.absorbs
    if isinstance(each, str):
        each = ctx.rules.portion(timer.shield or 0, 1, timer.stacks)
        ctx.set(timer, "shield", plain(exact((timer.shield or 0) - each)))
    _forget_absorbed(ctx, timer, each)


def _note_giver(act: ActState, status: Status, timer: Any, dose: Dose) -> None:
    ctx = act.ctx
    if status.knows_giver or dose.tick:
        credit(ctx, timer, act.source)
    else:
        ctx.set(timer, "source", act.source)
    if status.entry.ends_with_giver and act.source is not None:
        _note_grip(ctx, act.source, act.target)


def _note_grip(ctx: Context, giver: int, holder: int) -> None:
    """Repeats and the deleted are cleared out only when the list has doubled, since an aura may grip a crowd."""
    grips = (ctx.get(giver, Gripping) or Gripping()).grips
    if len(grips).bit_count() == 1:
        holders = sorted(filter(ctx.exists, {grip.target for grip in grips}))
        if 2 * len(holders) <= len(grips):
            grips = tuple(map(Grip, holders))
    if not grips or grips[-1].target != holder:
        ctx.add(giver, Gripping((*grips, Grip(holder))))


class OwnComponentRule(StatusRule):
    """A status whose timer is a component by itself. Added by hand with no time, it gets the rulebook's."""

    def time_left(self, ctx: Context, entity: int, timer: Any) -> int | None:
        return self.usual_time(ctx, entity, timer) if timer.left is None else super().time_left(ctx, entity, timer)

    def timer_for(self, act: ActState, status: Status, tick: Damage | None) -> tuple[Any, bool]:
        if (timer := act.ctx.own(act.target, status.component)) is not None:
            return timer, False
        act.ctx.add(act.target, timer := status.component())
        return timer, True
