"""One component that a game gives to several entities, in a world of any size."""

import esper
import pytest

from scathe import Armour, Bestiary, Burning, Combat, Conditions, Durability, Health, MemoryStore, Weapon


@pytest.fixture(params=[0, 1500])
def crowded(request, combat):
    """A Combat that has already met a crowd of this size."""
    crowd = [esper.create_entity(Health(99), Armour(5), Burning(), Durability(9)) for _ in range(request.param)]
    combat.blast(crowd[:2], "1 slashing")
    combat.advance(seconds=1)
    return combat


def points(*entities):
    return [esper.component_for_entity(one, Armour).points for one in entities]


@pytest.mark.parametrize("kept", [True, False])
def test_a_suit_on_two_is_a_template_that_never_changes(crowded, kept):
    suit = [Armour(9)]
    a, b = (esper.create_entity(Health(99), suit[0]) for _ in range(2))
    if not kept:
        suit.clear()
    crowded.hit(a, "9 slashing")
    crowded.hit(b, "2 slashing")
    assert points(a, b) == [0, 7]
    for template in suit * 2:
        crowded.hit(c := esper.create_entity(Health(99), template), "1 slashing")
        assert (points(c), template.points) == ([8], 9)


def test_a_piece_in_two_suits_is_damaged_in_one(crowded):
    a = esper.create_entity(Health(99), Armour(9))
    b = esper.create_entity(Health(99), Armour(pieces=esper.component_for_entity(a, Armour).pieces))
    crowded.hit(a, "4 slashing")
    assert points(a, b) == [5, 9]


def test_a_suit_that_one_has_alone_is_changed_in_place_and_can_change_hands(crowded):
    a, b = esper.create_entity(Health(99), suit := Armour(9)), esper.create_entity(Health(99))
    crowded.hit(a, "4 slashing")
    esper.add_component(b, esper.remove_component(a, Armour))
    crowded.hit(b, "1 slashing")
    assert suit.points == 4


def test_ones_fire_given_to_another_runs_down_once_a_turn(crowded):
    a, b = esper.create_entity(Health(99)), esper.create_entity(Health(99))
    crowded.afflict(a, "burning")
    crowded.advance(turns=1)
    esper.add_component(b, esper.component_for_entity(a, Burning))
    crowded.advance(turns=1)
    assert [crowded.statuses(one) for one in (a, b)] == [{"burning": 10}] * 2


@pytest.mark.parametrize("status, kind", [("burning", Burning), ("prone", Conditions)])
@pytest.mark.parametrize("giver", [0, 1])
@pytest.mark.parametrize("clock", ["own turns", "frames", "own frames"])
def test_a_status_given_to_another_runs_down_once_on_any_clock(crowded, status, kind, giver, clock):
    pair = [esper.create_entity(Health(99)) for _ in range(2)]
    crowded.afflict(pair[giver], status, turns=3)
    crowded.advance(seconds=1)
    esper.add_component(pair[1 - giver], esper.component_for_entity(pair[giver], kind))
    for only in [None] if clock == "frames" else [[one] for one in pair]:
        for seconds in [10] if clock == "own turns" else [0.5] * 20:
            crowded.advance(seconds=seconds, only=only)
    assert [crowded.statuses(one) for one in pair] == [{status: 19}] * 2


def test_taking_turns_one_at_a_time_does_not_search_the_crowd_each_time(combat, monkeypatch):
    crowd, listed = [esper.create_entity(Health(99), Burning()) for _ in range(500)], []
    combat.advance(seconds=1)

    def having(kind):
        listed.extend(found := esper.get_component(kind))
        return found

    monkeypatch.setattr(combat.store, "having", having)
    for one in crowd:
        combat.advance(turns=1, only=[one])
    assert len(listed) < 1500


def test_a_shared_weapon_wears_down_in_one_hand(combat):
    sword = Weapon("1", durability=3)
    a, b = (esper.create_entity(Health(9), sword) for _ in range(2))
    combat.wear_down(a, 1, item=sword)
    assert [esper.component_for_entity(one, Weapon).durability for one in (a, b)] == [2, 3]


class Counting(MemoryStore):
    listed = 0

    def having(self, kind):
        self.listed += len(found := super().having(kind))
        return found


def test_spawning_creatures_whose_items_raise_their_maximum_does_not_search_the_crowd_each_time():
    data = {"items": {"belt": {"slot": "waist", "max_hp": 2}}, "creatures": {"ogre": {"hp": 9, "equipment": ["belt"]}}}
    combat = Combat(Bestiary.load(data), store=Counting())
    ogres = [combat.spawn("ogre") for _ in range(500)]
    assert {combat.store.get(one, Health).hp for one in ogres} == {11}
    assert combat.store.listed < 2000


def test_own_turns_do_not_search_the_crowd_for_items_that_are_in_an_inventory():
    bestiary = Bestiary.load({"items": {"leech": {"slot": "neck", "tick": "1 magic"}}})
    combat, inventory = Combat(bestiary, store=Counting()), [bestiary.item("leech") for _ in range(200)]
    wearers = [combat.equip(combat.store.create(Health(9)), item).target for item in inventory]
    for one in wearers * 2:
        combat.advance(only=[one])
    assert {combat.store.get(one, Health).hp for one in wearers} == {7}
    assert all(combat.equipment(one)["neck"][0] is item for one, item in zip(wearers, inventory, strict=True))
    assert combat.store.listed < 2000


@pytest.mark.parametrize("template", [None, Armour(9)])
def test_spawning_and_hitting_one_at_a_time_does_not_search_the_crowd_each_time(template):
    combat = Combat(seed=1, store=Counting())
    for entity in (combat.store.create(Health(99), template or Armour(9)) for _ in range(2000)):
        combat.hit(entity, "1 slashing")
    assert combat.store.listed < 2000
