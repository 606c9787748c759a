"""docs/rules.md agrees with the rulebooks."""

import re
from pathlib import Path

import pytest

from scathe import Armour, Resistance, Rulebook

PAGE = (Path(__file__).parents[3] / "docs/rules.md").read_text(encoding="utf-8")
STANDARD = Rulebook.load()
FALLBACKS = "physical", "stunned", "confused"


def block(language):
    return re.search(rf"^```{language}\n(.*?)\n```", PAGE, re.DOTALL | re.MULTILINE)[1]


def test_every_rule_type_and_status_has_a_row():
    rows = set(re.findall(r"^\| `?([a-z_]+)", PAGE, re.MULTILINE))
    assert {
        *STANDARD.plain()["rules"],
        *STANDARD.settings.types,
        *STANDARD.settings.statuses,
        *FALLBACKS,
    } - rows == set()


@pytest.mark.parametrize("book", ["classic", "chained", "larp", "elemental", "plain", "roguelike", "d20", "action"])
def test_the_table_of_rulebooks_lists_the_rules_that_are_on(book):
    listed = re.search(rf"^\| `{book}` .*\|(.*)\|$", PAGE, re.MULTILINE)[1]
    in_force = {rule for rule, on in Rulebook.load(book).plain()["rules"].items() if on}
    assert {"chaining", *re.findall(r"`(\w+)`", listed)} == in_force


def test_the_explanation_shown_is_the_real_one(fight):
    troll = fight.creature(Armour(4), Resistance(fire=-25), hp=40)
    assert fight.roll(damage=[5, 2, 2, 3]).hit(troll, "1d8+3 slashing + 3d6 fire").explain() == block("text")


def test_the_rulebook_shown_loads_and_plays(under, tmp_path):
    (path := tmp_path / "mine.toml").write_text(block("toml"), encoding="utf-8")
    fight = under(path).roll(save=[1], ignite=[2])
    target = fight.wearing("mithril")
    assert fight.hit(target, "2 decay + 5 fire + 7 slashing").dealt == 8
    fight.advance(turns=9)
    assert (fight.lost(target), fight.armour(target)) == (12, 6)
