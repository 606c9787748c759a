"""pytest fixtures, there for any project that has Scathe installed.

pytest loads this at the start of every run, so it stands outside the package and imports it only inside a fixture.
"""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from scathe import Combat

_worlds = count()


@pytest.fixture
def scathe_world() -> Iterator[str]:
    """An empty esper world with no processors, which is deleted after the test."""
    import esper

    from scathe.systems.core.store import bookmark_world

    come_back, world = bookmark_world(), f"scathe test {next(_worlds)}"
    esper.switch_world(world)
    yield world
    come_back()
    if world in esper.list_worlds():
        esper.delete_world(world)


@pytest.fixture
def combat(scathe_world: str) -> "Combat":
    """The standard rules and seed 0, in an empty world. Force dice with `combat.dice.load(attack=[20])`."""
    from scathe import Combat, LoadedDice

    return Combat(seed=0, dice=LoadedDice())
