"""What formulas, items and actions cost, in plain attacks. Each ratio is the median over rounds that time both."""

import esper

from scathe import Armour, Attributes, Bestiary, Combat, Health, Weapon
from tests.benchmarks.engine import ratio, report, seconds

ATTACKS = 2000
ITEMS = {
    "helmet": {"slot": "head", "armour": 1},
    "belt": {"slot": "waist", "attributes": {"strength": 3}, "max_hp": 10},
    "ring": {"slot": "ring", "resistance": {"fire": 25}},
    "gloves": {"slot": "hands", "to_hit": 1},
    "boots": {"slot": "feet", "dodge": 1},
}
DATA = {
    "attributes": {"strength": 0, "mana": 0},
    "items": ITEMS,
    "weapons": {"cleaver": {"damage": "1d6+{strength} slashing", "cost": {"mana": 1}}},
}
BESTIARY = Bestiary.load(DATA, rules="d20")


def duel(damage, items=(), action=None):
    combat = Combat(BESTIARY, seed=1)
    pair = [
        esper.create_entity(Health(10**8), Weapon(damage), Armour(1), Attributes(strength=2, mana=10**8)) for _ in "ab"
    ]
    for item in items:
        assert combat.equip(pair[0], item)

    def fight():
        for _ in range(ATTACKS):
            combat.use(pair[0], action, pair[1]) if action else combat.attack(*pair)
        combat.drain()

    return seconds(fight, 3)


def plain():
    return duel("1d6+5 slashing")


def main():
    formula = "1d6+{strength} slashing"
    report("an attack with a formula, over a plain one", ratio(lambda: duel(formula), plain))
    report("an attack with a formula and five items, over a plain one", ratio(lambda: duel(formula, ITEMS), plain))
    cleaver = BESTIARY.action("cleaver")
    report("the same through `use`, with a cost", ratio(lambda: duel(formula, ITEMS, cleaver), plain))


if __name__ == "__main__":
    main()
