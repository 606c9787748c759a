"""What is recorded about each victim on one path, and how those records add up to Odds."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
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
# How it all ended for one victim: (hit points lost, marks, shape, hit points left or None if it has none at all).
Ending = tuple[Amount, int, Shape, Amount | None]


class Count(NamedTuple):
    """For one victim: how many ways lead to each ending, and the chance that it is killed within each round."""

    endings: dict[Ending, int]
    out_of: int
    kills: list[Fraction]
    # 0 if the count is exact.
    samples: int = 0


def harms_of(hits: Sequence[HitState]) -> Harms:
    """The harm to everyone whom these hits reached, or the hits that they set off."""
    harms: dict[int, tuple[Amount, int]] = {}
    for first in hits:
        for hit in first.chain():
            if hit.target == first.source != first.target:
                continue  # damage that comes back to the source is in the shape's `source_hp`
            marks = _marks(hit)
            if hit is not first and hit.target == first.target:
                marks &= ~LANDED  # whether an attack hit is for the attack itself to say
            lost, marked = harms.get(hit.target, (0, 0))
            harms[hit.target] = lost + hit.hp_lost, marked | marks
    return tuple([(victim, lost, marks) for victim, (lost, marks) in harms.items()])


def harm_to(target: int, hits: Sequence[HitState]) -> Harms:
    """As `harms_of`, for one victim."""
    if len(hits) == 1 and not hits[0].passed and hits[0].target == target:  # the usual case, made quick
        return ((target, hits[0].hp_lost, _marks(hits[0])),)
    return tuple([harm for harm in harms_of(hits) if harm[0] == target])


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


def _marks(hit: HitState) -> int:
    return hit.landed * LANDED | hit.killed * KILLED | hit.destroyed * DESTROYED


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
    left: Counter[Amount] = Counter()
    lost: Counter[Amount] = Counter()
    endings: Counter[tuple[int, Shape]] = Counter()
    for (amount, marks, then, hp), ways in count.endings.items():
        # Floats that are added in different orders can differ in the last digit. Count them all as a total loss.
        lost[start.hp if isinstance(amount, float) and isclose(amount, start.hp, rel_tol=1e-13) else amount] += ways
        endings[marks, then] += ways
        if hp is not None:
            left[hp] += ways

    def chance(test: Callable[[int, Shape], object]) -> Fraction:
        return Exact(sum(ways for ending, ways in endings.items() if test(*ending)), count.out_of)

    def gains(then: Shape, name: str) -> bool:
        return then.standing and then.stacks(name) > before.stacks(name)

    statuses: Counter[str] = Counter()
    source_hp: Counter[Amount] = Counter()
    for (_, then), ways in endings.items():
        statuses.update({name: ways for name, _ in then.statuses if gains(then, name)})
        source_hp[exact(then.source_hp - before.source_hp)] += ways
    wounds = start.ctx.on.wounding and start.body == CREATURE
    return Odds(
        hp_lost={plain(amount): Exact(lost[amount], count.out_of) for amount in sorted(lost)},
        hit=chance(lambda marks, _: marks & LANDED),
        kill=chance(lambda marks, _: marks & KILLED),
        down=chance(lambda _, then: before.standing and not then.standing),
        wound=chance(lambda _, then: then.standing and then.injuries > before.injuries),
        ignite=chance(lambda _, then: gains(then, Burning.name)),
        chill=chance(lambda _, then: gains(then, Chilled.name)),
        destroy=chance(lambda marks, _: marks & DESTROYED),
        break_armour=chance(lambda _, then: before.armour and not then.armour),
        kill_within=tuple(map(Exact, count.kills)),
        hp=plain(start.hp),
        wound_above=wound_threshold(start.ctx.rules, start.hp)
        if wounds and parts_of(start.ctx, start.target)
        else None,
        exact=not count.samples,
        samples=count.samples,
        statuses={name: Exact(statuses[name], count.out_of) for name in sorted(statuses)},
        source_hp={plain(change): Exact(source_hp[change], count.out_of) for change in sorted(source_hp)},
        hp_left={plain(hp): Exact(left[hp], count.out_of) for hp in sorted(left)},
    )
