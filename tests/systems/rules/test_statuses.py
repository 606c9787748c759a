import pytest

from scathe import (
    Armour,
    Burning,
    Chilled,
    Combat,
    Damaged,
    Dead,
    Defence,
    Died,
    Flammable,
    Frozen,
    Health,
    HighestDice,
    Injury,
    MemoryStore,
    Resistance,
    Ward,
    Weapon,
    Wound,
)


def test_a_status_first_ticks_one_full_turn_after_it_began(fight):
    target = fight.creature()
    fight.advance(seconds=4)
    fight.afflict(target, "burning")
    fight.advance(seconds=9.999)
    assert fight.lost(target) == 0
    fight.roll(damage=[3]).advance(seconds=0.001)
    assert fight.lost(target) == 3


def test_statuses_tick_and_then_expire_so_3_turns_give_3_ticks(fight):
    target = fight.creature(Burning())
    fight.roll(damage=[1, 2, 4]).advance(turns=3)
    assert (fight.lost(target), fight.get(target, Burning)) == (7, None)


def test_a_status_started_in_a_tick_does_not_tick_in_it(fight):
    target = fight.creature()
    fight.queue(target, "10 fire")
    fight.roll(ignite=[1]).process()
    assert (fight.lost(target), fight.statuses(target)) == (10, {"burning": 30})


def test_given_again_a_status_keeps_its_place_in_the_turn_and_credits_the_newer_source(fight):
    target, first, second = fight.creature(hp=2), fight.creature(), fight.creature()
    fight.afflict(target, "burning", source=first)
    fight.advance(seconds=7)
    fight.afflict(target, "burning", source=second)
    assert fight.statuses(target) == {"burning": 30}
    fight.roll(damage=[2]).advance(seconds=3)
    assert [(died.source, died.cause) for died in fight.events(Died)] == [(second, "burning")]


def test_a_tick_meets_resistance_only(under):
    fight = under("standard", armour={"passed_by": "none"})
    target = fight.creature(Burning(), Resistance(fire=50), Armour(5), Ward(5), Defence(reduction=5))
    fight.roll(damage=[4]).advance()
    assert (fight.lost(target), fight.armour(target), fight.get(target, Ward)) == (2, 5, Ward(5))


def test_a_tick_never_ignites_chills_wounds_destroys_or_starts_a_status(under):
    fight = under("standard", statuses={"poisoned": {"tick": "20 fire + 20 cold + 1 bleed + 1 water inflicts prone"}})
    target = fight.creature(Flammable(20), hp=70)
    fight.afflict(target, "poisoned")
    fight.advance()
    assert (fight.hp(target), set(fight.statuses(target)), fight.injuries(target)) == (28, {"poisoned"}, [])
    fight.advance()
    assert fight.get(target, Dead) == Dead(destroyed=False)


def test_surroundings_are_hits_with_no_source(fight):
    target = fight.creature()
    fight.hit(target, "10 cold", cause="the blizzard")
    (event,) = fight.events(Damaged)
    assert (event.source, event.text(you=target)) == (None, "You take 10 cold from the blizzard.")
    assert fight.get(target, Chilled).level == 1


@pytest.mark.parametrize(
    ("fire", "faces", "burns"),
    [(9, [], False), (10, [5], False), (10, [4], True), (25, [5, 5], False), (25, [5, 4], True), (25, [4], True)],
)
def test_each_full_10_fire_rolls_to_ignite(fight, fire, faces, burns):
    cloth = fight.creature(Flammable(4))
    fight.roll(ignite=faces).hit(cloth, f"{fire} fire")
    assert fight.statuses(cloth) == ({"burning": 30} if burns else {})


@pytest.mark.parametrize(
    ("own", "worn", "face", "burns"),
    [(None, 0, 1, True), (None, 0, 2, False), (None, 4, 4, True), (None, 4, 5, False), (20, 4, 20, True)],
)
def test_the_roll_is_against_the_most_flammable_thing_on_the_target(fight, own, worn, face, burns):
    target = fight.creature(fight.rules.armour("fur", flammability=worn), *[Flammable(own or 0)] * bool(own))
    fight.roll(ignite=[face]).hit(target, "10 fire")
    assert ("burning" in fight.statuses(target)) == burns


def test_ignition_goes_by_the_fire_dealt_by_one_hit(fight):
    target = fight.creature(Flammable(20), Resistance(fire=50))
    for damage in ("19 fire", "19 fire + 30 dark"):
        fight.hit(target, damage)
    assert fight.statuses(target) == {}
    fight.roll(ignite=[20]).hit(target, "10 fire + 10 fire")
    assert fight.statuses(target) == {"burning": 30}


def test_in_chained_an_object_burns_on_and_skin_does_not_catch(under):
    fight = under("chained").roll(ignite=[20])
    creature, barrel = fight.creature(Flammable(20)), fight.thing(Flammable(20), durability=9)
    for target in (creature, barrel):
        fight.hit(target, "10 fire")
    assert [fight.statuses(target) for target in (creature, barrel)] == [{}, {"burning": None}]
    fight.advance(turns=7)
    assert (fight.durability(barrel), fight.statuses(barrel)) == (1, {"burning": None})


@pytest.mark.parametrize("slices", [1, 9])
def test_in_chained_worn_cloth_catches_and_burns_until_it_is_gone(under, slices):
    fight = under("chained").roll(ignite=[4], damage=[1] * 5)
    fight.hit(mage := fight.wearing("fur", flammability=4, durability=5), "11 fire")
    for _ in range(slices):
        fight.advance(turns=9 // slices)
    assert (fight.lost(mage), fight.armour(mage), fight.statuses(mage)) == (15, 0, {})


@pytest.mark.parametrize(("percent", "statuses"), [(100, {}), (99, {"burning": 30})])
def test_a_status_is_not_inflicted_on_one_who_is_immune_to_its_tick(fight, percent, statuses):
    fight.hit(target := fight.creature(Resistance(fire=percent)), "3 fire inflicts burning")
    assert fight.statuses(target) == statuses


def test_corrosion_does_not_double_on_a_tick(under):
    fight = under("standard", statuses={"poisoned": {"tick": "3 corrosive"}})
    fight.afflict(target := fight.creature(), "poisoned")
    fight.advance()
    assert fight.lost(target) == 3


def test_a_modifier_with_a_time_ends_when_its_holder_falls(fight):
    fight.add_modifier(target := fight.creature(hp=1), "ring", save=1)
    fight.add_modifier(target, "potion", save=1, turns=9)
    fight.hit(target, "1 dark")
    assert fight.modifiers(target) == {"ring": None}


def test_dice_that_never_ignite_do_not_roll_for_ever():
    combat = Combat("elemental", dice=HighestDice(), store=MemoryStore())
    giant = combat.store.create(Health(10**12))
    assert (combat.hit(giant, f"{10**11} fire").dealt, combat.statuses(giant)) == (10**11, {})


@pytest.mark.parametrize(("rating", "face", "out"), [(4, 4, False), (4, 5, True), (1, 2, True), (20, 20, False)])
def test_putting_a_fire_out_takes_a_face_above_the_number(fight, rating, face, out):
    target = fight.creature(Flammable(rating), Burning())
    assert bool(fight.roll(ignite=[face]).extinguish(target)) == out
    assert (fight.get(target, Burning) is None) == out


def test_one_who_cannot_act_needs_another_to_put_the_fire_out(fight):
    target = fight.creature(Burning())
    fight.afflict(target, "asleep")
    assert not fight.extinguish(target)
    assert fight.roll(ignite=[2]).extinguish(target, source=fight.creature())


@pytest.mark.parametrize(("cold", "levels"), [(9, 0), (10, 1), (29, 2), (40, 4)])
def test_each_full_10_cold_adds_a_level_of_minus_1_to_hit_and_minus_10_percent_speed(fight, cold, levels):
    target = fight.creature()
    fight.hit(target, f"{cold} cold")
    assert getattr(fight.get(target, Chilled), "level", 0) == levels
    assert (fight.to_hit(target), fight.speed(target)) == (-levels, (10 - levels) / 10)


def test_chill_goes_by_the_cold_dealt_by_one_hit(fight):
    target = fight.creature(Resistance(cold=50))
    for _ in range(3):
        fight.hit(target, "19 cold + 10 dark")
    assert fight.get(target, Chilled) is None


def levels_by_turn(fight, target, turns):
    return [fight.advance() or getattr(fight.get(target, Chilled), "level", 0) for _ in range(turns)]


def test_one_level_thaws_every_3_turns_and_new_levels_do_not_restart_the_count(fight):
    target = fight.creature()
    fight.hit(target, "10 cold")
    fight.advance(turns=2)
    fight.hit(target, "20 cold")
    assert levels_by_turn(fight, target, 7) == [2, 2, 2, 1, 1, 1, 0]


@pytest.mark.parametrize("make", ["creature", "thing"])
def test_at_5_levels_it_is_frozen_for_a_turn_and_then_drops_to_2(fight, make):
    target = fight.creature() if make == "creature" else fight.thing(durability=99)
    fight.hit(target, "90 cold")
    assert (fight.get(target, Chilled).level, fight.can_act(target), len(fight.events(Frozen))) == (5, False, 1)
    assert levels_by_turn(fight, target, 4) == [2, 2, 2, 1]
    assert fight.can_act(target)


def test_more_cold_does_not_keep_the_frozen_frozen(fight):
    target = fight.creature(Chilled(5))
    assert fight.statuses(target) == {"chilled": 10}
    fight.advance(seconds=9)
    fight.hit(target, "50 cold")
    fight.advance(seconds=1)
    assert fight.get(target, Chilled).level == 2


def test_sleep_lasts_the_spells_time_with_no_save_and_nothing_wakes_the_sleeper(under):
    fight = under("larp")
    target = fight.creature()
    fight.swing(Weapon.spell(1, "magic", "0 magic for 5 turns inflicts sleep"), face=None, at=target)
    assert fight.lost(target) == 0
    assert fight.hit(target, "5 slashing") and not fight.cure(target, "asleep")
    fight.advance(seconds=49)
    assert not fight.can_act(target)
    fight.advance(seconds=1)
    assert fight.can_act(target)


@pytest.mark.parametrize(
    ("status", "seconds", "to_hit", "dodge", "speed"),
    [
        ("burnt", 30, -1, 10, 1),
        ("frostbite", 30, 0, 10, 0.75),
        ("disoriented", 10, -2, 10, 1),
        ("prone", 10, 0, 8, 0.5),
        ("drenched", 30, 0, 10, 1),
    ],
)
def test_each_condition_has_its_time_and_its_cost(fight, status, seconds, to_hit, dodge, speed):
    target = fight.creature()
    fight.afflict(target, status)
    fight.advance(seconds=seconds - 1)
    assert (fight.to_hit(target), fight.speed(target)) == (to_hit, speed)
    assert [fight.swing(Weapon("1 dark"), face=face, at=target).landed for face in (dodge - 1, dodge)] == [False, True]
    fight.advance(seconds=1)
    assert (fight.statuses(target), fight.to_hit(target), fight.speed(target)) == ({}, 0, 1)


@pytest.mark.parametrize("status", ["paralysed", "asleep"])
def test_the_paralysed_and_the_sleeping_cannot_act(fight, status):
    target = fight.creature()
    fight.afflict(target, status)
    assert (fight.can_act(target), fight.speed(target), fight.action_points(target)) == (False, 0, 0)


def test_being_drenched_ends_burning_and_prevents_ignition(fight):
    target = fight.creature(Burning(), Flammable(20))
    fight.afflict(target, "drenched")
    fight.hit(target, "30 fire")
    assert not fight.afflict(target, "burning")
    assert fight.statuses(target) == {"drenched": 30}


def test_speed_penalties_add_up_but_leave_10_percent(fight):
    target = fight.creature(Chilled(1), Wound([Injury("left leg")]))
    fight.afflict(target, "frostbite")
    assert fight.speed(target) == 0.55
    fight.afflict(target, "prone")
    assert fight.speed(target) == 0.1


def test_bleeding_that_is_given_a_time_stops_and_leaves_the_injury(fight):
    target = fight.creature()
    fight.roll(part=[2]).afflict(target, "bleeding", turns=2)
    assert fight.statuses(target) == {"bleeding": 20}
    fight.advance(turns=9)
    assert (fight.lost(target), fight.injuries(target)) == (2, [("torso", "plain")])
