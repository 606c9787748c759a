"""Questions about a fighter's statuses and modifiers, and ending them."""

from collections.abc import Sequence
from typing import Any

from scathe.components import Conditions, Gripping, Modifier, Modifiers
from scathe.components.decimals import plain
from scathe.components.effect import When
from scathe.components.statuses import StatusTimer, Timer
from scathe.systems.core.act_state import ActState, interrupt
from scathe.systems.core.concerns import Concern
from scathe.systems.core.context import Context
from scathe.systems.core.givers import has_lost_giver, standing
from scathe.systems.core.growth import resize
from scathe.systems.core.holders import HOLDERS, NO_NUMBERS, Holding, listed
from scathe.systems.core.holdings import holdings, worked_out
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Faded, Recovered

_SPEED = Concern("speed", "helpless")
_HELPLESS = Concern("helpless")


def running(ctx: Context, entity: int) -> list[tuple[Status, StatusTimer]]:
    """Each status that is not an ability, with its timer. Several poisons are several timers of one status."""
    held = listed(ctx, entity, _is_status)
    return [(one.status, one.timer) for one in held if one.status and not HOLDERS[one.component].permanent]


def _is_status(held: Holding) -> bool:
    return held.status is not None


def statuses_of(ctx: Context, entity: int) -> dict[Status, int]:
    """The stacks of each status."""
    found: dict[Status, int] = {}
    for status, timer in running(ctx, entity):
        others = found.get(status, 0) if status.entry.separate else 0
        found[status] = min(others + timer.stacks, status.entry.stacks)
    return found


def has(ctx: Context, entity: int, name: str) -> bool:
    """Whether the entity has a status or an ability of this name."""
    status = ctx.rules.find_status(name)
    return status is not None and any(map(status.defines, listed(ctx, entity, status.defines)))


def add_modifier(ctx: Context, entity: int, modifier: Modifier, actor: int | None) -> None:
    """Replace any modifier with the same key, keeping the greater amount left to absorb."""
    ctx.rules.check_names(modifier)
    modifier.fresh = entity == actor and modifier.left is not None
    active = (ctx.own(entity, Modifiers) or Modifiers()).active
    for old in active:
        if old.name == modifier.name and modifier.absorbs and not isinstance(modifier.absorbs, str):
            modifier.absorbs = max(modifier.absorbs, plain(Holding(Modifiers, old, old).left_to_absorb))
    ctx.add(entity, Modifiers([*(one for one in active if one.name != modifier.name), modifier]))
    resize(ctx, entity)


def stop_timers(ctx: Context, entity: int, kind: type[Any], timers: Sequence[Timer]) -> None:
    """Take timers out of a component. They must be the entity's own: call `ctx.own` before choosing them."""
    if timers and (component := ctx.get(entity, kind)) is not None:
        ctx.put(entity, kind, component.without(timers))
        if any(timer.grown for timer in timers):
            resize(ctx, entity)


def timers_of(ctx: Context, entity: int, status: Status) -> list[Any]:
    """The timers of one status, oldest first, ready to change."""
    component = ctx.own(entity, status.component)
    return [] if component is None else [one for one in component.timers if ctx.rules.status(one.name) is status]


def end_status(ctx: Context, entity: int, status: Status, source: int | None = None, stacks: int | None = None) -> bool:
    """End it, or with `stacks` take off only so many. False if the entity did not have it."""
    timers = timers_of(ctx, entity, status)
    ended = timers if stacks is None else take_stacks(ctx, timers, stacks)
    if timers and len(ended) < len(timers):
        stop_timers(ctx, entity, status.component, ended)
        ctx.log.append(Faded(entity, source, status.name, sum(one.stacks for one in timers[len(ended) :])))
    elif timers:
        end_timers(ctx, entity, status, timers, source)
    return bool(timers)


def take_stacks(ctx: Context, timers: Sequence[Any], stacks: int) -> Sequence[Any]:
    """Take stacks from the oldest timers first. Returns those that have none left, for the caller to stop."""
    for place, timer in enumerate(timers):
        if timer.stacks > stacks:
            if stacks:
                ctx.set(timer, "stacks", timer.stacks - stacks)
            return timers[:place]
        stacks -= timer.stacks
    return timers


def end_timers(ctx: Context, entity: int, status: Status, timers: Sequence[Any], source: int | None = None) -> None:
    """Stop some of a status's timers. With the last of them, the entity has lost the status."""
    stop_timers(ctx, entity, status.component, timers)
    others = timers_of(ctx, entity, status)
    if not others:
        ctx.log.append(Recovered(entity, source, status.name, status.entry.stops, ctx.rules.is_quiet(status)))
        note_moment(ctx, "ends", entity, Holding(status.component, timers[-1], NO_NUMBERS, status))
    elif status.entry.separate:
        ctx.log.append(Faded(entity, source, status.name, sum(one.stacks for one in others)))


def end_held(ctx: Context, entity: int, held: Holding) -> None:
    """A status is used up. If its stacks are separate, only this one is."""
    assert held.status is not None
    if held.status.entry.separate:
        end_timers(ctx, entity, held.status, [held.timer])
    else:
        end_status(ctx, entity, held.status)


def note_moment(ctx: Context, when: When, entity: int, held: Holding) -> None:
    """A status starts or ends. Its triggers wait until the step or the effect that did this is done."""
    if held.status is not None and when in held.status.moments:
        ctx.moments.append((when, entity, held))


def end_all(ctx: Context, entity: int) -> None:
    """End what a fighter loses when it falls: every status, every modifier that has a time, and any repair."""
    interrupt(ctx, entity)
    for kind, holder in HOLDERS.items():
        if not holder.permanent and (component := ctx.own(entity, kind)) is not None:
            stop_timers(ctx, entity, kind, component.timers)
    if (gripping := ctx.get(entity, Gripping)) is not None:
        ctx.remove(entity, Gripping)
        for other in sorted({grip.target for grip in gripping.grips if ctx.exists(grip.target)}):
            end_orphans(ctx, other)


def end_orphans(ctx: Context, entity: int) -> None:
    """End the entity's statuses that end with their giver, where that one has fallen or gone."""
    for timer in (ctx.own(entity, Conditions) or Conditions()).active:
        status = ctx.rules.status(timer.name)
        if status.entry.ends_with_giver and has_lost_giver(ctx, timer):
            end_timers(ctx, entity, status, [timer])


def hindrance(ctx: Context, entity: int, held: Sequence[Holding] | None = None) -> str:
    """Why the entity cannot act, or "" if it can. `held` is what it holds, if that has been listed already."""
    if not ctx.exists(entity):
        return "gone"
    if not standing(ctx, entity):
        return "down"
    held = listed(ctx, entity, _HELPLESS) if held is None else held
    return helpless_by(worked_out(ctx, entity, held, _HELPLESS, None)) if held else ""


def helpless_by(held: Sequence[Holding]) -> str:
    """The name of the first of these that leaves its holder helpless, or ""."""
    for one in held:
        if one.numbers.helpless:
            return one.numbers.name
    return ""


def unable(act: ActState, rule: str, actor: int | None) -> bool:
    """Refuse the act if the one doing it cannot act. True if it is refused, for this or an earlier reason."""
    if act and actor is not None and (why := hindrance(act.ctx, actor)):
        act.refuse(f"{rule}.unable", why)
    return not act


def speed_percent(ctx: Context, entity: int) -> int:
    if not ctx.exists(entity) or not standing(ctx, entity):
        return 0
    held = holdings(ctx, entity, _SPEED)
    return 0 if helpless_by(held) else max(ctx.settings.speed.least, 100 + sum([one.numbers.speed for one in held]))
