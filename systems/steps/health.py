"""Hit points, and what losing them leads to."""

from scathe.components import Repairing
from scathe.systems.act import CREATURE, OBJECT_WITH_HP
from scathe.systems.core.events import Damaged
from scathe.systems.core.explanation import HP
from scathe.systems.effects.injuries import injure, part_struck
from scathe.systems.effects.life import fell, mend
from scathe.systems.effects.statuses import end, stop_repair
from scathe.systems.hit import Hit
from scathe.systems.stats import conditions, roll_save
from scathe.systems.steps.nature import heals, only_heals


def hit_points(hit: Hit) -> None:
    table, target, before = hit.table, hit.target, hit.hp
    dealt = hit.dealt = sum(hit.amounts)
    hit.hp_before = before
    if hit.healing and only_heals(hit):
        return
    if hit.body <= OBJECT_WITH_HP:
        if dealt:
            hit.hp_lost = dealt if dealt < before else before
            hit.hp = table.hp[target] = before - hit.hp_lost
        hit.notes.append(("hit_points", HP, before, hit.hp, dealt))
    else:
        hit.remark("hit_points.object", dealt)
    weapon = hit.weapon.name if hit.weapon is not None else ""
    # It goes before whatever the defences logged, because it is their cause.
    table.log.insert(
        hit.mark,
        Damaged(
            target, hit.source, hit.notes, dealt, hit.hp_lost, hit.absorbed, hit.resisted,
            hit.plan.types, hit.amounts, hit.critical, hit.cause, weapon,
        ),
    )  # fmt: skip
    if dealt and table.get(target, Repairing) is not None:
        stop_repair(table, target)


def falling(hit: Hit) -> None:
    """Above the safe height, each top face breaks a bone."""
    table, rule = hit.table, hit.table.settings.falling
    if hit.body != CREATURE or not hit.hp or not hit.dealt:
        return
    if hit.feet <= rule.safe_feet:
        hit.remark("falling.safe", hit.feet, rule.safe_feet)
        return
    places = [bone.part for bone in rule.bones for _ in range(bone.faces)]
    neck = len(places) + 1
    for _ in range(hit.faces.count(rule.die)):
        face = table.dice.die("part", neck)
        if face == neck:
            hit.remark("falling.again", neck)
            face = table.dice.die("part", neck)
        if face == neck:
            hit.remark("falling.neck", neck)
            hit.doomed = True
            return
        hit.remark("falling.bone", rule.die, neck, face)
        injure(hit, "falling", places[face - 1], "broken")


def destruction(hit: Hit) -> None:
    if hit.hp or not hit.hp_lost or hit.body != CREATURE:
        return
    rule, most = hit.table.settings.destruction, hit.max_hp
    threshold = max(rule.floor, (hit.hp_lost if most is None else most) * rule.percent // 100)
    if hit.dealt <= threshold:
        hit.remark("destruction.below", hit.dealt, threshold)
    else:
        hit.remark("destruction.above", hit.dealt, threshold)
        hit.destroyed = not roll_save(hit, "destruction", "destruction")[0]


def death(hit: Hit) -> None:
    if hit.doomed and hit.hp:
        hit.notes.append(("death.outright", HP, hit.hp, 0))
        hit.lose_more(hit.hp)
        hit.hp = hit.table.hp[hit.target] = 0
    if not hit.hp and hit.hp_lost:
        fell(hit)


def wounding(hit: Hit) -> None:
    if not hit.hp or not hit.dealt or hit.body != CREATURE:
        return
    threshold = hit.table.settings.wounding.threshold(hit.hp + hit.hp_lost)
    if hit.dealt <= threshold:
        hit.notes.append(("wounding.below", "", None, None, hit.dealt, threshold))
        return
    hit.remark("wounding.above", hit.dealt, threshold)
    if not roll_save(hit, "wounding", "a wound")[0]:
        injure(hit, "wounding", part_struck(hit))


def waking(hit: Hit) -> None:
    """Where the sleep rule is off, damage wakes a sleeper."""
    for status in conditions(hit.table, hit.target) if hit.dealt else ():
        if status.entry.sleep:
            hit.remark("sleep.wakes")
            end(hit.table, hit.target, status.name, hit.source)


def healing(hit: Hit) -> None:
    shares = [share for share in hit.plan.shares if heals(hit, share)]
    if not shares:
        return
    if hit.felled:
        hit.remark("healing.too_late", hit.healing)
        return
    if hit.healing:
        mend(hit, hit.healing)
    for name in (name for share in shares for name in share.type.entry.cures):
        if end(hit.table, hit.target, hit.table.rules.status(name).name, hit.source):
            hit.remark("polarity.cures", name)
