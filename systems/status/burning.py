"""What is particular to Burning: it needs fuel, and wears down what it burns."""

from scathe.components import Burning, Damage, Durability, Flammable, Piece
from scathe.components.base import recheck
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, OBJECT_WITH_DURABILITY, ActState, look
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.data.definitions import Status
from scathe.systems.status.rule import OwnComponentRule


def flammability(act: ActState) -> int:
    """The rating of the target or of its most flammable piece of armour, whichever is higher."""
    own = act.ctx.get(act.target, Flammable)
    if own is not None and type(own.rating) is not int:
        recheck(own)
    rating = own.rating if own is not None else act.ctx.settings.ignite.creature if act.body == CREATURE else 0
    return max([rating] + [piece.flammability for piece in kindling(act)])


def kindling(act: ActState) -> list[Piece]:
    return [] if act.armour is None else [piece for piece in act.armour.pieces if piece.flammability]


class BurningRule(OwnComponentRule):
    def refuses(self, act: ActState) -> str | None:
        return "is.not_flammable" if act.body != CREATURE and not flammability(act) else None

    def usual_time(self, ctx: Context, entity: int, timer: Burning) -> int | None:
        if not ctx.settings.ignite.until_out:
            return super().usual_time(ctx, entity, timer)
        if look(act := ActState(ctx, entity)) and (act.body != CREATURE or kindling(act)):
            return None
        # It had no time limit while it wore something flammable. That has burnt away, so the fire goes out now.
        return 0 if timer.alight and timer.left is None else super().usual_time(ctx, entity, timer)

    def tick(self, ctx: Context, entity: int, timer: Burning, damage: Damage) -> HitState:
        hit = super().tick(ctx, entity, timer, damage)
        if not ctx.on.burning_wear:
            return hit
        period = ctx.settings.burning_wear.seconds * MICROS
        last_tick = timer.alight - self.status(ctx, timer).period(ctx.turn)
        points = ctx.settings.burning_wear.points * (timer.alight // period - last_tick // period)
        if ctx.get(entity, Durability) is not None and look(hit) and hit.body == OBJECT_WITH_DURABILITY:
            hit = super().tick(ctx, entity, timer, damage := Damage(points * ctx.settings.wear.per, damage.types[0]))
            hit.note("burning_wear", points, damage)
        hit.scorch = points
        return hit

    def ticks_alike(self, ctx: Context, status: Status) -> bool:
        uneven = ctx.on.burning_wear and ctx.turn % (ctx.settings.burning_wear.seconds * MICROS)
        return not uneven and super().ticks_alike(ctx, status)
