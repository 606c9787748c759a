"""Durability lost by objects, suits and weapons."""

from scathe.components import Damage, Durability, Piece, ScatheError, Weapon
from scathe.components.base import recheck
from scathe.components.errors import shown
from scathe.components.limits import halves
from scathe.systems.core.act_state import BARE_OBJECT, OBJECT_WITH_DURABILITY, ActState, look, why_missing
from scathe.systems.core.context import Context
from scathe.systems.core.defence import roll_save
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.plan import TICK
from scathe.systems.damage.death import fell
from scathe.systems.damage.nature import critical_effects, is_allowed
from scathe.systems.log.events import ItemDestroyed, WornDown
from scathe.systems.log.explanation import ARMOUR, DURABILITY
from scathe.systems.log.wording import Reason
from scathe.systems.status.burning import kindling
from scathe.systems.status.triggers import triggers


def may_wear(hit: HitState) -> bool:
    """False for most hits, so a tick can spare them this stage."""
    return hit.body >= OBJECT_WITH_DURABILITY or hit.may_wear_armour


def wear(hit: HitState) -> None:
    if hit.may_wear_armour:
        _wear_armour(hit)
    if hit.scorch and kindling(hit) and hit.own_armour():
        for piece in kindling(hit):
            _wear_item(hit, piece, hit.scorch)
    if hit.body < OBJECT_WITH_DURABILITY or not hit.hp or not hit.dealt:
        return
    if hit.body != BARE_OBJECT:
        direct = hit.amount([share for share in hit.plan.shares if share.part.direct])
        _wear_object(hit, _as_wear(hit, hit.dealt - direct, direct))
    elif hit.ctx.on.item_save and not hit.plan.flags & TICK:
        _item_save(hit)
    else:
        hit.note("item_save.none")
    if hit.felled:
        triggers(hit)  # an object falls only now, after the status stage


def wear_down(ctx: Context, target: int, points: float, item: Piece | Weapon | None, source: int | None) -> HitState:
    """Take durability directly."""
    points = halves(points, "wear")
    if not isinstance(item, Piece | Weapon | None):
        raise ScatheError(f"an item is a Weapon or a piece of armour, not {shown(item)}")
    hit = new_hit(ctx, target, ctx.holds(source), Damage(0, ctx.settings.might.hands), 0)
    if not look(hit):
        return hit.refuse(why_missing(ctx, target))
    if not (hit.body == OBJECT_WITH_DURABILITY and hit.hp if item is None else item.durability):
        return hit.refuse("wear.no_durability")
    hit.target_held = hit.held
    _wear_object(hit, points) if item is None else _wear_item(hit, _own_item(hit, item), points)
    if hit.felled:
        triggers(hit)
    return hit


def _own_item(act: ActState, item: Piece | Weapon) -> Piece | Weapon:
    """The target's own copy of an item, if it shares the item with others."""
    if item is act.ctx.get(act.target, Weapon):
        return act.ctx.own(act.target, Weapon) or item
    for place, piece in enumerate(act.armour.pieces if act.armour else ()):
        if piece is item and (own := act.own_armour()):
            return own.pieces[place]
    return item


def _as_wear(act: ActState, damage: float, direct: float) -> float:
    """Damage as durability: rounded down to a half, and at least a half if there was any. `direct` counts whole."""
    return (direct * 2 // 1 + (max(1, damage * 2 // act.ctx.settings.wear.per) if damage else 0)) / 2


def _wear_object(hit: HitState, points: float) -> None:
    ctx, durability = hit.ctx, hit.ctx.own(hit.target, Durability)
    assert durability is not None
    recheck(durability)
    before = durability.points
    ctx.set(durability, "points", max(0.0, before - points))
    hit.hp = durability.points * ctx.settings.wear.per
    hit.notes.append(("wear.object", DURABILITY, before, durability.points, points))
    ctx.log.append(WornDown(hit.target, hit.source, "", before - durability.points))
    if not durability.points:
        fell(hit)


def _wear_item(act: ActState, item: Piece | Weapon, points: float) -> None:
    ctx, before, name, armour = act.ctx, item.durability, item.name or "weapon", act.armour
    if not before or not points:
        return
    ctx.set(item, "durability", after := max(0.0, before - points))
    act.notes.append(("wear.item", DURABILITY, before, after, name, points))
    plural = isinstance(item, Weapon) and bool(item.plural)
    ctx.log.append(WornDown(act.target, act.source, name, before - after, plural))
    if after:
        return
    ctx.log.append(ItemDestroyed(act.target, act.source, name, plural))
    if isinstance(item, Piece):
        worn = armour.points if armour is not None else 0
        ctx.set(item, "points", 0)
        if armour is not None:
            ctx.set(armour, "pieces", [piece for piece in armour.pieces if piece is not item])
            act.notes.append(("wear.destroyed", ARMOUR, worn, armour.points, name))


def _wear_armour(hit: HitState) -> None:
    pieces = hit.armour.pieces if hit.armour is not None else ()
    piece = hit.piece or next((piece for piece in pieces if piece.durability), None)
    if piece is None or piece.durability is None:
        return
    damage: float = 0
    direct: float = 0
    for share in hit.plan.shares:
        wearing = [effect for effect in critical_effects(hit, share) if effect.wears_armour]
        dents = wearing and share in hit.dealing() and any(is_allowed(hit, effect) for effect in wearing)
        if dents or any(rule.wears and rule.wears(hit, share, piece) for rule in share.rules.values()):
            if share.part.direct:
                direct += hit.at_armour[share.index]
            else:
                damage += hit.at_armour[share.index]
    _wear_item(hit, piece, _as_wear(hit, damage, direct))


def _item_save(hit: HitState) -> None:
    needs = max(s.type.entry.intense_item_save if s.part.intense else s.type.entry.item_save for s in hit.dealing())
    if not roll_save(hit, "item_save", Reason("against.breaking"), needs)[0]:
        hit.hp = 0
        fell(hit)
