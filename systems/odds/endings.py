"""How an action can end for each victim, and how the counts of those endings add up to Odds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from math import isclose
from typing import NamedTuple

from msgspec import Struct

from scathe.components import Burning, Chilled, Wound
from scathe.components.decimals import Amount, exact, plain
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.statuses import running
from scathe.systems.damage.wounds import wound_threshold
from scathe.systems.log.events import Damaged, Destroyed, Died, Event
from scathe.systems.odds.result import Exact, Odds

# A victim's marks are these bit flags. Each is set if any hit on the path did that to the victim.
LANDED, KILLED, DESTROYED = 1, 2, 4
_NEVER = Exact(0)


class Shape(Struct, frozen=True, gc=False):
    """The few facts about a victim from which its odds are worked out, by comparing them before and after."""

    standing: bool = False
    injuries: int = 0
    # The stacks of each status.
    statuses: tuple[tuple[str, int], ...] = ()
    armour: Amount = 0
    source_hp: Amount = 0

    def stacks(self, name: str) -> int:
        return sum(stacks for held, stacks in self.statuses if held == name)


# What an action did to each victim: (entity, hit points lost, marks).
Harms = tuple[tuple[int, Amount, int], ...]
# How a victim is left: its shape, and its hit points or None if it has none at all.
Aftermath = tuple[Shape, Amount | None]
# How it all ended for one victim: the hit points lost, its marks, and its Aftermath.
Ending = tuple[Amount, int, Shape, Amount | None]


class Count(NamedTuple):
    """For one victim: how many ways lead to each ending, and the chance that it is killed within each round."""

    endings: dict[Ending, int]
    out_of: int
    kills: list[Fraction]
    # 0 if the count is exact.
    samples: int = 0


def harms_of(hits: Sequence[HitState], target: int | None) -> Harms:
    """The harm that these hits, and those that they set off, did to the target; or with None to everyone."""
    harms: dict[int, tuple[Amount, int]] = {}
    for first in hits:
        for hit in first.chain() if first.passed else (first,):
            # Damage that comes back to the source is in the shape's `source_hp`.
            if target not in (None, hit.target) or hit.target == first.source != first.target:
                continue
            marks = hit.landed * LANDED | hit.killed * KILLED | hit.destroyed * DESTROYED
            if hit is not first and hit.target == first.target:
                marks &= ~LANDED  # whether an attack hit is for the attack itself to say
            lost, marked = harms.get(hit.target, (0, 0))
            harms[hit.target] = lost + hit.hp_lost, marked | marks
    return tuple([(victim, lost, marks) for victim, (lost, marks) in harms.items()])


def add_harms(before: Harms, harms: Harms, more: Amount) -> Harms:
    """The harm of two actions. The second one's first victim has lost `more` hit points too."""
    total = {victim: (lost, marks) for victim, lost, marks in before}
    for victim, lost, marks in harms:
        so_far, marked = total.get(victim, (0, 0))
        total[victim], more = (so_far + (lost + more), marked | marks), 0
    return tuple([(victim, lost, marks) for victim, (lost, marks) in total.items()])


def harms_in(events: Sequence[Event], victims: Collection[int]) -> Harms:
    """The harm that passing time did to these victims."""
    lost: dict[int, Amount] = dict.fromkeys(victims, 0)
    marks = dict.fromkeys(victims, 0)
    for event in events:
        if event.target not in victims:
            continue
        if isinstance(event, Damaged):
            lost[event.target] += event.hp_lost
        elif isinstance(event, Died):
            marks[event.target] |= KILLED | event.destroyed * DESTROYED
        elif isinstance(event, Destroyed):
            marks[event.target] |= DESTROYED
    return tuple([(victim, lost[victim], marks[victim]) for victim in victims])


def shape(act: ActState) -> Shape:
    ctx, target = act.ctx, act.target
    if not ctx.exists(target):
        return Shape()
    wound = ctx.get(target, Wound)
    return Shape(
        act.hp > 0,
        0 if wound is None else len(wound.injuries),
        tuple([(status.name, timer.stacks) for status, timer in running(ctx, target)]),
        0 if act.armour is None else act.armour.points,
        0 if act.source is None else ctx.hit_points(act.source) or 0,
    )


def sum_up(start: ActState, count: Count) -> Odds:
    """The odds for one victim. `start` is that victim before anything has happened."""
    before = shape(start)
    left: dict[Amount, int] = defaultdict(int)
    lost: dict[Amount, int] = defaultdict(int)
    endings: dict[tuple[int, Shape], int] = defaultdict(int)
    for (amount, marks, then, hp), ways in count.endings.items():
        # Floats that are added in different orders can differ in the last digit. Count them all as a total loss.
        lost[start.hp if isinstance(amount, float) and isclose(amount, start.hp, rel_tol=1e-13) else amount] += ways
        endings[marks, then] += ways
        if hp is not None:
            left[hp] += ways
    statuses: dict[str, int] = defaultdict(int)
    source_hp: dict[Amount, int] = defaultdict(int)
    hit = kill = destroy = down = wound = break_armour = 0
    for (marks, then), ways in endings.items():
        hit += ways * bool(marks & LANDED)
        kill += ways * bool(marks & KILLED)
        destroy += ways * bool(marks & DESTROYED)
        down += ways * (before.standing and not then.standing)
        wound += ways * (then.standing and then.injuries > before.injuries)
        break_armour += ways * bool(before.armour and not then.armour)
        source_hp[exact(then.source_hp - before.source_hp)] += ways
        for name in dict(then.statuses) if then.standing else ():
            if then.stacks(name) > before.stacks(name):
                statuses[name] += ways

    def chance(ways: int) -> Fraction:
        return Exact(ways, count.out_of) if ways else _NEVER  # Fractions are slow to make

    wounds = start.ctx.on.wounding and start.body == CREATURE
    return Odds(
        hp_lost={plain(amount): chance(lost[amount]) for amount in sorted(lost)},
        hit=chance(hit),
        kill=chance(kill),
        down=chance(down),
        wound=chance(wound),
        ignite=chance(statuses.get(Burning.name, 0)),
        chill=chance(statuses.get(Chilled.name, 0)),
        destroy=chance(destroy),
        break_armour=chance(break_armour),
        kill_within=tuple(map(Exact, count.kills)),
        hp=plain(start.hp),
        wound_above=wound_threshold(start.ctx.rules, start.hp)
        if wounds and parts_of(start.ctx, start.target)
        else None,
        exact=not count.samples,
        samples=count.samples,
        statuses={name: chance(statuses[name]) for name in sorted(statuses)},
        source_hp={plain(change): chance(source_hp[change]) for change in sorted(source_hp)},
        hp_left={plain(hp): chance(left[hp]) for hp in sorted(left)},
    )
