"""Starting a hit. Everything is checked here, before a die is rolled."""

from scathe.components import Damage, Repairing, ScatheError, Skills, Weapon
from scathe.components.damage import as_damage
from scathe.components.errors import shown
from scathe.components.limits import MAX_DICE, as_entity, number
from scathe.systems.actions.weapons import as_weapon, bonuses_of, damage_of, explain_damage, mode_allowed
from scathe.systems.effects.statuses import stop_repair
from scathe.systems.hit import Bonus, Hit
from scathe.systems.plan import AIMED, ATTACK, ATTACK_STAGE, FALL, FINE, SPELL, STAGES
from scathe.systems.resolver import find_target, fizzle, resolve
from scathe.systems.stats import modifiers, standing
from scathe.systems.table import Table

# How far to take a hit: through the attack stage only, for a tick to finish, or all the way.
ROLLED, RESOLVED = 1, len(STAGES)


def blow(
    table: Table,
    stages: int,
    target: int,
    damage: Damage | str,
    source: int | None,
    critical: bool,
    spell: bool,
    cause: str | None,
) -> Hit:
    damage = as_damage(damage)
    plan = table.steps.plan(damage, SPELL if spell else 0)
    source = table.holds(damage.source if source is None else source)
    hit = Hit(table, as_entity(target), source, [], plan, [0] * len(plan.shares), stages)
    if cause is not None:
        hit.cause = str(cause)
    if critical:
        hit.critical = table.on.critical
        hit.remark("critical.given" if hit.critical else "critical.off")
    if find_target(hit) and source is not None and table.get(source, Repairing) is not None:
        stop_repair(table, source)
    return resolve(hit, plan.steps if stages == RESOLVED else plan.stages[ATTACK_STAGE])


def attack(
    table: Table,
    stages: int,
    attacker: int,
    target: int,
    weapon: Weapon | None,
    mode: str | None,
    aim: str | None,
    prefer: str | None,
) -> Hit:
    get = table.get
    if type(target) is not int:
        target = as_entity(target)
    if not table.exists(attacker):
        if not table.feed.held:
            raise ScatheError(f"there is no entity {shown(attacker)} to attack with")
        plan = table.steps.plan(damage_of(table, None, None, None), ATTACK)
        return fizzle(Hit(table, target, None, [], plan, [0], stages), "the attacker is gone")
    weapon = get(attacker, Weapon) if weapon is None else as_weapon(weapon)
    skills = get(attacker, Skills)
    sort = ATTACK if aim is None else ATTACK | AIMED
    if weapon is not None:
        if weapon.kind == "spell":
            sort |= SPELL
        if weapon.criticals or weapon.knockdown:
            sort |= FINE
            _check_effects(table, weapon)
    plan = table.steps.plan(damage := damage_of(table, weapon, skills, mode), sort)
    bonuses = modifiers(table, attacker)
    hit = Hit(table, target, attacker, [], plan, [0] * len(plan.shares), stages, weapon, bonuses)
    if weapon is not None and damage is not weapon.damage:
        explain_damage(hit, weapon, mode)
    if aim is not None:
        hit.aim = table.rules.part(aim).name
        hit.bonuses = (*bonuses, Bonus("called_shot", f"aiming at the {hit.aim}", table.settings.called_shot.to_hit))
    if prefer is not None:
        hit.prefer = table.rules.part(prefer).name
    if skills is not None or (weapon is not None and (weapon.enhancement or weapon.ammunition)):
        hit.bonuses = (*bonuses_of(table, weapon, skills), *hit.bonuses)

    if not table.hit_points(attacker) and not standing(table, attacker):
        return fizzle(hit, "the attacker is down")
    for modifier in bonuses:
        if modifier.helpless:
            return fizzle(hit, f"the attacker is {modifier.name}")
    if aim is not None and not table.on.called_shot:
        return fizzle(hit, "the called_shot rule is off")
    if mode is not None and not mode_allowed(table, mode):
        return fizzle(hit, "the weapon_modes rule is off")
    if weapon is not None and weapon.durability == 0:
        return fizzle(hit, "the weapon is destroyed")
    if find_target(hit) and get(attacker, Repairing) is not None:
        stop_repair(table, attacker)
    return resolve(hit, plan.steps if stages == RESOLVED else plan.stages[ATTACK_STAGE])


def _check_effects(table: Table, weapon: Weapon) -> None:
    for effect in weapon.criticals:
        if effect.status:
            table.rules.status(effect.status)


def fall(table: Table, target: int, feet: float, source: int | None) -> Hit:
    rule = table.settings.falling
    dice = int(number(feet, "the height of a fall", MAX_DICE * rule.feet) // rule.feet)
    plan = table.steps.plan(Damage(f"{dice}d{rule.die}" if dice else 0, rule.type), FALL)
    hit = Hit(table, target, table.holds(source), [], plan, [0], RESOLVED, cause="fall", feet=feet)
    if find_target(hit) and not table.on.falling:
        hit.refuse("falling", "the falling rule is off")
        hit.over, hit.landed = True, False
    elif not hit.over:
        hit.remark("falling", feet, rule.die, rule.feet)
    return resolve(hit, plan.steps)
