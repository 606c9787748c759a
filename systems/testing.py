"""pytest fixtures, there for any project that has Scathe installed."""

from collections.abc import Iterator
from itertools import count

import esper
import pytest

from scathe.systems.combat import Combat
from scathe.systems.core.dice import LoadedDice
from scathe.systems.core.store import bookmark_world

_worlds = count()


@pytest.fixture
def scathe_world() -> Iterator[str]:
    """An empty esper world with no processors, which is deleted after the test."""
    come_back, world = bookmark_world(), f"scathe test {next(_worlds)}"
    esper.switch_world(world)
    yield world
    come_back()
    if world in esper.list_worlds():
        esper.delete_world(world)


@pytest.fixture
def combat(scathe_world: str) -> Combat:
    """The standard rules and seed 0, in an empty world. Force dice with `combat.dice.load(attack=[20])`."""
    return Combat(seed=0, dice=LoadedDice())
