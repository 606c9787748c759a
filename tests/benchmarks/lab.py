"""The lab: against the last release, two workers against one, and the grid. It needs two idle cores."""

import time
from statistics import median

from scathe.game.encounter import load_scene
from scathe.game.lab import cores, grid, simulate, tune
from tests.benchmarks.release import against_the_release

DUEL, PARTY = "knight v troll", "knight + cleric + soldier v 6 goblins"
FIGHTS, SHARED_FIGHTS, ROUNDS = 1000, 2000, 2


def cpu_seconds(job, *args, **keywords):
    start = time.process_time()
    job(*args, **keywords)
    return time.process_time() - start


def one_fight(matchup):
    """As one of the thousand of a `sim`, which pay for the AI's trials between them."""
    return {f"a lab fight of {matchup}": cpu_seconds(simulate, load_scene(matchup), FIGHTS, seed=1) / FIGHTS}


def tuning(seed):
    question = DUEL, "troll.hp", range(20, 401), "knight", 0.6
    return {f"tuning {DUEL} to 3 points, seed {seed}": cpu_seconds(tune, *question, seed=seed)}


def timed(jobs):
    """One job runs in this process; two pay for starting their workers."""
    start = time.perf_counter()
    report = simulate(DUEL, SHARED_FIGHTS, seed=1, jobs=jobs)
    return time.perf_counter() - start, report


def main():
    for matchup in DUEL, PARTY:
        against_the_release(one_fight, matchup, rounds=ROUNDS)
    # The fights that a tuning takes vary by half from seed to seed.
    speeds = [speed for seed in (1, 2, 3) for speed in against_the_release(tuning, seed, rounds=1).values()]
    print(f"{'the median of those':90}{median(speeds):8.2f}")
    rounds = []
    for _ in range(ROUNDS):
        (one, alone), (two, shared) = timed(1), timed(2)
        assert alone == shared
        rounds.append((one, two))
    print(f"{SHARED_FIGHTS:,} fights of {DUEL}, on {cores()} cores")
    for jobs, seconds in enumerate(zip(*rounds, strict=True), 1):
        print(f"{f'fights a second with --jobs {jobs}':90}{SHARED_FIGHTS / median(seconds):8.0f}")
    print(f"{'two workers over one':90}{median(one / two for one, two in rounds):8.2f}")
    start = time.perf_counter()
    cells = sum(map(len, grid("knight", ["sword", "flame sword", "axe", "mace"], seed=1, jobs=2).cells.values()))
    print(f"{f'seconds for {cells} cells of the grid, on 2 jobs':90}{time.perf_counter() - start:8.0f}")


if __name__ == "__main__":
    main()
