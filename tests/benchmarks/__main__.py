"""Every benchmark: `python -m tests.benchmarks`, or name some of those in `PARTS`."""

import importlib
import sys

PARTS = (
    "engine",
    "abilities",
    "characters",
    "calls",
    "clock",
    "data",
    "odds",
    "growth",
    "encounter",
    "lab",
    "commands",
    "frames",
)

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(f"\n== {name}")
        importlib.import_module(f"tests.benchmarks.{name}").main()
