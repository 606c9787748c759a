"""The attack stage: the roll to hit, then the damage dice."""

from collections.abc import Sequence
from fractions import Fraction

from scathe.components import Defence, Modifier
from scathe.systems.core.events import Missed, Parried
from scathe.systems.core.explanation import TO_HIT
from scathe.systems.hit import Bonus, Hit
from scathe.systems.plan import Roll
from scathe.systems.stats import NO_DEFENCE, modifiers


def to_hit(hit: Hit) -> bool:
    table, plan, notes = hit.table, hit.plan, hit.notes
    if plan.sure:
        _sure_spell(hit)
        return False
    defence = table.get(hit.target, Defence) or NO_DEFENCE
    dodge, guard = defence.dodge, defence.guard
    hindrances = modifiers(table, hit.target)
    if hindrances or guard or not hit.hp:
        dodge, guard = _defence(hit, dodge, guard, hindrances)
    bonus = own = 0 if hit.weapon is None else hit.weapon.to_hit
    for one in hit.bonuses:
        bonus += one.to_hit

    rule, needs = table.settings.to_hit, dodge + guard - bonus
    face = table.dice.die("attack", rule.die, plan.attack_cuts and (needs, *plan.attack_cuts))
    notes.append(("to_hit.die", TO_HIT, 0, face, rule.die))
    total = face + own
    if own:
        notes.append(("to_hit.weapon", TO_HIT, face, total, own))
    for one in hit.bonuses:
        if one.to_hit:
            key = f"{one.rule}.bonus" if type(one) is Bonus else "to_hit.bonus"
            notes.append((key, TO_HIT, total, total := total + one.to_hit, one.to_hit, one.name))

    if face <= rule.always_misses or (face < needs and face < rule.always_hits):
        parried = total >= dodge and face > rule.always_misses
        key = "to_hit.parried" if parried else "to_hit.missed" if total < dodge else "to_hit.fumbled"
        notes.append((key, "", None, None, total, dodge, guard, face))
        name = "" if hit.weapon is None else hit.weapon.name
        table.log.append((Parried if parried else Missed)(hit.target, hit.source, notes, name))
        hit.over, hit.landed = True, False
        return True
    if face >= needs:
        hit.margin = face - needs
    notes.append(("to_hit.hit" if face >= needs else "to_hit.natural", "", None, None, total, dodge, guard, face))
    if face >= plan.crits_from and table.on.critical:
        hit.critical = True
        hit.remark("critical.natural", face)
    return False


def _sure_spell(hit: Hit) -> None:
    hit.remark("sure_spells")
    if hit.table.on.critical:
        sides, crits_from = hit.table.settings.to_hit.die, hit.plan.crits_from
        face = hit.table.dice.die("attack", sides, None if hit.plan.hosted else (crits_from,))
        hit.critical = face >= crits_from
        hit.remark("critical.rolled" if hit.critical else "critical.not_rolled", sides, face, crits_from)


def _defence(hit: Hit, dodge: int, guard: int, hindrances: Sequence[Modifier]) -> tuple[int, int]:
    for modifier in hindrances:
        if modifier.helpless:
            hit.remark("to_hit.helpless", modifier.name)
            return 0, 0
        if modifier.dodge or modifier.guard:
            dodge += modifier.dodge
            guard += modifier.guard
            hit.remark("to_hit.defence", modifier.name, modifier.dodge, modifier.guard)
    if not hit.hp:
        hit.remark("to_hit.helpless", "dying")
        return 0, 0
    if guard > 0 and hit.plan.ignores_guard:
        hit.remark("ignores_guard", guard)
        return dodge, 0
    return dodge, guard if guard > 0 else 0


def roll(hit: Hit) -> None:
    bonuses = hit.bonuses
    for part in hit.plan.rolls:
        throw = part.throw
        if part.lingers:
            hit.remark("poison.later", throw.written, part.label, part.shares[0].part.turns)
            continue
        if throw.plain:
            total, faces = hit.table.dice.roll("damage", throw.plain)
            total += throw.plus
        else:
            total, faces = hit.throw("damage", throw)
        hit.notes.append((part.key, part.label, 0, total, throw.written, faces))
        hit.faces = faces
        if throw.chains and len(faces) > throw.count:
            hit.remark("chaining", len(faces) - throw.count)
        if bonuses:
            total = _add_bonuses(hit, part, total)
            bonuses = ()  # they join the first part only
        if total < 0:
            hit.notes.append(("separate", part.label, total, total := 0))
        if part.twinned:
            _twin(hit, part, total)
        else:
            hit.amounts[part.index] += total


def _add_bonuses(hit: Hit, part: Roll, total: int) -> int:
    for one in hit.bonuses:
        if one.damage:
            key = f"{one.rule}.bonus" if type(one) is Bonus else "roll.bonus"
            hit.notes.append((key, part.label, total, total := total + one.damage, one.damage, one.name))
    return total


def _twin(hit: Hit, part: Roll, total: int) -> None:
    each, odd = divmod(total, len(part.shares))
    hit.exact = hit.exact or {}
    for place, share in enumerate(part.shares):
        if not hit.amounts[share.index]:
            hit.exact[share.index] = Fraction(total, len(part.shares))
        hit.amounts[share.index] += each + (place < odd)
    hit.remark("twinned", total, ", ".join(f"{hit.amounts[share.index]} {share.name}" for share in part.shares))
