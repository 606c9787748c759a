"""The conditions of the rulebook `d20`."""

from fractions import Fraction

import pytest

from scathe import Defence, Weapon
from tests.systems.rules.stage import Stage

# Each deals 1, or 2 on a critical.
SWORD, BOW = Weapon("1d1 slashing", to_hit=4), Weapon("1d1 piercing", to_hit=4, kind="bow")
# At +4 against 18, seven faces hit.
USUAL, BETTER, WORSE = Fraction(7, 20), Fraction(231, 400), Fraction(49, 400)


@pytest.fixture
def fight(scathe_world):
    return Stage("d20")


def odds(fight, weapon, *, attacker=None, target=None):
    fighters = fight.creature(), fight.creature(Defence(dodge=18))
    for fighter, status in zip(fighters, (attacker, target), strict=True):
        assert status is None or fight.afflict(fighter, status)
    return fight.attack_odds(*fighters, weapon=weapon)


@pytest.mark.parametrize("status", ["paralysed", "paralyzed", "asleep"])
def test_every_melee_attack_that_lands_on_the_paralysed_is_a_critical(fight, status):
    near, far = odds(fight, SWORD, target=status), odds(fight, BOW, target=status)
    assert (near.hit, near.hp_lost[2]) == (BETTER, BETTER)
    assert (far.hit, far.hp_lost[2]) == (BETTER, Fraction(39, 400))


@pytest.mark.parametrize(
    ("status", "its_own", "in_melee", "from_afar", "moves"),
    [
        ("blinded", WORSE, BETTER, BETTER, True),
        ("frightened", WORSE, USUAL, USUAL, True),
        ("grappled", USUAL, USUAL, USUAL, False),
        ("poisoned", WORSE, USUAL, USUAL, True),
        ("prone", WORSE, BETTER, WORSE, True),
        ("restrained", WORSE, BETTER, BETTER, False),
        ("stunned", 0, BETTER, BETTER, False),
    ],
)
def test_what_each_condition_does(fight, status, its_own, in_melee, from_afar, moves):
    assert odds(fight, SWORD, attacker=status).hit == its_own
    assert [odds(fight, weapon, target=status).hit for weapon in (SWORD, BOW)] == [in_melee, from_afar]
    fight.afflict(holder := fight.creature(), status)
    assert fight.can_move(holder) == moves
    fight.advance(turns=1)
    assert fight.lost(holder) == 0
    assert next(event.text(you=holder) for event in fight.drain() if event.target == holder) in (
        f"You are {status}.",
        "You are knocked prone.",
    )


def test_a_grapple_lasts_until_the_grappler_falls(fight):
    fight.afflict(prey := fight.creature(), "grappled", source=(grappler := fight.creature(hp=5)))
    fight.advance(turns=50)
    assert not fight.can_move(prey)
    fight.hit(grappler, 5)
    assert fight.can_move(prey)


def test_a_poison_with_its_own_damage_still_ticks(scathe_world):
    fight = Stage("d20", rules={"poison": True})
    fight.hit(victim := fight.creature(), "2 poison for 3 turns")
    fight.advance(turns=5)
    assert fight.lost(victim) == 6
