"""The baseline's melee, through Scathe's public interface."""

import time

import esper

from scathe import (
    Armour,
    Attack,
    Burning,
    Chilled,
    Combat,
    Damage,
    Defence,
    Flammable,
    Health,
    Resistance,
    Weapon,
    Wound,
)
from tests.benchmarks.baseline import TURNS

FLAME = Damage.parse("1d8+3 slashing + 3d6 fire"), Resistance(cold=25)
FROST = Damage.parse("1d10+2 blunt + 3d6 cold"), Resistance(slashing=25)


def muster(size):
    """Fill the current esper world, which it clears, with the baseline's fighters."""
    esper.clear_database()
    return [
        esper.create_entity(Health(60), Weapon(damage, to_hit=5), resistance, Armour(4), Defence(12), Flammable(4))
        for index in range(size)
        for damage, resistance in [FROST if index % 2 else FLAME]
    ]


def fight(combat, entities, processors=False):
    """Returns the attacks a second."""
    health = [esper.component_for_entity(entity, Health) for entity in entities]
    attacks, start = 0, time.process_time()
    for _ in range(TURNS):
        for index, entity in enumerate(entities):
            if health[index].hp and health[index ^ 1].hp:
                if processors:
                    esper.add_component(entity, Attack(entities[index ^ 1]))
                else:
                    combat.attack(entity, entities[index ^ 1])
                attacks += 1
        if processors:
            esper.process()
        else:
            combat.advance(turns=1)
        combat.drain()
    return attacks / (time.process_time() - start)


def melee(size, seed=1, *, processors=False, dice=None):
    """Set-up is not timed."""
    entities, combat = muster(size), Combat(seed=seed, dice=dice)
    if processors:
        combat.install(clock="turn")
    rate = fight(combat, entities, processors)
    health = [one for _, one in esper.get_component(Health)]
    combat.uninstall()
    return {
        "attacks_per_second": rate,
        "mean_hp": sum(one.hp for one in health) / size,
        "dead": sum(one.hp == 0 for one in health) / size,
        "burning": len(esper.get_component(Burning)) / size,
        "chilled": len(esper.get_component(Chilled)) / size,
        "wounded": len(esper.get_component(Wound)) / size,
    }
