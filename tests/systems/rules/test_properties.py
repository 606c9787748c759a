"""What holds for any fighters, rulebook and hit. A failure names its seed; SCATHE_SEEDS tries more."""

import os
import re
from collections import Counter

from scathe import (
    Attack,
    Damaged,
    Dead,
    Died,
    Dying,
    Explained,
    Healed,
    Health,
    Hit,
    Resistance,
    Resurrected,
    Traits,
)
from scathe.systems.log.events import KINDS
from tests.systems.rules.random_fights import RandomFight

SEEDS = range(int(os.environ.get("SCATHE_SEEDS", 200)))


def test_hit_points_stay_in_range_and_only_those_at_0_are_dead_or_dying():
    for seed in SEEDS:
        fight = RandomFight(seed)
        for _ in fight.play():
            for one, health in fight.store.having(Health):
                down = [kind for kind in (Dead, Dying) if fight.store.get(one, kind)]
                assert type(health.hp) is int and 0 <= health.hp <= health.max_hp, seed
                assert len(down) == (health.hp == 0), seed
                assert health.hp or not fight.combat.statuses(one), seed


def follow(lines, measure, start):
    """Each line starts where the last one ended. Returns where they all end."""
    for line in lines:
        if line.measure == measure:
            assert line.before == start, line
            start = line.after
    return start


def test_the_explanation_adds_up_to_the_real_change_in_hit_points_and_armour():
    for seed in SEEDS:
        fight = RandomFight(seed)
        for _ in range(20):
            before = fight.measures()
            result = fight.strike() if fight.maybe(0.7) else fight.tend()
            after = fight.measures()
            for one in (result, *map(Hit, getattr(result._state, "passed", None) or ())):
                for measure, start in before[one.target].items():
                    before[one.target][measure] = follow(one.lines, measure, start)
            assert before == after, (seed, result.explain())


def test_the_damage_lines_add_up_to_what_is_dealt():
    for seed in SEEDS:
        fight = RandomFight(seed)
        for _ in fight.play():
            for event in fight.combat.drain():
                if isinstance(event, Damaged):
                    moved = sum(line.after - line.before for line in event.lines if line.measure == "damage")
                    assert moved == event.dealt == sum(event.amounts), (seed, event.explain())
                    assert min(event.amounts) >= 0, seed


def test_the_events_account_for_every_hit_point_ticks_included():
    for seed in SEEDS:
        fight = RandomFight(seed)
        hp = {one: h.hp for one, h in fight.store.having(Health) if "object" not in fight.store.get(one, Traits)}
        for _ in fight.play():
            for event in (event for event in fight.combat.drain() if event.target in hp):
                hp[event.target] += event.amount if isinstance(event, Healed) else isinstance(event, Resurrected)
                hp[event.target] -= event.hp_lost if isinstance(event, Damaged) else 0
            assert hp == {one: fight.store.get(one, Health).hp for one in hp}, seed


def test_damage_never_heals_unless_its_type_says_so():
    for seed in SEEDS:
        fight = RandomFight(seed)
        fight.types = [name for name in fight.types if name not in ("life", "positive")]
        for _ in range(15):
            before = fight.measures()
            fight.strike() if fight.maybe(0.8) else fight.wait()
            for one, measures in fight.measures().items():
                assert measures["hit points"] <= before[one]["hit points"], seed


def test_more_resistance_never_means_more_damage():
    for seed in SEEDS:
        dealt = []
        for percent in (-100, -10, 0, 30, 99, 100, 200):
            fight = RandomFight(seed)
            # An odd twinned point can move to a share that armour does not stop, so those are counted before armour.
            (target, damage), options = fight.blow(twins=seed % 2)
            held = fight.store.get(target, Resistance) or Resistance()
            fight.store.add(target, Resistance(dict(held.entries) | {damage.types[0]: percent}))
            hit = fight.combat.hit(target, damage, **options)
            early = [line for line in hit.lines if line.rule not in ("psionic", "ward", "reduction", "armour", "age")]
            dealt.append(
                sum(one.after - one.before for one in early if one.measure == "damage") if seed % 2 else hit.dealt
            )
        assert dealt == sorted(dealt, reverse=True), (seed, damage)


def test_one_queued_hit_equals_the_immediate_call():
    for seed in SEEDS:
        now, later = RandomFight(seed), RandomFight(seed)
        for move in range(10):
            if move % 2:
                (attacker, target, options), _ = now.swing(), later.swing()
                now.combat.attack(attacker, target, **options)
                later.store.add(attacker, Attack(target, **options))
            else:
                (arguments, options), _ = now.blow(), later.blow()
                now.combat.hit(*arguments, **options)
                later.combat.queue(*arguments, **options)
            later.combat.process(clock="manual")
            told = [[event.plain(explained=True) for event in fight.combat.drain()] for fight in (now, later)]
            assert told[0] == told[1], seed
            assert now.measures() == later.measures(), seed
            assert [*map(now.combat.statuses, now.fighters)] == [*map(later.combat.statuses, later.fighters)], seed


def test_no_one_dies_twice_without_a_resurrection_between():
    deaths = 0
    for seed in SEEDS:
        fight, dead = RandomFight(seed), set()
        for _ in fight.play():
            for arguments, options in (fight.blow() for _ in range(2 * fight.maybe(0.2))):
                fight.combat.queue(*arguments, **options)
        for event in fight.combat.drain():
            if isinstance(event, Died | Resurrected):
                assert (event.target in dead) == isinstance(event, Resurrected), seed
                dead ^= {event.target}
                deaths += isinstance(event, Died)
    assert deaths > len(SEEDS) // 2


def test_every_note_and_event_reads_as_text():
    seen = Counter()
    for seed in SEEDS:
        fight = RandomFight(seed)
        texts = [line.text for result in fight.play() if result is not None for line in result.lines]
        for event in fight.combat.drain():
            seen[type(event).__name__] += 1
            sentence = event.text(you=1, name={2: "the troll"}.get)
            assert re.fullmatch(r"[A-Z#].*\.", sentence), (seed, sentence)
            texts += [sentence, *(line.text for line in (event.lines if isinstance(event, Explained) else ()))]
        for text in texts:
            assert text and not re.search(r"[{}|]|None|  |\bfor \.", text), (seed, text)
    assert set(KINDS) - set(seen) <= {
        "Announced",
        "Triggered",
        "Used",
        "Recharged",
        "EventsDropped",
        "ModifierExpired",
        "Frozen",
        "Faded",
        "SavedAgainst",
    }
