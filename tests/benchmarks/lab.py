"""The lab: against the first release, two workers against one, a tuning and the grid. It needs two idle cores."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from scathe.game.lab import cores, grid, simulate, tune

MATCHUP, FIGHTS, ROUNDS = "knight v troll", 15_000, 3
ROOT = Path(__file__).parents[2]
RELEASE, ITS_COMMIT = "0.1.0", "2bccc05"
COMPARED, COMPARED_FIGHTS = (MATCHUP, "knight + cleric + soldier v 6 goblins"), 5000
# The changelog's data file for the creatures of that release, so that both play the same fight.
SAME = re.search(r"```toml\n(\[weapons].*?)```", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.DOTALL)[1]
# A fresh process each time, so that the AI's trials are paid for.
RATE = """
import sys, time
from scathe.game.encounter import load_scene
from scathe.game.lab import simulate
start = time.process_time()
simulate(load_scene(sys.argv[1], data=sys.argv[3:]), int(sys.argv[2]), seed=1, jobs=1)
print(int(sys.argv[2]) / (time.process_time() - start))
"""


def rate(tree, matchup, fights, *data):
    """Fights a second, with the code in this folder."""
    command = [sys.executable, "-c", RATE, matchup, str(fights), *data]
    return float(subprocess.check_output(command, cwd=tree, env=os.environ | {"PYTHONPATH": str(tree)}))


def against_the_release(fights=COMPARED_FIGHTS):
    with tempfile.TemporaryDirectory() as old:
        subprocess.run(
            ["tar", "-x"], input=subprocess.check_output(["git", "archive", ITS_COMMIT], cwd=ROOT), cwd=old, check=True
        )
        (data := Path(old, "same.toml")).write_text(SAME)
        for matchup in COMPARED:
            before, same, now = rate(old, matchup, fights), *(rate(ROOT, matchup, fights, *d) for d in ([data], []))
            print(f"{f'{matchup}, over {RELEASE}':66}{same / before:8.2f} ({same:.0f} fights a second)")
            print(f"{'the same with the creatures as they are shipped now':66}{now / before:8.2f}")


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
    against_the_release()
    rounds = []
    for _ in range(ROUNDS):
        (one, alone), (two, shared) = timed(1), timed(2)
        assert alone == shared
        rounds.append((one, two))
    print(f"{FIGHTS:,} fights of {MATCHUP}, on {cores()} cores")
    for jobs, seconds in enumerate(zip(*rounds, strict=True), 1):
        print(f"{f'fights a second with --jobs {jobs}':66}{FIGHTS / median(seconds):8.0f}")
    print(f"{'two workers over one':66}{median(one / two for one, two in rounds):8.2f}")
    print(f"{'tuning a duel to 3 points, in the time of so many fights':66}{tuning_cost():8.0f}")
    start = time.perf_counter()
    cells = sum(map(len, grid("knight", seed=1, jobs=2).cells.values()))
    print(f"{f'seconds for {cells} cells of the grid, on 2 jobs':66}{time.perf_counter() - start:8.0f}")


if __name__ == "__main__":
    main()
