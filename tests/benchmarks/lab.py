"""The lab: two workers against one, a tuning, and the whole grid. It needs two idle cores."""

import time
from statistics import median

from scathe.game.lab import cores, grid, simulate, tune

MATCHUP, FIGHTS, ROUNDS = "knight v troll", 15_000, 3


def timed(jobs):
    """One job runs in this process; two pay for starting their workers."""
    start = time.perf_counter()
    report = simulate(MATCHUP, FIGHTS, seed=1, jobs=jobs)
    return time.perf_counter() - start, report


def tuning_cost():
    """The worst of a few seeds, by processor time."""
    start = time.process_time()
    simulate(MATCHUP, 2000, seed=1)
    fight, costs = (time.process_time() - start) / 2000, []
    for seed in range(ROUNDS):
        start = time.process_time()
        assert tune(MATCHUP, "troll.hp", range(20, 401), "knight", 0.6, seed=seed).value
        costs.append((time.process_time() - start) / fight)
    return max(costs)


def main():
    rounds = []
    for _ in range(ROUNDS):
        (one, alone), (two, shared) = timed(1), timed(2)
        assert alone == shared
        rounds.append((one, two))
    print(f"{FIGHTS:,} fights of {MATCHUP}, on {cores()} cores")
    for jobs, seconds in enumerate(zip(*rounds, strict=True), 1):
        print(f"{f'fights a second with --jobs {jobs}':66}{FIGHTS / median(seconds):8.0f}")
    print(f"{'two workers over one':66}{median(one / two for one, two in rounds):8.2f}   at least 1.7")
    print(f"{'tuning a duel to 3 points, in the time of so many fights':66}{tuning_cost():8.0f}   at most 4,000")
    start = time.perf_counter()
    cells = sum(map(len, grid("knight", seed=1, jobs=2).cells.values()))
    print(f"{f'seconds for {cells} cells of the grid, on 2 jobs':66}{time.perf_counter() - start:8.0f}   under 60")


if __name__ == "__main__":
    main()
