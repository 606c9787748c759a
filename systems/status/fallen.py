"""Adding and removing Dead and Dying when the game sets hit points directly."""

from collections.abc import Collection, Iterable
from operator import attrgetter, is_

from msgspec import Struct

from scathe.components import Dead, Durability, Dying, Health
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.context import Context, Only
from scathe.systems.core.statuses import end_all


def notice_deaths(ctx: Context, time: int, only: Only) -> None:
    """Give Dead to the creatures that the game has set to 0, so that the time in which they can be raised starts."""
    kind = ctx.health.component
    if only is not None:
        candidates = ctx.holders(kind, only)
    elif _time_to_look(ctx, time):
        candidates = list(ctx.store.having(kind))
    else:
        return
    for entity in sorted([entity for entity, vitals in candidates if not _has_hit_points(ctx, vitals)]):
        if ctx.exists(entity) and ctx.get(entity, Dead) is None:
            ctx.attempt(_mark_dead, ctx, entity)


def corpses(ctx: Context, only: Only, fallen: Collection[int]) -> dict[int, Dead]:
    """The dead, for whom the time dead is to be counted. `fallen` fell in this very tick, and are left out."""
    if only is None and not fallen and not _anyone_has_risen(ctx, graveyard := ctx.remembered(_graveyard)):
        return graveyard.dead.copy()
    still_dead = [(one, dead) for one, dead in ctx.holders(Dead, only) if one not in fallen and not has_risen(ctx, one)]
    return {entity: ctx.own(entity, Dead) or dead for entity, dead in still_dead}


class _Graveyard(Struct, frozen=True):
    """Everyone who is Dead, and the components in which the game could raise them."""

    dead: dict[int, Dead]
    vitals: list[object]
    durabilities: list[Durability]


def _graveyard(ctx: Context) -> _Graveyard:
    present = [(entity, held) for entity, held in ctx.store.having(Dead) if ctx.store.exists(entity)]
    dead = {entity: ctx.own(entity, Dead) or held for entity, held in present}
    vitals = [one for entity in dead if (one := ctx.get(entity, ctx.health.component)) is not None]
    return _Graveyard(dead, vitals, [one for entity in dead if (one := ctx.get(entity, Durability)) is not None])


def _anyone_has_risen(ctx: Context, graveyard: _Graveyard) -> bool:
    """A quick look at them all, for each frame. `has_risen` has the last word."""
    try:
        not_zero = filter(None, map(attrgetter(ctx.health.hp), graveyard.vitals))
        has_hit_points = max(not_zero, default=0) > 0
    except (AttributeError, TypeError):
        return True
    return has_hit_points or any(map(attrgetter("points"), graveyard.durabilities))


def count_time_dead(ctx: Context, corpses: Iterable[Dead], time: int) -> None:
    """The count stops once it is too late for any healer."""
    too_late = max(ctx.settings.resurrection.seconds, ctx.settings.resurrection.strong_seconds) * MICROS + 1
    last_chance = too_late - time
    for dead in corpses:
        if dead.elapsed < last_chance:
            dead.elapsed += time
        elif dead.elapsed < too_late:
            dead.elapsed = too_late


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
    if ctx.health.component is Health:
        state = Health.last_emptied, ctx.store.edition()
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
