"""Odds and undo leave a game's own objects as they were, and tell the truth about them."""

import random
from array import array
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from fractions import Fraction

import esper
import pygame
import pytest

from scathe import Burning, Combat, Dice, Health, HighestDice, LoadedDice, LowestDice, ScatheError, Traits, bind
from scathe.systems.core.snapshot import MAX_PROTECTED, snapshot
from tests.systems.host import hp


@dataclass
class Holder:
    thing: object
    game: object = None


@dataclass(slots=True)
class Tile:
    beside: list = field(default_factory=list)


def linked_map():
    tiles = [Tile() for _ in range(400)]
    for at, tile in enumerate(tiles):
        tile.beside += [tiles[other] for other in (at - 20, at - 1, at + 1, at + 20) if 0 <= other < 400]
    return tiles[210]


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (lambda: pygame.Rect(100, 0, 5, 5), lambda rect: rect.move_ip(10, 0)),
        (lambda: pygame.Vector2(1, 2), lambda vector: vector.update(3, 4)),
        (lambda: pygame.Color(1, 2, 3), lambda colour: colour.update(9, 9, 9)),
        (lambda: bytearray(b"ab"), lambda data: data.append(1)),
        (lambda: array("i", [1]), lambda numbers: numbers.append(2)),
        (lambda: deque([1]), lambda line: line.appendleft(2)),
        (lambda: OrderedDict(a=[1]), lambda table: table["a"].append(table.setdefault("b", 1))),
        (lambda: ({1}, Tile()), lambda pair: pair[1].beside.append(pair[0].add(2))),
    ],
)
@pytest.mark.parametrize("get", ["edit", "read"])
def test_whatever_a_component_holds_is_put_back_in_place(combat, make, change, get):
    def step(hit):
        change(getattr(hit, get)(Holder).thing)
        if hit.critical:
            raise KeyError

    combat.steps.insert("step", step, before="armour")
    target = esper.create_entity(Health(50), holder := Holder(thing := make()))
    combat.odds(target, "1d4 dark", hits=2)
    with pytest.raises(KeyError):
        combat.hit(target, "1 dark", critical=True)
    assert holder.thing is thing and thing == make()
    combat.hit(target, "1 dark")
    assert thing != make()


def test_a_step_that_writes_through_read_changes_nothing_in_odds(combat):
    def drink(hit):
        hit.read_source(Health).hp += hit.dealt

    combat.steps.insert("drink", drink, after="hit_points")
    bat, target = esper.create_entity(Health(1, 99)), esper.create_entity(Health(50))
    assert (combat.odds(target, "1d4 dark", source=bat, hits=2).mean, hp(bat)) == (5, 1)


@pytest.mark.parametrize("game", [Holder([Tile() for _ in range(10_000)]), linked_map()])
def test_a_reference_to_a_whole_game_is_followed_only_so_far(game):
    assert len(snapshot(Holder([1], game))) < MAX_PROTECTED // 2


@dataclass
class Wand:
    charges: int = 3
    runes: list = field(default_factory=list)
    gem: Tile = field(default_factory=Tile)


@pytest.mark.parametrize("count", [84, 5000])
def test_what_a_component_keeps_in_its_own_lists_is_covered_whole(combat, count):
    def zap(hit):
        wand = hit.edit(Holder).thing["bag"][-1]
        wand.charges -= 1
        wand.runes.append(1)
        wand.gem.beside = None

    combat.steps.insert("zap", zap, before="armour")
    bag = [Wand() for _ in range(count)]
    combat.odds(esper.create_entity(Health(9), Holder({"bag": bag}, linked_map())), "1d2 dark")
    assert bag[-1] == Wand()


def test_a_component_that_is_too_large_to_protect_is_refused(combat):
    combat.steps.insert("look", lambda hit: hit.read(Holder), before="armour")
    target = esper.create_entity(Health(9), Holder([0] * 100_001))
    with pytest.raises(ScatheError, match="Holder holds over 100,000 entries"):
        combat.hit(target, 1)


def test_two_components_that_share_an_object_see_each_others_changes(combat):
    def tire(hit):
        hit.increase(hit.read_source(Holder).thing[0])
        hit.edit(Holder).thing[0] += 1

    combat.steps.insert("tire", tire, before="armour")
    shared = [0]
    source, target = (esper.create_entity(Health(50), Holder(shared)) for _ in range(2))
    assert (combat.odds(target, "1 dark", source=source, hits=3).hp_lost, shared) == ({6: 1}, [0])


class Body:
    def __init__(self, hp):
        self._hp, self.tile = hp, linked_map()

    @property
    def hp(self):
        return self._hp

    @hp.setter
    def hp(self, hp):
        self._hp = hp
        WRITES.append(hp)


WRITES = []


@pytest.mark.parametrize("damage", ["4 dark", "4 dark + 1d9999-9999 dark"])
def test_a_step_finds_the_hit_points_that_earlier_hits_left_behind_a_setter(scathe_world, damage):
    combat = Combat(health=bind(Body))
    combat.steps.insert("finish", lambda hit: hit.read(Body).hp < 13 and hit.scale(300), before="armour")
    target, WRITES[:] = esper.create_entity(Body(20)), []
    assert (combat.odds(target, damage, hits=3, budget=500).kill_within, WRITES) == ((0, 0, 1), [])
    assert [combat.hit(target, "4 dark").killed for _ in range(3)] == [False, False, True]


class Lucky(Dice):
    """The better of two."""

    def __init__(self):
        super().__init__()
        self.rolls = 0

    def die(self, purpose, sides, cuts=None):
        self.rolls += 1
        return max(super().die(purpose, sides), random.randint(1, sides))


def test_a_games_own_dice_are_sampled_and_left_as_they_were(scathe_world):
    combat = Combat(dice=Lucky(), seed=3)
    before = combat.dice.state(), random.getstate()
    odds = combat.odds(esper.create_entity(Health(9)), "1d2 dark", budget=10_000)
    assert not odds.exact and abs(odds.hp_lost[2] - Fraction(3, 4)) < 3 * odds.margin
    assert (combat.dice.rolls, combat.dice.state(), random.getstate()) == (0, *before)


@pytest.mark.parametrize("dice", [LoadedDice(damage=[1]), LowestDice(), HighestDice()])
def test_the_dice_for_tests_give_fair_odds(scathe_world, dice):
    assert Combat(dice=dice).odds(esper.create_entity(Health(9)), "1d2 dark").mean == Fraction(3, 2)


def test_one_who_is_already_alight_is_not_ignited(combat):
    assert combat.odds(esper.create_entity(Health(9), Burning()), "1 slashing").ignite == 0


def test_a_tick_is_whatever_the_steps_make_it(combat):
    combat.steps.remove("nature")
    combat.hit(ghoul := esper.create_entity(Health(9)), "2 poison for 3 turns")
    esper.add_component(ghoul, Traits("undead"))
    combat.advance(turns=9)
    assert hp(ghoul) == 3
