"""The shipped creatures: their armour, their sizes, and what becomes of files written for the first release."""

import re
from pathlib import Path

import pytest
from msgspec.structs import asdict, replace

from scathe import Armour, Bestiary, Combat, FileError, Health, LoadedDice, Rulebook
from scathe.game.encounter import Replay, export_scenario, load_scene
from scathe.game.lab import simulate
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.rulebook import BUILT_IN
from tests.systems.data.test_bestiary import load

ROOT = Path(__file__).parents[3]


def spawned(*kinds, rules="standard", **dice):
    bestiary, store = Bestiary.load(rules=rules), MemoryStore()
    combat = Combat(rules, store=store, dice=LoadedDice(**dice)) if dice else Combat(rules, store=store, seed=1)
    return combat, *(store.create(*bestiary[kind].components()) for kind in kinds)


def without_words(entry):
    return {key: value for key, value in asdict(entry).items() if key not in ("about", "article", "plural")}


@pytest.mark.parametrize("base", ["standard", "larp"])
def test_the_changelog_restores_the_released_data(tmp_path, base):
    section = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8").partition("### Data files")[2].partition("\n### ")[0]
    data, larp = re.findall(r"```toml\n(.*?)```", section, re.DOTALL)[:2]
    (tmp_path / "rules.toml").write_text(larp)
    restored = load(tmp_path, data, rules=tmp_path / "rules.toml" if base == "larp" else base)
    released = Bestiary.load(ROOT / "tests/systems/fixtures/data-2bccc05.toml", shipped=False)
    assert len(released) == 30 and restored.rules.status("asleep").entry.turns == 3
    for table in ("weapons", "spells", "aids", "suits"):
        for name, old in getattr(released.data, table).items():
            assert without_words(getattr(restored.data, table)[name]) == without_words(old)
    for name, old in released.items():
        assert without_words(replace(restored[name].entry, parts=None)) == without_words(old.entry)
        assert set(restored[name].parts) == set(old.parts)


def test_the_knights_plate_outlasts_four_goblin_blows():
    combat, knight = spawned("knight")
    hits = [combat.hit(knight, f"{amount} slashing") for amount in (5, 6, 5, 6)]
    assert [hit.hp_lost for hit in hits] == [0] * 4 and combat.store.get(knight, Armour).points == 2


@pytest.mark.parametrize("rules", BUILT_IN)
def test_a_suit_has_its_kinds_points_unless_armour_is_a_pool(rules):
    bestiary = Bestiary.load(rules=rules)
    is_pool = bestiary.rules.settings.armour.works_as == "pool"
    assert bestiary["knight"].armour().points == (24 if is_pool and rules != "larp" else 5)


@pytest.mark.parametrize(("damage", "hp"), [("9 slashing", 55), ("8 fire", 48), ("8 acid", 50)])
def test_the_troll_regenerates_unless_burnt(damage, hp):
    combat, troll = spawned("troll", rules="roguelike")
    combat.hit(troll, damage)
    combat.advance(turns=1)
    assert combat.store.get(troll, Health).hp == hp


def test_the_vampire_bat_drinks():
    combat, bat, monk = spawned("vampire bat", "monk", rules="plain", attack=[19], damage=[3])
    combat.hit(bat, 5)
    assert combat.attack(bat, monk).hp_lost == 4 and combat.store.get(bat, Health).hp == 4


def test_the_spiders_venom_stacks():
    combat, spider, monk = spawned("spider", "monk", rules="plain", attack=[19, 19], damage=[1, 1])
    combat.attack(spider, monk)
    combat.attack(spider, monk)
    combat.advance(turns=1)
    assert combat.stacks(monk, "venom") == 2 and combat.store.get(monk, Health).hp == 32 - 2 - 4


def test_the_undead_do_not_sleep():
    undead = [name for name, one in Bestiary.load().items() if "undead" in one.entry.traits]
    combat, *sleepers = spawned("orc", *undead)
    for one in sleepers:
        combat.hit(one, Bestiary.load().action("sleep").weapon.damage)
    assert [bool(combat.statuses(one)) for one in sleepers] == [True, False, False]


def test_under_larp_the_creatures_have_that_games_size():
    bestiary = Bestiary.load(rules="larp")
    assert all(4 <= bestiary[name].entry.hp <= 6 for name in ("knight", "soldier", "archer", "cleric", "mage", "orc"))
    assert not any(one.entry.resistance and one.entry.resistance.entries for one in bestiary.values())
    combat, mage, orc = spawned("mage", "orc", rules="larp")
    combat.attack(mage, orc, weapon=bestiary.action("sleep").weapon)
    assert combat.statuses(orc) == {"asleep": 180}
    assert 7 < simulate(load_scene("knight v orc", rules="larp"), 20).turns.median < 14


def test_a_creatures_own_fields_hold_in_the_sizes_that_it_inherits(tmp_path):
    text = """[creatures]
    ogre = { like = "troll", HP = 70, resistance.cold = 50 }
    cub = { like = "troll", might = 0 }
    elder = { like = "troll", hp = 90, sizes.larp.hp = 20 }
    giant = { like = "troll", sizes.larp = false }
    """
    (tmp_path / "club.toml").write_text('extends = "larp"')
    bestiary, kinds = load(tmp_path, text, rules=tmp_path / "club.toml"), ("ogre", "cub", "elder", "giant")
    assert [bestiary[kind].entry.hp for kind in kinds] == [70, 12, 20, 58]
    assert [bestiary.rebased("standard")[kind].entry.hp for kind in kinds] == [70, 58, 90, 58]
    assert dict(bestiary["ogre"].entry.resistance.entries) == {"cold": 50}
    assert bestiary.changed("knight", {"hp": 40}).entry.hp == 40
    assert load_scene("duel", rules="larp").vary("orc", "hp", 9).creatures[1].entry.hp == 9


@pytest.mark.parametrize(
    ("size", "fault"),
    [("hpp = 3", "creatures.orc.sizes.larp.hpp: "), ("like = 'troll'", "a size cannot have `like`")],
)
def test_a_faulty_size_is_refused_under_any_rules(tmp_path, size, fault):
    with pytest.raises(FileError, match=fault):
        load(tmp_path, f"[creatures.orc]\nsizes.larp = {{ {size} }}")


def test_a_file_of_the_first_release_keeps_names_that_are_shipped_now(tmp_path):
    text = """
    weapons.talons = { damage = "2d4 slashing" }
    suits."tempered plate" = { kind = "plate" }
    creatures.dragon = { hp = 300, weapon = "talons", armour = "tempered plate" }
    """
    dragon = load(tmp_path, text, rules="larp")["dragon"]
    assert (dragon.entry.hp, dragon.entry.abilities, list(dragon.actions)) == (300, (), ["talons"])
    assert dragon.armour().pieces == [Rulebook.load().piece("plate")]


def test_a_spell_or_a_kind_of_armour_can_take_the_name_of_new_gear(tmp_path):
    rules = Rulebook.load().extend(armour={"kinds": {"boiled leather": {"points": 3}}})
    text = """
    spells."fiery breath" = { school = "fire", level = 5 }
    creatures.shaman = { hp = 9, spells = ["fiery breath"], armour = "boiled leather" }
    """
    bestiary = load(tmp_path, text, rules=rules)
    assert bestiary["shaman"].armour().points == 3 and bestiary["shaman"].actions["fiery breath"].area == ""
    assert all(creature.components() for creature in bestiary.values())


@pytest.mark.parametrize("rules", BUILT_IN)
def test_a_copy_of_the_released_data_loads_over_the_shipped_data(rules):
    bestiary = Bestiary.load(ROOT / "tests/systems/fixtures/data-2bccc05.toml", rules=rules)
    assert (bestiary["knight"].entry.hp, bestiary["knight"].armour().points) == (40, 5)


def test_the_scene_of_an_old_replay_is_exported_with_its_own_data(tmp_path):
    old = Replay(ROOT / "tests/game/encounter/fixtures/replay-1.json").scene()
    export_scenario(old, tmp_path / "old.toml")
    new = load_scene(tmp_path / "old.toml").bestiary
    assert new.action("fireball") == old.bestiary.action("fireball") and new["troll"].entry.abilities == ()


@pytest.mark.parametrize("rules", sorted(set(BUILT_IN) - {"larp"}))
def test_the_mushroom_burns_whoever_is_beside_it(rules):
    bestiary = Bestiary.load(rules=rules)
    dice = LoadedDice(damage=[1, 1, 2], save=[11, 12])
    combat = Combat(bestiary, store=MemoryStore(), dice=dice, nearby=lambda entity, cells, whom: [2, 3])
    mushroom, *others = (combat.spawn(kind) for kind in ("mushroom", "monk", "monk"))
    combat.hit(mushroom, "6 dark")
    assert [combat.store.get(one, Health).hp for one in others] == [28, 30]


def test_the_duellist_answers_a_miss_in_melee_and_no_other():
    combat, duellist, monk, archer = spawned("duellist", "monk", "archer", rules="plain", attack=[2, 2, 19], damage=[5])
    combat.attack(archer, duellist)
    combat.attack(monk, duellist)
    assert [combat.store.get(one, Health).hp for one in (archer, monk)] == [18, 27]


def test_the_constrictor_holds_and_squeezes_until_it_falls():
    combat, snake, monk = spawned("constrictor", "monk", rules="plain", attack=[19], damage=[2, 3], save=[11, 11])
    combat.attack(snake, monk)
    combat.advance(turns=1)
    assert (combat.store.get(monk, Health).hp, combat.can_move(monk)) == (27, False)
    combat.hit(snake, 24)
    assert combat.can_move(monk)


@pytest.mark.parametrize("rules", BUILT_IN)
def test_a_duellist_and_a_constrictor_fight_it_out_under_any_rules(rules):
    assert simulate(load_scene("duellist v constrictor", rules=rules), 3).turns.median < 100
