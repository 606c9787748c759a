"""`scathe list`."""

import json

import pytest

import scathe
from scathe import Bestiary
from scathe.game.cli import main
from scathe.game.lab import catalogue
from scathe.systems import saves
from scathe.systems.data.rulebook import BUILT_IN


@pytest.fixture
def listed(capsys):
    def run(*words):
        assert main(["list", *words]) == 0
        return capsys.readouterr().out

    return run


def test_an_entry_leaves_out_its_defaults_except_for_a_program(listed):
    text = listed("troll")
    assert "abilities" in text and "none" not in text and "guard" not in text
    assert json.loads(listed("creature", "troll", "--json"))["creatures"]["troll"]["guard"] == 0


def test_gear_and_statuses_describe_themselves(listed):
    assert Bestiary.load().describe("venom fangs") in listed("gear")
    assert "Takes 2 off each hit." not in listed("suits") and "Takes 2 off" in listed("suits", "--rules", "roguelike")
    assert "thorny        When it is hit in melee, the attacker takes 2 piercing.\n" in listed("statuses")


def test_chilled_has_the_stacks_that_its_rule_gives_it(listed):
    assert "Stacks up to 5 times." in listed("chilled")
    assert json.loads(listed("status", "chilled", "--json"))["statuses"]["chilled"]["stacks"] == 5


def test_gear_that_does_not_fit_the_rules_is_listed_with_the_reason():
    bestiary = Bestiary.load({"weapons": {"stick": {"length": 9}}}, rules="plain")
    assert catalogue(bestiary)["weapons"]["stick"]["about"].startswith("It does not fit these rules: stick lists no")


def test_every_component_is_named(listed):
    names = set(catalogue()["components"])
    assert names == {*saves.KINDS, "Damage", "Incoming", "Identity"} and names <= set(scathe.__all__)
    assert "Burning     It is on fire.\n" in listed("components")


def test_each_rulebook_says_what_it_is_for(listed):
    text = listed("rulebooks")
    assert all(name in text for name in BUILT_IN) and "off=" not in text and "Every attack lands" in text
