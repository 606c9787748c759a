"""Questions about a fighter's statuses and modifiers, and ending them."""

from collections.abc import Sequence
from typing import Any

from scathe.components import Dead, Identity, Modifier, Modifiers
from scathe.components.decimals import exact, plain
from scathe.components.statuses import StatusTimer, Timer
from scathe.systems.core.act_state import ActState, interrupt
from scathe.systems.core.context import Context
from scathe.systems.core.growth import resize
from scathe.systems.core.holders import HOLDERS, Holding, listed, meets_damage
from scathe.systems.core.holdings import holdings
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Recovered


def running(ctx: Context, entity: int) -> list[tuple[Status, StatusTimer]]:
    """Each status that is not an ability, with its timer. Several poisons are several timers of one status."""
    held = listed(ctx, entity, _is_status)
    return [(one.status, one.timer) for one in held if one.status and not HOLDERS[one.component].permanent]


def _is_status(held: Holding) -> bool:
    return held.status is not None


def statuses_of(ctx: Context, entity: int) -> dict[Status, int]:
    """The stacks of each status."""
    return {status: min(timer.stacks, status.entry.stacks) for status, timer in running(ctx, entity)}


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
        if old.name == modifier.name and modifier.absorbs and "absorbs" not in (*old.varying, *modifier.varying):
            modifier.absorbs = max(modifier.absorbs, plain(exact(old.absorbs - old.absorbed)))
    ctx.add(entity, Modifiers([*(one for one in active if one.name != modifier.name), modifier]))
    resize(ctx, entity)


def stop_timers(ctx: Context, entity: int, kind: type[Any], timers: Sequence[Timer]) -> None:
    """Take timers out of a component. They must be the entity's own: call `ctx.own` before choosing them."""
    if timers and (component := ctx.get(entity, kind)) is not None:
        ctx.put(entity, kind, component.without(timers))
        if any(timer.grown for timer in timers):
            resize(ctx, entity)


def end_status(ctx: Context, entity: int, status: Status, source: int | None = None) -> bool:
    """False if the entity did not have it."""
    component = ctx.own(entity, status.component)
    timers = [] if component is None else [one for one in component.timers if ctx.rules.status(one.name) is status]
    stop_timers(ctx, entity, status.component, timers)
    if timers:
        ctx.log.append(Recovered(entity, source, status.name, status.entry.stops))
    return bool(timers)


def end_all(ctx: Context, entity: int) -> None:
    """End what a fighter loses when it falls: every status, every modifier that has a time, and any repair."""
    interrupt(ctx, entity)
    for kind, holder in HOLDERS.items():
        if not holder.permanent and (component := ctx.own(entity, kind)) is not None:
            stop_timers(ctx, entity, kind, component.timers)


def standing(ctx: Context, entity: int) -> bool:
    """Whether the entity is above 0 hit points. A trap or a turret, which has none, stands until it is Dead."""
    hp = ctx.hit_points(entity)
    return ctx.get(entity, Dead) is None if hp is None else hp > 0


def hindrance(ctx: Context, entity: int) -> str:
    """Why the entity cannot act, or "" if it can."""
    if not ctx.exists(entity):
        return "gone"
    if not standing(ctx, entity):
        return "down"
    return helpless_by(holdings(ctx, entity, meets_damage))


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
    held = holdings(ctx, entity)
    return 0 if helpless_by(held) else max(ctx.settings.speed.least, 100 + sum([one.numbers.speed for one in held]))


def credit(ctx: Context, timer: Timer, source: int | None) -> None:
    """Record who started a timer. esper reuses ids, so the source's Identity is recorded too."""
    identity = None
    if source is not None and (identity := ctx.get(source, Identity)) is None:
        ctx.add(source, identity := Identity())
    ctx.set(timer, "source", source)
    ctx.set(timer, "identity", identity)


def credited(ctx: Context, timer: Timer) -> int | None:
    """Who started a timer, or None if that entity is gone."""
    source = ctx.holds(timer.source)
    if source is None or timer.identity is None:
        return source
    identity = ctx.get(source, Identity)
    return source if identity is not None and identity.token == timer.identity.token else None
