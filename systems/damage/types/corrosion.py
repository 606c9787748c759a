"""Corrosion eats armour, and is doubled on a creature with none to eat."""

from scathe.components.decimals import exact, plain
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import TICK, Share, TypeRule
from scathe.systems.damage.armour import spend
from scathe.systems.damage.resistance import immune
from scathe.systems.log.events import Corroded


def _doubles(hit: HitState, share: Share) -> None:
    if hit.body == CREATURE and not (hit.armour and hit.armour.points) and not hit.plan.flags & TICK:
        hit.multiply(share, hit.ctx.settings.corrosion.times, "corrosion.times")


RULE = TypeRule(doubles=_doubles)


def corrosion(hit: HitState) -> None:
    # The piece that was struck may be a shared one, so find it again in the target's own armour.
    pieces = hit.armour.pieces if hit.armour is not None else ()
    place = next((place for place, one in enumerate(pieces) if one is hit.piece), None)
    if place is None or hit.armour is None:
        return  # none was struck, or a game's step has since taken it off
    ctx, worn = hit.ctx, hit.own_armour() or hit.armour
    piece = worn.pieces[place]
    if immune(hit, hit.plan, hit.plan.by_rule["corrosion"]):
        hit.note("corrosion.immune")
        return
    # The points gained from a joined piece are the first to go.
    partner, gain = worn.joined(piece)
    piece = partner if partner and gain else piece
    lost = min(ctx.settings.corrosion.points, piece.max_points)
    ctx.log.append(Corroded(hit.target, hit.source, piece.name, lost))
    if piece.points:
        spend(hit, worn, min(lost, piece.points), "corrosion")
    ctx.set(piece, "max_points", plain(exact(piece.max_points - lost)))
    ctx.set(piece, "corroded", plain(exact(piece.corroded + lost)))
    hit.note("corrosion.maximum", piece.name, piece.max_points)
