"""The AI weighs what to do together with where to stand, so a poor option never crowds out a good one."""

import pytest

from scathe.game.encounter import Encounter, Extinguish, Kindle, Move, Place, Strike, Treat, Wait, distance, load_scene
from scathe.game.encounter.ai import trials
from tests.game.encounter import more_options
from tests.game.encounter.stage import kinds, staged, story, until

TABLES = {
    "attributes": {"mana": 0},
    "weapons": {
        "pebble": {"damage": "1 blunt", "range": 8},
        "javelin": {"damage": "4 piercing", "range": 8},
        "dart": {"damage": "5 piercing", "range": 8},
        "needle": {"effects": [{"status": "itching"}], "range": 8},
        "maul": {"damage": "25 blunt"},
        "short bow": {"damage": "1d6 piercing", "range": 8},
        "longbow": {"damage": "12 piercing", "range": 8, "only_if": "enemies_adjacent == 0"},
        "lance": {"damage": "30 piercing", "only_if": "moved >= 2"},
        "breath": {"damage": "20 magic", "area": "cone 4", "recharge": 5},
    },
    "spells": {
        "lullaby": {"effects": [{"status": "asleep"}], "range": 8},
        "spark": {"damage": "6 magic", "cost": {"mana": 2}},
        "doom": {"damage": "40 magic", "uses": 1},
        "bolt": {"damage": "40 magic", "cost": {"mana": 3}},
    },
    "aids": {"cure": {"heals": 20, "cost": {"mana": 1}}},
    "suits": {"clumsy": {"kind": "chain", "to_hit": -30}},
    "statuses": {
        "itching": {"turns": 4, "tick": "1 magic"},
        "stench": {"triggers": [{"when": "turn", "damage": "6 magic", "to": "enemies", "within": 2}]},
        "bomb": {"triggers": [{"when": "falls", "damage": "20 magic", "to": "everyone", "within": 1}]},
    },
}
BURNS = {"statuses": {"burning": 9}}


def has(**changes):
    return {"changes": changes}


def fight_on(map, rules="roguelike", seed=1, **marks):
    return staged(map, rules=rules, seed=seed, tables=TABLES, **marks)


def choice(map, **marks):
    return until(fight_on(map, **marks), 1).suggest()


def test_a_pebble_does_not_keep_a_brute_from_closing():
    archer = has(hp=20, dodge=10, weapon="short bow")
    brute = has(hp=40, dodge=10, damage="3d8 blunt", sidearms=["pebble"])
    fights = [fight_on("A......b", "d20", seed, A=brute, b=archer) for seed in range(30)]
    assert {fight.run().winner for fight in fights} == {"west"}


def test_it_walks_to_an_archer_for_a_slightly_better_weapon_only_if_the_fight_will_be_long():
    def against(hp):
        return choice("A......b", A=has(sidearms=["javelin"]), b=has(hp=hp, weapon="short bow"))

    assert (against(200), against(8)) == (Move((4, 0)), Strike(2, "javelin"))


@pytest.mark.parametrize("sidearms", [[], ["pebble"]])
def test_it_throws_at_one_who_will_come_to_it_anyway(sidearms):
    assert choice("A......b", A=has(sidearms=["javelin"]), b=has(sidearms=sidearms)) == Strike(2, "javelin")


def test_the_player_walks_round_an_ally_who_is_idle_in_its_way():
    fight = fight_on("PA..t .#.#. .#.#. .....", P={"player": True}, A={}, t={"lurks": 1, **has(hp=5)})
    assert fight.run().winner == "west"


@pytest.mark.parametrize("seed", [2, 12, 16])
def test_more_options_never_make_a_fighter_much_worse(seed):
    for option, _, before, after, fall in more_options.falls(more_options.case_of(seed), 30):
        assert fall <= more_options.ALLOWED, (option, before, after)


@pytest.mark.parametrize(("friend", "arm"), [("soldier", "dart"), ("cleric", "maul")])
def test_it_prefers_a_blow_that_may_destroy_to_a_quicker_one_only_if_a_healer_would_revive_the_target(friend, arm):
    hero = has(weapon="maul", sidearms=["dart"])
    assert choice("Ab....c", rules="standard", A=hero, b=has(hp=4), c=friend) == Strike(2, arm)


@pytest.mark.parametrize(("rules", "arm"), [("larp", "lullaby"), ("roguelike", "javelin")])
def test_sleep_is_worth_more_where_a_blow_does_not_end_it(rules, arm):
    hero = has(weapon="javelin", spells=["lullaby"])
    assert choice("A..b", rules=rules, A=hero, b=has(weapon="javelin")) == Strike(2, arm)


def test_damage_now_is_worth_more_than_a_little_more_of_it_later():
    assert choice("Ab", A=has(damage="3 slashing", sidearms=["needle"]), b={}).arm != "needle"


@pytest.mark.parametrize(
    ("aids", "mana", "enemy_hp", "casts"),
    [([], 4, 200, True), (["cure"], 4, 200, False), (["cure"], 6, 200, True), (["cure"], 4, 6, True)],
)
def test_it_spends_on_a_poor_spell_only_the_mana_that_a_good_heal_will_not_need(aids, mana, enemy_hp, casts):
    hero = has(spells=["spark"], aids=aids, attributes={"mana": mana})
    assert (choice("Ab", A=hero, b=has(hp=enemy_hp)).arm == "spark") == casts


def test_an_enraged_dragon_near_death_fights_on_through_a_small_bleed():
    dragon = {"kind": "dragon", "hp_left": 9, "statuses": {"enraged": 9}, "injuries": {"torso": ["bleeding"]}}
    for map in ("Abb", "A.b.b", "A......bb"):
        assert not isinstance(choice(map, rules="standard", A=dragon, b="soldier"), Treat | Wait)


def test_soldiers_spread_out_so_that_one_breath_cannot_catch_them_all():
    rows = ".......  ..A....  ..A.d..  ..A....  ......."
    fight = fight_on(rows, A=has(weapon="spear"), d=has(sidearms=["breath"]))

    def most_caught():
        return max(len(fight.cover(Strike(arm="breath", at=cell), 4).victims) for cell in fight.grid.open)

    assert most_caught() == 3
    while fight.turn < 3:
        fight.play(Wait() if fight.current.id == 4 else fight.suggest(), auto=True)
    assert most_caught() < 3


def test_a_fighter_leaves_oil_that_has_flames_beside_it():
    fight = fight_on("^%Ab ....", "standard", A={"kind": "scarecrow", "on": "oil"}, b={})
    assert fight.grid.terrain(fight.suggest(1).to) == "floor"


@pytest.mark.parametrize(("weapon", "cell"), [("claws", (1, 0)), ("torch", (1, 1))])
def test_it_fights_from_oil_only_if_no_enemy_can_light_it(weapon, cell):
    assert choice("A%b ...", rules="standard", A={}, b=has(weapon=weapon)) == Move(cell)


def test_a_burning_fighter_keeps_off_the_oil_under_its_friend():
    marks = {"A": {"kind": "scarecrow", **BURNS}, "B": {"on": "oil"}, "c": {}}
    assert choice("A%c #B#", rules="standard", **marks) == Wait()
    assert choice("A%c #B#", rules="standard", **marks | {"A": "scarecrow"}) == Move((1, 0))


def test_it_puts_out_a_fire_unless_that_is_about_to_go_out():
    burning = [{"statuses": {"burning": turns}} for turns in (9, 1)]
    assert [type(fight_on("A..b", "standard", A=one, b={}).suggest(1)) for one in burning] == [Extinguish, Move]


def test_it_burns_off_oil_that_is_in_its_way():
    assert choice("A%%%%%%%b", rules="standard", A=has(sidearms=["torch"]), b="fire imp") == Kindle((1, 0), "torch")


def test_the_players_ally_wakes_no_lurker_however_long_the_player_waits():
    fight = fight_on("PA.......t", "standard", P={"player": True}, A="cleric", t={"kind": "troll", "lurks": 3})
    while fight.turn < 10:
        fight.play(Wait() if fight.current.player else fight.suggest(), auto=True)
    assert fight.fighter(3).lurks and distance(fight.fighter(1).at, fight.fighter(2).at) <= 2


def test_the_players_ally_follows_but_stops_short_of_a_lurker():
    fight = fight_on("A.......P.t", P={"player": True}, A={}, t={"lurks": 1})
    assert fight.suggest(2) == Move((4, 0))
    fight.do(Place(2, (6, 0)))
    assert fight.suggest(2) == Wait()


@pytest.mark.parametrize("seed", range(3))
def test_the_soldier_of_the_ambush_stays_out_of_the_oil_until_the_player_leads(seed):
    fight = Encounter("ambush", seed=seed, private=True)
    for id in (3, 4, 5, 6):
        fight.fighter(id).lurks = 0 if id > 4 else 1
    while fight.turn < 8:
        fight.play(fight.suggest() if fight.current.id == 2 else Wait(), auto=True)
        assert fight.grid.terrain(fight.fighter(2).at) == "floor"


def test_a_lurker_who_is_about_to_wake_says_what_it_will_do():
    fight = until(fight_on("A.b", A={}, b={"lurks": 1}), 1)
    assert fight.suggest(2) == Wait()
    fight.do(Place(1, (1, 0)))
    assert fight.fighter(2).lurks and fight.suggest(2) == Strike(1, "blow")


def test_the_goblins_of_the_flood_wade_in_at_once():
    fight = Encounter("flood", seed=1, private=True)
    while fight.turn < 2:
        fight.do(Wait()) if fight.current.player else fight.step()
    assert {fight.grid.terrain(one.at) for one in fight.standing if one.kind == "goblin"} == {"water"}


def test_it_allows_for_the_numbers_of_its_own_suit():
    def arm(armour):
        archer = has(damage="0 blunt", sidearms=["breath"], spells=["doom"], armour=armour)
        return choice("Ab...", rules="d20", A=archer, b=has(dodge=5)).arm

    assert (arm("chain"), arm("clumsy")) == ("doom", "breath")


@pytest.mark.parametrize("spell", ["doom", "bolt"])
def test_it_keeps_its_last_great_spell_from_an_enemy_that_a_blow_would_finish(spell):
    mage, weak = has(spells=[spell], attributes={"mana": 3}), {"hp_left": 5, **has(hp=40)}
    assert choice("A.b" + "." * 20 + "c", A=mage, b=weak, c={}) == Move((1, 0))
    assert choice("A.b", A=mage, b=weak).arm == spell  # there is no one else to keep it for


def test_it_keeps_out_of_an_aura_if_it_can_and_fights_in_it_if_it_must():
    foul = has(abilities=["stench"])
    assert choice("...A.b", A=has(weapon="javelin"), b=foul) == Move((2, 0))
    assert choice("...A.b", A={}, b=foul) == Move((4, 0))
    assert choice("....Ab", A={}, b=foul) == Strike(2, "blow")


def test_it_takes_a_kill_that_fells_it_rather_than_wait_for_ever():
    fight = fight_on("B#Ab", A={"hp_left": 5}, B={}, b=has(hp=3, damage="0 blunt", abilities=["bomb"]))
    assert fight.run().winner == "west" and kinds(fight.log).count("Died") == 2


def test_it_steps_to_where_a_condition_holds():
    assert choice("..Ab", A=has(sidearms=["longbow"]), b={}) == Move((1, 0))
    charge = until(fight_on(".A. .b. ...", A=has(sidearms=["lance"]), b={}), 1)
    assert len(charge.path(charge.suggest().to)) == 2
    charge.step()
    assert until(charge, 1).suggest() == Strike(2, "lance")


def test_a_fast_walker_charges_where_a_slow_one_throws():
    def walking(move):
        fight = until(fight_on("A......b", A=has(damage="8 blunt", sidearms=["javelin"]), b={}), 1)
        fight.combat.add_modifier(fight.entity(1), "boots", move=move)
        return fight.suggest()

    assert (walking(0), walking(400)) == (Strike(2, "javelin"), Move((6, 0)))


def test_a_fight_goes_the_same_way_whatever_the_ai_has_cached():
    def told(matchup):
        fight = Encounter(load_scene(matchup), seed=3, private=True, history=False)
        fight.run()
        return story(fight)

    first = told("cleric + archer v 2 mushrooms + orc")
    told("archer + cleric v orc + mushroom")
    assert told("cleric + archer v 2 mushrooms + orc") == first
    trials.trial.cache_clear()
    assert told("cleric + archer v 2 mushrooms + orc") == first
