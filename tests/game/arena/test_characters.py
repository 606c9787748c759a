"""Attributes, items, costs and formulas, as the window shows them."""

import pytest
import tomli_w

from scathe.game.arena.fight.facts import facts
from scathe.game.arena.input.fields import choose_field
from tests.game.encounter.random_data import data_file, with_characters

DATA = """
[attributes]
level = 1
mana = 0
max_mana = "{level * 3}"
[spells]
spark = { damage = "{level}d4 fire", cost = { mana = 3 }, range = "{level + 1}" }
[items]
wand = { slot = "ring", actions = ["spark"], attributes = { level = 1 } }
[creatures.witch]
hp = 30
dodge = "{10 + level}"
attributes = { mana = 4 }
equipment = ["wand"]
[creatures.post]
hp = 50
speed = 10
damage = "0 blunt"
"""


def rows(player):
    return [row.cells for row in facts(player.fight, 1)]


def described(player, name):
    return next(text.removeprefix(f"{name}: ") for _, text in rows(player) if text.startswith(f"{name}: "))


def test_the_inspector_shows_attributes_and_equipment_and_a_button_its_cost(staged):
    player = staged("P..x", extra=DATA, P="witch", x="post")
    assert {("Stats", "level 2, mana 4/6"), ("Defence", "dodge 12, guard 0, save +0")} <= set(rows(player))
    assert described(player, "wand (ring)") == player.fight.combat.describe("wand", player.fight.entity(1))
    assert all(words in described(player, "spark") for words in ("2d4 fire", "3 cells", "3 mana"))
    assert "3 mana" in [one.text for one in player.canvas.written]
    player.click("Spark", 2)
    player.await_go()
    assert ("Stats", "level 2, mana 1/6") in rows(player) and not player.flaws()
    player.click("Spark")
    assert "3 mana" in player.arena.notice[0]


def test_the_editor_changes_attributes_and_equipment(staged):
    player = staged("P..x", extra=DATA, P="witch", x="post")
    for field, text in (("attributes", "max_mana=9, mana=2"), ("equipment", "wand+axe")):
        choose_field(player.arena, 1)
        player.choose(field)
        player.type(text)
    assert ("Stats", "level 2, mana 2/9") in rows(player)
    assert described(player, "wand (ring)") and "slashing" in described(player, "axe (hand)")


@pytest.mark.parametrize("seed", range(3))
def test_the_window_shows_fighters_with_random_formulas(play, seed, tmp_path):
    (data := tmp_path / "data.toml").write_text(tomli_w.dumps(with_characters(data_file(seed), seed)), encoding="utf-8")
    player = play("newt + moth v crab + wisp", data=[data], seed=seed)
    player.patient = False
    player.await_go()
    for fighter in player.fight.fighters:
        player.hover(fighter.id)
        player.press("i")
        assert fighter.name in player.screen.lower()
        player.press("esc", "k", "esc")
    player.press("q", *"123456", "esc", "e", "esc")
    player.wait(1)
