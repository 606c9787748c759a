"""Turning a request into a hit. Everything is checked here, before a die is rolled."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scathe.components import Attack, Damage, QueuedHit, Repairing, ScatheError, Skills, Weapon
from scathe.components.base import recheck
from scathe.components.damage import as_damage
from scathe.components.limits import MAX_DICE, MAX_TARGETS, as_entity, number
from scathe.systems.attack.adding_up import add_up
from scathe.systems.attack.weapons import (
    BARE_HANDS,
    as_weapon,
    bonuses_of,
    damage_of,
    explain_damage,
    filled_weapon,
    mode_allowed,
)
from scathe.systems.core.act_state import ActState, interrupt, why_missing
from scathe.systems.core.bodies import find_part, parts_of
from scathe.systems.core.concerns import DAMAGE, EVERYTHING
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Thrown
from scathe.systems.core.formulas import Scope
from scathe.systems.core.givers import standing
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.holders import Holding, listed
from scathe.systems.core.plan import AIMED, ATTACK, FALL, HARMLESS, SPECIAL, SPELL
from scathe.systems.core.resolver import find_target, fizzle
from scathe.systems.core.statuses import helpless_by, hindrance
from scathe.systems.data.definitions import Bonus


def start_hit(
    ctx: Context, target: int, request: QueuedHit, flags: int = 0, held: Sequence[Holding] | None = None
) -> HitState:
    """Damage with no roll to hit. `held` is what its source holds, if that has been listed already."""
    damage = as_damage(request.damage)
    source = ctx.holds(damage.source if request.source is None else request.source)
    hit = new_hit(ctx, as_entity(target), source, damage, flags | SPELL if request.spell else flags)
    if request.cause is not None:
        hit.cause = str(request.cause)
    if request.critical:
        hit.critical = ctx.on.critical
        hit.note("critical.given" if hit.critical else "critical.off")
    if find_target(hit):
        if held is None:
            held = () if source is None else listed(ctx, source, DAMAGE)
        if held or damage.formulas:
            add_up(hit, damage, held)
        interrupt(ctx, source)
    return hit


def start_blast(ctx: Context, targets: Sequence[int], request: QueuedHit, weapon: Weapon | None) -> Iterator[HitState]:
    """A hit for each target, which all share one roll. Each looks at its target only when it is taken."""
    if len(targets) > MAX_TARGETS:
        raise ScatheError(f"a blast has at most {MAX_TARGETS:,} targets")
    flags, source = _flags_of(ctx, weapon) & ~ATTACK, ctx.holds(request.source)
    unable = "" if weapon is None or source is None else hindrance(ctx, source)
    broken = weapon is not None and weapon.durability == 0
    # This stands for the whole blast, and refuses bad damage even with no targets.
    # The source is read once, since the first hits may change it. Only what depends on the target is left for later.
    whole = new_hit(ctx, 0, source, request.damage, flags | SPELL if request.spell else flags)
    if request.damage.formulas and not any(one.is_about_other for one in request.damage.formulas):
        request = replace(request, damage=request.damage.filled(Scope(ctx, source, act=whole).work_out))
    held = None if source is None else listed(ctx, source, DAMAGE)
    rolls: dict[object, Thrown] = {}
    for target in targets:
        hit = start_hit(ctx, target, request, flags, held)
        hit.weapon, hit.rolls, hit.sentence = weapon, rolls, weapon.hits if weapon else ""
        hit.notes += whole.notes
        if unable and not hit.over:
            fizzle(hit, "target.attacker", unable)
        elif broken and not hit.over:
            fizzle(hit, "target.no_weapon")
        yield hit


def start_attack(ctx: Context, attacker: int, order: Attack, held: Sequence[Holding] | None = None) -> HitState:
    """`held` is what the attacker holds, if that has been listed already."""
    target, weapon, mode = order.target, order.weapon, order.mode
    if type(target) is not int:
        target = as_entity(target)
    if not ctx.exists(attacker):
        why_missing(ctx, attacker)
        return fizzle(new_hit(ctx, target, None, Damage(0), ATTACK), "target.attacker", "gone")
    weapon = ctx.get(attacker, Weapon) if weapon is None else None if weapon is BARE_HANDS else as_weapon(weapon)
    hit = _new_attack(ctx, attacker, target, weapon, order, listed(ctx, attacker, EVERYTHING) if held is None else held)
    refusal = None if mode is order.aim is order.prefer is None and order.knockdown else _take_options(hit, order)

    helpless = helpless_by(hit.source_held) if hit.source_held else ""
    if not ctx.hit_points(attacker) and not standing(ctx, attacker):
        helpless = "down"
    if helpless:
        return fizzle(hit, "target.attacker", helpless)
    if refusal:
        return fizzle(hit, "target.off", refusal)
    if hit.aim and ctx.exists(target) and hit.aim not in parts_of(ctx, target):
        return fizzle(hit, "target.no_part", hit.aim)
    if weapon is not None and weapon.durability == 0:
        return fizzle(hit, "target.no_weapon")
    if find_target(hit) and ctx.get(attacker, Repairing) is not None:
        interrupt(ctx, attacker)
    return hit


def _new_attack(
    ctx: Context, attacker: int, target: int, weapon: Weapon | None, order: Attack, held: Sequence[Holding]
) -> HitState:
    """The hit, with its damage and the attacker's bonuses."""
    skills, notes = ctx.get(attacker, Skills), None
    if weapon is not None and weapon.varies:
        act = ActState(ctx, target, attacker)
        weapon, notes = filled_weapon(act, weapon), act.notes
    damage, flags = damage_of(ctx, weapon, skills, order.mode), _flags_of(ctx, weapon)
    hit = new_hit(ctx, target, attacker, damage, flags if order.aim is None else flags | AIMED)
    hit.weapon, hit.concern, hit.written = weapon, EVERYTHING, damage
    if notes:
        hit.notes += notes
    if weapon is not None:
        hit.sentence = weapon.hits
        if damage is not weapon.damage:
            explain_damage(hit, weapon, order.mode, damage)
    if flags & ATTACK and (skills is not None or (weapon is not None and (weapon.enhancement or weapon.ammunition))):
        hit.bonuses = bonuses_of(hit, weapon, skills)
    if held or damage.formulas:
        add_up(hit, damage, held)
    return hit


def start_fall(ctx: Context, target: int, feet: float, source: int | None) -> HitState:
    rule = ctx.settings.falling
    dice = int(number(feet, "the height of a fall", MAX_DICE * rule.feet) // rule.feet)
    hit = new_hit(ctx, target, ctx.holds(source), Damage(f"{dice}d{rule.die}" if dice else 0, rule.type), FALL)
    hit.cause, hit.feet = "fall", feet
    if find_target(hit):
        hit.note("falling", feet, rule.die, rule.feet) if ctx.on.falling else hit.refuse("falling.off", "falling").end()
    return hit


def _take_options(hit: HitState, order: Attack) -> str | None:
    """Returns the rule that one of them needs, if that is off."""
    ctx, hit.knockdown = hit.ctx, order.knockdown
    if order.prefer is not None:
        hit.prefer = find_part(ctx, hit.target, order.prefer).name
    if order.aim is not None:
        hit.aim = find_part(ctx, hit.target, order.aim).name
        hit.bonuses = (*hit.bonuses, Bonus(name=hit.aim, rule="called_shot", to_hit=ctx.settings.called_shot.to_hit))
        if not ctx.on.called_shot:
            return "called_shot"
    return "weapon_modes" if order.mode is not None and not mode_allowed(ctx, order.mode) else None


def _flags_of(ctx: Context, weapon: Weapon | None) -> int:
    """What is meant for a friend, or always lands, is no attack: it has no roll, and no `hits` or `struck`."""
    if weapon is None:
        return ATTACK
    flags = ATTACK if weapon.aims_at == "enemy" and weapon.rolls_to_hit else 0
    if weapon.kind == "spell":
        flags |= SPELL
    if not weapon.criticals and not weapon.knockdown and not weapon.effects:
        return flags
    if not type(weapon.criticals) is type(weapon.effects) is tuple or type(weapon.knockdown) is not int:
        recheck(weapon)
    for effect in weapon.criticals + weapon.effects:
        ctx.rules.check_effect(effect)
    return flags | SPECIAL | (HARMLESS if weapon.damage is None and weapon.effects else 0)
