"""Putting armour on, taking it off, wearing things down and mending them."""

from scathe.components import Armour, Damage, Durability, Piece, Repairer, Repairing, ScatheError, Skills, Weapon
from scathe.components.errors import shown
from scathe.components.limits import halves
from scathe.components.statuses import MICROS
from scathe.systems.act import CREATURE, OBJECT_WITH_DURABILITY, OBJECT_WITH_HP, Act, begin, look
from scathe.systems.core.events import Doffed, Donned, Repaired, RepairStarted, RepairStopped
from scathe.systems.core.explanation import ARMOUR
from scathe.systems.effects.credit import credit, credited
from scathe.systems.effects.statuses import stop_repair
from scathe.systems.effects.wear import wear_item, wear_object
from scathe.systems.hit import Hit
from scathe.systems.stats import unable
from scathe.systems.table import Table

Wearable = Piece | Armour | str


def wear(table: Table, entity: int, what: Wearable, source: int | None) -> Act:
    pieces = [table.rules.piece(what)] if isinstance(what, str) else _pieces(what)
    act = begin(table, entity, source)
    if not act:
        return act
    worn, skills = act.armour or Armour(), table.get(entity, Skills)
    allowed = None if skills is None or skills.armour is None else [table.rules.kind(kind) for kind in skills.armour]
    for piece in pieces:
        if piece.resistance is not None:
            table.rules.check(piece.resistance)
        if piece.durability == 0:
            return act.refuse("wear", f"the {piece.name} is destroyed")
        if any(piece is other for other in worn.pieces):
            return act.refuse("armour", f"the {piece.name} is already worn")
        if allowed is not None and piece.kind and piece.kind not in allowed:
            return act.refuse("armour", f"it may not wear {piece.kind}")
    if act.armour is None:
        table.add(entity, worn)
    _change(act, worn, [*worn.pieces, *pieces], pieces, Donned)
    return act


def take_off(table: Table, entity: int, what: Wearable, source: int | None) -> Act:
    kind = table.rules.kind(what) if isinstance(what, str) else None
    act = begin(table, entity, source)
    if not act:
        return act
    worn = act.armour or Armour()
    pieces = [p for p in worn.pieces if p.kind == kind][-1:] if isinstance(what, str) else _pieces(what)
    kept = [piece for piece in worn.pieces if not any(piece is gone for gone in pieces)]
    if not pieces or len(kept) + len(pieces) != len(worn.pieces):
        return act.refuse("armour", "that is not worn")
    _change(act, worn, kept, pieces, Doffed)
    return act


def _pieces(what: object) -> list[Piece]:
    pieces = list(what.pieces) if isinstance(what, Armour) else [what] if isinstance(what, Piece) else []
    if not pieces:
        raise ScatheError(f"a piece of armour is a kind's name or combat.rules.piece(kind), not {shown(what)}")
    return pieces


def _change(act: Act, worn: Armour, now: list[Piece], moved: list[Piece], event: type[Donned | Doffed]) -> None:
    before = worn.points
    stop_repair(act.table, act.target if act.source is None else act.source)
    act.table.set(worn, "pieces", now)
    act.piece = moved[0]
    act.notes.append(("armour.changed", ARMOUR, before, worn.points))
    act.table.log += [event(act.target, act.source, piece.name) for piece in moved]


def wear_down(table: Table, target: int, points: float, item: Piece | Weapon | None, source: int | None) -> Act:
    points = halves(points, "wear")
    if not isinstance(item, Piece | Weapon | None):
        raise ScatheError(f"an item is a Weapon or a piece of armour, not {shown(item)}")
    act = begin(table, target, source)
    if not act:
        return act
    if not (act.body == OBJECT_WITH_DURABILITY and act.hp if item is None else item.durability):
        return act.refuse("wear", "it has no durability to lose")
    if item is not None:
        wear_item(act, item, points)
        return act
    plan = table.steps.plan(Damage(0, table.settings.might.hands), 0)
    look(hit := Hit(table, target, act.source, [], plan, [0]))
    wear_object(hit, points)
    return hit


def repair(table: Table, target: int, source: int | None) -> Act:
    act = begin(table, target, source)
    repairer = target if act.source is None else act.source
    if act and act.body != CREATURE and act.source is None:
        return act.refuse("repair", "an object cannot mend itself; name the repairer with source=")
    if unable(act, "repair", repairer):
        return act
    if table.get(repairer, Repairing) is not None:
        return act.refuse("repair", "the repairer is already at work")
    if act.body != CREATURE and not act.hp:
        return act.refuse("repair", "it is destroyed and cannot be repaired")
    harmed = _harmed(act)
    known = {"", *(table.rules.kind(kind) for kind in table.get(repairer, Repairer) or ())}
    if not harmed & known:
        return act.refuse("repair", f"the repairer cannot mend {min(harmed)}" if harmed else "there is nothing to mend")
    kinds, entries = tuple(sorted(harmed & known)), table.settings.armour.kinds
    seconds = max(entries[kind].repair_seconds if kind else table.settings.repair.seconds for kind in kinds)
    table.add(repairer, work := Repairing(left=seconds * MICROS, kinds=kinds))
    credit(table, work, target)
    act.remark("repair", seconds)
    table.log.append(RepairStarted(target, repairer, seconds))
    return act


def _harmed(act: Act) -> set[str]:
    """The kinds that need mending. What has no kind, which anyone can mend, is the empty name."""
    pieces = act.armour.pieces if act.armour is not None else ()
    kinds = {p.kind for p in pieces if p.harmed}
    durability = act.table.get(act.target, Durability)
    worn_down = durability is not None and 0 < durability.points < durability.max_points
    return kinds | {""} if worn_down or _battered(act) or _blunted(act) else kinds


def _battered(act: Act) -> bool:
    return act.body == OBJECT_WITH_HP and 0 < act.hp < (act.max_hp or 0)


def _blunted(act: Act) -> Weapon | None:
    """The target's weapon, if it is worn down but not destroyed."""
    weapon = act.table.get(act.target, Weapon)
    return weapon if weapon is not None and 0 < (weapon.durability or 0) < (weapon.max_durability or 0) else None


def finish_repair(table: Table, repairer: int, work: Repairing) -> None:
    table.remove(repairer, Repairing)
    owner = credited(table, work)
    if owner is None or not look(act := Act(table, owner, repairer, [])) or (act.body != CREATURE and not act.hp):
        table.log.append(RepairStopped(repairer, repairer))
        return
    for piece in act.armour.pieces if act.armour is not None else ():
        if piece.kind in work.kinds:
            lost_for_good = piece.corroded * (100 - table.settings.corrosion.mended_percent) // 100
            table.set(piece, "max_points", piece.max_points + piece.corroded - lost_for_good)
            table.set(piece, "points", piece.max_points)
            table.set(piece, "corroded", 0)
            table.set(piece, "durability", piece.max_durability)
    durability = table.get(owner, Durability)
    if "" in work.kinds and durability is not None and durability.points:
        table.set(durability, "points", durability.max_points)
    if "" in work.kinds and _battered(act):
        table.hp[owner] = act.max_hp or act.hp
    if "" in work.kinds and (weapon := _blunted(act)) is not None:
        table.set(weapon, "durability", weapon.max_durability)
    table.log.append(Repaired(owner, repairer))
