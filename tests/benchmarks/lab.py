"""The lab on two worker processes against one, by the clock on the wall. It needs two idle cores."""

import time
from statistics import median

from scathe.game.lab import cores, simulate

MATCHUP, FIGHTS, ROUNDS = "knight v troll", 15_000, 3


def timed(jobs):
    """One job runs in this process; two pay for starting their workers."""
    start = time.perf_counter()
    report = simulate(MATCHUP, FIGHTS, seed=1, jobs=jobs)
    return time.perf_counter() - start, report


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


if __name__ == "__main__":
    main()
