"""What blasts and idle abilities cost. Each ratio is the median over rounds that time both sides in turn."""

import esper

from scathe import Abilities, Combat, Health, Rulebook, Weapon
from tests.benchmarks.engine import ratio, report, seconds

TARGETS = 1000
# Each is looked at on every hit and turn that it could fire on, and its condition is never met.
IDLE = {
    f"idle {place}": {"triggers": [{"when": when, "status": "enraged", "below": 1}]}
    for place, when in enumerate(["hits", "struck", "hurt", "kills", "falls"] * 2)
}
RULES = Rulebook.load().extend(statuses=IDLE)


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
    figure = ratio(lambda: rounds(*IDLE), rounds)
    report("a melee in which everyone has ten abilities that do not fire, over none", figure)


if __name__ == "__main__":
    main()
