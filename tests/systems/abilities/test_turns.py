"""What runs down in a fighter's own turn, and the order of what is due together."""

from itertools import permutations

import pytest

from scathe import Abilities, Combat, Damaged, Effect, MemoryStore, Triggered, Weapon

WARD = {"turns": 1, "absorbs": 10}


@pytest.mark.parametrize(
    "give",
    [
        lambda fight, you: fight.afflict(you, "warded", source=you),
        lambda fight, you: fight.apply(you, Effect(status="warded"), source=you),
        lambda fight, you: fight.add_modifier(you, "warded", source=you, **WARD),
        lambda fight, you: fight.blast(
            [fight.creature()], Weapon(effects=[Effect(status="warded", to="self")]), source=you
        ),
    ],
)
def test_a_one_turn_ward_that_you_give_yourself_meets_the_next_blow(having, give):
    fight = having(warded=WARD)
    give(fight, you := fight.creature())
    fight.advance(turns=1, only=[you])
    assert fight.hit(you, 4).dealt == 0
    fight.advance(turns=1, only=[you])
    assert fight.hit(you, 4).dealt == 4


@pytest.mark.parametrize("wait", [{"turns": 1}, {"seconds": 10}, {"seconds": 10, "only": [1]}])
def test_time_that_is_no_ones_own_turn_counts_in_full(having, wait):
    fight = having(warded=WARD)
    fight.afflict(you := fight.creature(), "warded", source=you)
    fight.advance(**wait)
    assert fight.statuses(you) == {}


@pytest.mark.parametrize("slices", [[1] * 5, [5], [0.25] * 20])
def test_what_you_give_yourself_ticks_as_often_as_ever(having, slices):
    fight = having(feverish={"turns": 3, "tick": "2 dark"})
    fight.afflict(you := fight.creature(), "feverish", source=you)
    for turns in slices:
        fight.advance(turns, only=[you])
    assert fight.lost(you) == 6


def test_renewing_it_each_turn_never_delays_its_tick(having):
    fight = having(feverish={"turns": 1, "tick": "2 dark"})
    you = fight.creature()
    for _ in range(4):
        fight.afflict(you, "feverish", source=you)
        fight.advance(turns=1, only=[you])
    assert fight.lost(you) == 6


def test_your_turn_is_still_yours_after_a_save(having):
    fight = having(warded=WARD)
    fight.afflict(you := fight.creature(), "warded", source=you)
    (later := Combat(store=MemoryStore())).load(fight.save())
    later.advance(turns=1, only=[1])
    assert later.statuses(1, unit="turns") == {"warded": 1}


def test_a_status_from_a_trigger_sits_out_only_the_attackers_turn(having):
    dazing = {
        "triggers": [{"when": "struck", "to": "other", "status": "stunned"}, {"when": "hurt", "status": "seared"}]
    }
    fight = having(dazing=dazing)
    you, eel = fight.creature(), fight.creature(Abilities("dazing"))
    fight.roll(attack=[15]).attack(you, eel)
    for actor in (you, eel):
        fight.advance(turns=1, only=[actor])
    assert (fight.can_act(you), fight.statuses(eel)) == (False, {})


@pytest.mark.parametrize("order", list(permutations(["venom", "mending", "fickle"])))
def test_healing_that_is_due_at_one_moment_comes_first(having, order):
    fickle = {"turns": 3, "tick": "3 dark", "triggers": [{"when": "turn", "heal": 1}]}
    fight = having(mending={"turns": 3, "triggers": [{"when": "turn", "heal": 5}]}, fickle=fickle)
    patient = fight.creature(hp=2, of=99)
    for status in order:
        fight.afflict(patient, status)
    fight.advance(turns=1)
    assert fight.hp(patient) == 3


def test_a_drain_heals_its_giver_before_the_givers_own_ticks(having):
    fight = having(drained={"triggers": [{"when": "turn", "to": "other", "heal": 5}]})
    leech, host = fight.creature(hp=2, of=99), fight.creature()
    fight.afflict(leech, "venom")
    fight.afflict(host, "drained", source=leech)
    fight.advance(turns=1)
    assert fight.hp(leech) == 5


def test_a_trigger_that_fires_is_logged_before_what_it_does(fight):
    you, bush = fight.creature(), fight.creature(Abilities("thorny", "regenerating"))
    fight.advance(turns=1)
    fight.roll(attack=[15]).attack(you, bush)
    fight.advance(turns=1)
    events = fight.drain()
    assert [type(event).__name__ for event in events] == ["Damaged", "Triggered", "Damaged", "Triggered", "Healed"]
    assert events[1::2] == [Triggered(bush, you, "thorny", "struck"), Triggered(bush, None, "regenerating", "turn")]
    assert [event.origin for event in events if isinstance(event, Damaged)] == ["", "trigger"]
