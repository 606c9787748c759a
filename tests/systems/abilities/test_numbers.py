"""The numbers that a status, an injury, a suit or a modifier puts on a fighter."""

from fractions import Fraction

import pytest

from scathe import Abilities, Armour, Damaged, Defence, Injury, Resistance, Weapon, Wound
from tests.systems.rules.paths import every_way, spreading


def by_status(under, numbers, **changes):
    fight = under("plain", statuses={"odd": {"turns": 9, **numbers}}, **changes)
    fight.afflict(holder := fight.creature(), "odd")
    return fight, holder


def by_ability(under, numbers, **changes):
    fight = under("plain", statuses={"odd": numbers}, **changes)
    return fight, fight.creature(Abilities("odd"))


def by_injury(under, numbers, **changes):
    fight = under("plain", parts={"head": numbers}, **changes)
    return fight, fight.creature(Wound([Injury("head")]))


def by_suit(under, numbers, **changes):
    fight = under("plain", armour={"works_as": "reduction", "passed_by": ["magic"]}, **changes)
    return fight, fight.creature(Armour(pieces=[fight.rules.piece("fur", **numbers)]))


def by_modifier(under, numbers, **changes):
    fight = under("plain", **changes)
    fight.add_modifier(holder := fight.creature(), "odd", **numbers)
    return fight, holder


from_anything = pytest.mark.parametrize("give", [by_status, by_ability, by_injury, by_suit, by_modifier])


def swing(fight, holder, damage, *components):
    return fight.roll(attack=[15]).attack(holder, fight.creature(*components), weapon=Weapon(damage))


@from_anything
def test_written_damage_is_a_further_part_and_a_number_joins_the_first(under, give):
    fight, holder = give(under, {"damage": "2 fire"})
    assert swing(fight, holder, "5 slashing").dealt == 7
    assert swing(fight, holder, "5 slashing", Resistance(fire=100)).dealt == 5
    fight, holder = give(under, {"damage": 2})
    assert swing(fight, holder, "5 slashing + 1 cold").amounts == [7, 1]


@from_anything
def test_percentages_are_summed_and_scale_attacks_hits_and_blasts(under, give):
    fight, holder = give(under, {"damage_percent": 50})
    fight.add_modifier(holder, "rage", damage_percent=25)
    assert swing(fight, holder, "8 slashing").dealt == 14
    assert fight.dealt("8 slashing + 4 fire", Armour(0), source=holder) == 21
    assert [hit.dealt for hit in fight.blast([fight.creature(), fight.creature()], "8 fire", source=holder)] == [14, 14]


@from_anything
def test_reduction_adds_to_natural_reduction_where_that_rule_is_on(under, give):
    for on, dealt in ((True, 4), (False, 9)):
        fight, holder = give(under, {"reduction": 3}, rules={"reduction": on})
        fight.store.add(holder, Defence(reduction=2))
        assert fight.hit(holder, "9 slashing").dealt == dealt - (give is by_suit)


@from_anything
def test_a_resistance_counts(under, give):
    fight, holder = give(under, {"resistance": {"magic": 50}})
    assert (fight.hit(holder, "8 magic").dealt, fight.resistance(holder, "magic")) == (4, 50)


@from_anything
def test_temporary_hit_points_go_first(under, give):
    fight, holder = give(under, {"absorbs": 5})
    assert fight.absorbs(holder) == 5
    assert [fight.hit(holder, "3 magic").hp_lost for _ in range(3)] == [0, 1, 3]
    assert [event.shielded for event in fight.events(Damaged)] == [3, 2, 0]
    assert (fight.absorbs(holder), fight.statuses(holder), fight.modifiers(holder)) == (0, {}, {})


@every_way
def test_temporary_hit_points_meet_every_path(under, deal):
    fight = spreading(under)
    fight.add_modifier(target := fight.creature(), "barrier", absorbs=5)
    deal(fight, target, "7 magic")
    assert (fight.lost(target), fight.modifiers(target)) == (2, {})


def test_temporary_hit_points_come_after_armour_and_meet_ticks(having):
    fight = having(barrier={"turns": 9, "absorbs": 5})
    fight.afflict(target := fight.creature(Armour(2)), "barrier")
    fight.hit(target, "3 slashing")
    assert (fight.armour(target), fight.absorbs(target)) == (0, 4)
    fight.afflict(target, "venom")
    fight.advance(3)
    assert (fight.lost(target), fight.statuses(target)) == (2, {})


@pytest.mark.parametrize(("first", "second", "kept"), [(9, 4, 8), (3, 4, 4)])
def test_given_again_it_keeps_the_greater_amount(having, first, second, kept):
    fight = having(barrier={"turns": 9, "absorbs": second})
    fight.add_modifier(target := fight.creature(), "barrier", absorbs=first)
    fight.hit(target, 1)
    fight.add_modifier(target, "barrier", absorbs=second)
    assert fight.absorbs(target) == kept
    fight.afflict(other := fight.creature(), "barrier")
    fight.hit(other, 1)
    fight.afflict(other, "barrier")
    assert fight.absorbs(other) == second


@from_anything
@pytest.mark.parametrize(("sign", "chance"), [(1, Fraction(3, 4)), (-1, Fraction(1, 4))])
def test_advantage_and_exposure_roll_twice(under, give, sign, chance):
    fight, holder = give(under, {"advantage": sign})
    fight.store.add(holder, Weapon(1))
    target = fight.creature(Defence(11))
    assert fight.attack_odds(holder, target).hit == chance
    assert fight.roll(attack=[3, 17]).attack(holder, target).landed == (sign > 0)
    fight, holder = give(under, {"exposed": sign})
    fight.store.add(holder, Defence(11))
    assert fight.attack_odds(fight.creature(Weapon(1)), holder).hit == chance


def test_any_number_of_each_sign_cancel(fight):
    attacker, target = fight.creature(Weapon(1)), fight.creature(Defence(11))
    fight.add_modifier(attacker, "high ground", advantage=1)
    fight.add_modifier(attacker, "hidden", advantage=1)
    fight.add_modifier(target, "blurred", exposed=-1)
    assert fight.attack_odds(attacker, target).hit == Fraction(1, 2)
    assert fight.roll(attack=[11]).attack(attacker, target).landed


def test_a_suits_numbers_end_when_it_breaks_or_comes_off(fight):
    wearer = fight.creature(fight.rules.armour("leather", speed=-20, to_hit=2))
    assert (fight.speed(wearer), fight.to_hit(wearer)) == (0.8, 2)
    piece = fight.take_off(wearer, "leather").piece
    assert fight.speed(wearer) == 1
    fight.wear(wearer, piece)
    fight.hit(wearer, "2 slashing")
    assert (fight.speed(wearer), fight.to_hit(wearer)) == (1, 0)
