"""What is remembered of a row of hits, and the odds that all such outcomes add up to."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from math import isclose
from typing import NamedTuple

from msgspec import Struct

from scathe.components import Burning, Chilled, Wound
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.binding import Points
from scathe.systems.core.hit_state import HitState
from scathe.systems.odds.result import Exact, Odds

# The marks of a row of hits, each set if any of them did this.
LANDED, KILLED, DESTROYED = 1, 2, 4


class Shape(Struct, frozen=True, gc=False):
    """What a question of odds can ask about the target."""

    standing: bool = False
    injuries: int = 0
    burning: bool = False
    chill: int = 0
    armour: int = 0


class Count(NamedTuple):
    """The ways to each ending (hit points lost, marks, shape), and the chance of a kill after each hit."""

    endings: dict[tuple[Points, int, Shape], int]
    out_of: int
    kills: list[Fraction]
    samples: int = 0


def harm(hit: HitState) -> tuple[Points, int]:
    """The hit points that the target lost, and the marks. A hit that was passed on may have come back to it."""
    lost, marks = hit.hp_lost, hit.landed * LANDED | hit.killed * KILLED | hit.destroyed * DESTROYED
    for passed in hit.passed:
        if passed.target == hit.target:
            more, also = harm(passed)
            lost, marks = lost + more, marks | also
    return lost, marks


def shape_after(hit: HitState) -> Shape:
    if hit.reason or hit.passed:
        look(hit)  # it may never have looked at its target, or another hit may have come after it
    return shape(hit)


def shape(act: ActState) -> Shape:
    get, target = act.ctx.get, act.target
    if not act.ctx.exists(target):
        return Shape()
    wound, chilled = get(target, Wound), get(target, Chilled)
    return Shape(
        act.hp > 0,
        0 if wound is None else len(wound.injuries),
        get(target, Burning) is not None,
        0 if chilled is None else chilled.level,
        0 if act.armour is None else act.armour.points,
    )


def sum_up(start: ActState, before: Shape, count: Count) -> Odds:
    lost: Counter[Points] = Counter()
    endings: Counter[tuple[int, Shape]] = Counter()
    for (amount, marks, then), ways in count.endings.items():
        # Fractional hit points, lost in different instalments, must add up to the same float.
        lost[start.hp if isinstance(amount, float) and isclose(amount, start.hp, rel_tol=1e-13) else amount] += ways
        endings[marks, then] += ways

    def chance(test: Callable[[int, Shape], object]) -> Fraction:
        return Exact(sum(ways for ending, ways in endings.items() if test(*ending)), count.out_of)

    wounding, wounds = start.ctx.settings.wounding, start.ctx.on.wounding and start.body == CREATURE
    return Odds(
        hp_lost={amount: Exact(lost[amount], count.out_of) for amount in sorted(lost)},
        hit=chance(lambda marks, _: marks & LANDED),
        kill=Exact(count.kills[-1]),
        down=chance(lambda _, then: before.standing and not then.standing),
        wound=chance(lambda _, then: then.standing and then.injuries > before.injuries),
        ignite=chance(lambda _, then: then.standing and then.burning > before.burning),
        chill=chance(lambda _, then: then.standing and then.chill > before.chill),
        destroy=chance(lambda marks, _: marks & DESTROYED),
        break_armour=chance(lambda _, then: before.armour and not then.armour),
        kill_within=tuple(map(Exact, count.kills)),
        hp=start.hp,
        wound_above=wounding.threshold(start.hp) if wounds else None,
        exact=not count.samples,
        samples=count.samples,
    )
