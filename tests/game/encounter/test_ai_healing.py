"""When the AI leaves off fighting to heal."""

import pytest

from scathe.game.encounter import Strike, Use
from tests.game.encounter.stage import staged

HEALER, FRIEND, ENEMY = 1, 2, 3


def choice(heals, friends_hp, map="eHF", lurks=0, **balm):
    tables = {"aids": {"balm": {"heals": heals, "magic": True, **balm}}}
    marks = {"H": {"changes": {"aids": ["balm"]}}, "F": {"hp_left": friends_hp}}
    enemy = {"lurks": lurks, "changes": {"hp": 400, "damage": "10 slashing"}}
    return staged(map, rules="plain", tables=tables, **marks, e=enemy).suggest(HEALER)


@pytest.mark.parametrize(
    ("heals", "friends_hp", "expected"),
    [(10, 60, Use(FRIEND, "balm")), (3, 60, Strike(ENEMY, "blow")), (10, 170, Strike(ENEMY, "blow"))],
)
def test_it_heals_a_friend_who_needs_it_if_that_does_more_than_a_blow(heals, friends_hp, expected):
    assert choice(heals, friends_hp) == expected


def test_it_keeps_its_last_heal_until_little_of_it_would_be_wasted():
    assert choice(200, 120) == Use(FRIEND, "balm")
    assert choice(200, 120, uses=1) == Strike(ENEMY, "blow")
    assert choice(200, 60, uses=1) == Use(FRIEND, "balm")


def test_even_a_poor_heal_comes_before_waking_a_lurker():
    assert choice(1, 60, "e...HF", lurks=1) == Use(FRIEND, "balm")
