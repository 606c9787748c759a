import pytest

from scathe import ScatheError
from scathe.game.encounter import load_scene
from scathe.game.lab import simulate, variants
from scathe.game.lab.choices import changed, read_choices


def varied(scene, *written):
    return variants(scene, read_choices(written))


def test_lists_and_ranges_are_read_as_people_type_them():
    assert read_choices([" Troll . HP = 30..50:10, 75", "knight.might=1..-1", "knight.weapon=flame sword , axe"]) == {
        "troll.hp": [30, 40, 50, 75],
        "knight.might": [1, 0, -1],
        "knight.weapon": ["flame sword", "axe"],
    }


def test_every_combination_is_a_variant():
    found = varied("knight v troll", "knight.weapon=axe,mace", "troll.hp=5,6")
    assert [one.label for one in found] == ["axe, 5", "axe, 6", "mace, 5", "mace, 6"]
    knight, troll = found[2].scene.creatures
    assert (knight.weapon.name, troll.entry.hp) == ("mace", 5)


def test_a_damage_holds_whichever_side_of_the_weapon_it_is_named():
    (one,) = varied("knight v troll", "knight.damage=9 fire", "knight.weapon=axe")
    assert str(one.scene.creatures[0].weapon.damage) == "9 fire"


def test_rulebooks_rules_and_settings_can_be_varied():
    (one,) = varied("knight v troll", "rules.ignite.per=4", "rules.Crush=off", "rules=Elemental")
    rules = one.scene.rules
    assert (rules.settings.armour.works_as, rules.settings.ignite.per, rules.on.crush) == ("band", 4, False)


def test_a_variant_is_the_matchup_written_for_it():
    written = "knight.armour=Plate+chain", "goblin.resistance.fire=50", "knight.aids=none", "knight.damage=1d4+1 fire"
    text = "knight(hp=20, armour=Plate+chain, aids=none, damage=1d4+1 fire) v 2 goblin(resistance.fire=50)"
    assert simulate(text, 10).sides == simulate(changed(load_scene("knight(hp=20) v 2 goblins"), written), 10).sides


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["troll.hp"], "cannot read"),
        (["troll.hp=1,,2"], "cannot read"),
        (["hp=1,2"], "say whose 'hp'"),
        (["trol.hp=1,2"], "did you mean 'troll'"),
        (["troll.hpp=1,2"], "did you mean 'hp'"),
        (["knight.weapon=axe,flame swrd"], "did you mean 'flame sword'"),
        (["rules=clasic"], "did you mean 'classic'"),
        (["rules.crsh=off"], "did you mean 'crush'"),
        (["troll.traits=object"], "no creature left"),
        (["opponent+=orc"], "not a number"),
        (["knight.armour+=1"], "no number to raise"),
        (["troll.hp=30-60"], "write it like 30..60"),
        (["troll.hp=1..9:0"], "cannot be 0"),
        (["troll.hp=1..1000000000000"], "from 1 to 500 values"),
        (["troll.hp=1..100", "knight.hp=1..100"], "at most 500 variants"),
        (["troll.hp=1", "Troll.hp=2"], "varied twice"),
    ],
)
def test_bad_choices_are_refused(written, message):
    with pytest.raises(ScatheError, match=message):
        varied("knight v troll", *written)


def after(scene, *written):
    return changed(load_scene(scene), written)


@pytest.mark.parametrize("written", ["knight.to_hit=+1", "knight.to_hit=-1..+1", "sword.to_hit= +1,2"])
def test_a_plus_after_the_equals_is_ambiguous(written):
    with pytest.raises(ScatheError, match="ambiguous"):
        varied("knight v troll", written)
    with pytest.raises(ScatheError, match="ambiguous"):
        load_scene("knight(to_hit=+1) v troll")


def test_a_relative_change_starts_from_each_fighters_own_number():
    scene = after(
        "knight(hp=7) + cleric(hp=20) v troll(resistance.fire=10)",
        "knight + cleric.hp -= 2",
        "opponent.resistance.fire+=5",
    )
    assert [creature.entry.hp for creature in scene.creatures[:2]] == [5, 18]
    assert scene.creatures[2].entry.resistance["fire"] == 15
    found = varied("knight(to_hit=4) v troll", "knight.to_hit+=-1..1")
    assert [one.scene.creatures[0].entry.to_hit for one in found] == [3, 4, 5]


def test_gear_statuses_and_types_change_one_field_at_a_time():
    scene = after(
        "knight v mage", "sword.damage+=2", "fireball.damage=9d6", "poisoned.turns=7", "types.fire.item_save=1"
    )
    sword, fireball = scene.creatures[0].weapon, scene.creatures[1].actions["fireball"]
    assert [damage.text for damage in sword.modes.values()] == ["1d10+3 slashing", "1d6+3 piercing"]
    assert (fireball.weapon.damage.text, fireball.uses) == ("9d6 intense fire", 3)
    old, new = load_scene("duel").rules.plain(), scene.rules.plain()
    assert new["statuses"]["poisoned"] == old["statuses"]["poisoned"] | {"turns": 7}
    assert after("duel", "plate.points+=1").rules.piece("plate").points == scene.rules.piece("plate").points + 1
    assert new["types"]["fire"] == old["types"]["fire"] | {"item_save": 1}


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("goblin.count=9", "9 goblin"),
        ("goblin.count-=2", "goblin"),
        ("opponent=2 orcs(hp=5, dodge=1)", "2 orc(hp=5, dodge=1)"),
        ("goblin.kind=orc", "3 orc"),
    ],
)
def test_another_count_or_opponent_is_the_matchup_written_for_it(written, typed):
    one, other = after("knight v 3 goblin", written), load_scene(f"knight v {typed}")
    assert one.grid == other.grid
    assert [(p.kind, p.at, p.changes) for p in one.placements] == [(p.kind, p.at, p.changes) for p in other.placements]


def test_on_a_map_more_fighters_take_free_floor():
    scene = after("opening", "troll.count=4")
    cells = [place.at for place in scene.placements]
    assert sum(place.kind == "troll" for place in scene.placements) == 4 and len(set(cells)) == len(cells)
    with pytest.raises(ScatheError, match="no creature left"):
        after("knight v troll", "troll.count=0")
