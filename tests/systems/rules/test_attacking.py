import esper
import pytest

from scathe import (
    Attack,
    Chilled,
    Damage,
    Dead,
    Defence,
    Effect,
    Fizzled,
    Missed,
    Parried,
    Resistance,
    ScatheError,
    Skills,
    Traits,
    Weapon,
)

SWORD = Weapon("5 slashing", name="sword")


@pytest.mark.parametrize(("face", "event"), [(7, Missed), (8, Parried), (12, Parried), (13, None), (19, None)])
def test_below_dodge_is_a_miss_from_there_up_a_parry_and_a_tie_hits(fight, face, event):
    hit = fight.swing(Weapon("5 slashing", 2), face=face, at=fight.creature(Defence(10, 5)))
    assert (hit.landed, hit.dealt) == (event is None, 0 if event else 5)
    assert [type(one) for one in fight.events(Missed | Parried)] == [event] * bool(event)


def test_dodge_is_10_by_default(fight):
    assert [fight.swing(SWORD, face=face).dealt for face in (9, 10)] == [0, 5]


def test_a_natural_1_misses_and_a_natural_20_hits(under):
    fight = under("plain")
    assert not fight.swing(Weapon("5 slashing", 50), face=1).landed
    assert fight.events(Missed)
    assert fight.swing(SWORD, face=20, at=fight.creature(Defence(50, 50))).dealt == 5


def test_a_miss_rolls_no_damage(fight):
    assert fight.swing(Weapon("1d8 slashing"), face=2).dealt == 0


@pytest.mark.parametrize("state", ["paralysed", "asleep", "frozen"])
def test_one_who_cannot_act_cannot_attack_and_has_no_dodge_or_guard(fight, state):
    victim = fight.creature(Defence(18, 9), SWORD)
    assert fight.hit(victim, "50 cold") if state == "frozen" else fight.afflict(victim, state)
    refused = fight.attack(victim, fight.creature())
    assert (bool(refused), refused.reason) == (False, f"the attacker is {state}")
    assert len(fight.events(Fizzled)) == 1
    assert fight.swing(SWORD, face=2, at=victim).dealt == 5


@pytest.mark.parametrize("traits", [(), ("hero",)])
def test_the_dead_and_the_dying_cannot_attack(fight, traits):
    fallen = fight.creature(SWORD, Traits(*traits), hp=1)
    fight.hit(fallen, "1 dark")
    assert not fight.attack(fallen, fight.creature())


def test_all_attack_rolls_come_first_so_two_fighters_can_kill_each_other(fight):
    first, second = fight.creature(SWORD, hp=5), fight.creature(SWORD, hp=5)
    esper.add_component(second, Attack(first))
    esper.add_component(first, Attack(second))
    fight.roll(attack=[10, 10]).install(clock="turn")
    esper.process()
    assert fight.get(first, Dead) and fight.get(second, Dead)


def test_attacks_are_rolled_in_order_of_entity_id(fight):
    first, second = fight.creature(SWORD), fight.creature(SWORD)
    esper.add_component(second, Attack(first))
    esper.add_component(first, Attack(second))
    fight.roll(attack=[15, 2]).process()
    assert (fight.lost(first), fight.lost(second)) == (0, 5)


def test_a_natural_20_is_critical_and_adds_no_damage(fight):
    hits = [fight.swing(Weapon("5 piercing", 10), face=face) for face in (19, 20)]
    assert [(hit.critical, hit.dealt) for hit in hits] == [(False, 5), (True, 5)]


def test_each_type_that_deals_damage_brings_its_critical_effect(fight):
    target = fight.creature(Resistance(earth=100))
    fight.swing(Weapon("2 fire + 2 cold + 2 earth"), face=20, at=target)
    assert set(fight.statuses(target)) == {"burnt", "frostbite"}


def test_a_weapon_can_list_critical_effects_of_its_own(fight):
    pike = Weapon("5 piercing", criticals=[Effect(status="prone"), Effect(doubles=True)])
    target = fight.creature()
    assert (fight.swing(pike, face=19, at=target).dealt, fight.statuses(target)) == (5, {})
    assert (fight.swing(pike, face=20, at=target).dealt, fight.statuses(target)) == (10, {"prone": 10})


@pytest.mark.parametrize(
    ("damage", "lands"),
    [("1 fire", True), ("1 cold", True), ("1 corrosive", True), ("1 magic", True), ("1 fire + 1 cold", True)]
    + [("1 fire + 1 slashing", False), ("2 fire/blunt", False), ("1 lightning", False), ("1 acid", False)],
)
def test_an_attack_made_only_of_fire_cold_corrosive_or_magic_is_rolled_against_dodge_alone(fight, damage, lands):
    assert fight.swing(Weapon(damage), face=10, at=fight.creature(Defence(10, 5))).landed == lands


def test_a_spell_cannot_miss_but_still_rolls_for_a_critical(fight):
    bolt = Weapon.spell(2, "dark")
    hits = [fight.swing(bolt, face=face, at=fight.creature(Defence(30))) for face in (1, 20)]
    assert [(hit.dealt, hit.critical) for hit in hits] == [(2, False), (2, True)]


def test_a_spell_rolls_nothing_where_criticals_are_off(under):
    assert under("larp").swing(Weapon.spell(2, "fire"), face=None).dealt == 2


def test_a_called_shot_is_at_minus_4(fight):
    assert [fight.swing(Weapon("5 dark"), face=face, aim="head").landed for face in (13, 14)] == [False, True]


@pytest.mark.parametrize("kind", ["piercing", "slashing", "piercing/slashing"])
def test_a_called_shot_that_cuts_or_pierces_leaves_a_bleeding_injury_there(fight, kind):
    hit = fight.swing(Weapon(f"4 {kind}"), aim="Left Arm")
    assert fight.injuries(hit.target) == [("left arm", "bleeding")]


def test_a_called_shot_that_deals_nothing_leaves_no_injury(fight):
    hit = fight.swing(SWORD, aim="head", at=fight.wearing("plate"))
    assert (hit.absorbed, fight.injuries(hit.target)) == (5, [])


@pytest.mark.parametrize(("save", "injuries"), [(10, [("right leg", "broken")]), (11, [])])
def test_a_blunt_called_shot_forces_a_save_against_a_broken_bone(fight, save, injuries):
    hit = fight.roll(save=[save]).swing(Weapon("4 blunt"), aim="right leg")
    assert fight.injuries(hit.target) == injuries


def test_a_called_shot_leaves_a_plain_injury_where_nothing_bleeds(under):
    fight = under("standard", rules={"bleeding": False})
    assert fight.injuries(fight.swing(SWORD, aim="head").target) == [("head", "plain")]


@pytest.mark.parametrize(
    ("kind", "die", "dealt"),
    [("melee", 5, 8), ("thrown", 4, 7), ("bow", 4, 7), ("crossbow", 6, 6), ("gun", 6, 6), ("spell", 6, 6)],
)
def test_might_adds_to_melee_and_to_missiles_driven_by_muscle(fight, kind, die, dealt):
    assert fight.roll(damage=[die]).swing(Weapon("1d8 slashing", kind=kind), Skills(might=3)).dealt == dealt


def test_might_is_times_the_weapons_might_factor_rounded_down(fight):
    assert fight.swing(Weapon("5 slashing", might_percent=150), Skills(might=3)).dealt == 9


def test_untrained_bare_hands_deal_might_alone(fight):
    hit = fight.swing(None, Skills(might=3))
    assert (hit.dealt, hit.types) == (3, ("blunt",))


def test_a_martial_mastery_gives_its_own_dice_plus_a_skill_bonus(fight):
    monk = Skills(might=1, mastery="1d6 blunt", mastery_bonus=2)
    assert fight.roll(damage=[4]).swing(None, monk).dealt == 7


def test_bare_hands_deal_1_where_might_is_off(under):
    assert under("plain").swing(None, Skills(might=3, mastery="1d6 blunt")).dealt == 1


def test_training_with_the_weapon_adds_its_bonus_to_damage(fight):
    skills = Skills(might=1, proficiency={"sword": 2, "axe": 9})
    assert fight.roll(damage=[4]).swing(Weapon("1d8 slashing", name="Sword", enhancement=1), skills).dealt == 8


@pytest.mark.parametrize(
    ("weapon", "ring", "bonus"),
    [
        ({"kind": "bow", "enhancement": 1, "ammunition": 2}, 0, 3),
        ({"kind": "bow", "enhancement": 1, "ammunition": 2}, 2, 4),
        ({"enhancement": 1}, 2, 2),
        ({"enhancement": 3}, 2, 3),
    ],
)
def test_only_the_highest_enhancement_counts_and_ammunition_adds_to_it(fight, weapon, ring, bonus):
    weapon, skills = Weapon("5 piercing", **weapon), Skills(enhancement=ring)
    assert fight.swing(weapon, skills, face=10 - bonus).dealt == 5 + bonus
    assert not fight.swing(weapon, skills, face=9 - bonus).landed


@pytest.mark.parametrize(
    ("stability", "face", "falls"), [(None, 5, False), (None, 6, True), (8, 7, False), (8, 8, True)]
)
def test_a_knockdown_die_at_or_above_stability_knocks_prone(fight, stability, face, falls):
    target = fight.creature(Defence(stability=stability))
    fight.roll(knockdown=[face]).swing(Weapon("3 blunt", knockdown=8), at=target)
    assert fight.statuses(target) == ({"prone": 10} if falls else {})


@pytest.mark.parametrize(("length", "both", "dealt"), [(43, True, 1), (44, False, 1), (44, True, 2)])
def test_a_weapon_with_no_damage_deals_1_slashing_or_2_if_long_and_in_both_hands(fight, length, both, dealt):
    hit = fight.swing(Weapon(length=length, two_handed=both))
    assert (hit.dealt, hit.types) == (dealt, ("slashing",))


def test_in_larp_any_weapon_deals_its_own_first_type_by_its_size(under):
    hit = under("larp").swing(Weapon("3d8 blunt/slashing + 1d6 fire", length=50, two_handed=True))
    assert (hit.dealt, hit.types) == (2, ("blunt",))


@pytest.mark.parametrize(("call", "dealt"), [("double", 2), ("Triple", 3)])
def test_calls_name_the_amount(fight, call, dealt):
    assert fight.swing(Weapon(call=call)).dealt == dealt
    assert fight.swing(Weapon(length=60, two_handed=True), mode=call).dealt == dealt


def test_a_weapon_with_no_damage_is_an_error_where_size_does_not_count(under):
    with pytest.raises(ScatheError, match="lists no damage"):
        under("classic").swing(Weapon(), face=None)


def test_a_weapon_offers_several_modes_one_for_each_attack(fight):
    sword = Weapon(modes={"cut": "5 slashing", "stab": "3 piercing"})
    hits = [fight.swing(sword, mode=mode) for mode in (None, "cut", "STAB")]
    assert [(hit.dealt, *hit.types) for hit in hits] == [(5, "slashing"), (5, "slashing"), (3, "piercing")]
    with pytest.raises(ScatheError, match="did you mean 'stab'"):
        fight.swing(sword, face=None, mode="stub")


def test_one_mode_can_have_two_types(fight):
    halberd = Weapon(modes={"chop": Damage(6, ("blunt", "slashing"))})
    assert fight.swing(halberd, at=fight.creature(Resistance(blunt=100))).dealt == 3


def test_an_attack_costs_4_action_points_and_a_piercing_mode_1_less(fight):
    sword = Weapon(modes={"cut": "5 slashing", "stab": "3 piercing"})
    assert [fight.cost(sword, "cut"), fight.cost(sword, "stab"), fight.cost(None)] == [4, 3, 4]


def test_a_turn_gives_4_action_points_times_speed(fight):
    assert [fight.action_points(fight.creature(*held)) for held in ([], [Chilled(2)])] == [4, 3.2]


def test_a_level_2_fireball_on_4_hit_points_leaves_2(fight):
    hit = fight.swing(Weapon.spell(2, "fire"), at=fight.creature(hp=4))
    assert (fight.hp(hit.target), hit.types) == (2, ("fire",))


@pytest.mark.parametrize(("rules", "face", "dealt"), [("standard", 15, 7), ("larp", None, 2)])
def test_a_spell_deals_its_listed_damage_but_in_larp_its_level(under, rules, face, dealt):
    hit = under(rules).swing(Weapon.spell(2, "fire", Damage(7, "cold")), face=face)
    assert (hit.dealt, hit.types) == (dealt, ("cold",))


@pytest.mark.parametrize(
    ("weapon", "sentence"),
    [
        (Weapon("1d8 blunt"), "#1 hits #2 for 1 blunt."),
        (Weapon("1d8 blunt", call="triple"), "#1 calls triple, and hits #2 for 3 blunt."),
        (Weapon(length=50, two_handed=True), "#1 calls double, and hits #2 for 2 slashing."),
    ],
)
def test_the_log_says_the_call(under, weapon, sentence):
    fight = under("larp")
    fight.swing(weapon)
    assert [event.text() for event in fight.drain()] == [sentence]


def test_an_attack_may_decline_its_knockdown_roll(fight):
    hit = fight.swing(Weapon("1 blunt", knockdown=6), knockdown=False)
    assert (hit.dealt, fight.statuses(hit.target)) == (1, {})


def test_a_negative_guard_counts_as_0(fight):
    fight.add_modifier(target := fight.creature(Defence(10, 1)), "disarmed", guard=-5)
    assert [fight.swing(Weapon("1 blunt"), face=face, at=target).landed for face in (9, 10)] == [False, True]
