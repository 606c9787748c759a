"""What many fights of one scene came to."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from scathe.game.encounter import Scene
from scathe.game.lab import usage
from scathe.game.lab.rates import Mean, Rate
from scathe.game.lab.tally import Tally
from scathe.game.lab.usage import MILLI

DEFENCES = ("armour", "resistance", "reduction", "ward", "absorbs")


class Lengths(Struct, frozen=True):
    """In turns. `fights` counts those that ended in each turn, from turn 1."""

    mean: float
    shortest: float
    p10: float
    median: float
    p90: float
    longest: float
    fights: dict[int, int]


class Source(Struct, frozen=True):
    """Damage dealt in a fight, on average, by one weapon or cause. The surroundings have no side and no fighter."""

    side: str
    fighter: str
    by: str
    type: str
    damage: float


class Member(Struct, frozen=True):
    """A named fighter, or all `count` of one kind on a side.

    `falls` is the share of fights in which one of them goes down, on average. `uses` is for them all, in a fight, and
    so is `triggers`: how often a trigger of each status or ability fired. `enemies_caught` and `friends_caught`
    are for one use of each area.
    """

    count: int
    falls: float
    uses: dict[str, float]
    unused: list[str]
    triggers: dict[str, float]
    enemies_caught: dict[str, float]
    friends_caught: dict[str, float]


class Side(Struct, frozen=True):
    """Damage is the average for a fight. `uptime` is the share of its fighters' standing time with each status."""

    wins: Rate
    attacks: float
    landed: float
    damage_per_hit: float
    dealt: dict[str, float]
    taken: float
    stopped: dict[str, float]
    # The part of the damage that its vulnerabilities added.
    vulnerability: float
    uptime: dict[str, float]
    # In the fights that it wins: its hit points at the end, and their share of the most that it could have.
    hp_left: float
    hp_left_share: float
    # Hit points that it regains in a fight.
    healed: float
    fighters: dict[str, Member]
    # In a fight: that healing by the aid, spell or status that gave it, and how often each status starts or stacks.
    healing: dict[str, float]
    gained: dict[str, float]
    # Damage that it does to its own fighters, recoil included. It is part of `taken`, and not of `dealt`.
    friendly_fire: float = 0
    # The cost of a win: the share of its hit points that it is down by. None if it never won.
    cost: Mean | None = None


class Example(Struct, frozen=True):
    """One fight to watch. `winner` is None for a draw."""

    seed: int
    winner: str | None
    turns: float


class Report(Struct, frozen=True, kw_only=True):
    """`fights` is less than `planned` if the work was stopped.

    `typical` has the commonest result, at its median length. `extreme` is the longest fight. `upset` is the quickest
    win for the side that won least often, if the result was not always the same.
    """

    scene: str
    rules: str
    seed: int
    fights: int
    planned: int
    sides: dict[str, Side]
    draws: Rate
    turns: Lengths
    sources: list[Source]
    typical: Example | None
    extreme: Example | None
    upset: Example | None

    @property
    def done(self) -> int:
        return self.fights

    @property
    def wins(self) -> dict[str, Rate]:
        return {name: side.wins for name, side in self.sides.items()}


def report_of(scene: Scene, tally: Tally, seed: int, planned: int) -> Report:
    fights, lengths = tally.fights, Counter[int]()
    for (_, tenths), count in tally.endings.items():
        lengths[tenths] += count
    by_turn: Counter[int] = Counter()
    for tenths in sorted(lengths):
        by_turn[tenths // 10 + 1] += lengths[tenths]
    shortest, p10, median, p90, longest = (_percentile(lengths, percent) / 10 for percent in (0, 10, 50, 90, 100))
    order = {side: place for place, side in enumerate(scene.sides)}
    sources = sorted(tally.damage.items(), key=lambda item: (order.get(item[0][0], len(order)), -item[1], item[0]))
    typical, extreme, upset = _examples(scene, tally) if fights else (None, None, None)
    return Report(
        scene=scene.name,
        rules=scene.rules.name,
        seed=seed,
        fights=fights,
        planned=planned,
        sides={side: _side(scene, side, tally) for side in scene.sides},
        draws=Rate.of(tally.wins(None), fights),
        turns=Lengths(_ratio(tally.time, fights * MILLI), shortest, p10, median, p90, longest, dict(by_turn)),
        sources=[Source(*key, amount / fights) for key, amount in sources],
        typical=typical,
        extreme=extreme,
        upset=upset,
    )


def _side(scene: Scene, side: str, tally: Tally) -> Side:
    fights, totals = tally.fights, tally.totals
    dealt: Counter[str] = Counter()
    for (dealer, _, _, kind), amount in tally.damage.items():
        if dealer == side:
            dealt[kind] += amount
    times = {status: time for (holder, status), time in tally.statuses.items() if holder == side and status and time}
    summed: Counter[str] = Counter()
    for (owner, _, measure, _), amount in tally.usage.items():
        summed[measure] += amount * (owner == side)
    return Side(
        wins=Rate.of(tally.wins(side), fights),
        attacks=_ratio(totals[side, "attacks"], fights),
        landed=_ratio(totals[side, "landed"], totals[side, "attacks"]),
        damage_per_hit=_ratio(totals[side, "by attacks"], totals[side, "landed"]),
        dealt=_largest_first(dealt, fights),
        taken=_ratio(totals[side, "taken"], fights),
        stopped={defence: _ratio(totals[side, defence], fights) for defence in DEFENCES},
        vulnerability=_ratio(totals[side, "vulnerability"], fights),
        uptime=_largest_first(times, tally.statuses[side, ""]),
        hp_left=_ratio(summed[usage.HP_LEFT], tally.wins(side) * MILLI),
        hp_left_share=_ratio(summed[usage.HP_LEFT], summed[usage.HP_FULL]),
        healed=_ratio(summed[usage.HEALED], fights * MILLI),
        fighters=_members(scene, side, tally),
        healing=_largest_first(_by_name(tally, usage.HEALED, side), fights * MILLI),
        gained=_largest_first(_by_name(tally, usage.GAINED, side), fights),
        friendly_fire=_ratio(totals[side, "friendly fire"], fights),
        cost=tally.costs.mean(side),
    )


def _by_name(tally: Tally, measure: str, side: str, fighter: str = "") -> Counter[str]:
    """One measure by its gear or status, for a fighter or else for the whole side."""
    found: Counter[str] = Counter()
    for (owner, who, what, name), amount in tally.usage.items():
        if amount and (owner, what) == (side, measure) and fighter in ("", who):
            found[name] += amount
    return found


def _members(scene: Scene, side: str, tally: Tally) -> dict[str, Member]:
    counts: Counter[str] = Counter()
    gear: dict[str, dict[str, str]] = {}
    for place, creature in zip(scene.placements, scene.creatures, strict=True):
        if place.side == side and not creature.is_object:
            counts[usage.label(place)] += 1
            gear.setdefault(usage.label(place), {}).update(usage.carried(creature))
    uses: dict[str, dict[str, int]] = {name: {} for name in counts}
    for (owner, name, measure, called), times in tally.usage.items():
        if (owner, measure) == (side, usage.USED) and name in uses:
            # Gear that is announced under one name and strikes under another is counted once.
            thing = gear[name].get(called, called)
            uses[name][thing] = max(times, uses[name].get(thing, 0))

    def caught(name: str, whom: str) -> dict[str, float]:
        return {area: _ratio(n, uses[name].get(area, 0)) for area, n in _by_name(tally, whom, side, name).items()}

    return {
        name: Member(
            count,
            _ratio(tally.usage[side, name, usage.FELL, ""], tally.fights * count),
            _largest_first(uses[name], tally.fights),
            [thing for thing in dict.fromkeys(gear[name].values()) if thing not in uses[name]],
            _largest_first(_by_name(tally, usage.TRIGGERED, side, name), tally.fights),
            caught(name, usage.ENEMIES),
            caught(name, usage.FRIENDS),
        )
        for name, count in counts.items()
    }


def _examples(scene: Scene, tally: Tally) -> tuple[Example, Example, Example | None]:
    def example(winner: str | None, percent: int) -> Example:
        tenths = _percentile({t: count for (won, t), count in tally.endings.items() if won == winner}, percent)
        return Example(tally.seeds[winner, tenths], winner, tenths / 10)

    results = sorted(filter(tally.wins, (*scene.sides, None)), key=tally.wins, reverse=True)
    underdogs = [side for side in results[1:] if side is not None]
    longest = max((example(winner, 100) for winner in results), key=lambda one: one.turns)
    return example(results[0], 50), longest, example(underdogs[-1], 0) if underdogs else None


def _percentile(counts: Mapping[int, int], percent: int) -> int:
    total, seen = sum(counts.values()), 0
    for value in sorted(counts):
        seen += counts[value]
        if seen * 100 >= total * percent:
            return value
    return 0


def _largest_first(amounts: Mapping[str, int], out_of: int) -> dict[str, float]:
    return {name: _ratio(amounts[name], out_of) for name in sorted(amounts, key=lambda name: (-amounts[name], name))}


def _ratio(top: int, bottom: int) -> float:
    return top / bottom if bottom else 0.0
