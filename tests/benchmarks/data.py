"""Loading, spawning, describing, listing and checking data, at two sizes that are ten times apart in one dimension.

A cost that grows in step with the data gives a ratio of at most 10.
"""

import contextlib
import io
import sys
import tempfile
from pathlib import Path
from random import Random
from string import ascii_lowercase

import tomli_w

from scathe import Bestiary, Combat, MemoryStore
from scathe.game.cli import main as scathe
from tests.benchmarks.growth import seconds


def creatures(size):
    entry = {"hp": "2d6+4", "dodge": 12, "weapon": "axe", "armour": "chain", "resistance": {"fire": 50}}
    return {"creatures": {f"beast {n}": entry for n in range(size)}}


def chained_creatures(size):
    return {"creatures": {f"beast {n}": {"like": f"beast {n - 1}" if n else "orc", "hp": n + 1} for n in range(size)}}


def gear(size):
    return {
        "weapons": {f"blade {n}": {"damage": f"1d8+{n} fire", "effects": [{"status": "prone"}]} for n in range(size)},
        "items": {f"ring {n}": {"slot": "ring", "dodge": 1, "actions": [f"blade {n}"]} for n in range(size)},
        "creatures": {f"beast {n}": {"hp": 9, "equipment": [f"ring {n}"]} for n in range(size)},
    }


def statuses(size):
    def curse(n):
        return {"tick": "1 dark", "triggers": [{"when": "hits", "status": f"curse {n // 2}", "unless": "undead"}]}

    return {
        "statuses": {f"curse {n}": curse(n) for n in range(size)},
        "creatures": {"beast 0": {"hp": 9, "abilities": ["curse 0"]}},
    }


def types(size):
    beast = {"hp": 9, "resistance": {f"taint{n}": 5 for n in range(size)}}
    return {"types": {f"taint{n}": {"counts_as": "fire"} for n in range(size)}, "creatures": {"beast 0": beast}}


def invented_names(size):
    """Traits and saves, which `check` searches for slips of the pen."""
    draw = Random(1)
    words = ["".join(draw.choices(ascii_lowercase, k=12)) for _ in range(3 * size)]
    traits, asked, saves = words[::3], words[1::3], words[2::3]
    return {
        "weapons": {
            f"bane {n}": {"effects": [{"heal": 1, "has": asked[n], "save_with": saves[n]}]} for n in range(size)
        },
        "creatures": {f"beast {n}": {"hp": 9, "traits": [traits[n]], "saves": {saves[n]: 1}} for n in range(size)},
    }


def attributes(size):
    values = {f"stat_{n}": n for n in range(size)}
    return {"attributes": values, "creatures": {f"beast {n}": {"hp": 9, "attributes": values} for n in range(10)}}


def own_fields(size):
    values = {f"note {n}": "text" for n in range(size)}
    return {"own": list(values), "creatures": {f"beast {n}": {"hp": 9, **values} for n in range(10)}}


def equipment(size):
    items = {f"ring {n}": {"slot": "ring", "max_hp": "{level}", "attributes": {"level": 1}} for n in range(size)}
    beast = {"hp": "{level}d6", "equipment": list(items)}
    return {"attributes": {"level": 1}, "slots": {"ring": size}, "items": items, "creatures": {"beast 0": beast}}


def sheet(rows, headings=(), cell="1"):
    lines = [
        ["name", "hp", "weapon", *headings],
        *([f"beast {n}", "9", "axe", *[cell] * len(headings)] for n in range(rows)),
    ]
    return "".join(",".join(line) + "\n" for line in lines)


def sheet_of_own_fields(size):
    names = [f"note {n}" for n in range(size)]
    return {"own": names}, sheet(10, names, "text")


def sheet_of_attributes(size):
    names = [f"stat_{n}" for n in range(size)]
    return {"attributes": dict.fromkeys(names, 0)}, sheet(10, names)


# Each makes the files of some size: tables for a TOML file, or the text of a spreadsheet.
DIMENSIONS = {
    "creatures": (lambda size: [creatures(size)], 100),
    "creatures, each like the last": (lambda size: [chained_creatures(size)], 100),
    "weapons and items": (lambda size: [gear(size)], 50),
    "statuses": (lambda size: [statuses(size)], 50),
    "types": (lambda size: [types(size)], 50),
    "traits and saves": (lambda size: [invented_names(size)], 50),
    "files": (lambda size: [{"creatures": {f"beast {n}": {"hp": 9}}} for n in range(size)], 20),
    "attributes": (lambda size: [attributes(size)], 50),
    "own fields": (lambda size: [own_fields(size)], 50),
    "items on one creature": (lambda size: [equipment(size)], 10),
    "rows of a sheet": (lambda size: [sheet(size)], 100),
    "own columns of a sheet": (lambda size: [sheet(10, [f"note {n}" for n in range(size)], "text")], 50),
    "declared columns of a sheet": (sheet_of_own_fields, 50),
    "attribute columns of a sheet": (sheet_of_attributes, 50),
}


def written(folder, contents):
    paths = [Path(folder, f"{n}.{'csv' if isinstance(one, str) else 'toml'}") for n, one in enumerate(contents)]
    for path, one in zip(paths, contents, strict=True):
        path.write_text(one if isinstance(one, str) else tomli_w.dumps(one), encoding="utf-8")
    return list(map(str, paths))


def command(*words):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert scathe(list(words)) == 0


def load(files):
    return lambda: Bestiary.load(*files)


def spawn(files):
    bestiary = Bestiary.load(*files)
    combat = Combat(bestiary, seed=1, store=MemoryStore())
    return lambda: [combat.spawn(name) for name in bestiary.yours]


def describe(files):
    bestiary = Bestiary.load(*files)
    names = [*bestiary.your_items, *bestiary.rules.statuses]
    return lambda: [bestiary.describe(name) for name in names]


def listing(files):
    options = [word for file in files for word in ("--data", file)]
    return lambda: [command("list", table, *options) for table in ("creatures", "gear", "statuses")]


def check(files):
    return lambda: command("check", *files)


JOBS = {"Bestiary.load": load, "spawn each": spawn, "describe each": describe, "list": listing, "check": check}


def main(only=()):
    for dimension, (make, size) in DIMENSIONS.items():
        if only and dimension not in only:
            continue
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            sizes = written(one, make(size)), written(other, make(10 * size))
            for name, job in JOBS.items():
                small, large = (min(seconds(job(files)) for _ in range(2)) for files in sizes)
                label = f"{name}: {dimension}, {10 * size:,} over {size:,}"
                print(f"{label:66}{large / small:8.1f}   ({small:,.3f} and {large:,.3f})")


if __name__ == "__main__":
    main(sys.argv[1:])
