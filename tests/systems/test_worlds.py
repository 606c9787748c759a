"""The host deletes, clears and switches worlds whenever it likes."""

import esper
import pytest

from scathe import (
    Attack,
    AttackSystem,
    Chilled,
    Combat,
    Damage,
    Damaged,
    DamageSystem,
    Died,
    DurabilitySystem,
    Fizzled,
    Health,
    Incoming,
    ScatheError,
    StatusSystem,
    Weapon,
)
from tests.systems.host import another_world, brawl, brawlers, hp, kinds, python, told

REMOVALS = {
    "deferred": esper.delete_entity,
    "immediate": lambda entity: esper.delete_entity(entity, immediate=True),
    "stripped": lambda entity: esper.remove_component(entity, Health),
    "cleared": lambda entity: esper.clear_database(),
}
removals = pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)


class Meddler(esper.Processor):
    def __init__(self, action):
        self.process = action


def tick_with(combat, action, place):
    """One tick, with the host's own processor before the system at this place."""
    for order, system in enumerate((AttackSystem, DamageSystem, StatusSystem, DurabilitySystem)):
        esper.add_processor(system(combat, "turn"), -2 * order)
    esper.add_processor(Meddler(action), 1 - 2 * place)
    esper.process()


@removals
@pytest.mark.parametrize("place", range(4))
def test_a_queued_hit_on_a_vanished_target_fizzles_unless_it_has_landed(combat, remove, place):
    orc = esper.create_entity(Health(30), Weapon("1 blunt"))
    combat.queue(orc, "10 cold")
    tick_with(combat, lambda: remove(orc), place)
    events = combat.drain()
    assert kinds(events)[0] == ("Fizzled" if place < 2 else "Damaged")
    assert place >= 2 or events[0].reason in ("the target is gone", "the target has no hit points")
    esper.remove_processor(Meddler)
    esper.process()
    assert esper.get_component(Incoming) == []


def test_a_hosts_processor_sees_hits_between_the_systems(combat):
    orc, seen = esper.create_entity(Health(30), Damage(12, "cold")), []
    tick_with(combat, lambda: seen.extend(hit.amount() for hit in esper.component_for_entity(orc, Incoming).hits), 1)
    assert (seen, esper.component_for_entity(orc, Chilled).level) == ([12], 1)


def test_a_reused_id_takes_neither_a_queued_hit_nor_the_credit(combat):
    mage, troll = esper.create_entity(Health(9)), esper.create_entity(Health(1))
    combat.afflict(troll, "burning", source=mage)
    carried = esper.components_for_entity(troll)
    combat.queue(mage, "5 slashing")
    esper.clear_database()
    stranger, troll = esper.create_entity(Health(9)), esper.create_entity(*carried)
    assert stranger == mage
    combat.queue(stranger, "1 slashing")
    combat.advance()
    events = combat.drain()
    assert (hp(stranger), kinds(events).count("Fizzled"), events[-1]) == (8, 1, Died(troll, None, "burning"))


@pytest.mark.parametrize("how", ["deferred", "immediate"])
def test_a_hit_outlives_its_source(combat, how):
    archer, orc = esper.create_entity(Health(9)), esper.create_entity(Health(5))
    combat.queue(orc, "5 piercing", source=archer)
    REMOVALS[how](archer)
    combat.advance()
    assert combat.drain()[-1] == Died(orc, None)


@removals
@pytest.mark.parametrize("nth", range(0, 30, 3))
def test_a_callback_may_remove_anyone(combat, remove, nth):
    fighters, seen = brawlers(combat), []

    def meddle(event):
        seen.append(event)
        if len(seen) == nth + 1:
            remove(event.target)
            assert not combat.hit(event.target, "1 slashing")

    combat.subscribe(meddle)
    for _ in range(8):
        for attacker, target in zip(fighters, fighters[1:] + fighters[:1], strict=True):
            if esper.entity_exists(attacker):
                esper.add_component(attacker, Attack(target))
        combat.advance(seconds=17)
    assert len(seen) > nth
    assert seen == combat.drain()


@removals
@pytest.mark.parametrize("where", ["to_hit", "armour", "death", "ignite", "wear"])
@pytest.mark.parametrize("whom", ["target", "source"])
def test_even_a_step_may_remove_someone(combat, remove, where, whom):
    mage, troll = (esper.create_entity(Health(50), Weapon("1 blunt")) for _ in range(2))
    combat.steps.insert("vanish", lambda hit: remove(getattr(hit, whom)), before=where)
    combat.hit(troll, "1 bleed + 5 fire", source=mage)
    gone = whom == "target" or remove is REMOVALS["cleared"]
    assert kinds(combat.drain())[0] == ("Fizzled" if gone and where in ("to_hit", "armour") else "Damaged")
    assert gone or hp(troll) == 44


@pytest.mark.parametrize("driver", ["advance", "process"])
def test_a_switch_in_a_callback_leaves_the_new_world_alone(combat, scathe_world, driver):
    with another_world() as town:
        villagers = [esper.create_entity(Health(9)) for _ in range(2)]
        esper.switch_world(scathe_world)
        combat.install(clock="dt")
        orcs, seen = [esper.create_entity(Health(30)) for _ in range(2)], []
        for orc in orcs:
            combat.afflict(orc, "burning")

        def react(event):
            seen.append(event)
            if isinstance(event, Damaged) and event.target == orcs[0]:
                esper.switch_world(town)
            elif isinstance(event, Damaged):
                combat.hit(event.target, "5 slashing")

        combat.subscribe(react)
        combat.advance(seconds=25) if driver == "advance" else esper.process(25)
        assert (esper.current_world, list(map(hp, villagers))) == (town, [9, 9])
        assert kinds(seen) == ["Damaged", "Damaged", "Fizzled"]
        assert combat.hit(villagers[1], "0 slashing")


def test_a_step_that_switches_worlds_is_undone(combat, scathe_world):
    orc = esper.create_entity(vitals := Health(9))
    with another_world() as town:
        villager = esper.create_entity(Health(9))
        esper.switch_world(scathe_world)
        combat.steps.insert("stairs", lambda hit: esper.switch_world(town), after="hit_points")
        with pytest.raises(ScatheError, match="'stairs' switched worlds"):
            combat.hit(orc, "5 slashing")
        assert (vitals.hp, hp(villager)) == (9, 9)


def test_a_queued_hit_waits_in_its_own_world(combat):
    orc = esper.create_entity(Health(9))
    combat.queue(orc, "5 slashing")
    with another_world():
        villager = esper.create_entity(Health(9))
        combat.advance()
        assert (hp(villager), combat.drain()) == (9, [])
    combat.advance()
    assert hp(orc) == 4


def test_a_hit_that_another_combat_resolved_is_not_reported_lost(combat):
    orc = esper.create_entity(Health(9))
    combat.queue(orc, "5 slashing")
    Combat().advance()
    combat.advance()
    assert (hp(orc), combat.drain()) == (4, [])


def test_two_worlds_in_turn_fight_as_each_would_alone(scathe_world):
    def fight(rules):
        combat = Combat(rules, seed=2)
        combat.install(clock="turn")
        fighters = brawlers(combat)
        for _ in range(8):
            for attacker, target in zip(fighters, fighters[::-1], strict=True):
                esper.add_component(attacker, Attack(target))
            esper.process()
            yield told(combat, fighters)

    alone, together = [], ([], [])
    for rules in ("standard", "chained"):
        with another_world():
            alone.append(list(fight(rules)))
    with another_world() as one, another_world() as other:
        for world, running, log in (
            list(zip((one, other), map(fight, ("standard", "chained")), together, strict=True)) * 8
        ):
            esper.switch_world(world)
            log.append(next(running))
    assert list(together) == alone
    assert alone[0] != alone[1]


def test_a_seed_gives_the_same_fight_in_any_process(scathe_world):
    code = "from tests.systems.test_worlds import *; c = Combat(seed='x'); print(brawl(c, brawlers(c), 9))"
    combat = Combat(seed="x")
    here = f"{brawl(combat, brawlers(combat), 9)}\n"
    assert {python(code, PYTHONHASHSEED=seed) for seed in "12"} == {here}


def test_install_is_idempotent_and_uninstall_removes_it(combat):
    order = []
    esper.add_processor(Meddler(lambda: order.append(combat.seconds)), 1)
    combat.install(clock="turn")
    combat.install(clock=" Turn ", priority=2)
    esper.process()
    combat.uninstall()
    combat.uninstall()
    esper.process()
    assert order == [10, 10]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (Attack("the orc"), "an entity is a whole number"),
        (Attack([1]), "an entity is a whole number"),
        (Attack(None), "an entity is a whole number"),
        (Attack(1, weapon="sword"), "a weapon is a Weapon"),
        (Attack(1, aim="haed"), "did you mean 'head'"),
        (Attack(1, mode=3), "no mode"),
        (Damage(3, "fier"), "did you mean 'fire'"),
    ],
)
def test_a_malformed_request_is_removed_the_rest_resolve_and_one_error_is_raised(combat, request_, words):
    combat.install(clock="turn")
    first, bad, worse, last = (esper.create_entity(Health(9)) for _ in range(4))
    for entity, component in ((first, Damage(1, "cut")), (bad, request_), (worse, request_), (last, Damage(2, "cut"))):
        esper.add_component(entity, component)
    with pytest.raises(ScatheError, match=words):
        esper.process()
    assert (hp(first), hp(last), esper.has_component(bad, type(request_))) == (8, 7, False)
    esper.process()
    assert not any(isinstance(event, Fizzled) for event in combat.drain())
