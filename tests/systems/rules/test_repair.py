import pytest

from scathe import Armour, Health, Repaired, Repairer, RepairStopped, Weapon

SMITH = Repairer("fur", "leather", "reinforced leather", "chain", "plate", "scale")


def battered(fight, *kinds):
    target = fight.wearing(*kinds)
    fight.hit(target, "9 slashing")
    return target


@pytest.mark.parametrize(
    ("kinds", "seconds", "points"),
    [(["fur"], 60, 1), (["leather"], 60, 2), (["reinforced leather"], 90, 3), (["chain"], 90, 4)]
    + [(["plate"], 120, 5), (["scale"], 120, 5), (["plate", "chain"], 120, 6)],
)
def test_a_repair_takes_the_kinds_time_and_restores_nothing_until_it_finishes(fight, kinds, seconds, points):
    target = battered(fight, *kinds)
    assert fight.repair(target, source=fight.creature(SMITH))
    fight.advance(seconds=seconds - 0.001)
    assert fight.armour(target) == 0
    fight.advance(seconds=0.001)
    assert (fight.armour(target), len(fight.events(Repaired))) == (points, 1)


def test_one_who_knows_only_fur_and_leather_cannot_mend_chain(fight):
    refused = fight.repair(battered(fight, "chain"), source=fight.creature(Repairer("fur", "leather")))
    assert (bool(refused), refused.reason) == (False, "mending chain takes someone trained in it")


def test_a_repair_mends_only_the_kinds_that_the_repairer_knows(fight):
    target = battered(fight, "leather", "chain")
    fight.repair(target, source=fight.creature(Repairer("leather")))
    fight.advance(seconds=60)
    assert [piece.points for piece in fight.get(target, Armour).pieces] == [2, 0]


def test_anyone_mends_armour_given_as_a_number_in_60_s(fight):
    target = fight.creature(Armour(7))
    fight.hit(target, "9 slashing")
    assert fight.repair(target)
    fight.advance(seconds=59)
    assert fight.armour(target) == 0
    fight.advance(seconds=1)
    assert fight.armour(target) == 7


INTERRUPTIONS = {
    "is hurt": lambda fight, smith, other: fight.hit(smith, "1 dark"),
    "bleeds": lambda fight, smith, other: fight.roll(part=[1]).afflict(smith, "bleeding"),
    "falls asleep": lambda fight, smith, other: fight.afflict(smith, "asleep"),
    "attacks": lambda fight, smith, other: fight.roll(attack=[1]).attack(smith, other, weapon=Weapon("1 dark")),
    "deals a hit": lambda fight, smith, other: fight.hit(other, "1 dark", source=smith),
    "heals": lambda fight, smith, other: fight.heal(other, 1, source=smith),
    "wards": lambda fight, smith, other: fight.ward(other, 1, source=smith),
    "afflicts": lambda fight, smith, other: fight.afflict(other, "prone", source=smith),
    "cures": lambda fight, smith, other: fight.afflict(other, "prone") and fight.cure(other, "prone", source=smith),
    "dresses": lambda fight, smith, other: fight.wear(smith, "fur"),
}


@pytest.mark.parametrize("what", INTERRUPTIONS)
def test_a_repair_stops_if_the_repairer_is_hurt_or_acts(fight, what):
    target, smith = battered(fight, "chain"), fight.creature(SMITH)
    fight.repair(target, source=smith)
    fight.advance(seconds=70)
    assert INTERRUPTIONS[what](fight, smith, fight.creature())
    fight.advance(seconds=100)
    assert (fight.armour(target), len(fight.events(RepairStopped))) == (0, 1)


def test_a_blow_that_does_not_hurt_does_not_stop_a_repair(fight):
    target, smith = battered(fight, "chain"), fight.creature(SMITH, Armour(5))
    fight.repair(target, source=smith)
    fight.hit(smith, "2 slashing")
    fight.advance(seconds=90)
    assert fight.armour(target) == 4


@pytest.mark.parametrize(("corroded", "short"), [(1, 0), (2, 1), (3, 1), (6, 3)])
def test_a_repair_gives_back_half_of_the_corrosion_and_a_second_gains_nothing(fight, corroded, short):
    target = fight.creature(Armour(6))
    for _ in range(corroded):
        fight.hit(target, "1 corrosive")
    for _ in range(2):
        assert fight.repair(target)
        fight.advance(seconds=60)
        assert fight.armour(target) == 6 - short
        assert not fight.repair(target)
        fight.hit(target, "1 slashing")


def test_a_repair_restores_durability(fight):
    door, target, smith = fight.thing(durability=3), fight.wearing("fur", durability=4), fight.creature(SMITH)
    fight.hit(door, "15 blunt")
    fight.hit(target, "20 acid")
    for damaged in (door, target):
        assert fight.repair(damaged, source=smith)
        fight.advance(seconds=60)
    assert (fight.durability(door), fight.get(target, Armour).pieces[0].durability) == (3, 4)


def test_an_object_with_hit_points_is_repaired_not_healed(fight):
    statue = fight.thing(Health(20))
    fight.hit(statue, "7 blunt")
    assert not fight.heal(statue, 5, magic=True)
    assert fight.repair(statue, source=fight.creature())
    fight.advance(seconds=60)
    assert fight.hp(statue) == 20


def test_an_object_destroyed_during_its_repair_stays_destroyed(fight):
    door = fight.thing(durability=3)
    fight.hit(door, "10 blunt")
    fight.repair(door, source=fight.creature())
    fight.hit(door, "30 blunt")
    fight.advance(seconds=60)
    assert (fight.durability(door), fight.events(Repaired)) == (0, [])


@pytest.mark.parametrize(("lost", "after"), [(1.5, 3), (3, 0)])
def test_a_worn_weapon_is_mended_in_a_minute_unless_it_is_destroyed(fight, lost, after):
    knight = fight.creature(sword := Weapon("1d8 slashing", durability=3))
    fight.wear_down(knight, lost, item=sword)
    assert bool(fight.repair(knight)) == bool(after)
    fight.advance(seconds=59)
    assert sword.durability == 3 - lost
    fight.advance(seconds=1)
    assert sword.durability == after
