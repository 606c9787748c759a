"""Effects that set off effects: long rows, charges in the middle of a chain, and statuses tied to their givers."""

import copy
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

from scathe import (
    Abilities,
    Attack,
    Bestiary,
    Combat,
    Effect,
    Gripping,
    Health,
    LoadedDice,
    MemoryStore,
    Recovered,
    ScatheError,
    Weapon,
)
from tests.systems.abilities.random_abilities import Row


def when(moment, **effect):
    return {"triggers": [{"when": moment, **effect}]}


class Line(Combat):
    """Fighters in a row, numbered from 1, each with these hit points out of 1,000 and a weapon of 1."""

    def __init__(self, hit_points, statuses, *abilities, dice=None, **tables):
        bestiary = Bestiary.load({"statuses": statuses, **tables}, rules="roguelike")
        super().__init__(bestiary, store=MemoryStore(), nearby=Row(len(hit_points)), dice=dice)
        self.healths = [Health(hp, 1000) for hp in hit_points]
        for health in self.healths:
            self.store.create(health, Weapon("1"), Abilities(*abilities))

    @property
    def hp(self):
        return [health.hp for health in self.healths]


def test_a_status_spreads_along_a_row_of_any_length():
    line = Line([9] * 300, {"plague": when("starts", status="plague", to="everyone")})
    line.afflict(1, "plague")
    assert [line.stacks(one + 1, "plague") for one in range(300)] == [1] * 300


def test_each_of_a_row_falls_with_the_one_who_summoned_it():
    line = Line([9] * 300, {"summoned": {"ends_with_giver": True} | when("ends", damage="9")})
    for one in range(1, 300):
        line.afflict(one + 1, "summoned", source=one)
    line.hit(1, 9)
    assert line.hp == [0] * 300


@pytest.mark.parametrize(("count", "thens"), [(100, 0), (12, 18)])
def test_abilities_that_set_each_other_off_each_fire_once_however_deep(count, thens):
    nested = {"use": "attack"}
    for _ in range(thens):
        nested = {"to": "other", "then": [nested]}
    statuses = {f"riposte {number}": when("struck", **nested) for number in range(count)}
    line = Line([500, 500], statuses, *statuses)
    line.attack(1, 2)
    assert line.hp == [500 - count, 499 - count]


def test_too_many_last_stands_inside_each_other_are_refused_and_change_nothing():
    drain = when("would_fall", damage="1", to="everyone", then=[{"heal": 1, "to": "self"}])
    line = Line([1] * 200, {"drain": drain}, "drain")
    with pytest.raises(ScatheError, match="past the limit of 40"):
        line.hit(1, 1)
    assert line.hp == [1] * 200


def test_an_area_that_follows_an_area_comes_once():
    effect = {"damage": "1", "to": "everyone"}
    for _ in range(19):
        effect = {"damage": "1", "to": "everyone", "then": [effect]}
    line = Line([50, 50, 50], {"storm": when("starts", **effect)})
    line.afflict(2, "storm")
    assert line.hp == [30, 50, 30]


def test_damage_that_follows_an_area_has_a_roll_of_its_own():
    burst = when("starts", damage="1d6", to="everyone", then=[{"damage": "1d6"}])
    line = Line([50, 50, 50], {"storm": burst}, dice=LoadedDice(damage=[1, 5]))
    line.afflict(2, "storm")
    assert line.hp == [44, 50, 44]


def test_a_burst_that_has_waited_finds_its_hits_target_as_it_is_now():
    statuses = {
        "mender": when("damages", heal=5, to="everyone"),
        "bomb": when("starts", damage="1", to="everyone", then=[{"damage": "10"}]),
    }
    line = Line([50, 50], statuses)
    line.afflict(1, "mender")
    line.afflict(1, "bomb")
    assert line.hp == [50, 44]


def test_a_stack_that_a_chain_adds_does_not_fire_in_it():
    line = Line([900], {"rash": {"separate": True} | when("hurt", status="rash", damage="1")})
    line.afflict(1, "rash")
    line.hit(1, 1)
    assert (line.hp, line.stacks(1, "rash")) == ([898], 2)


def test_one_charge_is_one_firing_however_the_triggers_nest():
    triggers = [{"when": "struck", "damage": "3", "to": "other"}, {"when": "damages", "heal": 20}]
    line = Line([50, 50], {"barb": {"charges": 1, "triggers": triggers}})
    line.afflict(2, "barb")
    line.attack(1, 2)
    assert (line.hp, line.statuses(2)) == ([47, 49], {})


def test_a_spent_stack_does_not_spend_the_charges_of_another():
    triggers = [{"when": "struck", "damage": "3", "to": "other"}, {"when": "hurt", "heal": 20}]
    line = Line([50, 50], {"barb": {"charges": 1, "separate": True, "triggers": triggers}})
    line.afflict(2, "barb"), line.afflict(2, "barb")
    line.attack(1, 2)
    assert (line.hp, line.statuses(2)) == ([44, 49], {})


def test_a_spent_ability_keeps_its_place_in_the_turn_however_time_is_sliced():
    line = Line([50], {"mending": {"charges": 1} | when("turn", heal=1)}, "mending")
    line.advance(turns=1)
    line.advance(turns=0.5)
    line.rest(1)
    line.advance(turns=0.75)
    assert line.hp == [51]


def test_an_aid_that_a_trigger_uses_needs_no_other_party():
    aids = {"snack": {"effects": [{"heal": 4}]}}
    statuses = {"feasting": when("kills", use="snack"), "grazing": when("turn", use="snack")}
    line = Line([10, 1], statuses, *statuses, aids=aids)
    line.attack(1, 2)
    line.advance(turns=1)
    assert line.hp == [18, 0]


def test_an_effect_does_not_heal_one_whom_its_action_has_killed():
    line = Line([1, 9], {"mercy": when("struck", use="attack", heal=5)})
    line.afflict(2, "mercy")
    line.attack(1, 2)
    assert line.hp == [0, 8]


def test_a_second_last_stand_does_not_raise_one_whom_the_first_has_killed():
    statuses = {"rash": when("would_fall", heal=1, damage="5"), "zeal": when("would_fall", heal=3, only_if="dealt > 1")}
    line = Line([9], statuses, "rash", "zeal")
    assert line.hit(1, 9).killed and line.hp == [0]


@pytest.mark.parametrize("in_a_tick", [False, True])
def test_a_shield_ends_in_the_chain_of_the_hit_that_breaks_it(in_a_tick):
    statuses = {"shell": {"absorbs": 1} | when("ends", damage="2"), "spite": when("hurt", heal=10)}
    line = Line([50, 50], statuses, "spite")
    line.afflict(2, "shell")
    line.store.add(1, Weapon("3"))
    line.store.add(1, Attack(2)) if in_a_tick else line.attack(1, 2)
    line.process(clock="manual")
    assert line.hp == [50, 56]


def test_a_save_ends_only_its_own_separate_stack():
    line = Line([50], {"barb": {"forever": True, "separate": True, "save_ends": 10}}, dice=LoadedDice(save=[20, 1]))
    line.afflict(1, "barb"), line.afflict(1, "barb")
    line.advance(turns=1)
    assert line.stacks(1, "barb") == 1


HELD = {"forever": True, "ends_with_giver": True}


def test_a_status_whose_giver_is_deleted_ends_in_the_next_frame():
    line = Line([50, 50], {"held": HELD | when("ends", status="sore"), "sore": {"turns": 2, "tick": "1"}})
    line.afflict(1, "held", source=2)
    line.advance(turns=0.1)
    line.store.delete(2)
    line.advance(turns=0.1)
    assert [event.status for event in line.drain() if isinstance(event, Recovered)] == ["held"]
    line.advance(turns=5)
    assert line.hp[0] == 48


def test_an_aura_that_grips_again_and_again_lets_everyone_go_and_keeps_a_short_list():
    line = Line([50] * 6, {"held": HELD, "web": when("turn", status="held", to="everyone", within=9)})
    line.store.add(1, Abilities("web"))
    line.advance(turns=50)
    assert len(line.store.get(1, Gripping).grips) <= 16
    line.drain()
    line.hit(1, 50)
    assert [event.target for event in line.drain() if isinstance(event, Recovered)] == [2, 3, 4, 5, 6]


def test_one_who_has_fallen_cannot_give_a_status_that_ends_with_its_giver():
    line = Line([50, 0], {"held": HELD})
    assert "from one who has fallen" in line.afflict(1, "held", source=2).reason


def test_a_long_wait_deals_a_tick_until_its_giver_falls():
    line = Line([50, 5], {"held": HELD | {"tick": "1"}, "rot": {"forever": True, "tick": "1"}})
    line.store.add(1, victim := Health(10**6))
    line.afflict(1, "held", source=2)
    line.afflict(2, "rot")
    line.advance(turns=50_000)
    assert victim.hp == 10**6 - 5


def test_a_long_wait_sees_an_aura_that_starts_in_the_middle_of_it():
    statuses = {
        "rot": {"forever": True, "tick": "1"},
        "fuse": {"turns": 2} | when("ends", status="cleansing"),
        "cleansing": {"turns": 1} | when("turn", cure="rot", to="everyone"),
    }
    line = Line([50, 50], statuses)
    line.store.add(1, victim := Health(10**6))
    line.afflict(1, "rot"), line.afflict(2, "fuse")
    line.advance(turns=50_000)
    assert victim.hp == 10**6 - 3


def test_odds_count_a_status_on_the_paths_where_its_giver_stands():
    line = Line([50, 2], {"held": HELD | {"healing_percent": -100}, "leech": when("hits", heal=5)}, "leech")
    line.store.add(1, Weapon("1d2"))
    line.afflict(1, "held", source=2)
    assert line.attack_odds(1, 2).source_hp == {0: Fraction(1, 2), 5: Fraction(1, 2)}


def test_odds_count_the_end_of_a_status_that_an_aid_cures():
    line = Line([50, 50], {"hex": when("ends", damage="4")}, aids={"purge": {"effects": [{"cure": "hex"}]}})
    line.afflict(2, "hex")
    assert line.use_odds(1, line.bestiary.action("purge"), 2).hp_lost == {4: 1}


@pytest.mark.parametrize("stored", ["effect", "with types", "weapon", "trigger", "rules"])
def test_a_cure_that_the_last_release_pickled_still_takes_every_stack(stored):
    old = pickle.loads((Path(__file__).parents[1] / "fixtures" / "cures-0.2.0.pickle").read_bytes())
    rules = old["rules"].extend(statuses={"healthy": {"triggers": [old["trigger"]]}})
    combat = Combat(rules, store=MemoryStore(), seed=0)
    abilities = {"trigger": ["healthy"], "rules": ["purging"]}.get(stored, [])
    you, orc = combat.store.create(Health(9)), combat.store.create(Health(9), Abilities(*abilities))
    combat.afflict(orc, "rot", stacks=5)
    effects = [old[stored]] if stored in ("effect", "with types") else []
    combat.blast([orc], old["weapon"] if stored == "weapon" else Weapon("1 fire", effects=effects), source=you)
    assert combat.stacks(orc, "rot") == 0


@pytest.mark.parametrize("types", [(), [], "fire"])
def test_a_cure_of_one_stack_stays_one_however_it_is_made_or_copied(types):
    cure = Effect(cure="rot", stacks=1, types=types)
    twins = cure, copy.copy(cure), copy.deepcopy(cure), pickle.loads(pickle.dumps(cure)), *Effect(then=cure).then
    assert [one.stacks for one in twins] == [1] * 5


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_loaded_status_ends_with_its_giver_and_fires_its_trigger(is_deleted):
    line = Line([50, 50], {"held": HELD | when("ends", damage="3")})
    line.afflict(1, "held", source=2)
    if is_deleted:
        line.store.delete(2)
    loaded = Combat(store=MemoryStore())
    loaded.store.create(Health(1))
    ids = loaded.load(line.save())
    loaded.advance(turns=0.1) if is_deleted else loaded.hit(ids[2], 99)
    assert loaded.store.get(ids[1], Health).hp == 47
