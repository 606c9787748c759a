"""A status's tick: a hit that meets resistance only."""

from collections.abc import Iterator

from scathe.components import Burning, Damage, Piece
from scathe.components.statuses import MICROS, Timer
from scathe.systems.act import CREATURE, OBJECT_WITH_DURABILITY, Act, look
from scathe.systems.core.events import Damaged
from scathe.systems.core.explanation import HP
from scathe.systems.effects.credit import credited
from scathe.systems.effects.statuses import end_all
from scathe.systems.effects.wear import wear_item
from scathe.systems.hit import Hit
from scathe.systems.plan import TICK, Plan, Share
from scathe.systems.resolver import resolve
from scathe.systems.steps.nature import heals, spared
from scathe.systems.steps.resistance import WHOLE, resistance, resistances
from scathe.systems.table import Table


def tick(table: Table, entity: int, timer: Timer, name: str, damage: Damage, times: int = 1) -> None:
    """`times` above 1 is for a tick that `pace` has found to be the same each turn, and that the target survives."""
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
        if times > 1:
            _repeat(hit, times)
    for piece in _kindling(act) if points else ():
        wear_item(act, piece, points)


def _repeat(hit: Hit, times: int) -> None:
    after = hit.table.hp[hit.target] = hit.hp - hit.hp_lost * (times - 1)
    hit.notes.append(("hit_points.repeated", HP, hit.hp, after, times - 1))
    for event in hit.table.log[hit.mark :]:
        if isinstance(event, Damaged):
            event.amounts = [amount * times for amount in event.amounts]
            for total in ("dealt", "hp_lost", "resisted"):
                setattr(event, total, getattr(event, total) * times)


def pace(act: Act, timer: Timer, damage: Damage) -> int | None:
    """The most hit points that one tick takes, if it does just that and rolls no dice."""
    plan = act.table.steps.plan(damage, TICK)
    if act.body != CREATURE or isinstance(timer, Burning) or "age" in plan.rules:
        return None
    if any(roll.throw.pools for roll in plan.rolls) or any(heals(act, share) for share in plan.shares):
        return None
    return sum(-(-most // WHOLE) for _, most in _most(act, plan))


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
    for share, most in _most(act, plan):
        if not heals(act, share):
            if most >= WHOLE:
                return False
        elif share.type.entry.cures or (full := act.max_hp) is None or act.hp < full:
            return False
    return True


def _most(act: Act, plan: Plan) -> Iterator[tuple[Share, int]]:
    """Each share that affects the target, and the most that it can deal, times WHOLE."""
    factors = {one.share: one.factor for one in resistances(act, plan) if resistance in plan.steps}
    for roll in plan.rolls:
        for share in roll.shares:
            if not spared(act, share):
                times = act.table.settings.polarity.times if "polarity" in share.type.rules else 1
                yield share, max(0, roll.throw.highest) * times * factors.get(share, WHOLE)
