"""Jobs at two sizes, ten times apart. A cost that grows in step with the job gives a ratio near 10."""

import time
import tracemalloc

from scathe import Armour, Burning, Combat, Health, MemoryStore


def long_wait(size, watcher):
    combat = Combat(seed=1, store=MemoryStore())
    for place in range(size):
        combat.store.create(Health(50), Burning(tick_in=place + 1))
    if watcher == "a subscriber":
        combat.subscribe(lambda event: None)
    else:
        combat.hit(smith := combat.store.create(Health(9), Armour(4)), "1 slashing")
        combat.repair(smith)
    return lambda: combat.advance(seconds=3600)


def chain(size):
    combat = Combat(seed=1, store=MemoryStore(), touching=lambda one: (one - 1, one + 1))
    first, *_ = (combat.store.create(Health(50)) for _ in range(size))
    return lambda: combat.hit(first, f"{size} lightning")


def seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    for name, make, size, measure in (
        ("a long wait with a subscriber", lambda size: long_wait(size, "a subscriber"), 600, seconds),
        ("a long wait with a repair under way", lambda size: long_wait(size, "a repair"), 600, seconds),
        ("lightning along a chain", chain, 1000, seconds),
        ("the same, in memory", chain, 1000, peak_bytes),
    ):
        small, large = (min(measure(make(one)) for _ in range(3)) for one in (size, 10 * size))
        print(f"{f'{name}, {10 * size:,} over {size:,}':66}{large / small:8.1f}   ({small:,.2f} and {large:,.2f})")


if __name__ == "__main__":
    main()
