"""The damage dice, and the bonuses that join them."""

from fractions import Fraction

from scathe.components.decimals import Amount
from scathe.systems.attack.adding_up import add_up_again
from scathe.systems.core.dice import Thrown
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import ATTACK, PartPlan
from scathe.systems.core.resolver import recheck_fighters


def roll(hit: HitState) -> None:
    if hit.critical and hit.asked_critical and hit.plan.flags & ATTACK:
        add_up_again(hit)
    bonuses = hit.bonuses
    for part in hit.plan.parts:
        dice = part.roll
        if part.lingers:
            hit.note("poison.later", dice.written, part.label, part.shares[0].part.turns)
            continue
        total, faces = dice.throw(hit.ctx.dice, "damage") if hit.rolls is None else _shared_roll(hit, part, hit.rolls)
        hit.faces = faces
        hit.notes.append(("roll" if faces else "roll.fixed", part.label, 0, total, dice.written, faces))
        if dice.chains and len(faces) > dice.count:
            hit.note("chaining", len(faces) - dice.count)
        if bonuses:
            total, bonuses = _add_bonuses(hit, part, total), ()  # they join the first part only
        if hit.critical or hit.rides_critical:
            total = _multiply(hit, part, total)
        if hit.source_held:
            total = _scale(hit, part, total)
        if total < 0:
            hit.notes.append(("separate", part.label, total, total := 0))
        if part.twinned:
            _twin(hit, part, total)
        else:
            hit.amounts[part.index] += total
    hit.rolled = tuple(hit.amounts)


def _shared_roll(hit: HitState, part: PartPlan, rolls: dict[object, Thrown]) -> Thrown:
    """The first hit of a blast rolls for them all. A formula may add a different amount for each."""
    dice = part.shares[0].part.dice
    key, fixed = (part.index, dice.terms), hit.ctx.rules.fit(dice.plus)
    if key not in rolls:
        total, faces = part.roll.throw(hit.ctx.dice, "damage")
        rolls[key] = total - fixed, faces
    return rolls[key][0] + fixed, rolls[key][1]


def _add_bonuses(hit: HitState, part: PartPlan, total: Amount) -> Amount:
    for one in hit.bonuses:
        if (more := one.damage) and not isinstance(more, str):
            if type(more) is not int:
                recheck_fighters(hit)
                more = hit.ctx.rules.fit(more)
            hit.notes.append((f"{one.rule or 'roll'}.bonus", part.label, total, total := total + more, more, one.name))
    return total


def _multiply(hit: HitState, part: PartPlan, total: Amount) -> Amount:
    """What a critical does to the damage, in a rulebook where it does anything."""
    rule = hit.ctx.settings.critical
    if part.shares[0].part.check:
        return total  # the target's save decides this part, not how well the blow landed
    if rule.multiplies == "all":
        hit.notes.append(("critical.times", part.label, total, total := total * rule.times, rule.times))
    for _ in range(rule.times - 1) if rule.multiplies == "dice" and part.roll.pools else ():
        again, faces = part.roll.throw(hit.ctx.dice, "damage")
        fixed = hit.ctx.rules.fit(part.shares[0].part.dice.plus)
        hit.notes.append(("critical.dice", part.label, total, total := total + again - fixed, faces))
    return total


def _scale(hit: HitState, part: PartPlan, total: Amount) -> Amount:
    percent = 0
    for one in hit.source_held:
        percent += one.numbers.damage_percent
    if percent and total > 0:
        names = ", ".join(one.numbers.name for one in hit.source_held if one.numbers.damage_percent)
        scaled = hit.ctx.rules.portion(total, max(0, 100 + percent))
        hit.notes.append(("roll.percent", part.label, total, total := scaled, percent, names))
    return total


def _twin(hit: HitState, part: PartPlan, total: Amount) -> None:
    rules = hit.ctx.rules
    hit.exact = hit.exact or {}
    for share, amount in zip(part.shares, rules.split(total, len(part.shares)), strict=True):
        if not hit.amounts[share.index]:
            hit.exact[share.index] = Fraction(rules.units(total), len(part.shares))
        hit.amounts[share.index] += amount
    hit.note("twinned", total, ", ".join(f"{hit.amounts[share.index]} {share.name}" for share in part.shares))
