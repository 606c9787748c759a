"""Mending armour, weapons and objects, which takes time."""

from msgspec.structs import replace

from scathe.components import Armour, Durability, Repairer, Repairing, Weapon
from scathe.components.decimals import exact, plain
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, OBJECT_WITH_HP, ActState, begin, look
from scathe.systems.core.context import Context, Only
from scathe.systems.core.givers import credit, credited
from scathe.systems.core.statuses import unable
from scathe.systems.log.events import Repaired, RepairStarted, RepairStopped


def start_repair(ctx: Context, target: int, source: int | None) -> ActState:
    act = begin(ctx, target, source)
    repairer = target if act.source is None else act.source
    if act and act.body != CREATURE and act.source is None:
        return act.refuse("repair.no_repairer")
    if unable(act, "repair", repairer):
        return act
    if ctx.get(repairer, Repairing) is not None:
        return act.refuse("repair.busy")
    if act.body != CREATURE and not act.hp:
        return act.refuse("repair.beyond")
    # What has no kind, which anyone can mend, goes by the empty name.
    harmed = {piece.kind for piece in (act.armour.pieces if act.armour else ()) if piece.harmed}
    if _worn_down(act) or _battered(act) or _blunted(act):
        harmed.add("")
    known = {"", *(ctx.rules.kind(kind) for kind in ctx.get(repairer, Repairer) or ())}
    if not harmed & known:
        return act.refuse("repair.unskilled", min(harmed)) if harmed else act.refuse("repair.nothing")
    kinds, entries = tuple(sorted(harmed & known)), ctx.settings.armour.kinds
    seconds = max(entries[kind].repair_seconds if kind else ctx.settings.repair.seconds for kind in kinds)
    ctx.add(repairer, work := Repairing(left=seconds * MICROS, kinds=kinds))
    credit(ctx, work, target)
    act.note("repair", seconds)
    ctx.log.append(RepairStarted(target, repairer, seconds))
    return act


def finish_repairs(ctx: Context, only: Only) -> None:
    for repairer, work in ctx.holders(Repairing, only):
        if not work.left:
            ctx.attempt(_finish, ctx, repairer, work)


def _finish(ctx: Context, repairer: int, work: Repairing) -> None:
    ctx.remove(repairer, Repairing)
    owner = credited(ctx, work)
    if owner is None or not look(act := ActState(ctx, owner, repairer)) or (act.body != CREATURE and not act.hp):
        ctx.log.append(RepairStopped(repairer, repairer))
        return
    for piece in (act.own_armour() or Armour()).pieces:
        if piece.kind in work.kinds:
            lost_for_good = ctx.rules.portion(piece.corroded, 100 - ctx.settings.corrosion.mended_percent)
            ctx.set(piece, "max_points", plain(exact(piece.max_points + piece.corroded - lost_for_good)))
            ctx.set(piece, "points", piece.max_points)
            ctx.set(piece, "corroded", 0)
            ctx.set(piece, "durability", piece.max_durability)
            ctx.set(piece, "numbers", piece.numbers and replace(piece.numbers, absorbed=0))
    if "" in work.kinds:
        if durability := _worn_down(act):
            ctx.set(ctx.own(owner, Durability), "points", durability.max_points)
        if _battered(act):
            ctx.set_hit_points(owner, act.max_hp or act.hp)
        if weapon := _blunted(act):
            ctx.set(ctx.own(owner, Weapon), "durability", weapon.max_durability)
    act.resize()
    ctx.log.append(Repaired(owner, repairer))


def _worn_down(act: ActState) -> Durability | None:
    durability = act.ctx.get(act.target, Durability)
    return durability if durability is not None and 0 < durability.points < durability.max_points else None


def _battered(act: ActState) -> bool:
    return act.body == OBJECT_WITH_HP and 0 < act.hp < (act.max_hp or 0)


def _blunted(act: ActState) -> Weapon | None:
    weapon = act.ctx.get(act.target, Weapon)
    return weapon if weapon is not None and 0 < (weapon.durability or 0) < (weapon.max_durability or 0) else None
