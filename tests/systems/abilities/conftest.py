import pytest

from tests.systems.rules.conftest import under  # noqa: F401


@pytest.fixture
def fight(under):  # noqa: F811
    return under("plain")


@pytest.fixture
def having(under):  # noqa: F811
    """A Stage under `plain` with these statuses."""
    return lambda **statuses: under("plain", statuses=statuses)
