"""The AI with areas, buffs, cooldowns, routines, triggers and goals, none of which it knows by name."""

import random

import pytest

from scathe import Damaged
from scathe.game.encounter import Encounter, Move, Replay, SetStatus, Strike, Use, Wait, record
from scathe.game.encounter.ai.profiles import profile_of
from scathe.game.encounter.ai.trials import trial
from tests.game.encounter.stage import act, staged, until

TABLES = {
    "weapons": {
        "jaws": {"damage": "7 piercing"},
        "talons": {"damage": "3 slashing"},
        "pike": {"damage": "5 piercing", "range": 2},
        "sling": {"damage": "4 blunt", "range": 6},
        "bomb": {"damage": "9 blunt", "area": "burst 1", "range": 4},
        "flare": {"damage": "1 fire", "area": "burst 1", "range": 4},
        "roar": {"damage": "12 magic", "area": "cone 3", "recharge": 6},
        "beam": {"damage": "6 magic", "area": "line 4", "cooldown": 1},
        "fangs": {"damage": "4 slashing", "effects": [{"heal": "100%", "to": "self"}]},
        "sting": {"damage": "1 slashing", "effects": [{"status": "rot"}]},
        "axe of ends": {"damage": "1 slashing", "effects": [{"damage": "30 slashing", "below": 25}]},
        "spark": {"damage": "6 lightning", "range": 2},
    },
    "spells": {
        "bless": {"effects": [{"status": "blessed"}], "aims_at": "friend", "range": 3},
        "rally": {"effects": [{"status": "blessed"}], "aims_at": "self", "area": "burst 1"},
        "fury": {"effects": [{"status": "blessed"}], "aims_at": "self"},
        "flash": {"effects": [{"status": "blessed", "turns": 1}], "aims_at": "self"},
        "film": {"effects": [{"status": "filmed"}], "aims_at": "self"},
        "surge": {"effects": [{"status": "blessed", "turns": 2}], "aims_at": "self"},
        "parry": {"effects": [{"status": "parrying"}], "aims_at": "self"},
        "mend": {"effects": [{"heal": 20}], "aims_at": "friend"},
        "lull": {"effects": [{"status": "asleep"}]},
        "sap": {"effects": [{"status": "weak"}]},
        "snare": {"effects": [{"status": "stuck"}]},
    },
    "aids": {
        "draught": {"effects": [{"status": "blessed"}], "aims_at": "self", "uses": 1},
        "antidote": {"effects": [{"cure": "rot"}], "uses": 1},
    },
    "statuses": {
        "blessed": {"turns": 6, "damage": 6},
        "filmed": {"turns": 6, "absorbs": 3},
        "parrying": {"turns": 1, "reduction": 3},
        "shelled": {"absorbs": 30},
        "weak": {"turns": 5, "damage_percent": -50},
        "stuck": {"turns": 3, "rooted": True},
        "rot": {"turns": 9, "stacks": 3, "tick": "2 poison"},
        "barbed": {"triggers": [{"when": "struck", "melee": True, "to": "other", "damage": "6 piercing"}]},
        "berserk": {"forever": True, "damage": 50},
        "touchy": {"triggers": [{"when": "hurt", "below": 50, "status": "berserk"}]},
    },
}


def fight_on(map, goals=(), rules="roguelike", **marks):
    return staged(map, rules=rules, tables=TABLES | {"goals": list(goals)}, **marks)


def has(**changes):
    return {"changes": changes}


def choice(map, **marks):
    return until(fight_on(map, **marks), 1).suggest()


def victims(map, **marks):
    fight = until(fight_on(map, **marks), 1)
    return sorted(one.id for one in fight.cover(fight.suggest()).victims)


def test_it_aims_a_burst_at_the_most_enemies_and_spares_its_friend():
    assert victims("....b. A.Bc.. ....d.", A=has(weapon="bomb"), B={}, b={}, c={}, d={}) == [3, 4, 5]


def test_it_keeps_out_of_its_own_burst():
    assert victims("Ab...", A=has(weapon="bomb"), b={}) == [2]


def test_it_turns_a_cone_away_from_its_friend():
    assert victims("..B. A.b. ....", A=has(weapon="roar"), B={}, b={}) == [3]


def test_it_takes_the_line_with_two_in_it():
    assert victims("A.b.c d....", A=has(weapon="beam"), b={}, c={}, d={}) == [2, 3]


def test_it_uses_another_weapon_where_an_area_would_cost_more_than_it_gains():
    assert choice("ABb..", A=has(weapon="beam", sidearms=["sling"]), B={}, b={}) == Strike(3, "sling")


def test_it_does_not_light_the_oil_that_its_friend_stands_in():
    marks = {"A": has(weapon="flare", sidearms=["sling"]), "b": {"on": "oil"}, "rules": "standard"}
    assert choice("A..b%%%", **marks).arm == "flare"
    assert choice("A..b%%B", **marks, B={"on": "oil"}).arm == "sling"


def test_it_breathes_then_bites_until_the_breath_is_back():
    fight = until(fight_on("Ab.", A=has(weapon="jaws", sidearms=["roar"]), b={}), 1)
    assert fight.suggest() == Strike(2, "roar")
    act(fight, 1, Strike(2, "roar"), step=[1, 6])
    assert until(fight, 1).suggest() == Strike(2, "jaws")
    fight.step()
    assert until(fight, 1).suggest() == Strike(2, "roar")


def test_with_nothing_else_it_waits_in_reach_for_a_recharge():
    fight = fight_on("A..b", A=has(weapon="roar"), b={})
    act(fight, 1, Strike(2), step=[1])
    assert until(fight, 1).suggest() == Wait()


def test_it_uses_its_best_routine():
    wyrm = has(routine=[["talons", "talons"], ["jaws", "talons"]])
    assert choice("Ab", A=wyrm, b={}) == Strike(2, "jaws", routine=2)


def test_it_leaves_out_a_routine_whose_area_would_hit_its_friends():
    wyrm = has(routine=[["talons", "talons"], ["talons", "beam"]])
    assert choice("Ab..", A=wyrm, b={}).routine == 2
    assert choice("AbB.", A=wyrm, b={}, B={}).routine == 1


@pytest.mark.parametrize(
    ("gear", "command"), [({"spells": ["fury"]}, Strike(1, "fury")), ({"aids": ["draught"]}, Use(1, "draught"))]
)
@pytest.mark.parametrize("map", ["Ab", "A....b"])
def test_it_buffs_itself_once(map, gear, command):
    fight = until(fight_on(map, A=has(**gear), b={}), 1)
    assert fight.suggest() == command
    fight.step()
    assert until(fight, 1).suggest() in (Strike(2, "blow"), Move((4, 0)))


def test_it_does_not_buff_itself_with_the_enemy_far_away():
    assert choice("A" + "." * 20 + "b", A=has(spells=["fury"]), b={}) == Move((4, 0))


@pytest.mark.parametrize(
    "spell, damage, expected",
    [
        ("flash", 2, ["flash", "blow"] * 3),  # 8 in two goes, against 4
        ("flash", 7, ["blow"] * 6),  # 14 in two goes, against 13
        ("parry", 2, ["blow"] * 6),  # it would lose half of its own damage to stop less than a third of the enemy's
        ("parry", 4, ["blow"] * 6),
        ("film", 2, ["blow"] * 6),  # gone by its next go, so it would never strike
        ("surge", 2, ["surge", "blow", "blow"] * 2),
    ],
)
def test_it_gives_itself_a_short_buff_when_that_is_worth_more_than_a_blow(spell, damage, expected):
    fight, arms = fight_on("Ab", A=has(spells=[spell], damage=f"{damage} slashing"), b={}), []
    for _ in range(6):
        arms.append(until(fight, 1).suggest().arm)
        fight.step()
    assert arms == expected


@pytest.mark.parametrize("speed", [50, 100, 200])
def test_a_one_turn_ward_on_oneself_meets_the_enemys_next_blow_and_then_ends(speed):
    fight = fight_on("Ab", A=has(spells=["parry"], speed=speed), b={})

    def next_blow():
        while fight.current.id == 1:
            fight.do(Strike(2))
        return [event.hp_lost for event in act(fight, 2, Strike(1)) if isinstance(event, Damaged)]

    act(fight, 1, Strike(1, "parry"))
    assert next_blow() == [2]
    for _ in range(2):
        act(fight, 1, Strike(2))
    assert next_blow() == [5]


@pytest.mark.parametrize("speed", [100, 150, 200, 300])
def test_a_one_turn_ward_also_meets_the_next_blow_of_one_who_then_waits(speed):
    fight = fight_on("Ab", A=has(spells=["parry"], speed=speed), b={})

    def next_blow():
        while fight.current.id == 1:
            fight.do(Wait())
        return [event.hp_lost for event in act(fight, 2, Strike(1)) if isinstance(event, Damaged)]

    act(fight, 1, Strike(1, "parry"))
    assert next_blow() == [2]
    for _ in range(2):
        act(fight, 1, Wait())
    assert next_blow() == [5]


@pytest.mark.parametrize("how", ["ability", "status"])
def test_it_expects_a_shield_to_stop_exactly_what_is_left_of_it(how):
    fight = fight_on("Ab", A=has(damage="12 slashing"), b=has(abilities=["shelled"] * (how == "ability")))
    if how == "status":
        fight.do(SetStatus(2, "shelled"))
    expected = []
    for _ in range(4):
        cast = tuple(profile_of(fight, fight.fighter(id)) for id in (1, 2))
        expected.append(trial(None, (Strike(0, "blow"),), cast)[1].mean)
        assert expected[-1] == pytest.approx(fight.combat.attack_odds(fight.entity(1), fight.entity(2)).mean)
        act(fight, 1, Strike(2))
    assert expected == pytest.approx([0, 0, 6, 12])


def test_it_buffs_itself_against_an_enemy_whose_shield_will_run_out():
    assert choice("Ab", A=has(spells=["fury"]), b=has(abilities=["shelled"])) == Strike(1, "fury")


def test_it_buffs_the_friend_who_gains_most():
    assert choice("ABb", A=has(spells=["bless"]), B=has(routine=["talons"] * 3), b={}) == Strike(2, "bless")


def test_it_rallies_its_friends_but_not_a_crowd_of_enemies():
    assert choice("BAC..b", A=has(spells=["rally"]), B={}, C={}, b={}) == Strike(1, "rally")
    assert choice("bAc", A=has(spells=["rally"]), b={}, c={}).arm == "blow"


def test_it_heals_itself_with_a_spell_for_friends():
    assert choice("Ab", A={"hp_left": 20, **has(spells=["mend"])}, b={}) == Strike(1, "mend")


def test_it_takes_an_antidote_only_when_it_needs_one():
    fight = until(fight_on("Ab", A=has(aids=["antidote"]), b={}), 1)
    assert fight.suggest() == Strike(2, "blow")
    fight.do(SetStatus(1, "rot", stacks=2))
    assert fight.suggest() == Use(1, "antidote")


def test_it_weakens_a_brute_but_not_a_weakling():
    assert choice("Ab", A=has(spells=["sap"]), b=has(damage="30 slashing")).arm == "sap"
    assert choice("Ab", A=has(spells=["sap"]), b=has(damage="1 slashing")).arm == "blow"


def test_it_does_not_waste_a_sleep_on_the_immune():
    marks = {"A": has(spells=["lull"]), "B": has(damage="30 slashing"), "rules": "standard"}
    assert choice("Ab..B", **marks, b=has(damage="30 slashing")).arm == "lull"
    assert choice("Ab..B", **marks, b=has(damage="30 slashing", immune=["asleep"])).arm == "blow"


def test_it_snares_only_one_who_has_yet_to_reach_it():
    marks = {"A": has(weapon="sling", spells=["snare"]), "b": has(damage="20 slashing")}
    assert [choice(map, **marks).arm for map in ("A...b", "Ab")] == ["snare", "sling"]


def test_it_adds_stacks_until_they_are_full():
    fight = until(fight_on("Ab", A=has(sidearms=["sting"]), b={}), 1)
    for stacks, arm in ((2, "sting"), (3, "blow")):
        fight.do(SetStatus(2, "rot", stacks=stacks))
        assert fight.suggest().arm == arm


def test_it_avoids_thorns_if_it_can_and_bears_them_if_it_must():
    barbed = has(abilities=["barbed"])
    assert choice("bAc", A={}, b=barbed, c={}) == Strike(3, "blow")
    assert choice("Ab", A={}, b=barbed) == Strike(2, "blow")


def test_it_risks_falling_to_thorns_only_when_waiting_is_no_safer():
    marks = {"A": {"hp_left": 6, **has(weapon="pike")}, "b": has(abilities=["barbed"])}
    assert choice("A.b", **marks) == Wait()
    assert choice("Ab", **marks) == Strike(2, "pike")


def test_it_steals_life_when_it_is_hurt():
    assert [choice("Ab", A={"hp_left": hp, **has(sidearms=["fangs"])}, b={}).arm for hp in (200, 100)] == [
        "blow",
        "fangs",
    ]


def test_it_knows_when_a_hit_would_enrage_and_strikes_anyway_if_it_must():
    def touchy(hp):
        return {"hp_left": hp, **has(abilities=["touchy"])}

    assert choice("bAc", A={}, b=touchy(150), c={}).target == 2
    assert choice("bAc", A={}, b=touchy(102), c={}).target == 3
    assert choice("Ab", A={}, b=touchy(102)) == Strike(2, "blow")


def test_it_saves_an_execution_for_the_nearly_fallen():
    arms = [choice("Ab", A=has(sidearms=["axe of ends"]), b={"hp_left": hp}).arm for hp in (100, 40)]
    assert arms == ["blow", "axe of ends"]


def test_the_rooted_strike_or_wait():
    stuck = {"statuses": {"stuck": 3, "burning": 3}}
    assert choice("A..b", A={"statuses": {"stuck": 3}}, b={}) == Wait()
    assert not isinstance(choice("~.A..b", rules="standard", A=stuck, b={}), Move)


def test_it_keeps_out_of_the_water_while_there_is_lightning_about():
    marks, eel = {"rules": "standard", "A": {}}, {"on": "water", **has(weapon="spark")}
    assert choice("A.~~~b", **marks, b={"on": "water"}) == Move((4, 0))
    assert choice("A.~~~b", **marks, b=eel) == Move((1, 0))
    assert choice("A~~~~b", **marks, b=eel) == Wait()
    assert choice("A~~~~b ......", **marks, b=eel) == Move((4, 1))


def test_it_wades_in_once_the_fight_has_stalled():
    eel = has(weapon="spark")
    assert fight_on("A~~~~~b", rules="standard", A=eel, b=eel).run().winner is not None


def test_it_wades_in_at_last_however_often_a_person_waits():
    fight = fight_on("A~~~~~b", rules="standard", A={"player": True, **has(weapon="spark")}, b={})
    while fight.turn < 5:
        fight.do(Wait()) if fight.current.player else fight.step()
    assert fight.grid.terrain(fight.fighter(2).at) == "water"


def west(**goal):
    return [{"side": "west", **goal}]


def test_it_runs_for_the_cell_that_wins():
    fight = fight_on("......Ab", west(reach=[0, 0]), A={}, b={})
    assert until(fight, 1).suggest() == Move((2, 0))
    assert fight.run().winner == "west" and fight.turn < 3


def test_it_hunts_the_one_that_it_has_to_defeat():
    marks = {"A": {}, "b": {"hp_left": 100}, "c": {"name": "Boss"}, "goals": west(defeat="Boss")}
    assert choice("bAc", **marks) == Strike(3, "blow")
    assert choice("b.A....c", **marks) == Move((6, 0))


def test_it_breaks_the_thing_that_it_has_to_destroy():
    fight = fight_on("x..A....#b", west(defeat="crate"), rules="standard", A={}, x="crate", b={})
    assert fight.run().winner == "west"


def test_it_guards_the_one_that_has_to_live_who_keeps_back_and_is_hunted():
    marks = {"A": {}, "V": {"name": "Heir"}, "b": {}, "c": {}}
    fight = fight_on("b.A....c..V", west(protect="Heir"), **marks)
    assert [fight.suggest(id) for id in (1, 2, 4)] == [Move((6, 0)), Wait(), Move((9, 0))]
    assert choice("bAcV", goals=west(protect="Heir"), **marks | {"b": {"hp_left": 150}}) == Strike(4, "blow")


def test_one_that_only_has_to_last_waits_unless_it_is_shot_at():
    assert choice("A....b", goals=west(survive=9), A={}, b={}) == Wait()
    assert choice("A....b", goals=west(survive=9), A={}, b=has(weapon="sling")) == Move((4, 0))


def brawl(seed):
    """Six fighters with gear and goals drawn by lot, on a map with some of everything."""
    lot = random.Random(seed)

    def some(table, most):
        return lot.sample(sorted(TABLES[table]), lot.randint(0, most))

    def fighter(name):
        routine = lot.sample([*TABLES["weapons"], *TABLES["spells"]], lot.choice([0, 0, 3]))
        gear = {"sidearms": some("weapons", 2), "spells": some("spells", 2), "aids": some("aids", 1)}
        abilities = lot.sample(["barbed", "touchy", "vampiric", "stuck", "regenerating"], lot.randint(0, 1))
        return {"name": name, **has(hp=30, routine=routine, abilities=abilities, **gear)}

    goals = [{"protect": "B"}, {"defeat": "d"}, {"survive": 8}, {"reach": [8, 3], "who": "A"}, {"protect": "crate"}]
    cast = {mark: fighter(mark) for mark in "ABCdef"}
    map = "A..%%..#d .B.#~~x.. C.._~~.e. ...%.#f.."
    return fight_on(map, west(**lot.choice(goals)), lot.choice(["standard", "d20", "action"]), **cast, x="crate")


@pytest.mark.parametrize("seed", range(3))
def test_whatever_it_has_it_makes_only_open_moves_and_they_replay(seed, tmp_path):
    fight = brawl(seed)
    while fight.current and len(fight.history) < 60:
        assert fight.why_not(fight.suggest()) == ""
        fight.step()
    record(fight, path := tmp_path / "fight.json")
    assert Replay(path).verify() == ""


def test_the_soldier_of_the_flood_stays_dry():
    fight = Encounter("flood", seed=1, private=True)
    (soldier,) = (one for one in fight.fighters if one.kind == "soldier")
    while fight.current and fight.turn < 3:
        fight.step()
        assert fight.grid.terrain(soldier.at) != "water"
