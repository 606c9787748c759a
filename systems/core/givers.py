"""Who gave a status, and whether they are still there."""

from scathe.components import Dead, Identity
from scathe.components.statuses import Timer
from scathe.systems.core.context import Context


def standing(ctx: Context, entity: int) -> bool:
    """Whether the entity is above 0 hit points. A trap or a turret, which has none, stands until it is Dead."""
    any_left = ctx.has_hit_points(entity)
    return ctx.get(entity, Dead) is None if any_left is None else any_left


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


def has_lost_giver(ctx: Context, timer: Timer) -> bool:
    """Whether someone started it, and has since fallen or gone."""
    return timer.source is not None and ((giver := credited(ctx, timer)) is None or not standing(ctx, giver))
