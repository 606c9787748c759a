"""Worn armour as a pool, a reduction, a band or a percentage."""

from scathe.components import Armour
from scathe.components.base import recheck
from scathe.components.decimals import Amount, exact
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share
from scathe.systems.log.events import ArmourBroke
from scathe.systems.log.explanation import ARMOUR


def armour(hit: HitState) -> None:
    worn = hit.own_armour() if hit.armour is not None and any(hit.amounts) else hit.armour
    if worn is None:
        return
    for one in worn.pieces:
        if type(one.points) is not int or not 0 <= one.points <= one.max_points:
            recheck(one)
        if one.durability is not None:
            hit.may_wear_armour, hit.at_armour = True, tuple(hit.amounts)
    piece, gain = worn.best()
    if piece is None:
        hit.note("armour.broken")
        return
    hit.piece, rule, points = piece, hit.ctx.settings.armour, hit.ctx.rules.fit(piece.points + gain)
    works_as = rule.works_as
    for share in hit.plan.shares:
        if not hit.amounts[share.index] or (met := _meet(hit, share, points)) is None:
            continue
        stoppable, counted = met
        if works_as == "percent":
            stopped = stoppable - hit.ctx.rules.portion(stoppable, 100 - (percent := min(counted, rule.most)))
            hit.change(share, hit.amounts[share.index] - stopped, "armour.percent", percent)
            hit.absorbed += stopped
            continue
        if works_as == "band":
            hit.note("armour.band_roll" if hit.margin < counted else "armour.band_cleared", hit.margin, counted)
            counted -= hit.margin
        if (stopped := min(stoppable, counted - hit.absorbed)) > 0:
            hit.change(share, hit.amounts[share.index] - stopped, f"armour.{works_as}", stopped)
            hit.absorbed += stopped
        elif hit.absorbed and stoppable and counted > 0:
            hit.note("armour.once", share.name)
    if hit.absorbed and works_as == "pool":
        # Armour with more decimals than the rulebook keeps must still break when it is used up.
        spend(hit, worn, hit.absorbed if hit.absorbed < points else exact(worn.points), "armour.spent")


def spend(hit: HitState, worn: Armour, points: Amount, key: str) -> None:
    ctx, before = hit.ctx, exact(worn.points)
    hit.notes.append((key, ARMOUR, before, before - points, points))
    for piece, left in worn.after_losing(points, layers=ctx.on.layers):
        if left != piece.points:
            ctx.set(piece, "points", left)
            if not left:
                ctx.log.append(ArmourBroke(hit.target, hit.source, piece.name))
            if not left and any(one.numbers.max_hp for one in hit.held):
                hit.resize()
    if len(worn.pieces) > 1 and worn.points != before - points:
        hit.notes.append(("layers", ARMOUR, before - points, worn.points))


def _meet(hit: HitState, share: Share, points: Amount) -> tuple[Amount, Amount] | None:
    """How much of the share armour could stop, and how many points count against it. None if it passes."""
    for rule in share.rules.values():
        if rule.meets_armour:
            return rule.meets_armour(hit, share, points)
    if share.type.passes_armour:
        hit.note("armour.passed", share.name)
        return None
    return hit.amounts[share.index], points
