from collections import Counter

import pytest

from scathe import Bestiary, ScatheError
from scathe.game.lab import round_robin, scheduler


def test_every_creature_meets_every_other_and_the_best_comes_first():
    league = round_robin(fights=11, names=["goblins", "Frost Giant", "orc"])
    assert list(league.standings) == ["frost giant", "orc", "goblin"] and league.fights == league.planned == 33
    for name, standing in league.standings.items():
        assert standing.wins.out_of == 22
        for other, wins in standing.beats.items():
            assert wins.count + league.standings[other].beats[name].count + standing.draws_with[other].count == 11


def test_each_pair_fights_from_both_ends_and_no_seed_is_used_twice(monkeypatch):
    first, seeds, start = Counter(), [], scheduler.Series.start

    def watched(series, scene, number):
        first[scene.sides] += 1
        seeds.append(series.seed_of(number))
        return start(series, scene, number)

    monkeypatch.setattr(scheduler.Series, "start", watched)
    round_robin(fights=6, names=["goblin", "orc", "spider"])
    assert list(first.values()) == [3] * 6 and len(set(seeds)) == 18


def test_a_users_bestiary_with_odd_names_and_a_pair_that_cannot_win():
    harmless = {"hp": 3, "damage": "0 dark"}
    creatures = {"salt v pepper": harmless, "3 (odd)": harmless, "box": {"traits": ["object"]}}
    league = round_robin(Bestiary.load(shipped=False).extend({"creatures": creatures}), 2)
    assert {name: standing.draws.share for name, standing in league.standings.items()} == {
        "salt v pepper": 1,
        "3 (odd)": 1,
    }


@pytest.mark.parametrize(
    ("names", "message"), [(["orc"], "from 2 to"), (["orc", "crate"], "an object"), (["orc", "trol"], "'troll'")]
)
def test_bad_entrants_are_refused(names, message):
    with pytest.raises(ScatheError, match=message):
        round_robin(names=names)
