"""Every benchmark: `python -m tests.benchmarks`, or name some of engine, odds, growth, encounter, lab and frames."""

import importlib
import sys

if __name__ == "__main__":
    for name in sys.argv[1:] or ("engine", "odds", "growth", "encounter", "lab", "frames"):
        print(f"\n== {name}")
        importlib.import_module(f"tests.benchmarks.{name}").main()
