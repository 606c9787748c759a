"""When the AI leaves off fighting to heal."""

import pytest

from scathe.game.encounter import Encounter, Strike, Use

SCENARIO = """
map = "eHF"
aids.balm = {{ heals = 10, magic = true }}
creatures.healer = {{ hp = 100, damage = "30 slashing", aids = ["balm"] }}
creatures.soldier = {{ hp = 100, damage = "5 slashing" }}
fighters = [
    {{ kind = "healer", side = "ours", mark = "H" }},
    {{ kind = "soldier", side = "ours", mark = "F", hp_left = {hp} }},
    {{ kind = "soldier", side = "theirs", mark = "e" }},
]
"""
HEALER, FRIEND, ENEMY = 1, 2, 3


@pytest.mark.parametrize(("hp", "choice", "target"), [(39, Use, FRIEND), (40, Strike, ENEMY)])
def test_the_ai_heals_a_friend_below_40_percent(hp, choice, target, tmp_path):
    (path := tmp_path / "scene.toml").write_text(SCENARIO.format(hp=hp))
    command = Encounter(path, seed=1, private=True).suggest(HEALER)
    assert (type(command), command.target) == (choice, target)
