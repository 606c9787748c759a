"""What a weapon deals in these hands, under this rulebook."""

from functools import lru_cache

from msgspec.structs import replace

from scathe.components import Damage, ScatheError, Skills, Weapon
from scathe.components.damage import as_damage
from scathe.components.errors import shown
from scathe.components.formula import Formula
from scathe.components.names import find, tidy
from scathe.systems.hit import Bonus, Hit
from scathe.systems.table import Table

_MUSCLE = ("melee", "thrown", "bow")
_MISSILES = ("bow", "crossbow", "gun")


def as_weapon(weapon: object) -> Weapon:
    if not isinstance(weapon, Weapon):
        raise ScatheError(f"a weapon is a Weapon, such as Weapon('1d8 slashing'), not {shown(weapon)}")
    return weapon


def damage_of(table: Table, weapon: Weapon | None, skills: Skills | None, mode: str | None) -> Damage:
    if weapon is None:
        return _bare_hands(table, skills, mode)
    listed = weapon.damage
    if mode is None and type(listed) is Damage and not weapon.call and not table.rules.sets_amounts:
        return listed
    settings, on, call = table.settings, table.on, weapon.call
    if mode is not None:
        if _is_mode(table, weapon, mode):
            listed = find("mode", mode, weapon.modes)
        else:
            call = mode
    if weapon.kind == "spell":
        return _spell(table, weapon, listed)
    if on.weapon_size and (call or listed is None or settings.weapon_size.always):
        size = settings.weapon_size
        long = weapon.two_handed and weapon.length > size.inches
        amount = find("call", call, size.calls) if call else size.long if long else size.short
        return Damage(amount, size.type) if listed is None or size.always else _with_amount(as_damage(listed), amount)
    if listed is None:
        raise ScatheError(f"{weapon.name or 'the weapon'} lists no damage, and the weapon_size rule is off")
    return as_damage(listed)


def _bare_hands(table: Table, skills: Skills | None, mode: str | None) -> Damage:
    might = table.settings.might
    if mode is not None:
        raise ScatheError(f"bare hands have no mode {shown(mode)}")
    if table.on.might and skills is not None and skills.mastery is not None:
        return skills.mastery
    return Damage(0 if table.on.might else might.without, might.hands)


def explain_damage(hit: Hit, weapon: Weapon, mode: str | None) -> None:
    """Name the rule by which it deals something other than its usual damage."""
    table, listed, call = hit.table, weapon.damage, mode or weapon.call
    if mode is not None and _is_mode(table, weapon, mode):
        listed, call = find("mode", mode, weapon.modes), weapon.call
        hit.remark("weapon_modes", tidy(mode), listed)
    if listed is not None and str(as_damage(listed)) == str(hit.damage):
        return
    if weapon.kind == "spell":
        hit.remark("spell_level", weapon.level, hit.damage)
    elif call:
        hit.remark("weapon_size.call", tidy(call), hit.damage)
    else:
        hit.remark("weapon_size", hit.damage, table.settings.weapon_size.inches, table.settings.weapon_size.long)


def _is_mode(table: Table, weapon: Weapon, mode: str) -> bool:
    return tidy(mode, "mode") in weapon.modes or not _is_call(table, mode)


def mode_allowed(table: Table, mode: str) -> bool:
    return table.on.weapon_modes or _is_call(table, mode)


def _is_call(table: Table, mode: str) -> bool:
    return table.on.weapon_size and tidy(mode, "mode") in table.settings.weapon_size.calls


def _spell(table: Table, spell: Weapon, listed: Damage | None) -> Damage:
    if listed is None:
        if not table.on.spell_level or not spell.school:
            lacks = "a school" if table.on.spell_level else "the spell_level rule"
            raise ScatheError(f"{spell.name or 'the spell'} lists no damage, so it needs {lacks}")
        return Damage(spell.level, spell.school)
    listed = as_damage(listed)
    if table.on.spell_level and table.settings.spell_level.always and any(p.dice != Formula() for p in listed.parts):
        return _with_amount(listed, spell.level or 1)
    return listed


@lru_cache(maxsize=256)
def _with_amount(damage: Damage, amount: int) -> Damage:
    """The first part at a fixed amount, and any others only for the statuses that they inflict."""
    first, *others = damage.parts
    kept = (replace(part, dice=Formula()) for part in others if part.inflicts)
    return Damage.of([replace(first, dice=Formula((), amount)), *kept])


def bonuses_of(table: Table, weapon: Weapon | None, skills: Skills | None) -> tuple[Bonus, ...]:
    kind, on = "melee" if weapon is None else weapon.kind, table.on
    skills = skills or Skills()
    found = []
    if on.might and kind in _MUSCLE:
        found.append(Bonus("might", "might", 0, skills.might * (weapon.might_percent if weapon else 100) // 100))
        if weapon is None and skills.mastery is not None:
            found.append(Bonus("might", "mastery", 0, skills.mastery_bonus))
    if on.proficiency and weapon is not None and skills.proficiency:
        found.append(Bonus("proficiency", "training", 0, skills.proficiency.get(tidy(weapon.name), 0)))
    if on.enhancement and kind != "spell":
        best = max(filter(None, (weapon.enhancement if weapon else 0, skills.enhancement)), default=0)
        found.append(Bonus("enhancement", "enhancement", best, best))
        if weapon is not None and kind in _MISSILES:
            found.append(Bonus("enhancement", "ammunition", weapon.ammunition, weapon.ammunition))
    return tuple(found)


def cost_of(table: Table, weapon: Weapon | None, damage: Damage) -> int:
    """In action points."""
    modes = table.settings.weapon_modes
    quick = all("weapon_modes" in table.rules.damage_type(name).rules for name in damage.parts[0].types)
    return max(1, modes.cost - modes.discount) if quick and weapon and weapon.kind != "spell" else modes.cost
