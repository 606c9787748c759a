"""Odds, by taking the real resolver down every path; or, past the budget, down a sample of them."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from math import lcm, prod
from typing import Any, NamedTuple

from scathe.components import Burning, Chilled, Wound
from scathe.components.limits import MAX_ODDS_HITS, whole
from scathe.systems.act import CREATURE, Act, begin
from scathe.systems.binding import Points
from scathe.systems.dice import Dice
from scathe.systems.hit import Hit
from scathe.systems.odds.preview import Preview, World
from scathe.systems.odds.result import Odds
from scathe.systems.odds.walk import TooMany, Walk
from scathe.systems.table import Table

BUDGET = 200_000
Strike = Callable[[Table], Hit]


class Shape(NamedTuple):
    """What a question of odds can ask about the target."""

    standing: bool
    injuries: int
    burning: bool
    chill: int
    armour: int


class Story(NamedTuple):
    """What has happened so far. `then` is the World that it led to or, after the last hit, the target's Shape."""

    hp_lost: Points
    landed: bool
    killed: bool
    destroyed: bool
    then: Any


def reckon(real: Table, target: int, hits: int, budget: int, strike: Strike) -> Odds:
    hits, budget = whole(hits, "hits", 1, MAX_ODDS_HITS), whole(budget, "the budget", 1, 10**8)
    if real.busy:
        raise real.interrupted()
    real.busy = True
    try:
        table = Preview(real, Dice())
        start = begin(table, target)
        before = _shape(start)
        trial = strike(table)
        table.leave()
        try:
            return _sum_up(start, before, *_enumerate(table, trial, hits, budget, strike), 0)
        except TooMany:
            table.undo(0)
        dice = sum(pool.count for roll in trial.plan.rolls for pool, _ in roll.throw.pools)
        samples = max(100, budget // (hits * (10 + dice // 10)))
        return _sum_up(start, before, *_sample(table, hits, samples, strike), samples)
    finally:
        real.busy = False


def _enumerate(
    table: Preview, trial: Hit, hits: int, budget: int, strike: Strike
) -> tuple[dict[Story, int], int, list[Fraction]]:
    """The ways to each story, out of how many, and the chance of a kill after each hit."""
    pools = [pool for roll in trial.plan.rolls if not roll.shares[0].lingers for pool, _ in roll.throw.pools]
    if trial and prod(pool.count * (pool.sides * (pool.chains + 1) - 1) + 1 for pool in pools) > budget:
        raise TooMany
    walk = table.dice = Walk()

    def follow(world: World, last: bool) -> dict[tuple[Any, ...], int]:
        nonlocal budget
        found: dict[tuple[Any, ...], int] = defaultdict(int)
        table.enter(world, hosted=trial.plan.hosted)
        while True:
            if (budget := budget - 1) < 0:
                raise TooMany
            hit = strike(table)
            then = _shape(hit) if last else table.outcome()
            found[walk.out_of, hit.hp_lost, hit.landed, hit.killed, hit.destroyed, then] += walk.ways
            table.leave()
            if not walk.turn_back():
                table.undo(0)
                return found

    stories, out_of, kills = {Story(0, False, False, False, table.start): 1}, 1, []
    sequels: dict[World, dict[tuple[Any, ...], int]] = {}
    for left in reversed(range(hits)):
        if not left:
            sequels.clear()
        for story in stories:
            if story.then not in sequels:
                sequels[story.then] = follow(story.then, not left)
        common = lcm(*{key[0] for story in stories for key in sequels[story.then]})
        told: dict[tuple[Any, ...], int] = defaultdict(int)
        for (so_far, ever_landed, ever_killed, ever_destroyed, world), ways in stories.items():
            if (budget := budget - len(sequels[world]) // 10) < 0:
                raise TooMany
            for (among, lost, landed, killed, destroyed, then), more in sequels[world].items():
                key = so_far + lost, ever_landed or landed, ever_killed or killed, ever_destroyed or destroyed, then
                told[key] += ways * more * (common // among)
        stories, out_of = {Story(*key): ways for key, ways in told.items()}, out_of * common
        kills.append(Fraction(sum(ways for story, ways in stories.items() if story.killed), out_of))
    return stories, out_of, kills


def _sample(table: Preview, hits: int, samples: int, strike: Strike) -> tuple[dict[Story, int], int, list[Fraction]]:
    table.dice = Dice()  # its own, so that the same question gets the same answer
    table.enter(table.start)
    stories: Counter[Story] = Counter()
    kills = [0] * hits
    for _ in range(samples):
        story = Story(0, False, False, False, None)
        for count in range(hits):
            hit = strike(table)
            marks = story.landed or hit.landed, story.killed or hit.killed, story.destroyed or hit.destroyed
            story = Story(story.hp_lost + hit.hp_lost, *marks, _shape(hit))
            kills[count] += story.killed
            if hit.plan.hosted and count + 1 < hits:
                world = table.outcome()
                table.undo(0)
                table.enter(world, hosted=True)
        stories[story] += 1
        table.undo(0)
        table.enter(table.start)
    return stories, samples, [Fraction(count, samples) for count in kills]


def _shape(act: Act) -> Shape:
    if act.reason:
        act = begin(act.table, act.target)  # a refused attack may not have looked at its target
    get, target = act.table.get, act.target
    wound, chilled = get(target, Wound), get(target, Chilled)
    return Shape(
        act.hp > 0,
        0 if wound is None else len(wound.injuries),
        get(target, Burning) is not None,
        0 if chilled is None else chilled.level,
        0 if act.armour is None else act.armour.points,
    )


def _sum_up(
    start: Act, before: Shape, stories: dict[Story, int], out_of: int, kills: list[Fraction], samples: int
) -> Odds:
    def chance(test: Callable[[Story], object]) -> Fraction:
        return Fraction(sum(ways for story, ways in stories.items() if test(story)), out_of)

    lost: Counter[Points] = Counter()
    for story, ways in stories.items():
        lost[story.hp_lost] += ways
    wounding, wounds = start.table.settings.wounding, start.table.on.wounding and start.body == CREATURE
    return Odds(
        hp_lost={amount: Fraction(lost[amount], out_of) for amount in sorted(lost)},
        hit=chance(lambda story: story.landed),
        kill=kills[-1],
        down=chance(lambda story: before.standing and not story.then.standing),
        wound=chance(lambda story: story.then.standing and story.then.injuries > before.injuries),
        ignite=chance(lambda story: story.then.standing and story.then.burning),
        chill=chance(lambda story: story.then.standing and story.then.chill > before.chill),
        destroy=chance(lambda story: story.destroyed),
        break_armour=chance(lambda story: before.armour and not story.then.armour),
        kill_within=tuple(kills),
        hp=start.hp,
        wound_above=max(wounding.floor, start.hp * wounding.percent // 100) if wounds else None,
        exact=not samples,
        samples=samples,
    )
