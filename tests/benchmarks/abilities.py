"""What blasts, bursts and idle abilities cost. Each ratio is the median over rounds that time both sides in turn."""

import esper

from scathe import Abilities, Combat, Health, Rulebook, Weapon
from tests.benchmarks.engine import ratio, report, seconds

TARGETS = 1000
# Each is looked at on every hit and turn that it could fire on, and its condition is never met.
IDLE = {
    f"idle {place}": {"triggers": [{"when": when, "status": "enraged", "below": 1}]}
    for place, when in enumerate(["hits", "struck", "hurt", "kills", "falls"] * 2)
}
VOLATILE = {"triggers": [{"when": "falls", "damage": "2d6 fire", "to": "everyone"}]}
RULES = Rulebook.load().extend(statuses=IDLE | {"volatile": VOLATILE})


def crowd(*abilities):
    extras = lambda: [Abilities(*abilities)] if abilities else []  # noqa: E731
    fighters = [esper.create_entity(Health(500), Weapon("2d6 slashing"), *extras()) for _ in range(TARGETS)]
    return Combat(RULES, seed=1), fighters


def blast():
    combat, targets = crowd()
    return seconds(lambda: combat.blast(targets, "2d6 fire"), 5)


def hits():
    combat, targets = crowd()
    return seconds(lambda: [combat.hit(target, "2d6 fire") for target in targets], 5)


def burst():
    _, targets = crowd()
    combat = Combat(RULES, seed=1, nearby=lambda entity, cells, whom: targets)
    mushrooms = [esper.create_entity(Health(1), Abilities("volatile")) for _ in range(5)]
    return seconds(lambda: combat.hit(mushrooms.pop(), "1 fire"), 5)


def rounds(*abilities):
    combat, fighters = crowd(*abilities)

    def one_round():
        for place, attacker in enumerate(fighters):
            combat.attack(attacker, fighters[place ^ 1])
        combat.advance()
        combat.drain()

    return seconds(one_round, 5)


def main():
    report(f"a blast on {TARGETS:,} targets, over as many hits", ratio(blast, hits))
    report(f"a burst in a crowd of {TARGETS:,}, over {TARGETS:,} hits", ratio(burst, hits))
    figure = ratio(lambda: rounds(*IDLE), rounds)
    report("a melee in which everyone has ten abilities that do not fire, over none", figure)


if __name__ == "__main__":
    main()
