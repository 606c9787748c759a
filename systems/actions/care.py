"""Healing, treating, and starting or ending a status by hand. Each is refused whole or done whole."""

from scathe.components import Burning, Dead, Dying, Health, Sanity, Ward, Wound
from scathe.components.limits import number, whole
from scathe.components.statuses import MICROS
from scathe.systems.act import CREATURE, Act, begin
from scathe.systems.core.events import KeptBurning, Resurrected, Treated, Warded
from scathe.systems.core.explanation import HP
from scathe.systems.data.rulebook import BLEEDING, BURNING
from scathe.systems.effects import statuses
from scathe.systems.effects.life import mend, rise
from scathe.systems.effects.statuses import stop_repair
from scathe.systems.stats import flammability, unable
from scathe.systems.table import Table


def heal(table: Table, target: int, amount: float, magic: bool, source: int | None) -> Act:
    amount = whole(amount, "healing") if table.health.component is Health else number(amount, "healing")
    act = begin(table, target, source)
    if not act:
        return act
    if act.body != CREATURE:
        return act.refuse("healing", "an object is repaired, not healed")
    if not act.hp and table.get(target, Dying) is None:
        return act.refuse("healing", "the dead cannot be healed")
    if not act.hp and not magic:
        return act.refuse("dying", "only a spell or a magic item heals the dying")
    stop_repair(table, act.source)
    mend(act, amount)
    return act


def resurrect(table: Table, target: int, level: int, source: int | None) -> Act:
    rule = table.settings.resurrection
    window = rule.window(whole(level, "a healer's level"))
    act = begin(table, target, source)
    if unable(act, "resurrection", act.source):
        return act
    dead = table.get(target, Dead) or Dead()
    if not table.on.resurrection:
        return act.refuse("resurrection", "the resurrection rule is off")
    if act.hp or table.get(target, Dying) is not None:
        return act.refuse("resurrection", "it is not dead")
    if dead.destroyed or act.body != CREATURE:
        return act.refuse("resurrection", "it was destroyed")
    if dead.elapsed > window * MICROS:
        return act.refuse("resurrection", f"it has been dead for more than {window} s")
    if (most := act.max_hp) is not None and most <= 0:
        return act.refuse("resurrection", "it has no hit points to come back to")
    stop_repair(table, act.source)
    act.healed = act.hp = table.hp[target] = rule.hp if most is None else min(rule.hp, most)
    act.notes.append(("resurrection", HP, 0, act.hp))
    table.log.append(Resurrected(target, act.source))
    rise(act)
    return act


def treat(table: Table, target: int, part: str | None, source: int | None) -> Act:
    part = None if part is None else table.rules.part(part).name
    act = begin(table, target, source)
    if unable(act, "treatment", act.source):
        return act
    if not act.hp and table.get(target, Dying) is None:
        return act.refuse("treatment", "the dead cannot be treated")
    wound = table.get(target, Wound) or Wound()
    places = [place for place, injury in enumerate(wound.injuries) if part in (None, injury.part)]
    if not places:
        return act.refuse("treatment", f"there is no injury to the {part}" if part else "there is no injury to treat")
    # A bleeding level first, and otherwise the newest.
    place = max(places, key=lambda place: (wound.injuries[place].mark == "bleeding", place))
    stop_repair(table, target if act.source is None else act.source)
    act.remark("treatment", wound.injuries[place].part)
    table.log.append(Treated(target, act.source, wound.injuries[place].part))
    statuses.end(table, target, BLEEDING, act.source)
    table.set(wound, "injuries", wound.injuries[:place] + wound.injuries[place + 1 :])
    if not wound.injuries:
        table.remove(target, Wound)
    return act


def extinguish(table: Table, target: int, source: int | None) -> Act:
    act = begin(table, target, source)
    actor = target if act.source is None and act.body == CREATURE else act.source
    if unable(act, "ignite", actor):
        return act
    if table.get(target, Burning) is None:
        return act.refuse("ignite", "it is not burning")
    stop_repair(table, actor)
    rating, sides = flammability(act), table.settings.ignite.die
    face = table.dice.die("ignite", sides)
    act.remark("ignite.put_out" if face > rating else "ignite.burns_on", sides, face, rating)
    if face > rating:
        statuses.end(table, target, BURNING, act.source)
    else:
        act.reason = "the fire burns on"
        table.log.append(KeptBurning(target, act.source, act.notes))
    return act


def afflict(
    table: Table, target: int, name: str, turns: float | None, seconds: float | None, source: int | None
) -> Act:
    status, time = table.rules.status(name), table.lasting(turns, seconds)
    act = begin(table, target, source)
    if not act:
        return act
    if statuses.afflict(act, "afflict", status, time):
        stop_repair(table, act.source)
    else:
        act.reason = act.lines[-1].text
    return act


def cure(table: Table, target: int, name: str, source: int | None) -> Act:
    status = table.rules.status(name)
    act = begin(table, target, source)
    if not act:
        return act
    if status.entry.sleep and table.on.sleep:
        return act.refuse("sleep", "nothing wakes a sleeper")
    sanity = table.get(target, Sanity)
    deranged = table.on.psionic and sanity is not None and not sanity.points
    if deranged and status is table.rules.status(table.settings.psionic.status):
        return act.refuse("psionic", "it has no sanity left")
    if not statuses.end(table, target, status.name, act.source):
        return act.refuse("cure", f"it is not {status.name}")
    stop_repair(table, act.source)
    act.remark("cure", status.name)
    return act


def ward(table: Table, target: int, level: int, source: int | None) -> Act:
    shield = Ward(level)
    act = begin(table, target, source)
    if not act:
        return act
    if not table.on.ward or not act.hp:
        return act.refuse("ward", "it is down" if table.on.ward else "the ward rule is off")
    if (held := table.get(target, Ward)) is not None and held.level >= shield.level:
        return act.refuse("ward", "it has a ward as strong")
    stop_repair(table, act.source)
    table.add(target, shield)
    act.remark("ward.raised", shield.level)
    table.log.append(Warded(target, act.source, shield.level))
    return act
