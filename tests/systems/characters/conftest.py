import pytest

from tests.systems.characters.dungeon import Dungeon


@pytest.fixture
def dungeon(scathe_world):
    """Makes a Dungeon. The test fails if a loaded die was never rolled."""
    made = []

    def make(*rules, **tables):
        made.append(Dungeon(*rules, **tables))
        return made[-1]

    yield make
    assert [one.unrolled() for one in made] == [{}] * len(made)
