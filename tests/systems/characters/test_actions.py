"""Using weapons, spells, aids and routines."""

from fractions import Fraction

import esper
import pytest

from scathe import Combat, Fizzled, MemoryStore, ScatheError, Use


def end_turn(fight, actor):
    fight.advance(turns=1, only=[actor])


def test_a_spell_is_paid_for_and_the_next_is_refused_with_nothing_changed(dungeon):
    fight = dungeon()
    you, orc = fight.character(knows=["firebolt"], mana=4), fight.character()
    act = fight.roll(damage=[3]).use(you, "firebolt", orc)
    assert [hit.dealt for hit in act.hits] == [3] and fight.attribute(you, "mana") == 1
    assert "it costs 3 mana, which leaves 1" in act.explain()
    fight.rest(you)
    fight.drain()
    before = fight.save()
    assert fight.use(you, "firebolt", orc).reason == "firebolt costs 3 mana"
    assert (fight.save(), fight.drain()) == (before, [])


def test_a_cooldown_of_one_sits_out_one_turn(dungeon):
    fight = dungeon()
    you, orc, seen = fight.character(knows=["firebolt"], mana=9), fight.character(), []
    fight.roll(damage=[1, 1])
    for _ in range(3):
        state = fight.actions(you)["firebolt"]
        seen.append((state.ready, state.waiting, bool(fight.use(you, "firebolt", orc))))
        end_turn(fight, you)
    assert seen == [(True, 0, True), (False, 1, False), (True, 0, True)]


def test_taking_an_item_off_and_on_resets_nothing(dungeon):
    fight = dungeon()
    fight.equip(you := fight.character(mana=9), "ember ring")
    fight.roll(damage=[1]).use(you, "firebolt", fight.character())
    fight.unequip(you, "ring")
    assert fight.actions(you) == {}
    fight.equip(you, "ember ring")
    assert fight.actions(you)["firebolt"].reason == "firebolt waits 1 more turn"


def test_a_cooldown_in_dice_and_in_seconds(dungeon):
    spells = {"roar": {"damage": "1", "cooldown": "1d4"}, "zap": {"damage": "1", "cooldown_seconds": 0.5}}
    fight = dungeon(spells=spells)
    you, orc = fight.character(knows=spells), fight.character()
    assert fight.roll(step=[3]).use(you, "roar", orc) and fight.use(you, "zap", orc)
    fight.advance(seconds=0.25)
    assert (fight.actions(you)["roar"].waiting, fight.actions(you)["zap"].reason) == (3, "zap waits 0.25 more s")
    fight.advance(seconds=0.25)
    assert fight.actions(you)["zap"].ready


def test_a_recharge_is_rolled_each_turn_until_it_comes(dungeon):
    fight = dungeon(spells={"breath": {"damage": "1", "recharge": 5}})
    fight.use(you := fight.character(knows=["breath"]), "breath", fight.character())
    fight.roll(step=[4, 5])
    assert [(end_turn(fight, you), fight.actions(you)["breath"].ready)[1] for _ in range(3)] == [False, True, True]


def test_uses_run_out_until_a_rest_and_a_scroll_has_none_to_count(dungeon):
    fight = dungeon(spells={"spark": {"damage": "1", "uses": "{level}"}})
    you, orc = fight.character(knows=["spark"], level=2), fight.character()
    assert [bool(fight.use(you, "spark", orc)) for _ in range(3)] == [True, True, False]
    assert fight.use(you, fight.bestiary.action("spark"), orc)
    fight.rest(you)
    assert fight.actions(you)["spark"].uses_left == 2


def test_a_cost_is_paid_on_a_miss_and_never_takes_the_last_hit_point(dungeon):
    fight = dungeon("d20", weapons={"blood knife": {"damage": "1", "cost": {"hp": 5}}})
    you, orc = fight.character(knows=["blood knife"], hp=10), fight.character()
    assert not fight.roll(attack=[1]).use(you, "blood knife", orc).hits[0].landed
    assert not fight.use(you, "blood knife", orc) and fight.hp(you) == 5


def test_a_hit_that_is_refused_costs_nothing(dungeon):
    fight = dungeon()
    you, orc = fight.character(knows=["firebolt"], mana=4), fight.character()
    fight.hit(orc, 99)
    fight.drain()
    assert not fight.use(you, "firebolt", orc)
    assert (fight.attribute(you, "mana"), fight.actions(you)["firebolt"].ready, fight.drain()) == (4, True, [])


def test_only_if_decides_whether_an_action_can_be_used(dungeon):
    fight = dungeon(weapons={"finisher": {"damage": "20", "only_if": "other.hp < 10"}})
    you, orc = fight.character(knows=["finisher"]), fight.character(hp=10)
    assert fight.actions(you)["finisher"].ready and not fight.actions(you, orc)["finisher"].ready
    assert fight.use(you, "finisher", orc).reason == "finisher needs other.hp < 10"
    fight.hit(orc, 1)
    assert fight.use(you, "finisher", orc).hits[0].killed


def test_an_aid_with_no_target_is_used_on_the_actor(dungeon):
    fight = dungeon(aids={"draught": {"heals": "1d4+{level}"}})
    you = fight.character(hp=1, of=30, level=2)
    assert fight.use(you, fight.bestiary.action("tonic")).healed == 7
    assert fight.roll(damage=[3]).use(you, fight.bestiary.action("draught")).healed == 5
    assert fight.hp(you) == 13


def test_an_area_is_one_roll_for_all_the_targets_and_one_cost(dungeon):
    fight = dungeon(spells={"nova": {"damage": "1d6+{mana} fire", "area": "burst 2", "cost": {"mana": 3}}})
    you, orcs = fight.character(knows=["nova", "firebolt"], mana=7), [fight.character() for _ in range(3)]
    assert [hit.dealt for hit in fight.roll(damage=[2]).use(you, "nova", *orcs).hits] == [9, 9, 9]
    assert fight.use(you, "nova").hits == [] and fight.attribute(you, "mana") == 1
    with pytest.raises(ScatheError, match="takes one target"):
        fight.use(you, "firebolt", *orcs)


def test_a_routine_goes_on_to_the_next_target_that_stands(dungeon):
    bear = {"hp": 30, "routine": ["paw", "paw", "paw"]}
    fight = dungeon(weapons={"paw": {"damage": "5"}}, creatures={"bear": bear})
    bear, first, second = fight.spawn("bear"), fight.character(hp=8), fight.character()
    assert fight.use_odds(bear, "routine", second).hp_lost == {15: 1}
    assert [hit.target for hit in fight.use(bear, "routine", first, second).hits] == [first, first, second]


def test_a_spell_that_does_not_roll_to_hit_allows_only_its_save(dungeon):
    fight = dungeon("d20", spells={"flare": {"damage": "8 fire check 12", "rolls_to_hit": False}})
    you, orc = fight.character(knows=["flare"]), fight.character()
    assert fight.use_odds(you, "flare", orc).hp_lost == {4: Fraction(9, 20), 8: Fraction(11, 20)}
    assert fight.roll(save=[12]).use(you, "flare", orc).hits[0].dealt == 4


def test_odds_do_not_ask_whether_it_is_ready(dungeon):
    fight = dungeon()
    you, orc = fight.character(knows=["firebolt"], level=2), fight.character()
    assert not fight.actions(you)["firebolt"].ready
    assert fight.use_odds(you, "firebolt", orc).hp_lost == fight.odds(orc, "2d4 fire").hp_lost


@pytest.mark.parametrize(("turns", "kill"), [(2, 0), (3, 1)])
def test_odds_count_the_turns_afterwards(dungeon, turns, kill):
    fight = dungeon(spells={"sting": {"effects": [{"status": "envenomed"}]}})
    you = fight.character(knows=["sting"], level=5)
    assert fight.use_odds(you, "sting", fight.character(hp=12), turns=turns).kill == kill


def test_use_as_a_component(dungeon):
    fight = dungeon()
    you, orc = fight.character(knows=["firebolt"], mana=4), fight.character()
    esper.add_component(you, Use("firebolt", orc))
    fight.roll(damage=[4]).process(clock="manual")
    assert (fight.lost(orc), fight.attribute(you, "mana"), fight.get(you, Use)) == (4, 1, None)
    esper.add_component(you, Use("firebolt", orc))
    fight.process(clock="manual")
    assert [event.reason for event in fight.events(Fizzled)] == ["firebolt waits 1 more turn"]


def test_an_action_that_is_forgotten_is_unknown(dungeon):
    fight = dungeon()
    you = fight.character(knows=["firebolt"])
    assert fight.forget(you, "firebolt") and not fight.forget(you, "firebolt")
    with pytest.raises(ScatheError, match="firebolt"):
        fight.use(you, "firebolt")


def test_gear_has_its_own_sentences(dungeon):
    sentences = {"hits": "{source} {source:bites|bite} {target} for {amount}.", "misses": "Teeth snap at {target}."}
    aids = {"ale": {"heals": 2, "hits": "{target} {target:feels|feel} warmer by {amount}."}}
    fight = dungeon("d20", weapons={"jaws": {"damage": "3"} | sentences}, aids=aids)
    wolf, you = fight.character(knows=["jaws"]), fight.character()
    for face in (15, 2):
        fight.roll(attack=[face]).use(wolf, "jaws", you)
    fight.use(you, fight.bestiary.action("ale"))
    assert fight.told(you) == ["#1 bites you for 3.", "Teeth snap at you.", "You use the ale.", "You feel warmer by 2."]


def test_healing_takes_dice_and_a_cause_and_untyped_damage_names_no_type(dungeon):
    fight = dungeon()
    fight.hit(you := fight.character(), 9, source=fight.character())
    fight.roll(damage=[2, 3]).heal(you, "2d4", cause="the fountain")
    assert fight.told(you) == ["#2 hits you for 9.", "You are healed for 5 by the fountain."]


def test_a_status_from_an_aid_in_a_tick_loses_none_of_that_tick(dungeon):
    fight = dungeon(aids={"bad ale": {"effects": [{"status": "envenomed"}]}})
    you = fight.character(knows=["bad ale"])
    esper.add_component(you, Use("bad ale"))
    assert [(fight.process(clock="turn"), fight.lost(you))[1] for _ in range(5)] == [0, 1, 2, 3, 3]


def test_a_variant_of_an_action_is_not_mistaken_for_the_weapon_in_hand(dungeon):
    fight = dungeon()
    fight.equip(you := fight.character(), "cleaver")
    assert fight.use(you, fight.bestiary.action("cleaver", damage="20"), fight.character()).hits[0].dealt == 20


def test_an_entry_from_the_menu_spends_a_use_even_with_a_formula_in_its_range_or_after_a_save(dungeon):
    fight = dungeon(spells={"spark": {"damage": "1", "uses": 2, "range": "{level}"}})
    you, orc = fight.character(knows=["spark"]), fight.character()
    fight.use(you, fight.actions(you)["spark"].entry, orc)
    esper.add_component(you, Use(fight.actions(you)["spark"].entry, orc))
    (loaded := Combat(store=MemoryStore())).load(fight.save())
    loaded.process(clock="manual")
    assert loaded.actions(you)["spark"].uses_left == 0


def test_a_corpses_cooldown_loses_no_time_when_a_callback_runs_in_a_short_wait(dungeon):
    fight = dungeon("standard", spells={"roar": {"damage": "1", "cooldown_seconds": 9}})
    you, orc = fight.character(knows=["roar"]), fight.character()
    fight.roll(attack=[10]).use(you, "roar", orc)
    fight.roll(save=[20]).hit(you, 30)
    fight.advance(seconds=1)
    fight.subscribe(lambda event: None)
    fight.add_modifier(orc, "brief", seconds=0.5, dodge=1)
    fight.advance(seconds=3)
    assert fight.actions(you)["roar"].waiting * fight.seconds_per_turn == 5
