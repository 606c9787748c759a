import json
import re
from fractions import Fraction

import pytest

from scathe.game.cli import main

DUMMY = "orc(hp=30, armour=none, dodge=11, save=0)"


@pytest.fixture
def odds(capsys):
    def run(*words, status=0):
        assert main(["odds", *map(str, words)]) == status
        out, err = capsys.readouterr()
        assert (out == "" and err.count("\n") == 1) if status else err == ""
        return json.loads(out) if "--json" in words else err or out

    return run


def test_it_prints_a_histogram_and_one_sentence(odds):
    assert odds("1d4+13 Dark", DUMMY).replace("█" * 40, "#").splitlines() == [
        "hit points lost",
        "  14   25.0%  #",
        "  15   25.0%  #",
        "  16   25.0%  #  <- from here it may be wounded",
        "  17   25.0%  #",
        "",
        "1d4+13 dark takes 14 to 17 of the orc's 30 hit points, 15.5 on average; "
        "the chance is 0% to kill and 25.0% to wound.",
    ]


def test_a_wide_histogram_is_grouped_and_loses_nothing(odds):
    rows = re.findall(r"^ +([\d-]+) +<?([\d.]+)%", odds("20d20 dark", "orc(hp=290)"), re.MULTILINE)
    assert len(rows) < 40 and sum(float(share) for _, share in rows) == pytest.approx(100, abs=1)
    assert rows[-1][0] == "290" and any(label.endswith("-145") for label, _ in rows)


def test_a_weapon_attacks_with_no_bonuses_and_a_creature_with_its_own(odds):
    plain = odds("Scimitar", DUMMY, "--json")["fractions"]
    skilled = odds("goblin(weapon=scimitar, to_hit=2, might=3)", DUMMY, "--json")["fractions"]
    assert (plain["hit"], skilled["hit"]) == ("1/2", "3/5")
    assert Fraction(skilled["mean"]) / Fraction(3, 5) == Fraction(plain["mean"]) * 2 + 3


def test_a_matchup_of_two_needs_no_quotes(odds):
    assert odds("knight", "v", "frost", "giant") == odds("knight v frost giant") == odds("knight", "frost giant")
    assert odds("flame", "sword", "goblin", "archer") == odds("flame sword", "goblin archer")


def test_the_options_reach_the_rules(odds):
    assert odds("scimitar", DUMMY, "--aim", "head", "--json")["hit"] == 0.3
    assert odds("3 acid", DUMMY, "--critical", "--json")["hp_lost"] == {"6": 1}
    assert odds("3 fire", "orc(armour=2)", "--rules", "larp", "--json")["hp_lost"] == {"1": 1}
    assert odds("sword", DUMMY, "--mode", "stab", "--json")["mean"] != odds("sword", DUMMY, "--json")["mean"]


def test_several_hits_give_the_odds_of_a_kill_within_each(odds):
    assert odds("1d2+13 dark", DUMMY, "--hits", 4, "--json")["kill_within"] == [0, 0.25, 1, 1]
    assert re.findall(r"(\d) tr\w+ +(\S+)%", odds("1d2+13 dark", DUMMY, "--hits", 4))[:3] == [
        ("1", "0"),
        ("2", "25.0"),
        ("3", "100"),
    ]


def test_sampled_odds_print_their_margin(odds):
    assert re.search(r"\(from \d+ samples, each chance within [\d.]+%\)\.$", odds("99d99 fire", DUMMY, "--budget", 999))


def test_an_object_has_odds_of_breaking(odds):
    assert odds("30 blunt", "crate").endswith("the chance is 100% to destroy.\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["2d6 fier", "troll"], "did you mean 'fire'"),
        (["2d6 fire for", "troll"], "its words go in this order"),
        (["flame swrd", "troll"], "did you mean 'flame sword'"),
        (["axe", "trol"], "did you mean 'troll'"),
        (["axe"], "name an attacker and a target"),
        (["axe", "3 goblins"], "one against one"),
        (["axe(hp=3)", "troll"], "only a creature takes overrides"),
        (["crate", "troll"], "cannot attack"),
        (["axe", "troll", "--critical"], "for bare damage"),
        (["3 fire", "troll", "--aim", "head"], "for a weapon or a creature"),
        (["axe", "troll", "--aim", "head", "--rules", "plain"], "the called_shot rule is off"),
        (["axe", "troll", "--hits", "101"], "from 1 to 100"),
    ],
)
def test_bad_input_is_one_line(odds, words, message):
    assert message in odds(*words, status=2)


def test_a_character_attacks_with_what_it_has_equipped(odds, tmp_path):
    (data := tmp_path / "data.toml").write_text(
        """
        attributes = { strength = 0, mana = 0 }
        weapons.cleaver = { damage = "2+{strength} slashing", cost = { mana = 1 } }
        items.belt = { slot = "waist", attributes = { strength = 3 } }
        creatures.butcher = { hp = "2d8", attributes = { strength = 1 }, equipment = ["cleaver", "belt"] }
        """
    )
    for attacker, lost in (("butcher", "6"), ("butcher(attributes.strength=4)", "9"), ("cleaver", "2")):
        assert odds(attacker, DUMMY, "--data", data, "--rules", "roguelike", "--json")["hp_lost"] == {lost: 1}
