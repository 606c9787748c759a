"""A fight has an esper world of its own, and the game stays in the game's."""

import gc

import esper
import pytest

from scathe import Health, ScatheError
from scathe.game.encounter import (
    Encounter,
    Replay,
    Spawn,
    Strike,
    Wait,
    present_scene,
    record,
    resume_fight,
    save_fight,
)
from tests.game.encounter.stage import story

CALLS = {
    "run": lambda fight: fight.run(),
    "step": lambda fight: fight.step(),
    "do": lambda fight: fight.do(Wait()),
    "undo": lambda fight: (fight.undo(), fight.look(1)),
    "rewind": lambda fight: (fight.rewind(1), fight.look(1)),
    "switch_rules": lambda fight: fight.switch_rules("classic"),
    "toggle_rule": lambda fight: fight.toggle_rule("crush"),
    "reload": lambda fight: fight.reload(fight.bestiary),
    "spawn": lambda fight: (fight.do(Spawn(kind="goblin", side="orcs", at=fight.fighter(2).at)), fight.entities),
    "order": lambda fight: fight.order(),
    "why_not": lambda fight: fight.why_not(Strike(2), 1),
    "options": lambda fight: fight.options(2, 1),
    "gear": lambda fight: fight.gear(1),
    "approach": lambda fight: fight.approach(fight.fighter(2).at, 1, 1),
    "path": lambda fight: fight.path((1, 1)),
    "suggest": lambda fight: fight.suggest(),
    "harms": lambda fight: fight.harms(Strike(2), 1),
    "get": lambda fight: fight.get(1, Health),
    "look": lambda fight: fight.look(1),
    "custom": lambda fight: fight.custom(1),
    "health_share": lambda fight: fight.health_share(1),
    "rooted": lambda fight: fight.rooted(fight.fighter(1)),
    "combat": lambda fight: fight.combat.attack_odds(fight.entity(1), fight.entity(2)).mean,
    "scratch": lambda fight: fight.scratch([1]).hit(fight.entity(1), 5).dealt,
    "question": lambda fight: fight.question(Strike(2), 1).answer()[fight.entity(2)].odds.mean,
    "present_scene": lambda fight: present_scene(fight).placements,
}


@pytest.fixture
def at_home(scathe_world):
    """Tells whether the game is in its own world, with only its own entity there."""
    entity = esper.create_entity(health := Health(7))
    return lambda: esper.current_world == scathe_world and esper.get_component(Health) == [(entity, health)]


def under_way(**options):
    fight = Encounter("duel", seed=1, **options)
    for _ in range(4):
        fight.step()
    return fight


@pytest.mark.parametrize("call", CALLS)
def test_a_call_answers_for_the_fight_and_leaves_the_game_in_its_own_world(at_home, call):
    fight = under_way()
    assert at_home()
    assert CALLS[call](fight) == CALLS[call](under_way(private=True))
    assert at_home()


def test_saving_resuming_and_verifying_leave_the_game_in_its_own_world(at_home, tmp_path):
    save_fight(fight := under_way(), path := tmp_path / "saved.json")
    assert at_home()
    resumed = resume_fight(path)
    assert at_home()
    assert resumed.run() == fight.run() and story(resumed) == story(fight)
    record(resumed, path)
    assert Replay(path).verify() == "" and at_home()


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_exception_midway_leaves_the_game_in_its_own_world(at_home, error):
    def fail(_):
        raise error

    with pytest.raises(error):
        Encounter("duel", seed=1, setup=fail)
    assert at_home()
    fight = Encounter("duel", seed=1)
    fight.combat.steps.insert("fail", fail, before="armour")
    with pytest.raises(error):
        fight.run()
    assert at_home()


def test_a_with_block_is_in_the_fights_world_also_after_an_inner_block_and_an_undo(at_home):
    with Encounter("duel", seed=1) as outer:
        with Encounter("flood", seed=1) as inner:
            outer.step(), outer.undo()
            assert esper.component_for_entity(inner.entity(1), Health) is inner.get(1, Health)
        assert esper.component_for_entity(outer.entity(1), Health) is outer.get(1, Health)
    assert at_home()


def test_closing_the_outer_of_two_blocks_first_still_leads_home(at_home):
    with Encounter("duel", seed=1) as outer, Encounter("flood", seed=1) as inner:
        outer.close()
        inner.step()
    assert at_home()


def test_the_world_of_a_dropped_fight_is_deleted(at_home):
    worlds = set(esper.list_worlds())
    Encounter("duel", seed=1).run()
    gc.collect()
    Encounter("duel", seed=1).close()
    assert set(esper.list_worlds()) <= worlds and at_home()


def test_a_closed_fight_keeps_its_past_and_refuses_the_rest(at_home, tmp_path):
    with under_way() as fight:
        pass
    record(fight, tmp_path / "replay.json")
    for call in (fight.step, lambda: fight.get(1, Health), lambda: save_fight(fight, tmp_path / "saved.json")):
        with pytest.raises(ScatheError, match="this fight is closed"):
            call()
    assert at_home() and fight.outcome is None


def test_a_game_that_has_cleared_its_world_keeps_count_of_its_ids(scathe_world):
    esper.clear_database()
    first = esper.create_entity()
    Encounter("duel", seed=1).run()
    assert esper.create_entity() == first + 1
