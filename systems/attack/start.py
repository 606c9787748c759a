"""Turning a request into a hit. Everything is checked here, before a die is rolled."""

from scathe.components import Attack, Damage, QueuedHit, Skills, Weapon
from scathe.components.base import recheck
from scathe.components.damage import as_damage
from scathe.components.limits import MAX_DICE, as_entity, number
from scathe.systems.attack.weapons import as_weapon, bonuses_of, damage_of, explain_damage, mode_allowed
from scathe.systems.core.act_state import interrupt, why_missing
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.plan import AIMED, ATTACK, FALL, SPECIAL, SPELL
from scathe.systems.core.resolver import find_target, fizzle
from scathe.systems.core.statuses import modifiers, standing
from scathe.systems.data.rulebook import Bonus


def start_hit(ctx: Context, target: int, request: QueuedHit) -> HitState:
    """Damage with no roll to hit."""
    damage = as_damage(request.damage)
    source = ctx.holds(damage.source if request.source is None else request.source)
    hit = new_hit(ctx, as_entity(target), source, damage, SPELL if request.spell else 0)
    if request.cause is not None:
        hit.cause = str(request.cause)
    if request.critical:
        hit.critical = ctx.on.critical
        hit.note("critical.given" if hit.critical else "critical.off")
    if find_target(hit):
        interrupt(ctx, source)
    return hit


def start_attack(ctx: Context, attacker: int, order: Attack) -> HitState:
    target, mode, aim = as_entity(order.target), order.mode, order.aim
    if not ctx.exists(attacker):
        why_missing(ctx, attacker)
        return fizzle(new_hit(ctx, target, None, damage_of(ctx, None, None, None), ATTACK), "target.attacker", "gone")
    weapon = ctx.get(attacker, Weapon) if order.weapon is None else as_weapon(order.weapon)
    skills = ctx.get(attacker, Skills)
    damage = damage_of(ctx, weapon, skills, mode)
    hit = new_hit(ctx, target, attacker, damage, ATTACK | (0 if aim is None else AIMED) | _flags_of(ctx, weapon))
    hit.weapon, hit.knockdown = weapon, order.knockdown
    held = hit.bonuses = modifiers(ctx, attacker)
    if weapon is not None and damage is not weapon.damage:
        explain_damage(hit, weapon, mode)
    if skills is not None or (weapon is not None and (weapon.enhancement or weapon.ammunition)):
        hit.bonuses = (*bonuses_of(hit, weapon, skills), *held)
    if aim is not None:
        hit.aim = ctx.rules.part(aim).name
        hit.bonuses = (*hit.bonuses, Bonus(name=hit.aim, rule="called_shot", to_hit=ctx.settings.called_shot.to_hit))
    if order.prefer is not None:
        hit.prefer = ctx.rules.part(order.prefer).name

    if not standing(ctx, attacker):
        return fizzle(hit, "target.attacker", "down")
    for modifier in held:
        if modifier.helpless:
            return fizzle(hit, "target.attacker", modifier.name)
    if aim is not None and not ctx.on.called_shot:
        return fizzle(hit, "target.off", "called_shot")
    if mode is not None and not mode_allowed(ctx, mode):
        return fizzle(hit, "target.off", "weapon_modes")
    if weapon is not None and weapon.durability == 0:
        return fizzle(hit, "target.no_weapon")
    if find_target(hit):
        interrupt(ctx, attacker)
    return hit


def start_fall(ctx: Context, target: int, feet: float, source: int | None) -> HitState:
    rule = ctx.settings.falling
    dice = int(number(feet, "the height of a fall", MAX_DICE * rule.feet) // rule.feet)
    hit = new_hit(ctx, target, ctx.holds(source), Damage(f"{dice}d{rule.die}" if dice else 0, rule.type), FALL)
    hit.cause, hit.feet = "fall", feet
    if find_target(hit):
        hit.note("falling", feet, rule.die, rule.feet) if ctx.on.falling else hit.refuse("falling.off", "falling").end()
    return hit


def _flags_of(ctx: Context, weapon: Weapon | None) -> int:
    if weapon is None:
        return 0
    flags = SPELL if weapon.kind == "spell" else 0
    if not weapon.criticals and not weapon.knockdown:
        return flags
    if type(weapon.criticals) is not tuple or type(weapon.knockdown) is not int or weapon.knockdown < 0:
        recheck(weapon)
    for effect in weapon.criticals:
        ctx.rules.check_effect(effect)
    return flags | SPECIAL
