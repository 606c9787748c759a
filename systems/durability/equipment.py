"""Putting armour on and taking it off."""

import copy

from scathe.components import Armour, Piece, ScatheError, Skills
from scathe.components.errors import shown
from scathe.components.statuses import among
from scathe.systems.core.act_state import ActState, begin, interrupt
from scathe.systems.core.context import Context
from scathe.systems.log.events import Doffed, Donned
from scathe.systems.log.explanation import ARMOUR

Wearable = Piece | Armour | str


def put_on(ctx: Context, entity: int, what: Wearable, source: int | None) -> ActState:
    pieces = [ctx.rules.piece(what)] if isinstance(what, str) else _pieces(what)
    if not (act := begin(ctx, entity, source)):
        return act
    # Someone else may be wearing it too.
    pieces = [copy.copy(piece) if ctx.owners.is_taken(entity, Armour, piece) else piece for piece in pieces]
    worn, skills = act.own_armour() or Armour(), ctx.get(entity, Skills)
    allowed = None if skills is None or skills.armour is None else [ctx.rules.kind(kind) for kind in skills.armour]
    for piece in pieces:
        if piece.resistance is not None:
            ctx.rules.check(piece.resistance)
        if piece.durability == 0:
            return act.refuse("wear.destroyed", piece.name)
        if among(piece, worn.pieces):
            return act.refuse("armour.already_worn", piece.name)
        if allowed is not None and piece.kind and piece.kind not in allowed:
            return act.refuse("armour.not_allowed", piece.kind)
    if act.armour is None:
        ctx.add(entity, worn)
    _change(act, worn, [*worn.pieces, *pieces], pieces, Donned)
    ctx.owners.note(entity, worn)
    return act


def take_off(ctx: Context, entity: int, what: Wearable, source: int | None) -> ActState:
    kind = ctx.rules.kind(what) if isinstance(what, str) else None
    if not (act := begin(ctx, entity, source)):
        return act
    worn = act.armour or Armour()
    pieces = [piece for piece in worn.pieces if piece.kind == kind][-1:] if isinstance(what, str) else _pieces(what)
    places = [place for place, piece in enumerate(worn.pieces) if among(piece, pieces)]
    if not pieces or len(places) != len(pieces):
        return act.refuse("armour.not_worn")
    worn = act.own_armour() or worn
    kept = [piece for place, piece in enumerate(worn.pieces) if place not in places]
    _change(act, worn, kept, [worn.pieces[place] for place in places], Doffed)
    return act


def _pieces(what: object) -> list[Piece]:
    pieces = list(what.pieces) if isinstance(what, Armour) else [what] if isinstance(what, Piece) else []
    if not pieces:
        raise ScatheError(f"a piece of armour is a kind's name or combat.rules.piece(kind), not {shown(what)}")
    return pieces


def _change(act: ActState, worn: Armour, now: list[Piece], moved: list[Piece], event: type[Donned | Doffed]) -> None:
    ctx, before = act.ctx, worn.points
    interrupt(ctx, act.target if act.source is None else act.source)
    ctx.set(worn, "pieces", now)
    act.piece = moved[0]
    act.notes.append(("armour.changed", ARMOUR, before, worn.points))
    ctx.log += [event(act.target, act.source, piece.name) for piece in moved]
