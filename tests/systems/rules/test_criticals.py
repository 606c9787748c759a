import pytest

from scathe import Afflicted, Armour, Damage, Flammable, KnockedBack, Resistance, Weapon

STATUSES = {
    "fire": {"burnt": 30},
    "cold": {"frostbite": 30},
    "lightning": {"paralysed": 10},
    "earth": {"disoriented": 10},
    "force": {"prone": 10},
    "water": {"drenched": 30},
}
NO_EFFECT = [
    "piercing",
    "corrosive",
    "magic",
    "light",
    "dark",
    "death",
    "life",
    "negative",
    "positive",
    "poison",
    "age",
]


@pytest.mark.parametrize("rules", ["standard", "chained"])
@pytest.mark.parametrize("kind", [*STATUSES, *NO_EFFECT])
def test_a_critical_brings_its_types_status_and_no_more_damage(under, rules, kind):
    fight = under(rules)
    hit = fight.hit(fight.creature(), Damage(2, kind), critical=True)
    assert (fight.statuses(hit.target), fight.injuries(hit.target)) == (STATUSES.get(kind, {}), [])
    assert hit.dealt == fight.dealt(Damage(2, kind))


@pytest.mark.parametrize(("save", "injuries"), [(10, [("left arm", "broken")]), (11, [])])
def test_a_blunt_critical_forces_a_save_against_a_broken_bone(fight, save, injuries):
    hit = fight.roll(save=[save], part=[3] * len(injuries)).hit(fight.creature(), "2 blunt", critical=True)
    assert fight.injuries(hit.target) == injuries


@pytest.mark.parametrize(("critical", "left"), [(False, 5), (True, 3.5)])
def test_worn_armour_takes_a_blunt_critical_as_wear(fight, critical, left):
    knight = fight.wearing("plate", durability=5)
    fight.roll(save=[20] * critical).hit(knight, "15 blunt + 20 dark", critical=critical)
    assert fight.get(knight, Armour).pieces[0].durability == left


@pytest.mark.parametrize("rules", ["standard", "elemental"])
@pytest.mark.parametrize(
    ("face", "prefer", "part"),
    [(3, None, "left arm"), (3, "torso", "torso"), (3, "head", "left arm"), (2, "head", "head")],
)
def test_a_critical_cut_injures_the_part_struck_or_a_connected_one_of_choice(under, rules, face, prefer, part):
    fight = under(rules).roll(part=[face])
    hit = fight.swing(Weapon("2 slashing"), face=20, prefer=prefer)
    assert fight.injuries(hit.target) == [(part, "plain")]


def test_an_aimed_critical_cut_strikes_the_part_named(fight):
    hit = fight.swing(Weapon("2 slashing"), face=20, aim="head")
    assert fight.injuries(hit.target) == [("head", "bleeding"), ("head", "plain")]


def test_a_cut_has_no_critical_effect_in_chained(under):
    fight = under("chained")
    assert fight.injuries(fight.hit(fight.creature(), "2 slashing", critical=True).target) == []


def test_only_a_cut_has_a_critical_effect_in_elemental(under):
    fight = under("elemental")
    for kind in (*STATUSES, "blunt", "acid", "air", "psionic"):
        hit = fight.hit(fight.creature(), Damage(2, kind), critical=True)
        assert [type(event).__name__ for event in fight.drain()] == ["Damaged"]
        assert hit.dealt == 2


@pytest.mark.parametrize(("rating", "statuses"), [(1, {"burning": 30}), (0, {})])
def test_a_fire_critical_sets_a_flammable_object_burning(fight, rating, statuses):
    crate = fight.thing(Flammable(rating), durability=5)
    fight.hit(crate, "1 fire", critical=True)
    assert fight.statuses(crate) == statuses


def test_an_acid_critical_doubles_the_acid(fight):
    assert fight.dealt("3 acid + 3 dark", critical=True) == 9
    assert fight.dealt("3 acid", Resistance(acid=50), critical=True) == 3


def test_an_air_critical_knocks_back_5_feet(fight):
    target, source = fight.creature(), fight.creature()
    fight.hit(target, "2 air", critical=True, source=source)
    assert fight.events(KnockedBack) == [KnockedBack(target, source, 5)]


@pytest.mark.parametrize("critical", [False, True])
def test_water_may_drench_on_every_hit_and_a_critical_does_not_stack_with_that(fight, critical):
    hit = fight.hit(fight.creature(), "2 water inflicts drenched", critical=critical)
    assert (fight.statuses(hit.target), len(fight.events(Afflicted))) == ({"drenched": 30}, 1)


def test_a_type_that_armour_stops_brings_no_critical_effect(fight):
    hit = fight.hit(fight.wearing("chain"), "2 force + 2 cold", critical=True)
    assert fight.statuses(hit.target) == {"frostbite": 30}
