import pytest

from scathe import Armour, Damage, Defence, Resistance, Ward, Weapon


@pytest.mark.parametrize(
    ("amount", "percent", "dealt"), [(6, -25, 7), (200, 100, 0), (200, 150, 0), (7, 50, 3), (1, 1, 0), (4, -100, 8)]
)
def test_resistance_is_a_percentage_and_a_negative_one_is_a_vulnerability(fight, amount, percent, dealt):
    assert fight.dealt(Damage(amount, "fire"), Resistance(fire=percent)) == dealt


def test_resistance_comes_before_every_other_defence(fight):
    defences = Resistance(slashing=50), Ward(1), Defence(reduction=2), Armour(3)
    hit = fight.hit(fight.creature(*defences), "20 slashing", spell=True)
    moves = [(line.rule, line.after) for line in hit.lines if line.measure == "damage"]
    assert moves == [("roll", 20), ("resistance", 10), ("ward", 9), ("reduction", 7), ("armour", 4)]


def test_of_several_sources_the_strongest_resistance_and_vulnerability_count_rounded_once(fight):
    target = fight.creature(Resistance(dark=25), fight.rules.armour("fur", resistance=Resistance(dark=-20)))
    fight.add_modifier(target, "ring", resistance={"dark": 50})
    fight.add_modifier(target, "curse", resistance={"dark": -50})
    hit = fight.hit(target, "7 dark")
    assert hit.dealt + hit.absorbed == 5  # 7 x 0.5 x 1.5; rounded twice it would be 4


def test_immunity_outweighs_any_vulnerability(fight):
    target = fight.creature(Resistance(dark=300))
    fight.add_modifier(target, "curse", resistance={"dark": -500})
    assert (fight.hit(target, "9 dark").dealt, fight.lost(target)) == (0, 0)


@pytest.mark.parametrize(
    ("resistance", "intense", "dealt"),
    [
        ({"fire": 100}, True, 8),
        ({"intense fire": 100}, False, 0),
        ({"intense fire": 100}, True, 0),
        ({"fire": -50}, True, 12),
        ({"intense fire": -50}, False, 8),
        ({"intense fire": -50}, True, 12),
        ({"fire": 100, "intense fire": 50}, True, 4),
        ({"fire": 25, "intense fire": 50}, False, 4),
    ],
)
def test_resisting_intense_resists_normal_and_weakness_to_normal_is_weakness_to_intense(
    under, resistance, intense, dealt
):
    assert under("classic").dealt(Damage(8, "fire", intense=intense), Resistance(resistance)) == dealt


def test_with_intensity_off_both_entries_count(under):
    fight = under("plain")
    assert fight.dealt("8 intense fire", Resistance(fire=100)) == 0
    assert fight.dealt("8 fire", Resistance(intense_fire=-50)) == 12


@pytest.mark.parametrize(
    ("written", "entry", "dealt"),
    [
        ("lightning", "piercing", 4),
        ("earth", "blunt", 4),
        ("earth as piercing", "piercing", 4),
        ("earth as piercing", "blunt", 8),
        ("force", "blunt", 4),
        ("force as force", "blunt", 8),
        ("water", "blunt", 4),
        ("water as piercing", "piercing", 4),
        ("water as slashing", "slashing", 4),
        ("air", "slashing", 8),
        ("air as slashing", "slashing", 4),
        ("corrosive", "acid", 8),  # and doubled
        ("acid", "corrosive", 8),
        ("piercing", "lightning", 8),
        ("air as earth", "blunt", 8),
    ],
)
def test_a_target_with_no_entry_for_a_type_uses_its_entry_for_the_type_it_counts_as(fight, written, entry, dealt):
    assert fight.dealt(f"8 {written}", Resistance({entry: 50})) == dealt


@pytest.mark.parametrize(("own", "dealt"), [(0, 8), (25, 6)])
def test_an_entry_of_its_own_outranks_the_one_it_counts_as(fight, own, dealt):
    assert fight.dealt("8 earth", Resistance(earth=own, blunt=100)) == dealt


def test_counting_as_a_type_touches_resistance_and_called_shots_only(fight):
    assert fight.dealt("4 earth", Armour(4)) == 0
    assert fight.injuries(fight.swing(Weapon("4 air as slashing"), aim="head").target) == [("head", "bleeding")]
    assert fight.injuries(fight.swing(Weapon("4 lightning"), aim="torso").target) == [("torso", "bleeding")]


def test_a_ward_takes_its_level_off_the_next_spell_and_is_spent(fight):
    target = fight.creature()
    assert fight.ward(target, 1)
    assert [fight.swing(Weapon.spell(4, "fire"), at=target).dealt for _ in range(2)] == [3, 4]
    assert fight.get(target, Ward) is None


def test_a_ward_is_spent_whole_on_any_damaging_spell(fight):
    target = fight.creature(Ward(9))
    assert [fight.hit(target, "2 dark", spell=True).dealt for _ in range(2)] == [0, 2]


@pytest.mark.parametrize(("damage", "spell"), [("4 fire", False), ("4 life", True), ("0 magic inflicts prone", True)])
def test_a_ward_ignores_what_is_no_damaging_spell(fight, damage, spell):
    target = fight.creature(Ward(2))
    fight.hit(target, damage, spell=spell)
    assert fight.get(target, Ward) == Ward(2)


def test_a_weaker_ward_does_not_replace_a_stronger(fight):
    target = fight.creature(Ward(3))
    assert (bool(fight.ward(target, 2)), fight.get(target, Ward).level) == (False, 3)
    assert (bool(fight.ward(target, 4)), fight.get(target, Ward).level) == (True, 4)


def test_natural_reduction_comes_off_every_physical_hit_and_never_below_0(fight):
    target = fight.creature(Defence(reduction=3))
    hits = "5 slashing", "5 slashing", "2 slashing", "5 blunt", "5 cold"
    assert [fight.hit(target, damage).dealt for damage in hits] == [2, 2, 0, 2, 5]
