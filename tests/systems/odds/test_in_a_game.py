"""Odds in a host's world: with its steps and its hit points, and leaving no trace."""

import copy
import random
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count

import esper
import pytest

from scathe import Armour, Burning, Combat, Damage, Health, LoadedDice, MemoryStore, ScatheError, Ward, Weapon, bind
from tests.systems.odds.brute import answers, brute
from tests.systems.odds.test_every_face import small_dice


@dataclass
class Shield:
    points: int
    blows: list = field(default_factory=list)


@dataclass
class Stats:
    hp: float
    most: float = 20


class Watched:
    def __init__(self, hp):
        self._hp, self.writes = hp, []

    @property
    def hp(self):
        return self._hp

    @hp.setter
    def hp(self, hp):
        WRITES.append(hp)
        self._hp = hp


WRITES = []


def absorb(hit):
    if shield := hit.edit(Shield):
        shield.points -= hit.reduce(shield.points, "the shield")
        if not shield.points:
            hit.remove(Shield)


def look_then_absorb(hit):
    seen = hit.read(Shield)
    if seen and hit.amount() > 2:
        hit.edit(Shield).points //= 2
        hit.reduce(seen.points)


def regenerate(hit):
    hit.edit(Stats).hp += 1


def finish_the_weak(hit):
    if hit.read(Stats).hp < 5:
        hit.scale(200)


def dodge_on_a_roll(hit):
    if hit.roll("1d3") == 1:
        hit.cancel("blinked")


def raise_a_shield(hit):
    if not hit.read(Shield):
        hit.add(Shield(2))


def invincibility(hit):
    if hit.has("blinking"):
        hit.cancel("invincible")
    elif hit.amount() > 2:
        hit.add_modifier("blinking", turns=1)


def thorns(hit):
    hit.pass_on(hit.source, "1d2 dark", source=hit.target)


def hosted(*steps, **options):
    combat = Combat(small_dice("standard"), store=MemoryStore(), **options)
    for step in steps:
        combat.steps.insert(step.__name__, step, before="armour")
    return combat


def test_a_shield_absorbs_from_hit_to_hit_and_is_not_drained(combat):
    combat.steps.insert("shield", absorb, before="armour")
    target = esper.create_entity(Health(30), shield := Shield(5))
    assert combat.odds(target, "1d4+3 dark").hp_lost == {0: Fraction(1, 2), 1: Fraction(1, 4), 2: Fraction(1, 4)}
    assert combat.odds(target, "3 dark", hits=3).hp_lost == {4: 1}
    sampled = combat.odds(target, "3 dark + 1d1000-1000 dark", hits=3, budget=500)
    assert not sampled.exact and sampled.hp_lost == {4: 1}
    assert esper.component_for_entity(target, Shield) is shield and shield == Shield(5)


@pytest.mark.parametrize(
    "steps",
    [
        [absorb],
        [look_then_absorb],
        [regenerate],
        [finish_the_weak],
        [dodge_on_a_roll, absorb],
        [absorb, raise_a_shield],
        [invincibility],
        [thorns],
    ],
    ids=lambda steps: steps[-1].__name__,
)
def test_a_hosts_steps_and_hit_points_equal_the_brute_force(steps):
    combat = hosted(*steps, health=bind(Stats, hp="hp", max_hp="most"))
    target, you = combat.store.create(Stats(6.5), Shield(3), Armour(1)), combat.store.create(Stats(3), Weapon("3 cut"))
    expected = brute(combat, target, lambda twin: twin.hit(target, "1d2+1 dark", source=you), 3)
    assert answers(combat.odds(target, "1d2+1 dark", source=you, hits=3)) == expected
    expected = brute(combat, target, lambda twin: twin.attack(you, target), 2)
    assert answers(combat.attack_odds(you, target, hits=2)) == expected


def test_a_hit_passed_on_to_the_same_target_counts():
    combat = hosted(lambda hit: hit.pass_on(hit.target, "1 dark"))
    odds = combat.odds(combat.store.create(Health(3)), "1d2 dark")
    assert odds.hp_lost == {2: Fraction(1, 2), 3: Fraction(1, 2)} and odds.kill == odds.down == Fraction(1, 2)


def test_fractional_hit_points_add_up_to_one_amount():
    combat = Combat("plain", store=MemoryStore(), health=bind(Stats))
    odds = combat.odds(combat.store.create(Stats(0.1 + 0.2 + 7)), "1d6+1 dark", hits=4)
    assert odds.hp_lost == {0.1 + 0.2 + 7: 1}


@pytest.mark.parametrize("steps", [[], [absorb]])
def test_a_setter_of_bound_hit_points_never_runs(steps):
    combat = hosted(*steps, health=bind(Watched))
    assert combat.odds(combat.store.create(Watched(5)), "2 dark", hits=3).kill_within == (0, 0, 1)
    assert not WRITES


@pytest.mark.parametrize("budget", [100, 100_000])
@pytest.mark.parametrize("steps", [[], [absorb]])
def test_nothing_changes(scathe_world, steps, budget):
    combat, heard = Combat(seed=3, dice=LoadedDice(attack=[20], damage=[1])), []
    for step in steps:
        combat.steps.insert("shield", step, before="armour")
    combat.subscribe(heard.append)
    you = esper.create_entity(Health(9), Weapon("1d4 corrosive + 1d2+9 fire + 10 cold"))
    target = esper.create_entity(Health(45), combat.rules.armour("chain"), Ward(1), Shield(1))
    held = [esper.components_for_entity(entity) for entity in (you, target)]
    copies, dice, generator = copy.deepcopy(held), combat.dice.state(), random.getstate()
    queries = esper.get_component(Health), esper.get_component(Burning), esper.get_components(Health, Armour)
    worlds = esper.list_worlds()

    assert combat.attack_odds(you, target, hits=2, budget=budget).exact == (budget > 100)
    assert combat.odds(target, Damage(50, "fire"), source=you, spell=True, budget=budget).kill == 1

    now = [esper.components_for_entity(entity) for entity in (you, target)]
    assert now == copies and [list(map(id, one)) for one in now] == [list(map(id, one)) for one in held]
    again = esper.get_component(Health), esper.get_component(Burning), esper.get_components(Health, Armour)
    assert all(cached is query for cached, query in zip(again, queries, strict=True))
    assert (combat.dice.state(), random.getstate(), esper.list_worlds()) == (dice, generator, worlds)
    assert not heard and not combat.drain() and esper.create_entity() == target + 1


def test_a_step_that_raises_reaches_the_host_and_leaves_no_trace():
    def broken(hit):
        hit.edit(Shield).blows.append(1)
        if hit.amount() == 3:
            raise KeyError("mine")

    combat = hosted(broken)
    target = combat.store.create(Health(9), shield := Shield(1))
    with pytest.raises(KeyError, match="mine"):
        combat.odds(target, "1d4 dark")
    assert shield == Shield(1) and combat.hit(target, "1 dark").hp_lost == 1


def test_a_step_with_dice_or_state_of_its_own_is_refused_rather_than_miscounted():
    calls = count()
    combat = hosted(lambda hit: next(calls) % 2 and hit.roll("1d4"))
    with pytest.raises(ScatheError, match="must roll with hit.roll"):
        combat.odds(combat.store.create(Health(9)), "1d2 dark")


def test_a_callback_may_ask_for_odds(combat):
    target, answers = esper.create_entity(Health(5)), []
    combat.subscribe(lambda event: answers.append(combat.odds(target, "1d4 dark").kill))
    combat.hit(target, "2 dark")
    assert answers == [Fraction(1, 2)]


def test_armour_that_a_step_puts_on_after_the_blow_is_not_corroded():
    combat = Combat(store=MemoryStore())
    combat.steps.insert("molt", lambda hit: hit.add(Armour(5)), after="armour")
    target = combat.store.create(Health(9), Armour(1))
    assert combat.odds(target, "3 corrosive").hp_lost == {combat.hit(target, "3 corrosive").hp_lost: 1}
    assert combat.store.get(target, Armour).points == 5
