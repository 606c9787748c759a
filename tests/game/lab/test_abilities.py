"""Abilities, areas and decimals in the lab."""

import pytest

from scathe import Bestiary, ScatheError
from scathe.game.encounter import load_scene
from scathe.game.lab import catalogue, diff, grid, simulate, variants
from scathe.game.lab.choices import changed, changed_bestiary, read_choice
from scathe.game.lab.idle import idle_changes

MINE = """
types.void = { passes_armour = true }
statuses.hexed = { turns = 9, helpless = true }
statuses.hot = { damage = "2 fire", triggers = [{ when = "turn", heal = "1d4" }] }
spells.hex = { effects = [{ status = "hexed" }], uses = 1 }
weapons.dart = { damage = "3 to 7 void" }
weapons.pin = { damage = "1d4 piercing + 1 fire" }
"""


@pytest.fixture
def scene(tmp_path):
    (path := tmp_path / "mine.toml").write_text(MINE)
    return lambda matchup="knight v troll", rules=None: load_scene(matchup, rules=rules, data=[path])


@pytest.mark.parametrize("path", ["venom.turns", "statuses.venom.turns", "rules.statuses.venom.turns"])
def test_a_fallback_status_changes_field_by_field(scene, path):
    venom = changed(scene(), [f"{path}+=2"]).rules.status("venom").entry
    assert (venom.turns, venom.stacks, str(venom.tick)) == (5, 3, "2 poison")


def test_so_do_fallback_types_gear_and_creatures():
    sets = ["physical.passes_armour=on", "fiery breath.recharge=6", "tempered plate.pool-=4", "dragon.hp=99"]
    book = changed_bestiary(Bestiary.load(), sets)
    physical, breath = book.rules.damage_type("physical").entry, book["dragon"].actions["fiery breath"]
    assert physical.passes_armour and "blunt" in physical.covers
    assert (breath.recharge, str(breath.area), book["dragon"].entry.hp) == (6, "cone 4", 99)
    assert book["knight"].armour().points == 20 and book["knight"].armour().pieces[0].durability == 8
    assert {"venom", "stunned"} < set(catalogue()["statuses"]) and "physical" in catalogue()["types"]


def test_a_number_picks_one_trigger_or_effect(scene):
    sets = [
        "regenerating.triggers.1.heal-=2",
        "regenerating.triggers.2.types=cold+acid",
        "vampiric.triggers.1.heal+=25",
    ]
    after = changed(scene(), [*sets, "hot.triggers.1.heal+=1", "hot.damage+=1", "hex.effects.1.chance=50"])
    heals, sears = after.rules.status("regenerating").entry.triggers
    assert (heals.heal, heals.unless, sears.types) == (3, ("seared",), ("cold", "acid"))
    assert after.rules.status("vampiric").entry.triggers[0].heal == "75%"
    assert (after.rules.status("hot").entry.triggers[0].heal, after.rules.status("hot").entry.damage) == (
        "1d4+1",
        "3 fire",
    )
    assert after.bestiary.action("hex").weapon.effects[0].chance == 50
    with pytest.raises(ScatheError, match="this list has 2"):
        changed(scene(), ["regenerating.triggers.3.heal=1"])


@pytest.mark.parametrize(
    ("change", "damage"),
    [
        ("dart.damage+=1", "4 to 8 void"),
        ("dart.damage-=4", "(3 to 7)-4 void"),
        ("dart.damage+=0.1", "(3 to 7)+0.1 void"),
        ("dart.damage=2 to 9", "2 to 9 void"),
        ("dart.damage=1.3", "1.3 void"),
        ("pin.damage+=0.25", "1d4+0.25 piercing + 1 fire"),
    ],
)
def test_ranges_and_decimals_shift(scene, change, damage):
    assert (
        str(changed(scene(rules="action"), [change]).bestiary.action(change.partition(".")[0]).weapon.damage) == damage
    )


def test_a_sum_of_decimals_is_exact(scene):
    assert changed(scene("orc(hp=0.1) v troll", "action"), ["orc.hp+=0.2"]).creatures[0].entry.hp == 0.3


def test_a_files_statuses_and_types_outlast_a_change_of_rules(scene):
    for one in variants(
        scene("knight(weapon=dart, abilities=hot) v orc"), {"rules": ["d20", "larp"], "hot.turns": [7]}
    ):
        assert one.scene.rules.status("hot").entry.turns == 7 and one.scene.rules.damage_type("void")
        assert simulate(one.scene, 1).fights == 1


def test_a_hex_that_decides_the_fight_is_cast_and_counted(scene):
    without, hexing = (
        simulate(scene(f"goblin(hp=30, spells={spells}) v orc(might=9)"), 20) for spells in ("none", "hex")
    )
    assert hexing.wins["goblin"].share > without.wins["goblin"].share + 0.4
    assert hexing.sides["goblin"].fighters["goblin"].uses["hex"] == hexing.sides["orc"].gained["hexed"] == 1


def test_a_report_counts_each_firing_for_the_holder_whatever_the_trigger_does(tmp_path):
    (path := tmp_path / "mine.toml").write_text("""
    statuses.clean = { triggers = [{ when = "struck", cure = "prone" }] }
    statuses.rot = { turns = 99, triggers = [{ when = "turn", damage = "10 magic" }] }
    creatures.hag = { hp = 99, weapon = "touch", abilities = ["clean"] }
    creatures.oaf = { hp = 30, damage = "1" }
    weapons.touch = { damage = "1", effects = [{ status = "rot" }] }
    """)
    sides = simulate(load_scene("hag v oaf", rules="roguelike", data=[path]), 2).sides
    assert sides["hag"].fighters["hag"].triggers == {"clean": sides["oaf"].attacks}
    assert sides["oaf"].fighters["oaf"].triggers == {"rot": 3}


def test_a_report_counts_triggers_healing_and_areas(scene):
    thorny = simulate(scene("monk(abilities=thorny) v troll(hp=300)", "roguelike"), 3)
    monk, troll = thorny.sides["monk"], thorny.sides["troll"]
    # The last blow fells the monk, and one at 0 has no thorns.
    assert monk.fighters["monk"].triggers == {"thorny": pytest.approx(troll.attacks - 1)}
    assert troll.healing == {"regenerating": troll.healed} and troll.fighters["troll"].triggers["regenerating"] > 0
    assert list(simulate(scene(), 5).sides["knight"].healing) == ["potion"]
    mage = simulate(scene("mage(spells=fireball) v 3 goblins(speed=10)"), 3).sides["mage"].fighters["mage"]
    assert (mage.enemies_caught["fireball"] > 1.4, mage.friends_caught) == (True, {})


@pytest.mark.parametrize(
    ("key", "rules", "why"),
    [
        ("knight.to_hit", "action", "every attack lands"),
        ("tempered plate.pool", "roguelike", "armour works as a reduction"),
        ("plate.points", "standard", "have a `pool`"),
        ("sword.critical_face", "plain", "the rule critical is off"),
    ],
)
def test_a_change_that_can_do_nothing_is_named(scene, key, rules, why):
    assert why in idle_changes([key], [scene(rules=rules)])[0]
    assert not idle_changes([key], [scene(rules="standard" if rules != "standard" else "chained")])


def test_a_grid_keeps_the_attacker_out_of_its_own_burst():
    cells = grid("mage(hp=1)", ["fireball"], ["orc(hp=40)"], within=1).cells
    assert cells["fireball"]["orc(hp=40)"].turns.mean < 4


def test_a_fighters_damage_is_that_of_the_first_attack_of_its_routine(scene):
    one, other = changed(scene("dragon v troll(weapon=great jaws)"), ["dragon.damage+=2"]).creatures
    assert [str(one.actions[name].weapon.damage) for name in one.entry.routines[0][:2]] == [
        "2d8+2 piercing",
        "1d8 slashing",
    ]
    assert str(other.weapon.damage) == "2d8 piercing"


@pytest.mark.parametrize(("status", "changed"), [("seared", ["troll"]), ("venom", ["spider"]), ("prone", None)])
def test_diff_finds_the_creatures_that_a_status_bears_on(status, changed):
    old = Bestiary.load()
    everyone = [name for name, one in old.items() if not one.is_object]
    assert diff(old, changed_bestiary(old, [f"{status}.turns=9"]), [], 1).changed == (changed or everyone)


def test_a_trigger_that_gives_a_status_is_counted_once(scene):
    def triggers(sets):
        base = scene("monk(hp=999, to_hit=30) v orc(hp=200, abilities=wrathful)", "action")
        return simulate(changed(base, sets), 3).sides["orc"].fighters["orc"].triggers

    assert triggers([]) == triggers(["wrathful.triggers.1.heal=2"]) == {"wrathful": 1}


def test_a_range_may_have_decimals():
    assert read_choice("imp.hp=0.1..0.4:0.1")[1] == [0.1, 0.2, 0.3, 0.4]
    assert read_choice("imp.hp+=2..0.9:0.5")[1] == [2, 1.5, 1]
    with pytest.raises(ScatheError, match="ambiguous"):
        read_choice("imp.hp=+0.5")


def test_the_ai_goes_on_hitting_one_who_heals_in_answer(scene):
    base = scene("knight(hp=999) v orc(hp=100, abilities=wrathful)")
    assert simulate(changed(base, ["wrathful.triggers.1.heal=40"]), 3).wins["knight"].share == 1
