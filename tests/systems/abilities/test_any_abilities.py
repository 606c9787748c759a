"""What holds whatever abilities a designer writes. A failure names its seed; SCATHE_SEEDS tries more."""

import copy
import os
import re
from collections import Counter

import pytest

from scathe import Attack, Combat, Damaged, Dead, Dying, Healed, Health, MemoryStore
from scathe.components.decimals import exact
from tests.systems.abilities.random_abilities import Brawl
from tests.systems.odds.brute import Odometer

SEEDS = range(int(os.environ.get("SCATHE_SEEDS", 60)))


def test_every_chain_ends_and_the_events_account_for_every_hit_point():
    chained = 0
    for seed in SEEDS:
        brawl = Brawl(seed)
        get = brawl.combat.store.get
        hp = {one: get(one, Health).hp for one in brawl.fighters}
        for _ in range(12):
            texts = [line.text for hit in brawl.strike() for line in hit.lines]
            events = brawl.combat.drain()
            chained += sum(isinstance(event, Damaged) for event in events) > 3
            brawl.combat.advance(turns=0.5)
            for event in events + brawl.combat.drain():
                change = event.amount if isinstance(event, Healed) else -getattr(event, "hp_lost", 0)
                hp[event.target] = exact(hp[event.target] + change)
                texts += [event.text(), *(line.text for line in getattr(event, "lines", ()))]
            assert hp == {one: get(one, Health).hp for one in hp}, seed
            assert all(bool(get(one, Dead) or get(one, Dying)) == (not hp[one]) for one in hp), seed
            assert not [text for text in texts if not text or re.search(r"[{}|]|None|  |\d{8}", text)], seed
    assert chained > len(SEEDS) / 4


def test_an_explanation_follows_its_targets_hit_points_through_the_whole_chain():
    for seed in SEEDS:
        brawl = Brawl(seed)
        (attacker, target, _), get = brawl.fighters, brawl.combat.store.get
        for _ in range(4):
            hp, hit = get(target, Health).hp, brawl.combat.attack(attacker, target)
            for line in hit.lines:
                if line.measure == "hit points":
                    assert line.before == hp, (seed, hit.explain())
                    hp = line.after
            assert hp == get(target, Health).hp, (seed, hit.explain())


def test_the_processors_agree_with_immediate_calls():
    for seed in SEEDS:
        now, later = Brawl(seed), Brawl(seed)
        for attacker, target in [(1, 2), (2, 3), (3, 1), (1, 2), (2, 1)]:
            now.combat.attack(attacker, target)
            later.combat.store.add(attacker, Attack(target))
            later.combat.process(clock="manual")
            assert now.told() == later.told(), seed


def test_slicing_time_differently_changes_nothing():
    for seed in SEEDS:
        whole, sliced = Brawl(seed, hp=60), Brawl(seed, hp=60)
        for _ in range(3):
            whole.strike(), sliced.strike()
            whole.combat.advance(turns=7.5)
            for turns in (0.25, 1, 0.75, 3, 0.125, 2.375):
                sliced.combat.advance(turns=turns)
            assert whole.told() == sliced.told(), seed


def test_a_fight_saved_at_any_moment_has_the_same_future():
    for seed in SEEDS[::2]:
        brawl = Brawl(seed, hp=40)
        for _ in range(seed % 5):
            brawl.strike()
            brawl.combat.advance(turns=0.4)
        brawl.told()
        twin = copy.copy(brawl)
        twin.draw, twin.combat = copy.deepcopy(brawl.draw), Combat(store=MemoryStore())
        twin.combat.load(brawl.combat.save())
        for _ in range(5):
            for one in (brawl, twin):
                one.strike()
                one.combat.advance(turns=0.7)
            assert brawl.told() == twin.told(), seed


@pytest.mark.parametrize("seed", [seed for seed in SEEDS[: len(SEEDS) // 2] if seed % 5 in (0, 1, 3)])
def test_odds_equal_trying_every_face(seed):
    combat, dice, more = Brawl(seed, size=2, hp=6, chance=False).combat, Odometer(), True
    lost, gained, statuses, kill = Counter(), Counter(), Counter(), 0
    while more:
        twin = copy.deepcopy(combat, {id(combat.dice): dice})
        twin.drain()
        twin.attack(1, 2)
        chance, (before, after) = (
            dice.chance(),
            ([one.store.get(n, Health).hp for n in (1, 2)] for one in (combat, twin)),
        )
        lost[sum(event.hp_lost for event in twin.drain() if isinstance(event, Damaged) and event.target == 2)] += chance
        gained[after[0] - before[0]] += chance
        statuses.update({name: chance for name in twin.statuses(2) if twin.stacks(2, name) > combat.stacks(2, name)})
        kill += chance * bool(twin.store.get(2, Dead))
        more = dice.turn()
    odds = combat.attack_odds(1, 2)
    assert odds.exact and (odds.hp_lost, odds.source_hp, odds.statuses, odds.kill) == (lost, gained, statuses, kill)
