"""Equipping items and taking them off. Putting on a bare piece of armour is equipping an item made of it."""

import copy
from collections.abc import Sequence

from scathe.components import Armour, Equipment, Item, Piece, ScatheError, Skills, Weapon
from scathe.components.effect import When
from scathe.components.errors import shown
from scathe.components.limits import MAX_ITEMS
from scathe.components.names import tidy
from scathe.components.statuses import among
from scathe.systems.core.act_state import ActState, begin, interrupt
from scathe.systems.core.context import Context
from scathe.systems.core.holders import HOLDERS
from scathe.systems.core.shields import raise_shields
from scathe.systems.core.statuses import note_moment
from scathe.systems.log.events import Doffed, Donned, ItemSort
from scathe.systems.log.explanation import ARMOUR

Wearable = Piece | Armour | str


def equip(ctx: Context, entity: int, item: Item, source: int | None) -> ActState:
    """In a full slot it displaces the oldest."""
    ctx.rules.check_names(item)
    if not (act := begin(ctx, entity, source)):
        return act
    if item.serial and any(among(item, worn.items) for _, worn in ctx.holders(Equipment)):
        return act.refuse("equip.already", item.name)
    room = ctx.settings.slots.get(item.slot, 1)
    if not room:
        return act.refuse("equip.no_slot", item.slot)
    if _can_wear(act, item.pieces):
        in_slot = [one for one in _equipped(act) if one.slot == item.slot]
        _change(act, in_slot[: max(0, len(in_slot) + 1 - room)], [item])
        _drop_empty_armour(act)
    return act


def unequip(ctx: Context, entity: int, what: Item | str, source: int | None) -> ActState:
    """A name takes off the newest item of that name, and a slot everything in it."""
    if not isinstance(what, Item | str):
        raise ScatheError(f"unequip takes an Item, its name or a slot, not {shown(what)}")
    name = tidy(what.name if isinstance(what, Item) else what, "item")
    if not (act := begin(ctx, entity, source)):
        return act
    items = (ctx.get(entity, Equipment) or Equipment()).items
    if isinstance(what, Item):
        places = [place for place, one in enumerate(items) if one is what]
    else:
        places = [place for place, one in enumerate(items) if tidy(one.name) == name][-1:]
        places = places or [place for place, one in enumerate(items) if one.slot == name]
    if not places:
        return act.refuse("equip.not_equipped", name)
    _change(act, [_equipped(act)[place] for place in places], [])
    _drop_empty_armour(act)
    return act


def _drop_empty_armour(act: ActState) -> None:
    if act.armour is not None and not act.armour.pieces and any(item.pieces for item in act.removed):
        act.ctx.remove(act.target, Armour)


def put_on(ctx: Context, entity: int, what: Wearable, source: int | None) -> ActState:
    """Each piece goes on over what is worn, and displaces nothing."""
    pieces = [ctx.rules.piece(what)] if isinstance(what, str) else _pieces(what)
    ctx.rules.check_names(pieces)
    if (act := begin(ctx, entity, source)) and _can_wear(act, pieces):
        # Someone else may be wearing it too.
        pieces = [copy.copy(piece) if ctx.owners.is_taken(entity, Armour, piece) else piece for piece in pieces]
        _change(act, [], [Item(name=piece.name, slot=piece.slot, pieces=[piece]) for piece in pieces])
        act.piece = pieces[0]
    return act


def take_off(ctx: Context, entity: int, what: Wearable, source: int | None) -> ActState:
    kind = ctx.rules.kind(what) if isinstance(what, str) else None
    if not (act := begin(ctx, entity, source)):
        return act
    worn = (act.armour or Armour()).pieces
    pieces = [piece for piece in worn if piece.kind == kind][-1:] if isinstance(what, str) else _pieces(what)
    places = [place for place, piece in enumerate(worn) if among(piece, pieces)]
    if not pieces or len(places) != len(pieces):
        return act.refuse("armour.not_worn")
    pieces = [(act.own_armour() or Armour()).pieces[place] for place in places]
    items = {item.serial: item for item in _equipped(act)}
    # A piece that the entity was made with belongs to no item, so it comes off as a new one.
    off = [items.get(one.serial) or Item(name=one.name, slot=one.slot, pieces=[one]) for one in pieces]
    _change(act, list({id(item): item for item in off}.values()), [])
    act.piece = pieces[0]
    return act


def _pieces(what: object) -> list[Piece]:
    pieces = list(what.pieces) if isinstance(what, Armour) else [what] if isinstance(what, Piece) else []
    if not pieces:
        raise ScatheError(f"a piece of armour is a kind's name or combat.rules.piece(kind), not {shown(what)}")
    return pieces


def _equipped(act: ActState) -> list[Item]:
    return (act.ctx.own(act.target, Equipment) or Equipment()).items


def _can_wear(act: ActState, pieces: Sequence[Piece]) -> bool:
    """Refuses the act if not."""
    skills = act.ctx.get(act.target, Skills)
    allowed = None if skills is None or skills.armour is None else list(map(act.ctx.rules.kind, skills.armour))
    for piece in pieces:
        if piece.durability == 0:
            act.refuse("wear.destroyed", piece.name)
        elif act.armour is not None and among(piece, act.armour.pieces):
            act.refuse("armour.already_worn", piece.name)
        elif allowed is not None and piece.kind and piece.kind not in allowed:
            act.refuse("armour.not_allowed", piece.kind)
    return bool(act)


def _change(act: ActState, off: Sequence[Item], on: Sequence[Item]) -> None:
    """Take some items off and put others on, and make the entity's Weapon, Armour and maximum follow."""
    ctx, entity = act.ctx, act.target
    before = ctx.own(entity, Equipment) or Equipment()
    after = Equipment([*(item for item in before.items if not among(item, off)), *on], before.own_weapon)
    if len(after.items) > MAX_ITEMS:
        raise ScatheError(f"an entity has at most {MAX_ITEMS:,} items equipped")
    for serial, item in enumerate(on, 1 + max((item.serial for item in before.items), default=0)):
        ctx.set(item, "serial", serial)
    if any(item.pieces for item in (*off, *on)):
        _change_armour(act, off, on)
    if before.wielded is not after.wielded:
        _change_weapon(act, before.wielded, after)
    _note_moments(act, "ends", off)
    for item in off:
        ctx.set(item, "serial", 0)
    # Its `max_hp` is worked out for each wearer, even if the last one was deleted and never took it off.
    for item in (*off, *on):
        for timer in filter(None, (item.timer, *(piece.numbers for piece in item.pieces))):
            ctx.set(timer, "grown", None)
    ctx.put(entity, Equipment, after if after.items else None)
    interrupt(ctx, entity if act.source is None else act.source)
    act.removed = list(off)
    ctx.log += [Doffed(entity, act.source, item.name, _sort_of(item)) for item in off]
    ctx.log += [Donned(entity, act.source, item.name, _sort_of(item)) for item in on]
    act.resize()
    raise_shields(act)
    _note_moments(act, "starts", on)


def _note_moments(act: ActState, when: When, items: Sequence[Item]) -> None:
    for held in HOLDERS[Equipment].lists(act.ctx, act.target, Equipment(list(items))):
        note_moment(act.ctx, when, act.target, held)


def _sort_of(item: Item) -> ItemSort:
    return "weapon" if item.weapon is not None else "suit" if item.pieces and item.slot == "body" else "item"


def _change_armour(act: ActState, off: Sequence[Item], on: Sequence[Item]) -> None:
    ctx = act.ctx
    worn = act.own_armour()
    if worn is None:
        ctx.add(act.target, worn := Armour())
    points, pieces = worn.points, worn.pieces
    for item in off:
        # After a save the item and the Armour each have a copy of its pieces, and only the Armour's has been hit.
        own = [piece for piece in pieces if piece.serial == item.serial] if item.serial else item.pieces
        pieces = [piece for piece in pieces if not among(piece, own)]
        if own:
            ctx.set(item, "pieces", own)
        for piece in item.pieces:
            ctx.set(piece, "serial", 0)
            if not own and piece.durability is not None:
                ctx.set(piece, "durability", 0.0)  # it was destroyed, which took it out of the Armour
    for item in on:
        for piece in item.pieces:
            ctx.set(piece, "serial", item.serial)
    ctx.set(worn, "pieces", [*pieces, *(piece for item in on for piece in item.pieces)])
    ctx.owners.note(act.target, worn)
    act.armour = worn
    act.notes.append(("armour.changed", ARMOUR, points, worn.points))


def _change_weapon(act: ActState, was_wielded: Item | None, after: Equipment) -> None:
    ctx, held = act.ctx, act.ctx.get(act.target, Weapon)
    if was_wielded is None:
        after.own_weapon = held
    elif held is not None and was_wielded.weapon is not None and held.name == was_wielded.weapon.name:
        ctx.set(was_wielded, "weapon", held)  # with its wear
    wielded = after.wielded
    ctx.put(act.target, Weapon, after.own_weapon if wielded is None else wielded.weapon)
    if wielded is None:
        after.own_weapon = None
