"""When a trigger fires, and how much it does."""

import esper
import pytest

from scathe import Abilities, Armour, Combat, Durability, Health, LoadedDice, Rulebook, SavedAgainst, Traits

pytestmark = pytest.mark.usefixtures("scathe_world")


def having(dice=None, **statuses):
    return Combat(Rulebook.load("standard").extend(statuses=statuses), dice=LoadedDice(**dice or {}), seed=0)


def test_healing_each_turn_is_multiplied_by_stacks():
    combat = having(mending={"turns": 5, "stacks": 5, "triggers": [{"when": "turn", "heal": 2}]})
    patient = esper.create_entity(health := Health(10, 100))
    combat.afflict(patient, "mending", stacks=3)
    combat.advance(turns=1)
    assert health.hp == 16


@pytest.mark.parametrize("stopped_by", ["armour", "shield"])
def test_hurt_needs_lost_hit_points(stopped_by):
    combat = having(spiteful={"triggers": [{"when": "hurt", "to": "other", "damage": "1 magic"}]})
    attacker = esper.create_entity(attackers := Health(100))
    target = esper.create_entity(targets := Health(100), Abilities("spiteful"))
    if stopped_by == "armour":
        esper.add_component(target, Armour(4))
    else:
        combat.add_modifier(target, "shield", absorbs=4)
    combat.hit(target, "4 slashing", source=attacker)
    assert (targets.hp, attackers.hp) == (100, 100)
    combat.hit(target, "4 slashing", source=attacker)
    assert (targets.hp, attackers.hp) == (96, 99)


@pytest.mark.parametrize("body", [Health, Durability])
def test_kills_does_not_fire_on_objects(body):
    combat = having(feasting={"triggers": [{"when": "kills", "heal": 5}]})
    killer = esper.create_entity(health := Health(10, 100), Abilities("feasting"))
    crate = esper.create_entity(Traits("object"), left := body(1))
    combat.hit(crate, "30 blunt", source=killer)
    assert (left.hp if body is Health else left.points, health.hp) == (0, 10)
    combat.hit(esper.create_entity(Health(1)), "1 blunt", source=killer)
    assert health.hp == 15


def test_an_ability_never_rolls_save_ends():
    combat = having({"save": [20]}, itching={"forever": True, "tick": "1 magic", "save_ends": 2})
    esper.create_entity(born_with := Health(100), Abilities("itching"))
    given = esper.create_entity(given_to := Health(100))
    combat.afflict(given, "itching")
    combat.advance(turns=3)
    saves = [(event.target, event.passed) for event in combat.drain() if isinstance(event, SavedAgainst)]
    assert saves == [(given, True)]
    assert (born_with.hp, given_to.hp) == (97, 99)
