"""Lightning that is shared out, and light that is sent back."""

import pytest

from scathe import Conducted, Died, Reflective, Resistance, Traits


def crowd(fight, size):
    creatures = [fight.creature() for _ in range(size)]
    fight.touch(*creatures)
    return creatures


@pytest.mark.parametrize(("amount", "shares"), [(9, [3, 3, 3]), (10, [4, 3, 3]), (11, [4, 4, 3]), (1, [1, 0, 0])])
def test_lightning_is_shared_evenly_through_those_who_touch_with_odd_points_target_first(fight, amount, shares):
    line = crowd(fight, 3)
    assert fight.hit(line[0], f"{amount} lightning").dealt == shares[0]
    assert [fight.lost(one) for one in line] == shares


def test_standing_side_by_side_is_not_touching(fight):
    target, bystander = fight.creature(), fight.creature()
    fight.hit(target, "8 lightning")
    assert (fight.lost(target), fight.lost(bystander)) == (8, 0)


@pytest.mark.parametrize(("traits", "shares"), [(["conductor"], [4, 4]), ([], [8, 0])])
def test_lightning_goes_through_conductors_which_take_no_share(fight, traits, shares):
    target, rail, other = fight.creature(), fight.thing(durability=1, traits=traits), fight.creature()
    fight.touch(target, rail, other)
    fight.hit(target, "8 lightning")
    assert ([fight.lost(target), fight.lost(other)], fight.durability(rail)) == (shares, 1)
    assert [event.path for event in fight.events(Conducted)] == [(target, rail, other)] * len(traits)


@pytest.mark.parametrize(("drenched", "shares"), [(False, [8, 0, 0]), (True, [4, 0, 4])])
def test_the_source_takes_no_share_and_passes_it_on_only_if_drenched(fight, drenched, shares):
    target, source, _ = line = crowd(fight, 3)
    if drenched:
        fight.afflict(source, "drenched")
    fight.hit(target, "8 lightning", source=source)
    assert [fight.lost(one) for one in line] == shares


@pytest.mark.parametrize("traits", [["conductor"], ["conductor", "hero"]])
def test_the_fallen_do_not_conduct(fight, traits):
    target, fallen, other = fight.creature(), fight.creature(Traits(*traits), hp=1), fight.creature()
    fight.touch(target, fallen, other)
    fight.hit(fallen, "1 dark")
    assert (fight.hit(target, "8 lightning").dealt, fight.lost(other)) == (8, 0)


def test_each_resists_its_own_share(fight):
    line = fight.creature(Resistance(lightning=100)), fight.creature(Resistance(lightning=-50)), fight.creature()
    fight.touch(*line)
    fight.hit(line[0], "12 lightning")
    assert [fight.lost(one) for one in line] == [0, 6, 4]


@pytest.mark.parametrize(("damage", "shares"), [("4 dark + 4 lightning", [6, 2]), ("9 dark/lightning", [7, 2])])
def test_only_the_lightning_is_shared(fight, damage, shares):
    pair = crowd(fight, 2)
    fight.hit(pair[0], damage)
    assert [fight.lost(one) for one in pair] == shares


def test_only_the_target_struck_takes_1d6_more_for_metal_armour(fight):
    pair = fight.wearing("chain"), fight.wearing("chain")
    fight.touch(*pair)
    fight.roll(damage=[6]).hit(pair[0], "10 lightning")
    assert [fight.lost(one) for one in pair] == [7, 1]


def test_the_extra_die_for_metal_chains_once(under):
    fight = under("chained").roll(damage=[6, 6])
    assert fight.hit(fight.wearing("chain"), "10 lightning").dealt == 18


def test_only_the_target_struck_is_paralysed(fight):
    pair = crowd(fight, 2)
    fight.hit(pair[0], "4 lightning", critical=True)
    assert [fight.statuses(one) for one in pair] == [{"paralysed": 10}, {}]


def test_a_death_by_conduction_is_credited_to_the_source(fight):
    target, frail, source = fight.creature(), fight.creature(hp=2), fight.creature()
    fight.touch(target, frail)
    fight.hit(target, "4 lightning", source=source)
    assert [(died.target, died.source) for died in fight.events(Died)] == [(frail, source)]


@pytest.mark.parametrize(
    ("damage", "percent", "shares"),
    [("10 light", 30, [7, 3]), ("5 light", 50, [3, 2]), ("5 light", 100, [0, 5]), ("1 light", 50, [1, 0])]
    + [("4 light + 4 dark", 50, [6, 2]), ("5 dark/light", 50, [4, 1])],
)
def test_a_reflective_target_returns_its_percentage_of_light_and_takes_the_rest(fight, damage, percent, shares):
    mirror, source = fight.creature(Reflective(percent)), fight.creature()
    fight.hit(mirror, damage, source=source)
    assert [fight.lost(mirror), fight.lost(source)] == shares


def test_reflection_comes_before_resistance(fight):
    mirror, source = fight.creature(Reflective(50), Resistance(light=100)), fight.creature()
    fight.hit(mirror, "8 light", source=source)
    assert (fight.lost(mirror), fight.lost(source)) == (0, 4)


def test_an_object_reflects_too_and_is_credited_with_the_kill(fight):
    mirror, source = fight.thing(Reflective(100), durability=1), fight.creature(hp=3)
    fight.hit(mirror, "8 light", source=source)
    assert [(died.target, died.source) for died in fight.events(Died)] == [(source, mirror)]


def test_reflected_light_with_no_source_is_lost(fight):
    assert fight.dealt("8 light", Reflective(25)) == 6


def test_nothing_reflects_its_own_light(fight):
    mirror = fight.creature(Reflective(50))
    assert (fight.hit(mirror, "8 light", source=mirror).dealt, fight.lost(mirror)) == (8, 8)


def test_metal_draws_nothing_where_there_is_no_lightning(fight):
    assert fight.hit(fight.wearing("chain"), "0 lightning + 6 dark").dealt == 2


def test_the_extra_die_for_metal_joins_a_twinned_share_before_rounding(fight):
    hit = fight.roll(damage=[2]).hit(fight.wearing("chain"), "1 cold/lightning")
    assert (hit.dealt, hit.absorbed) == (1, 2)
