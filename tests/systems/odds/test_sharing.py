"""Odds share each phase of a hit between the states that look alike to it. That never changes the answer."""

import copy
import os
import random
from collections import Counter
from unittest.mock import patch

import pytest

from scathe import (
    Abilities,
    Armour,
    Attack,
    Bestiary,
    Combat,
    Damage,
    Defence,
    Effect,
    Health,
    MemoryStore,
    Reflective,
    Resistance,
    Rulebook,
    Weapon,
    bind,
)
from scathe.systems.actions.use import action_of
from scathe.systems.odds import memory
from scathe.systems.odds.question import Question
from scathe.systems.odds.requests import Attacking, using
from scathe.systems.odds.runner import PhaseRunner
from scathe.systems.odds.script import Script
from tests.systems.abilities.random_abilities import Brawl
from tests.systems.characters.cast import Game
from tests.systems.odds.brute import always_cut, answers, brute, in_every_way
from tests.systems.odds.test_every_face import same_for_attacks, small_dice, some_damage, some_target, table

SEEDS = range(int(os.environ.get("SCATHE_SEEDS", 20)))
BLADE = Damage.parse("1d8+3 slashing + 3d6 fire")


@pytest.fixture
def paths(monkeypatch):
    """Has one entry for each time that steps are run."""
    calls, run = [], PhaseRunner.run
    monkeypatch.setattr(PhaseRunner, "run", lambda self, dice: calls.append(1) or run(self, dice))
    return calls


def plain_troll(combat):
    return combat.store.create(Health(40), Armour(4), Resistance(fire=-25))


def assert_cutting_changes_nothing(combat, actions, **options):
    question = Question(combat.context, actions, budget=1500, **options)
    with patch.object(Script, "may_cut", lambda self, hit: False):
        whole = question.answer()
    if all(forecast.odds.exact for forecast in whole.values()):
        with always_cut():
            assert Question(combat.context, actions, **options).answer() == whole


@pytest.mark.parametrize("seed", SEEDS)
def test_cutting_changes_nothing_whatever_the_abilities(seed):
    brawl = Brawl(seed, hp=8, chance=bool(seed % 2))
    for _ in range(seed % 3):
        brawl.strike()
    assert_cutting_changes_nothing(brawl.combat, [Attacking(1, Attack(2))], hits=2, target=2 if seed % 4 else None)


@pytest.mark.parametrize("seed", SEEDS)
def test_cutting_changes_nothing_whatever_the_characters(seed):
    game = Game(seed, small_dice(("standard", "d20", "roguelike")[seed % 3])).after(seed % 5 * 2)
    actor, action, target, *_ = game.an_order()
    action = action_of(game.combat.context, actor, action)
    assert_cutting_changes_nothing(
        game.combat, using(actor, action, target), hits=2, target=target if seed % 4 else None
    )


def test_the_blade_is_rolled_once_and_not_for_each_number_of_hit_points(paths):
    combat = table("standard")
    assert combat.odds(plain_troll(combat), BLADE, hits=3).exact
    assert len(paths) < 1600


def flame_sword_odds(hits):
    combat, bestiary = table("standard"), Bestiary.load()
    knight = combat.store.create(*bestiary.changed("knight", {"weapon": "flame sword"}).components())
    troll = combat.store.create(*bestiary.changed("troll", {"armour": "plate"}).components())
    return combat.attack_odds(knight, troll, hits=hits)


def test_two_flame_sword_attacks_on_a_plated_troll_are_exact(paths):
    odds = flame_sword_odds(2)
    assert odds.exact and odds.statuses["seared"] > 0.5
    assert len(paths) < 8500


def test_exact_odds_are_given_up_once_the_first_round_shows_that_they_are_out_of_reach(paths):
    assert not flame_sword_odds(3).exact
    assert len(paths) < 1000


@pytest.mark.parametrize(
    ("holder", "trigger"),
    [
        (1, {"when": "hits", "status": "prone"}),
        (1, {"when": "hits", "status": "enraged", "to": "self"}),
        (2, {"when": "struck", "status": "prone", "to": "other"}),
        (2, {"when": "hurt", "types": ["fire"], "status": "seared"}),
    ],
)
def test_a_trigger_that_only_gives_a_status_is_shared_by_all_hit_points(paths, holder, trigger):
    combat = table(Rulebook.load("standard").extend(statuses={"odd": {"triggers": [trigger]}}))
    you, foe = combat.store.create(Health(9), Weapon("4d6 fire")), combat.store.create(Health(90))
    combat.store.add(holder, Abilities("odd"))
    combat.attack_odds(you, foe)
    paths.clear()
    combat.store.get(foe, Health).hp = 89
    combat.attack_odds(you, foe)
    assert len(paths) <= 1 + 2 * 21  # the start of the hit, and each amount that it can deal, critical or not


@pytest.mark.parametrize("hp", [0, 1, 2])
def test_a_holder_that_thorns_have_felled_fires_no_trigger_in_that_state_only(hp):
    proud = {"triggers": [{"when": "hits", "status": "prone"}, {"when": "damages", "status": "chilled"}]}
    combat = table(small_dice("standard").extend(statuses={"proud": proud}))
    you = combat.store.create(Health(2 + hp), Weapon("1d3 light"), Abilities("proud"))
    foe = combat.store.create(Health(9), Defence(2, save=9), Abilities("thorny"), Reflective(50))
    same_for_attacks(combat, you, foe, 2)


def test_tables_do_not_outlast_the_fall_of_a_giver():
    sapped = {"ends_with_giver": True, "forever": True, "resistance": {"dark": -100}}
    combat = table(Rulebook.load("standard").extend(statuses={"sapped": sapped}))
    witch, troll = combat.store.create(Health(5)), combat.store.create(Health(400))
    combat.afflict(troll, "sapped", source=witch)
    assert combat.odds(troll, "1d20 dark").mean > 20
    combat.store.get(witch, Health).hp = 0
    assert combat.odds(troll, "1d20 dark").mean < 12


def test_a_hit_with_few_paths_is_not_cut(paths):
    combat = table("standard")
    combat.odds(combat.store.create(Health(10)), "1d2 dark", hits=2)
    assert len(paths) == 2 + 2 * 2


def test_a_hit_with_few_dice_is_cut_once_it_proves_to_have_many_paths(paths):
    combat = table("standard")
    assert combat.attack_odds(combat.spawn("knight"), combat.spawn("troll"), hits=2).exact
    assert len(paths) < 700


def test_a_trigger_that_waits_for_fire_is_not_run_for_each_amount_of_it(paths):
    combat = table("standard")
    assert combat.odds(combat.store.create(Health(58), Abilities("regenerating")), BLADE, hits=2).exact
    assert len(paths) < 1500


def test_after_hit_points_change_only_the_steps_that_read_them_run_again(paths):
    combat = table("standard")
    combat.odds(troll := plain_troll(combat), BLADE)
    paths.clear()
    combat.store.get(troll, Health).hp = 35
    combat.odds(troll, BLADE)
    assert len(paths) == 1 + 27  # the start of the hit, and each amount that it can deal


def change_something(combat, draw, attacker, target):
    store = combat.store
    fighter = draw.choice([attacker, target, target])
    health, weapon = store.get(fighter, Health), store.get(attacker, Weapon)
    changes = [
        lambda: store.add(target, Resistance(**{draw.choice(["fire", "cold", "blunt"]): 50})),
        lambda: setattr(store.get(target, Defence), "save", draw.randint(0, 2)),
        lambda: setattr(weapon, "damage", Damage.parse(some_damage(combat, draw))),
        lambda: combat.afflict(fighter, draw.choice(["drenched", "burning", "prone"])),
        lambda: combat.attack(attacker, target),
        lambda: "armour" in combat.steps and combat.steps.remove("armour"),
        # An equal component takes its place, and the old one is then changed.
        lambda: (store.add(attacker, copy.copy(weapon)), setattr(weapon, "to_hit", -9)),
    ]
    if health is not None:
        changes += [lambda: setattr(health, "hp", draw.randint(0, 9))] * 9
        changes += [lambda: setattr(health, "max_hp", draw.randint(9, 40))]
        changes += [lambda: store.add(fighter, Health(draw.randint(1, health.max_hp), health.max_hp))]
    draw.choice(changes)()


@pytest.mark.parametrize("seed", SEEDS)
def test_an_answer_does_not_depend_on_what_was_asked_before(seed):
    combat, draw = table(small_dice(("standard", "d20")[seed % 2])), random.Random(seed)
    target, attacker = some_target(combat, draw), combat.store.create(Health(4), Weapon(some_damage(combat, draw)))
    size = {"hits": 2, "turns": seed % 3 // 2, "budget": draw.choice([150, 400])}
    for _ in range(8):
        assert combat.attack_odds(attacker, target, **size) == copy.deepcopy(combat).attack_odds(
            attacker, target, **size
        )
        change_something(combat, draw, attacker, target)


def assert_hit_points_can_change(combat, draw, fighters, ask):
    with always_cut():
        for _ in range(4):
            assert ask(combat) == ask(copy.deepcopy(combat))
            combat.store.get(draw.choice(fighters), combat.context.health.component).hp = draw.randint(0, 8)


@pytest.mark.parametrize("seed", SEEDS)
def test_tables_outlast_a_change_of_hit_points_whatever_the_abilities(seed):
    brawl = Brawl(seed, hp=8, chance=bool(seed % 2))
    assert_hit_points_can_change(
        brawl.combat, brawl.draw, [1, 2, 2, 3], lambda twin: twin.attack_odds(1, 2, budget=300)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_tables_outlast_a_change_of_hit_points_whatever_the_characters(seed):
    game = Game(7 * seed, small_dice(("standard", "d20", "roguelike")[seed % 3])).after(seed % 5 * 2)
    actor, action, target, *_ = game.an_order()
    assert_hit_points_can_change(
        game.combat, game.chance, [actor, target], lambda twin: twin.use_odds(actor, action, target, budget=300)
    )


def test_remembered_tables_are_paid_for_again_so_they_never_make_odds_exact():
    combat, kinds = table("standard"), Counter()
    troll = plain_troll(combat)
    for hp in (40, 3, 25, 12, 33, 18, 6):
        combat.store.get(troll, Health).hp = hp
        for budget in range(180, 300, 20):
            odds = combat.odds(troll, BLADE, budget=budget)
            assert odds == copy.deepcopy(combat).odds(troll, BLADE, budget=budget)
            kinds[budget, odds.exact] += 1
    assert any((budget, not exact) in kinds for budget, exact in kinds)


def test_a_weapon_that_was_asked_about_can_be_changed_afterwards():
    combat = table("standard")
    you, troll, axe = combat.store.create(Health(9)), plain_troll(combat), Weapon("4d6 slashing", knockdown=8)
    combat.attack_odds(you, troll, weapon=axe)
    spare, axe.knockdown = copy.copy(axe), 0
    combat.store.get(troll, Health).hp = 5000
    assert combat.attack_odds(you, troll, weapon=spare) == copy.deepcopy(combat).attack_odds(you, troll, weapon=spare)


def test_a_games_steps_may_tell_each_other_things_through_a_closure():
    combat, rolled = table(small_dice("standard")), []
    combat.steps.insert("remember", lambda hit: rolled.append(hit.amount()), after="roll")
    combat.steps.insert("echo", lambda hit: rolled.pop() > 3 and hit.afflict("chilled"), after="death")
    target = combat.store.create(Health(7), Armour(2))
    odds = in_every_way(combat, target, lambda twin: twin.odds(target, "1d3+1 fire", hits=2))
    assert answers(odds) == brute(combat, target, lambda twin: twin.hit(target, "1d3+1 fire"), 2) and odds.chill


def test_the_steps_before_a_games_step_are_shared(paths):
    combat = table("standard")
    combat.steps.insert("watch", lambda hit: None, after="triggers")
    assert combat.odds(plain_troll(combat), "2d6+3 fire", hits=2).exact
    assert len(paths) < 400


def test_a_games_step_may_read_the_explanation():
    combat = table(small_dice("standard"))
    combat.steps.insert("lucky", lambda hit: "rolls 2" in str(hit.explain()) and hit.afflict("chilled"), after="death")
    target = combat.store.create(Health(9), Defence(save=9))
    odds = in_every_way(combat, target, lambda twin: twin.odds(target, "1d3 dark"))
    assert answers(odds) == brute(combat, target, lambda twin: twin.hit(target, "1d3 dark")) and 0 < odds.chill < 1


def test_a_games_step_may_remember_a_hit_for_one_that_it_sets_off():
    combat, blow = table(small_dice("standard")), [0]

    def sharpen_thorns(hit):
        if hit.is_attack:
            blow[0] = hit.amount()
        else:
            hit.increase(blow[0])

    combat.steps.insert("sharpen", sharpen_thorns, before="armour")
    you = combat.store.create(Health(4), Weapon("1d3 dark"), Defence(save=9))
    foe = combat.store.create(Health(9), Defence(2, save=9), Abilities("thorny"))
    odds = in_every_way(combat, foe, lambda twin: twin.attack_odds(you, foe, hits=2))
    assert answers(odds) == brute(combat, foe, lambda twin: twin.attack(you, foe), 2)


class Body:
    def __init__(self, hp):
        self._hp = self.max_hp = hp

    hp = property(lambda self: self._hp, lambda self, hp: setattr(self, "_hp", hp))


@pytest.mark.parametrize("with_a_step", [False, True])
def test_hit_points_in_a_games_own_component_with_a_setter(with_a_step):
    combat = Combat(small_dice("standard"), store=MemoryStore(), health=bind(Body))
    if with_a_step:
        combat.steps.insert("frail", lambda hit: hit.increase(int(hit.read(Body).hp < 5)), before="armour")
    target = combat.store.create(Body(8), Armour(1))
    odds = in_every_way(combat, target, lambda twin: twin.odds(target, "1d3+1 fire", hits=2))
    assert answers(odds) == brute(combat, target, lambda twin: twin.hit(target, "1d3+1 fire"), 2)


@pytest.mark.parametrize(("kind", "with_a_step"), [(Health, False), (Body, False), (Body, True)])
def test_hit_points_that_both_fighters_share(kind, with_a_step):
    combat, life = Combat(small_dice("standard"), store=MemoryStore(), health=bind(kind)), kind(9)
    if with_a_step:
        combat.steps.insert("frail", lambda hit: hit.increase(int(hit.read(kind).hp < 7)), before="armour")
    you = combat.store.create(life, Weapon("1d3 dark"), Defence(save=9))
    foe = combat.store.create(life, Defence(2, save=9), Abilities("thorny"))
    odds = in_every_way(combat, foe, lambda twin: twin.attack_odds(you, foe, hits=2))
    assert answers(odds) == brute(combat, foe, lambda twin: twin.attack(you, foe), 2)
    assert odds.source_hp == {left - 9: chance for left, chance in odds.hp_left.items()}


def test_an_attribute_in_a_component_that_both_fighters_share():
    class Mood:
        rage = 0

    combat = Combat(small_dice("roguelike").extend(attributes={"rage": 0}), store=MemoryStore(), attributes=Mood)
    taunt, mood = Weapon("{rage} dark", effects=[Effect(gain={"rage": 1})]), Mood()
    you, foe = combat.store.create(Health(9), taunt, mood), combat.store.create(Health(9), mood)
    assert in_every_way(combat, foe, lambda twin: twin.attack_odds(you, foe, hits=3)).hp_lost == {0 + 1 + 2: 1}


def test_what_is_remembered_is_bounded(monkeypatch):
    monkeypatch.setattr(memory, "_MOST_KEPT", 400)
    combat = table("standard")
    troll = plain_troll(combat)
    for plus in range(20):
        combat.odds(troll, f"4d6+{plus} dark")
    combat.odds(troll, BLADE)
    sizes = [size for _, size in combat._odds._caches.values()]
    assert 200 < sum(sizes) <= 400 and max(sizes) <= 100
