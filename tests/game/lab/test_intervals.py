"""Each interval and each rule for stopping, against cases whose answers are known."""

import random
from math import comb, exp

import pytest

from scathe.game.lab import Change, Mean
from scathe.game.lab.balanced import fight_until_sure
from scathe.game.lab.costs import Shares
from scathe.game.lab.differences import is_clear
from scathe.game.lab.results import Results
from scathe.game.lab.tuning import Search
from scathe.game.lab.weapon_grid import pace_of, trials_wanted


@pytest.mark.parametrize(("gain", "loss"), [(0.02, 0), (0.1, 0.02), (0.25, 0.25), (0.6, 0.1)])
def test_a_paired_interval_holds_the_true_change_19_times_in_20(gain, loss):
    pairs, covered = 100, 0
    for up in range(pairs + 1):
        for down in range(pairs + 1 - up):
            change = Change.of(up, down, pairs)
            if change.low <= gain - loss <= change.high:
                ways = comb(pairs, up) * comb(pairs - up, down)
                covered += ways * gain**up * loss**down * (1 - gain - loss) ** (pairs - up - down)
    assert covered > 0.94


@pytest.mark.parametrize(("chance", "hits"), [(0.95, 1), (0.6, 1), (0.7, 4)])
def test_a_grid_cell_holds_the_true_pace_19_times_in_20(chance, hits):
    rng, covered = random.Random(1), [0, 0]

    def trial():
        turns = landed = 0
        while landed < hits:
            turns, landed = turns + 1, landed + (rng.random() < chance)
        return 5 * hits, turns, turns

    for _ in range(400):
        trials = []
        while (wanted := trials_wanted(trials, 0.1)) > len(trials):
            trials += [trial() for _ in range(wanted - len(trials))]
        pace = pace_of(trials)
        assert max(pace.turns.spread, pace.damage.spread) <= 0.1
        covered[0] += pace.turns.low <= hits / chance <= pace.turns.high
        covered[1] += pace.damage.low <= 5 * chance <= pace.damage.high
    assert min(covered) >= 0.92 * 400


@pytest.mark.parametrize(("chance", "most", "wins"), [(1, 1, 5), (0.6, 0.5, 40), (0.05, 0.4, 40), (0.3, 0.8, 300)])
def test_the_cost_of_a_win_holds_the_true_share_19_times_in_20(chance, most, wins):
    rng, costs = random.Random(1), Shares()
    for study in range(300):
        for _ in range(wins):
            costs.count(study, rng.uniform(0, most) * (rng.random() < chance), 1)
    assert sum(mean.low <= chance * most / 2 <= mean.high for mean in map(costs.mean, range(300))) >= 0.92 * 300


def test_nothing_at_all_has_no_spread():
    assert Mean.of([0, 0, 0], [1, 2, 3]) == Mean(0, 0, 0)


def searched(curve, places, target, seed):
    rng, spent = random.Random(seed), []

    def fight(place, count):
        spent.append(count)
        chance = curve(place)
        return sum(rng.random() < chance for _ in range(count))

    return *Search(places, target, 0.03, fight).run(), sum(spent)


def falling(middle, width):
    return lambda place: 1 / (1 + exp(min(50, (place - middle) / width)))


@pytest.mark.parametrize(
    ("curve", "places", "target"),
    [
        (falling(35, 12), 381, 0.6),
        (falling(300, 40), 351, 0.9),
        (lambda place: 1 - falling(700, 150)(place), 10**7, 0.5),
        (lambda place: (0.97, 0.85, 0.61, 0.3, 0.1)[place], 5, 0.6),
    ],
)
def test_tuning_lands_within_three_points_in_under_4000_fights(curve, places, target):
    runs = [searched(curve, places, target, seed) for seed in range(100)]
    assert sum(reached and abs(curve(place) - target) <= 0.03 for place, _, reached, _ in runs) >= 90
    assert sum(wins.low <= curve(place) <= wins.high for place, wins, _, _ in runs) >= 90
    assert max(spent for *_, spent in runs) <= 4000


@pytest.mark.parametrize(
    ("curve", "nearest"), [(lambda place: 0.1 + place / 20, 4), (lambda place: (1, 0.95, 0.5, 0.2, 0)[place], 2)]
)
def test_tuning_knows_a_target_that_is_out_of_range_or_jumped_over(curve, nearest):
    runs = [searched(curve, 5, 0.6, seed) for seed in range(30)]
    assert {(place, reached) for place, _, reached, _ in runs} == {(nearest, False)}


def results(winners):
    found = Results()
    for winner in winners:
        found.append(winner, {})
    return found


@pytest.mark.parametrize(("chance", "passes", "most"), [(0.5, True, 2500), (0.58, False, 4000), (0.9, False, 51)])
def test_a_balance_test_stops_early_and_is_right(chance, passes, most):
    rng = random.Random(1)
    runs = [
        fight_until_sure(lambda some: results(rng.random() < chance for _ in some), {1: (0.45, 0.55)}, 10_000)
        for _ in range(100)
    ]
    assert {0.45 <= run.rate(1).share <= 0.55 for run in runs} == {passes}
    assert sum(map(len, runs)) / 100 < most


@pytest.mark.parametrize(("gain", "loss"), [(0.2, 0.2), (0.2, 0.1), (0.04, 0.01)])
def test_a_diff_that_stops_when_it_is_clear_still_holds_the_true_change(gain, loss):
    rng, covered = random.Random(1), 0
    for _ in range(150):
        before, after = Results(), Results()
        while len(before) < 1600 and not (before and is_clear(before, after, 0.05)):
            for old, new in rng.choices([(2, 1), (1, 2), (1, 1)], [gain, loss, 1 - gain - loss], k=len(before) or 100):
                before.append(old, {}), after.append(new, {})
        change = before.change_to(after, 1)[2]
        covered += change.low <= gain - loss <= change.high
    assert covered >= 0.9 * 150
