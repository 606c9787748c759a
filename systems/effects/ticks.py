"""A status's tick: a hit that meets resistance only."""

from scathe.components import Burning, Damage, Piece
from scathe.components.statuses import MICROS, Timer
from scathe.systems.act import OBJECT_WITH_DURABILITY, Act, look
from scathe.systems.effects.credit import credited
from scathe.systems.effects.statuses import end_all
from scathe.systems.effects.wear import wear_item
from scathe.systems.hit import Hit
from scathe.systems.plan import TICK, Plan
from scathe.systems.resolver import resolve
from scathe.systems.steps.nature import heals, spared
from scathe.systems.steps.resistance import WHOLE, resistances
from scathe.systems.table import Table


def tick(table: Table, entity: int, timer: Timer, name: str, damage: Damage) -> None:
    act = Act(table, entity, credited(table, timer), [])
    if not look(act):
        return
    if not act.hp:
        end_all(table, entity)  # the host set it to 0
        return
    points = 0
    if isinstance(timer, Burning) and table.on.burning_wear:
        rule = table.settings.burning_wear
        period = rule.seconds * MICROS
        points = rule.points * (timer.alight // period - max(0, timer.alight - table.turn) // period)
        if act.body == OBJECT_WITH_DURABILITY:
            damage = Damage(points * table.settings.wear.per, damage.types[0])
            act.remark("burning_wear", points, damage)
    plan = table.steps.plan(damage, TICK)
    if not _harmless(act, plan):
        look(hit := Hit(table, entity, act.source, act.notes.copy(), plan, [0] * len(plan.shares), cause=name))
        resolve(hit, plan.steps)
    for piece in _kindling(act) if points else ():
        wear_item(act, piece, points)


def idle(table: Table, entity: int, timer: Timer, damage: Damage) -> bool:
    """Whether its ticks can do nothing as things stand, so that a long wait may skip them."""
    act = Act(table, entity, None, [])
    if not look(act):
        return True
    if isinstance(timer, Burning) and table.on.burning_wear:
        if _kindling(act):
            return False
        if act.body == OBJECT_WITH_DURABILITY:
            damage = Damage(WHOLE, damage.types[0])
    return bool(act.hp) and _harmless(act, table.steps.plan(damage, TICK))


def _kindling(act: Act) -> list[Piece]:
    return [] if act.armour is None else [p for p in act.armour.pieces if p.flammability and p.durability]


def _harmless(act: Act, plan: Plan) -> bool:
    """Such a tick is not rolled at all, so skipping it changes no later die."""
    if plan.hosted:
        return False
    factors = {one.share: one.factor for one in resistances(act, plan)}
    for roll in plan.rolls:
        for share in roll.shares:
            if spared(act, share):
                continue
            if heals(act, share):
                if share.type.entry.cures or (most := act.max_hp) is None or act.hp < most:
                    return False
            elif roll.throw.highest * (2 if "polarity" in share.type.rules else 1) * factors.get(share, WHOLE) >= WHOLE:
                return False
    return True
