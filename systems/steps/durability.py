"""The durability stage: wear on objects and on what is worn."""

from scathe.systems.act import BARE_OBJECT, OBJECT_WITH_DURABILITY
from scathe.systems.effects.life import fell
from scathe.systems.effects.wear import wear_item, wear_object, wear_of
from scathe.systems.hit import Hit
from scathe.systems.plan import TICK
from scathe.systems.stats import roll_save


def wears_nothing(hit: Hit) -> bool:
    """True of most hits, so a tick can spare them this stage."""
    return hit.body < OBJECT_WITH_DURABILITY and not hit.at_armour and not hit.passed


def wear(hit: Hit) -> None:
    if hit.at_armour:
        _wear_armour(hit)
    if hit.body < OBJECT_WITH_DURABILITY or not hit.hp or not hit.dealt:
        return
    if hit.body != BARE_OBJECT:
        direct = sum(hit.amounts[share.index] for share in hit.plan.shares if share.part.direct)
        wear_object(hit, direct + wear_of(hit, hit.dealt - direct))
    elif hit.table.on.item_save and not hit.plan.sort & TICK:
        _item_save(hit)
    else:
        hit.remark("item_save.none")


def _wear_armour(hit: Hit) -> None:
    pieces = hit.armour.pieces if hit.armour is not None else ()
    piece = hit.piece or next((piece for piece in pieces if piece.durability), None)
    if piece is None or piece.durability is None:
        return
    weapon = hit.weapon.criticals if hit.weapon is not None else ()
    damage = direct = 0
    for share in hit.plan.shares:
        eats = "acid" in share.type.rules and not piece.magical
        dents = hit.critical and any(effect.wears_armour for effect in share.type.entry.critical + weapon)
        if not eats and not (dents and hit.amounts[share.index]):
            if "acid" in share.type.rules:
                hit.remark("acid.magical", piece.name)
        elif share.part.direct:
            direct += hit.at_armour[share.index]
        else:
            damage += hit.at_armour[share.index]
    wear_item(hit, piece, direct + wear_of(hit, damage))


def _item_save(hit: Hit) -> None:
    dealing = (share for share in hit.plan.shares if hit.amounts[share.index])
    needs = max(s.type.entry.intense_item_save if s.part.intense else s.type.entry.item_save for s in dealing)
    if not roll_save(hit, "item_save", "being destroyed", needs)[0]:
        hit.hp = 0
        fell(hit)
