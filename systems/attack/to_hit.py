"""The roll to hit: a die against dodge and guard, a percentage, or no roll at all."""

from collections.abc import Sequence

from scathe.components import Defence, Modifier
from scathe.systems.core.defence import USUAL_DEFENCE, net_advantage, roll_again
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import SPELL
from scathe.systems.core.resolver import recheck_fighters
from scathe.systems.core.statuses import helpless_by
from scathe.systems.log.explanation import TO_HIT


def to_hit(hit: HitState) -> bool:
    ctx = hit.ctx
    works_as = ctx.settings.to_hit.works_as
    if works_as == "always" or (hit.plan.flags & SPELL and ctx.on.sure_spells):
        hit.note("to_hit.always" if works_as == "always" else "sure_spells")
        _roll_for_critical(hit)
        return False

    defence = ctx.get(hit.target, Defence) or USUAL_DEFENCE
    held = [one.numbers for one in hit.held] if hit.held else ()
    dodge, guard, bonus, lucky = defence.dodge, defence.guard, hit.weapon.to_hit if hit.weapon else 0, 0
    if held or guard or not hit.standing:
        dodge, guard = _dodge_and_guard(hit, dodge, guard, held)
    for one in hit.bonuses:
        bonus += one.to_hit
        lucky |= one.advantage
    for one in held:
        lucky |= one.exposed
    if type(dodge + guard + bonus) is not int:
        recheck_fighters(hit)
        dodge, guard, bonus = int(dodge), int(guard), int(bonus)
    roll = _roll_die if works_as == "roll" else _roll_percent
    if lucky:
        signs = [(one.advantage, one.name) for one in hit.bonuses] + [(one.exposed, one.name) for one in held]
        lucky = net_advantage(hit, signs)
    return roll(hit, dodge, guard, bonus, lucky)


def _roll_die(hit: HitState, dodge: int, guard: int, bonus: int, advantage: int) -> bool:
    ctx, weapon, notes, rule = hit.ctx, hit.weapon, hit.notes, hit.ctx.settings.to_hit
    needs, crits_from = dodge + guard - bonus, (weapon and weapon.critical_face) or ctx.settings.critical.face
    cuts = None if hit.plan.margin_matters else (needs, rule.always_misses + 1, rule.always_hits, crits_from)
    face = ctx.dice.die("attack", rule.die, cuts)
    if advantage:
        face = roll_again(hit, "attack", face, rule.die, cuts, advantage > 0)
    notes.append(("to_hit.die", TO_HIT, 0, face, rule.die))
    total = _add_bonuses(hit, face)
    if face <= rule.always_misses or (face < needs and face < rule.always_hits):
        parried = total >= dodge and face > rule.always_misses
        key = "to_hit.parried" if parried else "to_hit.missed" if total < dodge else "to_hit.fumbled"
        hit.note(key, total, dodge, guard, face)
        return hit.miss(parried=parried)
    if face >= needs:
        hit.margin = face - needs
    notes.append(("to_hit.hit" if face >= needs else "to_hit.natural", "", None, None, total, dodge, guard, face))
    if face >= crits_from and ctx.on.critical:
        hit.critical = True
        hit.note("critical.natural", face)
    if ctx.on.critical and (hit.bonuses or hit.held):
        _second_chance(hit)
    return False


def _roll_percent(hit: HitState, dodge: int, guard: int, bonus: int, advantage: int) -> bool:
    rule = hit.ctx.settings.to_hit
    hit.notes.append(("to_hit.percent", TO_HIT, 0, 100 - dodge - guard, dodge, guard))
    chance = max(rule.least, min(rule.most, _add_bonuses(hit, 100 - dodge - guard)))
    face = hit.ctx.dice.die("attack", 100, cuts := (chance + 1,))
    if advantage:
        face = roll_again(hit, "attack", face, 100, cuts, advantage < 0)
    hit.note("to_hit.percent_hit" if face <= chance else "to_hit.percent_missed", face, chance)
    if face > chance:
        return hit.miss(parried=face <= min(rule.most, 100 + bonus - dodge))
    _roll_for_critical(hit)
    return False


def _roll_for_critical(hit: HitState) -> None:
    """A separate roll for a critical, where the attack has no die whose face could show one."""
    ctx, rule = hit.ctx, hit.ctx.settings.critical
    if not ctx.on.critical:
        return
    if ctx.settings.to_hit.works_as == "roll":
        sides, needs = ctx.settings.to_hit.die, (hit.weapon and hit.weapon.critical_face) or rule.face
        face = ctx.dice.die("attack", sides, None if hit.plan.hosted else (needs,))
        hit.critical = face >= needs
        hit.note("critical.rolled" if hit.critical else "critical.not_rolled", sides, face, needs)
        _second_chance(hit)
    else:
        percent = max(0, min(100, rule.percent + _critical_points(hit)))
        face = ctx.dice.die("attack", 100, (percent + 1,))
        hit.critical = face <= percent
        hit.note("critical.rolled" if hit.critical else "critical.not_under", 100, face, percent)


def _second_chance(hit: HitState) -> None:
    """A die's face has no percentage to add to. So points above 0 may make a critical, and below 0 may undo one."""
    points = _critical_points(hit)
    if points and (points > 0) != hit.critical:
        percent = min(100, abs(points))
        face = hit.ctx.dice.die("attack", 100, (percent + 1,))
        if points > 0:
            hit.note("critical.rolled" if face <= percent else "critical.not_under", 100, face, percent)
        else:
            hit.note("critical.undone" if face <= percent else "critical.stands", face, percent)
        hit.critical ^= face <= percent


def _critical_points(hit: HitState) -> int:
    total = 0
    for bonus in hit.bonuses:
        if bonus.critical_chance:
            total += bonus.critical_chance
            hit.note("critical.points", bonus.critical_chance, bonus.name)
    for one in hit.held:
        if one.numbers.critical_against:
            total += one.numbers.critical_against
            hit.note("critical.points", one.numbers.critical_against, one.numbers.name)
    return total


def _add_bonuses(hit: HitState, total: int) -> int:
    if hit.weapon and (own := hit.weapon.to_hit):
        hit.notes.append(("to_hit.weapon", TO_HIT, total, total := total + own, own))
    for one in hit.bonuses:
        if one.to_hit:
            key = f"{one.rule or 'to_hit'}.bonus"
            hit.notes.append((key, TO_HIT, total, total := total + one.to_hit, one.to_hit, one.name))
    return total


def _dodge_and_guard(hit: HitState, dodge: int, guard: int, held: Sequence[Modifier]) -> tuple[int, int]:
    helpless = helpless_by(hit.held) or ("" if hit.standing else "dying")
    if helpless and not hit.ctx.settings.to_hit.helpless_dodge:
        hit.note("to_hit.helpless", helpless)
        return 0, 0
    for modifier in held:
        if modifier.dodge or modifier.guard:
            dodge += modifier.dodge
            guard += modifier.guard
            hit.note("to_hit.defence", modifier.name, modifier.dodge, modifier.guard)
    if helpless and guard > 0:
        hit.note("to_hit.no_guard", helpless)
        return dodge, 0
    if guard > 0 and hit.plan.by_rule.get("ignores_guard") == hit.plan.shares:
        hit.note("ignores_guard", guard)
        return dodge, 0
    return dodge, guard if guard > 0 else 0
