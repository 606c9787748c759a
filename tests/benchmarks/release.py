"""Timing the same code on this tree and on the last release, in turn."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from io import BytesIO
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[2]
RELEASE, COMMIT = "0.2.0", "536d5b3"
CALL = "import json, sys; from {} import {} as measure; print(json.dumps(measure(*json.loads(sys.argv[1]))))"


@cache
def _unpacked():
    folder = tempfile.TemporaryDirectory()
    command = ["git", "archive", COMMIT, "scathe", "components", "systems", "game", "assets"]
    with tarfile.open(fileobj=BytesIO(subprocess.check_output(command, cwd=ROOT))) as archive:
        archive.extractall(folder.name, filter="data")
    return folder


def _call(tree, measure, args):
    """A fresh process, in which `scathe` comes from this tree and `tests` from ours."""
    module = sys.modules[measure.__module__].__spec__.name
    command = [sys.executable, "-c", CALL.format(module, measure.__name__), json.dumps(args)]
    return json.loads(subprocess.check_output(command, cwd=tree, env=os.environ | {"PYTHONPATH": str(ROOT)}))


def against_the_release(measure, *args, rounds=3):
    """Print and return how many times as fast as the release we are, as the median of some rounds.

    `measure(*args)` returns the seconds that each job took, by name. The release must be able to import its module.
    """
    pairs = [(_call(_unpacked().name, measure, args), _call(ROOT, measure, args)) for _ in range(rounds)]
    speeds = {job: median(then[job] / now[job] for then, now in pairs) for job in pairs[0][0]}
    for job, speed in speeds.items():
        milliseconds = 1000 * median(now[job] for _, now in pairs)
        print(f"{f'{job}, times as fast as {RELEASE}':90}{speed:8.2f} ({milliseconds:,.3f} ms)")
    return speeds
