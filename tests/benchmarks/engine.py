"""The engine against hand-written combat. Each ratio is the median over rounds that run both sides in turn."""

import cProfile
import gc
import pstats
import sys
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import esper

from scathe import Combat, Damage, Health
from tests.benchmarks import baseline
from tests.benchmarks.melee import fight, melee, muster
from tests.benchmarks.release import against_the_release

ROUNDS = 7
WAYS = {"attack()": {}, "esper.process()": {"processors": True}}


def ratio(top, bottom, rounds=ROUNDS):
    def settled(measure):
        esper.clear_database()
        gc.collect()
        return measure()

    return median(settled(top) / settled(bottom) for _ in range(rounds))


def report(measure, figure):
    print(f"{measure:74}{figure:8.2f}")


def rate(run, size, **options):
    return lambda: run(size, **options)["attacks_per_second"]


def seconds(action, times):
    start = time.process_time()
    for _ in range(times):
        action()
    return time.process_time() - start


def idle_ticks(size):
    muster(size)
    combat = Combat(seed=1)
    combat.install(clock="turn")
    esper.process()
    taken = seconds(esper.process, 2000)
    combat.uninstall()
    return taken


@dataclass
class Position:
    x: float = 0
    y: float = 0


@dataclass
class Velocity:
    x: float = 1.5
    y: float = 0.5


def host_frames(hits):
    """A host's movement system over 10,000 entities with so many hits a frame, over the same world without Scathe."""
    esper.clear_database()
    entities = [esper.create_entity(Position(), Velocity(), Health(10**6)) for _ in range(10_000)]
    combat, scratch = Combat(seed=1), Damage("1d4", "slashing")

    def frame():
        for _, (position, velocity) in esper.get_components(Position, Velocity):
            position.x += velocity.x
            position.y += velocity.y
        esper.process(1 / 60)

    def frame_with_hits():
        for entity in entities[:hits]:
            combat.hit(entity, scratch)
        frame()
        combat.drain()

    def one_round():
        combat.install(clock="dt")
        fighting = seconds(frame_with_hits, 200)
        combat.uninstall()
        frame()  # so that the host alone never pays for a cache that a hit dropped
        return fighting / seconds(frame, 200)

    return median(one_round() for _ in range(ROUNDS))


def bytes_held(action):
    tracemalloc.start()
    action()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held


def growth(ticks):
    """Peak allocated blocks in the last tenth of a fight that is never drained, over those in the first."""
    a, b = muster(2)
    combat = Combat(seed=1)
    combat.install(clock="turn")
    peaks = [0] * 10
    for tick in range(ticks):
        esper.component_for_entity(b, Health).hp = 60
        combat.attack(a, b)
        esper.process()
        if not tick % 100:
            peaks[tick * 10 // ticks] = max(peaks[tick * 10 // ticks], sys.getallocatedblocks())
    combat.uninstall()
    return peaks[-1] / peaks[0]


def averages():
    print(f"\n{'averages of 5 melees of 10,000':32}{'baseline':>10}{'processors':>12}")
    theirs = [baseline.melee(10_000, seed) for seed in range(5)]
    ours = [melee(10_000, seed, processors=True) for seed in range(5)]
    for name in theirs[0]:
        if name != "attacks_per_second":
            print(f"{name:32}{mean(run[name] for run in theirs):10.3f}{mean(run[name] for run in ours):12.3f}")


def profile():
    """Each function's own share of the time of the melee through attack()."""
    entities, profiler = muster(10_000), cProfile.Profile()
    profiler.runcall(fight, Combat(seed=1), entities)
    stats = pstats.Stats(profiler)
    for (file, _, name), (_, _, own, *_) in sorted(stats.stats.items(), key=lambda pair: -pair[1][2])[:15]:
        print(f"{own / stats.total_tt:6.1%}  {name} in {'/'.join(Path(file).parts[-2:])}")


def headline():
    """The figures that the README quotes."""
    for way, options in WAYS.items():
        for size in (1_000, 10_000):
            figure = ratio(rate(melee, size, **options), rate(baseline.melee, size))
            report(f"attacks a second by {way}, {size:,} fighters, over the baseline", figure)


def attacks():
    """The seconds of one attack in the melee, at its best."""
    return {
        f"an attack by {way}, {size:,} fighters": 1 / max(rate(melee, size, **options)() for _ in range(rounds))
        for way, options in WAYS.items()
        for size, rounds in ((1_000, 7), (10_000, 2))
    }


def main():
    headline()
    against_the_release(attacks)
    figure = ratio(rate(melee, 10_000), rate(melee, 100_000), rounds=3)
    report("cost of an attack, 100,000 fighters over 10,000", figure)
    figure = ratio(lambda: idle_ticks(100_000), lambda: idle_ticks(100), rounds=3)
    report("an idle tick, 100,000 fighters over 100", figure)
    for hits in (1, 10):
        figure = host_frames(hits)
        report(f"a host's frame with the systems and {hits} hit{'s' * (hits > 1)}, over the host alone", figure)
    figure = ratio(lambda: bytes_held(lambda: melee(10_000)), lambda: bytes_held(lambda: baseline.melee(10_000)), 1)
    report("memory for a fighter after the melee, over the baseline", figure)
    report("peak memory in the last tenth of a million ticks, over the first", growth(1_000_000))
    averages()


if __name__ == "__main__":
    (profile if "--profile" in sys.argv else headline if "--headline" in sys.argv else main)()
