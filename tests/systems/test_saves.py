"""Saves, party saves, pickle and deepcopy."""

import copy
import json
import pickle
import threading
from functools import partial
from pathlib import Path

import esper
import pytest

from examples.steps import Shield, plug_in
from scathe import (
    Age,
    Attack,
    Burning,
    Combat,
    Damage,
    Defence,
    Died,
    Durability,
    Health,
    MemoryStore,
    Reflective,
    Repairer,
    Resistance,
    Rulebook,
    Sanity,
    ScatheError,
    Skills,
    Traits,
    Ward,
)
from tests.systems.host import STATS, Stats, another_world, brawl, brawlers, hp, python

pytestmark = pytest.mark.usefixtures("scathe_world")
VERSION_1 = Path(__file__).with_name("fixtures") / "save-1.json"
copiers = pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])


def mid_fight(vitals=Health, **options):
    """Every kind of component, with statuses part way through a turn and hits waiting."""
    combat = Combat(Rulebook.load().extend(chill={"per": 7}), seed=11, seconds_per_turn=6, **options)
    fighters, create = brawlers(combat, vitals), combat.store.create
    smith = create(vitals(20, 20), Repairer("fur"), combat.rules.armour("fur"), Age(30, 80), Sanity(9), Ward(2))
    fighters += [smith, create(vitals(2, 2), Traits("hero"), Skills(might=2), Defence(12), Reflective(50))]
    combat.hit(create(Durability(1), Traits("object")), "30 blunt")
    brawl(combat, fighters[:3], 1)
    combat.hit(fighters[4], "2 slashing", source=fighters[1])
    combat.hit(smith, "1 slashing")
    combat.repair(smith)
    combat.afflict(fighters[0], "chilled")
    combat.afflict(fighters[2], "burning", source=fighters[0])
    combat.add_modifier(fighters[0], "blessing", to_hit=2, resistance={"cold": 20}, turns=3)
    combat.advance(seconds=1 / 3)
    combat.queue(fighters[1], "2d6 acid", source=fighters[0], cause="a flask")
    combat.store.add(fighters[1], Damage("1d4", "fire", source=fighters[2]))
    combat.store.add(fighters[0], Attack(fighters[1], aim="head"))
    combat.drain()
    return combat, fighters


def future(combat, fighters):
    combat.advance(seconds=2 / 3)
    return brawl(combat, fighters, 25)


def test_another_process_with_entities_of_its_own_has_the_same_future(tmp_path):
    combat, fighters = mid_fight()
    (tmp_path / "save").write_bytes(combat.save())
    code = """if True:
        import sys
        from tests.systems.test_saves import *
        strangers = [esper.create_entity(Health(5)) for _ in range(7)]
        combat = Combat("larp")
        ids = combat.load(Path(sys.argv[1]).read_bytes())
        print(future(combat, [ids[old] for old in range(1, 6)]), list(map(hp, strangers)), combat.seed)
    """
    expected = future(combat, fighters)
    assert any("kills" in text for text, _ in expected)
    assert python(code, tmp_path / "save", PYTHONHASHSEED="9") == f"{expected} {[5] * 7} 11\n"


def test_with_bind_the_host_restores_its_hit_points_and_the_future_is_the_same():
    combat, fighters = mid_fight(Stats, health=STATS)
    data, own = combat.save(), {entity: copy.copy(stats) for entity, stats in esper.get_component(Stats)}
    expected = future(combat, fighters)
    with another_world():
        esper.create_entity()
        later, into = Combat(health=STATS), {old: esper.create_entity(own[old]) for old in sorted(own)}
        with pytest.raises(ScatheError, match=r"load needs into=.* lacks \[6\]"):
            later.load(data, into=into)
        with pytest.raises(ScatheError, match="saved with health=bind"):
            Combat().load(data)
        assert later.load(data, into=into | {6: None}) == into
        assert future(later, list(into.values())) == expected


@pytest.mark.parametrize(("vitals", "binding"), [(Health, None), (Stats, STATS)])
def test_a_party_takes_the_stairs_with_its_statuses_and_no_credit_for_strangers(vitals, binding):
    combat = Combat(seed=1, health=binding)
    imp, mage, dog, cat = (esper.create_entity(vitals(1, 1)) for _ in range(4))
    combat.afflict(dog, "burning", source=imp)
    combat.afflict(cat, "burning", source=mage)
    data = combat.save([mage, dog, cat])
    assert json.loads(data)["body"]["fight"] is None
    with another_world():
        below = Combat("plain", seed=2, health=binding)
        esper.create_entity(vitals(5, 5)), esper.create_entity(vitals(5, 5))
        into = binding and {old: esper.create_entity(Stats(1)) for old in (mage, dog, cat)}
        ids = below.load(data, into=into)
        below.advance()
        deaths = [(event.target, event.source) for event in below.drain() if isinstance(event, Died)]
        assert (deaths, below.rules.name, below.seed) == ([(ids[dog], None), (ids[cat], ids[mage])], "plain", 2)


def test_a_party_is_refused_by_rules_that_lack_its_types():
    combat = Combat(Rulebook.load().extend(types={"void": {}}))
    data = combat.save([esper.create_entity(Health(5), Resistance(void=50))])
    with pytest.raises(ScatheError, match="unknown damage type 'void'"):
        Combat().load(data)


def test_saving_changes_nothing_and_loading_in_place_goes_back():
    combat, fighters = mid_fight()
    data = combat.save()
    assert combat.save() == data
    expected = future(combat, fighters)
    combat.queue(fighters[0], "9 fire")
    combat.load(data, into={entity: entity for entity in range(1, 7)})
    assert combat.save() == data
    assert future(combat, fighters) == expected


def test_a_version_1_save_still_loads():
    combat = Combat("plain")
    ids = combat.load(VERSION_1.read_bytes())
    assert (combat.seed, combat.seconds_per_turn, combat.rules.settings.chill.per) == (11, 6, 7)
    assert combat.modifiers(ids[1]) == {"blessing": pytest.approx(18 - 1 / 3)}
    combat.advance(seconds=180)
    events = combat.drain()
    assert Died(ids[5], ids[2], "dying") in events
    assert any(getattr(event, "cause", "") == "a flask" and event.source == ids[1] for event in events)
    assert esper.component_for_entity(ids[4], Age) == Age(30, 80)


def test_a_save_reads_the_same_however_it_is_laid_out():
    data = mid_fight()[0].save()
    retyped = "\ufeff" + json.dumps(json.loads(data), indent=2).replace("\n", "\r\n") + "\r\n"
    for form in (retyped, retyped.encode(), bytearray(data)):
        combat = Combat(store=MemoryStore())
        combat.load(form)
        assert combat.save() == data


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:-20], "cut off"),
        (lambda data: b"", "cut off"),
        (lambda data: data.replace(b'"max_hp":90', b'"max_hp":99'), "damaged"),
        (lambda data: data.replace(b'"version":3', b'"version":99'), "newer Scathe"),
        (lambda data: data.replace(b"blessing", b"bless\xff"), "damaged"),
        (lambda data: b'{"hp": 3}', "not a Scathe save"),
        (lambda data: Path("fight.json"), "from its bytes"),
    ],
)
def test_a_bad_save_is_refused_with_nothing_changed(spoil, words):
    combat, _ = mid_fight()
    data = combat.save()
    with pytest.raises(ScatheError, match=words):
        combat.load(spoil(data))
    assert combat.save() == data


@pytest.mark.parametrize("into", [{1: 99}, {1: 2, 2: 2}, {"1": 1}, {1: [1]}, [1]])
def test_a_bad_into_is_refused_with_nothing_changed(into):
    combat, _ = mid_fight()
    data = combat.save()
    with pytest.raises(ScatheError):
        combat.load(data, into=into)
    assert combat.save() == data


@pytest.mark.parametrize("left", [-3, 45, 2.5])
def test_health_is_kept_as_the_host_left_it(combat, left):
    orc = esper.create_entity(health := Health(30))
    health.hp = left
    assert hp(combat.load(combat.save())[orc]) == left
    assert pickle.loads(pickle.dumps(health)) == copy.deepcopy(health) == health


def test_what_could_not_be_loaded_is_not_saved(combat):
    esper.create_entity(defence := Defence())
    defence.guard = "high"
    with pytest.raises(ScatheError, match="entity 1 cannot be saved"):
        combat.save()


@copiers
def test_a_copied_combat_has_the_same_future_and_no_subscribers(twin_of):
    combat, fighters = mid_fight(store=MemoryStore())
    plug_in(combat)
    combat.store.add(fighters[0], Shield(9))
    heard = []
    combat.subscribe(lambda event: heard.append(event))
    combat.hit(fighters[0], "1 fire")
    heard.clear()
    expected = future(twin_of(combat), fighters)
    assert heard == []
    assert future(combat, fighters) == expected


@copiers
def test_a_roguelike_copies_its_combat_and_components_apart(twin_of):
    combat, fighters = mid_fight(Stats, health=STATS)
    twin, entities = twin_of(combat), [twin_of(esper.components_for_entity(entity)) for entity in range(1, 7)]
    assert twin_of(combat.rules) == combat.rules
    expected = future(combat, fighters)
    with another_world():
        for components in entities:
            esper.create_entity(*components)
        assert future(twin, fighters) == expected


class Game:
    def __init__(self):
        self.hits, self.combat = 0, Combat(touching=self.touching)
        self.combat.steps.remove("ignite")
        self.combat.steps.insert("ignite", self.count, after="hit_points")

    def touching(self, entity):
        return []

    def count(self, hit):
        self.hits += 1


@copiers
def test_a_step_that_is_a_method_follows_its_copied_game(twin_of):
    twin = twin_of(game := Game())
    twin.combat.hit(esper.create_entity(Health(9), Burning()), "1 lightning")
    assert (game.hits, twin.hits) == (0, 1)


@pytest.mark.parametrize("step", [lambda hit: None, partial(print, threading.Lock())])
def test_a_step_that_cannot_be_pickled_is_named(combat, step):
    combat.steps.insert("my thorns", step, after="hit_points")
    with pytest.raises(ScatheError, match="the step 'my thorns' cannot be pickled"):
        pickle.dumps(combat)


def test_a_save_lists_its_ids(combat):
    _, first, second = esper.create_entity(), esper.create_entity(Health(3)), esper.create_entity(Health(4))
    assert Combat.saved_ids(combat.save()) == [first, second]
    assert combat.saved_ids(combat.save([second]).decode()) == [second]
    with pytest.raises(ScatheError, match="damaged"):
        Combat.saved_ids(combat.save().replace(b'"hp":3', b'"hp":2'))


def test_into_may_be_a_function_which_is_asked_for_each_id_in_order():
    combat, asked = Combat(health=STATS), []
    rat, bat, cat = (esper.create_entity(Stats(9), Ward(level)) for level in (1, 2, 3))
    data = combat.save([cat, bat, rat])

    def spawn(old):
        asked.append(old)
        return None if old == bat else esper.create_entity(Stats(5))

    ids = combat.load(data, into=spawn)
    assert asked == [rat, bat, cat]
    assert {old: esper.component_for_entity(new, Ward).level for old, new in ids.items()} == {rat: 1, cat: 3}
    assert {rat, cat}.isdisjoint(ids.values())


def test_the_function_is_not_asked_about_a_save_that_is_refused(combat):
    esper.create_entity(Health(3))
    data, asked = combat.save(), []
    for loader, bad in ((combat, data[:-9]), (Combat(health=STATS), data)):
        with pytest.raises(ScatheError):
            loader.load(bad, into=asked.append)
    assert asked == []


@pytest.mark.parametrize(("answer", "cause"), [(99, "no entity 99"), ("rat", "'rat'"), (1, "two saved entities")])
def test_a_bad_answer_from_the_function_changes_nothing(combat, answer, cause):
    rat, _ = esper.create_entity(Health(3)), esper.create_entity(Health(4))
    data = combat.save()
    combat.hit(rat, 1)
    with pytest.raises(ScatheError, match=cause):
        combat.load(data, into=lambda old: answer)
    assert hp(rat) == 2
