"""Editing, time, rules and the win rate."""

import pygame
import pytest

from scathe import Triggered
from scathe.game.arena.input.fields import choose_field
from scathe.game.encounter import Encounter, present_scene
from scathe.game.lab import simulate


def events(fight):
    return [entry.plain(explained=True) for entry in fight.log]


def test_spawn_clone_move_and_remove_by_mouse(play):
    player = play("knight v goblin")
    player.click("Edit", "As goblin", "Knight", "Spawn...", "Troll", (3, 2), "Clone", 3, "Move", 3, (5, 6), "Remove", 2)
    assert [(one.kind, one.side) for one in player.fight.fighters] == [("knight", "knight"), *[("troll", "knight")] * 2]
    assert player.fight.fighter(3).at == (5, 6)


def test_spawn_and_paint_by_keyboard(play):
    player = play("knight v goblin")
    x, y = player.fight.fighter(1).at
    player.press("e", "w")
    player.choose("Crate")
    player.press("up", "enter", "4", "right", "enter")
    assert player.fight.at((x, y - 1)).kind == "crate"
    assert player.fight.grid.terrain((x + 1, y - 1)) == "oil"


def test_dragging_paints_every_cell_that_it_crosses(play):
    player = play("knight v goblin")
    player.click("Edit", "Water")
    player.send(pygame.MOUSEBUTTONDOWN, pos=player.spot((2, 2)), button=1)
    player.hover((2, 2), held=True)
    player.hover((6, 2), held=True)
    player.send(pygame.MOUSEBUTTONUP, pos=player.spot((6, 2)), button=1)
    player.hover((7, 2))
    assert player.fight.grid.rows[2].startswith("#.~~~~~.")
    assert len(player.commands) == 5


def test_changing_side_weapon_armour_and_hit_points(play):
    player = play("knight v 2 goblins")
    player.click("Edit", 2, "Side...", "Knight", 2, "Weapon...", "Axe", 2, "Armour...", "Plate")
    player.click(2, "Hit points...", "Type a number...")
    player.type("lots")
    assert "Hit points are a number" in player.screen
    player.press(*["backspace"] * 4)
    player.type("77")
    look = player.fight.look(2)
    assert (look.side, look.armour, look.hp, player.fight.creature(2).weapon.name) == ("knight", 5, 77, "axe")


def test_taking_control_of_anyone_and_leaving_all_to_the_ai(play):
    player = play("knight v goblin")
    player.press("g")
    player.click(2, button=3)
    player.click("Take control")
    player.await_go()
    assert player.fight.current.id == 2
    player.press("a")
    player.await_go()
    assert player.arena.over


def test_pause_step_and_speed(play):
    player = play("5 knights v 5 trolls", auto=True)
    player.press("p")
    player.wait(5)
    assert len(player.fight.history) == 1
    player.press(".")
    player.click("Step")
    assert len(player.fight.history) == 3
    player.press("p")
    player.wait(3)
    slow = len(player.fight.history) - 3
    player.press("+", "+")
    player.wait(3)
    assert len(player.fight.history) - 3 - slow > 2 * slow > 0


def test_undo_any_number_of_turns_and_the_same_action_gives_the_same_result(play):
    player = play("knight(hp=500) v troll(hp=500)")

    def fight_on():
        for _ in range(6):
            player.await_go()
            player.click(2)
        player.await_go()
        return events(player.fight), player.screen

    first = fight_on()
    player.press(*"uuuuuu")
    assert not player.commands
    assert "hit" not in " ".join(player.said)
    assert fight_on() == first


def test_undo_pauses_an_ai_fight(play):
    player = play(auto=True)
    player.wait(4)
    steps = len(player.fight.history)
    player.click("Undo")
    player.wait(4)
    assert len(player.fight.history) == steps - 1


def test_switching_rulebook_and_toggling_a_rule_outlast_a_restart(play):
    player = play()
    player.click("Rules", "Elemental", "Rules", "Toggle single rules...", "Ignite")
    player.press("esc", "n")
    player.choose("With the same seed, 1")
    assert (player.fight.rules.name, player.fight.rules.on.ignite, player.fight.seed) == ("elemental", False, 1)
    assert "rules: elemental (changed)" in player.screen


def test_every_rule_has_a_hint(play):
    player = play()
    player.click("Rules", "Toggle single rules...")
    assert all(item.about for item in player.arena.dialog.items)


def test_restart_can_keep_the_set_up_and_quitting_then_still_asks(play):
    player = play("knight v goblin")
    player.click("Edit", "Clone", 2, "Edit", "Auto")
    player.await_go()
    player.click("Fight again", "From this set-up")
    assert len(player.fight.standing) == 3
    player.send(pygame.QUIT)
    assert player.arena.running
    assert "1 edit is not saved" in player.screen
    player.send(pygame.QUIT)
    assert not player.arena.running


def test_one_key_runs_the_set_up_1000_times_while_the_window_answers(play):
    player = play("goblin(hp=3) v goblin(hp=2)")
    scene = present_scene(player.fight)
    player.press("m", "h")
    assert player.arena.win_rates.running
    assert "Keys" in player.screen
    player.press("esc")
    player.await_win_rates()
    assert "Wins in 1,000 fights" in player.screen
    assert all(str(rate) in player.screen for rate in simulate(scene, 1000, seed=1).wins.values())
    assert not player.flaws()


@pytest.mark.parametrize("scene", ["opening", "ambush", "flood"])
def test_a_fight_watched_in_the_window_equals_the_headless_one(play, scene):
    player = play(scene, seed=5, auto=True)
    player.press("+", "+", "+")
    while not player.arena.over:
        player.press("p", "tab", "p")
        player.window.frame(0.1)
    headless = Encounter(scene, seed=5, private=True)
    headless.run()
    assert events(player.fight) == events(headless)
    player.wait(1)
    assert player.arena.animator.looks == {id: headless.look(id) for id in player.arena.animator.looks}


def set_field(player, name, text):
    player.click(2, "Any field...")
    assert not player.flaws()
    player.click(name)
    player.press("delete")
    player.type(text)


def test_any_field_can_be_typed_and_cleared(play):
    player = play("knight v goblin")
    player.click("Edit")
    for name, text in {"dodge": "17", "traits": "undead + hero", "resistance": "fire=50, Cold = 25"}.items():
        set_field(player, name, text)
    fight = player.fight
    assert (fight.creature(2).entry.dodge, fight.creature(2).entry.traits) == (17, ("undead", "hero"))
    assert fight.combat.resistance(fight.entity(2), "fire") == 50
    set_field(player, "resistance", "cold=10")
    set_field(player, "dodge", "")
    assert [fight.combat.resistance(fight.entity(2), name) for name in ("fire", "cold")] == [0, 10]
    assert fight.creature(2).entry.dodge == 10
    set_field(player, "dodge", "lots")
    assert "dodge" in player.arena.dialog.error and len(player.commands) == 5


@pytest.mark.parametrize("kind", ["knight", "dragon", "smith", "rust ooze"])
def test_every_field_takes_back_the_text_that_it_shows(play, kind):
    player = play(f"goblin v {kind}")
    before = player.fight.creature(2).entry
    choose_field(player.arena, 2)
    for item in player.arena.dialog.items:
        item.callback()
        player.arena.dialog.accept(player.arena.dialog.text)
    assert player.fight.creature(2).components() == player.fight.scene.creatures[1].components()
    assert player.fight.creature(2).entry.about == before.about
    assert player.fight.creature(2).entry.parts == before.parts


def test_a_status_is_given_taken_and_undone(play):
    player = play("knight v goblin")
    player.click("Edit", 2, "Statuses...")
    labels = [item.label for item in player.arena.dialog.items]
    assert {"Burning", "Chilled", "Bleeding", "Asleep"} <= set(labels)
    player.press("esc")
    for label in labels:
        player.click(2, "Statuses...", label)
        assert label.lower() in player.fight.look(2).statuses, player.arena.notice
        player.click(2, "Statuses...", label)
        assert not player.fight.look(2).statuses
    player.press("u")
    assert player.fight.look(2).statuses == (labels[-1].lower(),)


def test_a_trigger_that_fires_adds_no_line_to_the_log(play):
    player = play("orc v troll", auto=True)
    player.press("+", "+", "+")
    while not player.arena.over:
        player.window.frame(0.1)
    player.wait(5)
    assert any(isinstance(entry.event, Triggered) for entry in player.fight.log)
    lines = [line.text for line in player.arena.log.lines]
    assert any("healed" in line or "regenerat" in line for line in lines)
    assert not any("triggered" in line for line in lines) and not player.flaws()
