"""A Combat's calls, on a small game and on games that are ten times as large in one way.

Each figure is the cost of one call, or for `save` and `load` of one fighter. A call should cost the same in a larger
crowd, and at most ten times as much on a fighter who holds ten times as much.
"""

import time

import esper

from scathe import Bestiary, Combat

CROWD, HELD = 30, 5


def bestiary(held):
    names = range(held)
    data = {
        "attributes": {"strength": 2, "mana": 10**6},
        "slots": {"ring": held + 1},
        "statuses": {f"hex {n}": {"turns": 1000, "to_hit": 1, "tick": "1 magic"} for n in names},
        "items": {f"ring {n}": {"slot": "ring", "dodge": "{strength / 9}", "max_hp": 1} for n in (*names, "spare")},
        "weapons": {"blade": {"damage": "1d6+{strength} slashing", "cost": {"mana": 1}}},
        "creatures": {"hero": {"hp": 10**6, "weapon": "blade", "equipment": [f"ring {n}" for n in names]}},
    }
    return Bestiary.load(data, rules="d20")


def costs(crowd, held):
    """Seconds, by call."""
    esper.clear_database()
    combat, found = Combat(bestiary(held), seed=1), {}

    def measure(name, call, things):
        start = time.process_time()
        results = [call(one) for one in things]
        found[name] = (time.process_time() - start) / (len(things) if len(things) > 1 else crowd)
        combat.drain()
        return results

    heroes = measure("spawn", combat.spawn, ["hero"] * crowd)
    some, foe = heroes[1:CROWD], heroes[0]
    hexes = [(hero, f"hex {n}") for hero in heroes for n in range(held)]
    assert all(measure("afflict", lambda pair: combat.afflict(*pair), hexes))
    assert all(measure("use", lambda hero: combat.use(hero, "blade", foe), some))
    assert all(measure("equip", lambda hero: combat.equip(hero, "ring spare"), some))
    assert all(measure("unequip", lambda hero: combat.unequip(hero, "ring spare"), some))
    measure("actions", combat.actions, some)
    measure("statuses", combat.statuses, some)
    measure("describe", lambda hero: combat.describe("blade", hero), some)
    measure("advance, for one", lambda hero: combat.advance(only=[hero]), some)
    measure("advance, for all", combat.advance, [1])
    (saved,) = measure("save", combat.save, [None])
    esper.clear_database()
    measure("load", combat.load, [saved])
    return found


def main():
    small, crowded, laden = costs(CROWD, HELD), costs(10 * CROWD, HELD), costs(CROWD, 10 * HELD)
    print(f"{CROWD} fighters with {HELD} items and as many statuses: microseconds; then 10 times either, over that")
    print(f"{'':20}{'µs':>10}{'fighters':>10}{'each has':>10}")
    for name, seconds in small.items():
        print(f"{name:20}{seconds * 1e6:10,.0f}{crowded[name] / seconds:10.1f}{laden[name] / seconds:10.1f}")


if __name__ == "__main__":
    main()
