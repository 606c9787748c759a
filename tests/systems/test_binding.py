"""The host's own hit points, and its own store of entities."""

import random
from dataclasses import dataclass
from fractions import Fraction

import esper
import pytest

from scathe import Combat, Dead, Dying, Health, LoadedDice, MemoryStore, ScatheError, Store, Traits, bind
from tests.systems.host import STATS, Stats, brawl, brawlers, hp, kinds, python

pytestmark = pytest.mark.usefixtures("scathe_world")


class Watched:
    def __init__(self, hp):
        self.writes, self.then = [hp], lambda: None

    @property
    def hp(self):
        return self.writes[-1]

    @hp.setter
    def hp(self, value):
        self.writes.append(value)
        self.then()


class Dictionaries(Store):
    def __init__(self):
        self.entities = {}

    def exists(self, entity):
        return entity in self.entities

    def get(self, entity, kind):
        return self.entities[entity].get(kind)

    def add(self, entity, component):
        self.entities[entity][type(component)] = component

    def remove(self, entity, kind):
        del self.entities[entity][kind]

    def having(self, kind):
        return ((entity, held[kind]) for entity, held in reversed(self.entities.items()) if kind in held)

    def create(self, *components):
        self.entities[len(self.entities)] = {type(one): one for one in components}
        return len(self.entities) - 1


@pytest.mark.parametrize("start", [7.5, Fraction(15, 2)])
def test_fractions_of_bound_hit_points_are_kept(start):
    combat, orc = Combat(health=STATS), esper.create_entity(Stats(start))
    assert combat.hit(orc, "7 slashing").hp_lost == 7
    assert (hp(orc, Stats), combat.can_act(orc)) == (0.5, True)
    last = combat.hit(orc, "7 slashing")
    assert (last.hp_lost, last.killed, hp(orc, Stats)) == (0.5, True, 0)
    assert not esper.has_component(orc, Health)


@pytest.mark.parametrize(("binding", "healed"), [(STATS, 30), (bind(Stats, max_hp=None), 110)])
def test_healing_is_capped_only_by_a_bound_maximum(binding, healed):
    orc = esper.create_entity(Stats(10))
    Combat(health=binding).heal(orc, 100)
    assert hp(orc, Stats) == healed


@pytest.mark.parametrize(("binding", "destroyed"), [(STATS, False), (bind(Stats, max_hp=None), True)])
def test_with_no_maximum_destruction_uses_the_hit_points_before_the_hit(binding, destroyed):
    orc = esper.create_entity(Stats(5, 100))
    assert Combat(health=binding, dice=LoadedDice(save=[1])).hit(orc, "21 slashing").destroyed == destroyed


def test_hit_points_are_read_afresh_and_written_once():
    combat, orc = Combat(health=bind(Watched)), esper.create_entity(vitals := Watched(20))
    combat.hit(orc, "2 slashing + 3 fire + 1 life")
    vitals.hp = 50
    combat.odds(orc, "1d6 slashing", hits=2)
    combat.hit(orc, "1 slashing")
    assert vitals.writes == [20, 16, 50, 49]


def test_a_setter_may_delete_its_entity():
    combat, orc = Combat(health=bind(Watched)), esper.create_entity(vitals := Watched(5))
    vitals.then = lambda: esper.delete_entity(orc, immediate=True)
    assert combat.hit(orc, "5 slashing").killed
    assert esper.get_component(Dead) == []


@pytest.mark.parametrize(("traits", "down"), [(Traits(), Dead), (Traits("hero"), Dying)])
def test_raising_hit_points_clears_dead_and_dying(traits, down):
    combat, orc = Combat(health=STATS), esper.create_entity(stats := Stats(5), traits)
    combat.hit(orc, "5 slashing")
    assert esper.has_component(orc, down)
    combat.drain()
    stats.hp = 3
    assert combat.can_act(orc)
    combat.advance(turns=100)
    assert not esper.has_component(orc, down)
    assert combat.drain() == []


@pytest.mark.parametrize("left", [0, -4])
def test_setting_zero_fires_no_died(left):
    combat, orc = Combat(health=STATS), esper.create_entity(stats := Stats(5))
    combat.afflict(orc, "burning")
    stats.hp = left
    combat.advance(turns=5)
    assert not combat.hit(orc, "1 slashing")
    assert kinds(combat.drain()) == ["Afflicted", "Stopped"]
    assert stats.hp == left


def test_a_bad_binding_names_its_fault_and_changes_nothing():
    @dataclass(frozen=True)
    class Stone:
        hp: int

    orc = esper.create_entity(Stats(float("nan")), Stone(5))
    for binding, words in [
        (bind(Stats, hp="hps"), "did you mean 'hp'"),
        (STATS, "finite number"),
        (bind(Stone), "cannot be written"),
        (bind(Watched), "has no Watched"),
    ]:
        combat = Combat(health=binding)
        with pytest.raises(ScatheError, match=words):
            combat.hit(orc, "9 slashing")
        assert combat.drain() == []
    assert not esper.has_component(orc, Dead)


@pytest.mark.parametrize("store", [Dictionaries, MemoryStore])
def test_any_store_gives_the_fight_that_esper_gives(store):
    own, usual = Combat(seed=3, store=store()), Combat(seed=3)
    fight = brawl(own, brawlers(own), 8)
    assert esper.get_component(Health) == []
    assert fight == brawl(usual, brawlers(usual), 8)


def test_a_store_may_keep_its_entities_in_an_attribute_named_world():
    class Mine(Dictionaries):
        def __init__(self):
            self.world = self.entities = {}

    combat = Combat(store=Mine())
    combat.queue(rat := combat.store.create(Health(9)), 4)
    combat.advance()
    assert combat.store.world[rat][Health].hp == 5


def test_a_store_of_ones_own_works_beside_an_esper_from_before_its_functions():
    printed = python(
        """
import sys, types
old = sys.modules["esper"] = types.ModuleType("esper")
old.Processor, old.World, old.__file__ = type("Processor", (), {}), type("World", (), {}), "vendor/esper.py"
from scathe import Combat, Health, MemoryStore, ScatheError
combat = Combat(store=MemoryStore())
combat.queue(combat.store.create(health := Health(9)), 4)
combat.process()
combat.uninstall()
print(health.hp)
try:
    Combat()
except ScatheError as error:
    print(error)
"""
    )
    assert printed.startswith("5\nthe esper in vendor/esper.py is too old")


def test_a_guest_prints_nothing_and_leaves_entities_and_random_alone(capsys):
    world, state = esper.current_world, random.getstate()
    combat = Combat()
    fighters = brawlers(combat)
    combat.attack_odds(fighters[2], fighters[0])
    brawl(combat, fighters, 20)
    assert all(map(esper.entity_exists, fighters))
    assert esper.create_entity() == fighters[-1] + 1
    assert (esper.current_world, random.getstate(), *capsys.readouterr()) == (world, state, "", "")
