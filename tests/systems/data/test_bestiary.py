import pickle

import pytest

from scathe import Armour, Bestiary, Combat, FileError, Health, LoadedDice, Rulebook, ScatheError
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.rulebook import BUILT_IN


def load(tmp_path, text, **options):
    (path := tmp_path / "mine.toml").write_bytes(text.encode())
    return Bestiary.load(path, **options)


def damages(weapon):
    return [weapon.damage, *weapon.modes.values()]


def test_an_entry_gives_fresh_components_that_fight():
    bestiary, store = Bestiary.load(), MemoryStore()
    knight, troll, other = (store.create(*bestiary[kind].components()) for kind in ("Knight", "troll", "trolls"))
    hit = Combat(store=store, dice=LoadedDice(attack=[19], damage=[1])).attack(knight, troll)
    assert 0 < hit.hp_lost == store.get(other, Health).hp - store.get(troll, Health).hp


def test_the_creatures_between_them_deal_all_23_types():
    bestiary = Bestiary.load()
    weapons = [
        arm.weapon
        for creature in bestiary.values()
        for arm in creature.actions.values()
        if arm.weapon and arm.kind != "aid"
    ]
    dealt = {name for weapon in weapons for damage in damages(weapon) for name in damage.types}
    given = [bestiary.rules.status(effect.status) for weapon in weapons for effect in weapon.effects]
    dealt |= {name for status in given if status.entry.tick for name in status.entry.tick.types}
    assert dealt == set(bestiary.rules.settings.types) and len(dealt) == 23


def test_cutting_weapons_and_light_have_the_highest_damage():
    bestiary, best = Bestiary.load(), {}
    for name in bestiary.data.arms:
        for part in (part for damage in damages(bestiary.action(name).weapon) for part in damage.parts):
            mean = part.dice.plus + sum(term.count * (term.sides + 1) / 2 for term in part.dice.terms)
            for kind in part.types:
                best[kind] = max(best.get(kind, 0), mean / len(part.types))
    assert min(best.pop("slashing"), best.pop("light")) > max(best.values())


@pytest.mark.parametrize("rules", BUILT_IN)
def test_all_gear_works_under_every_rulebook(rules):
    bestiary, store = Bestiary.load(rules=rules), MemoryStore()
    combat = Combat(rules, seed=1, store=store)
    for name in bestiary.data.arms:
        attacker = store.create(*bestiary.changed("knight", {"weapon": name}).components())
        assert combat.attack(attacker, store.create(Health(99)))
    for name in bestiary.data.suits:
        assert bestiary.changed("knight", {"armour": [name, "fur"]}).armour().points


def test_no_two_creatures_look_the_same():
    looks = [(creature.entry.shape, creature.entry.colour) for creature in Bestiary.load().values()]
    assert len(set(looks)) == len(looks)


def test_a_file_adds_changes_and_removes(tmp_path):
    bestiary = load(
        tmp_path,
        """
        weapons.sword.modes.cut = "9 slashing"
        [creatures]
        goblin = false
        troll = { hp = 5, resistance = { cold = 50 } }
        ogre = { like = "troll", armour = 3 }
        orc = { like = "none", hp = 1 }
        """,
    )
    assert "goblin" not in bestiary and "goblin" in Bestiary.load()
    assert str(bestiary["knight"].weapon.damage) == "9 slashing"
    assert {Health: Health(5), Armour: Armour(3)}.items() <= {
        type(one): one for one in bestiary["ogre"].components()
    }.items()
    assert dict(bestiary["ogre"].entry.resistance.entries) == {"cold": 50, "fire": -25}
    assert bestiary["orc"].weapon is None


def test_a_file_reads_the_same_as_people_save_it(tmp_path):
    clean = '[creatures."bête noire"]\nhp = 5\nweapon = "flame sword"\narmour = "plate"\nmastery_bonus = 1\n'
    messy = '\ufeff[Creatures." Be\u0302te_Noire"]\r\n HP = 5 \r\n'
    messy += 'Weapon = "Flame  Sword "\r\nARMOUR = "Plate"\r\nmastery-bonus = 1'
    assert load(tmp_path, messy) == load(tmp_path, clean)


def test_every_fault_is_listed_with_file_entry_field_and_nearest_name(tmp_path):
    text = """
        weapons.pike = { damage = "1d8 peircing", rnge = 2 }
        aids.herb = { magic = true }
        creatures.ogre = { hp = -1, weapon = "clb", armour = "chian", resistance = { fier = 5 } }
        creatures.wisp = { like = "wrath" }
        creatures.blob = { dodge = 3 }
    """
    with pytest.raises(FileError) as error:
        load(tmp_path, text, rules="plain")
    found = dict(problem.removeprefix(f"{tmp_path / 'mine.toml'}: ").split(": ", 1) for problem in error.value.problems)
    expected = {
        "weapons.pike.damage": "'piercing'?",
        "weapons.pike.rnge": "'range'?",
        "aids.herb": "exactly one of",
        "creatures.ogre.hp": "at least 1",
        "creatures.ogre.weapon": "'club'?",
        "creatures.ogre.armour": "'chain'?",
        "creatures.ogre.resistance": "'fire'?",
        "creatures.wisp.like": "'wraith'?",
        "creatures.blob.hp": "is missing",
    }
    assert found.keys() == expected.keys()
    assert all(expected[place] in found[place] for place in found)


def test_a_weapon_with_no_damage_needs_the_rule_that_gives_it_some(tmp_path):
    text = 'weapons.stick.length = 30\ncreatures.orc.weapon = "stick"'
    assert load(tmp_path, text, rules="larp")["orc"].weapon.length == 30
    with pytest.raises(FileError, match="creatures.orc: stick lists no damage"):
        load(tmp_path, text, rules="plain")


def test_removing_gear_that_a_creature_carries_is_a_fault(tmp_path):
    with pytest.raises(FileError, match="creatures.troll.weapon"):
        load(tmp_path, "weapons.club = false")


def test_a_rulebook_without_a_type_loses_only_the_creatures_that_deal_it():
    bestiary = Bestiary.load(rules=Rulebook.load().extend(types={"dark": False}))
    assert bestiary["troll"].components()
    with pytest.raises(ScatheError, match="necromancer.*dark"):
        bestiary["necromancer"]


def test_it_pickles():
    assert pickle.loads(pickle.dumps(Bestiary.load(rules="larp"))) == Bestiary.load(rules="larp")
