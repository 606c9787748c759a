"""No text is clipped or overlaps, and no input breaks the drawing."""

import json
import random

import pygame
import pytest

from scathe.game.arena.draw import sprites
from scathe.game.encounter import Encounter, scenarios
from scathe.systems.data.bestiary import Bestiary

SIZES = pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])


@SIZES
@pytest.mark.parametrize("scene", scenarios())
def test_every_scene_is_legible(play, scene, size):
    player = play(scene, size=size)
    for keys in (["p"], ["tab"], ["."] * 12, ["tab"], ["l"]):
        for key in keys:
            player.arena.single_step() if key == "." else player.press(key)
        player.wait(2)
        assert not player.flaws()


@SIZES
def test_every_panel_is_legible(play, size):
    player = play(size=size)
    player.await_go()
    for keys in (
        "s",
        "n",
        "b",
        "b enter",
        "f",
        "f enter",
        "h",
        "v",
        "i",
        "c",
        "w",
        "k",
        "e",
        "e w",
        "e d",
        "e tab enter",
    ):
        player.press(*keys.split())
        assert not player.flaws(), keys
        player.press("esc", "esc")
    for label in list(player.canvas.buttons):
        player.hover(label)
        assert not player.flaws(), label


def test_every_shipped_creature_has_a_figure_and_every_picture_is_square():
    art = sprites.art()
    assert {creature.entry.shape for creature in Bestiary.load().values()} <= art["figures"].keys()
    for table in "figures", "marks", "flames":
        for name, rows in art[table].items():
            assert {len(row) for row in rows.split()} == {len(rows.split())}, name


@pytest.mark.parametrize("name", ["W" * 100, "Zoë Ørn 日本 🐉", "a\0b\n\x1b[31m{x}%s\u202e", "\u0301", "\u200b"])
def test_a_name_stays_text(staged, name):
    text = json.dumps(name, ensure_ascii=False)
    extra = '[creatures.thing]\nhp = 9\nshape = "no such shape"\n'
    player = staged("Px", P=f"knight;name = {text}", x=f"thing;name = {text}", extra=extra)
    for key in ("tab", "k", "esc", "enter", "l", "esc", "v", "end", "enter", "i"):
        player.press(key)
        assert not [flaw for flaw in player.flaws() if not flaw.endswith("...") and "cut: " not in flaw]
        assert all(player.canvas.surface.get_rect().contains(one.rect) for one in player.canvas.written)
    assert len(player.commands) == 1


@pytest.mark.parametrize("size", [(1, 1), (300, 900), (2400, 300), (640, 400)])
def test_the_window_can_take_any_shape(play, size):
    player = play("battle")
    pygame.display.set_mode(size, pygame.RESIZABLE)
    player.press("z", "tab", "s", "esc", "h", "esc", ".", ".")
    assert player.canvas.surface.get_size() == size
    assert len(player.fight.history) == 3


def test_zoom_keeps_the_cursor_in_view_on_the_largest_map(staged):
    player = staged("P" + "." * 99, *["." * 100] * 98, "." * 99 + "x", P="knight", x="goblin;lurks = 1")
    board = player.window.board
    player.press("z", "z", "tab")
    assert board.size > 24
    assert board.area.contains(board.rect((99, 99)))


KEYS = [*"abcdefghijklmnopqrstuvwxyz123456.-=", "enter", "enter", "enter", "esc", "tab", "tab", "space", "backspace"]
KEYS += ["up", "down", "down", "left", "right", "home", "end", "page up", "page down", "shift+left", "shift+tab"]


def mash(player, seed, events):
    dice = random.Random(seed)
    for _ in range(events):
        roll, at = dice.random(), (dice.randrange(1024), dice.randrange(640))
        if roll < 0.45:
            player.press(dice.choice(KEYS))
        elif roll < 0.65:
            player.click(dice.choice(list(player.canvas.buttons)))
        elif roll < 0.8:
            if dice.random() < 0.6 and not player.arena.replay and player.fight.fighters:
                at = player.spot(dice.choice(player.fight.fighters).id)
            player.click_at(at, dice.choice((1, 1, 3)))
        elif roll < 0.86:
            player.send(pygame.MOUSEMOTION, pos=at, buttons=(dice.random() < 0.3, 0, 0))
        elif roll < 0.89:
            player.send(pygame.MOUSEWHEEL, y=dice.choice((-3, 1)))
        elif roll < 0.91:
            player.send(pygame.TEXTINPUT, text=dice.choice(("7", "é", "\0", "knight v bat", "9" * 30)))
        else:
            player.wait(dice.choice((0.1, 2)))


@pytest.mark.parametrize("seed", range(2))
def test_random_input_leaves_a_fight_that_its_commands_repeat(play, monkeypatch, seed):
    seeds = random.Random(seed)
    monkeypatch.setattr("secrets.randbelow", seeds.randrange)
    monkeypatch.setattr("scathe.game.arena.fight.win_rates.WinRates.poll", lambda self: None)
    player = play(seed=seed)
    player.patient = False
    mash(player, seed, 500)
    fight = player.arena.last_live.fight
    again = Encounter(fight.scene, seed=fight.seed, private=True)
    for step in fight.history[1:]:
        again.play(step.command, auto=step.auto)
    assert [entry.plain() for entry in again.log] == [entry.plain() for entry in fight.log]


def test_a_frame_that_draws_only_the_map_equals_a_whole_one(play):
    player = play("ambush", auto=True)
    for _ in range(100):
        player.window.frame(0.08)
        kept = pygame.image.tobytes(player.canvas.surface, "RGB")
        player.canvas.surface.fill("magenta")
        player.window.draw()
        assert hash(kept) == hash(pygame.image.tobytes(player.canvas.surface, "RGB"))


def test_a_view_zoomed_by_the_wheel_stays_when_the_mouse_leaves_the_map(play):
    player = play()
    player.hover((14, 2))
    player.send(pygame.MOUSEWHEEL, y=2)
    view = player.window.board.origin, player.window.board.size
    assert player.window.board.cell_at(player.canvas.mouse) == (14, 2)
    player.hover("Wait")
    assert (player.window.board.origin, player.window.board.size) == view


def test_a_script_that_the_font_lacks_is_set_in_a_system_font(play):
    canvas = play().canvas
    if not pygame.font.match_font("dejavusans"):
        pytest.skip("no system font that is known to have Georgian")
    an, ban = (pygame.image.tobytes(canvas.rendered(one, 20, (255, 255, 255)), "RGBA") for one in "\u10d0\u10d1")
    assert an != ban


def test_waiting_for_the_player_draws_nothing(staged):
    player = staged("P...x", P="knight", x="goblin;lurks = 1")
    player.canvas.surface.fill("magenta")
    assert not any(player.window.frame() for _ in range(60))
    assert pygame.transform.average_color(player.canvas.surface)[:3] == (255, 0, 255)
