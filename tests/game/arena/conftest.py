import pytest

pygame = pytest.importorskip("pygame")


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Opens a window with no screen or sound device behind it, in an empty folder."""
    from tests.game.arena.player import Player

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    monkeypatch.chdir(tmp_path)
    players = []

    def open_window(*args, **options):
        players.append(Player(*args, **options))
        return players[-1]

    yield open_window
    for player in reversed(players):
        player.arena.close()
    pygame.display.quit()


@pytest.fixture
def staged(play, tmp_path):
    """A window on one row of map, at the player's go. A capital is a friend, and P is the player."""

    def stage(*rows, extra="", **marks):
        text = "map = '''\n" + "\n".join(rows) + "\n'''\n"
        for mark, entry in marks.items():
            kind, _, more = entry.partition(";")
            text += f'[[fighters]]\nkind = "{kind}"\nmark = "{mark}"\nside = "{"us" if mark.isupper() else "them"}"\n'
            text += "player = true\n" * (mark == "P") + more.replace(";", "\n") + "\n"
        (tmp_path / "staged.toml").write_text(text + extra, encoding="utf-8")
        player = play("staged.toml")
        player.await_go()
        return player

    return stage
