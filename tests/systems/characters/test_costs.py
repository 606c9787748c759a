"""What an action's formulas see of the attribute that it spends."""

import pytest

from scathe import ScatheError


def test_every_target_of_an_area_meets_the_value_from_before_the_cost(dungeon):
    nova = {"damage": "{mana + other.level} cold", "area": "burst 2", "cost": {"mana": "{mana}"}}
    game = dungeon(spells={"nova": nova})
    witch, rat, ogre = game.character(mana=5, knows=["nova"]), game.character(), game.character(level=3)
    assert [hit.dealt for hit in game.use(witch, "nova", rat, ogre).hits] == [6, 8]
    assert game.attribute(witch, "mana") == 0


def test_healing_is_worked_out_before_the_cost(dungeon):
    game = dungeon(aids={"channel": {"heals": "{mana * 2}", "cost": {"mana": "{mana}"}}})
    monk = game.character(hp=1, of=30, mana=5, knows=["channel"])
    assert game.use(monk, "channel").healed == 10


def test_one_who_pays_in_hit_points_and_is_caught_in_the_area_loses_both(dungeon):
    game = dungeon(spells={"burst": {"damage": "3 fire", "area": "burst 1", "cost": {"hp": 2}}})
    rat, witch = game.character(), game.character(knows=["burst"])
    game.use(witch, "burst", rat, witch, rat)
    assert (game.health(rat), game.health(witch)) == ((24, 30), (25, 30))


def test_an_area_with_a_missing_target_is_refused_before_any_die(dungeon):
    game = dungeon(spells={"burst": {"damage": "1d6 fire", "area": "burst 1"}})
    with pytest.raises(ScatheError, match="no entity 99"):
        game.use(game.character(knows=["burst"]), "burst", game.character(), 99)
