import multiprocessing
import sys
import time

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


def fail_in_a_worker(combat):
    raise ValueError("no such level")


def test_the_arena_shows_what_went_wrong_in_a_worker():
    rates = win_rates.WinRates(load_scene("orc v goblin"), seed=1, version=0, setup=fail_in_a_worker)
    while rates.running:
        time.sleep(0.02)
        rates.poll()
    assert "no such level" in rates.fault


def test_stopping_the_arenas_run_ends_its_workers(monkeypatch):
    monkeypatch.setattr(win_rates, "FIGHTS", 10**8)
    before = set(multiprocessing.active_children())
    rates = win_rates.WinRates(load_scene("orc v goblin"), seed=1, version=0, setup=None)
    rates.poll()
    started = set(multiprocessing.active_children()) - before
    rates.stop()
    assert started and not rates.running
    while set(multiprocessing.active_children()) - before:
        time.sleep(0.02)
