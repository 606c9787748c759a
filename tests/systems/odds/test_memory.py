"""Odds are remembered, and never stale."""

import esper
import pytest

from scathe import Armour, Combat, Damage, Defence, Health, Resistance, Skills, Weapon
from scathe.systems.odds.question import Question


@pytest.fixture
def worked_out(monkeypatch):
    calls, answer = [], Question.answer
    monkeypatch.setattr(Question, "answer", lambda self: calls.append(1) or answer(self))
    return calls


def part(entity, kind):
    return esper.component_for_entity(entity, kind)


@pytest.mark.parametrize(
    "change",
    [
        lambda combat, a, b: setattr(part(b, Health), "hp", 2),
        lambda combat, a, b: setattr(part(b, Armour).pieces[0], "points", 0),
        lambda combat, a, b: setattr(part(b, Defence), "dodge", 15),
        lambda combat, a, b: setattr(part(a, Weapon), "damage", Damage("1d8", "dark")),
        lambda combat, a, b: esper.add_component(b, Resistance(dark=50)),
        lambda combat, a, b: esper.add_component(a, Skills(might=2)),
        lambda combat, a, b: combat.afflict(a, "paralysed"),
        lambda combat, a, b: combat.steps.remove("armour"),
        lambda combat, a, b: esper.delete_entity(b),
    ],
)
def test_the_same_question_is_answered_once_until_something_changes(combat, worked_out, change):
    a, b = (esper.create_entity(Health(9), Weapon("1d4 dark"), Armour(1), Defence()) for _ in range(2))
    first = combat.attack_odds(a, b)
    combat.attack_odds(a, b).hp_lost.clear()
    assert (combat.attack_odds(a, b), len(worked_out)) == (first, 1)
    change(combat, a, b)
    assert combat.attack_odds(a, b) != first


def test_who_is_touching_is_asked_every_time(scathe_world):
    pool = []
    combat = Combat(touching=lambda entity: pool)
    target = esper.create_entity(Health(9))
    assert combat.odds(target, "4 lightning").mean == 4
    pool.append(esper.create_entity(Health(9)))
    assert combat.odds(target, "4 lightning").mean == 2


def test_a_games_step_is_run_every_time(combat):
    bonus, target = [0], esper.create_entity(Health(9))
    combat.steps.insert("weather", lambda hit: hit.increase(bonus[0]), before="armour")
    assert combat.odds(target, "1 dark").mean == 1
    bonus[0] = 2
    assert combat.odds(target, "1 dark").mean == 3
