"""Each example is played as a person would play it."""

import io
import shutil

import esper
import pytest

from examples import no_ecs, roguelike, steps
from scathe import Burning, Chilled

pytestmark = pytest.mark.usefixtures("scathe_world")


@pytest.fixture
def play(monkeypatch, capsys):
    def typed(main, keys, *arguments):
        esper.clear_database()
        monkeypatch.setattr("sys.stdin", io.StringIO(keys))
        main(*arguments, "1")
        return capsys.readouterr().out

    return typed


def test_the_roguelike_goes_on_from_its_save_as_if_it_had_never_stopped(play, tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    play(roguelike.main, "q", whole)
    shutil.copy(whole, broken)
    in_one = play(roguelike.main, "f\nddf.d.d\n", whole).splitlines()
    assert "catches fire" in play(roguelike.main, "fq", broken)
    in_two = play(roguelike.main, "ddf.d.d\n", broken).splitlines()
    assert in_two[1:-1] == in_one[-len(in_two) + 1 : -1]
    assert any("burns for" in line or "kill" in line for line in in_two)


def test_the_roguelikes_hero_takes_a_fire_down_the_stairs():
    game = roguelike.Game("1")
    game.begin()
    at = roguelike.place(game.player)
    at.x, at.y = roguelike.STAIRS
    game.combat.afflict(game.player, "burning")
    game.play(">")
    assert (game.depth, len(game.monsters()), game.combat.statuses(game.player)) == (2, 3, {"burning": 30})
    game.play(".")
    assert 36 <= roguelike.stats(game.player).hp <= 39


def test_the_roguelike_ends_when_the_hero_dies(play, tmp_path):
    assert "kills you" in play(roguelike.main, "." * 500, tmp_path / "save").replace("destroys", "kills")
    assert not (tmp_path / "save").exists()


def test_the_duel_is_fought_to_its_end_without_esper(play):
    assert play(no_ecs.main, "?\n" + "Torch\ns\n" * 50).endswith(("You win.\n", "You lose.\n"))
    assert esper.create_entity() == 1


def test_the_steps_show_in_their_explanations(capsys):
    steps.main()
    rules = {line.split("  ")[0] for line in capsys.readouterr().out.splitlines()}
    assert {"friendly fire", "invincibility", "shield", "deep cuts"} <= rules


def test_the_real_time_game_burns_chills_and_kills(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    from examples import realtime

    game, seen = realtime.Game(seed=1), set()
    for frame in range(600):
        game.cast(realtime.SPELLS[pygame.K_f if frame % 90 < 45 else pygame.K_c])
        game.frame(1 / 60)
        seen |= {kind for kind in (Burning, Chilled) if esper.get_component(kind)}
    assert (seen, game.combat.seconds) == ({Burning, Chilled}, 10)
    assert game.kills >= 3

    esper.remove_processor(realtime.Game)
    esper.clear_database()
    presses = [[pygame.event.Event(pygame.KEYDOWN, key=key)] for key in (pygame.K_x, pygame.K_f, pygame.K_ESCAPE)]
    monkeypatch.setattr(pygame.event, "get", iter(presses).__next__)
    realtime.main()
    assert "You hit a slime" in esper.get_processor(realtime.Game).log[0]
