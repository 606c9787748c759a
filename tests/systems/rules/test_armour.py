import pytest

from scathe import Armour, ArmourBroke, Defence, Resistance, Skills, Weapon

KINDS = [
    (("fur",), 1, False),
    (("leather",), 2, False),
    (("reinforced leather",), 3, True),
    (("chain",), 4, True),
    (("plate",), 5, True),
    (("scale",), 5, True),
    (("plate", "chain"), 6, True),
    (("chain", "scale"), 6, True),
]


@pytest.mark.parametrize(("kinds", "points", "metal"), KINDS)
def test_each_kind_has_its_points_and_from_reinforced_leather_up_is_metal(fight, kinds, points, metal):
    assert fight.hit(fight.wearing(*kinds), "9 slashing").absorbed == points
    assert fight.roll(damage=[3] * metal).hit(fight.wearing(*kinds), "9 lightning").dealt == 9 + 3 * metal - points


def test_armour_given_as_a_number_is_not_metal(fight):
    assert fight.dealt("9 lightning", Armour(5)) == 4


def test_a_fighter_may_be_limited_to_certain_kinds(fight):
    druid = fight.creature(Skills(armour=("fur", "leather")))
    assert fight.wear(druid, "chain").reason == "it may not wear chain"
    assert fight.wear(druid, "leather") and fight.armour(druid) == 2


def test_damage_comes_off_a_pool_first_and_the_rest_reaches_hit_points(fight):
    target = fight.wearing("chain", hp=6)
    fight.swing(Weapon(call="double"), at=target)
    assert (fight.armour(target), fight.hp(target), fight.events(ArmourBroke)) == (2, 6, [])
    fight.swing(Weapon(call="triple"), at=target)
    assert (fight.armour(target), fight.hp(target), len(fight.events(ArmourBroke))) == (0, 5, 1)


@pytest.mark.parametrize(("rules", "face", "points", "lost"), [("larp", None, 2, 0), ("standard", 15, 4, 2)])
def test_a_level_2_fireball_on_chain(under, rules, face, points, lost):
    fight = under(rules)
    target = fight.swing(Weapon.spell(2, "fire"), face=face, at=fight.wearing("chain")).target
    assert (fight.armour(target), fight.lost(target)) == (points, lost)


def test_broken_armour_gives_nothing_its_resistances_included(fight):
    target = fight.wearing("leather", resistance=Resistance(fire=100))
    hits = "5 fire", "2 slashing", "5 fire", "2 slashing"
    assert [fight.hit(target, damage).dealt for damage in hits] == [0, 0, 5, 2]


def test_a_reduction_comes_off_each_hit_and_is_not_used_up(under):
    fight = under("chained")
    target = fight.wearing("chain")
    assert [fight.hit(target, f"{amount} slashing").dealt for amount in (6, 6, 3)] == [2, 2, 0]
    assert fight.armour(target) == 4


def banded(fight, kind, total, dodge=10):
    target = fight.creature(Defence(dodge, 5), Armour(5))
    hit = fight.swing(Weapon(f"5 {kind}", 5), face=total - 5, at=target)
    assert fight.armour(target) == 5
    return hit.dealt if hit.landed else "no hit"


@pytest.mark.parametrize(("total", "dealt"), [(24, 5), (20, 5), (19, 4), (17, 2), (15, 0), (14, "no hit")])
def test_a_roll_inside_a_band_loses_as_much_as_it_fell_short_of_the_top(under, total, dealt):
    assert banded(under("elemental"), "slashing", total) == dealt


def test_a_hit_with_no_roll_or_from_below_lands_at_the_bottom_of_a_band(under):
    fight = under("elemental")
    assert fight.dealt("7 piercing", Armour(5)) == 2
    assert fight.swing(Weapon("7 piercing"), face=20, at=fight.creature(Defence(30), Armour(5))).dealt == 2


@pytest.mark.parametrize(("total", "dealt"), [(17, 5), (16, 4), (15, 3)])
def test_against_blunt_half_of_a_band_does_not_count(under, total, dealt):
    assert banded(under("elemental"), "blunt", total) == dealt


def test_half_of_blunt_rounded_up_passes_a_band(under):
    assert under("elemental").dealt("5 blunt", Armour(40)) == 3


def test_half_of_blunt_rounded_up_passes_a_pool(fight):
    hit = fight.hit(fight.creature(Armour(4)), "5 blunt")
    assert (hit.dealt, fight.armour(hit.target)) == (3, 2)
    assert fight.dealt("9 blunt", Armour(1)) == 8


def test_half_of_blunt_rounded_up_passes_a_reduction(under):
    assert under("chained", rules={"crush": True}).dealt("5 blunt", Armour(4)) == 3


def test_only_the_best_kind_worn_counts(fight):
    assert fight.hit(fight.wearing("leather", "chain", "fur"), "9 slashing").dealt == 5


def test_what_is_worn_beneath_is_no_reserve_but_a_carried_suit_is_fresh(fight):
    target = fight.wearing("leather", "chain")
    assert fight.hit(target, "4 slashing").absorbed == 4
    assert fight.take_off(target, "chain") and fight.armour(target) == 0
    assert fight.wear(target, "plate") and fight.armour(target) == 5


def test_damage_stays_with_the_suit_when_it_is_taken_off(fight):
    first, second = fight.wearing("plate"), fight.creature()
    fight.hit(first, "2 slashing")
    fight.wear(second, fight.take_off(first, "plate").piece)
    assert (fight.armour(first), fight.armour(second)) == (0, 3)


@pytest.mark.parametrize(("blow", "left"), [(1, 5), (3, 3), (4, 2), (5, 1), (6, 0)])
def test_plate_with_chain_is_a_kind(fight, blow, left):
    target = fight.wearing("plate", "chain")
    assert (fight.hit(target, f"{blow} slashing").dealt, fight.armour(target)) == (0, left)


@pytest.mark.parametrize(("other", "points"), [(None, 0), ("vambraces", 0), ("greaves", 4), ("body", 4)])
def test_vambraces_need_a_body_piece_or_greaves(fight, other, points):
    target = fight.wearing("chain", covers="vambraces", resistance=Resistance(cold=100))
    if other:
        fight.wear(target, fight.rules.piece("leather", covers=other))
    assert fight.get(target, Armour).max_points == points
    assert fight.hit(target, "3 cold").dealt == (0 if points else 3)
    assert fight.hit(target, "9 slashing").absorbed == points


def test_with_layers_off_the_other_pieces_are_a_reserve(under):
    fight = under("plain")
    target = fight.wearing("leather", "chain")
    assert [fight.hit(target, "9 slashing").absorbed for _ in range(3)] == [4, 2, 0]


@pytest.mark.parametrize("works_as", ["pool", "reduction", "band"])
def test_each_corrosive_hit_takes_1_point_off_the_armour_and_its_maximum(under, works_as):
    fight = under("standard", armour={"works_as": works_as})
    target = fight.wearing("chain")
    assert fight.hit(target, "3 corrosive + 4 corrosive").dealt == 7
    assert (fight.armour(target), fight.get(target, Armour).max_points) == (3, 3)


@pytest.mark.parametrize(
    ("resistance", "points"), [({"corrosive": 100}, 4), ({"acid": 100}, 4), ({"corrosive": 99}, 3)]
)
def test_only_immunity_saves_armour_from_corrosion(fight, resistance, points):
    target = fight.creature(Armour(4), Resistance(resistance))
    assert (fight.hit(target, "3 corrosive").dealt, fight.armour(target)) == (0, points)


def test_corrosive_doubles_if_no_point_was_left_before_the_hit_or_none_is_worn(fight):
    target = fight.creature(Armour(1))
    assert [fight.hit(target, "3 corrosive").dealt for _ in range(2)] == [3, 6]
    assert fight.dealt("3 corrosive") == 6


def test_corrosive_does_not_double_on_an_object(fight):
    assert fight.hit(fight.thing(durability=5), "3 corrosive").dealt == 3


def test_armour_absorbs_before_it_corrodes(fight):
    target = fight.creature(Armour(4))
    hit = fight.hit(target, "1 corrosive + 4 slashing")
    assert (hit.absorbed, hit.dealt, fight.get(target, Armour).max_points) == (4, 1, 3)


@pytest.mark.parametrize(("damage", "dealt"), [("1 slashing", 0), ("1 corrosive", 1)])
def test_plate_over_chain_loses_its_six_points_one_at_a_time(fight, damage, dealt):
    target = fight.wearing("plate", "chain")
    blows = [(fight.hit(target, damage).dealt, fight.armour(target)) for _ in range(6)]
    assert blows == [(dealt, left) for left in (5, 4, 3, 2, 1, 0)]


def test_a_broken_piece_under_a_whole_one_gives_no_resistance(fight):
    target = fight.wearing("plate")
    fight.wear(target, fight.rules.piece("fur", resistance=Resistance(cold=100)))
    assert fight.hit(target, "4 cold").dealt == 0
    fight.hit(target, "1 slashing")
    assert (fight.armour(target), fight.hit(target, "4 cold").dealt) == (4, 4)
