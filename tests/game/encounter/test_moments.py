"""Bursts, auras, ripostes and last stands on a map."""

import pickle

import pytest

from scathe import Damaged, Health, ScatheError
from scathe.game.encounter import (
    Encounter,
    Move,
    Remove,
    SetStatus,
    Strike,
    Wait,
    export_scenario,
    present_scene,
    resume_fight,
    save_fight,
)
from scathe.game.encounter.ai.profiles import profile_of
from scathe.game.lab.tally import play
from tests.game.encounter.stage import DUMMY, act, kinds, staged, until

LAST_STAND = {"charges": 1, "triggers": [{"when": "would_fall", "heal": 1}]}
RIPOSTE = {"triggers": [{"when": "struck", "use": "attack", "melee": True}]}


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


def test_a_row_of_bursts_fells_the_actor_in_its_own_go_and_ends_the_fight():
    fight = fight_with("Amn", burst(within=2), A={"hp_left": 14}, m="holder", n="holder")
    act(fight, 1, Strike(2), attack=[15])
    assert [one.state for one in fight.fighters] == ["dead"] * 3
    assert fight.outcome.winner is None and not fight.blockers


def test_a_burst_lights_oil_and_knocks_back():
    status = {"triggers": [{"when": "falls", "damage": "2 fire", "then": {"knockback": 10}, "to": "enemies"}]}
    fight = fight_with("..Am.z", status, rules="standard", A={"on": "oil"}, m="holder", z="dummy")
    assert "OilLit" in kinds(act(fight, 1, Strike(2), attack=[15]))
    assert fight.fighter(1).at == (0, 0)


def test_a_riposte_knocks_back_and_may_use_any_weapon_of_the_fights_bestiary():
    status = {"triggers": [{"when": "struck", "use": "ram"}]}
    weapons = {"weapons": {"ram": {"damage": "4 blunt", "knockback": 10}}}
    fight = fight_with("..Am", status, tables=weapons, A="dummy", m={"kind": "holder", "changes": {"hp": 50}})
    assert until(fight, 1).suggest() == Strike(2, "blow") and not fight.why_not(Strike(2))
    act(fight, 1, Strike(2), attack=[15, 15])
    assert lost(fight) == {1: 4, 2: 5} and fight.fighter(1).at == (0, 0)


def test_an_aura_burns_in_its_holders_time_and_the_lab_credits_it():
    fight = fight_with("Am", burst("enemies", damage="2", when="turn"), A={"hp_left": 4}, m="holder")
    while fight.current:
        fight.do(Wait())
    assert fight.outcome.winner == "east"
    assert [(key[:3], total) for key, total in play([fight]).damage.items()] == [(("east", "holder", "knack"), 4)]


def test_a_charge_counts_the_cells_walked_for_one_attack():
    status = {"triggers": [{"when": "hits", "damage": "3", "only_if": "moved >= 3"}]}
    fight = fight_with("A...m", status, A={"kind": "holder", "changes": {"hp": 50}}, m="dummy")
    act(fight, 1, Move((3, 0)))
    blows = [act(fight, 1, Strike(2), attack=[15]) for _ in range(2)]
    assert [[event.dealt for event in events if type(event) is Damaged] for events in blows] == [[5, 3], [5]]


def test_a_status_ticks_at_its_own_pace_in_the_fights_clock():
    tables = {"statuses": {"knack": {"seconds": 2, "every": 0.25, "tick": "1 magic"}}}
    fight = staged("A..b", rules="action", tables=tables, A="dummy", b="dummy")
    fight.do(SetStatus(2, "knack", True))
    for _ in range(20):
        fight.do(Wait())
    assert lost(fight) == {2: 8}


def test_separate_stacks_show_as_one_count_and_can_be_edited():
    fight = fight_with("A..b", {"separate": True, "turns": 3, "tick": "1"}, A="dummy", b="dummy")
    for stacks in (3, 2):
        fight.do(SetStatus(2, "knack", True, stacks))
        assert fight.look(2).stacks == (("knack", stacks),)
        assert profile_of(fight, fight.fighter(2)).statuses == (("knack", stacks),)


def reopened(fight, way, folder):
    if way == "exported":
        export_scenario(present_scene(fight), folder / "scene.toml")
        return Encounter(folder / "scene.toml", seed=2, private=True)
    save_fight(fight, folder / "fight.json")
    return resume_fight(folder / "fight.json", private=True) if way == "saved" else pickle.loads(pickle.dumps(fight))


@pytest.mark.parametrize("way", ["saved", "pickled", "exported"])
def test_charges_rolled_shields_and_givers_are_kept(way, tmp_path):
    statuses = {
        "knack": LAST_STAND,
        "shell": {"absorbs": "1d50+10"},
        "held": {
            "forever": True,
            "ends_with_giver": True,
            "triggers": [{"when": "starts", "damage": "1", "to": "self"}],
        },
    }
    fist = {"weapons": {"grip": {"effects": [{"status": "held"}]}}, "statuses": statuses}
    shelled = {"changes": {"abilities": ["shell"]}}
    gripping = {"kind": "holder", "changes": {"sidearms": ["grip"]}}
    fight = fight_with("Am..z", {}, tables=fist, A=shelled, m=gripping, z="dummy")
    shield = fight.look(1).absorbs
    act(fight, 1, Strike(2), attack=[15])
    act(fight, 2, Strike(1, "grip"), attack=[15])
    fight = reopened(fight, way, tmp_path)
    assert (fight.look(1).absorbs, fight.look(1).statuses, lost(fight)) == (shield - 1, ("held",), {2: 2})
    act(fight, 1, Strike(2), attack=[15])
    assert (fight.fighter(2).state, fight.look(1).statuses) == ("dead", ())


@pytest.mark.parametrize("field", [{"charges": {"nack": 1}}, {"shields": {"nack": 1}}, {"givers": {"knack": "nack"}}])
def test_a_scenario_refuses_the_state_of_what_it_does_not_know(field):
    with pytest.raises(ScatheError, match="nack"):
        fight_with("Am", LAST_STAND, A=field, m="holder")


def test_a_hold_ends_when_its_giver_is_taken_off_the_map():
    held = {"statuses": {"knack": 99}, "givers": {"knack": "ogre"}}
    fight = fight_with("Am.z", {"rooted": True, "ends_with_giver": True}, A=held, m={"name": "ogre"}, z={})
    assert fight.rooted(fight.fighter(1))
    fight.do(Remove(2))
    assert not fight.rooted(fight.fighter(1))


def test_the_mage_leaves_a_deadly_kill_to_the_knight():
    mage, knight = {"hp_left": 6}, {}
    fight = fight_with("zMm.K", burst(), M=mage, K=knight, m="holder", z={"changes": {"damage": "0"}})
    assert fight.suggest(1) == Strike(4, "blow")
    fight = fight_with("M.Km", burst(), M=mage, K=knight, m="holder")
    assert fight.suggest(2) == Strike(3, "blow")


def test_the_ai_spares_a_friend_who_stands_by_the_second_burst_of_a_row():
    def choice(friends_hp):
        fight = fight_with("KmnF", burst(), K={}, F={"hp_left": friends_hp}, m="holder", n="holder")
        return fight.suggest(1)

    assert (choice(8), choice(7)) == (Strike(3, "blow"), Wait())


def test_an_archer_steps_out_of_the_burst_and_then_shoots():
    sling = {"weapons": {"sling": {"damage": "5", "range": 4}}}
    archer = {"hp_left": 6, "changes": {"weapon": "sling"}}
    fight = fight_with("..Am", burst(), tables=sling, A=archer, m="holder")
    assert fight.suggest(1) == Move((1, 0))
    act(fight, 1, Move((1, 0)))
    assert fight.suggest(1) == Strike(2, "sling")


def test_the_ai_avoids_a_riposte_that_could_fell_it_if_it_has_a_choice():
    fencer = {"kind": "holder", "hp_left": 20, "changes": {"hp": 200}}
    assert fight_with("mAz", RIPOSTE, A={"hp_left": 5}, m=fencer, z={}).suggest(1) == Strike(3, "blow")
    assert fight_with("mA", RIPOSTE, A={"hp_left": 5}, m=fencer).suggest(1) == Strike(2, "blow")
    assert fight_with("mA", RIPOSTE, A={}, m=fencer).suggest(1) == Strike(2, "blow")


def test_the_ai_counts_no_kill_that_a_last_stand_prevents_until_it_is_spent():
    mortal = {"hp_left": 3, "changes": {"hp": 3}}
    fight = fight_with("mAz", LAST_STAND, A={}, m={"kind": "holder", "changes": {"hp": 4}}, z=mortal)
    assert fight.suggest(1) == Strike(3, "blow")
    act(fight, 1, Strike(2), attack=[15])
    fight.get(2, Health).hp = 4
    assert fight.suggest(1) == Strike(2, "blow")
