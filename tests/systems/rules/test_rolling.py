import pytest

from scathe import Armour, Damage, Dead, Died, Resistance, Skills, Traits, Weapon


def test_each_part_is_resisted_by_itself(fight):
    assert fight.dealt("3 fire + 2 cold") == 5
    assert fight.dealt("3 fire + 2 cold", Resistance(fire=100)) == 2


def test_each_part_is_rounded_down_by_itself(fight):
    assert fight.dealt("3 fire + 3 cold", Resistance(fire=50, cold=50)) == 2
    assert fight.dealt("3 fire + 3 fire", Resistance(fire=50)) == 2


def test_modifiers_join_the_first_part(fight):
    hit = fight.roll(damage=[2, 3]).swing(Weapon("1d8 slashing + 1d6 fire"), Skills(might=4))
    assert (hit.amount("slashing"), hit.amount("fire")) == (6, 3)


@pytest.mark.parametrize(
    ("damage", "resistance", "amounts"),
    [
        ("5 slashing/acid", {}, [3, 2]),
        ("5 slashing/acid", {"slashing": 100}, [0, 2]),
        ("5 slashing/acid", {"acid": 100}, [2, 0]),
        ("5 slashing/acid", {"slashing": 10}, [2, 2]),  # 2.25 + 2.5
        ("5 slashing/acid", {"acid": -50}, [2, 4]),  # 2.5 + 3.75
        ("6 slashing/acid", {"slashing": 50, "acid": 50}, [2, 1]),  # 1.5 + 1.5
        ("8 fire/cold/dark", {}, [3, 3, 2]),
        ("1 fire/cold", {"cold": -200}, [1, 1]),  # 0.5 + 1.5
    ],
)
def test_twinned_shares_stay_exact_and_odd_points_go_to_the_largest_fractions(fight, damage, resistance, amounts):
    hit = fight.hit(fight.creature(Resistance(resistance)), damage)
    assert (hit.amounts, hit.dealt) == (amounts, sum(amounts))


def test_twinned_types_share_one_roll(fight):
    assert fight.roll(damage=[6]).hit(fight.creature(), Damage("1d8", ("blunt", "slashing"))).amounts == [3, 3]


def test_a_doubling_touches_only_its_own_type_and_shares_one_rounding_with_resistance(fight):
    assert fight.dealt("3 corrosive + 3 dark") == 9
    assert fight.dealt("3 corrosive", Resistance(corrosive=50)) == 3
    assert fight.dealt("5 corrosive/dark") == 7  # 5 + 2.5


@pytest.mark.parametrize(("damage", "dealt", "healed"), [("5 dark/life", 3, 2), ("5 life/dark", 2, 3)])
def test_no_twinned_point_is_lost_when_a_share_heals(fight, damage, dealt, healed):
    hit = fight.hit(fight.creature(hp=10, of=20), damage)
    assert (hit.dealt, hit.healed) == (dealt, healed)


def test_a_die_that_chains_is_rolled_again_and_added_at_most_5_more_times(under):
    fight = under("chained")
    assert fight.roll(damage=[4] * 6).dealt("1d4 dark") == 24
    assert fight.roll(damage=[4, 2, 3]).dealt("2d4 dark") == 9


def test_age_dice_chain_at_most_twice(under):
    fight = under("chained").roll(damage=[4] * 3)
    assert "aged to 12" in fight.hit(fight.creature(), "1d4 age").explain()


@pytest.mark.parametrize("rules", ["standard", "classic", "larp", "elemental", "plain", "small"])
def test_outside_chained_a_die_chains_only_when_written_so(under, rules):
    fight = under(rules)
    assert fight.roll(damage=[4]).dealt("1d4 dark") == 4
    assert fight.roll(damage=[4, 1]).dealt("1d4! dark") == 5


def test_fall_and_durability_dice_never_chain_unless_written_so(under):
    fight = under("chained")
    assert fight.roll(damage=[4, 4]).fall(fight.creature(), feet=10).dealt == 8
    door = fight.thing(durability=20)
    fight.roll(damage=[4]).hit(door, "1d4 blunt direct")
    fight.roll(damage=[4, 1]).hit(door, "1d4! blunt direct")
    assert fight.durability(door) == 11


@pytest.mark.parametrize(("feet", "dice"), [(0, 0), (4.9, 0), (5, 1), (14, 2), (15, 3)])
def test_a_fall_deals_1d4_blunt_for_each_full_5_feet(fight, feet, dice):
    hit = fight.roll(damage=[3] * dice).fall(fight.creature(), feet=feet)
    assert (hit.dealt, hit.types) == (3 * dice, ("blunt",))


def test_a_fall_of_20_feet_breaks_no_bones(fight):
    hit = fight.roll(damage=[4, 4, 4, 4]).fall(fight.creature(), feet=20)
    assert (hit.dealt, fight.injuries(hit.target)) == (16, [])


def test_above_20_feet_each_4_breaks_a_bone(fight):
    hit = fight.roll(damage=[4, 1, 4, 2, 3], part=[1, 11]).fall(fight.creature(), feet=25)
    assert (hit.dealt, fight.injuries(hit.target)) == (14, [("left leg", "broken"), ("left arm", "broken")])


BONES = ["left leg"] * 5 + ["right leg"] * 5 + ["left arm"] * 3 + ["right arm"] * 3 + ["torso"] * 3


@pytest.mark.parametrize("first", [[], [20]])
def test_a_d20_places_the_bone_and_a_20_is_rolled_again(fight, first):
    for face, part in enumerate(BONES, 1):
        hit = fight.roll(damage=[4, 1, 1, 1], part=[*first, face]).fall(fight.creature(), feet=21)
        assert fight.injuries(hit.target) == [(part, "broken")]


def test_a_second_20_breaks_the_neck_which_kills_even_a_hero(fight):
    hero, pusher = fight.creature(Traits("hero"), hp=50), fight.creature()
    hit = fight.roll(damage=[4, 1, 1, 1, 1], part=[20, 20]).fall(hero, feet=25, source=pusher)
    assert (hit.killed, hit.dealt, hit.hp_lost, fight.hp(hero)) == (True, 8, 50, 0)
    assert fight.get(hero, Dead) == Dead()
    assert [died.source for died in fight.events(Died)] == [pusher]


def test_a_fall_meets_armour_as_any_blunt_hit_does(fight):
    hit = fight.roll(damage=[4, 3]).fall(fight.creature(Armour(9)), feet=10)
    assert (hit.dealt, hit.absorbed) == (4, 3)


def test_a_fall_that_deals_nothing_breaks_no_bones(fight):
    hit = fight.roll(damage=[4] * 5).fall(fight.creature(Resistance(blunt=100)), feet=25)
    assert (hit.dealt, fight.injuries(hit.target)) == (0, [])
