import pytest

from tests.systems.rules.stage import Stage


@pytest.fixture
def under(scathe_world):
    """Makes a Stage under any rulebook. The test fails if a loaded die was never rolled."""
    stages = []

    def make(*rules, **changes):
        stages.append(Stage(*rules, **changes))
        return stages[-1]

    yield make
    assert [stage.unrolled() for stage in stages] == [{}] * len(stages)


@pytest.fixture
def fight(under):
    return under("standard")
