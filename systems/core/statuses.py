"""What an entity holds: its statuses and modifiers, and ending them."""

from collections.abc import Sequence
from typing import Any

from scathe.components import (
    Abilities,
    Burning,
    Chilled,
    Conditions,
    Damage,
    Dead,
    Identity,
    Modifier,
    Modifiers,
    Wound,
)
from scathe.components.decimals import exact, plain
from scathe.components.statuses import StatusTimer, Timer
from scathe.systems.core.act_state import ActState, interrupt
from scathe.systems.core.context import Context
from scathe.systems.core.events import Recovered
from scathe.systems.core.numbers import Held, modifiers
from scathe.systems.data.rulebook import Status

# Where statuses are kept. Each lists its `timers`, and says what is left `without` some.
STATUS_COMPONENTS: tuple[type[Any], ...] = Burning, Chilled, Wound, Conditions


def running(ctx: Context, entity: int) -> list[tuple[Status, StatusTimer]]:
    """Each timer with its status. Several poisons, or several bleeding injuries, are timers of one status."""
    found = []
    for kind in STATUS_COMPONENTS:
        if (held := ctx.get(entity, kind)) is not None:
            found += [(ctx.rules.status(timer.name), timer) for timer in held.timers]
    return found


def statuses_of(ctx: Context, entity: int) -> dict[Status, int]:
    """The stacks of each."""
    return {status: min(timer.stacks, status.entry.stacks) for status, timer in running(ctx, entity)}


def has(ctx: Context, entity: int, name: str) -> bool:
    """Whether it has a status or an ability of this name."""
    if (status := ctx.rules.find_status(name)) is None:
        return False
    for held in (ctx.get(entity, status.component), ctx.get(entity, Abilities)):
        if held is not None and any(ctx.rules.status(timer.name) is status for timer in held.timers):
            return True
    return False


def add_modifier(ctx: Context, entity: int, modifier: Modifier) -> None:
    """Replace any modifier with the same key, keeping the greater amount left to absorb."""
    if modifier.resistance is not None:
        ctx.rules.check(modifier.resistance)
    if isinstance(modifier.damage, str):
        ctx.rules.check(Damage.parse(modifier.damage))
    active = [] if (held := ctx.get(entity, Modifiers)) is None else ctx.own(entity, held).active
    for old in active:
        if old.name == modifier.name and modifier.absorbs:
            modifier.absorbs = max(modifier.absorbs, plain(exact(old.absorbs - old.absorbed)))
    ctx.add(entity, Modifiers([*(one for one in active if one.name != modifier.name), modifier]))


def stop_timers(ctx: Context, entity: int, kind: type[Any], timers: Sequence[Timer]) -> None:
    if timers and (held := ctx.get(entity, kind)) is not None:
        ctx.put(entity, kind, ctx.own(entity, held).without(timers))


def end_status(ctx: Context, entity: int, status: Status, source: int | None = None) -> bool:
    """False if it was not running."""
    held = ctx.get(entity, status.component)
    timers = [] if held is None else [one for one in held.timers if ctx.rules.status(one.name) is status]
    stop_timers(ctx, entity, status.component, timers)
    if timers:
        ctx.log.append(Recovered(entity, source, status.name, status.entry.stops))
    return bool(timers)


def end_all(ctx: Context, entity: int) -> None:
    """On falling: every status, every modifier that has a time, and any repair."""
    interrupt(ctx, entity)
    kinds: tuple[type[Any], ...] = (*STATUS_COMPONENTS, Modifiers)
    for kind in kinds:
        if (held := ctx.get(entity, kind)) is not None:
            stop_timers(ctx, entity, kind, held.timers)


def standing(ctx: Context, entity: int) -> bool:
    """Above 0 hit points. A trap or a turret, which has none, stands until it is Dead."""
    hp = ctx.hit_points(entity)
    return ctx.get(entity, Dead) is None if hp is None else hp > 0


def hindrance(ctx: Context, entity: int) -> str:
    """Why it cannot act, or nothing if it can."""
    if not ctx.exists(entity):
        return "gone"
    if not standing(ctx, entity):
        return "down"
    return _helpless_by(modifiers(ctx, entity))


def _helpless_by(held: Held) -> str:
    return next((modifier.name for modifier in held if modifier.helpless), "")


def unable(act: ActState, rule: str, actor: int | None) -> bool:
    """Refuse the act if the one doing it cannot act. True if it is refused, for this or an earlier reason."""
    if act and actor is not None and (why := hindrance(act.ctx, actor)):
        act.refuse(f"{rule}.unable", why)
    return not act


def speed_percent(ctx: Context, entity: int) -> int:
    if not ctx.exists(entity) or not standing(ctx, entity) or _helpless_by(held := modifiers(ctx, entity)):
        return 0
    return max(ctx.settings.speed.least, 100 + sum(modifier.speed for modifier in held))


def credit(ctx: Context, timer: Timer, source: int | None) -> None:
    """Record who caused it. An id alone could be a stranger's by the time that it is read."""
    identity = None
    if source is not None and (identity := ctx.get(source, Identity)) is None:
        ctx.add(source, identity := Identity())
    ctx.set(timer, "source", source)
    ctx.set(timer, "identity", identity)


def credited(ctx: Context, timer: Timer) -> int | None:
    source = ctx.holds(timer.source)
    if source is None or timer.identity is None:
        return source
    identity = ctx.get(source, Identity)
    return source if identity is not None and identity.token == timer.identity.token else None
