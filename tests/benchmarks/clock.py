"""A real-time frame: what it costs against the last release, and what entities with nothing to do add to it."""

import time
from statistics import median

import esper

from scathe import Abilities, Combat, Health, Rulebook
from tests.benchmarks.release import against_the_release

FRAMES = 600
STATUSES = {
    "prickly": {"triggers": [{"when": "struck", "damage": "1 piercing"}]},
    "venom": {"turns": 1000, "tick": "1d4 poison"},
    "slowed": {"turns": 1000, "speed": -10},
}


def frame(entities=2000, ticking=200, able=0, corpses=0, arrows=0):
    """The mean seconds of a frame. The statuses tick once a second, spread over its frames."""
    esper.clear_database()
    combat = Combat(Rulebook.load().extend(statuses=STATUSES), seed=1, seconds_per_turn=1)
    combat.install(clock="dt")
    everyone = [esper.create_entity(Health(10**6)) for _ in range(entities)]
    for _ in range(able):
        esper.create_entity(Health(10), Abilities("prickly"))
    for _ in range(corpses):
        assert combat.hit(esper.create_entity(Health(1)), "1 slashing").killed
    for first in range(60):
        for entity in everyone[first:ticking:60]:
            assert combat.afflict(entity, "venom") and (entity % 2 or combat.afflict(entity, "slowed"))
        esper.process(1 / 60)
    start = time.process_time()
    for _ in range(FRAMES):
        esper.process(1 / 61)  # so that ticks fall inside frames, as they do with a real clock
        combat.drain()
        for _ in range(arrows):  # which makes esper drop its queries
            esper.delete_entity(esper.create_entity())
    taken = time.process_time() - start
    combat.uninstall()
    return taken / FRAMES


def frames():
    return {
        "a frame with 2,000 entities, 200 of them with ticking statuses": frame(),
        "the same if an entity comes and goes in each": frame(arrows=1),
        "a frame with 50 entities, 5 of them with ticking statuses": frame(50, 5),
        "a frame with 20,000 entities, 2,000 of them with ticking statuses": frame(20_000, 2000),
    }


def main():
    against_the_release(frames)
    for name, more in (
        ("5,000 more who have an ability that never ticks", {"able": 5000}),
        ("1,000 corpses", {"corpses": 1000}),
    ):
        labels = f"the first frame with {name}, over without", "the same if an entity comes and goes in each"
        for arrows, label in enumerate(labels):
            figure = median(frame(**more, arrows=arrows) / frame(arrows=arrows) for _ in range(3))
            print(f"{label:90}{figure:8.2f}")


if __name__ == "__main__":
    main()
