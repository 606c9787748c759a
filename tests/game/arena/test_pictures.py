"""A creature's own picture, a damage type's look, and animations."""

from pathlib import Path

import pygame
import pytest
from PIL import Image

from scathe.game.arena import gif
from scathe.game.cli import main
from scathe.game.encounter import Encounter, record

MAGENTA, CYAN = (255, 0, 255), (0, 255, 255)


def data_file(folder, kind, colour, more=""):
    Path(folder).mkdir()
    Image.new("RGB", (30, 30), colour).save(f"{folder}/beast.png")
    Path(f"{folder}/data.toml").write_text(f'[creatures.{kind}]\nhp = 9\nimage = "beast.png"\n{more}')
    return f"{folder}/data.toml"


def patch_of(player, colour):
    """The rectangle on the map that is drawn in a colour."""
    board = player.canvas.surface.subsurface(player.window.board.area).copy()
    patches = pygame.mask.from_threshold(board, colour, (12, 12, 12)).get_bounding_rects()
    return max(patches, key=lambda rect: rect.width * rect.height)


def test_each_image_is_found_beside_its_own_file_and_drawn_to_scale(play):
    data = [data_file("a", "wyrm", MAGENTA, "scale = 2"), data_file("b", "newt", CYAN)]
    player = play("wyrm v newt", data=data)
    assert patch_of(player, MAGENTA).width == pytest.approx(2 * patch_of(player, CYAN).width, abs=3)
    player.click("File", "Watch this fight again")
    assert patch_of(player, MAGENTA).width > player.window.board.size


def test_a_figure_of_ones_own_is_drawn_in_the_creatures_colour(play):
    Path("mine.toml").write_text('[creatures.cube]\nhp = 9\ncolour = "#ff00ff"\nfigure = """\n####\n####\n####\n"""')
    player = play("knight v cube", data=["mine.toml"])
    patch = patch_of(player, MAGENTA)
    assert patch.width / patch.height == pytest.approx(4 / 3, abs=0.1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('image = "gone.png"', "gone.png: there is no such picture"),
        ('image = "mine.toml"', "mine.toml: cannot be read as any of PNG"),
        ('image = "wide.png"', "over the limit of 4,096 pixels"),
        ('figure = "## #?"', "row 2 has '?'"),
    ],
)
def test_a_bad_picture_is_named_by_check_and_by_the_window(play, capsys, line, cause):
    Image.new("1", (5000, 1)).save("wide.png")
    Path("mine.toml").write_text(f"[creatures.wyrm]\nhp = 9\n{line}")
    assert main(["check", "mine.toml"]) == 2
    assert cause in capsys.readouterr().err
    player = play("knight v wyrm", data=["mine.toml"])
    player.wait(0.1)
    assert cause in player.arena.notice[0]


def test_a_types_look_comes_from_the_rulebook(play):
    Path("house.toml").write_text('[types.fire]\nlook = "bolt"\n[types.cold]\nlook = ""')
    for kind, look in ("fire", "bolt"), ("cold", "frost"), ("acid", "sparks"):
        player = play(f"knight(damage=9 {kind}, to_hit=99, sidearms=none) v troll(to_hit=-99)", rules="house.toml")
        while not any(one.kind == look for one in player.arena.animator.visuals):
            player.arena.step()
        assert {one.kind for one in player.arena.animator.visuals} & {"bolt", "frost"} == {look} - {"sparks"}


def test_replay_writes_an_animation_and_replaces_only_its_own(play, monkeypatch, capsys):
    monkeypatch.setattr(gif, "LONGEST_SECONDS", 1)
    fight = Encounter("knight v 3 goblins", seed=1, private=True)
    fight.run()
    record(fight, "fight.json")
    assert main(["replay", "fight.json", "--gif", "fight.gif"]) == 0
    with Image.open("fight.gif") as film:
        first = film.convert("RGB").crop((576, 44, 832, 412))
        film.seek(film.n_frames - 1)
        assert film.size == gif.SIZE and 5 < film.n_frames < 25
        assert len(first.getcolors()) < len(film.convert("RGB").crop((576, 44, 832, 412)).getcolors())
    assert main(["replay", "fight.json", "--gif", "fight.gif"]) == 0
    Image.new("P", (1, 1)).save("cat.gif")
    assert main(["replay", "fight.json", "--gif", "cat.gif"]) == 2
    assert "--force" in capsys.readouterr().err


def test_the_file_menu_writes_an_animation_and_the_fight_goes_on(play, monkeypatch):
    monkeypatch.setattr(gif, "LONGEST_SECONDS", 0.5)
    player = play("knight v troll", auto=True)
    player.wait(3)
    said = player.said
    player.click("File", "Save an animation...", "OK")
    assert Path("animation-1.gif").read_bytes().startswith(b"GIF89a")
    assert player.said == said and not player.arena.replay
