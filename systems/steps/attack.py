"""The attack stage: the roll to hit, then the damage dice."""

from fractions import Fraction

from scathe.components import Defence
from scathe.systems.events import Missed, Parried
from scathe.systems.explain import SAID, TO_HIT
from scathe.systems.hit import Bonus, Hit
from scathe.systems.plan import SPELL, Roll
from scathe.systems.stats import NO_DEFENCE, modifiers


def to_hit(hit: Hit) -> None:
    table, plan, notes, weapon = hit.table, hit.plan, hit.notes, hit.weapon
    rule, crits_from = table.settings.to_hit, table.settings.critical.face
    if plan.sort & SPELL and table.on.sure_spells:
        hit.remark("sure_spells")
        if table.on.critical:
            face = table.dice.die("attack", rule.die, None if plan.hosted else (crits_from,))
            hit.critical = face >= crits_from
            hit.remark("critical.rolled" if hit.critical else "critical.not_rolled", rule.die, face, crits_from)
        return

    dodge, guard = _defence(hit)
    bonus = weapon.to_hit if weapon is not None else 0
    for one in hit.bonuses:
        bonus += one.to_hit
    needs = dodge + guard - bonus
    cuts = (rule.always_misses + 1, needs, crits_from, rule.always_hits)
    face = table.dice.die("attack", rule.die, None if plan.every_face else cuts)
    notes.append(("to_hit.die", TO_HIT, 0, face, rule.die))
    total = face
    if weapon is not None and weapon.to_hit:
        total += weapon.to_hit
        notes.append(("to_hit.weapon", TO_HIT, face, total, weapon.to_hit))
    for one in hit.bonuses:
        if one.to_hit:
            name = one.rule if isinstance(one, Bonus) else "to_hit"
            notes.append((SAID, TO_HIT, total, total := total + one.to_hit, name, f"{one.to_hit:+} {one.name}"))

    if face > rule.always_misses and (face >= needs or face >= rule.always_hits):
        notes.append(("to_hit.hit" if face >= needs else "to_hit.natural", "", None, None, total, dodge, guard, face))
        if face > needs:
            hit.margin = face - needs
        if face >= crits_from and table.on.critical:
            hit.critical = True
            hit.remark("critical.natural", face)
        return
    hit.over, hit.landed = True, False
    parried = total >= dodge and face > rule.always_misses
    key = "to_hit.parried" if parried else "to_hit.missed" if total < dodge else "to_hit.fumbled"
    notes.append((key, "", None, None, total, dodge, guard, face))
    name = weapon.name if weapon is not None else ""
    table.log.append((Parried if parried else Missed)(hit.target, hit.source, notes, name))


def _defence(hit: Hit) -> tuple[int, int]:
    defence = hit.table.get(hit.target, Defence) or NO_DEFENCE
    dodge, guard = defence.dodge, defence.guard
    for modifier in modifiers(hit.table, hit.target):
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
    notes, amounts, bonuses, dice = hit.notes, hit.amounts, hit.bonuses, hit.table.dice
    for part in hit.plan.rolls:
        share, throw, label = part.shares[0], part.throw, part.label
        if share.lingers:
            hit.remark("poison.later", throw.written, label, share.part.turns)
            continue
        total = throw.plus
        faces: tuple[int, ...] = ()
        for pool, sign in throw.pools:
            rolled, shown = dice.roll("damage", pool)
            total += sign * rolled
            faces += shown
        notes.append(("roll" if faces else "roll.fixed", label, 0, total, throw.written, faces))
        hit.faces = faces
        if throw.chains and len(faces) > throw.count:
            hit.remark("chaining", len(faces) - throw.count)
        for one in bonuses:
            if one.damage:
                name = one.rule if isinstance(one, Bonus) else "roll"
                notes.append((SAID, label, total, total := total + one.damage, name, f"{one.damage:+} {one.name}"))
        bonuses = ()  # they join the first part only
        if total < 0:
            notes.append(("separate", label, total, total := 0))
        if len(part.shares) == 1:
            amounts[share.index] += total
        else:
            _twin(hit, part, total)


def _twin(hit: Hit, part: Roll, total: int) -> None:
    each, odd = divmod(total, len(part.shares))
    hit.exact = hit.exact or {}
    for place, share in enumerate(part.shares):
        if not hit.amounts[share.index]:
            hit.exact[share.index] = Fraction(total, len(part.shares))
        hit.amounts[share.index] += each + (place < odd)
    hit.remark("twinned", total, ", ".join(f"{hit.amounts[share.index]} {share.name}" for share in part.shares))
