import gc
import sys
import threading
import tracemalloc
import weakref
from collections import Counter
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from statistics import mean

import esper
import pytest

from scathe import Damaged, ScatheError
from scathe.game.encounter import Encounter, load_scene
from scathe.game.lab import Rate, compare, reports, simulate
from scathe.game.lab.scheduler import STRIDE
from scathe.systems.data.rulebook import BUILT_IN
from tests.game.encounter.stage import staged


def fought(scene, seed, **options):
    with Encounter(scene, seed=seed, **options) as fight:
        return fight.run(), fight.log


def events(scene, seed, **options):
    return [entry.plain(explained=True) for entry in fought(scene, seed, **options)[1]]


@pytest.fixture
def busy_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("rules", BUILT_IN)
def test_private_fights_on_threads_equal_esper_fights_event_for_event(rules, busy_threads):
    scene = load_scene("opening", rules=rules)
    private = [busy_threads.submit(events, scene, seed, private=True, history=False) for seed in range(4)]
    assert [events(scene, seed) for seed in range(4)] == [future.result() for future in private]


def test_a_report_counts_the_fights_that_esper_would_run(busy_threads):
    scene, count = (
        load_scene("knight + mage v troll(armour=fur, resistance.slashing=20, resistance.piercing=20) + frost wolf"),
        30,
    )
    real = [fought(scene, 5 + number * STRIDE) for number in range(count)]
    report = simulate(scene, count, seed=5, executor=busy_threads)
    heroes, monsters = report.sides.values()
    assert {side: wins.count for side, wins in report.wins.items()} == {
        side: sum(outcome.winner == side for outcome, _ in real) for side in scene.sides
    }
    assert report.turns.mean == pytest.approx(mean(outcome.turns for outcome, _ in real))
    assert report.turns.longest == pytest.approx(max(outcome.turns for outcome, _ in real), abs=0.051)
    assert sum(report.turns.fights.values()) == count

    blows = [entry.event for _, log in real for entry in log if isinstance(entry.event, Damaged)]
    dealt, taken = Counter(), [blow for blow in blows if blow.target > 2]
    for blow in blows:
        for name, amount in zip(blow.types, blow.amounts, strict=True):
            dealt[name] += amount / count * (blow.source in (1, 2) and blow.target > 2)
    assert heroes.dealt == pytest.approx(+dealt)
    from_others = sum(side.taken - side.friendly_fire for side in (heroes, monsters))
    assert sum(source.damage for source in report.sources) == pytest.approx(from_others)
    for defence in "armour", "resistance", "reduction":
        lines = [line for blow in taken for line in blow.lines if (line.rule, line.measure) == (defence, "damage")]
        stopped = sum(max(0, line.before - line.after) for line in lines) / count
        assert monsters.stopped[defence] == pytest.approx(stopped) and stopped > 0
    assert monsters.vulnerability > 0 == heroes.vulnerability


def test_the_lab_leaves_espers_world_alone(scathe_world):
    worlds = esper.list_worlds()
    simulate("knight v goblin", 3)
    assert (esper.current_world, esper.list_worlds(), esper.create_entity()) == (scathe_world, worlds, 1)


def test_the_examples_are_the_fights_that_they_say():
    report = simulate("goblin v goblin(hp=14)", 200, seed=1)
    for example in report.typical, report.extreme, report.upset:
        outcome, _ = fought("goblin v goblin(hp=14)", example.seed)
        assert (outcome.winner, outcome.turns) == (example.winner, pytest.approx(example.turns, abs=0.051))
    assert (report.typical.winner, report.upset.winner) == ("goblin (side 2)", "goblin (side 1)")
    assert report.turns.p10 < report.typical.turns < report.turns.p90 < report.extreme.turns == report.turns.longest


def test_uptime_is_the_share_of_standing_time(tmp_path):
    (path := tmp_path / "nap.toml").write_text("""
        map = '''
        #####
        #a#b#
        #####'''
        fighters = [
            { kind = "orc", side = "a", mark = "a", statuses = { burnt = 1000 } },
            { kind = "orc", side = "b", mark = "b", statuses = { asleep = 5 } },
        ]""")
    report = simulate(path, 20)
    assert report.draws.count == 20 and report.upset is None
    assert report.sides["a"].uptime == {"burnt": 1}
    assert 4 <= report.sides["b"].uptime["asleep"] * report.turns.mean <= 5


class Inline(Executor):
    def submit(self, function, /, *arguments):
        (future := Future()).set_result(function(*arguments))
        return future


def test_the_report_is_the_same_whoever_runs_the_fights(busy_threads):
    alone = simulate("opening", 25, seed=3)
    for options in {"jobs": 2}, {"executor": busy_threads}, {"executor": Inline(), "jobs": 50}:
        assert repr(simulate("opening", 25, seed=3, **options)) == repr(alone)


def test_runs_from_neighbouring_seeds_share_no_fight():
    one, two = (simulate("goblin v goblin", 50, seed=seed) for seed in (1, 2))
    assert (one.extreme.seed % STRIDE, two.extreme.seed % STRIDE) == (1, 2)


@pytest.mark.parametrize("threaded", [False, True])
def test_a_stopped_run_equals_a_shorter_one(threaded, busy_threads):
    stop, told = threading.Event(), []

    def progress(done, planned):
        told.append((done, planned))
        if done > 20:
            stop.set()

    executor = busy_threads if threaded else None
    report = simulate("orc v goblin", 10**9, progress=progress, stop=stop, executor=executor)
    assert told[-1] == (report.fights, report.planned) and report.planned == 10**9
    assert report.sides == simulate("orc v goblin", report.fights).sides


def test_a_run_stopped_at_once_has_an_empty_report():
    (stop := threading.Event()).set()
    report = simulate("orc v goblin", stop=stop)
    assert (report.fights, report.typical, report.draws) == (0, None, Rate(0, 0, 0, 0, 1))


def test_reports_come_as_the_fights_do():
    seen = list(reports("orc v goblin", 40))
    assert seen[0].fights == 1 and seen[-1] == simulate("orc v goblin", 40)


def test_memory_does_not_grow_with_the_number_of_fights():
    scene = load_scene("troll v goblin(hp=1)")

    def peak(fights):
        tracemalloc.start()
        for report in reports(scene, 10**9):
            if report.fights > fights:
                break
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(600)  # fills Python's free lists, which would otherwise count as growth
    assert peak(600) < 1.5 * peak(150)


def test_neither_end_of_the_room_is_favoured():
    first, second = simulate("goblin v goblin", 600).wins.values()
    assert first.low < 0.5 < first.high and first.count + second.count == 600


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate("knight v troll", 0), "the number of fights must be"),
        (lambda: simulate("knight v troll", seed=-1), "a seed must be"),
        (lambda: simulate("knight v troll", jobs=0), "jobs must be"),
        (lambda: simulate("knight v troll", executor=4), "concurrent.futures executor"),
        (lambda: simulate("knight v trol"), "did you mean 'troll'"),
        (lambda: compare("knight v troll"), "a list of scenes"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ScatheError, match=message):
        call()


def test_intervals_are_wilsons_and_newcombes():
    rate = Rate.of(81, 263)
    assert (rate.low, rate.high) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert (Rate.of(0, 20).low, Rate.of(0, 20).high) == pytest.approx((0, 0.1611), abs=5e-5)
    assert Rate.of(56, 70).lead(Rate.of(48, 80)) == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)


def test_wards_reduction_and_vulnerability_are_counted_from_the_hits():
    """The lab reads these from notes, whose keys and order the engine could change."""
    zap = {"school": "fire", "damage": "8 fire", "to_hit": 99}
    target = {"ward": 3, "changes": {"hp": 5, "damage": "0 blunt", "reduction": 1, "resistance": {"fire": -50}}}
    caster = {"changes": {"weapon": "zap"}}
    side = simulate(staged("Aa", A=caster, a=target, tables={"spells": {"zap": zap}}).scene, 1).sides["east"]
    assert (side.vulnerability, side.stopped["ward"], side.stopped["reduction"], side.taken) == (4, 3, 1, 8)


def test_an_injury_that_a_scene_starts_with_counts_as_uptime():
    scene = staged("Aa", A={"injuries": {"head": ["plain"]}}, a={"hp_left": 1}).scene
    assert simulate(scene, 3).sides["west"].uptime == {"wounded": 1}


def test_a_fight_leaves_nothing_for_the_cycle_collector():
    fight = Encounter(load_scene("flood"), seed=1, private=True, history=False)
    fight.run()
    left = weakref.ref(fight), weakref.ref(fight.combat.context)
    gc.disable()
    try:
        del fight
        assert [one() for one in left] == [None, None]
    finally:
        gc.enable()
