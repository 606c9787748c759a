"""Bursts, auras, ripostes and last stands on a map."""

import pickle

import pytest

from scathe import Health
from scathe.game.encounter import Strike
from tests.game.encounter.stage import DUMMY, act, staged


def burst(to="everyone", within=1, damage="7", when="falls"):
    return {"triggers": [{"when": when, "damage": damage, "to": to, "within": within}]}


def fight_with(map, status, creatures=None, tables=None, rules="roguelike", **marks):
    """A `holder` has 3 hit points, and the status as an ability."""
    holder = {**DUMMY, "hp": 3, "abilities": ["knack"]}
    creatures = {"dummy": DUMMY, "holder": holder, **(creatures or {})}
    tables = {"statuses": {"knack": status}, "creatures": creatures, **(tables or {})}
    return staged(map, rules=rules, tables=tables, **marks)


def lost(fight):
    """By id, of those who have lost any hit points."""
    healths = {id: fight.get(id, Health) for id in fight.entities}
    return {id: one.max_hp - one.hp for id, one in healths.items() if one and one.hp < one.max_hp}


@pytest.mark.parametrize(("to", "hurt"), [("everyone", {1: 7, 3: 7, 6: 7}), ("enemies", {1: 7}), ("friends", {3: 7})])
@pytest.mark.parametrize("pickled", [False, True])
def test_a_burst_goes_by_side_and_stops_at_walls(to, hurt, pickled):
    crate = {"crate": {"hp": 50, "traits": ["object"]}}
    marks = {"A": "dummy", "m": "holder", "b": "dummy", "C": "dummy", "D": "dummy", "x": {"kind": "crate", "side": ""}}
    fight = fight_with("..x#. bAm#C ...#. ...#. ..D..", burst(to, 2), crate, **marks)
    fight = pickle.loads(pickle.dumps(fight)) if pickled else fight
    act(fight, 1, Strike(2), attack=[15])
    assert lost(fight) == {2: 3, **hurt}
