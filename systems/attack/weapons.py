"""The damage of a weapon, given its user's skills and the rulebook."""

from functools import lru_cache

from msgspec.structs import replace

from scathe.components import Damage, ScatheError, Skills, Weapon
from scathe.components.base import recheck
from scathe.components.damage import as_damage
from scathe.components.errors import shown
from scathe.components.formula import Formula
from scathe.components.names import find, tidy
from scathe.components.weapon import MISSILES, MUSCLE
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.hit_state import HitState
from scathe.systems.data.definitions import Bonus

# As the weapon of an Attack: strike with bare hands, whatever Weapon the attacker has.
BARE_HANDS = Weapon(name="bare hands")
# A Bonus never changes, and is slow to make.
_bonus = lru_cache(maxsize=1024, typed=True)(Bonus)


def filled_weapon(act: ActState, weapon: Weapon) -> Weapon:
    """With the formulas in its whole numbers worked out, for the act's source against its target."""
    return weapon.filled(Scope(act.ctx, act.source, act.target, act).work_out) if weapon.varies else weapon


def as_weapon(weapon: object) -> Weapon:
    if not isinstance(weapon, Weapon):
        raise ScatheError(f"a weapon is a Weapon, such as Weapon('1d8 slashing'), not {shown(weapon)}")
    return weapon


def damage_of(ctx: Context, weapon: Weapon | None, skills: Skills | None, mode: str | None) -> Damage:
    if weapon is None:
        return _bare_hands(ctx, skills, mode)
    size, listed, call = ctx.settings.weapon_size, weapon.damage, weapon.call
    if type(listed) is Damage and mode is None and not (call or size.always or weapon.kind == "spell"):
        return listed
    if listed is not None and type(listed) is not Damage:
        recheck(weapon)
        listed = weapon.damage
    if mode is not None:
        listed, call = _chosen(ctx, weapon, mode)
    if listed is None and weapon.effects:
        return Damage(0)
    if weapon.kind == "spell":
        return _spell(ctx, weapon, listed)
    if ctx.on.weapon_size and (call or listed is None or size.always):
        long = weapon.two_handed and weapon.length > size.inches
        amount = find("call", call, size.calls) if call else size.long if long else size.short
        return Damage(amount, size.type) if listed is None else _with_amount(listed, amount, size.always)
    if listed is None:
        raise ScatheError(f"{weapon.name or 'the weapon'} lists no damage, and the weapon_size rule is off")
    return listed


def explain_damage(hit: HitState, weapon: Weapon, mode: str | None, damage: Damage) -> None:
    """Name the rule by which it deals something other than its usual damage."""
    size = hit.ctx.settings.weapon_size
    listed, call = (weapon.damage, weapon.call) if mode is None else _chosen(hit.ctx, weapon, mode)
    if mode is not None and call is not mode:
        hit.note("weapon_modes", tidy(mode), listed)
    if listed is None and weapon.effects:
        return
    if weapon.kind == "spell":
        if str(listed) != damage.text:
            hit.note("spell_level", weapon.level, damage)
    elif call and hit.ctx.on.weapon_size:
        hit.call = tidy(call)
        hit.note("weapon_size.call", hit.call, damage)
    elif listed is None or (size.always and hit.ctx.on.weapon_size):
        hit.call = next((name for name, amount in size.calls.items() if amount == damage.parts[0].dice.plus), "")
        hit.note("weapon_size", damage, size.inches, size.long)


def mode_allowed(ctx: Context, mode: str) -> bool:
    return ctx.on.weapon_modes or _is_call(ctx, mode)


def bonuses_of(hit: HitState, weapon: Weapon | None, skills: Skills | None) -> list[Bonus]:
    """What strength, training and enchantment add. One whose rule is off is only explained."""
    kind, skills = "melee" if weapon is None else weapon.kind, skills or Skills()
    if type(skills.might) is not int:
        recheck(skills)
    found = []
    if kind in MUSCLE:
        found.append(("might", "might", 0, skills.might * (weapon.might_percent if weapon else 100) // 100))
        if weapon is None and skills.mastery is not None:
            found.append(("might", "mastery", 0, skills.mastery_bonus))
    if weapon is not None and skills.proficiency:
        found.append(("proficiency", "training", 0, skills.proficiency.get(tidy(weapon.name), 0)))
    if kind != "spell" and (skills.enhancement or (weapon is not None and (weapon.enhancement or weapon.ammunition))):
        best = max(filter(None, (weapon.enhancement if weapon else 0, skills.enhancement)), default=0)
        found.append(("enhancement", "enhancement", best, best))
        if weapon is not None and kind in MISSILES:
            found.append(("enhancement", "ammunition", weapon.ammunition, weapon.ammunition))
    bonuses = []
    for rule, name, to_hit, damage in found:
        if damage and getattr(hit.ctx.on, rule):
            bonuses.append(_bonus(name=name, rule=rule, to_hit=to_hit, damage=damage))
        elif damage:
            hit.note(f"{rule}.ignored", rule, f"{name} {damage:+}")
    return bonuses


def cost_of(ctx: Context, weapon: Weapon | None, damage: Damage) -> int:
    """In action points."""
    modes = ctx.settings.weapon_modes
    quick = all("weapon_modes" in ctx.rules.damage_type(name).rules for name in damage.parts[0].types)
    return max(1, modes.cost - modes.discount) if quick and weapon and weapon.kind != "spell" else modes.cost


def _chosen(ctx: Context, weapon: Weapon, mode: str) -> tuple[Damage | None, str]:
    """The listed damage and the call. An attack's `mode` is one of the weapon's modes, or else a call."""
    if tidy(mode, "mode") not in weapon.modes and _is_call(ctx, mode):
        return weapon.damage, mode
    return as_damage(find("mode", mode, weapon.modes)), weapon.call


def _is_call(ctx: Context, mode: str) -> bool:
    return ctx.on.weapon_size and tidy(mode, "mode") in ctx.settings.weapon_size.calls


def _bare_hands(ctx: Context, skills: Skills | None, mode: str | None) -> Damage:
    might = ctx.settings.might
    if mode is not None:
        raise ScatheError(f"bare hands have no mode {shown(mode)}")
    if ctx.on.might and skills is not None and skills.mastery is not None:
        return as_damage(skills.mastery)
    return Damage(0 if ctx.on.might else might.without, might.hands)


def _spell(ctx: Context, spell: Weapon, listed: Damage | None) -> Damage:
    if listed is None:
        if not ctx.on.spell_level or not spell.school:
            lacks = "a school" if ctx.on.spell_level else "the spell_level rule"
            raise ScatheError(f"{spell.name or 'the spell'} lists no damage, so it needs {lacks}")
        return Damage(spell.level, spell.school)
    if ctx.on.spell_level and ctx.settings.spell_level.always and any(p.dice != Formula() for p in listed.parts):
        return _with_amount(listed, spell.level or 1, False)
    return listed


@lru_cache(maxsize=256)
def _with_amount(damage: Damage, amount: int, one_type: bool) -> Damage:
    """The first part at a fixed amount, and any others only for the statuses that they inflict."""
    first, *others = damage.parts
    kept = (replace(part, dice=Formula()) for part in others if part.inflicts)
    types = first.types[:1] if one_type else first.types
    return Damage.of([replace(first, dice=Formula((), amount), types=types), *kept])
