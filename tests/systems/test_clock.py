"""Time passes when the host says, and slicing it changes nothing."""

import esper
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scathe import (
    Abilities,
    Burning,
    Chilled,
    Combat,
    Damaged,
    Dead,
    Died,
    Health,
    HighestDice,
    MemoryStore,
    Resistance,
    Rulebook,
    ScatheError,
    Traits,
)
from scathe.components.statuses import MICROS
from scathe.systems.core.resolver import resolve_all
from scathe.systems.status import ticks
from tests.systems.host import STATS, YEAR, Stats, hp, kinds, told


def ward_full_of_patients():
    combat = Combat(seed=5, store=MemoryStore())
    create = combat.store.create
    patients = [create(Health(9), Traits("hero")), create(Health(60), combat.rules.armour("fur")), create(Health(70))]
    for patient in patients:
        combat.afflict(patient, "burning", source=patients[2])
        combat.hit(patient, "1d4 poison for 4 turns + 1 bleed")
        combat.advance(seconds=1.7)
    combat.hit(patients[2], "50 cold")
    combat.hit(patients[1], "1 slashing")
    combat.repair(patients[1])
    combat.add_modifier(patients[1], "potion", resistance={"fire": 100, "bleed": 100}, seconds=14)
    return combat, patients


def after(slices, thorny=False):
    combat, patients = ward_full_of_patients()
    if thorny:
        combat.subscribe(lambda e: kinds([e]) == ["Felled"] and combat.afflict(patients[1], "poisoned", turns=9))
    for seconds in slices:
        combat.advance(seconds=seconds)
    return told(combat, patients), combat.save(patients), combat.dice.state(), combat.seconds


@pytest.mark.parametrize("thorny", [False, True])
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([0, 0.1, 1 / 30, 1.7, 4.9, 10, 33, 180]), min_size=1, max_size=25))
def test_any_slices_give_the_ticks_of_one_call(thorny, slices):
    assert after(slices, thorny) == after([sum(slices)], thorny)


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_frames_add_up_to_whole_seconds(rate):
    assert after([1 / rate] * 20 * rate) == after([20])


@pytest.mark.parametrize(("clock", "args", "calls"), [("turn", ("anything",), 3), ("dt", (1 / 30, "more"), 900)])
def test_the_processors_keep_the_same_time(combat, clock, args, calls):
    combat.install(clock=clock)
    combat.dice.load(damage=[1, 2, 4])
    torch = esper.create_entity(Health(20), Burning())
    for _ in range(calls - 1):
        esper.process(*args)
    assert (hp(torch), esper.has_component(torch, Burning)) == (17, True)
    esper.process(*args)
    assert (hp(torch), esper.has_component(torch, Burning), combat.seconds) == (13, False, 30)


def test_the_manual_clock_resolves_and_lets_no_time_pass(combat):
    combat.install(clock="manual")
    torch = esper.create_entity(Health(20), Burning())
    combat.queue(torch, "3 slashing")
    for _ in range(5):
        esper.process(10)
    assert (hp(torch), combat.statuses(torch)) == (17, {"burning": 30})


def test_a_one_turn_paralysis_costs_exactly_one_action(combat):
    actors = [esper.create_entity(Health(9)) for _ in range(2)]
    combat.afflict(actors[1], "paralysed", turns=1)
    acted = []
    for actor in actors * 2:
        acted.append(combat.can_act(actor))
        combat.advance(turns=1, only=[actor])
    assert acted == [True, False, True, True]


def test_chosen_entities_carry_their_own_remainders(combat):
    one, other = (esper.create_entity(Health(20), Burning()) for _ in range(2))
    for _ in range(300):
        combat.advance(seconds=1 / 30, only=[one])
        combat.advance(seconds=1 / 60, only=iter([other, other, 99]))
    assert (combat.statuses(one), combat.statuses(other)) == ({"burning": 20}, {"burning": 25})


def test_a_year_ends_where_stepping_would():
    assert after([YEAR]) == after([7] * 300 + [YEAR - 2100])


def test_a_year_skips_ticks_that_do_nothing(combat):
    ghost = esper.create_entity(Health(9), Resistance(bleed=100))
    combat.afflict(ghost, "bleeding")
    combat.advance(seconds=YEAR)
    assert (hp(ghost), combat.statuses(ghost), combat.seconds) == (9, {"bleeding": None}, YEAR)


def test_a_long_wait_visits_each_entity_only_when_it_is_due():
    class Counting(MemoryStore):
        asked = 0

        def exists(self, entity):
            self.asked += 1
            return super().exists(entity)

    def work(crowd):
        combat = Combat(seed=1, store=(store := Counting()))
        for place in range(crowd):
            store.create(Health(50), Burning(tick_in=place + 1))
        combat.advance(seconds=YEAR)
        return store.asked

    assert work(400) < 4.5 * work(100)


@pytest.mark.parametrize(("full", "left"), [(10**9, 10**9 - YEAR // 10), (10**6, 0)])
def test_a_year_of_bleeding_is_dealt_in_a_few_events(combat, full, left):
    titan = esper.create_entity(Health(full))
    combat.afflict(titan, "bleeding")
    combat.advance(seconds=YEAR)
    harm = [event for event in combat.drain() if isinstance(event, Damaged)]
    assert (hp(titan), combat.seconds, sum(event.hp_lost for event in harm)) == (left, YEAR, full - left)
    assert len(harm) < 20
    assert harm[-1].lines[-1].after in (left, None)


@pytest.mark.parametrize("full", [150, 400, 900.5, 5000])
@pytest.mark.parametrize("percent", [0, -50, 40])
def test_ticks_dealt_as_one_end_where_stepping_would(monkeypatch, full, percent):
    def wait(leap):
        monkeypatch.setattr("scathe.systems.status.clock._LEAP", leap)
        combat = Combat(seed=3, store=MemoryStore(), health=STATS)
        crowd = [combat.store.create(Stats(full + more), Resistance(poison=percent), Traits("hero")) for more in (0, 7)]
        for one in crowd:
            combat.afflict(one, "burning")
            combat.afflict(one, "bleeding", source=crowd[0])
            combat.advance(seconds=3)
            combat.hit(one, "3 poison for 90 turns", source=crowd[1])
            combat.add_modifier(one, "salve", resistance={"bleed": 100}, turns=31)
        combat.advance(seconds=3004)
        events = combat.drain()
        dealt = sum(event.dealt for event in events if isinstance(event, Damaged))
        others = [event for event in events if not isinstance(event, Damaged)]
        points = [combat.store.get(one, Stats) for one in crowd]
        return len(events), (dealt, others, points, combat.save(crowd), combat.dice.state())

    (few, leapt), (many, stepped) = wait(5), wait(10**9)
    assert leapt == stepped
    assert few < many


def test_one_status_given_by_hand_to_several_runs_for_each(combat):
    cold = Chilled(2)
    pair = [esper.create_entity(Health(9), cold) for _ in range(2)]
    combat.advance(turns=4)
    assert [(combat.speed(one), combat.statuses(one)) for one in pair] == [(0.9, {"chilled": 20})] * 2


def test_a_status_that_the_host_cuts_below_nothing_just_ends(combat):
    orc = esper.create_entity(Health(9), fire := Burning(), cold := Chilled())
    combat.advance(seconds=1)
    fire.left -= 50_000_000
    cold.level -= 1
    combat.advance(turns=3)
    assert (hp(orc), combat.statuses(orc), combat.seconds) == (9, {}, 31)


def test_a_wait_with_endless_ticks_is_refused(combat):
    titan = esper.create_entity(Health(10**9))
    combat.afflict(titan, "bleeding")
    combat.subscribe(lambda event: None)  # it could react to any one of them
    with pytest.raises(ScatheError, match="no time has passed: bleeding on entity 1 would tick over 100,000"):
        combat.advance(seconds=YEAR)
    assert (hp(titan), combat.seconds) == (10**9, 0)


def test_a_wait_that_a_step_makes_endless_is_cut_short(combat, monkeypatch):
    monkeypatch.setattr("scathe.systems.status.clock.MAX_TICKS", 50)
    combat.steps.insert("god mode", lambda hit: hit.cancel("no"), before="resistance", ticks=True)
    combat.afflict(esper.create_entity(Health(9)), "bleeding")
    with pytest.raises(ScatheError, match="only 500 s have passed"):
        combat.advance(seconds=YEAR)
    assert combat.seconds == 500


def test_died_fires_once_and_names_who_lit_the_fire(combat):
    mage, troll = esper.create_entity(Health(9)), esper.create_entity(Health(1))
    combat.afflict(troll, "burning", source=mage)
    combat.afflict(troll, "poisoned")
    combat.advance(seconds=YEAR)
    assert [event for event in combat.drain() if isinstance(event, Died)] == [Died(troll, mage, "burning")]


@pytest.mark.parametrize("time", [float("nan"), float("inf"), -1, -1e-9, "1", True, 10**400, 1e11])
def test_impossible_time_is_refused_before_anything_happens(combat, time):
    combat.install(clock="dt")
    orc = esper.create_entity(Health(9))
    combat.queue(orc, "1 slashing")
    for call in (
        lambda: combat.advance(turns=time),
        lambda: combat.advance(seconds=time),
        lambda: esper.process(time),
        lambda: combat.afflict(orc, "asleep", seconds=time),
        lambda: combat.add_modifier(orc, "ring", turns=time),
        lambda: Combat(seconds_per_turn=time),
    ):
        with pytest.raises(ScatheError, match="must be a number"):
            call()
    assert (hp(orc), combat.seconds, combat.drain()) == (9, 0, [])


def test_no_callback_runs_while_a_stopped_hit_is_still_incoming(combat):
    orc, saves = esper.create_entity(Health(99), Burning()), []
    combat.steps.insert("block", lambda hit: hit.cancel("blocked"), before="armour")
    combat.subscribe(lambda event: saves.append(combat.save()))
    combat.queue(orc, 1)
    combat.process(25)
    assert len(saves) == 3


@pytest.mark.parametrize("crowd", [0, 200, 3000])
@pytest.mark.parametrize("phase", [10, 4])
def test_a_status_that_a_callback_adds_by_hand_runs_from_that_moment(crowd, phase):
    def wait(slices):
        combat = Combat("plain", store=MemoryStore(), dice=HighestDice())
        store, lasts = combat.store, 1000 * MICROS
        store.create(Health(99), Burning(left=phase * MICROS, tick_in=phase * MICROS))
        bystander = store.create(Health(99))
        for _ in range(crowd):
            store.create(Health(99), Chilled(left=lasts))
        combat.subscribe(lambda e: kinds([e]) == ["Recovered"] and store.add(bystander, Burning(left=lasts)))
        for turns in slices:
            combat.advance(turns)
        return store.get(bystander, Health).hp, combat.statuses(bystander)

    assert wait([10]) == wait([1] * 10) == (99 - 9 * 4, {"burning": 900 + phase})


def test_past_the_limit_a_wait_still_equals_waits_of_one_turn(monkeypatch):
    monkeypatch.setattr("scathe.systems.status.clock.MAX_READ_AGAIN", 30)

    def wait(slices):
        combat = Combat("plain", store=MemoryStore(), dice=HighestDice())
        store = combat.store
        crowd = [store.create(Health(99), Burning(tick_in=place * 400_000)) for place in range(1, 21)]
        idlers = {one: store.create(Health(99)) for one in crowd}
        combat.subscribe(lambda e: e.target in idlers and store.add(idlers.pop(e.target), Burning()))
        for turns in slices:
            combat.advance(turns)
        return told(combat, range(1, 41))

    assert wait([6]) == wait([1] * 6)


def test_every_timer_agrees_with_the_clock_after_an_interrupt():
    def stop(event):
        raise KeyboardInterrupt

    combat = Combat(seed=1, store=MemoryStore())
    combat.store.create(Health(99), Burning())
    crowd = [combat.store.create(Health(9), Chilled(left=100 * MICROS)) for _ in range(200)]
    combat.subscribe(stop)
    with pytest.raises(KeyboardInterrupt):
        combat.advance(turns=5)
    assert (combat.seconds, {combat.statuses(one)["chilled"] for one in crowd}) == (10, {90})


def test_a_callback_may_let_time_pass_in_the_middle_of_a_wait(combat):
    torch, sleeper = esper.create_entity(Health(99), Burning()), esper.create_entity(Health(9))
    combat.afflict(sleeper, "asleep", seconds=100)
    combat.subscribe(lambda e: kinds([e]) == ["Recovered"] and e.target == torch and combat.advance(seconds=7))
    combat.advance(seconds=50)
    assert (combat.seconds, combat.statuses(sleeper)) == (57, {"asleep": 43})


def test_an_ordinary_tick_is_resolved_once(combat, monkeypatch):
    resolved = []
    monkeypatch.setattr(ticks, "resolve_all", lambda hit: resolved.append(resolve_all(hit)))
    combat.afflict(esper.create_entity(Health(99)), "burning")
    combat.afflict(esper.create_entity(Health(99), Resistance(poison=50)), "venom")
    combat.advance(turns=9)
    assert len(resolved) == 6


@pytest.mark.parametrize("slices", [1, 10])
def test_a_trial_of_a_tick_that_would_kill_does_not_stop_its_sources_timers(slices):
    combat = Combat("standard", seed=1, store=MemoryStore())
    you, imp = combat.store.create(Health(9)), combat.store.create(Health(16), Resistance(fire=100))
    combat.afflict(you, "prone", turns=20)
    combat.afflict(imp, "burning", turns=20)
    combat.afflict(imp, "venom", turns=20, source=you)
    for _ in range(slices):
        combat.advance(10 / slices)
    assert combat.statuses(you, unit="turns") == {"prone": 10}


@pytest.mark.parametrize("store", [None, MemoryStore])
@pytest.mark.parametrize("replaces", [False, True])
def test_a_health_that_was_emptied_before_it_was_added_starts_the_time_dead(scathe_world, store, replaces):
    combat = Combat("standard", seed=1, store=store and store())
    entity, empty = combat.store.create(Health(9)), Health(0, 9)
    combat.advance(1)
    if replaces:
        combat.store.add(entity, empty)
    else:
        entity = combat.store.create(empty)
    combat.advance(seconds=250)
    assert not combat.resurrect(entity, level=5)


def test_an_ability_that_ticks_is_found_in_a_crowd_of_those_that_do_not(combat):
    statuses = {"calm": {"dodge": 1}, "rotting": {"tick": "1 magic"}}
    combat = Combat(Rulebook.load("plain").extend(statuses=statuses), seconds_per_turn=1)
    crowd = [esper.create_entity(Health(9), Abilities("calm")) for _ in range(3)]
    combat.advance(seconds=0.5)
    esper.add_component(crowd[0], Abilities("rotting"))
    for _ in range(4):
        combat.advance(seconds=0.5)
    esper.delete_entity(crowd[0])
    combat.advance(seconds=0.5)
    assert [event.target for event in combat.drain()] == [crowd[0]] * 2


@pytest.mark.parametrize("store", [None, MemoryStore()])
def test_corpses_age_frame_by_frame_and_one_that_the_game_raises_stands_up(combat, store):
    combat = Combat(store=store)
    dead = [combat.store.create(Health(1)) for _ in range(3)]
    combat.blast(dead, "1 slashing")
    combat.advance(seconds=0.25)
    combat.store.get(dead[0], Health).hp = 1
    combat.advance(seconds=0.25)
    combat.store.add(dead[1], Health(1))
    combat.advance(seconds=0.25)
    assert [combat.store.get(one, Dead) for one in dead] == [None, None, Dead(elapsed=750_000)]


def test_a_tick_meets_what_an_earlier_tick_of_the_same_moment_has_given(combat):
    statuses = {
        "searing": {
            "tick": "4 fire",
            "separate": True,
            "triggers": [{"when": "hurt", "to": "self", "status": "scarred"}],
        },
        "scarred": {"resistance": {"fire": 50}},
    }
    combat = Combat(Rulebook.load("plain").extend(statuses=statuses))
    victim = esper.create_entity(Health(20))
    for _ in range(3):
        combat.afflict(victim, "searing")
    combat.advance(turns=1)
    assert [event.dealt for event in combat.drain() if isinstance(event, Damaged)] == [4, 2, 2]
