"""The table of damage types, and the rules of those that act on the target alone."""

import pytest

from scathe import (
    Age,
    Aged,
    Armour,
    Damage,
    Dead,
    Defence,
    Dying,
    Resistance,
    Rulebook,
    Sanity,
    Traits,
    Ward,
    Weapon,
)

PHYSICAL = {"blunt", "slashing", "piercing", "fire", "lightning", "air", "earth", "force", "water"}
PASSING = {"fire", "cold", "corrosive", "magic", "death", "life", "negative", "positive", "psionic", "poison"}
PASSING |= {"age", "bleed"}
TYPES = sorted(PHYSICAL | PASSING | {"acid", "light", "dark"})
SPELLINGS = {"crush": "blunt", "cut": "slashing", "pierce": "piercing", "stab": "piercing", "heat": "fire"}
SPELLINGS |= {"frost": "cold", "electric": "lightning", "wound": "bleed"}
# With these off, every type is plain damage, so the columns can be read off by themselves.
NO_HEALING = dict.fromkeys(("life", "polarity", "age", "bleeding"), False)
PASSES = {
    "standard": PASSING,
    "small": PASSING,
    "classic": set(),
    "larp": set(),
    "plain": set(),
    "chained": set(TYPES) - PHYSICAL - {"acid"},
    "elemental": {"fire", "cold", "corrosive", "magic", "death"},
}


@pytest.mark.parametrize("rules", PASSES)
def test_every_damage_type_and_status_exists_in_every_rulebook(rules):
    book = Rulebook.load(rules)
    assert (len(TYPES), sorted(book.types)) == (23, sorted([*TYPES, "physical"]))
    assert set(book.statuses) == set(Rulebook.load().statuses)


@pytest.mark.parametrize("rules", PASSES)
def test_each_rulebook_says_which_types_pass_worn_armour(under, rules):
    fight = under(rules, rules=NO_HEALING)
    assert {kind for kind in TYPES if fight.dealt(Damage(2, kind), Armour(9)) == 2} == PASSES[rules]


def test_natural_reduction_comes_off_the_physical_types_only(under):
    fight = under("plain", rules={"reduction": True})
    assert {kind for kind in TYPES if fight.dealt(Damage(2, kind), Defence(reduction=2)) == 0} == PHYSICAL


def test_where_a_types_rule_is_off_it_is_ordinary_damage(under):
    fight = under("plain")
    for kind in TYPES:
        target = fight.creature(Traits("undead", "negative", "positive"))
        assert (kind, fight.hit(target, Damage(60, kind)).dealt, fight.statuses(target)) == (kind, 60, {})


@pytest.mark.parametrize(("other", "name"), SPELLINGS.items())
def test_other_spellings_are_accepted_everywhere_in_any_letter_case(under, other, name):
    fight = under("plain")
    assert fight.dealt(f"8 {other.upper()}", Resistance({name: 50})) == 4
    assert fight.dealt(Damage(8, name), Resistance({f" {other.title()} ": 50})) == 4
    assert fight.hit(fight.creature(), Damage(8, other)).types == (name,)


def test_objects_are_harmed_by_the_physical_types_cold_corrosive_acid_and_magic_only(fight):
    harmful = {kind for kind in TYPES if fight.hit(fight.thing(durability=5), Damage(2, kind)).dealt}
    assert harmful == PHYSICAL | {"cold", "corrosive", "acid", "magic"}


@pytest.mark.parametrize("rules", ["standard", "chained"])
def test_acid_passes_natural_reduction_and_armour_of_grade_5_or_less(under, rules):
    fight = under(rules)
    assert fight.dealt("7 acid", Defence(reduction=3), fight.rules.armour("plate")) == 7
    assert fight.dealt("7 acid", fight.rules.armour("plate", "chain")) == 1
    assert [fight.dealt("7 acid", Armour(points)) for points in (5, 6)] == [7, 1]


def test_a_grade_is_the_full_points_however_few_are_left(fight):
    target = fight.creature(Armour(6))
    fight.hit(target, "4 slashing")
    assert fight.hit(target, "7 acid").absorbed == 2


@pytest.mark.parametrize(("magical", "left"), [(False, 3.5), (True, 5)])
def test_objects_and_worn_armour_take_acid_as_wear_unless_magical(fight, magical, left):
    door = fight.thing(durability=5, traits=["magical"] * magical)
    knight = fight.wearing("chain", durability=5, magical=magical)
    fight.hit(door, "15 acid")
    assert fight.hit(knight, "15 acid").dealt == 15
    assert (fight.durability(door), fight.get(knight, Armour).pieces[0].durability) == (left, left)


@pytest.mark.parametrize(("traits", "dealt"), [((), 6), (("undead",), 0), (("construct",), 0)])
def test_death_harms_only_the_living_whose_resistance_to_it_does_not_count(fight, traits, dealt):
    assert fight.dealt("6 death", Traits(*traits), Resistance(death=100)) == dealt


def test_a_vulnerability_to_death_counts(fight):
    assert fight.dealt("6 death", Resistance(death=-50)) == 9


@pytest.mark.parametrize(("traits", "hp"), [((), 16), (("undead",), 10), (("construct",), 10)])
def test_life_heals_the_living_and_does_nothing_to_others(fight, traits, hp):
    target = fight.creature(Traits(*traits), hp=10, of=20)
    assert (fight.hit(target, "6 life").dealt, fight.hp(target)) == (0, hp)


@pytest.mark.parametrize("kind", ["life", "positive"])
def test_a_part_that_heals_skips_all_defences(under, kind):
    fight = under("standard", armour={"passed_by": "none"})
    target = fight.creature(Resistance({kind: 100}), Ward(3), Armour(3), Defence(reduction=3), hp=10, of=20)
    hit = fight.hit(target, Damage(6, kind), spell=True)
    assert (hit.dealt, fight.hp(target), fight.armour(target), fight.get(target, Ward)) == (0, 16, 3, Ward(3))


def test_a_part_that_heals_lands_after_the_damage_on_a_survivor(fight):
    whole, frail = fight.creature(hp=10), fight.creature(Traits("hero"), hp=4, of=20)
    hit = fight.hit(whole, "3 life + 4 dark")
    assert (hit.dealt, hit.hp_lost, fight.hp(whole)) == (4, 4, 9)
    fight.hit(frail, "9 life + 4 dark")
    assert fight.hp(frail) == 0 and fight.get(frail, Dying)


@pytest.mark.parametrize(("damage", "hp"), [("3 life", 3), ("3 positive", 3), ("3 life + 1 dark", 0)])
def test_a_hit_that_only_heals_reaches_the_dying_but_not_the_dead(fight, damage, hp):
    hero, goblin = fight.creature(Traits("hero"), hp=9), fight.creature(hp=9)
    for target in (hero, goblin):
        fight.hit(target, "9 dark")
        fight.hit(target, damage)
    assert (fight.hp(hero), fight.can_act(hero), fight.hp(goblin)) == (hp, hp > 0, 0)


@pytest.mark.parametrize(("traits", "dealt"), [((), 4), (("positive",), 8), (("negative",), 4)])
def test_negative_is_doubled_on_the_trait_positive(fight, traits, dealt):
    assert fight.dealt("4 negative", Traits(*traits)) == dealt


def test_positive_heals_and_cures_poison(fight):
    target = fight.creature(hp=10, of=20)
    fight.hit(target, "1 poison for 3 turns + 2 poison for 3 turns")
    fight.hit(target, "4 positive")
    assert (fight.hp(target), fight.statuses(target)) == (14, {})


def test_positive_is_doubled_damage_on_the_trait_negative(fight):
    assert fight.dealt("4 positive", Traits("negative")) == 8
    assert fight.dealt("5 positive", Traits("negative"), Resistance(positive=50)) == 5


@pytest.mark.parametrize(("save", "dealt"), [(10, 7), (11, 3)])
def test_a_psionic_source_may_allow_a_save_for_half(fight, save, dealt):
    assert fight.dealt("7 psionic") == 7
    assert fight.roll(save=[save]).dealt("7 psionic check") == dealt


@pytest.mark.parametrize(("save", "critical"), [(1, False), (2, True), (1, True)])
def test_a_natural_1_on_the_check_or_a_critical_costs_1d4_of_20_sanity_once(fight, save, critical):
    target = fight.creature()
    fight.roll(save=[save], sanity=[3]).hit(target, "7 psionic check", critical=critical)
    assert fight.get(target, Sanity).points == 17


def test_at_0_sanity_a_creature_stays_disoriented(fight):
    target = fight.creature(Sanity(2), Traits("hero"), hp=9)
    fight.roll(sanity=[4]).hit(target, "1 psionic", critical=True)
    fight.afflict(target, "disoriented")
    fight.advance(turns=100)
    assert not fight.cure(target, "disoriented")
    fight.hit(target, "9 dark")
    fight.heal(target, 1, magic=True)
    assert (fight.get(target, Sanity).points, fight.to_hit(target)) == (0, -2)


def test_a_poison_is_dealt_at_once_or_each_turn_while_poisoned(fight):
    assert fight.dealt("3 poison") == 3
    target = fight.creature()
    assert fight.hit(target, "1d6 poison for 2 turns").dealt == 0
    assert fight.statuses(target) == {"poisoned": 20}
    fight.roll(damage=[5, 2]).advance(turns=5)
    assert (fight.lost(target), fight.statuses(target)) == (7, {})


@pytest.mark.parametrize("what", [Traits("undead"), Traits("construct"), Resistance(poison=100)])
def test_only_the_living_who_are_not_immune_are_poisoned(fight, what):
    target = fight.creature(what)
    assert (fight.hit(target, "3 poison + 2 poison for 3 turns").dealt, fight.statuses(target)) == (0, {})


def test_age_adds_years_instead_of_taking_hit_points(fight):
    target = fight.creature(Age(30), hp=5)
    assert fight.hit(target, "500 age").dealt == 0
    assert (fight.get(target, Age).years, fight.hp(target), fight.events(Aged)[0].years) == (530, 5, 500)


@pytest.mark.parametrize(("trait", "years"), [("undead", 30), ("construct", 35)])
def test_age_does_nothing_to_the_undead(fight, trait, years):
    target = fight.creature(Age(30, 40), Traits(trait))
    assert (fight.hit(target, "5 age").dealt, fight.get(target, Age).years) == (0, years)


def test_past_its_lifespan_a_creature_dies(fight):
    elder = fight.creature(Age(70, 80), Traits("hero"))
    assert [fight.hit(elder, f"{years} age").killed for years in (10, 1)] == [False, True]
    assert fight.hp(elder) == 0 and fight.get(elder, Dead)


def test_bleed_leaves_a_bleeding_injury_and_each_deals_1_a_turn_until_treated(fight):
    target = fight.creature()
    for part in (1, 2):
        assert fight.roll(part=[part]).hit(target, "3 bleed").dealt == 3
    fight.advance(turns=10)
    assert (fight.injuries(target), fight.lost(target)) == ([("head", "bleeding"), ("torso", "bleeding")], 26)
    fight.treat(target)
    fight.advance(turns=10)
    assert fight.lost(target) == 26


@pytest.mark.parametrize("trait", ["undead", "construct"])
def test_only_the_living_bleed(fight, trait):
    target = fight.creature(Traits(trait))
    assert fight.hit(target, "3 bleed").dealt == 0
    assert not fight.afflict(target, "bleeding")
    fight.swing(Weapon("2 slashing"), aim="head", at=target)
    fight.advance(turns=3)
    assert (fight.injuries(target), fight.lost(target)) == ([("head", "plain")], 2)
