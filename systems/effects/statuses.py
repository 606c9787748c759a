"""Starting and ending statuses."""

from collections.abc import Sequence

from scathe.components import Burning, Chilled, Condition, Conditions, Damage, Repairing
from scathe.components.statuses import MICROS, Timer
from scathe.systems.act import CREATURE, Act
from scathe.systems.core.events import Afflicted, Frozen, Recovered, RepairStopped
from scathe.systems.data.rulebook import BLEEDING, BURNING, CHILLED, Status
from scathe.systems.effects.credit import credit
from scathe.systems.effects.injuries import injure, random_part, stop_bleeding
from scathe.systems.stats import conditions, flammability
from scathe.systems.table import Table

FOREVER = -1


def proof_against(act: Act, status: Status) -> str:
    """Why the target cannot get this status, or nothing if it can."""
    if not act.hp:
        return "it is down"
    if act.body != CREATURE and not status.entry.objects:
        return "it is an object"
    if status.entry.living and not act.living:
        return "it is not living"
    if act.body != CREATURE and status.name == BURNING and not flammability(act):
        return "it is not flammable"
    rules = act.table.rules
    held = conditions(act.table, act.target)
    if rules.own_statuses_prevent:
        own = (BURNING, Burning), (CHILLED, Chilled)
        held += [rules.statuses[name] for name, kind in own if act.table.get(act.target, kind) is not None]
    for other in held:
        for name in other.entry.prevents:
            if rules.status(name) is status:
                return f"it is {other.name}"
    return ""


def afflict(
    act: Act, rule: str, status: Status, time: int | None = None, *, levels: int = 1, damage: Damage | None = None
) -> bool:
    """Start a status, or renew it. `time` is in microseconds, or None for the rulebook's."""
    table, target, name = act.table, act.target, status.name
    if why := proof_against(act, status):
        act.remark(f"{rule}.proof", name, why)
        return False
    for ended in status.entry.ends:
        end(table, target, table.rules.status(ended).name, act.source)
    usual = status.entry.turns * table.turn
    if name == BLEEDING:
        return injure(act, rule, random_part(act), "bleeding", None if time == FOREVER else time)
    if name == CHILLED:
        return _chill(act, rule, levels, time or usual)
    running: Timer | None
    if name == BURNING:
        if (running := table.get(target, Burning)) is None:
            table.add(target, running := Burning(left=0, tick_in=table.turn))
        elif running.left is None:
            table.set(running, "left", usual)
    else:
        running = _condition(table, target, status, damage)
    before = running.left
    if before is not None:
        table.set(running, "left", None if time == FOREVER else max(before, time or usual))
    if running.left == before and _given(act, name):
        act.remark(f"{rule}.again", name)
        return True
    if status.entry.tick or damage:
        credit(table, running, act.source)
    else:
        table.set(running, "source", act.source)
    if running.left is None:
        act.remark(f"{rule}.lasting", name)
    else:
        act.remark(f"{rule}.status", name, running.left / MICROS)
    table.log.append(Afflicted(target, act.source, name))
    return True


def _given(act: Act, name: str) -> bool:
    """Whether this very hit has already started the status."""
    return any(note[0].endswith((".status", ".lasting")) and note[4] == name for note in act.notes)


def _condition(table: Table, target: int, status: Status, damage: Damage | None) -> Condition:
    """The running one, or a new one with no time on it. Each distinct poison runs by itself."""
    held = table.get(target, Conditions)
    if held is None:
        table.add(target, held := Conditions())
    damage = None if damage == status.entry.tick else damage
    for one in held.active:
        if table.rules.status(one.name) is status and one.damage == damage:
            return one
    table.set(held, "active", [*held.active, Condition(status.name, damage, left=0, tick_in=table.turn)])
    return held.active[-1]


def _chill(act: Act, rule: str, levels: int, time: int) -> bool:
    table, target, chill = act.table, act.target, act.table.settings.chill
    chilled = table.get(target, Chilled)
    before = 0 if chilled is None else chilled.level
    if before >= chill.most:
        act.remark(f"{rule}.proof", CHILLED, "it is already frozen")
        return False
    if chilled is None:
        table.add(target, chilled := Chilled(left=time, tick_in=table.turn))
    table.set(chilled, "level", min(chill.most, before + levels))
    if table.rules.statuses[CHILLED].entry.tick:
        credit(table, chilled, act.source)
    else:
        table.set(chilled, "source", act.source)
    act.remark(f"{rule}.chilled", before, chilled.level)
    table.log.append(Afflicted(target, act.source, CHILLED, chilled.level))
    if chilled.level == chill.most:
        act.remark(f"{rule}.frozen", chill.frozen_turns * table.turn / MICROS)
        table.set(chilled, "left", chill.frozen_turns * table.turn)
        table.log.append(Frozen(target, act.source))
    return True


def end(table: Table, entity: int, name: str, source: int | None = None) -> bool:
    """End a status, if it is running."""
    if name == BLEEDING:
        ended = stop_bleeding(table, entity)
    elif name in (BURNING, CHILLED):
        kind = Burning if name == BURNING else Chilled
        ended = table.get(entity, kind) is not None
        table.remove(entity, kind)
    else:
        held = table.get(entity, Conditions) or Conditions()
        kept = [one for one in held.active if table.rules.status(one.name).name != name]
        if ended := len(kept) < len(held.active):
            keep_only(table, entity, held, kept)
    if ended:
        table.log.append(Recovered(entity, source, name))
    return ended


def keep_only(table: Table, entity: int, held: object, kept: Sequence[Timer]) -> None:
    """Leave these in a Conditions or a Modifiers, which goes once it is empty."""
    table.set(held, "active", kept)
    if not kept:
        table.remove(entity, type(held))


def end_all(table: Table, entity: int) -> None:
    stop_repair(table, entity)
    stop_bleeding(table, entity)
    for kind in (Burning, Chilled, Conditions):
        table.remove(entity, kind)


def stop_repair(table: Table, repairer: int | None) -> None:
    """Being hurt, or doing anything else, ends the work."""
    if repairer is not None and (repairing := table.get(repairer, Repairing)) is not None:
        table.remove(repairer, Repairing)
        table.log.append(RepairStopped(repairer if repairing.source is None else repairing.source, repairer))
