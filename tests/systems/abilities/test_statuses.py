"""Stacks, saves that end a status, roots, immunity and abilities."""

import pytest

from scathe import Abilities, Chilled, Defence, Effect, Faded, Immune, Resistance, Rulebook, Traits, Weapon
from scathe.systems.data.rulebook import BUILT_IN


def each_turn(fight, target, turns):
    """What it loses in each of the next turns."""
    lost = []
    for _ in range(turns):
        before = fight.lost(target)
        fight.advance()
        lost.append(fight.lost(target) - before)
    return lost


def test_venom_given_four_times_deals_6_a_turn_for_3_turns(fight):
    target = fight.creature()
    for _ in range(4):
        fight.afflict(target, "venom")
    assert fight.stacks(target, "venom") == 3
    assert each_turn(fight, target, 4) == [6, 6, 6, 0]
    assert fight.stacks(target, "venom") == 0


def test_a_tick_is_rolled_once_and_numbers_are_multiplied(having):
    fight = having(rot={"turns": 1, "stacks": 5, "tick": "1d6 magic", "to_hit": -1, "speed": -10})
    fight.afflict(target := fight.creature(), "rot", stacks=3)
    assert (fight.to_hit(target), fight.speed(target)) == (-3, 0.7)
    assert each_turn(fight.roll(damage=[4]), target, 2) == [12, 0]


def test_stacks_that_fade_go_one_at_a_time(having):
    fight = having(sting={"turns": 1, "stacks": 5, "fades": True, "tick": "2 poison"})
    fight.afflict(target := fight.creature(), "sting", stacks=3)
    assert each_turn(fight, target, 4) == [6, 4, 2, 0]
    assert [event.stacks for event in fight.events(Faded)] == [2, 1]


def test_new_stacks_do_not_restart_the_count_of_one_that_fades(having):
    fight = having(hex={"turns": 2, "stacks": 5, "fades": True})
    fight.afflict(target := fight.creature(), "hex")
    fight.advance()
    fight.afflict(target, "hex")
    fight.advance()
    assert fight.stacks(target, "hex") == 1


def test_chill_is_counted_in_stacks(under):
    fight = under("standard")
    fight.afflict(target := fight.creature(), "chilled", stacks=2)
    assert fight.stacks(target, "chilled") == fight.get(target, Chilled).level == 2


def test_forever_lasts_until_it_is_cured_or_the_holder_falls(fight):
    cured, felled = fight.creature(), fight.creature(hp=1)
    for one in (cured, felled):
        fight.afflict(one, "enraged")
    fight.advance(10**6)
    assert fight.statuses(cured) == {"enraged": None}
    fight.cure(cured, "enraged")
    fight.hit(felled, 1)
    assert fight.statuses(cured) == fight.statuses(felled) == {}


def test_a_save_after_each_turn_ends_it(having):
    fight = having(webbed={"forever": True, "rooted": True, "save_ends": 14, "save_with": "str", "tick": "1 magic"})
    fight.afflict(target := fight.creature(Defence(save=9, saves={"str": 2})), "webbed")
    assert (fight.can_act(target), fight.can_move(target)) == (True, False)
    assert each_turn(fight.roll(save=[11, 12]), target, 3) == [1, 1, 0]
    assert fight.can_move(target)


def test_silver_passes_a_resistance_that_it_bypasses(having):
    fight = having(lycanthrope={"resistance": {"slashing": 50}, "bypassed_by": "silver"})
    wolf = fight.creature(Abilities("lycanthrope"))
    assert fight.swing(Weapon("8 slashing"), at=wolf).dealt == 4
    assert fight.swing(Weapon("8 slashing", traits=["silver"]), at=wolf).dealt == 8
    assert fight.blast([wolf], Weapon("8 slashing", traits=["Silver"]))[0].dealt == 8


def test_an_ability_is_not_listed_cannot_be_cured_and_outlasts_death(under):
    fight = under("standard")
    holder = fight.creature(Abilities("thorny"), hp=1)
    assert fight.statuses(holder) == {} and not fight.cure(holder, "thorny")
    fight.hit(holder, 1)
    fight.resurrect(holder)
    fight.add_modifier(holder, "barrier", absorbs=9)
    assert fight.lost(fight.swing(Weapon(1), at=holder).source) == 2


STARTS = {
    "afflict": ("asleep", lambda fight, target: fight.afflict(target, "asleep")),
    "inflicts": ("asleep", lambda fight, target: fight.hit(target, "0 magic inflicts asleep")),
    "effect": ("asleep", lambda fight, target: fight.apply(target, Effect(status="asleep"))),
    "critical": ("prone", lambda fight, target: fight.hit(target, "1 force", critical=True)),
    "ignite": ("burning", lambda fight, target: fight.hit(target, "10 fire")),
    "chill": ("chilled", lambda fight, target: fight.hit(target, "10 cold")),
    "bleed": ("bleeding", lambda fight, target: fight.hit(target, "1 bleed")),
    "poison": ("poisoned", lambda fight, target: fight.hit(target, "2 poison for 2 turns")),
}


@pytest.mark.parametrize("path", STARTS)
def test_an_immunity_holds_on_every_path_and_is_explained(under, path):
    fight, (status, start) = under("standard"), STARTS[path]
    start(fight.roll(ignite=[1] * (path == "ignite"), part=[1] * (path == "bleed")), plain := fight.creature())
    assert status in fight.statuses(plain)
    result = start(fight, target := fight.creature(Immune(status)))
    assert fight.statuses(target) == {}
    assert "immune" in result.explain() + result.reason


def test_inflicts_gives_no_status_whose_whole_tick_the_target_is_immune_to(fight):
    for percent, statuses in ((100, []), (50, ["venom"])):
        fight.hit(target := fight.creature(Resistance(poison=percent)), "0 magic inflicts venom")
        assert list(fight.statuses(target)) == statuses


@pytest.mark.parametrize("rules", BUILT_IN)
def test_stunned_and_confused_ship_in_every_rulebook(under, rules):
    fight = under(Rulebook.load(rules))
    fight.afflict(target := fight.creature(Traits()), "stunned")
    fight.afflict(target, "confused")
    assert not fight.can_act(target) and fight.rules.status("confused").entry.to_hit == -2
    fight.advance()
    assert fight.can_act(target) and fight.statuses(target) == {"confused": 2 * fight.seconds_per_turn}


@pytest.mark.parametrize(("damage", "left"), [(0, 10), (2, 10), (7, 8), (12, 3)])
def test_the_stack_of_a_shield_that_fades_is_the_one_that_was_used_first(having, damage, left):
    fight = having(shield={"absorbs": 5, "stacks": 3, "fades": True, "turns": 1})
    fight.afflict(target := fight.creature(), "shield", stacks=3)
    fight.hit(target, damage)
    fight.advance()
    assert fight.absorbs(target) == left


def test_a_status_that_two_poisons_run_absorbs_once(under):
    fight = under("plain", rules={"poison": True}, statuses={"poisoned": {"absorbs": 2}})
    fight.hit(target := fight.creature(), "1 poison for 3 turns + 2 poison for 3 turns")
    assert (fight.absorbs(target), fight.hit(target, 5).dealt) == (2, 3)


@pytest.mark.parametrize(("most", "left"), [(999, 8), (12, 8), (10, 8), (4, 4)])
def test_new_stacks_of_a_shield_do_not_restore_the_used_ones(having, most, left):
    fight = having(block={"absorbs": 1, "stacks": most})
    fight.afflict(target := fight.creature(), "block", stacks=10)
    fight.hit(target, 7)
    fight.afflict(target, "block", stacks=5)
    assert fight.absorbs(target) == left
