import pytest

from scathe import (
    Armour,
    Burning,
    Chilled,
    Dead,
    Defence,
    Died,
    Dying,
    Health,
    Injury,
    Stopped,
    Traits,
    Weapon,
    Wound,
)

PARTS = ["head", "torso", "left arm", "right arm", "left leg", "right leg"]


def hurt(*parts):
    return Wound([Injury(part) for part in parts])


@pytest.mark.parametrize(("hp", "dealt", "wounds"), [(30, 15, False), (30, 16, True), (12, 10, False), (12, 11, True)])
def test_more_than_the_greater_of_10_and_half_the_hit_points_held_forces_a_save(fight, hp, dealt, wounds):
    target = fight.creature(hp=hp, of=100)
    fight.roll(save=[1] * wounds, part=[2] * wounds).hit(target, f"{dealt} dark")
    assert fight.injuries(target) == [("torso", "plain")] * wounds


@pytest.mark.parametrize(("bonus", "face", "wounds"), [(0, 10, True), (0, 11, False), (3, 7, True), (3, 8, False)])
def test_a_save_is_d20_plus_the_bonus_and_passes_on_11(fight, bonus, face, wounds):
    target = fight.creature(Defence(save=bonus), hp=30)
    fight.roll(save=[face], part=[2] * wounds).hit(target, "16 dark")
    assert len(fight.injuries(target)) == wounds


def test_wounding_goes_by_what_gets_through_armour_and_spares_the_fallen(fight):
    assert fight.injuries(fight.hit(fight.creature(Armour(1), hp=30), "16 dark").target) == []
    assert fight.injuries(fight.hit(fight.creature(hp=16), "16 dark").target) == []


@pytest.mark.parametrize(("face", "part"), list(enumerate(PARTS, 1)))
def test_a_d6_picks_the_part(fight, face, part):
    hit = fight.roll(save=[1], part=[face]).hit(fight.creature(hp=30), "16 dark")
    assert fight.injuries(hit.target) == [(part, "plain")]


@pytest.mark.parametrize(
    ("full", "face", "gained"), [(["left leg"], 5, ["torso"]), (["torso"], 2, ["head"]), (["left leg", "torso"], 5, [])]
)
def test_a_part_holds_3_levels_and_more_go_to_a_connected_part_or_are_lost(fight, full, face, gained):
    target = fight.creature(hurt(*full * 3), hp=30)
    fight.roll(save=[1], part=[face]).hit(target, "16 dark")
    assert [part for part, _ in fight.injuries(target)] == full * 3 + gained


def test_each_level_on_the_head_is_minus_1_on_saves(fight):
    for face, levels in ((12, 3), (13, 2)):
        target = fight.creature(hurt("head", "head"), hp=30)
        fight.roll(save=[face], part=[2] * (levels - 2)).hit(target, "16 dark")
        assert len(fight.injuries(target)) == levels


def test_each_level_on_the_torso_is_minus_1_dodge(fight):
    target = fight.creature(hurt("torso", "torso"))
    assert [fight.swing(Weapon("1 dark"), face=face, at=target).landed for face in (7, 8)] == [False, True]


def test_each_level_on_an_arm_is_minus_1_to_hit_and_on_a_leg_minus_10_percent_speed(fight):
    target = fight.creature(hurt("left arm", "right arm", "right arm", "left leg", "right leg"))
    assert (fight.to_hit(target), fight.speed(target)) == (-3, 0.8)


def test_treatment_stops_all_bleeding_and_removes_one_level(fight):
    target = fight.creature(
        Wound([Injury("head", "bleeding"), Injury("torso", "bleeding"), Injury("left leg", "broken")])
    )
    assert fight.treat(target, part="left leg")
    assert (fight.injuries(target), fight.statuses(target)) == ([("head", "plain"), ("torso", "plain")], {})
    assert [bool(fight.treat(target)) for _ in range(3)] == [True, True, False]
    assert fight.get(target, Wound) is None


def test_ordinary_healing_neither_stops_bleeding_nor_removes_a_level(fight):
    target = fight.creature(Wound([Injury("head", "bleeding")]), hp=1, of=50)
    fight.heal(target, 9, magic=True)
    fight.hit(target, "9 life + 9 positive")
    assert (fight.hp(target), fight.injuries(target)) == (28, [("head", "bleeding")])


@pytest.mark.parametrize(("most", "dealt", "saves"), [(30, 20, False), (30, 21, True), (60, 30, False), (60, 31, True)])
def test_felling_by_more_than_the_greater_of_20_and_half_the_maximum_forces_a_save(fight, most, dealt, saves):
    target = fight.creature(hp=5, of=most)
    hit = fight.roll(save=[10] * saves).hit(target, f"{dealt} dark")
    assert (hit.dealt, hit.hp_lost, hit.killed, fight.get(target, Dead).destroyed) == (dealt, 5, True, saves)


@pytest.mark.parametrize(("save", "destroyed"), [(10, True), (11, False)])
def test_the_destroyed_are_not_dying_and_cannot_be_raised(fight, save, destroyed):
    hero = fight.creature(Traits("hero"), hp=5)
    assert fight.roll(save=[save]).hit(hero, "21 dark").killed == destroyed
    assert (fight.get(hero, Dying) is None) == destroyed
    fight.advance(seconds=0 if destroyed else 180)
    assert bool(fight.resurrect(hero, level=9)) != destroyed


def felled(fight, *components):
    hero = fight.creature(Traits("hero"), *components, hp=5)
    assert not fight.hit(hero, "5 dark").killed
    return hero


def test_only_a_spell_or_a_magic_item_heals_the_dying(fight):
    hero = felled(fight)
    refused = fight.heal(hero, 3)
    assert (bool(refused), fight.hp(hero), fight.can_act(hero)) == (False, 0, False)
    assert refused.reason == "only a spell or a magic item heals the dying"
    assert fight.heal(hero, 3, magic=True)
    fight.advance(seconds=500)
    assert (fight.hp(hero), fight.get(hero, Dying), fight.can_act(hero)) == (3, None, True)


def test_after_180_s_the_dying_are_dead_credited_to_whoever_felled_them(fight):
    hero, orc, rat = fight.creature(Traits("hero"), hp=5), fight.creature(), fight.creature()
    fight.hit(hero, "5 dark", source=orc)
    fight.advance(seconds=179.999)
    fight.hit(hero, "5 dark", source=rat)
    assert fight.events(Died) == []
    fight.advance(seconds=0.001)
    assert [died.source for died in fight.events(Died)] == [orc]
    assert fight.get(hero, Dead) and not fight.get(hero, Dying) and not fight.heal(hero, 3, magic=True)


@pytest.mark.parametrize(
    ("level", "seconds", "raised"), [(1, 180, True), (6, 180.001, False), (7, 600, True), (20, 600.001, False)]
)
def test_the_dead_can_be_raised_for_180_s_or_from_level_7_for_600_with_1_hit_point(fight, level, seconds, raised):
    target = fight.creature(hp=5)
    fight.hit(target, "5 dark")
    fight.advance(seconds=seconds)
    assert bool(fight.resurrect(target, level=level)) == raised
    assert (fight.hp(target), fight.get(target, Dead) is None) == (int(raised), raised)


def test_the_time_for_resurrection_counts_from_death_not_from_the_fall(fight):
    hero = felled(fight)
    assert not fight.resurrect(hero, level=1)
    fight.advance(seconds=360)
    assert fight.resurrect(hero, level=1)


def test_hit_points_stay_between_0_and_the_maximum(fight):
    target = fight.creature(hp=5, of=8)
    assert (fight.heal(target, 99).healed, fight.hp(target)) == (3, 8)
    assert (fight.hit(target, "9 life").healed, fight.hp(target)) == (0, 8)
    assert (fight.hit(target, "15 dark").hp_lost, fight.hp(target)) == (8, 0)


def test_at_0_statuses_and_bleeding_end_and_none_start_but_the_wound_stays(fight):
    hero = fight.creature(Traits("hero"), Burning(), Chilled(2), Wound([Injury("head", "bleeding")]), hp=5)
    fight.afflict(hero, "prone")
    fight.hit(hero, "10 fire + 10 cold inflicts asleep", critical=True)
    assert not fight.afflict(hero, "prone")
    assert (fight.statuses(hero), fight.injuries(hero)) == ({}, [("head", "plain")])


def test_at_0_further_damage_does_nothing_and_says_so(fight):
    hero = felled(fight, Armour(0))
    fight.wear(hero, "chain")
    hit = fight.hit(hero, "99 slashing")
    assert (bool(hit), hit.dealt, fight.armour(hero), fight.get(hero, Dead)) == (False, 0, 4, None)
    assert [event.text(you=hero) for event in fight.events(Stopped)] == [
        "Nothing happens to you: already at 0 hit points."
    ]


def test_one_whom_the_host_sets_to_0_counts_as_dead(fight):
    hero = fight.creature(Traits("hero"))
    fight.get(hero, Health).hp = 0
    assert not fight.heal(hero, 1, magic=True)
    assert fight.resurrect(hero, level=1)
