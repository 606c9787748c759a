"""What holds whatever abilities a designer writes. A failure names its seed; SCATHE_SEEDS tries more."""

import copy
import os
import pickle
import re
from collections import Counter

import pytest
from msgspec.structs import replace

from scathe import Attack, Combat, Damaged, Dead, Died, Dying, Healed, Health, MemoryStore, Use
from scathe.components.decimals import exact
from tests.systems.abilities.random_abilities import Brawl, Row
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
        for actor, action, target in [(1, "spark", 2), (2, "salve", 3), (3, "spark", 1)]:
            used = now.combat.use(actor, action, target)
            later.combat.store.add(actor, Use(action, target))
            later.combat.process(clock="manual")
            (events, fighters), (their_events, their_fighters) = now.told(), later.told()
            # A tick has no caller to tell of a refusal, so it logs one.
            assert fighters == their_fighters and (events == their_events or not used), seed


def test_slicing_time_differently_changes_nothing():
    for seed in SEEDS:
        whole, sliced = Brawl(seed, size=4, hp=60), Brawl(seed, size=4, hp=60)
        for round_number in range(3):
            for brawl in (whole, sliced):
                brawl.strike()
                if round_number == 1 and seed % 2:
                    brawl.combat.store.delete(brawl.fighters.pop())
            whole.combat.advance(turns=7.5)
            for turns in (0.25, 1, 0.75, 3, 0.125, 2.375):
                sliced.combat.advance(turns=turns)
            assert whole.told() == sliced.told(), seed


def test_frames_of_the_processors_equal_one_wait():
    for seed in SEEDS[::2]:
        whole, frames = Brawl(seed, hp=40), Brawl(seed, hp=40)
        whole.strike(), frames.strike()
        whole.combat.advance(turns=3)
        for _ in range(24):
            frames.combat.process(frames.combat.seconds_per_turn / 8)
        assert whole.told() == frames.told(), seed


def test_a_long_wait_equals_its_turns_one_by_one():
    for seed in SEEDS[::3]:
        whole, sliced = Brawl(seed), Brawl(seed)
        whole.combat.advance(turns=40)
        for _ in range(40):
            sliced.combat.advance(turns=1)
        assert whole.told() == sliced.told(), seed


def loaded(combat):
    twin = Combat(combat.bestiary, store=MemoryStore(), nearby=Row(3))
    twin.load(combat.save())
    return twin


def unpickled(combat):
    return pickle.loads(pickle.dumps(combat))


@pytest.mark.parametrize("resumed", [loaded, unpickled])
def test_a_fight_saved_at_any_moment_has_the_same_future(resumed):
    for seed in SEEDS[::2]:
        brawl = Brawl(seed, hp=40)
        for _ in range(seed % 5):
            brawl.strike()
            brawl.combat.advance(turns=0.4)
        brawl.told()
        twin = copy.copy(brawl)
        twin.draw, twin.combat = copy.deepcopy(brawl.draw), resumed(brawl.combat)
        for _ in range(5):
            for one in (brawl, twin):
                one.strike()
                one.combat.advance(turns=0.7)
            assert brawl.told() == twin.told(), seed


def test_fighters_who_share_their_abilities_fare_as_if_each_had_its_own():
    for seed in SEEDS:
        apart, sharing = Brawl(seed), Brawl(seed, share=True)
        for _ in range(4):
            for brawl in (apart, sharing):
                brawl.strike(), brawl.strike()
                brawl.combat.advance(turns=0.6)
            assert apart.told() == sharing.told(), seed


def test_an_action_that_fails_deep_in_its_chain_changes_nothing():
    def lost_map(entity, cells, whom):
        raise LookupError

    def fighters(brawl):
        return brawl.combat.save(brawl.fighters)

    failures = 0
    for seed in SEEDS:
        brawl = Brawl(seed)
        brawl.combat.context.nearby = lost_map
        for attacker, target in [(1, 2), (2, 3), (3, 1)]:
            before = brawl.told() and fighters(brawl)
            try:
                brawl.combat.attack(attacker, target)
            except LookupError:
                failures += 1
                assert (fighters(brawl), brawl.combat.drain()) == (before, []), seed
    assert failures > len(SEEDS) / 4


def test_remembered_odds_are_never_stale():
    for seed in SEEDS[::2]:
        brawl = Brawl(seed, hp=6, chance=False)
        for step in range(5):
            question = {"turns": seed % 4 // 2, "budget": 200}
            fresh = copy.deepcopy(brawl.combat).attack_odds(1, 2, **question)
            assert brawl.combat.attack_odds(1, 2, **question) == fresh, seed
            if step == 3:
                brawl.combat.store.delete(brawl.fighters.pop())
            else:
                brawl.combat.advance(turns=0.5) if step == 1 else brawl.strike()


def every_face(combat, act, turns, most_paths=60):
    """What `act` by 1 on 2 comes to, as in its odds. None if there are too many ways to try."""
    dice, lost, gained, statuses, kill = Odometer(), Counter(), Counter(), Counter(), 0
    for _ in range(most_paths):
        twin = copy.deepcopy(combat, {id(combat.dice): dice, id(combat.bestiary): combat.bestiary})
        twin.drain()
        act(twin)
        for _ in range(turns):
            twin.advance(seconds=twin.seconds_per_turn, only=[1, 2])
        chance, events = dice.chance(), [event for event in twin.drain() if event.target == 2]
        lost[exact(sum(event.hp_lost for event in events if isinstance(event, Damaged)))] += chance
        gained[exact(twin.store.get(1, Health).hp - combat.store.get(1, Health).hp)] += chance
        statuses.update({name: chance for name in twin.statuses(2) if twin.stacks(2, name) > combat.stacks(2, name)})
        kill += chance * any(isinstance(event, Died) for event in events)
        if not dice.turn():
            return lost, gained, statuses, kill
    return None


@pytest.mark.parametrize(("action", "turns"), [("attack", 0), ("attack", 1), ("hex", 0), ("salve", 0), ("hex", 2)])
def test_odds_equal_trying_every_face(action, turns):
    tried, seeds = 0, [seed for seed in SEEDS[: len(SEEDS) // 2] if seed % 5 in (0, 1, 3)]
    for seed in seeds:
        combat = Brawl(seed, hp=6, chance=False).combat
        # Odds take an action to be ready and free.
        free = None if action == "attack" else replace(combat.bestiary.action(action), cost={}, cooldown=0)
        act = (lambda twin: twin.attack(1, 2)) if free is None else (lambda twin, free=free: twin.use(1, free, 2))
        if found := every_face(combat, act, turns):
            odds = combat.attack_odds(1, 2, turns=turns) if free is None else combat.use_odds(1, free, 2, turns=turns)
            assert odds.exact and (odds.hp_lost, odds.source_hp, odds.statuses, odds.kill) == found, seed
            tried += 1
    assert tried > len(seeds) / 3
