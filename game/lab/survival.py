"""Many runs through a dungeon: how many get through each fight, and what they have left."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Unpack

from msgspec import Struct, field

from scathe.components import Armour, Attributes, ScatheError, Wound
from scathe.game.encounter import Encounter, Scene
from scathe.game.encounter.kit import kit_of
from scathe.game.lab.cast import PARTY
from scathe.game.lab.costs import HitPoints, Shares, hit_points
from scathe.game.lab.dungeon import Dungeon, Fight
from scathe.game.lab.fights import FIGHTS, Contest, add_up, contested, fight_count
from scathe.game.lab.rates import Mean, Rate
from scathe.game.lab.scheduler import Halted, Options, Scheduler, Series, finish
from scathe.game.lab.usage import MILLI
from scathe.game.lab.veterans import is_alive

# Labels of what is left: the one that is a share, and those that are in hit points.
HP_SHARE, HP_AMOUNTS = "share of hit points", ("hit points", "armour")
_BEGUN, _WON, _DRAWN, _TURNS = "begun", "won", "drawn", "turns"
_HP, _ARMOUR, _ALIVE, _WOUNDS = "hp", "armour", "alive", "wounds"
_USES, _ATTRIBUTE, _CHANGED = "uses", "attribute", "changed"


class Left(Struct, frozen=True):
    """What the living have between them, on average. `hp_share` is of the whole party's hit points at the start.

    `uses` has each action that can run out, and `attributes` each that a fight changed, by names like "mage's mana".
    """

    hp: float
    hp_share: Mean
    armour: float
    alive: float
    wounds: float
    uses: dict[str, float]
    attributes: dict[str, float]

    def labelled(self) -> dict[str, float]:
        plain = {"fighters alive": self.alive, "hit points": self.hp, HP_SHARE: self.hp_share.mean}
        return plain | {"armour": self.armour, "wounds": self.wounds} | self.uses | self.attributes


class Stage(Struct, frozen=True):
    """One fight or rest. `survived` is out of all runs, and `won` and `draws` are out of those that reached it.

    `turns` is None for a rest, or if no run reached it. `cost` and `left` are for the runs that got through it.
    """

    name: str
    survived: Rate
    won: Rate
    draws: Rate
    turns: float | None
    cost: Mean | None
    left: Left | None


class RunReport(Struct, frozen=True, kw_only=True):
    """`runs` is less than `planned` if the work was stopped."""

    party: str
    rules: str
    seed: int
    runs: int
    planned: int
    fights: list[Stage]

    @property
    def done(self) -> int:
        return self.runs

    @property
    def survived(self) -> Rate:
        """The runs that got through every fight."""
        return self.fights[-1].survived


def simulate_run(
    party: str | Scene,
    fights: Sequence[Fight] = (),
    runs: int = FIGHTS,
    *,
    distance: int | None = None,
    **options: Unpack[Options],
) -> RunReport:
    """`simulate_run("knight + cleric", ["3 goblins", "rest", "troll"])`, or the same from `load_dungeon` alone."""
    if isinstance(fights, str) or not isinstance(fights, Sequence) or (fights and isinstance(party, Scene)):
        raise ScatheError("simulate_run takes a party and a list of fights, or a dungeon and then runs=")
    dungeon: Contest = party if isinstance(party, Scene) else [party, *fights]
    return compare_runs([dungeon], runs, distance=distance, **options)[0]


def compare_runs(
    dungeons: Iterable[Contest], runs: int = FIGHTS, *, distance: int | None = None, **options: Unpack[Options]
) -> list[RunReport]:
    """A report on each dungeon, all from the same seeds."""
    if isinstance(dungeons, str | Scene):
        raise ScatheError("compare_runs takes a list of dungeons; for one, use simulate_run")
    return runs_in_pairs([contested(one, distance) for one in dungeons], runs, **options)[0]


def runs_in_pairs(
    scenes: Sequence[Scene], runs: int, **options: Unpack[Options]
) -> tuple[list[RunReport], list[bytearray]]:
    """The reports, and who won each run, as in a `Comparison`."""
    runs, dungeons = fight_count(runs), [scene for scene in scenes if isinstance(scene, Dungeon)]
    if len(dungeons) < len(scenes):
        raise ScatheError("a run takes a party and a list of fights; for one fight, use simulate")
    tallies = [_Tally() for _ in dungeons]
    with Scheduler(**options) as scheduler:
        winners = add_up(scheduler, lambda dungeon: partial(_play, dungeon, scheduler.series), dungeons, tallies, runs)
    return [_report(one, tally, scheduler.seed, runs) for one, tally in zip(dungeons, tallies, strict=True)], winners


class _Tally(Struct):
    runs: int = 0
    # By the fight's index, the measure, and the name of the gear or attribute. Amounts are in thousandths.
    sums: Counter[tuple[int, str, str]] = field(default_factory=Counter)
    costs: Shares[int] = field(default_factory=Shares)
    hp_shares: Shares[int] = field(default_factory=Shares)
    # Of one batch, in order. They are not added up.
    winners: list[str | None] = []

    def __len__(self) -> int:
        return self.runs

    def add(self, later: "_Tally") -> None:
        self.runs += later.runs
        self.sums.update(later.sums)
        self.costs.add(later.costs)
        self.hp_shares.add(later.hp_shares)


def _play(dungeon: Dungeon, series: Series, numbers: range, halted: Halted) -> _Tally:
    tally = _Tally()
    for number in numbers:
        if (one := _one_run(dungeon, series, number, halted)) is None:
            break
        tally.add(one)
        tally.winners += one.winners
    return tally


def _one_run(dungeon: Dungeon, series: Series, number: int, halted: Halted) -> _Tally | None:
    """None if it was halted."""
    tally, before = _Tally(1), []

    def party_hp(fight: Encounter) -> HitPoints:
        return hit_points(fight, len(dungeon.placements))[PARTY]

    def play(fight: Encounter, fought: int) -> None:
        before.append(party_hp(fight))
        finish(fight, halted)

    for index, fight in enumerate(series.play(dungeon, number, play)):
        if (outcome := fight.outcome) is None:
            return None
        tally.winners = [outcome.winner]
        counts = [(_BEGUN, "", 1), (_DRAWN, "", outcome.winner is None), (_TURNS, "", outcome.turns)]
        if outcome.winner == PARTY:
            left = party_hp(fight).left
            counts += [(_WON, "", 1), (_HP, "", left), *_stock(fight, dungeon)]
            tally.costs.count(index, before[index].left - left, before[0].most)
            tally.hp_shares.count(index, left, before[0].most)
        for measure, name, amount in counts:
            tally.sums[index, measure, name] += round(amount * MILLI)
    return tally


def _stock(fight: Encounter, dungeon: Dungeon) -> Iterator[tuple[str, str, float]]:
    """What each of the party's living has: the measure, the name of the gear or attribute, and the amount."""
    defaults = {name: value for name, value in fight.rules.settings.attributes.items() if not isinstance(value, str)}
    for id, creature in enumerate(dungeon.creatures, 1):
        if creature.is_object or not is_alive(fight, id):
            continue
        yield _ALIVE, "", 1
        yield _ARMOUR, "", armour.points if (armour := fight.get(id, Armour)) else 0
        yield _WOUNDS, "", len(wound.injuries) if (wound := fight.get(id, Wound)) else 0
        for name in kit_of(creature).actions:
            if (uses := fight.uses_left(id, name)) is not None:
                yield _USES, f"{creature.name}'s {name}", uses
        fresh = defaults | creature.entry.attributes
        for name, value in (fresh | vars(fight.get(id, Attributes) or Attributes())).items():
            yield _ATTRIBUTE, f"{creature.name}'s {name}", value
            yield _CHANGED, f"{creature.name}'s {name}", value != fresh.get(name)


def _report(dungeon: Dungeon, tally: _Tally, seed: int, planned: int) -> RunReport:
    sums = tally.sums
    limited = sorted({name for _, measure, name in sums if measure == _USES})
    changed = sorted({name for (_, measure, name), times in sums.items() if measure == _CHANGED and times})

    def left(index: int, share: Mean) -> Left:
        def mean(measure: str, name: str = "") -> float:
            return sums[index, measure, name] / sums[index, _WON, ""]

        uses, attributes = {n: mean(_USES, n) for n in limited}, {n: mean(_ATTRIBUTE, n) for n in changed}
        return Left(mean(_HP), share, mean(_ARMOUR), mean(_ALIVE), mean(_WOUNDS), uses, attributes)

    def stage(index: int, name: str) -> Stage:
        begun, won, drawn = (sums[index, measure, ""] // MILLI for measure in (_BEGUN, _WON, _DRAWN))
        was_fought, share = begun and dungeon.fights[index] is not None, tally.hp_shares.mean(index)
        return Stage(
            name=name,
            survived=Rate.of(won, tally.runs),
            won=Rate.of(won, begun),
            draws=Rate.of(drawn, begun),
            turns=sums[index, _TURNS, ""] / MILLI / begun if was_fought else None,
            cost=tally.costs.mean(index) if was_fought else None,
            left=left(index, share) if share else None,
        )

    party, *names = dungeon.written
    stages = [stage(index, name) for index, name in enumerate(names)]
    return RunReport(party=party, rules=dungeon.rules.name, seed=seed, runs=tally.runs, planned=planned, fights=stages)
