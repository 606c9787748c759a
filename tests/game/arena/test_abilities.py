"""Statuses of a user's own, areas, routines, cooldowns and goals, as the window shows and plays them."""

import os
from pathlib import Path

import pytest

from scathe import Abilities, Immune
from scathe.game.arena.fight.attacks import chance
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, FLAME, GOLD, ICE
from scathe.game.encounter import Move, Strike
from scathe.systems.data.rulebook import BUILT_IN
from tests.game.arena.test_forecasts import colours_at, forecast, true_odds

DATA = """
[statuses]
blessed = { turns = 9, to_hit = 2, absorbs = 6 }
hexed = { turns = 9, stacks = 4, to_hit = -1 }
waning = { turns = 1, stacks = 3, fades = true, to_hit = -1 }
webbed = { forever = true, rooted = true }
[weapons]
fist = { damage = "3 blunt" }
foot = { damage = "4 blunt" }
puff = { damage = "2d6 cold check 12", area = "cone 2", recharge = 6 }
[spells]
boom = { damage = "2d6 magic check 12", area = "burst 1", range = 4, cooldown = 2 }
zap = { damage = "12 lightning", area = "burst 1", range = 4 }
bless = { effects = [{ status = "blessed" }], aims_at = "friend" }
hide = { effects = [{ status = "blessed" }], aims_at = "self" }
hex = { effects = [{ status = "hexed", stacks = 2 }] }
[creatures.witch]
hp = 40
weapon = "fist"
spells = ["boom", "bless", "hide", "hex", "zap"]
[creatures.monk]
hp = 40
routine = ["fist", "foot"]
[creatures.post]
hp = 50
speed = 10
damage = "0 blunt"
"""
POST = "post;lurks = 1"


@pytest.fixture
def stage(staged):
    def with_data(*rows, rules="roguelike", extra="", **marks):
        player = staged(*rows, extra=DATA + extra, **marks)
        player.arena.play(player.arena.live.switch_rules(rules))
        player.wait(1)
        return player

    return with_data


def floating(player):
    return [visual.text for visual in player.arena.animator.visuals if visual.text]


def test_a_status_spell_gives_its_status_and_no_damage_and_its_stacks_show(stage):
    player = stage("P..x", P="witch", x=POST)
    player.click("Hex")
    player.hover(2)
    assert "hexed 100%" in player.screen and "loses" not in player.screen
    unmarked = colours_at(player, (3, 0))
    player.click(2)
    assert floating(player) == ["hex", "hexed ×2"] and "You hit the post." in player.said
    player.await_go()
    assert "hexed ×2 (" in player.screen and colours_at(player, (3, 0)) != unmarked
    player.press("i")
    assert "Stacks up to 4 times." in player.screen


def test_abilities_and_immunities_show_with_what_they_do_to_you(stage):
    player = stage("Px", P="witch", x=POST + ';changes = { abilities = ["thorny"], immune = ["hexed"] }')
    player.click(2, button=3)
    assert "hit 100%, mean 3.0, you lose 2" in player.screen and "hit 100%, no damage" in player.screen
    player.press("esc")
    assert "Abilities thorny" in player.screen and "Immune hexed" in player.screen


def test_life_steal_and_a_fading_stack_float_over_the_map(stage):
    player = stage("Px", P='witch;hp_left = 9;changes = { abilities = ["vampiric"], damage = "8 blunt" }', x=POST)
    player.hover(2)
    assert "you gain 4" in player.screen
    player.fight.combat.afflict(player.fight.entity(1), "waning", stacks=3)
    player.click(2)
    assert {"+4", "waning ×2"} <= {*floating(player)}


def test_a_status_of_your_own_reloads_and_outlives_a_change_of_rulebook(stage):
    player = stage("Px", P="witch", x=POST + ";statuses = { hexed = 9 }")
    path = Path("staged.toml")
    path.write_text(path.read_text().replace("stacks = 4, to_hit = -1", "stacks = 4, speed = -7"))
    os.utime(path, (1, 1))
    player.wait(1)
    for rules in BUILT_IN:
        player.press("b")
        player.choose(rules.capitalize())
        assert f"rules: {rules}" in player.screen and "(changed)" not in player.screen
    player.hover(2)
    player.press("i")
    assert "hexed: For 9 turns, is 7% slower. Stacks up to 4 times." in player.screen


def test_the_editor_gives_and_takes_stacks_abilities_immunities_and_routines(stage):
    player = stage("Px", P="witch", x=POST)
    player.press("e")

    def change(*labels):
        player.click(2)
        player.choose(*labels)

    change("Statuses...", "Hexed")
    change("Statuses...", "Hexed +1")
    change("Abilities...", "Thorny")
    change("Immunities...", "Asleep")
    change("Any field...", "routine")
    player.type("fist+foot | foot+foot")
    change("Any field...", "saves")
    player.type("dex=3")
    fight = player.fight
    assert fight.look(2).stacks == (("hexed", 2),)
    assert (fight.get(2, Abilities), fight.get(2, Immune)) == (Abilities("thorny"), Immune("asleep"))
    assert fight.creature(2).entry.routines == (("fist", "foot"), ("foot", "foot"))
    assert "dex save +3" in player.screen
    change("Statuses...", "Hexed")
    change("Abilities...", "Thorny")
    assert not fight.look(2).statuses and not fight.get(2, Abilities)


def test_decimals_read_as_written(stage):
    player = stage("Px", rules="action", P="witch", x=POST + ";changes = { hp = 7, armour = 10 }")
    player.hover(2)
    assert "loses 2.7 (exact)" in player.screen and "mean 2.7" in player.screen
    player.click(2)
    assert "-2.7" in floating(player)
    player.await_go()
    assert "4.3/7" in player.screen
    player.click(2)
    player.await_go()
    player.click(2)
    player.await_go()
    assert "8.1 blunt" in player.screen and not player.flaws()


def test_an_area_is_drawn_with_each_victims_exact_odds_and_cast_at_a_cell(stage):
    player = stage("P.x.F.y", P="witch", x=POST + ";changes = { save = 5 }", F=POST, y=POST)
    player.click("Boom")
    player.hover((3, 0))
    fight, strike = player.fight, Strike(arm="boom", at=(3, 0))
    foe, friend = fight.at((2, 0)), fight.at((4, 0))
    weapon = fight.creature(1).actions["boom"].weapon
    assert {one.id: one.odds for one in forecast(fight, 1, strike)} == {
        one.id: fight.combat.odds(fight.entity(one.id), weapon, source=fight.entity(1)) for one in (foe, friend)
    }
    assert f"This can hurt {friend.name}!" in player.screen and "Boom hits 2" in player.screen
    assert BAD in colours_at(player, (4, 0)) and GOLD in colours_at(player, (3, 0)) and not player.flaws()
    player.click((5, 0))
    assert not player.commands[1:] and "out of reach" in player.screen
    player.click((3, 0))
    assert player.commands[1:] == [strike]
    (wave,) = (visual for visual in player.arena.animator.visuals if visual.kind == "area")
    assert {*wave.cells} == {(2, 0), (3, 0), (4, 0)}


def test_an_area_is_readied_for_one_use_and_then_shows_its_cooldown(stage):
    player = stage("P...x", P="witch", x=POST)
    player.press("2", "esc")
    player.click((1, 0))
    player.await_go()
    player.press("2", "enter")
    assert player.commands[1:] == [Move((1, 0)), Strike(arm="boom", at=(4, 0))]
    player.await_go()
    player.hover(1)
    assert "wait 2" in player.screen and "Not ready boom waits 2 more turns" in player.screen
    player.press("2")
    assert player.arena.notice[0] == "Boom waits 2 more turns."


def test_an_area_that_spreads_further_counts_every_hit_on_each_victim(stage):
    wet = POST + ';on = "water"'
    player = stage("P..xy~z", rules="standard", P="witch", x=wet, y=wet, z=wet)
    victims = forecast(player.fight, 1, Strike(arm="zap", at=(3, 0)))
    player.fight.do(Strike(arm="zap", at=(3, 0)))
    assert {one.id: one.odds.hp_lost for one in victims} == {id: {8: 1} for id in (2, 3, 4)}
    assert [player.fight.look(id).hp for id in (2, 3, 4)] == [42] * 3


def test_a_routine_is_a_row_with_the_odds_of_all_its_attacks(stage):
    player = stage("Px", rules="plain", P="monk", x=POST)
    player.click(2, button=3)
    first, second = (true_odds(player, 1, 2, arm) for arm in ("fist", "foot"))
    hit = chance(1 - (1 - first.hit) * (1 - second.hit))
    assert f"hit {hit}, mean {float(first.mean + second.mean):.1f}" in player.screen
    player.choose("Attack with fist + foot")
    assert player.commands[-1] == Strike(2, "fist", routine=1)


def test_spells_for_friends_and_oneself_are_offered_only_on_them(stage):
    player = stage("PF..x", P="witch", F=POST, x=POST)
    offered = {}
    for cell in (0, 0), (1, 0), (4, 0):
        player.click(cell, button=3)
        offered[cell[0]] = [item.label for item in player.arena.dialog.items if item.label in ("Bless", "Hide")]
        player.press("esc")
    assert offered == {0: ["Bless", "Hide"], 1: ["Bless"], 4: []}
    player.click("Bless", (1, 0))
    player.await_go()
    player.click("Hide")
    player.await_go()
    assert [command.arm for command in player.commands[1:]] == ["bless", "hide"]
    assert "Health 40/40 +6" in player.screen and ICE in colours_at(player, (1, 0))


def test_an_enemys_reach_counts_its_burst_its_cooldowns_and_its_roots(stage):
    witch = 'witch;statuses = { webbed = 99 };changes = { speed = 10, spells = ["boom"] }'
    player = stage("P......x", P="monk", x=witch)
    player.hover(2)
    assert Preview.of(player.arena).reach(player.fight.fighter(2)) == {(x, 0): False for x in range(2, 7)}
    player.hover((2, 0))
    assert "Witch: boom" in player.screen
    player.hover((1, 0))
    assert "No one could hit you there" in player.screen
    player = stage("P......x", P="monk", x=witch + ";waiting = { boom = 20 }")
    player.hover(2)
    assert Preview.of(player.arena).reach(player.fight.fighter(2)) == {(6, 0): False}


def test_a_breath_that_may_recharge_is_still_a_threat_and_an_intent_shows_its_area(stage, monkeypatch):
    post = 'post;changes = { sidearms = ["puff"] }'
    player = stage("...", "P.x", "...", P="monk", x=post)
    assert FLAME not in colours_at(player, (0, 0))
    monkeypatch.setattr(player.fight, "suggest", lambda id: Strike(arm="puff", at=(0, 1)))
    player.press("q")
    assert FLAME in colours_at(player, (0, 0))
    player = stage("P.x", P="monk", x=post + ";waiting = { puff = 0 }")
    player.hover(2)
    assert "puff on you, if it recharges" in player.screen


def test_goals_are_shown_and_marked_and_the_end_names_the_one_that_decided(stage):
    goals = '[[goals]]\nside = "us"\nreach = [2, 0]\n[[goals]]\nside = "them"\nsurvive = 5\n'
    player = stage("P.....x", P="monk", x=POST, extra=goals)
    assert "Reach the cell at 2, 0" in player.screen and "Last 5 turns (them): 5 to go" in player.screen
    assert GOLD in colours_at(player, (2, 0)) and not player.flaws()
    player.click((2, 0))
    player.await_go()
    assert "You win" in player.screen and "Goal met: Reach the cell at 2, 0." in player.screen


def test_the_log_folds_repeats_and_is_told_again_after_an_undo(stage):
    player = stage("Px", P='monk;changes = { routine = ["fist", "fist"] }', x="post")
    before = list(player.arena.log.lines)
    player.click(2)
    told = player.arena.log.lines[len(before) :]
    assert len(told) == 1 and told[0].text.startswith("You hit the post for 3 blunt") and "2" in told[0].text
    player.press("u")
    assert player.arena.log.lines == before
