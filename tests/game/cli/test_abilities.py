"""One file with statuses, gear and a creature, through each command."""

import json
import re
from pathlib import Path

import pytest

from scathe import Bestiary, Combat
from scathe.game.cli import main
from scathe.game.encounter.kit import kit_of
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.rulebook import BUILT_IN

STATUSES = """
[statuses]
wrathful = { triggers = [{ when = "hurt", below = 50, status = "furious" }] }
furious = { forever = true, damage = 4, speed = 25 }
"""
WYRM = """
[weapons]
jaws = { damage = "2d10 piercing", effects = [{ status = "prone", save = 15 }] }
breath = { damage = "8d6 fire check dex 15", area = "cone 4", recharge = 5 }

[spells]
hex = { effects = [{ status = "furious" }] }

[creatures.wyrm]
hp = 140
routine = ["jaws", "claws", "claws"]
sidearms = ["breath"]
abilities = ["wrathful"]
immune = ["asleep", "burning"]
saves = { dex = 4, con = 9 }
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("wyrm.toml").write_text(STATUSES + WYRM)

    def run(*words, status=0):
        assert main([*words, "--data", "wyrm.toml"] if words[0] != "check" else list(words)) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words else out + err

    return run


@pytest.mark.parametrize("rules", ["standard", "d20", "action"])
def test_the_wyrm_is_checked_and_fights(run, rules):
    assert "ok" in run("check", "wyrm.toml", "--rules", rules)
    assert "breath" in run("fight", "3 knights v wyrm", "--seed", "1", "--rules", rules)
    table = run("sim", "3 knights v wyrm(hp=40)", "-n", "3", "-j", "1", "--seed", "1", "--rules", rules)
    assert re.search(r"wyrm: breath, enemies +\d", table) and re.search(r"wyrm: furious +\d", table)
    assert re.search(rf"wyrm: fire +\d+\.\d{{{2 if rules == 'action' else 1}}}\n", table)


def test_the_odds_of_a_routine_give_each_attack_and_the_whole(run):
    odds = run("odds", "wyrm", "monk(hp=99)", "--rules", "roguelike", "--json")
    assert (odds["mean"], odds["statuses"], odds["routine"]["others"][0]["mean"]) == (11, {"prone": 0.7}, 3.5)
    assert odds["routine"]["mean"] == 18 and odds["routine"]["samples"] == 0
    assert "The whole routine (jaws + claws + claws)" in run("odds", "wyrm", "monk")


@pytest.mark.parametrize("attacker", ["breath", "wyrm(weapon=breath)"])
def test_an_area_has_no_roll_to_hit(run, attacker):
    odds = run("odds", attacker, "monk(hp=99, dodge=99)", "--json")
    assert (odds["hit"], odds["area"], odds["routine"], min(map(int, odds["hp_lost"]))) == (1, "cone 4", None, 4)


def test_odds_name_statuses_and_the_attackers_hit_points(run):
    assert run("odds", "hex", "orc") == (
        "The hex takes none of the orc's hit points; the chance is 100% to give it the status furious.\n"
    )
    assert "is 0% to give it the status asleep" in run("odds", "sleep", "skeleton")
    assert "the attacker loses 2 hit points" in run("odds", "axe", "monk(hp=99, abilities=thorny)", "--rules", "action")
    assert "the attacker gains 1 to 2 hit points" in run("odds", "vampire bat", "monk", "--rules", "roguelike")


def test_decimals_keep_their_own_rows(run):
    rows = re.findall(r"^ +([\d.]+) +25.0%", run("odds", "1d4", "orc(armour=75)", "--rules", "action"), re.MULTILINE)
    assert rows == ["0.25", "0.5", "0.75", "1"]


def test_statuses_may_have_a_file_of_their_own(run):
    Path("a.toml").write_text(WYRM)
    Path("b.toml").write_text(STATUSES)
    Path("c.toml").write_text('extends = "d20"')
    kinds = re.findall(r"ok \((.*)\)", run("check", "a.toml", "b.toml", "c.toml"))
    assert kinds == ["rulebook", "statuses and types", "gear and bestiary"]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('statuses.x.triggers = [{ when = "hurts", heal = 1 }]', "statuses.x.triggers.1.when: "),
        ('statuses.x.triggers = [{ when = "turn", heal = "50%" }]', "statuses.x.triggers.1: heal"),
        ('statuses.x.triggers = [{ when = "hurt", status = "cross" }]', "statuses.x.triggers.1.status: "),
        ('creatures.orc.abilities = ["thorney"]', "creatures.orc.abilities.1: "),
        ('weapons.axe.effects = [{ status = "cross" }]', "weapons.axe.effects.1.status: "),
        ('spells.fireball.area = "ring 2"', "spells.fireball.area: "),
        ("statuses.x.turns = 1\ncreaturs.orc.hp = 1", "creaturs: "),
    ],
)
def test_bad_data_is_refused_by_file_entry_and_field(run, text, place):
    Path("bad.toml").write_text(text)
    assert f"bad.toml: {place}" in run("check", "bad.toml", status=2)


def test_a_condition_that_nearly_names_a_trait_is_a_warning(run):
    Path("a.toml").write_text("""
    statuses.were = { resistance = { slashing = 50 }, bypassed_by = "silvr" }
    weapons.stake = { traits = ["silver"], effects = [{ damage = "9", has = ["udead", "heron"], unless = "prone" }] }
    creatures.orc.traits = ["heron"]
    """)
    warned = re.findall(r"warning: (\S+):", run("check", "a.toml"))
    assert warned == ["weapons.stake.effects.1.has", "statuses.were.bypassed_by"]


def test_what_tune_prints_keeps_the_rest_of_a_fallback(run):
    how = "--target", "knight=50", "--within", "50", "-j", "1", "--seed", "1"
    out = run("tune", "knight v orc(hp=5)", "--vary", "regenerating.triggers.1.heal=2..3", *how)
    Path("tuned.toml").write_text(out.partition("In your file:")[2])
    assert [one.heal for one in Bestiary.load("tuned.toml").rules.status("regenerating").entry.triggers] in (
        [2, 0],
        [3, 0],
    )


def test_a_spreadsheet_has_the_new_columns(run):
    Path("m.csv").write_text("name;hp;damage;routine;abilities;saves.dex\nimp;4,5;3-7;claws, claws;thorny;2\n")
    imp = Bestiary.load("m.csv", rules="action")["imp"].entry
    assert (imp.hp, imp.routines, imp.abilities, imp.saves) == (4.5, (("claws",) * 2,), ("thorny",), {"dex": 2})


@pytest.mark.parametrize("rules", BUILT_IN)
def test_every_shipped_creature_can_use_all_that_it_has(rules):
    bestiary, combat = Bestiary.load(rules=rules), Combat(rules, seed=1, store=MemoryStore())
    for creature in (one for one in bestiary.values() if not one.is_object):
        for arm in kit_of(creature).arms.values():
            pair = [combat.store.create(*one.components()) for one in (creature, bestiary["dragon"])]
            assert combat.attack(*pair, weapon=arm.weapon) and combat.hit(pair[0], 1, source=pair[1])
    combat.advance(turns=3)
    assert combat.drain()


def test_the_odds_of_healing_say_how_much(run):
    Path("wyrm.toml").write_text('spells.mend = { aims_at = "friend", effects = [{ heal = "1d4+2" }] }')
    assert run("odds", "mend", "knight").startswith(
        "The mend heals the knight by 3 to 6, 4.5 on average, starting at 1 of"
    )
    healing = run("odds", "2d6 life", "goblin", "--json")["healing"]
    assert (healing["least"], healing["most"], healing["mean"]) == (2, 9, pytest.approx(242 / 36))
    assert run("odds", "radiance", "skeleton", "--json")["healing"] is None
