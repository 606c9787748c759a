"""The odds of characters are those of trying every face, and are never out of date."""

from types import SimpleNamespace

import pytest

from scathe import Attributes, Combat, Damaged, Died, Health, MemoryStore, Weapon
from scathe.systems.odds.memory import OddsMemory
from tests.systems.characters.cast import SHEETS, Game, bestiary
from tests.systems.odds.brute import Odometer, answers, brute, in_every_way
from tests.systems.odds.test_every_face import small_dice

SMALL = [small_dice(name) for name in ("roguelike", "d20", "small")]
MOST_WAYS = 50


class Counting(Odometer):
    """Rolls at random, and counts the ways in which those dice could have fallen."""

    def __init__(self, chance):
        super().__init__()
        self.random_face, self.ways = chance.randint, 1

    def die(self, purpose, sides, cuts=None):
        self.ways *= sides
        return self.random_face(1, sides)


def using(actor, action, target, turns):
    """For `brute`: the real action, and then real time for those two."""

    def play(combat):
        hits = [hit for hit in combat.use(actor, action, target).hits if hit.target == target]
        combat.advance(seconds=turns * combat.seconds_per_turn, only={actor, target})
        events = [event for event in combat.drain() if event.target == target]
        deaths = [event for event in events if isinstance(event, Died)]
        return SimpleNamespace(
            hp_lost=sum(event.hp_lost for event in events if isinstance(event, Damaged)),
            landed=any(hit.landed for hit in hits),
            killed=bool(deaths),
            destroyed=any(event.destroyed for event in deaths),
        )

    return play


def is_worth_trying(game, play):
    """Whether it can land, and has few enough faces to try them all, going by a few tries."""
    landed = False
    for _ in range(8):
        combat = game.twin().combat
        combat.context.dice = dice = Counting(game.chance)
        landed |= play(combat).landed
        if dice.ways > MOST_WAYS:
            return False
    return landed


@pytest.mark.parametrize("seed", range(30))
def test_odds_equal_trying_every_face(seed):
    game = Game(seed, SMALL[seed % 3]).after(seed % 7 * 2)
    combat, turns = game.combat, seed % 2
    combat.drain()
    while True:
        actor, action, target, *_ = game.an_order()
        if actor != target and is_worth_trying(game, using(actor, action, target, turns)):
            break
        game.after(1)
    before = game.state()
    odds = in_every_way(combat, target, lambda twin: twin.use_odds(actor, action, target, turns=turns))
    assert game.state() == before
    expected = brute(combat, target, using(actor, action, target, turns))
    assert answers(odds) | {"kill_within": None} == expected | {"kill_within": None}


@pytest.mark.parametrize("weapon", ["cleaver", "fangs", "war pick"])
@pytest.mark.parametrize("rules", SMALL[:2])
def test_a_second_attack_meets_the_gains_and_the_maximum_that_the_first_left(rules, weapon):
    game = Game(0, rules)
    combat, (target, _, wyrm) = game.combat, game.fighters
    for item in (weapon, "leech ring"):
        combat.equip(wyrm, item)
    combat.add_modifier(wyrm, "fed", damage="{mana + other.rage}")
    combat.add_modifier(target, "wary", save_advantage=1, absorbs=1, max_hp=2, only_if="rage < 3")
    expected = brute(combat, target, lambda twin: twin.attack(wyrm, target), hits=2)
    assert answers(combat.attack_odds(wyrm, target, hits=2)) == expected


@pytest.mark.parametrize("seed", range(0, 10 * len(SHEETS), 7))
def test_remembered_odds_are_never_out_of_date(seed):
    game = Game(seed)
    chance, combat, (brute_, witch, wyrm) = game.chance, game.combat, game.fighters
    questions = [
        lambda: combat.attack_odds(brute_, witch),
        lambda: combat.use_odds(witch, "siphon", brute_),
        lambda: combat.use_odds(wyrm, "breath", witch),
        lambda: combat.odds(wyrm, "{level + other.brawn} fire", source=witch, turns=1),
    ]
    for _ in range(10):
        remembered, memory = [ask() for ask in questions], combat._odds
        combat._odds = OddsMemory()
        assert remembered == [ask() for ask in questions]
        combat._odds, fighter = memory, chance.choice(game.fighters)
        if chance.random() < 0.3:
            game.after(1)
        else:
            own = combat.store.get(fighter, game.sheet or Attributes)
            if own is None:
                combat.store.add(fighter, own := Attributes())
            setattr(own, chance.choice(["level", "strength", "mana"]), chance.randint(1, 4))


def test_odds_follow_a_property_that_reads_something_outside_its_component():
    party = {"experience": 100}

    class Member:
        level = property(lambda self: party["experience"] // 100)

    combat = Combat(bestiary("roguelike"), store=MemoryStore(), attributes=Member)
    hero, rat = combat.store.create(Health(9), Member()), combat.store.create(Health(9))
    assert combat.odds(rat, Weapon("{level} fire"), source=hero).hp_lost == {1: 1}
    party["experience"] = 300
    assert combat.odds(rat, Weapon("{level} fire"), source=hero).hp_lost == {3: 1}


def test_a_better_chance_of_a_critical_is_in_the_odds():
    combat = Game(0, SMALL[1]).combat
    hero, rat = combat.store.create(Health(9), Weapon("{1 + critical * 2} dark")), combat.store.create(Health(30))
    combat.add_modifier(hero, "keen", to_hit=9, critical_chance="{level * 30}")
    combat.add_modifier(rat, "wary", critical_against=-5)
    assert answers(combat.attack_odds(hero, rat)) == brute(combat, rat, lambda twin: twin.attack(hero, rat))
