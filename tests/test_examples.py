"""Each example is played as a person would play it."""

import io

import esper
import pytest

from examples import no_ecs, steps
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
