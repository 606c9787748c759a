"""What a host brings, for the tests in this folder."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import esper

from scathe import Flammable, Health, Resistance, Traits, Weapon, bind

ROOT = Path(__file__).parents[2]
YEAR = 365 * 24 * 3600
_worlds = count()


@dataclass
class Stats:
    hp: float
    max_hp: float = 30


STATS = bind(Stats, hp="hp", max_hp="max_hp")


def hp(entity, kind=Health):
    return esper.component_for_entity(entity, kind).hp


def kinds(events):
    return [type(event).__name__ for event in events]


def told(combat, entities):
    """The drained events with their explanations, whatever ids the entities have."""
    names = {entity: f"fighter {place}" for place, entity in enumerate(entities)}
    return [(e.text(name=names.get), e.explain() if hasattr(e, "explain") else "") for e in combat.drain()]


@contextmanager
def another_world():
    before, world = esper.current_world, f"another {next(_worlds)}"
    esper.switch_world(world)
    try:
        yield world
    finally:
        esper.switch_world(before)
        esper.delete_world(world)


def brawlers(combat, vitals=Health):
    create, armour = combat.store.create, combat.rules.armour
    return [
        create(vitals(90, 90), Weapon("2d8 slashing + 4d6 fire", 4), Traits("hero", "positive"), armour("chain")),
        create(vitals(80, 80), Weapon("6d6 cold/piercing", 3), Flammable(15), Resistance(cold=50, fire=-25)),
        create(vitals(70, 70), Weapon("1d6 blunt + 1d4 poison for 3 turns + 1 bleed", 5), Flammable(9)),
    ]


def brawl(combat, fighters, rounds):
    for _ in range(rounds):
        for place, fighter in enumerate(fighters):
            combat.attack(fighter, fighters[(place + 1) % len(fighters)])
            combat.advance(seconds=10 / 3)
    return told(combat, fighters)


def python(code, *args, **env):
    """What the code prints in a process of its own."""
    command = [sys.executable, "-c", code, *map(str, args)]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout
