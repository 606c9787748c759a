"""Effects that reach those nearby: auras and death bursts."""

import pytest

from scathe import Abilities, Bestiary, Combat, Health, LoadedDice, MemoryStore, ScatheError, Traits

STATUSES = {
    "volatile": {"triggers": [{"when": "falls", "damage": "7", "to": "everyone", "within": 1}]},
    "aura": {"triggers": [{"when": "turn", "damage": "1d6 fire check 12", "to": "enemies", "within": 2}]},
    "banner": {"triggers": [{"when": "turn", "heal": 2, "to": "friends", "within": 9, "unless": "undead"}]},
}
BESTIARY = Bestiary.load({"statuses": STATUSES}, rules="roguelike")


def row(*fighters, **options):
    """Each stands in the cell of its id. Those with odd ids are on one side, and the rest on the other."""

    def nearby(entity, cells, whom):
        near = [one for one in range(entity - cells, entity + cells + 1) if 1 <= one <= len(fighters)]
        return [one for one in near if whom == "everyone" or (whom == "friends") == (one % 2 == entity % 2)]

    combat = Combat(BESTIARY, store=MemoryStore(), nearby=nearby, **options)
    for components in fighters:
        combat.store.create(*components)
    return combat, lambda: [combat.store.get(one + 1, Health).hp for one in range(len(fighters))]


@pytest.mark.parametrize("count", [3, 1000])
def test_killing_the_first_of_a_row_kills_them_all(count):
    combat, hit_points = row(*([Health(3), Abilities("volatile")] for _ in range(count)))
    assert combat.hit(1, 3).killed and hit_points() == [0] * count


def test_odds_show_the_burst_that_comes_back_and_follow_the_map():
    combat, _ = row([Health(20)], [Health(3), Abilities("volatile")], [Health(20)], [Health(20)])
    assert [combat.odds(2, 3, source=source).source_hp for source in (1, 4)] == [{-7: 1}, {0: 1}]


def test_an_aura_is_one_roll_with_a_save_for_each():
    fighters = [Health(20)], [Health(20), Abilities("aura")], [Health(20)], [Health(20)], [Health(20)]
    combat, hit_points = row(*fighters, dice=LoadedDice(damage=[6], save=[11, 12]))
    combat.advance(turns=1)
    assert hit_points() == [14, 20, 17, 20, 20]


def test_each_recipient_meets_the_conditions_by_itself():
    fighters = [Health(1, 9), Abilities("banner")], [Health(1, 9)], [Health(1, 9)], [Health(1, 9)]
    combat, hit_points = row(*fighters, [Health(1, 9), Traits("undead")])
    combat.advance(turns=3)
    assert hit_points() == [1, 1, 7, 1, 1]


def test_with_no_nearby_the_hit_is_refused_and_changes_nothing():
    combat = Combat(BESTIARY, store=MemoryStore())
    mushroom = combat.store.create(health := Health(3), Abilities("volatile"))
    with pytest.raises(ScatheError, match=r"Combat\(nearby="):
        combat.hit(mushroom, 3)
    assert health.hp == 3
