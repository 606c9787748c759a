"""A game asks how long things have left, in seconds or in turns."""

import esper
import pytest

from scathe import Armour, Combat, Dying, Health, ScatheError, Traits

pytestmark = pytest.mark.usefixtures("scathe_world")


def test_statuses_and_modifiers_count_in_the_games_own_turns():
    combat, you = Combat(seconds_per_turn=4), esper.create_entity(Health(30))
    combat.afflict(you, "burnt")
    combat.afflict(you, "bleeding")
    combat.add_modifier(you, "potion", to_hit=1, seconds=6)
    combat.add_modifier(you, "ring", to_hit=1)
    combat.advance(turns=1)
    assert combat.statuses(you) == {"burnt": 8, "bleeding": None}
    assert combat.statuses(you, unit="turns") == {"burnt": 2, "bleeding": None}
    assert combat.modifiers(you) == {"potion": 2, "ring": None}
    assert combat.modifiers(you, unit="turns") == {"potion": 0.5, "ring": None}


def test_the_dying_count_down_until_they_are_dead(combat):
    hero = esper.create_entity(Health(3), Traits("hero"))
    assert combat.dying(hero) is None
    combat.hit(hero, 3)
    combat.advance(turns=2)
    assert (combat.dying(hero), combat.dying(hero, unit="turns")) == (160, 16)
    combat.advance(turns=16)
    assert combat.dying(hero) is None


def test_dying_added_by_hand_has_the_rulebooks_time(combat):
    assert combat.dying(esper.create_entity(Health(0, 3), Dying()), unit="turns") == 18


def test_a_repair_is_counted_on_the_repairer(combat):
    smith, knight = esper.create_entity(Health(9)), esper.create_entity(Health(9), Armour(4))
    combat.hit(knight, "2 slashing")
    combat.repair(knight, source=smith)
    combat.advance(turns=1)
    assert (combat.repairing(smith), combat.repairing(smith, unit="turns"), combat.repairing(knight)) == (50, 5, None)
    combat.advance(turns=5)
    assert combat.repairing(smith) is None


@pytest.mark.parametrize("question", [Combat.statuses, Combat.modifiers, Combat.dying, Combat.repairing])
def test_an_unknown_unit_or_entity_is_refused(combat, question):
    with pytest.raises(ScatheError, match="unknown unit 'rounds'.*seconds, turns"):
        question(combat, esper.create_entity(Health(3)), unit="rounds")
    with pytest.raises(ScatheError, match="no entity 99"):
        question(combat, 99)
