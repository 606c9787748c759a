"""What a game may do with our components as a matter of course."""

import copy
from dataclasses import make_dataclass
from fractions import Fraction

import esper
import pytest

import scathe
from scathe import (
    Abilities,
    Age,
    Armour,
    Burning,
    Combat,
    Conditions,
    Defence,
    Durability,
    Dying,
    Fizzled,
    Flammable,
    Health,
    MemoryStore,
    Modifiers,
    Reflective,
    Rulebook,
    ScatheError,
    Skills,
    Weapon,
    Wound,
    bind,
)
from scathe.components import __all__ as component_names
from tests.systems.host import Stats, hp

NOT_SEALED = ("Health", "Noun", "Action", "Effect", "Trigger", "Identity", "ScatheError", "FileError")


@pytest.mark.parametrize("name", sorted(set(component_names).difference(NOT_SEALED)))
def test_a_subclass_of_a_component_is_refused_with_the_reason(name):
    with pytest.raises(ScatheError, match=f"Mine cannot be a subclass of {name}, because esper"):

        class Mine(getattr(scathe, name)):
            pass


def test_a_subclass_of_health_has_to_be_bound(combat):
    class Vitals(Health):
        pass

    orc, rat = esper.create_entity(Vitals(0, 9)), esper.create_entity(Health(9))
    with pytest.raises(ScatheError, match=r"needs Combat\(health=bind\(Vitals\)\)"):
        combat.attack(orc, rat)
    assert Combat(health=bind(Vitals)).hit(esper.create_entity(Vitals(9)), "2 dark").hp_lost == 2


@pytest.mark.parametrize("give", [lambda worn: worn, copy.copy, lambda worn: Armour(pieces=worn.pieces)])
@pytest.mark.parametrize("struck", [0, 1])
def test_one_suit_given_to_two_is_damaged_on_one(combat, give, struck):
    worn = Armour(4)
    pair = [esper.create_entity(Health(9), worn), esper.create_entity(Health(9), give(worn))]
    combat.hit(pair[struck], "3 slashing")
    left = [esper.component_for_entity(one, Armour).points for one in pair]
    assert (left[struck], left[1 - struck]) == (1, 4)


def test_one_piece_put_on_two_is_damaged_on_one(combat):
    a, b, plate = esper.create_entity(Health(9)), esper.create_entity(Health(9)), combat.rules.piece("plate")
    combat.wear(a, plate)
    combat.hit(a, "1 slashing")
    combat.wear(b, plate)
    combat.hit(a, "4 slashing")
    assert [esper.component_for_entity(one, Armour).points for one in (a, b)] == [0, 4]


@pytest.mark.parametrize(
    ("shared", "change"),
    [
        (Conditions, lambda combat, one: combat.afflict(one, "paralysed")),
        (Wound, lambda combat, one: combat.afflict(one, "bleeding")),
        (Modifiers, lambda combat, one: combat.add_modifier(one, "ring", save=1)),
        (Age, lambda combat, one: combat.hit(one, "5 age")),
        (lambda: Burning(left=1), lambda combat, one: combat.afflict(one, "burning")),
    ],
)
def test_a_change_to_a_shared_component_stays_with_its_target(combat, shared, change):
    component = shared()
    a, b = (esper.create_entity(Health(9), component) for _ in range(2))
    change(combat, a)
    assert [esper.component_for_entity(one, type(component)) == shared() for one in (a, b)] == [False, True]


def test_crates_that_share_durability_wear_down_apart(combat):
    wood = Durability(2)
    crates = [esper.create_entity(wood) for _ in range(2)]
    combat.hit(crates[1], "10 blunt")
    assert [esper.component_for_entity(one, Durability).points for one in crates] == [2, 1]


@pytest.mark.parametrize(("timer", "left", "turns"), [(Dying, 0, 18), (Burning, 99, 3)])
@pytest.mark.parametrize("in_turn", [False, True])
def test_one_timer_on_three_runs_its_full_time_on_each(combat, timer, left, turns, in_turn):
    shared = timer()
    three = [esper.create_entity(Health(left, 99), shared) for _ in range(3)]
    held = []
    for _ in range(turns):
        for only in [[one] for one in three] if in_turn else [None]:
            combat.advance(only=only)
        held.append([esper.has_component(one, timer) for one in three])
    assert held[-2:] == [[True] * 3, [False] * 3]


def test_one_who_awaits_deletion_is_gone_but_no_mistake(combat):
    orc, you = esper.create_entity(Health(9)), esper.create_entity(Health(9))
    esper.delete_entity(orc)
    results = combat.hit(orc, "1 dark"), combat.attack(you, orc), combat.attack(orc, you), combat.heal(orc, 1)
    assert not any(results) and not combat.add_modifier(orc, "ring") and not combat.queue(orc, "1 dark")
    assert [type(event) for event in combat.drain()] == [Fizzled] * 3
    assert (combat.odds(orc, "1 dark").hit, combat.statuses(orc)) == (0, {})


@pytest.mark.parametrize(
    ("now", "most"),
    [
        ("hp", "max_hp"),
        ("health", "max_health"),
        ("current", "max"),
        ("value", "maximum"),
        ("current_life", "max_life"),
        ("curHP", "maxHP"),
        ("hp", "max_health"),
        ("hp_current", "hp_max"),
    ],
)
def test_bind_finds_a_maximum_with_a_usual_name(scathe_world, now, most):
    kind = make_dataclass("Vitals", ["max_mana", now, most])
    assert Combat(health=bind(kind, hp=now)).heal(esper.create_entity(kind(6, 75, 80)), 15).healed == 5


def test_one_health_on_two_heads_is_one_pool_in_a_blast_and_a_save(combat):
    pool = Health(20)
    heads = [esper.create_entity(pool), esper.create_entity(pool), esper.create_entity(Health(20))]
    combat.blast(heads, "5 dark")
    assert list(map(hp, heads)) == [10, 10, 15]
    loaded = list(combat.load(combat.save()).values())
    combat.hit(loaded[1], "3 dark")
    assert list(map(hp, loaded)) == [7, 7, 15]


def test_odds_see_that_two_heads_are_one_pool(combat):
    biter = esper.create_entity(Health(5), Weapon("3 dark"))
    spiny = esper.create_entity(pool := Health(5), Abilities("thorny"))
    assert combat.attack_odds(biter, spiny).down == 0
    esper.add_component(biter, pool)
    assert combat.attack_odds(biter, spiny).down == Fraction(11, 20)


def test_process_goes_by_the_seconds_given_or_by_the_installed_clock(combat):
    combat.process(0.25)
    combat.process()
    assert combat.seconds == 10.25
    combat.install(clock="manual")
    combat.process(0.25)
    assert combat.seconds == 10.25


@pytest.mark.parametrize(("seconds", "raised"), [(0, True), (180, True), (181, False), (10_000, False)])
@pytest.mark.parametrize("alone", [False, True])
def test_one_whom_the_game_set_to_0_can_be_raised_for_the_usual_time(combat, seconds, raised, alone):
    orc = esper.create_entity(health := Health(9))
    combat.advance(seconds=10_000)
    health.hp = 0
    combat.advance(seconds=seconds, only=[orc] if alone else None)
    assert bool(combat.resurrect(orc)) == raised


@pytest.mark.parametrize(("seconds", "raised"), [(170, True), (250, False)])
@pytest.mark.parametrize("vitals", [Health, Stats])
@pytest.mark.parametrize("step", [10, 0.5])
def test_one_in_a_crowd_whom_the_game_set_to_0_is_noticed(seconds, raised, vitals, step):
    combat = Combat(store=MemoryStore(), health=bind(vitals))
    crowd = [combat.store.create(vitals(9, 9)) for _ in range(3000)]
    combat.advance(seconds=step)
    combat.store.get(crowd[-1], vitals).hp = 0
    for _ in range(int(seconds / step)):
        combat.advance(seconds=step)
    assert bool(combat.resurrect(crowd[-1])) == raised


def test_into_may_name_only_ids_in_the_save(combat):
    orc = esper.create_entity(Health(9))
    with pytest.raises(ScatheError, match=r"into names \[99\]"):
        combat.load(combat.save(), into={99: orc})


def test_a_whole_number_assigned_as_a_float_is_saved(combat):
    esper.create_entity(Health(9), defence := Defence(), weapon := Weapon("1 dark"))
    defence.dodge, defence.guard, weapon.damage = 12.0, -1, "2 dark"
    other = Combat(store=MemoryStore())
    (orc,) = other.load(combat.save()).values()
    assert (other.store.get(orc, Defence), other.store.get(orc, Weapon)) == (Defence(12, -1), Weapon("2 dark"))


@pytest.mark.parametrize("value", [2.5, "3", float("nan")])
@pytest.mark.parametrize(
    ("kind", "field"),
    [
        (Defence, "dodge"),
        (Defence, "reduction"),
        (Weapon, "to_hit"),
        (Weapon, "knockdown"),
        (Weapon, "enhancement"),
        (Skills, "might"),
        (Flammable, "rating"),
        (Reflective, "percent"),
    ],
)
def test_a_value_that_cannot_be_saved_is_refused_by_the_hit_that_reads_it(combat, kind, field, value):
    a, b = (
        esper.create_entity(Health(99), Weapon("10 fire + 2 light"), Skills(), Defence(), Flammable(0), Reflective(0))
        for _ in range(2)
    )
    for one in (a, b):
        setattr(esper.component_for_entity(one, kind), field, value)
    combat.dice.load(attack=[19])
    with pytest.raises(ScatheError, match=f"{kind.__name__}: .*must be a (whole )?number|the setting `decimals`"):
        combat.attack(a, b)
    assert hp(b) == 99


def test_uninstalling_in_a_callback_skips_none_of_the_games_processors(combat):
    ran = []
    combat.install(clock="turn", priority=1)
    for number in range(5):
        esper.add_processor(type(f"Mine{number}", (esper.Processor,), {"process": lambda _, n=number: ran.append(n)})())
    combat.subscribe(lambda event: combat.uninstall())
    combat.queue(esper.create_entity(Health(9)), "1 dark")
    esper.process()
    esper.process()
    assert (ran, combat.seconds) == ([0, 1, 2, 3, 4] * 2, 10)
    combat.install(clock="turn", priority=1)
    esper.process()
    assert combat.seconds == 20


@pytest.mark.parametrize(
    ("components", "damage", "line"),
    [
        ([Defence(reduction=2)], "5 slashing", "reduction 2 does not count: the reduction rule is off"),
        ([Reflective(30)], "5 light", "reflective 30 does not count: the reflection rule is off"),
        ([Flammable(20)], "5 fire", "flammable 20 does not count: the ignite rule is off"),
        ([], "5 intense fire", "intense does not count: the intensity rule is off"),
    ],
)
def test_the_explanation_says_that_a_numbers_rule_is_off(scathe_world, components, damage, line):
    assert line in Combat("plain").hit(esper.create_entity(Health(9), *components), damage).explain()


def test_the_explanation_says_that_might_is_off(scathe_world):
    orc = esper.create_entity(Health(9), Skills(might=3), Weapon("1 blunt"))
    assert "might +3 does not count: the might rule is off" in Combat("plain").attack(orc, orc).explain()


def test_an_unknown_name_lists_the_valid_ones_and_guesses_only_when_close():
    rules = Rulebook.load()
    with pytest.raises(ScatheError, match=r"'fier'; did you mean 'fire'\?$"):
        rules.damage_type("fier")
    with pytest.raises(ScatheError, match=r"'quagmire'\. Choose from: acid, age"):
        rules.damage_type("quagmire")


def test_a_resistance_under_another_name_of_its_type_replaces_the_old_entry():
    bestiary = scathe.Bestiary.load()
    heat, fire = (bestiary.changed("troll", {"resistance": {name: 50}}).entry.resistance for name in ("heat", "fire"))
    assert heat == fire == scathe.Resistance(fire=50)


def test_only_loaded_dice_can_be_loaded():
    with pytest.raises(ScatheError, match=r"dice=LoadedDice\(\)"):
        Combat().dice.load(attack=[20])
