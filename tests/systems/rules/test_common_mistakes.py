"""Six things that games get wrong, each on every path that deals damage."""

import esper
import pytest

from scathe import (
    Armour,
    Attack,
    Burning,
    Chilled,
    Damaged,
    Defence,
    Reflective,
    Resistance,
    Skills,
    Ward,
    Weapon,
)
from tests.systems.rules.paths import DIRECT, by_conduction, by_reflection, by_tick, directly, every_way, spreading

# 1. One part's bypass or immunity leaks to another, or armour counts once for each part.


@every_way
@pytest.mark.parametrize("works_as", ["pool", "reduction", "band"])
@pytest.mark.parametrize("damage", ["3 cold + 3 slashing", "3 slashing + 3 cold", "6 cold/slashing"])
def test_one_parts_bypass_or_immunity_does_not_leak_to_another(under, deal, works_as, damage):
    fight = spreading(under, works_as)
    for defence in (Armour(9), Resistance(cold=100), Resistance(slashing=100), Defence(reduction=9)):
        deal(fight, target := fight.creature(defence), damage)
        assert fight.lost(target) == 3


@every_way
@pytest.mark.parametrize("works_as", ["pool", "reduction", "band"])
def test_armour_and_reduction_count_once_for_a_hit(under, deal, works_as):
    fight = spreading(under, works_as)
    deal(fight, target := fight.creature(Armour(4), Defence(reduction=1)), "3 slashing + 3 slashing + 3 slashing")
    assert fight.lost(target) == 4


def test_a_ward_counts_once_for_a_hit_on_the_parts_in_order(fight):
    assert fight.hit(fight.creature(Ward(4)), "3 cold + 3 dark + 3 fire", spell=True).amounts == [0, 2, 3]


def test_one_parts_immunity_does_not_leak_in_a_tick(under):
    fight, target = by_tick(under, "3 cold + 4 dark", Resistance(cold=100))
    fight.advance()
    assert fight.hp(target) == 496


def test_armour_counts_once_for_all_the_dice_of_a_fall(under):
    fight = under("chained").roll(damage=[3, 3, 3])
    assert fight.fall(fight.creature(Armour(2), Defence(reduction=1)), feet=15).dealt == 6


# 2. A tick, a fall, a reflection or a conducted share skips resistance.

PERCENTS = pytest.mark.parametrize(("percent", "lost"), [(50, 2), (100, 0), (-50, 6)])


@every_way
@PERCENTS
def test_every_blow_meets_resistance(under, deal, percent, lost):
    fight = spreading(under)
    deal(fight, target := fight.creature(Resistance(magic=percent)), "4 magic")
    assert fight.lost(target) == lost


@PERCENTS
@pytest.mark.parametrize(("deal", "kind"), [(by_reflection, "light"), (by_conduction, "lightning")])
def test_reflected_light_and_conducted_lightning_meet_resistance(fight, deal, kind, percent, lost):
    deal(fight, target := fight.creature(Resistance({kind: percent})), f"4 {kind}")
    assert fight.lost(target) == lost


@PERCENTS
def test_a_fall_meets_resistance(fight, percent, lost):
    assert fight.roll(damage=[4]).fall(fight.creature(Resistance(blunt=percent)), feet=5).dealt == lost


@PERCENTS
@pytest.mark.parametrize(("status", "kind"), [("burning", "fire"), ("poisoned", "poison")])
def test_a_tick_meets_resistance(fight, status, kind, percent, lost):
    fight.afflict(target := fight.creature(Resistance({kind: percent})), status)
    fight.roll(damage=[4] * bool(lost)).advance()
    assert fight.lost(target) == lost


@pytest.mark.parametrize(("percent", "lost"), [(0, 1), (50, 0), (-100, 2)])
def test_bleeding_meets_resistance(fight, percent, lost):
    fight.roll(part=[1]).afflict(target := fight.creature(Resistance(bleed=percent)), "bleeding")
    fight.advance()
    assert fight.lost(target) == lost


def test_a_tick_meets_the_resistance_of_its_own_moment(fight):
    target = fight.creature(Burning())
    fight.add_modifier(target, "potion", resistance={"fire": 100}, seconds=15)
    fight.roll(damage=[3, 4]).advance(turns=3)
    assert fight.lost(target) == 7


@PERCENTS
def test_the_extra_die_for_metal_meets_resistance(fight, percent, lost):
    hit = fight.roll(damage=[3]).hit(
        fight.creature(Resistance(lightning=percent), fight.rules.armour("chain")), "1 electric"
    )
    assert hit.dealt + hit.absorbed == lost


# 3. A status never ticks because it is refreshed each turn, or a weak one replaces a strong one.

RENEWED = pytest.mark.parametrize("damage", ["1d4 poison for 3 turns", "0 dark inflicts burning"])


@directly
@RENEWED
def test_a_status_refreshed_more_often_than_it_ticks_still_ticks(fight, deal, damage):
    target = fight.roll(damage=[1] * 4).creature()
    for _ in range(8):
        deal(fight, target, damage)
        fight.advance(seconds=5)
    assert fight.lost(target) == 4


@RENEWED
def test_a_status_refreshed_in_each_tick_of_the_processors_still_ticks(fight, damage):
    target = fight.roll(damage=[1] * 4).creature()
    fight.install(clock="turn")
    for _ in range(5):
        fight.queue(target, damage)
        esper.process()
    assert fight.lost(target) == 4


@directly
def test_a_short_status_does_not_replace_a_long_one(fight, deal):
    target = fight.creature()
    for turns in (2, 9, 1):
        deal(fight, target, f"0 dark for {turns} turns inflicts burning + 0 dark for {turns} turns inflicts prone")
    assert fight.statuses(target) == {"burning": 90, "prone": 90}


@directly
def test_a_weak_poison_does_not_replace_a_strong_one(fight, deal):
    target = fight.creature()
    deal(fight, target, "5 poison for 2 turns")
    deal(fight, target, "1 poison for 3 turns")
    fight.advance(turns=9)
    assert fight.lost(target) == 13


@directly
def test_a_light_chill_does_not_replace_a_deep_one(fight, deal):
    deal(fight, target := fight.creature(Chilled(3)), "10 cold")
    assert fight.get(target, Chilled).level == 4


# 4. A negative roll heals, or cancels another part.


@pytest.mark.parametrize("deal", [*DIRECT, by_reflection])
@pytest.mark.parametrize(
    ("damage", "lost"),
    [("1d4-9 magic", 0), ("1d4-9 magic + 3 cold", 3), ("3 cold + 1d4-9 cold", 3), ("1d4-9 slashing/cold + 2 magic", 2)],
)
def test_a_negative_roll_neither_heals_nor_cancels_another_part(under, deal, damage, lost):
    fight = spreading(under).roll(damage=[1])
    deal(fight, target := fight.creature(Armour(2), Resistance(magic=-10), hp=50, of=90), damage)
    assert (fight.hp(target), fight.armour(target)) == (50 - lost, 2)


def test_a_negative_roll_is_not_conducted(under):
    fight = spreading(under)
    by_conduction(fight, target := fight.creature(hp=50, of=90), "3 cold + -9 magic")
    assert fight.hp(target) == 47


def test_a_negative_tick_neither_heals_nor_cancels_another_part(under):
    fight, target = by_tick(under, "1d4-9 dark + 3 cold")
    fight.roll(damage=[1]).advance()
    assert fight.hp(target) == 497


def test_a_negative_modifier_neither_heals_nor_cancels_another_part(fight):
    assert fight.swing(Weapon("2 slashing + 3 fire"), Skills(might=-9)).amounts == [0, 3]


@directly
def test_negative_healing_does_no_harm(fight, deal):
    deal(fight.roll(damage=[1]), target := fight.creature(hp=50, of=90), "1d4-9 life")
    assert fight.hp(target) == 50


# 5. Reflection or conduction never ends.


@directly
def test_light_between_two_mirrors_is_reflected_once(fight, deal):
    first, second = fight.creature(Reflective(100)), fight.creature(Reflective(100))
    deal(fight, second, "8 light", first)
    assert (fight.lost(first), fight.lost(second)) == (8, 0)


@directly
def test_lightning_round_a_ring_reaches_each_once(fight, deal):
    ring = [fight.creature() for _ in range(4)]
    rails = [fight.thing(durability=1, traits=["conductor"]) for _ in range(2)]
    fight.touch(*ring, *rails, ring[0], ring[0], ring[2], rails[0], rails[1])
    deal(fight, ring[0], "12 lightning")
    assert ([fight.lost(one) for one in ring], len(fight.events(Damaged))) == ([3] * 4, 4)


@directly
def test_what_is_both_reflected_and_conducted_is_passed_on_once_and_adds_up(under, deal):
    fight = spreading(under)
    source, target, other = ring = [fight.creature(Reflective(50)) for _ in range(3)]
    fight.touch(*ring, source)
    deal(fight, target, "8 magic", source)
    assert [fight.lost(one) for one in (source, target, other)] == [4, 2, 2]


def test_a_tick_is_neither_reflected_nor_conducted(under):
    fight, target = by_tick(under, "4 light + 4 lightning", Reflective(100))
    fight.touch(target, other := fight.creature())
    fight.advance()
    assert (fight.hp(target), fight.lost(other)) == (492, 0)


# 6. A one-turn condition expires before its victim would have acted.

STUNS = pytest.mark.parametrize(
    ("weapon", "face"),
    [(Weapon("1 lightning"), 20), (Weapon("50 cold"), 15), (Weapon("0 magic for 1 turn inflicts asleep"), 15)],
    ids=["paralysed", "frozen", "asleep"],
)


@STUNS
@pytest.mark.parametrize("victim_first", [False, True])
def test_through_the_processors_a_one_turn_stun_costs_exactly_one_attack(fight, weapon, face, victim_first):
    victim, attacker = sorted([fight.creature(), fight.creature()], reverse=not victim_first)
    esper.add_component(attacker, Attack(victim, weapon))
    fight.roll(attack=[face, 19]).install(clock="turn")
    esper.process()
    losses = []
    for _ in range(2):
        esper.add_component(victim, Attack(attacker, Weapon("1 dark")))
        esper.process()
        losses.append(fight.lost(attacker))
    assert losses == [0, 1]


@STUNS
@pytest.mark.parametrize("queued", [False, True])
def test_where_actors_take_turns_a_one_turn_stun_costs_exactly_one_action(fight, weapon, face, queued):
    attacker, bystander, victim = fight.roll(attack=[face]).creature(), fight.creature(), fight.creature()
    esper.add_component(attacker, Attack(victim, weapon)) if queued else fight.attack(attacker, victim, weapon=weapon)
    could_act = []
    for actor in (attacker, bystander, victim) * 2:
        could_act += [fight.can_act(actor)] * (actor == victim)
        fight.advance(turns=1, only=[actor])
    assert could_act == [False, True]


@STUNS
def test_in_real_time_a_one_turn_stun_lasts_all_of_its_10_s(fight, weapon, face):
    victim = fight.roll(attack=[face]).creature()
    esper.add_component(fight.creature(), Attack(victim, weapon))
    fight.install(clock="dt")
    could_act = [esper.process(2.5) or fight.can_act(victim) for _ in range(5)]
    assert could_act == [False] * 4 + [True]


@pytest.mark.parametrize(("kind", "status"), [("force", "prone"), ("earth", "disoriented")])
def test_a_one_turn_penalty_is_still_there_in_the_next_tick(fight, kind, status):
    fight.queue(victim := fight.creature(), f"1 {kind}", critical=True)
    assert [fight.process() or fight.statuses(victim) for _ in range(2)] == [{status: 10}, {}]


def test_a_one_turn_stun_from_a_passed_on_hit_loses_none_of_its_turn(under):
    fight = under("standard", types={"cold": {"rules": ["conduction", "chill"]}})
    fight.touch(struck := fight.creature(), victim := fight.creature())
    fight.queue(struck, "100 cold")
    assert [fight.process() or fight.can_act(victim) for _ in range(2)] == [False, True]
