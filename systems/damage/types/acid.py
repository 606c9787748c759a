"""Acid passes natural reduction and all but the best armour, and wears down whatever is not magical."""

from scathe.components import Piece
from scathe.components.decimals import Amount
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share, TypeRule


def _spares(act: ActState, share: Share) -> str | None:
    return "is.magical" if act.body != CREATURE and "magical" in act.traits else None


def _meets_armour(hit: HitState, share: Share, points: Amount) -> tuple[Amount, Amount] | None:
    assert hit.armour is not None and hit.piece is not None
    grade, most = hit.piece.grade + hit.armour.joined(hit.piece, mended=True)[1], hit.ctx.settings.acid.grade
    if grade > most:
        return hit.amounts[share.index], points
    hit.note("acid.passes", share.name, grade, most)
    return None


def _wears(hit: HitState, share: Share, piece: Piece) -> bool:
    if piece.magical:
        hit.note("acid.magical", piece.name)
    return not piece.magical


RULE = TypeRule(spares=_spares, meets_armour=_meets_armour, wears=_wears, meets_reduction=False)
