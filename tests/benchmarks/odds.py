"""Odds against real hits. Each ratio is the median over rounds that time them all in turn."""

import gc
import time
from statistics import median

import esper
import icepool

from scathe import Armour, Bestiary, Combat, Damage, Health, Resistance

ROUNDS, HITS = 7, 5000
BLADE = Damage("1d8+3", "slashing") + Damage("3d6", "fire")


def troll():
    return esper.create_entity(Health(40), Armour(4), Resistance(fire=-25))


def seconds(action):
    gc.collect()
    start = time.process_time()
    action()
    return time.process_time() - start


def bare_distribution():
    """Fresh dice, since icepool keeps the sums of those that it has seen."""
    d8, d6 = icepool.Die(range(1, 9)), icepool.Die(range(1, 7))
    return (d8 + 3 - 4 + (3 @ d6) * 5 // 4).probabilities()


def two_attacks():
    combat, bestiary = Combat(seed=7), Bestiary.load()
    knight = esper.create_entity(*bestiary.changed("knight", {"weapon": "flame sword"}).components())
    plated = esper.create_entity(*bestiary.changed("troll", {"armour": "plate", "abilities": []}).components())
    return seconds(lambda: combat.attack_odds(knight, plated, hits=2))


def one_round():
    """Seconds for a real hit on a fresh troll, for odds of one hit and of three, for icepool, and so on."""
    esper.clear_database()
    combat, target, trolls = Combat(seed=7), troll(), [troll() for _ in range(HITS)]

    def hit_each():
        for one in trolls:
            combat.hit(one, BLADE)

    def odds(hits):
        assert combat.odds(target, BLADE, hits=hits).exact

    def again():
        for _ in range(100):
            odds(1)

    first, three = seconds(lambda: odds(1)), seconds(lambda: odds(3))
    return seconds(hit_each) / HITS, first, three, seconds(bare_distribution), seconds(again) / 100, two_attacks()


def main():
    rounds = [one_round() for _ in range(ROUNDS)]
    print(f"a real hit takes {median(times[0] for times in rounds) * 1e6:.1f} microseconds")
    for measure, top, bottom in (
        ("the odds of one hit, over a real hit", 1, 0),
        ("the same with hits=3, over one", 2, 1),
        ("the same with hits=3, over a real hit", 2, 0),
        ("the same odds asked again, over a real hit", 4, 0),
        ("two flame sword attacks, over a real hit", 5, 0),
        ("icepool's bare distribution, over a real hit", 3, 0),
    ):
        ratio, taken = median(times[top] / times[bottom] for times in rounds), median(times[top] for times in rounds)
        print(f"{measure:50}{taken * 1000:9.2f} ms{ratio:10,.0f}")


if __name__ == "__main__":
    main()
