"""The roll to hit."""

from scathe.systems.core.defence import defence_of
from scathe.systems.core.events import Missed, Parried
from scathe.systems.core.explanation import TO_HIT
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import SPELL
from scathe.systems.core.resolver import recheck_fighters
from scathe.systems.core.statuses import modifiers


def to_hit(hit: HitState) -> bool:
    ctx, notes = hit.ctx, hit.notes
    if hit.plan.flags & SPELL and ctx.on.sure_spells:
        _sure_spell(hit)
        return False
    dodge, guard = _dodge_and_guard(hit)
    bonus = own = 0 if hit.weapon is None else hit.weapon.to_hit
    for one in hit.bonuses:
        bonus += one.to_hit
    rule, needs, crits_from = ctx.settings.to_hit, dodge + guard - bonus, ctx.settings.critical.face
    if type(needs) is not int:
        recheck_fighters(hit)
        bonus, own, needs = int(bonus), int(own), int(needs)

    # Odds need not try every face, unless a band of armour or a game's step cares by how much it hits.
    every_face = hit.plan.hosted or ctx.settings.armour.works_as == "band"
    cuts = None if every_face else (needs, rule.always_misses + 1, rule.always_hits, crits_from)
    face = ctx.dice.die("attack", rule.die, cuts)
    notes.append(("to_hit.die", TO_HIT, 0, face, rule.die))
    total = face + own
    if own:
        notes.append(("to_hit.weapon", TO_HIT, face, total, own))
    for one in hit.bonuses:
        if one.to_hit:
            notes.append(
                (f"{one.rule or 'to_hit'}.bonus", TO_HIT, total, total := total + one.to_hit, one.to_hit, one.name)
            )

    if face <= rule.always_misses or (face < needs and face < rule.always_hits):
        parried = total >= dodge and face > rule.always_misses
        key = "to_hit.parried" if parried else "to_hit.missed" if total < dodge else "to_hit.fumbled"
        hit.note(key, total, dodge, guard, face)
        ctx.log.append(
            (Parried if parried else Missed)(hit.target, hit.source, notes, hit.weapon.name if hit.weapon else "")
        )
        hit.end()
        return True
    hit.margin = max(0, face - needs)
    hit.note("to_hit.hit" if face >= needs else "to_hit.natural", total, dodge, guard, face)
    if face >= crits_from and ctx.on.critical:
        hit.critical = True
        hit.note("critical.natural", face)
    return False


def _sure_spell(hit: HitState) -> None:
    hit.note("sure_spells")
    if hit.ctx.on.critical:
        sides, crits_from = hit.ctx.settings.to_hit.die, hit.ctx.settings.critical.face
        face = hit.ctx.dice.die("attack", sides, None if hit.plan.hosted else (crits_from,))
        hit.critical = face >= crits_from
        hit.note("critical.rolled" if hit.critical else "critical.not_rolled", sides, face, crits_from)


def _dodge_and_guard(hit: HitState) -> tuple[int, int]:
    defence = defence_of(hit)
    dodge, guard = defence.dodge, defence.guard
    for modifier in modifiers(hit.ctx, hit.target):
        if modifier.helpless:
            hit.note("to_hit.helpless", modifier.name)
            return 0, 0
        if modifier.dodge or modifier.guard:
            dodge += modifier.dodge
            guard += modifier.guard
            hit.note("to_hit.defence", modifier.name, modifier.dodge, modifier.guard)
    if not hit.hp:
        hit.note("to_hit.helpless", "dying")
        return 0, 0
    if guard > 0 and hit.plan.by_rule.get("ignores_guard") == hit.plan.shares:
        hit.note("ignores_guard", guard)
        return dodge, 0
    return dodge, guard if guard > 0 else 0
