import pytest

from tests.benchmarks import baseline
from tests.benchmarks.melee import melee


def test_the_processors_agree_with_the_hand_written_melee(scathe_world):
    theirs, ours = baseline.melee(6000), melee(6000, processors=True)
    assert ours["mean_hp"] == pytest.approx(theirs["mean_hp"], abs=0.8)
    for share in ("dead", "burning", "chilled", "wounded"):
        assert ours[share] == pytest.approx(theirs[share], abs=0.025), share
