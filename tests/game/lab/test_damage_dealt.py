"""Damage dealt is what a side does to its enemies."""

import pytest

from scathe import Bestiary
from scathe.game.encounter import load_scene
from scathe.game.lab import grid, simulate
from scathe.game.lab.measures import FRIENDLY_FIRE, measures

DATA = """
statuses.wasting = { triggers = [{ when = "struck", damage = "3 magic" }] }

[weapons]
kicker = { damage = "10 magic", effects = [{ damage = "1 magic", to = "self" }] }
quake = { damage = "10 magic", area = "burst 9", range = 9 }

[creatures]
gunner = { hp = 100, weapon = "kicker" }
shaker = { hp = 100, weapon = "quake" }
post = { hp = 30, damage = "0 magic" }
"""


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "data.toml").write_text(DATA)
    return path


def test_recoil_is_not_damage_dealt(data):
    report = simulate(load_scene("gunner v post", rules="action", data=[data]), 2)
    side = report.sides["gunner"]
    assert (side.dealt, side.friendly_fire, side.taken) == ({"magic": 30}, 3, 3)
    assert [(one.by, one.damage) for one in report.sources] == [("kicker", 30)]
    assert measures([report])[FRIENDLY_FIRE] == {"gunner": [3]}


def test_a_blast_counts_only_the_enemies_that_it_catches(data):
    side = simulate(load_scene("shaker v 9 posts(hp=10)", rules="action", data=[data]), 2).sides["shaker"]
    assert (side.dealt, side.attacks, side.damage_per_hit, side.friendly_fire) == ({"magic": 90}, 9, 10, 10)


def test_a_grid_does_not_credit_a_weapon_with_what_its_target_does_to_itself(data):
    found = grid("gunner", ["kicker"], ["post(abilities=wasting)"], bestiary=Bestiary.load(data, rules="action"))
    assert found.cells["kicker"]["post(abilities=wasting)"].damage.mean == 10
