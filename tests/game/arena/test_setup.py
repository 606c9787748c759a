"""A game's own steps hold through everything that the window does to a fight."""

import inspect
from pathlib import Path

from scathe import Damaged
from scathe.game.arena import run
from scathe.game.cli.plugin import load_plugin

MATCHUP = "knight v troll"


def no_harm(combat):
    combat.steps.insert("truce", lambda hit: hit.cancel("a truce holds"), before="resistance")


def holds(player):
    """Whether the forecast and the next goes of the fight both show no damage."""
    player.await_go()
    player.hover(2)
    forecast = "no damage" in player.screen
    for _ in range(12):
        player.fight.step()
    player.arena.refresh()
    return forecast and not any(isinstance(entry.event, Damaged) for entry in player.fight.log)


def test_without_the_setup_there_is_damage(play):
    assert not holds(play(MATCHUP))


def test_it_holds_through_undo_restart_save_resume_and_a_new_scene(play):
    player = play(MATCHUP, setup=no_harm)
    assert holds(player)
    player.press("u", "u", "p")
    assert holds(player)
    player.click("Restart", "With new dice")
    assert holds(player)
    player.click("File", "Save the fight...", "OK", "File", "Open...", "fight-1.json", "Resume it")
    assert holds(player)
    player.click("File", "Type a matchup...", "OK")
    assert player.fight.fighter(2).kind == "goblin" and holds(player)
    run(resume="fight-1.json", setup=no_harm, frames=1)


def test_run_1000_takes_a_plugin_to_its_workers(play, monkeypatch):
    monkeypatch.setattr("scathe.game.arena.fight.win_rates.FIGHTS", 4)
    Path("truce.py").write_text(f"{inspect.getsource(no_harm)}\nsetup = no_harm\n")
    player = play(MATCHUP, setup=load_plugin("truce.py"))
    player.press("m")
    player.await_win_rates()
    assert (player.arena.win_rates.fault, player.arena.win_rates.rate(None).share) == ("", 1)
