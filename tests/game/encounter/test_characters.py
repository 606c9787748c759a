"""Attributes, formulas, items and costs on a map, and the AI that plays them."""

import pickle
from pathlib import Path

import pytest

from scathe import Bestiary, Damaged, Health, Used
from scathe.game.encounter import (
    Clone,
    Encounter,
    Kindle,
    Move,
    Place,
    Recharged,
    Refit,
    Refused,
    Replay,
    SetHitPoints,
    SetStatus,
    Strike,
    TakeOff,
    Use,
    Wait,
    Waiting,
    export_scenario,
    load_scene,
    present_scene,
    resume_fight,
    save_fight,
)
from scathe.game.encounter.ai.profiles import kind_of
from tests.game.encounter.stage import DUMMY, act, kinds, staged, story, until

FIXTURES = Path(__file__).with_name("fixtures")
TABLES = {
    "own": ["glyph"],
    "attributes": {"level": 1, "mana": 0, "max_mana": 6},
    "slots": {"ring": 2},
    "statuses": {
        "pack tactics": {"advantage": 1, "only_if": "other.enemies_adjacent > 1"},
        "huge": {"turns": 9, "max_hp": 20},
    },
    "weapons": {
        "lance": {"damage": "4+{moved} piercing"},
        "cleaver": {"damage": "{level * 3} slashing"},
        "dart": {"damage": "2 piercing", "range": "{level + 1}", "uses": "{level}"},
        "finisher": {"damage": "50 slashing", "only_if": "other.hp * 2 < other.max_hp"},
    },
    "spells": {
        "bolt": {"damage": "12 magic", "cost": {"mana": 3}},
        "flare": {"damage": "1 fire", "cost": {"mana": 2}},
        "nova": {"damage": "1 magic", "area": "burst 1", "cost": {"mana": 1}},
        "blood": {"damage": "8 magic", "cost": {"hp": 6}},
    },
    "aids": {
        "ether": {"effects": [{"gain": {"mana": 3}}], "uses": 1},
        "salve": {"heals": "{level * 4}", "cooldown": 1},
    },
    "items": {
        "wand": {"slot": "ring", "actions": ["bolt"], "glyph": "/"},
        "belt": {"slot": "waist", "attributes": {"level": 2}, "max_hp": 10},
        "cap": {"slot": "head", "armour": 2},
        "crown": {"slot": "head", "armour": 1, "dodge": 1},
        "boots": {"slot": "feet", "rooted": True},
    },
    "creatures": {"dummy": DUMMY, "ooze": DUMMY | {"hp": "10d10"}},
}


def fight_on(map, rules="roguelike", seed=1, **marks):
    return staged(map, rules=rules, seed=seed, tables=TABLES, **marks)


def having(**changes):
    return {"changes": changes}


def mage(mana, **changes):
    return having(attributes={"mana": mana}, **changes)


def attribute(fight, id, name):
    return fight.combat.attribute(fight.entity(id), name)


def dealt(events):
    return [event.dealt for event in events if isinstance(event, Damaged)]


def ai_deals(fight, goes):
    """What the first fighter deals in each of its goes, while the others wait."""
    return [sum(dealt(entry.event for entry in until(fight, 1).step())) for _ in range(goes)]


def test_a_cost_is_paid_and_one_who_cannot_pay_is_refused():
    fight = fight_on("Ab", A=mage(4, spells=["bolt"]), b={})
    assert dealt(act(fight, 1, Strike(2, "bolt"))) == [12] and attribute(fight, 1, "mana") == 1
    before = story(until(fight, 1))
    assert "3 mana" in fight.why_not(Strike(2, "bolt"))
    with pytest.raises(Refused, match="3 mana"):
        fight.do(Strike(2, "bolt"))
    assert story(fight) == before and attribute(fight, 1, "mana") == 1
    fight.rewind(0)
    assert attribute(fight, 1, "mana") == 4


@pytest.mark.parametrize(("command", "left"), [(Kindle((2, 0), "flare"), 2), (Strike(arm="nova", at=(2, 0)), 3)])
def test_a_spell_that_is_cast_at_the_ground_costs_too(command, left):
    fight = fight_on("A.%..b", rules="standard", A=mage(4, spells=["flare", "nova"]), b={})
    assert dealt(act(fight, 1, command)) == [] and attribute(fight, 1, "mana") == left


def test_an_aid_has_formulas_and_a_cooldown():
    fight = fight_on("Ab", A=having(aids=["salve"], attributes={"level": 2}) | {"hp_left": 10}, b={})
    act(fight, 1, Use(1, "salve"))
    assert fight.get(1, Health).hp == 18 and until(fight, 1).why_not(Use(1, "salve")) == "salve waits 1 more turn"


def test_a_range_and_uses_follow_their_formulas():
    fight = until(fight_on("A...b", A=having(weapon="dart"), b={}), 1)
    assert (fight.range_of(Strike(2), 1), fight.uses_left(1, "dart"), type(fight.suggest())) == (2, 1, Move)
    fight.do(Refit(1, {"equipment": "belt"}))
    assert (fight.range_of(Strike(2), 1), fight.uses_left(1, "dart"), fight.suggest()) == (4, 3, Strike(2, "dart"))


def test_the_main_weapon_is_the_one_that_is_equipped():
    fight = fight_on("Ab", A=having(equipment=["cleaver", "belt"]), b={})
    assert [one.label for one in fight.gear(1)] == ["cleaver", "blow"]
    assert dealt(act(fight, 1, Strike(2))) == [9] and dealt(act(fight, 1, Strike(2, "blow"))) == [5]


def test_an_item_can_root_its_wearer():
    assert "cannot move" in until(fight_on(".Ab", A=having(equipment=["boots"]), b={}), 1).why_not(Move((0, 0)))


def test_only_plain_armour_goes_into_the_pack():
    fight = until(fight_on("Ab", A=having(equipment=["cap"]), b=having(equipment=["crown"])), 1)
    assert not fight.why_not(TakeOff(0), 1) and fight.why_not(TakeOff(0), 2)


def test_moved_counts_the_cells_since_the_last_attack():
    fight = fight_on("A.....b", A=having(weapon="lance"), b={})
    act(fight, 1, Move((3, 0)))
    act(fight, 1, Move((5, 0)))
    assert [dealt(act(fight, 1, Strike(2))) for _ in range(2)] == [[9], [4]]


def test_the_map_counts_who_stands_beside_a_fighter():
    fight = fight_on("ABc xde", A={}, B={}, c={}, d={}, e={}, x="crate")

    def counts():
        return attribute(fight, 2, "enemies_adjacent"), attribute(fight, 2, "friends_adjacent")

    assert counts() == (3, 1)
    fight.do(SetHitPoints(3, 0))
    assert counts() == (2, 1)
    fight = pickle.loads(pickle.dumps(fight))
    fight.do(SetHitPoints(1, 0))
    assert counts() == (2, 0)


def test_pack_tactics_needs_a_friend_beside_the_target():
    fight = fight_on("Ab.C", rules="d20", A=having(abilities=["pack tactics"]), b=having(dodge=11), C={})

    def chance():
        return float(fight.question(Strike(2), 1).answer()[fight.entity(2)].odds.hit)

    assert chance() == 0.5 and "Missed" in kinds(act(fight, 1, Strike(2), attack=[1]))
    fight.do(Place(3, (2, 0)))
    assert chance() == 0.75 and dealt(act(fight, 1, Strike(2), attack=[1, 15])) == [5]


def test_hit_dice_are_rolled_from_the_seed_and_stay_rolled(tmp_path):
    def rolled(fight):
        return [fight.look(one.id).max_hp for one in fight.fighters]

    fight, same, other = (fight_on("Abb.", seed=seed, A={}, b="ooze") for seed in (1, 1, 2))
    _, first, second = rolled(fight)
    assert rolled(same) == rolled(fight) != rolled(other) and first != second
    fight.do(Refit(2, {"equipment": "belt"}))
    fight.do(Clone(3))
    assert rolled(fight) == [200, first + 10, second, second]
    export_scenario(present_scene(fight), path := tmp_path / "scene.toml")
    assert rolled(Encounter(path, seed=9, private=True)) == rolled(fight)


def test_edits_keep_the_maximum_in_line_with_what_a_fighter_holds():
    fight = fight_on("Ab", A=having(equipment=["belt"]), b={})
    edits = SetStatus(1, "huge"), Refit(1, {"hp": 50}), SetHitPoints(1, 100), Refit(1, {"equipment": "none"})
    for edit, most in zip((*edits, SetStatus(1, "huge", on=False)), (230, 80, 100, 90, 70), strict=True):
        fight.do(edit)
        assert fight.look(1).max_hp == most


def test_an_edit_of_one_attribute_leaves_the_others_spent():
    fight = fight_on("Ab", A=mage(4, spells=["bolt"]), b={})
    act(fight, 1, Strike(2, "bolt"))
    fight.do(Refit(1, {"attributes.level": 5}))
    assert (attribute(fight, 1, "level"), attribute(fight, 1, "mana")) == (5, 1)


def test_saves_and_exports_keep_attributes_equipment_and_the_games_own_fields(tmp_path):
    fight = fight_on("Ab", A=mage(5, equipment=["wand", "wand", "belt", "cap"]), b={})
    act(fight, 1, Strike(2, "bolt"))
    save_fight(fight, tmp_path / "fight.json")
    export_scenario(present_scene(fight), tmp_path / "scene.toml")
    exported = Encounter(load_scene(tmp_path / "scene.toml", rules="d20"), seed=1, private=True)
    for again in (resume_fight(tmp_path / "fight.json", private=True), exported):
        assert (attribute(again, 1, "mana"), attribute(again, 1, "level"), again.look(1).max_hp) == (2, 3, 210)
        assert [item.own for item in again.combat.equipment(again.entity(1))["ring"]] == [{"glyph": "/"}] * 2


def test_the_ai_uses_an_items_spell_while_it_can_pay():
    assert ai_deals(fight_on("Ab", A=mage(6, equipment=["wand"]), b={}), 4) == [12, 12, 5, 5]


def test_the_ai_drinks_for_mana_once_it_has_run_out():
    fight = fight_on("Ab", A=mage(3, spells=["bolt"], aids=["ether"]), b={})
    assert ai_deals(fight, 4) == [12, 0, 12, 5]
    assert [entry.event.gear for entry in fight.log if isinstance(entry.event, Used)] == ["bolt", "ether", "bolt"]


def test_the_ai_counts_a_cost_in_hit_points():
    assert ai_deals(fight_on("Ab", A=having(spells=["blood"]), b={}), 1) == [5]


def test_the_ai_sees_an_attribute_change():
    fight = fight_on("A...b", A=having(sidearms=["lance"]), b={})
    assert ai_deals(fight, 3) == [0, 7, 5]


def test_the_ai_picks_a_target_for_which_a_condition_holds():
    fight = until(fight_on("bAc", A=having(sidearms=["finisher"]), b={}, c={"hp_left": 90}), 1)
    assert fight.suggest() == Strike(3, "finisher") and "other.hp" in fight.why_not(Strike(2, "finisher"))


def test_no_one_knows_before_its_go_whether_an_attack_will_recharge():
    fight = fight_on("Ab", A=having(weapon="fiery breath"), b={})
    assert "Recharged" not in kinds(act(fight, 1, Strike(2), step=[6]))
    assert fight.waiting(1) == {"fiery breath": Waiting(0, 5)}
    assert [entry.event for entry in fight.do(Wait())] == [Recharged(1, None, "fiery breath", True, 6)]


def test_fights_of_both_releases_resume_with_their_uses_and_cooldowns():
    first, second = (resume_fight(FIXTURES / f"fight-{number}.json", private=True) for number in (1, 2))
    assert [first.used(id) for id in (1, 3)] == [{}, {"fire arrows": 1}]
    assert second.used(1) == {"spit": 1} and list(second.waiting(1)) == ["spit"] and list(second.waiting(2)) == ["gale"]
    assert not second.combat.actions(second.entity(1))["spit"].ready


@pytest.mark.parametrize("name", ["fight-0.2.0", "fight-3"])
def test_a_cooldown_that_starts_in_an_older_fight_runs_from_that_moment(name, tmp_path):
    fight = resume_fight(FIXTURES / f"{name}.json", private=True)
    id = fight.current.id
    fight.do(Refit(id, {"weapon": "fiery breath"}))
    act(fight, id, Strike(at=next(cell for cell in fight.grid.beside(fight.current.at))))
    fight.run()
    save_fight(fight, path := tmp_path / "again.json")
    assert Replay(path).verify() == ""


def test_a_fight_that_the_second_release_pickled_keeps_its_uses_and_cooldowns():
    fight = pickle.loads((FIXTURES / "fight-0.2.0-cooldowns.pickle").read_bytes())
    assert (fight.used(2), fight.waiting(3)) == ({"force bolt": 1}, {"fiery breath": Waiting(0, 5)})
    told = len(fight.log)
    assert (fight.run().winner, fight.outcome.turns) == ("dragon", 7.833)
    rolls = [entry.event.face for entry in fight.log[told:] if isinstance(entry.event, Recharged)]
    assert rolls == [3, 6, 2, 6, 3, 4]


def test_the_ai_tells_apart_creatures_whose_gear_differs_only_in_its_numbers():
    def kind(damage, dodge):
        data = {
            "weapons": {"pin": {"damage": damage}},
            "items": {"cape": {"slot": "back", "dodge": dodge}},
            "creatures": {"imp": {"hp": 3, "weapon": "pin", "equipment": ["cape"]}},
        }
        return kind_of(Bestiary.load(data)["imp"])

    assert kind("1", 1) == kind("1", 1) and kind("2", 1) != kind("1", 1) != kind("1", 2)
