"""Adding and removing Dead and Dying when the game sets hit points directly."""

from collections.abc import Collection
from operator import is_

from scathe.components import Dead, Durability, Dying, Health
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.context import Context, Only
from scathe.systems.core.statuses import end_all
from scathe.systems.core.store import EsperStore


def notice_deaths(ctx: Context, time: int, only: Only) -> None:
    """Give Dead to the creatures that the game has set to 0, so that the time in which they can be raised starts."""
    kind = ctx.health.component
    if only is not None:
        candidates = ctx.holders(kind, only)
    elif _time_to_look(ctx, time):
        candidates = list(ctx.store.having(kind))
    else:
        return
    for entity in sorted(entity for entity, vitals in candidates if not _has_hit_points(ctx, vitals)):
        if ctx.exists(entity) and ctx.get(entity, Dead) is None:
            ctx.attempt(_mark_dead, ctx, entity)


def corpses(ctx: Context, only: Only, fallen: Collection[int]) -> dict[int, Dead]:
    """The dead who could still be raised, and whose time dead therefore counts. `fallen` fell in this very tick."""
    found = {}
    for entity, dead in ctx.holders(Dead, only):
        if entity not in fallen and not has_risen(ctx, entity) and dead.elapsed < too_late(ctx):
            found[entity] = ctx.own(entity, Dead) or dead
    return found


def too_late(ctx: Context) -> int:
    """The time dead after which no healer can raise anyone."""
    return max(ctx.settings.resurrection.seconds, ctx.settings.resurrection.strong_seconds) * MICROS + 1


def has_risen(ctx: Context, entity: int) -> bool:
    """Whether the game has raised a fallen entity above 0. If so, it stops being Dead or Dying."""
    vitals, durability = ctx.get(entity, ctx.health.component), ctx.get(entity, Durability)
    if (vitals is not None and _has_hit_points(ctx, vitals)) or (durability and durability.points):
        ctx.attempt(look, ActState(ctx, entity))
        return ctx.get(entity, Dead) is None and ctx.get(entity, Dying) is None
    return False


def _time_to_look(ctx: Context, time: int) -> bool:
    """Whether to scan for the dead now: once a second, unless no Health has been emptied or added since last time."""
    ctx.unwatched += time
    if ctx.unwatched < min(MICROS, ctx.turn):
        return False
    if ctx.health.component is Health and isinstance(ctx.store, EsperStore):
        # esper returns the same list until a component is added or removed, or the world is switched.
        state = Health.last_emptied, ctx.store.having(Health)
        if ctx.last_look and all(map(is_, state, ctx.last_look)):
            return False
        ctx.last_look = state
    ctx.unwatched = 0
    return True


def _mark_dead(ctx: Context, entity: int) -> None:
    act = ActState(ctx, entity)
    if look(act) and not act.hp and act.body == CREATURE and ctx.get(entity, Dying) is None:
        ctx.add(entity, Dead())
        end_all(ctx, entity)


def _has_hit_points(ctx: Context, vitals: object) -> bool:
    try:
        return not getattr(vitals, ctx.health.hp, 1) <= 0
    except TypeError:
        return True  # not a number, which the next hit on it will report
