"""What holds for any characters, under every rulebook, wherever the game keeps their numbers."""

import copy
import pickle
import re

import pytest

from scathe import Health, Identity, Use
from scathe.systems.data.rulebook import BUILT_IN
from tests.systems.characters.cast import ITEMS, SHEETS, Game

# Each pair of a rulebook and a component for the game's numbers.
every_pair = pytest.mark.parametrize("seed", range(len(BUILT_IN) * len(SHEETS)))
# Each rulebook once, with the components in rotation.
each_rulebook = pytest.mark.parametrize("seed", [place * (len(BUILT_IN) + 1) for place in range(len(BUILT_IN))])


def components(game, entity):
    held = game.combat.store._entities[entity]
    return {kind: copy.deepcopy(one) for kind, one in held.items() if kind not in (game.sheet, Identity)}


@each_rulebook
def test_equipping_and_unequipping_in_any_order_leaves_a_fighter_as_it_began(seed):
    game = Game(seed)
    chance, combat = game.chance, game.combat
    for fighter in game.fighters * 2:
        for slot in combat.equipment(fighter):
            combat.unequip(fighter, slot)
        game.vitals(fighter).hp = 1  # a lower maximum rightly takes hit points for good
        before = components(game, fighter), game.looks()
        items = [combat.bestiary.item(name) for name in chance.choices(ITEMS, k=8)]
        new = copy.deepcopy(items)
        for item in chance.choices(items, k=20):
            assert (combat.unequip if item.is_equipped else combat.equip)(fighter, item)
        for item in chance.sample(items, len(items)):
            assert item.is_equipped == bool(combat.unequip(fighter, item))
        assert (components(game, fighter), game.looks()) == before
        assert items == new


@each_rulebook
def test_a_refused_action_changes_nothing(seed):
    game, refused = Game(seed), 0
    for _ in range(30):
        order, before = game.after(1).an_order(), game.state()
        if not (act := game.combat.use(*order)):
            refused += 1
            assert game.state() == before, act.reason
            assert not act.hits
    assert refused


@each_rulebook
def test_an_action_that_is_shown_as_not_ready_is_refused(seed):
    game = Game(seed)
    for _ in range(25):
        actor, action, target, *_ = game.after(1).an_order()
        if isinstance(action, str) and not game.combat.actions(actor, target)[action].ready:
            assert not game.combat.use(actor, action, target)


@each_rulebook
def test_the_use_component_does_what_the_call_does(seed):
    game = Game(seed)
    for _ in range(6):
        actor, *order = game.after(3).an_order()
        twin = game.twin()
        act = game.combat.use(actor, *order)
        twin.combat.store.add(actor, Use(*order))
        twin.combat.process(clock="manual")
        assert twin.looks() == game.looks()
        if act:
            assert sorted(twin.told()) == sorted(game.told())
        else:
            assert [event.reason for event in twin.combat.drain()] == [act.reason]


@each_rulebook
def test_slicing_time_differently_changes_nothing(seed):
    game = Game(seed).after(12)
    for fighter in game.fighters:
        game.combat.equip(fighter, game.chance.choice(["troll charm", "cursed charm"]))
        game.combat.afflict(fighter, game.chance.choice(["withering", "festering"]), source=game.fighters[1])
    twin = game.twin()
    game.combat.advance(8)
    cuts = sorted(game.chance.sample(range(1, 64), 12))
    for start, end in zip([0, *cuts], [*cuts, 64], strict=True):
        twin.combat.advance((end - start) / 8)
    assert twin.told() == game.told()
    assert twin.looks() == game.looks()
    assert twin.combat.roll("1d10000") == game.combat.roll("1d10000")


@each_rulebook
@pytest.mark.parametrize("stored", ["saved", "pickled"])
def test_a_fight_resumes_identically(seed, stored):
    game = Game(seed).after(20)
    later = pickle.loads(pickle.dumps(game))
    if stored == "saved":
        store = later.combat.store
        for fighter in later.fighters:
            for kind in set(store._entities[fighter]) - {game.sheet}:
                store.remove(fighter, kind)
        later.combat.roll("1d6")
        later.combat.load(game.combat.save(), into={one: one for one in game.fighters})
    assert later.looks() == game.looks()
    for ours, theirs in zip(game.play(25), later.play(25), strict=True):
        assert theirs.explain() == ours.explain()
    assert (later.told(), later.looks()) == (game.told(), game.looks())


@every_pair
def test_everything_reads_as_text_and_no_one_is_above_the_maximum(seed):
    game = Game(seed)
    for act in game.play(60):
        lines = [act.explain(), str(act.reason), *(hit.explain() for hit in act.hits)]
        lines += [line for event in game.told() for line in event]
        assert not re.search(r"None|Fraction|<\w| object at |\b(?:use|command|gear|formula)\.\w", "\n".join(lines))
        assert all(0 <= game.vitals(one).hp <= game.vitals(one).max_hp for one in game.fighters)


@each_rulebook
def test_fighters_that_share_components_fare_as_those_with_their_own(seed):
    game = Game(seed).after(8)
    for kind, template in components(game, game.fighters[0]).items():
        for fighter in game.fighters if kind is not Health else ():
            game.combat.store.add(fighter, template)
    apart = game.twin()
    for fighter in apart.fighters:
        own = copy.deepcopy(apart.combat.store._entities[fighter])
        for one in own.values():
            apart.combat.store.add(fighter, one)
    for ours, theirs in zip(game.play(30), apart.play(30), strict=True):
        assert ours.explain() == theirs.explain()
    assert (game.told(), game.looks()) == (apart.told(), apart.looks())
