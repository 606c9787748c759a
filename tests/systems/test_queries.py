"""esper drops every cached query when a component comes or goes, which a large game would feel."""

import esper

from scathe import Armour, Combat, Health, LoadedDice, Weapon


def test_hits_and_time_that_start_or_end_no_status_leave_the_hosts_cached_queries_alone(scathe_world):
    combat = Combat(dice=LoadedDice(attack=[15, 2], damage=[4]))
    knight = esper.create_entity(Health(30), Weapon("1d4 slashing"))
    troll = esper.create_entity(Health(40), Armour(2))
    cached = esper.get_component(Health)

    combat.attack(knight, troll)
    combat.attack(knight, troll)
    combat.hit(troll, "3 fire", source=knight)
    combat.heal(troll, 1)
    combat.advance(turns=1)
    assert esper.component_for_entity(troll, Health).hp == 36
    assert esper.get_component(Health) is cached

    combat.afflict(troll, "prone")
    assert esper.get_component(Health) is not cached
