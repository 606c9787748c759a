"""Worn armour as a pool, a reduction or a band, and what eats it away."""

from scathe.components import Armour, Piece
from scathe.systems.core.events import ArmourBroke, Corroded
from scathe.systems.core.explanation import ARMOUR
from scathe.systems.hit import Hit
from scathe.systems.steps.resistance import immune


def armour(hit: Hit) -> None:
    worn = hit.armour
    if worn is None:
        return
    piece, gain = worn.best()
    hit.piece = piece
    for one in worn.pieces:
        if one.durability is not None:
            hit.at_armour = tuple(hit.amounts)
    if piece is None:
        hit.notes.append(("armour.broken", "", None, None))
        return
    settings, amounts = hit.table.settings, hit.amounts
    works_as, points, absorbed = settings.armour.works_as, piece.points + gain, 0
    for share in hit.plan.shares:
        amount, kind = amounts[share.index], share.type
        if not amount:
            continue
        if "acid" in kind.rules:
            if piece.grade + gain <= settings.acid.grade:
                hit.remark("acid.passes", share.name, piece.grade + gain, settings.acid.grade)
                continue
        elif kind.passes_armour:
            hit.notes.append(("armour.passed", "", None, None, share.name))
            continue
        stoppable, counted = amount, points
        if "crush" in kind.rules:
            stoppable = amount * (100 - settings.crush.percent) // 100
            hit.remark("crush", amount - stoppable, amount, share.name)
            if works_as == "band":
                counted = points * (100 - settings.crush.percent) // 100
                hit.remark("crush.band", counted, points, share.name)
        if works_as == "band":
            hit.remark("armour.band_roll" if hit.margin < counted else "armour.band_cleared", hit.margin, counted)
            counted -= hit.margin
        if (stopped := min(stoppable, counted - absorbed)) > 0:
            hit.change(share, amount - stopped, f"armour.{works_as}", stopped)
            absorbed += stopped
        elif absorbed and stoppable and counted > 0:
            hit.remark("armour.once", share.name)
    hit.absorbed = absorbed
    if absorbed and works_as == "pool":
        _spend(hit, worn, piece, points, absorbed, "armour.spent")


def corrosion(hit: Hit) -> None:
    piece, worn, table = hit.piece, hit.armour, hit.table
    if piece is None or worn is None:
        return
    if all(immune(hit, share) for share in hit.plan.by_rule["corrosion"]):
        hit.remark("corrosion.immune")
        return
    lost = min(table.settings.corrosion.points, piece.max_points)
    table.log.append(Corroded(hit.target, hit.source, piece.name, lost))
    if piece.points:
        _spend(hit, worn, piece, worn.points, min(lost, piece.points), "corrosion")
    table.set(piece, "max_points", piece.max_points - lost)
    table.set(piece, "corroded", piece.corroded + lost)
    hit.remark("corrosion.maximum", piece.name, piece.max_points)


def _spend(hit: Hit, worn: Armour, struck: Piece, before: int, points: int, key: str) -> None:
    table = hit.table
    hit.notes.append((key, ARMOUR, before, before - points, points))
    for piece in worn.pieces if table.on.layers else (struck,):
        if piece.points:
            table.set(piece, "points", piece.points - points if piece.points > points else 0)
            if not piece.points:
                table.log.append(ArmourBroke(hit.target, hit.source, piece.name))
    if len(worn.pieces) > 1 and worn.points != before - points:
        hit.notes.append(("layers", ARMOUR, before - points, worn.points))
