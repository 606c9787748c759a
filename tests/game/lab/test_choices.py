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
