"""The moments that a trigger can wait for, charges, and the effects `use` and `then`."""

import pickle
from fractions import Fraction

import esper
import pytest

from scathe import Abilities, Attack, Attributes, Died, Effect, ScatheError, Weapon

LAST_STAND = {"charges": 1, "triggers": [{"when": "would_fall", "heal": 1}]}


def when(moment, **effect):
    return {"triggers": [{"when": moment, **effect}]}


def attack(fight, attacker, target, in_a_tick):
    if in_a_tick:
        esper.add_component(attacker, Attack(target))
        fight.process(clock="manual")
    else:
        fight.attack(attacker, target)


both_ways = pytest.mark.parametrize("in_a_tick", [False, True])


@both_ways
def test_misses_and_dodges(dungeon, in_a_tick):
    statuses = {"grazing": when("misses", damage="1", to="other"), "slippery": when("dodges", damage="2", to="other")}
    fight = dungeon("d20", statuses=statuses)
    you, eel = fight.character(Weapon("9"), Abilities("grazing")), fight.character(Abilities("slippery"))
    attack(fight.roll(attack=[2]), you, eel, in_a_tick)
    assert (fight.lost(you), fight.lost(eel)) == (2, 1)
    attack(fight.roll(attack=[15]), you, eel, in_a_tick)
    assert (fight.lost(you), fight.lost(eel)) == (2, 10)


def test_damages_comes_with_ticks_too(dungeon):
    fight = dungeon(statuses={"leech": when("damages", heal="{dealt}")})
    you, orc = fight.character(Abilities("leech"), hp=1, of=30, level=2), fight.character()
    fight.afflict(orc, "envenomed", source=you)
    fight.advance(turns=10)
    assert fight.hp(you) == 7
    fight.hit(orc, 3, source=you)
    fight.hit(you, 1, source=you)
    assert fight.hp(you) == 9


@both_ways
def test_a_last_stand_with_one_charge(dungeon, in_a_tick):
    fight = dungeon(statuses={"last stand": LAST_STAND})
    you, orc = fight.character(Weapon("9")), fight.character(Abilities("last stand"), hp=5)
    assert fight.attack_odds(you, orc, hits=2).kill_within == (0, 1)
    attack(fight, you, orc, in_a_tick)
    assert (fight.hp(orc), fight.events(Died)) == (1, [])
    attack(fight, you, orc, in_a_tick)
    assert (fight.hp(orc), len(fight.events(Died))) == (0, 1)


def test_a_status_ends_with_its_last_charge_and_an_item_stops_until_a_rest(dungeon):
    fight = dungeon(statuses={"death ward": LAST_STAND}, items={"ankh": {"slot": "neck", "reduction": 1} | LAST_STAND})
    you = fight.character(hp=5)
    fight.afflict(you, "death ward")
    fight.equip(you, ankh := fight.bestiary.item("ankh"))
    assert [fight.hit(you, 9).dealt for _ in range(2)] == [8, 8] and fight.statuses(you) == {}
    assert fight.unequip(you, ankh) and fight.equip(you, ankh) and fight.odds(you, 9).kill == 1
    fight.rest(you)
    assert not fight.hit(you, 9).killed
    assert fight.hit(you, 9).dealt == 9 and fight.hp(you) == 0


def test_a_last_stand_can_give_a_status_and_one_that_does_not_heal_saves_no_one(dungeon):
    statuses = {
        "defiant": when("would_fall", heal=3, status="enraged"),
        "spiteful": when("would_fall", damage="2", to="other"),
    }
    fight = dungeon(statuses=statuses)
    you, orc, imp = fight.character(), fight.character(Abilities("defiant")), fight.character(Abilities("spiteful"))
    assert not fight.hit(orc, 99, source=you).killed and (fight.hp(orc), list(fight.statuses(orc))) == (3, ["enraged"])
    assert fight.hit(imp, 99, source=you).killed and fight.lost(you) == 2


def test_a_trigger_with_no_effect_spends_a_charge(dungeon):
    marked = {"reduction": 3, "charges": 2, "triggers": [{"when": "struck"}]}
    fight = dungeon(statuses={"guarded": marked})
    you, orc = fight.character(Weapon("5")), fight.character()
    fight.afflict(orc, "guarded")
    assert [fight.attack(you, orc).dealt for _ in range(3)] == [2, 2, 5]


def test_starts_and_ends_with_the_giver_as_the_other(dungeon):
    triggers = [{"when": "starts", "heal": 2, "to": "other"}, {"when": "ends", "damage": "{giver.level}"}]
    fight = dungeon(statuses={"bomb": {"turns": 2, "triggers": triggers}})
    you, orc = fight.character(hp=1, of=30, level=30), fight.character()
    fight.afflict(orc, "bomb", source=you)
    fight.afflict(orc, "bomb", source=you)
    assert (fight.hp(you), fight.hp(orc)) == (3, 30)
    fight.advance(turns=2)
    assert [event.source for event in fight.events(Died)] == [you]


def test_a_cure_is_an_end_and_a_fall_is_not(dungeon):
    fight = dungeon(statuses={"hex": when("ends", damage="4", to="other")})
    you, orc = fight.character(), fight.character()
    for end in (lambda: fight.cure(orc, "hex"), lambda: fight.hit(orc, 99)):
        fight.afflict(orc, "hex", source=you)
        end()
    assert fight.lost(you) == 4


def test_statuses_that_start_and_end_each_other_come_to_rest(dungeon):
    statuses = {"flip": when("starts", status="flop", cure="flip"), "flop": when("starts", status="flip", cure="flop")}
    fight = dungeon(statuses=statuses)
    fight.afflict(you := fight.character(), "flip")
    assert list(fight.statuses(you)) == ["flip"]


def test_a_shield_that_bursts_is_in_the_odds(dungeon):
    fight = dungeon(statuses={"ice shell": {"absorbs": 3} | when("ends", damage="2 cold")})
    fight.afflict(orc := fight.character(), "ice shell")
    assert fight.odds(orc, "1d4").hp_lost == {0: Fraction(1, 2), 2: Fraction(1, 4), 3: Fraction(1, 4)}


def test_uses_comes_once_an_action_is_paid_for(dungeon):
    focus = {"damage_percent": 100, "charges": 1} | when("uses", only_if="spell", gain={"mana": 1})
    fight = dungeon(statuses={"focus": focus})
    you, orc = fight.character(knows=["firebolt", "cleaver"], mana=6, max_mana=6), fight.character()
    fight.afflict(you, "focus")
    fight.roll(damage=[1]).use(you, "cleaver", orc)
    assert fight.roll(damage=[3]).use(you, "firebolt", orc).hits[0].dealt == 6
    assert (fight.attribute(you, "mana"), fight.statuses(you)) == (4, {})


@both_ways
def test_two_who_riposte_each_do_so_once(dungeon, in_a_tick):
    fight = dungeon(statuses={"riposte": when("struck", use="attack")})
    you, orc = (fight.character(Weapon(damage), Abilities("riposte")) for damage in ("5", "3"))
    odds = fight.attack_odds(you, orc)
    attack(fight, you, orc, in_a_tick)
    assert (fight.lost(orc), fight.lost(you)) == (10, 3)
    assert (odds.hp_lost, odds.source_hp) == ({10: 1}, {-3: 1})


def test_a_spell_on_a_hit_pays_its_cost_and_one_that_cannot_be_paid_spends_no_charge(dungeon):
    fight = dungeon(items={"rune": {"slot": "neck", "charges": 1} | when("hits", use="firebolt")})
    you, orc = fight.character(Weapon("1"), mana=2), fight.character()
    fight.equip(you, "rune")
    assert "firebolt cannot be used: firebolt costs 3 mana" in fight.attack(you, orc).explain()
    fight.get(you, Attributes).mana = 3
    fight.roll(damage=[4]).attack(you, orc)
    assert (fight.lost(orc), fight.attribute(you, "mana")) == (6, 0)


@pytest.mark.parametrize(("face", "lost", "statuses", "healed"), [(11, 5, ["prone"], 3), (12, 1, [], 0)])
def test_one_save_decides_all_that_follows(dungeon, face, lost, statuses, healed):
    fight = dungeon("d20")
    trip = Effect(status="prone", save=12, then=[Effect(damage="4"), Effect(heal=3, to="self")])
    you, orc = fight.character(Weapon("1", effects=[trip]), hp=1, of=9), fight.character()
    fight.roll(attack=[15], save=[face]).attack(you, orc)
    assert (fight.lost(orc), list(fight.statuses(orc)), fight.hp(you) - 1) == (lost, statuses, healed)


def test_what_follows_a_trigger_goes_to_the_same_recipient(dungeon):
    fight = dungeon(statuses={"second wind": when("hurt", chance=50, then=[{"heal": 2}, {"status": "enraged"}])})
    you = fight.character(Abilities("second wind"))
    for face in (51, 50):
        fight.roll(chance=[face]).hit(you, 5)
    assert (fight.lost(you), list(fight.statuses(you))) == (8, ["enraged"])


def test_a_cure_with_stacks_takes_only_so_many(dungeon):
    fight = dungeon(statuses={"rot": {"stacks": 9}})
    fight.afflict(you := fight.character(), "rot", stacks=5)
    cures = [pickle.loads(pickle.dumps(Effect(cure="rot", stacks=stacks))) for stacks in (1, 2, None)]
    assert [(fight.apply(you, cure), fight.stacks(you, "rot"))[1] for cure in cures] == [4, 2, 0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"within": 2, "damage": "1"}, "within goes with"),
        ({"stacks": 2, "heal": 1}, "go with a status"),
        ({"then": [Effect(then=[Effect(heal=1)] * 20)]}, "at most 20"),
    ],
)
def test_an_effect_that_makes_no_sense_is_refused(fields, message):
    with pytest.raises(ScatheError, match=message):
        Effect(**fields)
