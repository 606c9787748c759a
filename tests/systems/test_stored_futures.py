"""What 0.2.0 stored opens with the future that it had there: stacks, shields, abilities, triggers and decimals."""

import pickle

import pytest

from scathe import Bestiary, Combat, MemoryStore
from scathe.game.encounter import Encounter, Replay, resume_fight
from tests.systems.futures import FIXTURES, future_of_combat, future_of_fight, recorded, sums, told

FIGHTS = FIXTURES.parents[1] / "game" / "encounter" / "fixtures"
CAST = "reaper", "lobster", "moss"
in_both_rulebooks = pytest.mark.parametrize("version", ["2", "2-decimals"])


@pytest.fixture
def pickled():
    return pickle.loads((FIXTURES / "pickles-0.2.0.pickle").read_bytes())


def combat_of(rules, bodies):
    combat = Combat(rules, seed=5, store=MemoryStore())
    for components in bodies:
        combat.store.create(*components)
    return combat


def sentences(future):
    return [sentence for moment in future for sentence in moment["told"]]


@in_both_rulebooks
def test_a_save(version):
    combat = Combat(store=MemoryStore())
    combat.load((FIXTURES / f"save-{version}.json").read_bytes())
    assert future_of_combat(combat) == recorded()[f"save-{version}.json"]


@in_both_rulebooks
def test_a_saved_fight(version):
    fight, steps = resume_fight(FIGHTS / f"fight-{version}.json"), Replay(FIGHTS / f"replay-{version}.json").steps()
    assert future_of_fight(fight, steps[len(fight.history) :]) == recorded()[f"fight-{version}.json"]


@in_both_rulebooks
def test_a_replay_tells_its_fight_and_its_commands_give_that_fight_again(version):
    replay, future = Replay(FIGHTS / f"replay-{version}.json"), recorded()[f"fight-{version}.json"]
    watched = [told((entry.event for entry in frame.entries), name=frame.name) for frame in replay.frames()]
    assert [sentence for frame in watched for sentence in frame] == sentences(future)
    again = future_of_fight(Encounter(replay.scene(), seed=replay.seed, private=True), replay.steps()[1:])
    assert (sentences(again), again[-1]) == (sentences(future), future[-1])


@pytest.mark.parametrize("rules", ["standard", "action"])
def test_a_pickled_combat(pickled, rules):
    assert future_of_combat(pickled["combats"][rules]) == recorded()[f"pickled {rules}"]


def test_pickled_components_under_a_pickled_rulebook(pickled):
    assert future_of_combat(combat_of(pickled["rulebook"], pickled["components"])) == recorded()["components"]


def test_a_pickled_bestiary(pickled):
    bestiary = pickled["bestiary"]
    combat = combat_of(bestiary.rules, (bestiary[name].components() for name in CAST))
    assert future_of_combat(combat) == recorded()["bestiary"]


def test_a_data_file_gives_the_creatures_that_it_gave(pickled):
    then, now = pickled["bestiary"], Bestiary.load(FIXTURES / "data-0.2.0.toml", rules="action")
    assert [now[name].components() for name in CAST] == [then[name].components() for name in CAST]


def test_a_pickled_scene(pickled):
    replay = Replay(FIGHTS / "replay-2-decimals.json")
    again = future_of_fight(Encounter(pickled["scene"], seed=replay.seed, private=True), replay.steps()[1:])
    assert sentences(again) == sentences(recorded()["fight-2-decimals.json"])


def test_pickled_events_and_a_pickled_wording(pickled):
    assert told(pickled["events"]) == recorded()["events"]
    assert told(pickled["events"], wording=pickled["wording"]) == recorded()["events in the wording"]
    assert sums(pickled["events"]) == recorded()["explanations"]
