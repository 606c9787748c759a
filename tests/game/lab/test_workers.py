import sys

import pytest

from scathe.game.arena.fight import win_rates
from scathe.game.encounter import load_scene
from scathe.game.lab import simulate


@pytest.fixture
def frozen(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr("multiprocessing.get_context", lambda method: pytest.fail("the game would be launched again"))


def test_a_frozen_game_runs_its_jobs_itself(frozen):
    assert simulate("orc v goblin", 6, seed=1, jobs=2) == simulate("orc v goblin", 6, seed=1)


def test_a_frozen_arena_runs_its_fights_one_a_frame(frozen, monkeypatch):
    monkeypatch.setattr(win_rates, "FIGHTS", 5)
    rates = win_rates.WinRates(scene := load_scene("orc v 2 goblin"), seed=1, version=0, setup=None)
    rates.poll()
    assert rates.done == 1
    while rates.running:
        rates.poll()
    assert {side: rates.rate(side) for side in scene.sides} == simulate(scene, 5, seed=1).wins
