"""Saving, opening, reloading and the command line."""

import os
from pathlib import Path

import pygame
import pytest

from scathe.game.cli import main
from scathe.game.encounter import load_scene, scenarios


def rewrite(path, text):
    stamp = os.stat(path).st_mtime_ns + 10**9
    Path(path).write_text(text, encoding="utf-8")
    os.utime(path, ns=(stamp, stamp))


def test_a_saved_scene_is_accepted_by_arena_fight_and_sim(play):
    player = play("knight v goblin")
    player.click("Edit", "Oil", (4, 2), "Clone", 2, "File", "Save the scene...")
    player.type("scène")
    scene = load_scene("scène.toml")
    assert (len(scene.placements), scene.grid.terrain((4, 2))) == (3, "oil")
    player.send(pygame.QUIT)
    assert not player.arena.running
    for command in (["fight"], ["sim", "-n", "3", "--jobs", "1"], ["arena", "--frames", "1"]):
        assert main([*command, "scène.toml"]) == 0


def test_nothing_is_overwritten_without_a_yes(play):
    Path("scene-1.toml").write_text("mine")
    player = play()
    player.click("File", "Save the scene...")
    assert player.arena.dialog.text == "scene-2.toml"
    player.type("scene-1")
    player.press("enter", "n", "enter", "ctrl+q")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("scene-1.toml", "mine")]
    player.click("File", "Save the scene...")
    player.type("scene-1")
    player.click("Replace it")
    assert load_scene("scene-1.toml").placements


def test_a_file_that_cannot_be_written_or_read_says_so(play):
    player = play()
    player.click("File", "Save the fight...")
    player.type("nowhere/fight")
    assert "cannot be written" in player.screen
    Path("cut.json").write_text("{")
    player.send(pygame.DROPFILE, file="cut.json")
    assert "cut.json" in player.screen
    assert player.fight.scene.name == scenarios()["opening"][0]


def test_a_resumed_fight_has_the_same_log_and_future(play):
    player = play(auto=True)
    player.wait(8)
    player.click("File", "Save the fight...", "OK")
    so_far = player.said
    player.await_go()
    whole = player.said
    player.click("File", "Open...", "fight-1.json", "Resume it")
    assert player.said == so_far != whole
    player.await_go()
    assert player.said == whole


def test_a_replay_plays_steps_back_and_returns_to_the_fight(play):
    player = play("ambush", auto=True)
    player.await_go()
    whole, looks, grid = player.said, player.arena.animator.looks, player.arena.animator.grid
    player.click("File", "Save the replay...", "OK")
    for opening in (["Watch replay"], ["File", "Open...", "replay-1.json"]):
        player.click(*opening)
        assert len(player.said) < 5
        player.await_go()
        assert (player.said, player.arena.animator.looks, player.arena.animator.grid) == (whole, looks, grid)
        assert not player.flaws()
        player.press("u")
        assert player.said == whole[: len(player.said)] != whole
        player.press("esc")
        assert player.said == whole
    assert main(["arena", "--replay", "replay-1.json", "--frames", "2"]) == 0


def test_saved_files_reload_and_a_bad_one_leaves_the_old_rules(play):
    Path("mine.toml").write_text("[creatures.goblin]\nhp = 20\n")
    Path("house.toml").write_text("[ignite]\nper = 5\n")
    player = play("knight v goblin", rules="house.toml", data=["mine.toml"])
    player.press("p")
    player.click("Rules", "Toggle single rules...", "Chill", "Close")
    rewrite("mine.toml", "\N{BYTE ORDER MARK}[creatures.Goblin]\r\nhp = 33\r\n")
    player.wait(1)
    assert (player.fight.look(2).max_hp, player.fight.rules.on.chill) == (33, False)
    rewrite("house.toml", "[ignite]\npre = 2\n")
    player.wait(10)
    assert "house.toml" in player.screen
    assert "'per'" in player.screen
    assert player.fight.rules.settings.ignite.per == 5
    assert not player.flaws()
    rewrite("house.toml", "[ignite]\nper = 2\n")
    player.wait(1)
    assert player.fight.rules.settings.ignite.per == 2
    assert "house.toml" not in player.screen
    player.click("Rules", "Classic")
    player.press("u", "u")
    assert (player.fight.rules.settings.ignite.per, player.fight.rules.on.ignite) == (2, True)


def test_undo_takes_back_the_command_and_keeps_what_was_reloaded(play):
    Path("mine.toml").write_text("[creatures.goblin]\nhp = 20\n")
    player = play("knight v goblin", data=["mine.toml"], changes=["knight.hp=77"])
    player.await_go()
    start = player.fight.fighter(1).at
    player.press("left")
    for hp in 33, 44:
        rewrite("mine.toml", f"[creatures.goblin]\nhp = {hp}\n")
        player.wait(1)
    player.press("u")
    assert (player.fight.fighter(1).at, player.fight.look(2).max_hp) == (start, 44)
    player.press("u", "u", "u", "u")
    assert "nothing to undo" in player.screen
    player.click("Restart", "With new dice")
    assert [player.fight.look(id).max_hp for id in (1, 2)] == [77, 44]


def test_the_picker_opens_every_shipped_scene(play):
    player = play()
    for title, _ in scenarios().values():
        player.click("Scenes", title)
        assert player.fight.scene.name == title


def test_it_plays_itself_and_saves_the_same_last_frame_each_time(play):
    command = ["arena", "knight v troll", "--seed", "1", "--auto", "--frames", "120", "--size", "800x500"]
    assert main([*command, "--screenshot", "a.png"]) == main([*command, "--screenshot", "b.PNG"]) == 0
    assert main([*command[:6], "1", "--size", "800x500", "--screenshot", "first.png"]) == 0
    assert Path("a.png").read_bytes() == Path("b.PNG").read_bytes() != Path("first.png").read_bytes()
    assert pygame.image.load("a.png").get_size() == (800, 500)


@pytest.mark.parametrize(("path", "cause"), [("notes.txt", ".png"), ("nowhere/out.png", "no such folder")])
def test_a_bad_screenshot_name_is_refused_before_the_fight(play, capsys, path, cause):
    assert main(["arena", "--screenshot", path]) == 2
    assert cause in capsys.readouterr().err


def started(play):
    player = play("knight(hp=500) v troll(hp=500)")
    player.await_go()
    player.press("left")
    return player


@pytest.mark.parametrize("way", ["close", "ctrl+q", "menu", "scene", "drop"])
def test_leaving_a_fight_that_a_person_is_playing_asks_first(play, way):
    player = started(play)
    fight = player.fight
    {
        "close": lambda: player.send(pygame.QUIT),
        "ctrl+q": lambda: player.press("ctrl+q"),
        "menu": lambda: player.click("File", "Quit"),
        "scene": lambda: player.press("s", "enter"),
        "drop": lambda: player.send(pygame.DROPFILE, file="duel"),
    }[way]()
    assert "This fight is not over" in player.screen
    player.press("enter")
    assert player.arena.running and player.fight is fight


def test_only_saving_the_fight_keeps_the_play(play):
    player = started(play)
    player.click("File", "Save the scene...", "OK", "File", "Quit")
    assert player.arena.running
    player.click("Cancel", "File", "Save the fight...", "OK", "File", "Quit")
    assert not player.arena.running


def test_a_fight_that_is_over_or_only_watched_closes_at_once(play):
    ended = started(play)
    ended.fight.run()
    ended.send(pygame.QUIT)
    watched = play(auto=True)
    watched.wait(3)
    watched.send(pygame.QUIT)
    assert not ended.arena.running and not watched.arena.running


@pytest.mark.parametrize("key", ["space", "[5]", "enter"])
def test_the_key_that_opens_a_prompt_types_nothing_in_it(play, key):
    player = play()
    player.press("f", key)
    assert player.arena.dialog.text == "scene-1.toml"
    player.press("a", "space", "b")
    assert player.arena.dialog.text == "a b"
