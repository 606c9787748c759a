"""Each command from start to finish, against the last release, by processor time. `scathe odds` has more in `odds`."""

import os
import shlex
import subprocess
import sys
import tempfile

from tests.benchmarks.release import against_the_release

# In this order, since `replay` reads what `fight` has recorded.
COMMANDS = (
    "--version",
    "list creatures",
    "schema bestiary",
    "check {folder}/ogre.toml",
    "odds knight troll",
    "fight 'knight v 3 goblin' --seed 1 --record {folder}/fight.json",
    "replay {folder}/fight.json",
    "fight battle --seed 1",
    "sim 'knight v troll' -n 1 -j 1 --seed 1",
    "sim lair -n 50 -j 1 --seed 1",
    "weigh 'knight v orc' knight -n 200 -j 1 --seed 1",
    "diff {folder}/ogre.toml {folder}/stronger.toml 'ogre v knight' -j 1 --seed 1",
    "grid knight --weapons sword --against orc,troll -j 1 --seed 1",
)


def seconds_in_children():
    times = os.times()
    return times.children_user + times.children_system


def commands():
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, hp in (("ogre", 50), ("stronger", 70)):
            with open(f"{folder}/{name}.toml", "w", encoding="utf-8") as file:
                file.write(f'creatures.ogre = {{ hp = {hp}, damage = "2d8 blunt" }}\n')
        for command in COMMANDS:
            words, start = [word.format(folder=folder) for word in shlex.split(command)], seconds_in_children()
            subprocess.run([sys.executable, "-m", "scathe", *words], check=True, stdout=subprocess.DEVNULL)
            found[f"scathe {command.replace('{folder}/', '')}"[:60]] = seconds_in_children() - start
    return found


def main():
    against_the_release(commands, rounds=2)


if __name__ == "__main__":
    main()
