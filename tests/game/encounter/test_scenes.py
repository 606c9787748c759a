"""Each shipped scene shows what it is named for, in most fights."""

from functools import cache

import pytest

from scathe.game.encounter import Encounter, load_scene, scenarios
from scathe.systems.data.rulebook import BUILT_IN
from tests.game.encounter.stage import kinds

SEEDS = 30


@cache
def fights(name):
    scene = load_scene(name)
    played = [Encounter(scene, seed=seed, private=True, history=False) for seed in range(SEEDS)]
    for fight in played:
        fight.run()
    return played


def share(name, kind, within=999, **fields):
    def shows(entry):
        return (
            entry.turn < within
            and kinds([entry]) == [kind]
            and all(getattr(entry.event, key) == value for key, value in fields.items())
        )

    return sum(any(map(shows, fight.log)) for fight in fights(name)) / SEEDS


def test_the_opening_shows_all_six_components_within_six_turns():
    hits = [[e.event for e in fight.log if e.turn < 6 and kinds([e]) == ["Damaged"]] for fight in fights("opening")]
    for field in ("dealt", "absorbed"):
        assert sum(any(getattr(hit, field) for hit in some) for some in hits) > 0.8 * SEEDS
    moved = [{line.rule for hit in some for line in hit.lines if line.before != line.after} for some in hits]
    assert sum("resistance" in rules for rules in moved) > 0.8 * SEEDS
    assert share("opening", "Afflicted", 6, status="burning") > 0.7
    assert share("opening", "Damaged", 6, cause="burning") > 0.6
    assert share("opening", "Afflicted", 6, status="chilled") > 0.7
    assert share("opening", "Injured", 6) > 0.7


@pytest.mark.parametrize("name", ["opening", "duel", "ambush"])
def test_it_can_be_won_and_lost(name):
    assert {fight.outcome.winner for fight in fights(name)} == set(load_scene(name).sides)


@pytest.mark.parametrize(
    ("name", "kind", "fields"),
    [
        ("duel", "Pushed", {}),
        ("ambush", "Roused", {}),
        ("ambush", "Kindled", {}),
        ("corrosion", "Corroded", {"item": "plate armour"}),
        ("corrosion", "Repaired", {"target": 1, "source": 2}),
        ("flood", "Conducted", {}),
        ("boss", "Frozen", {}),
        ("rescue", "Revived", {"target": 3, "source": 1}),
    ],
)
def test_it_shows_what_it_is_named_for(name, kind, fields):
    assert share(name, kind, **fields) > 0.7


def test_the_battle_has_a_hundred_fighters_and_ends():
    fight = Encounter("battle", seed=1, private=True, history=False)
    assert [sum(one.side == side for one in fight.standing) for side in fight.sides] == [50, 50]
    assert fight.run().winner is not None


@pytest.mark.parametrize("rules", BUILT_IN)
def test_every_scene_runs_under_every_rulebook(rules):
    for name in scenarios():
        fight = Encounter(load_scene(name, rules=rules), seed=1, private=True, history=False)
        while fight.current and len(fight.log) < 300:
            fight.step()
        assert "Damaged" in kinds(fight.log)
