import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scathe import ScatheError
from scathe.game.encounter import Encounter, distance, load_scene


def cast(text):
    return [(place.side, place.kind, place.changes) for place in load_scene(text).placements]


@pytest.mark.parametrize(
    "text",
    [
        "knight v 2 goblin",
        " KNIGHT  vs. 2 Goblins ",
        "1 knight versus goblin, goblin",
        "knight v 2x goblins",
        "knight\tV goblin and goblin",
    ],
)
def test_a_matchup_reads_however_it_is_typed(text):
    assert cast(text) == [("knight", "knight", {}), ("goblin", "goblin", {}), ("goblin", "goblin", {})]


def test_plurals_and_several_kinds_on_a_side():
    assert [kind for _, kind, _ in cast("2 frost wolves + fire-imp v 1 wraiths")] == [
        "frost wolf",
        "frost wolf",
        "fire imp",
        "wraith",
    ]


def test_overrides_reach_the_creature():
    scene = load_scene(
        "knight(weapon=Flame Sword, hp=44) v troll(armor=plate+chain, resistance.cold=50, resistance.acid=-5)"
    )
    knight, troll = scene.creatures
    assert (knight.weapon.name, knight.entry.hp, troll.armour().points) == ("flame sword", 44, 6)
    assert dict(troll.entry.resistance.entries) == {"acid": -5, "cold": 50, "fire": -25}


@pytest.mark.parametrize(
    "overrides", ["damage=1d4+1 fire + 2 cold, weapon=axe", "weapon=axe, damage=1d4+1 fire + 2 cold"]
)
def test_a_damage_override_holds_on_either_side_of_a_weapon(overrides):
    assert str(load_scene(f"knight({overrides}) v troll").creatures[0].weapon.damage) == "1d4+1 fire + 2 cold"


def test_a_varied_scene_equals_the_matchup_written_out():
    varied = load_scene("knight(hp=9) v 2 troll").vary("Troll", "armour", "plate").vary("knight", "hp", 50)
    assert varied.placements == load_scene("knight(hp=50) v 2 troll(armour=plate)").placements


def test_varying_a_kind_on_both_sides_asks_which():
    scene = load_scene("knight v knight")
    with pytest.raises(ScatheError, match="side 2"):
        scene.vary("knight", "hp", 5)
    assert [one.entry.hp for one in scene.vary("knight (side 2)", "hp", 5).creatures][1] == 5


@pytest.mark.parametrize(
    "text", ["499 goblin v orc", "orc v 2 goblin v 9 troll", "125 orc v 125 goblin v 125 troll v 125 mage"]
)
def test_everyone_has_a_cell_of_their_own(text):
    fight = Encounter(text, private=True, history=False)
    assert len(fight.blockers) == len(fight.fighters)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("knight v trol", "did you mean 'troll'?"),
        ("knight", "'knight v troll'"),
        ("knigt", "'knight v 3 goblin'"),
        ("ambsh", "did you mean 'ambush'?"),
        ("knight v", "a fighter is missing"),
        ("knight v 0 goblin", "starts at 1"),
        ("knight v 500 goblin", "at most 500"),
        ("knight v 999999999 goblin", "at most 500"),
        ("knight(weapn=axe) v troll", "did you mean 'weapon'?"),
        ("knight(weapon=ax) v troll", "did you mean 'axe'?"),
        ("knight(armour=plat) v troll", "did you mean 'plate'?"),
        ("knight(resistance.fier=5) v troll", "did you mean 'fire'?"),
        ("knight(hp=0) v troll", "hp"),
        ("knight(hp) v troll", "write it like hp=40"),
        ("knight(hp=4 v troll", "cannot read"),
        ("monk(armour=plate) v troll", "cannot wear plate"),
        ("knight v crate", "needs a creature"),
        ("orc v orc v orc v orc v orc", "2 to 4 sides"),
        ("orc v orc" + ", orc" * 1000, "4,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_matchup_says_what_is_wrong(text, says):
    with pytest.raises(ScatheError) as error:
        load_scene(text)
    assert says in str(error.value)


FIELDS = "hp weapon armour damage traits speed resistance resistance.fire durability wears pack like mastery spells"
VALUES = "0 1 -1 2.5 99999999999999999999 none axe plate+chain object hero sleep 1d6! nan fireball"
OVERRIDE = st.builds("{}={}".format, st.sampled_from(FIELDS.split()), st.sampled_from([*VALUES.split(), "2d6 life"]))
WORDS = st.sampled_from(["knight", "3 goblins", "crate", " v ", "(", ")", ",", "+", "=", ".", "\0", "0"])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(WORDS | OVERRIDE | st.text(max_size=3), max_size=9).map("".join)
    | st.lists(OVERRIDE, max_size=3).map(lambda some: f"knight({','.join(some)}) v goblin")
)
def test_any_text_gives_a_fight_or_a_scathe_error(text):
    scene = None
    with contextlib.suppress(ScatheError):
        scene = load_scene(text)
    assert scene is None or Encounter(scene, seed=1, private=True, history=False).run().turns >= 0


@pytest.mark.parametrize("cells", [1, 2, 5, 6, 13, 60])
@pytest.mark.parametrize("text", ["knight v troll", "7 orcs + mage v 490 goblins"])
def test_the_front_ranks_stand_at_the_distance_asked_for(text, cells):
    scene = load_scene(text, distance=cells)
    one, other = ([place.at for place in scene.placements if place.side == side] for side in scene.sides)
    assert min(distance(a, b) for a in one for b in other) == cells and len({*one, *other}) == len(scene.placements)
    assert cells != 6 or scene == load_scene(text)


def test_four_sides_come_no_nearer_than_their_ranks_allow():
    scene = load_scene("5 orcs v 5 goblins v 5 trolls v 5 mages", distance=1)
    assert len({place.at for place in scene.placements}) == 20


@pytest.mark.parametrize(
    ("text", "cells", "says"), [("duel", 3, "map of its own"), ("orc v orc", 0, "1 to 60"), ("orc v orc", 1.5, "whole")]
)
def test_a_distance_is_for_a_matchup_and_is_a_whole_number(text, cells, says):
    with pytest.raises(ScatheError, match=says):
        load_scene(text, distance=cells)
