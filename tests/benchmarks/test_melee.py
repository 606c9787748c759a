import random
import sys
from collections import defaultdict

import esper

from scathe import LoadedDice
from tests.benchmarks import baseline
from tests.benchmarks.melee import melee

PURPOSES = {"saves": "save", "<genexpr>": "ignite"}


def test_on_the_same_dice_the_processors_fight_the_hand_written_melee(scathe_world, monkeypatch):
    faces = defaultdict(list)

    def roll(count, sides, plus=0):
        purpose = PURPOSES.get(sys._getframe(1).f_code.co_name, "attack") if sides == 20 else "damage"
        rolled = [random.randint(1, sides) for _ in range(count)]
        faces[purpose] += rolled
        return sum(rolled) + plus

    def part(parts):
        faces["part"].append(random.randint(1, 6))
        return parts[faces["part"][-1] - 1]

    by_id = esper.get_components
    monkeypatch.setattr(esper, "get_components", lambda *kinds: sorted(by_id(*kinds), key=lambda pair: pair[0]))
    monkeypatch.setattr(baseline, "roll", roll)
    monkeypatch.setattr(random, "choice", part)
    for seed in range(3):
        faces.clear()
        theirs = baseline.melee(2000, seed)
        ours = melee(2000, processors=True, dice=LoadedDice(**faces))
        assert ours == theirs | {"attacks_per_second": ours["attacks_per_second"]}, seed
