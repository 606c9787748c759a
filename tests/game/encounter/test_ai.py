import pickle
import random

import pytest

from scathe.game.encounter import (
    Encounter,
    Extinguish,
    Move,
    Repair,
    SetHitPoints,
    Strike,
    Treat,
    Use,
    Wait,
    Wear,
    load_scene,
)
from scathe.game.encounter.ai.profiles import profile_of
from scathe.game.encounter.ai.trials import trial
from scathe.game.encounter.history import Checkpoint
from tests.benchmarks.encounter import maze
from tests.game.encounter.stage import act, kinds, staged, story, until

CASTER = {"changes": {"spells": ["fireball", "force bolt"]}}
WARDER = {"changes": {"aids": ["shield"], "hp": 20}}
BURNS = {"statuses": {"burning": 9}}


@pytest.mark.parametrize(
    ("map", "marks", "choice"),
    [
        ("A.....a", {"A": {"changes": {"sidearms": ["bow"]}}, "a": {}}, Strike(2, "bow")),
        ("A.....a", {"A": "mage", "a": {}}, Strike(2, "fireball")),
        ("A.....a", {"A": CASTER, "a": "fire imp"}, Strike(2, "force bolt")),
        ("A.._..a", {"A": WARDER, "a": "necromancer"}, Use(1, "shield")),
        ("A.._..a", {"A": WARDER, "a": "archer"}, Wait()),
        ("Aa", {"A": {"kind": "knight", "hp_left": 5}, "a": {}}, Use(1, "potion")),
        ("BAa", {"A": "cleric", "B": {"hp_left": 0}, "a": {}}, Use(2, "healing touch")),
        ("B..Aa", {"A": {"changes": {"aids": ["healing touch"]}}, "B": {"hp_left": 0}, "a": {}}, Move((1, 0))),
        ("B.A...a", {"A": {"changes": {"spells": ["bloom"]}}, "B": {"hp_left": 9}, "a": {}}, Strike(2, "bloom")),
        ("Aa", {"A": {"injuries": {"torso": ["bleeding"]}}, "a": {}}, Strike(2, "blow")),
        ("Aa", {"A": {"injuries": {"torso": ["bleeding"] * 3}}, "a": {}}, Treat(1)),
        ("A..a", {"A": BURNS, "a": {}}, Extinguish(1)),
        ("A..a", {"A": {"kind": "scarecrow", **BURNS}, "a": {}}, Move((2, 0))),
        ("~.A..a", {"A": BURNS, "a": {}}, Move((0, 0))),
        ("BA..a", {"A": {}, "B": BURNS, "a": {}}, Extinguish(2)),
        ("BA..a", {"A": "smith", "B": {"kind": "knight", "armour_left": 0}, "a": {"lurks": 1}}, Repair(2)),
        ("A..a", {"A": {"kind": "knight", "armour_left": 0}, "a": {}}, Wear(0)),
        ("Ac.a", {"A": {}, "c": "crate", "a": {}}, Strike(2, "blow")),
        ("A..a", {"A": {"lurks": 2}, "a": {}}, Wait()),
        ("A.a", {"A": {"lurks": 2}, "a": {}}, Move((1, 0))),
        ("A^.a", {"A": {}, "a": {}}, Wait()),
        ("Aa", {"A": {}, "a": {"statuses": {"asleep": 9}}}, Strike(2, "blow", aim="left leg")),
        ("A..aB", {"A": "stormcaller", "a": {"on": "water"}, "B": {"on": "water"}}, Strike(2, "wind blade")),
        ("A..a", {"A": "archer", "a": {"on": "oil"}}, Strike(2, "fire arrows")),
    ],
)
def test_the_ai_chooses(map, marks, choice):
    assert until(staged(map, **marks), 1).suggest() == choice


def test_it_treats_a_bleeding_friend():
    fight = staged("AB....a", A={}, B={}, a="archer")
    act(fight, 3, Strike(2, aim="head"), attack=[19], damage=[3] * 9)
    assert until(fight, 1).suggest() == Treat(2)


def test_it_raises_a_dead_friend():
    fight = staged("AB....a", A="cleric", B={}, a={})
    fight.do(SetHitPoints(2, 0))
    assert until(fight, 1).suggest() == Use(2, "raise dead")


def test_it_finds_its_way_through_a_maze():
    fight = staged("A#...#a .#.#.#. ...#...", A="knight", a={"kind": "goblin", "lurks": 1})
    assert fight.run().winner == "west"


def test_choosing_touches_neither_the_dice_nor_the_global_random():
    fight, outside = Encounter("opening", seed=1, private=True), random.getstate()
    while fight.current:
        before = fight.combat.save()
        assert fight.suggest() == fight.suggest()
        assert fight.combat.save() == before
        fight.step()
    assert random.getstate() == outside


@pytest.mark.parametrize(
    "fight",
    [
        lambda: Encounter("fire imp(weapon=fire bolt, damage=4 fire) v fire imp(damage=4 fire)", private=True, seed=1),
        lambda: Encounter("goblin(reduction=99) v goblin(reduction=99)", private=True, seed=1),
        lambda: staged("A#a", A="archer", a="archer"),
        lambda: staged("A_a", A="knight", a="troll"),
    ],
)
def test_a_fight_that_nobody_can_win_is_a_draw(fight):
    fight = fight()
    assert fight.run().winner is None
    assert kinds(fight.log)[-1] == "Ended"
    assert fight.turn < 250


def test_a_person_may_dawdle_without_a_draw():
    fight = staged("A#a", A={}, a={})
    for _ in range(100):
        fight.do(Wait())
    assert fight.outcome is None


def test_it_takes_the_sidearm_that_gets_through_armour():
    dart = {"weapons": {"wand": {"damage": "3 magic"}}}
    soldier = {"kind": "soldier", "changes": {"damage": "5 slashing", "might": 0, "sidearms": ["wand"]}}
    fight = staged("Aa", rules="chained", tables=dart, A=soldier, a={"changes": {"armour": 6}})
    assert until(fight, 1).suggest() == Strike(2, "wand")


@pytest.mark.parametrize("seed", range(10))
def test_a_weak_cleric_does_not_fell_itself_on_a_mirror(seed):
    cleric = {"kind": "cleric", "hp_left": 3, "changes": {"aids": []}}
    fight = staged("A....a", seed=seed, A=cleric, a="crystal golem")
    fight.run()
    assert "Reflected" not in kinds(fight.log)


@pytest.mark.parametrize("seed", range(10))
def test_lightning_spares_a_friend_in_the_pool(seed):
    friend = {"kind": "soldier", "on": "water", "hp_left": 6, "lurks": 1, "changes": {"damage": "0 blunt"}}
    fight = staged("A..a~~B", seed=seed, A="stormcaller", a={"on": "water", "changes": {"speed": 10}}, B=friend)
    for _ in range(8):
        fight.step()
    assert not any(entry.event.source == 1 and entry.event.target == 3 for entry in fight.log)


def test_lightning_is_for_a_pool_of_enemies():
    fight = staged("A..ab", A="stormcaller", a={"on": "water"}, b={"on": "water"})
    assert until(fight, 1).suggest().arm == "lightning bolt"


def caster(damage, **status):
    """One whose only spell gives a status that the AI has never heard of."""
    tables = {
        "rules": {"extends": "plain", "statuses": {"odd": status}},
        "spells": {"charm": {"school": "magic", "level": 1, "damage": damage}},
    }
    return {"rules": None, "tables": tables, "A": {"changes": {"spells": ["charm"]}}}


def test_it_casts_a_hex_that_matters_and_only_once():
    brute = {"changes": {"damage": "30 slashing"}}
    fight = staged("Aa", **caster("0 magic inflicts odd", turns=9, to_hit=-20), a=brute)
    assert until(fight, 1).suggest() == Strike(2, "charm")
    act(fight, 1, Strike(2, "charm"), attack=[10])
    assert until(fight, 1).suggest() == Strike(2, "blow")


def test_it_gives_a_buff_to_a_friend_and_not_to_the_enemy():
    champion = {"changes": {"damage": "30 slashing"}}
    fight = staged("BAa", **caster("0 magic inflicts odd", turns=9, speed=100), B=champion, a={})
    assert until(fight, 1).suggest() == Strike(2, "charm")


def test_it_counts_what_a_status_will_deal():
    fight = staged("Aa", **caster("0 magic inflicts odd", turns=3, tick="4 poison"), a={})
    assert until(fight, 1).suggest() == Strike(2, "charm")


def test_it_takes_a_slim_chance_over_none():
    fight = staged("Aa", rules="plain", A={"changes": {"damage": "3d6 slashing"}}, a={"changes": {"dodge": 99}})
    assert until(fight, 1).suggest() == Strike(2, "blow")


def test_a_few_trials_serve_many_fights_and_equal_scenes():
    def fight_on(scene):
        for seed in range(30):
            Encounter(scene, seed=seed, private=True, history=False).run()
        return trial.cache_info().misses

    scene, before = load_scene("knight(hp=41) v troll(hp=57)"), trial.cache_info().misses
    assert (after := fight_on(pickle.loads(pickle.dumps(scene)))) - before < 120
    assert fight_on(pickle.loads(pickle.dumps(scene))) == after


@pytest.mark.parametrize("name", ["opening", "flood", "boss", "corrosion"])
def test_what_is_remembered_of_a_fighter_is_never_stale(name):
    fight = Encounter(name, seed=2, private=True, history=False)
    while fight.current:
        remembered = [(profile_of(fight, one), fight.action_points(one)) for one in fight.standing]
        fight.forget()
        assert [(profile_of(fight, one), fight.action_points(one)) for one in fight.standing] == remembered
        fight.step()


def test_a_long_walk_to_the_enemy_is_no_stalemate():
    fight = Encounter(maze(2, size=66), seed=1, private=True, history=False)
    assert fight.run().winner is not None and fight.turn > 210


def test_a_big_fight_gets_past_crates_and_has_the_same_future_after_undo():
    rows = ["A" * 3 + "." * 20 + "c" + "." * 20 + "a" * 3] * 10
    fight = staged(" ".join(rows), A="orc", c="crate", a="goblin")
    assert fight.run().winner == "west"
    fight = Encounter("15 goblins v 15 goblins", seed=1, private=True)
    for _ in range(40):
        fight.step()
    point = Checkpoint.of(fight), list(fight.history)
    fight.run()
    end = story(fight)
    fight.resume(point[1], point[0])
    fight.run()
    assert story(fight) == end
