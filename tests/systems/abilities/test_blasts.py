"""Saves for half, and one roll on many targets."""

import pytest

from scathe import Abilities, Defence, Effect, Resistance, ScatheError, Skills, Ward, Weapon


@pytest.mark.parametrize(("face", "dealt"), [(13, 4), (12, 9)])
def test_a_check_is_a_save_for_half(fight, face, dealt):
    assert fight.roll(save=[face]).dealt("9 fire check 15", Defence(save=2)) == dealt


def test_a_named_save_stands_in_place_of_the_usual_one(fight):
    defence = Defence(save=9, saves={"Dex": 3})
    assert fight.roll(save=[11]).dealt("8 fire check dex 15", defence) == 8
    assert fight.roll(save=[6]).dealt("8 fire check con 15", defence) == 4


def test_it_is_taken_after_resistance_and_parts_with_the_same_check_share_a_roll(fight):
    damage = "9 fire check 15 + 4 cold check 15 + 6 acid check 12 + 1 magic"
    hit = fight.roll(save=[15, 1]).hit(fight.creature(Resistance(fire=-50)), damage)
    assert hit.amounts == [6, 2, 6, 1]


@pytest.mark.parametrize(("face", "statuses"), [(15, []), (14, ["prone"])])
def test_passing_avoids_what_the_part_inflicts(fight, face, statuses):
    hit = fight.roll(save=[face]).hit(fight.creature(), "8 force inflicts prone check 15")
    assert list(fight.statuses(hit.target)) == statuses


def test_the_dice_are_rolled_once_and_each_defends_for_itself(fight):
    targets = fight.creature(), fight.creature(Resistance(fire=50))
    hits = fight.roll(damage=[3, 5]).blast(targets, "2d6 fire")
    assert [(hit.target, hit.dealt) for hit in hits] == list(zip(targets, (8, 4), strict=True))
    hits = fight.roll(damage=[3, 5], save=[1, 20]).blast([targets[0], fight.creature()], "2d6 fire check")
    assert [hit.dealt for hit in hits] == [8, 4]


def test_the_dice_are_rolled_once_even_if_the_first_target_is_down(fight):
    fight.hit(corpse := fight.creature(hp=1), 1)
    hits = fight.roll(damage=[3, 5]).blast([corpse, fight.creature(), corpse, fight.creature()], "2d6 fire")
    assert [(bool(hit), hit.dealt) for hit in hits] == [(False, 0), (True, 8), (False, 0), (True, 8)]


def test_a_blast_is_no_attack_but_its_effects_go_to_each(under):
    fight = under("classic")
    dragon = fight.creature(Skills(might=5), Abilities("vampiric"), hp=5, of=50)
    targets = [fight.creature(Abilities("thorny")) for _ in range(2)]
    hits = fight.blast(targets, Weapon("6 fire", effects=[Effect(status="prone")]), source=dragon)
    assert [(hit.dealt, *fight.statuses(hit.target)) for hit in hits] == [(6, "prone")] * 2
    assert fight.hp(dragon) == 5


def test_a_bad_target_changes_nothing(fight):
    with pytest.raises(ScatheError):
        fight.blast([first := fight.creature(), "troll"], 5)
    assert (fight.lost(first), fight.drain()) == (0, [])


def test_endless_targets_are_refused(fight):
    with pytest.raises(ScatheError, match="100,000"):
        fight.blast(range(1, 10**12), 5)


@pytest.mark.parametrize(("turns", "face", "lost"), [(4, 14, 12), (4, 15, 6), (3, 15, 3), (1, 15, 0)])
def test_a_save_for_half_halves_the_turns_of_a_poison(under, turns, face, lost):
    fight = under("plain", rules={"poison": True})
    hit = fight.roll(save=[face]).hit(fight.creature(), f"3 poison for {turns} turns check 15")
    fight.advance(9)
    assert fight.lost(hit.target) == lost


def test_a_destroyed_weapon_makes_no_blast(fight):
    [hit] = fight.blast([target := fight.creature()], Weapon("5 fire", durability=0), source=fight.creature())
    assert not hit and fight.lost(target) == 0


def test_the_odds_of_a_blast_tell_a_spell_from_a_weapon(under):
    fight = under("plain", rules={"ward": True})
    target, bolt = fight.creature(Ward(3)), Weapon("5 magic")
    assert [fight.odds(target, bolt, spell=spell).hp_lost for spell in (False, True)] == [{5: 1}, {2: 1}]
    with pytest.raises(ScatheError, match="never critical"):
        fight.odds(target, bolt, critical=True)
