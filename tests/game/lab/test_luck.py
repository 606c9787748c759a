"""Rates with luck taken out, against duels whose odds are known exactly."""

import random
from functools import cache

import pytest

from scathe import Bestiary, Dice
from scathe.game.encounter import parse_matchup
from scathe.game.lab import assert_balanced, compare_in_pairs, simulate, variants, weigh
from scathe.game.lab.balanced import fight_until_sure
from scathe.game.lab.differences import is_clear
from scathe.game.lab.results import Results
from scathe.game.lab.scheduler import Scheduler
from scathe.game.lab.tuning import Measure, Search

HITS, DIE = 0.6, 8


@cache
def odds_going_first(own, other):
    """Two take turns to hit 60% of the time for 1d8."""

    def on_a_hit(own, other):
        return sum(1 if face >= other else 1 - odds_going_first(other - face, own) for face in range(1, DIE + 1)) / DIE

    return (HITS * on_a_hit(own, other) + (1 - HITS) * HITS * (1 - on_a_hit(other, own))) / (1 - (1 - HITS) ** 2)


def odds(own, other):
    return (odds_going_first(own, other) + 1 - odds_going_first(other, own)) / 2


def duels(own, other, seeds):
    """The same duel, played. One kind of luck is rare and lopsided, and has nothing to do with the result."""
    found = Results()
    for seed in seeds:
        draw, hp = random.Random(seed).random, [own, other]
        side, luck = draw() < 0.5, {(2, 0, 0): (draw() < 0.02) - 0.02}
        while min(hp) > 0:
            hit = draw() < HITS
            luck[0, 0, side] = luck.get((0, 0, side), 0) + hit - HITS
            if hit:
                hp[not side] -= (face := int(draw() * DIE) + 1)
                luck[1, 0, side] = luck.get((1, 0, side), 0) + face - (DIE + 1) / 2
            side = not side
        found.append(1 if hp[0] > 0 else 2, luck)
    return found


def seeds(study, start, stop):
    return range(study * 10**6 + start, study * 10**6 + stop)


@pytest.mark.parametrize(("own", "fights", "gain"), [(12, 40, 1.5), (12, 150, 2.2), (22, 150, 1.3), (30, 150, 1)])
def test_a_rate_holds_the_truth_19_times_in_20_and_is_worth_more_fights(own, fights, gain):
    studies = [duels(own, 12, seeds(study, 0, fights)) for study in range(300)]
    rates, truth = [one.rate(1) for one in studies], odds(own, 12)
    assert sum(rate.low <= truth <= rate.high for rate in rates) >= 0.93 * 300
    assert sum(rate.share for rate in rates) / 300 == pytest.approx(truth, abs=0.007)
    assert sum(one.worth(1) for one in studies) / 300 >= gain * fights
    assert [rate.count for rate in rates] == [one.winners.count(1) for one in studies]


@pytest.mark.parametrize("raised", [13, 20])
def test_a_change_holds_the_truth_19_times_in_20(raised):
    covered, truth = 0, odds(raised, 12) - odds(12, 12)
    for study in range(150):
        old, new, change = duels(12, 12, seeds(study, 0, 200)).change_to(duels(raised, 12, seeds(study, 0, 200)), 1)
        assert change.by == pytest.approx(new.share - old.share)
        covered += change.low <= truth <= change.high
    assert covered >= 0.92 * 150


def test_a_diff_that_stops_when_it_is_clear_still_holds_the_truth():
    covered, truth = 0, odds(16, 12) - odds(12, 12)
    for study in range(60):
        before, after = Results(), Results()
        while not before or (len(before) < 1600 and not is_clear(before, after, 0.05)):
            more = seeds(study, len(before), max(100, len(before) * 3 // 2))
            before.extend(duels(12, 12, more)), after.extend(duels(16, 12, more))
        change = before.change_to(after, 1)[2]
        covered += change.low <= truth <= change.high
    assert covered >= 0.9 * 60


@pytest.mark.parametrize(("bounds", "passes"), [((0.42, 0.58), True), ((0.57, 0.7), False)])
def test_a_balance_test_is_right_in_half_the_fights(bounds, passes):
    def verdict(study, has_luck):
        def play(numbers):
            found, plain = duels(12, 12, seeds(study, numbers.start, numbers.stop)), Results()
            for winner in found.winners:
                plain.append(winner, {})
            return found if has_luck else plain

        return fight_until_sure(play, {1: bounds}, 10_000)

    quick, slow = ([verdict(study, has_luck) for study in range(30)] for has_luck in (True, False))
    assert {bounds[0] <= one.rate(1).share <= bounds[1] for one in quick} == {passes}
    assert sum(map(len, quick)) < sum(map(len, slow)) / 2


def test_tuning_lands_within_three_points_in_half_the_fights():
    landed = covered = 0
    spent = [0] * 30
    for study in range(30):

        def play(place, count, study=study):
            spent[study] += count
            return duels(20, place + 5, seeds(study, spent[study] - count, spent[study]))

        measure = Measure(play, 1)
        place, _, reached = Search(60, 0.6, 0.03, measure.plainly, measure.near_the_target, measure.confirm).run()
        truth, rate = odds(20, place + 5), measure.confirmation.rate(1)
        landed += reached and abs(truth - 0.6) <= 0.03
        covered += rate.low <= truth <= rate.high
        assert rate.high - rate.low <= 0.062
    assert min(landed, covered) >= 27 and sum(spent) / 30 < 1200


BOOK = Bestiary.load(rules="plain", shipped=False)
BOOK = BOOK.under(BOOK.rules.extend(rules={"critical": False})).extend(
    {"creatures": {name: {"hp": hp, "dodge": 9, "damage": "1d8 blunt"} for name, hp in (("a", 9), ("b", 6))}}
)


def test_real_fights_give_the_known_rate_more_precisely_than_their_count():
    (rate,) = assert_balanced(parse_matchup("a v b", BOOK), a=(0.55, 0.75), distance=1).values()
    plain = simulate(parse_matchup("a v b", BOOK), rate.out_of, distance=1).wins["a"]
    assert rate.low <= odds(9, 6) <= rate.high and rate.high - rate.low < 0.8 * (plain.high - plain.low)
    assert rate.count == plain.count and plain.share == plain.count / plain.out_of


def test_weigh_is_as_precise_as_a_plain_count_in_fewer_fights():
    found = weigh(parse_matchup("a v b", BOOK), "a", 230, distance=1)
    scenes = [one.scene for one in variants(parse_matchup("a v b", BOOK), {"a.damage+": [0, 1]})]
    gain, plain = found.gains["a.damage"], compare_in_pairs(scenes, 230, distance=1).change("a", 0, 1)
    assert found.finished and found.fights < found.planned and gain.pairs < plain.pairs
    assert gain.is_real and gain.high - gain.low < 1.2 * (plain.high - plain.low)


def test_counting_luck_changes_no_fight():
    scene = parse_matchup("knight + mage v troll + fire imp", Bestiary.load())
    with Scheduler(seed=3) as scheduler:
        played = [scheduler.series.start(scene, number).run().winner for number in range(12)]
        (results,) = scheduler.results([scene], [range(12)])
    assert list(results.winners) == [1 + scene.sides.index(winner) for winner in played]


class Generous(Dice):
    def die(self, purpose, sides, cuts=None):
        return max(super().die(purpose, sides), super().die(purpose, sides))


def with_generous_dice(combat):
    combat.context.dice = Generous()
    combat.context.dice.seed(combat.seed)


def test_no_luck_is_taken_out_of_a_games_own_dice():
    with Scheduler(setup=with_generous_dice) as scheduler:
        (results,) = scheduler.results([parse_matchup("a v b", BOOK)], [range(80)])
    assert results.worth(1) == 80
