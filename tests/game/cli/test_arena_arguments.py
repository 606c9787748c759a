import scathe.game.arena
from scathe.game.cli import arena, main


def test_with_no_command_the_arena_opens_on_the_opening_scene(monkeypatch):
    calls = []
    monkeypatch.setattr(scathe.game.arena, "run", lambda **options: calls.append(options), raising=False)
    assert main([]) == main(["arena", "orc v troll", "--size", "800X600", "--auto", "--seed", "3"]) == 0
    seen = [[call[key] for key in ("source", "size", "auto", "seed")] for call in calls]
    assert seen == [["opening", None, False, None], ["orc v troll", (800, 600), True, 3]]


def test_without_pygame_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr(arena, "find_spec", lambda name: None)
    assert main([]) == 2
    assert "pip install pygame-ce" in capsys.readouterr().err
