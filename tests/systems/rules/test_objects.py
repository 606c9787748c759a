import pytest

from scathe import (
    Armour,
    Burning,
    Dead,
    Destroyed,
    Died,
    Durability,
    Flammable,
    Health,
    ItemDestroyed,
    Resistance,
    Weapon,
)


@pytest.mark.parametrize(("damage", "wear"), [(0, 0), (3, 0.5), (9, 0.5), (14, 1), (15, 1.5), (27, 2.5)])
def test_damage_to_an_object_is_divided_by_10_and_rounded_down_to_a_half_at_least_a_half(fight, damage, wear):
    door = fight.thing(durability=5)
    fight.hit(door, f"{damage} slashing")
    assert fight.durability(door) == 5 - wear


def test_wear_is_worked_out_once_for_a_hit_after_resistance(fight):
    door = fight.thing(Resistance(blunt=50), durability=5)
    fight.hit(door, "4 blunt + 3 slashing + 4 piercing")
    assert fight.durability(door) == 4.5


def test_some_sources_take_durability_directly(fight):
    door, knight = fight.thing(durability=5), fight.wearing("chain", durability=5)
    fight.hit(door, "2 blunt direct")
    fight.wear_down(door, 0.5)
    fight.hit(knight, "2 acid direct")
    assert (fight.durability(door), fight.get(knight, Armour).pieces[0].durability) == (2.5, 3)


def test_at_0_an_object_is_destroyed_and_cannot_be_repaired(fight):
    door = fight.thing(durability=2)
    fight.hit(door, "90 slashing")
    assert [type(event) for event in fight.events(Destroyed | Died)] == [Destroyed]
    assert fight.durability(door) == 0
    assert not fight.repair(door, source=fight.creature()) and not fight.resurrect(door, level=9)


def test_an_objects_hit_points_are_its_durability_times_10(fight):
    assert fight.odds(fight.thing(Health(3), durability=2.5), "1 slashing").hp == 25


def test_durability_without_health_makes_an_object(fight):
    door = fight.store.create(Durability(2))
    assert (fight.hit(door, "9 dark + 10 blunt").dealt, fight.durability(door)) == (10, 1)


def test_a_suit_has_durability_only_if_given_some_and_apart_from_its_points(fight):
    plain, given = fight.wearing("chain"), fight.wearing("chain", durability=3)
    for knight in (plain, given):
        fight.hit(knight, "20 acid")
        fight.hit(knight, "1 slashing")
    assert [(p.points, p.durability) for k in (plain, given) for p in fight.get(k, Armour).pieces] == [
        (3, None),
        (3, 1),
    ]


def test_a_suit_at_0_durability_is_gone_for_good(fight):
    knight = fight.wearing("chain", durability=1)
    (suit,) = fight.get(knight, Armour).pieces
    fight.hit(knight, "10 acid")
    assert (fight.armour(knight), len(fight.events(ItemDestroyed))) == (0, 1)
    assert not fight.repair(knight) and not fight.wear(knight, suit)


def test_a_weapon_at_0_durability_cannot_attack(fight):
    sword = Weapon("5 slashing", durability=1)
    knight = fight.creature(sword)
    assert fight.wear_down(knight, 1, item=sword)
    assert fight.attack(knight, fight.creature()).reason == "the weapon is destroyed"


def test_objects_take_no_injuries_and_no_status_but_burning_and_chilled(fight):
    statue = fight.thing(Health(200), Flammable(20))
    fight.roll(ignite=[20]).hit(statue, "90 slashing + 1 blunt + 1 force + 10 fire + 10 cold", critical=True)
    assert not fight.afflict(statue, "asleep")
    assert (set(fight.statuses(statue)), fight.injuries(statue)) == ({"burning", "chilled"}, [])


def test_an_object_that_is_not_flammable_does_not_burn(fight):
    wall = fight.thing(durability=9)
    fight.hit(wall, "30 fire")
    assert not fight.afflict(wall, "burning") and fight.statuses(wall) == {}


@pytest.mark.parametrize("turn", [10, 5, 30])
def test_a_burning_object_loses_1_durability_each_10_s_until_the_fire_is_out(under, turn):
    fight = under("standard", seconds_per_turn=turn)
    crate = fight.thing(Flammable(1), durability=9)
    fight.afflict(crate, "burning", seconds=30)
    fight.advance(seconds=300)
    assert fight.durability(crate) == 6


def test_burning_wear_meets_resistance(fight):
    crate = fight.thing(Burning(), Resistance(fire=50), durability=9)
    fight.advance(turns=3)
    assert fight.durability(crate) == 7.5


def test_a_burning_object_with_only_hit_points_takes_the_1d4(fight):
    crate = fight.thing(Health(20), Burning())
    fight.roll(damage=[3]).advance()
    assert fight.hp(crate) == 17


def test_the_flammable_items_worn_by_a_burning_creature_lose_durability_too(fight):
    cloak, mail = fight.rules.piece("fur", flammability=4, durability=5), fight.rules.piece("chain", durability=5)
    target = fight.creature(Armour(pieces=[cloak, mail]), Burning())
    fight.roll(damage=[1, 1, 1]).advance(turns=9)
    assert (cloak.durability, mail.durability, fight.lost(target)) == (2, 5, 3)


@pytest.mark.parametrize(
    ("damage", "face", "destroyed"),
    [("1 fire", 5, True), ("1 fire", 6, False), ("1 intense fire", 10, True), ("1 intense fire", 11, False)],
)
def test_an_object_with_nothing_to_lose_saves_on_6_or_against_intense_damage_11(fight, damage, face, destroyed):
    scroll = fight.thing()
    fight.roll(save=[face]).hit(scroll, damage)
    assert (fight.get(scroll, Dead) is not None) == destroyed


def test_each_type_lists_its_own_item_save(under):
    fight = under("classic", types={"fire": {"item_save": 17}}).roll(save=[16, 16])
    assert [fight.hit(fight.thing(), damage).destroyed for damage in ("1 fire", "1 cold")] == [True, False]


def test_worn_items_and_unharmed_objects_make_no_save(fight):
    knight = fight.wearing("fur", flammability=4)
    fight.hit(knight, "9 intense fire")
    assert (fight.armour(knight), fight.hit(fight.thing(), "9 dark").destroyed) == (1, False)
