"""Jobs at two sizes, ten times apart. A cost that grows in step with the job gives a ratio near 10."""

import time
import tracemalloc

from scathe import Abilities, Armour, Burning, Combat, Condition, Conditions, Health, MemoryStore, Rulebook

STATUSES = {
    "volatile": {"triggers": [{"when": "falls", "damage": "7 magic", "to": "everyone"}]},
    "plague": {"triggers": [{"when": "starts", "status": "plague", "to": "everyone"}]},
    "held": {"forever": True, "ends_with_giver": True},
    "cut": {"turns": 3, "tick": "1 magic", "separate": True},
}
RULES = Rulebook.load("plain").extend(statuses=STATUSES)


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


def row(size, *abilities):
    def nearby(entity, cells, whom):
        return range(max(1, entity - cells), min(size, entity + cells) + 1)

    combat = Combat(RULES, seed=1, store=MemoryStore(), nearby=nearby)
    return combat, [combat.store.create(Health(3), Abilities(*abilities)) for _ in range(size)]


def bursts(size):
    combat, (first, *_) = row(size, "volatile")
    return lambda: combat.hit(first, "3 magic")


def plague(size):
    combat, (first, *_) = row(size)
    return lambda: combat.afflict(first, "plague")


def grapplers(size):
    combat, fighters = row(2 * size)
    for holder, held in zip(fighters[:size], fighters[size:], strict=True):
        combat.afflict(held, "held", source=holder)
    return lambda: combat.blast(fighters[:size], "3 magic")


def separate_stacks(size, each):
    combat = Combat(RULES, seed=1, store=MemoryStore())
    fighters = [combat.store.create(Health(10**6)) for _ in range(size // (each or size))]

    def job():
        for place in range(size):
            combat.afflict(fighters[place % len(fighters)], "cut")
        combat.advance(turns=3)

    return job


def ticking_stacks(size):
    combat = Combat(RULES, seed=1, store=MemoryStore())
    combat.store.create(Health(10**6), Conditions([Condition("cut") for _ in range(size)]))
    return lambda: combat.advance(turns=2)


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
        ("bursts along a row", bursts, 1000, seconds),
        ("a status that spreads along a row", plague, 1000, seconds),
        ("a blast that fells grapplers", grapplers, 1000, seconds),
        ("separate stacks, ten on each fighter", lambda size: separate_stacks(size, 10), 1000, seconds),
        ("two turns of separate stacks on one fighter", ticking_stacks, 100, seconds),
        (
            "the same, with giving and ending them",
            lambda size: separate_stacks(size, None),
            100,
            seconds,
        ),
    ):
        small, large = (min(measure(make(one)) for _ in range(3)) for one in (size, 10 * size))
        print(f"{f'{name}, {10 * size:,} over {size:,}':66}{large / small:8.1f}   ({small:,.2f} and {large:,.2f})")


if __name__ == "__main__":
    main()
