"""Games keep maps and stats in NumPy arrays. Its numbers are taken, and never handed back."""

import esper
import pytest

from scathe import Attack, Combat, Damage, Health, Weapon
from tests.systems.host import STATS, Stats, hp

np = pytest.importorskip("numpy")
pytestmark = pytest.mark.usefixtures("scathe_world")


@pytest.mark.parametrize(
    "act",
    [
        lambda combat, one, other: combat.hit(other, "30 cold", source=one),
        lambda combat, one, other: combat.hit(other, Damage(3, "fire", source=one)),
        lambda combat, one, other: combat.attack(one, other),
        lambda combat, one, other: combat.fall(other, 10, source=one),
        lambda combat, one, other: combat.afflict(other, "burning", source=one),
        lambda combat, one, other: combat.wear(other, "fur", source=one),
        lambda combat, one, other: combat.queue(other, "3 fire", source=one),
        lambda combat, one, other: esper.add_component(int(one), Attack(other)),
    ],
)
def test_ids_come_out_as_plain_numbers(combat, act):
    ids = np.array([esper.create_entity(Health(99), Weapon("1d6 blunt")) for _ in range(2)])
    act(combat, *ids)
    combat.save()
    combat.advance()
    events = combat.drain()
    assert {(type(event.target), type(event.source)) for event in events} == {(int, int)}


def test_neighbours_and_the_seed_may_come_from_an_array():
    ids = np.array([esper.create_entity(Health(9)) for _ in range(3)])
    combat = Combat(seed=np.int64(3), touching=lambda entity: ids)
    combat.hit(ids[0], "6 lightning")
    assert ([hp(entity) for entity in ids], combat.load(combat.save()), combat.seed) == ([7] * 3, {1: 4, 2: 5, 3: 6}, 3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.float32])
def test_small_hit_points_do_not_overflow(kind):
    combat = Combat(health=STATS)
    orc = esper.create_entity(Stats(kind(200), kind(250)))
    assert combat.heal(orc, np.int64(100)).healed == 50
    assert type(hp(orc, Stats)) is type(kind(0).item())
    assert combat.hit(orc, "300 dark").hp_lost == 250


def test_hit_points_set_from_an_array_are_saved(combat):
    orc = esper.create_entity(health := Health(9))
    health.hp -= np.int64(2)
    assert hp(combat.load(combat.save())[orc]) == 7
