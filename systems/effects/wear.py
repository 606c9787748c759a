"""Durability lost by objects, suits and weapons."""

from scathe.components import Durability, Piece, Weapon
from scathe.systems.act import Act
from scathe.systems.core.events import ItemDestroyed, WornDown
from scathe.systems.core.explanation import ARMOUR, DURABILITY
from scathe.systems.effects.life import fell
from scathe.systems.hit import Hit


def wear_of(act: Act, damage: int) -> float:
    """Damage as durability: rounded down to a half, and at least a half if there was any."""
    return max(1, damage * 2 // act.table.settings.wear.per) / 2 if damage else 0


def wear_object(hit: Hit, points: float) -> None:
    table = hit.table
    durability = table.get(hit.target, Durability)
    assert durability is not None
    before = durability.points
    table.set(durability, "points", max(0.0, before - points))
    hit.hp = durability.points * table.settings.wear.per
    hit.notes.append(("wear.object", DURABILITY, before, durability.points, points))
    table.log.append(WornDown(hit.target, hit.source, "", before - durability.points))
    if not durability.points:
        fell(hit)


def wear_item(act: Act, item: Piece | Weapon, points: float) -> None:
    table, before, name = act.table, item.durability, item.name or "weapon"
    if not before or not points:
        return
    after = max(0.0, before - points)
    table.set(item, "durability", after)
    act.notes.append(("wear.item", DURABILITY, before, after, name, points))
    table.log.append(WornDown(act.target, act.source, name, before - after))
    if after:
        return
    table.log.append(ItemDestroyed(act.target, act.source, name))
    if isinstance(item, Piece):
        armour = act.armour
        worn = armour.points if armour is not None else 0
        table.set(item, "points", 0)
        if armour is not None:
            table.set(armour, "pieces", [piece for piece in armour.pieces if piece is not item])
            act.notes.append(("wear.destroyed", ARMOUR, worn, armour.points, name))
