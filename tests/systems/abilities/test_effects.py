"""Effects on weapons, spells and types, and by themselves."""

from fractions import Fraction

import pytest

from scathe import Abilities, Armour, Damaged, Defence, Died, Effect, Resistance, ScatheError, Traits, Weapon


def sword(*effects, damage="5 slashing", **options):
    return Weapon(damage, name="sword", effects=effects, **options)


def test_a_status_comes_with_its_own_time_and_stacks(fight):
    hit = fight.swing(sword(Effect(status="venom", turns=5, stacks=2), Effect(status="prone", seconds=2.5)))
    assert fight.statuses(hit.target) == {"venom": 50, "prone": 2.5} and fight.stacks(hit.target, "venom") == 2


def test_further_damage_meets_every_defence_and_names_its_weapon(fight):
    hit = fight.swing(sword(Effect(damage="8 fire")), at=fight.creature(Armour(6), Resistance(fire=50), hp=20))
    assert fight.lost(hit.target) == 0  # it dealt nothing, so its effects did not happen
    hit = fight.swing(sword(Effect(damage="8 fire")), at=fight.creature(Armour(2), Resistance(fire=50), hp=20))
    further = fight.events(Damaged)[-1]
    assert (fight.lost(hit.target), further.dealt, further.source, further.cause) == (7, 4, hit.source, "sword")


def test_a_kill_by_an_effect_is_the_hits_kill(fight):
    weapon, target = sword(Effect(damage=9)), fight.creature(hp=6)
    assert fight.attack_odds(fight.creature(weapon), target).kill == Fraction(11, 20)
    hit = fight.swing(weapon, at=target)
    assert hit.killed and [event.source for event in fight.events(Died)] == [hit.source]


def test_effects_need_the_attack_to_land(fight):
    assert fight.statuses(fight.swing(sword(Effect(status="prone")), face=2).target) == {}


@pytest.mark.parametrize("rules", ["plain", "larp"])
@pytest.mark.parametrize("weapon", [Weapon(), Weapon.spell(3, "fire")])
def test_with_effects_and_no_damage_it_deals_nothing(under, rules, weapon):
    fight, weapon.effects = under(rules), (Effect(status="confused"),)
    hit = fight.swing(weapon, face=None if (rules, weapon.kind) == ("larp", "spell") else 15)
    assert (hit.dealt, list(fight.statuses(hit.target))) == (0, ["confused"])


@pytest.mark.parametrize("aims_at", ["friend", "self"])
def test_a_friendly_spell_needs_no_roll(fight, aims_at):
    caster = fight.creature(hp=5, of=20)
    spell = Weapon.spell(1, effects=[Effect(heal="1d4+1"), Effect(cure="confused")], aims_at=aims_at)
    fight.afflict(caster, "confused")
    assert fight.roll(damage=[3]).attack(caster, caster, weapon=spell).healed == 4
    assert (fight.hp(caster), fight.statuses(caster)) == (9, {})


def test_an_effect_can_go_to_its_owner(fight):
    attacker = fight.creature(hp=5, of=20)
    weapon = sword(
        Effect(heal="100%", types="cold", to="self"), Effect(status="confused", to="self"), damage="5 cut + 3 cold"
    )
    hit = fight.roll(attack=[15]).attack(attacker, fight.creature(), weapon=weapon)
    assert (fight.hp(attacker), list(fight.statuses(attacker)), fight.statuses(hit.target)) == (8, ["confused"], {})


def test_healing_works_on_the_unliving_and_not_on_the_fallen(under):
    fight = under("standard")
    skeleton, hero = fight.creature(Traits("undead"), hp=1, of=3), fight.creature(Traits("hero"), hp=1, of=3)
    fight.hit(hero, 1)
    for one in (skeleton, hero):
        fight.apply(one, Effect(heal=5))
    assert (fight.hp(skeleton), fight.hp(hero)) == (3, 0)


@pytest.mark.parametrize(("face", "happens"), [(30, True), (31, False)])
def test_a_chance_is_a_d100_at_or_below(fight, face, happens):
    hit = fight.roll(chance=[face]).swing(sword(Effect(status="prone", chance=30)))
    assert bool(fight.statuses(hit.target)) == happens


@pytest.mark.parametrize(
    ("options", "needs"), [({"save": True}, 10), ({"save": 15}, 14), ({"save": 15, "save_with": "con"}, 11)]
)
def test_passing_the_save_avoids_it(fight, options, needs):
    for face in (needs - 1, needs):
        target = fight.creature(Defence(save=1, saves={"con": 4}))
        fight.roll(save=[face]).swing(sword(Effect(status="prone", **options)), at=target)
        assert bool(fight.statuses(target)) == (face < needs)


@pytest.mark.parametrize(
    ("only_if", "happens"),
    [
        ({"types": ["fire", "cut"]}, True),
        ({"types": "fire"}, False),
        ({"melee": True}, True),
        ({"below": 51}, True),
        ({"below": 50}, False),
        ({"has": ["confused", "orc"]}, True),
        ({"has": "confused"}, False),
        ({"unless": "orc"}, False),
        ({"unless": "confused"}, True),
    ],
)
def test_conditions(fight, only_if, happens):
    hit = fight.swing(sword(Effect(status="prone", **only_if)), at=fight.creature(Traits("orc"), hp=10))
    assert bool(fight.statuses(hit.target)) == happens


def test_a_types_effect_that_deals_its_own_type_does_so_once(under):
    fight = under("plain", types={"magic": {"effects": [{"damage": "1 magic"}]}})
    assert fight.lost(fight.hit(fight.creature(), "5 magic").target) == 6


def test_odds_name_the_statuses_that_are_new_or_have_more_stacks(fight):
    attacker = fight.creature(sword(Effect(status="venom", chance=50), Effect(status="confused")))
    fight.afflict(target := fight.creature(), "confused")
    fight.afflict(target, "venom")
    odds = fight.attack_odds(attacker, target)
    assert odds.statuses == {"venom": Fraction(11, 40)} and "venom" in str(odds)


def test_an_unknown_status_is_refused_before_anything_changes(fight):
    with pytest.raises(ScatheError, match="unknown status 'vennom'; did you mean 'venom'"):
        fight.attack(fight.creature(), target := fight.creature(), weapon=sword(Effect(status="vennom")))
    assert (fight.lost(target), fight.drain()) == (0, [])


def test_a_step_can_heal_force_a_miss_and_give_advantage(fight):
    attacker, target = fight.creature(Weapon(4), hp=1, of=3), fight.creature(Defence(11))
    fight.steps.insert("drink", lambda hit: hit.heal(hit.hp_lost, hit.source), after="hit_points")
    fight.steps.insert("flank", lambda hit: hit.bonus("flanking", advantage=1), before="to_hit")
    assert fight.attack_odds(attacker, target).source_hp == {0: Fraction(1, 4), 2: Fraction(3, 4)}
    fight.roll(attack=[1, 11]).attack(attacker, target)
    assert (fight.hp(attacker), [event.amount for event in fight.drain() if type(event).__name__ == "Healed"]) == (
        3,
        [2],
    )
    fight.steps.insert("blink", lambda hit: hit.miss(), before="to_hit")
    assert not fight.attack(attacker, target).landed


def test_an_effect_that_is_listed_twice_happens_twice(fight):
    dart, venom = Effect(damage="3 magic"), Effect(status="venom")
    hit = fight.swing(sword(dart, dart, venom, venom))
    assert (fight.lost(hit.target), fight.stacks(hit.target, "venom")) == (11, 2)


def test_no_life_is_stolen_from_oneself_or_from_an_object(fight):
    leech = Weapon("10 dark + 10 blunt", effects=[Effect(heal="50%", to="self")])
    thief, crate = fight.creature(Abilities("vampiric"), hp=50, of=99), fight.creature(Traits("object"))
    fight.blast([thief, crate], leech, source=thief)
    fight.roll(attack=[15]).attack(thief, crate)
    assert fight.hp(thief) == 30
    fight.blast([fight.creature()], leech, source=thief)
    assert fight.hp(thief) == 40


@pytest.mark.parametrize(("traits", "lost"), [(["silver"], 9), ([], 0)])
def test_an_effects_damage_has_its_weapons_traits(having, traits, lost):
    fight = having(lycanthrope={"resistance": {"physical": 100}, "bypassed_by": "silver"})
    wolf = fight.creature(Abilities("lycanthrope"))
    fight.swing(Weapon("1 dark + 5 slashing", traits=traits, effects=[Effect(damage="4 piercing")]), at=wolf)
    assert fight.lost(wolf) == 1 + lost
