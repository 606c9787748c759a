"""`tune`, `grid`, `weigh`, `diff` and `assert_balanced`, on fights whose results can be worked out by hand."""

import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from scathe import Bestiary, ScatheError
from scathe.game.cli import main
from scathe.game.encounter import load_scene, parse_matchup
from scathe.game.lab import assert_balanced, diff, grid, simulate, tune, weigh
from scathe.game.lab.choices import changed

# Every blow lands, and deals what it says.
BOOK = Bestiary.load(rules="plain", shipped=False)
BOOK = BOOK.under(BOOK.rules.extend(to_hit={"always_misses": 0})).extend(
    {
        "weapons": {
            "five": {"damage": "5 blunt", "to_hit": 99},
            "once": {"damage": "10 blunt", "to_hit": 99, "uses": 1},
            "torch": {"damage": "5 fire", "to_hit": 99},
        },
        "aids": {"tonic": {"heals": 3, "uses": 1}},
        "creatures": {
            "a": {"hp": 20, "weapon": "five"},
            "b": {"hp": 20, "weapon": "five", "resistance": {"fire": 100}},
            "c": {"hp": 300, "weapon": "five"},
        },
    }
)


def scene(matchup):
    return parse_matchup(matchup, BOOK)


def test_a_grid_counts_turns_and_damage_and_says_never():
    cells = grid("a", None, ["b", "c(hp=11)", "c(hp=600)"], bestiary=BOOK).cells
    turns = {weapon: [pace.turns and pace.turns.mean for pace in row.values()] for weapon, row in cells.items()}
    assert turns == {"five": [4, 3, None], "once": [2, 2, 60], "torch": [None, 3, None]}
    assert [row["b"].damage.mean for row in cells.values()] == [5, 10, 0]


def test_statuses_run_in_a_grid():
    book = Bestiary.load().extend(
        {"weapons": {"fang": {"damage": "1 poison for 3 turns"}, "pin": {"damage": "1 dark"}}}
    )
    cells = grid("knight(might=0)", ["fang", "pin"], ["orc"], bestiary=book, within=0.3).cells
    assert cells["fang"]["orc"].turns.high < cells["pin"]["orc"].turns.low


def test_tune_finds_the_hit_points_that_make_a_mirror_even():
    found = tune(scene("a v b"), "b.hp", range(5, 41, 5), "a", 0.5, within=0.15)
    assert (found.value, found.rate) == (20, found.nearest.wins.share)
    out_of_reach = tune(scene("a v b"), "b.hp", [1, 5], "a", 0.5, within=0.15)
    assert (out_of_reach.value, out_of_reach.rate, out_of_reach.nearest.wins.share) == (None, None, 1)


def test_weigh_raises_only_the_named_fighters_numbers_and_skips_rules_that_are_off():
    found = weigh(scene("a(hp=18) v b(hp=17)"), "a", 30)
    # Six a blow kills in three where five takes four. Had b's shared weapon gained too, nothing would change.
    assert next(iter(found.gains)) == "a.damage" and found.gains["a.damage"].by == pytest.approx(1 - found.wins.share)
    assert found.gains["a.hp"].by == 0 and not {"a.reduction", "a.might"} & set(found.gains)


def test_diff_tries_the_changed_creatures_against_the_rest():
    found = diff(BOOK, BOOK.extend({"creatures": {"a": {"hp": 40}, "d": {"hp": 1}}}), fights=30)
    assert (found.changed, found.added) == (["a"], ["d"])
    assert [(one.matchup, one.past, one.new.share) for one in found.matchups] == [
        ("a v b", True, 1),
        ("a v c", False, 0),
    ]
    assert diff(BOOK, BOOK.extend({"weapons": {"five": {"damage": "6 blunt"}}}), [], 1).changed == ["a", "b", "c"]
    assert diff(BOOK, BOOK).matchups == []


def test_each_answer_is_the_same_whoever_runs_the_fights():
    weaker = BOOK.extend({"creatures": {"a": {"speed": 90}}})
    questions = [
        lambda **how: tune("orc v goblin", "goblin.hp", range(5, 60), "orc", 0.5, within=0.2, **how),
        lambda **how: grid("orc", ["axe", "mace"], ["goblin", "spider"], within=0.5, **how),
        lambda **how: weigh("orc v 2 goblin", "goblin", 3, **how),
        lambda **how: diff(BOOK, weaker, ["a v b"], 10, **how),
    ]
    with ThreadPoolExecutor(3) as executor:
        assert [ask(executor=executor, jobs=3) for ask in questions] == [ask() for ask in questions]
    assert questions[1](jobs=2) == questions[1]()


def test_a_failed_balance_test_gives_the_rate_and_a_fight_to_watch(capsys):
    assert assert_balanced("troll v fire imp", troll=(0.5, 1), fire_imp=(0, 0.5), draw=(0, 0.5))["troll"].out_of == 50
    with pytest.raises(AssertionError, match=r"goblin wins 0% \(0.0-7.1\) of 50 fights, not 45% to 55%") as failure:
        assert_balanced("troll v goblin", goblin=(0.45, 0.55), rules="classic")
    words = shlex.split(str(failure.value).partition("scathe arena ")[2].replace("--auto", ""))
    assert main(["fight", *words]) == 0 and "classic" in (out := capsys.readouterr().out) and "Winner: troll" in out


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: assert_balanced("knight v troll"), "say how often"),
        (lambda: assert_balanced("knight v troll", knight=(45, 55)), "from 0 to 1"),
        (lambda: assert_balanced("knight v troll", knigt=(0, 1)), "'knight'"),
        (lambda: tune("knight v troll", "troll.hp", range(9), "knight", 0.5), "hp"),
        (lambda: tune("knight v troll", "troll.hp", range(1, 9), "knight", 60), "share from 0 to 1"),
        (lambda: tune("knight v troll", "knight.weapon", ["axe", "mace"], "knight", 0.5), "whole numbers"),
        (lambda: grid("knight", ["swrd"]), "'sword'"),
        (lambda: grid("knight", None, ["2 goblins"]), "one creature against one"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ScatheError, match=message):
        call()


def test_a_report_says_how_it_was_won():
    report = simulate(scene("c(hp=25, aids=tonic, sidearms=torch) v b(hp=15, damage=1 blunt)"), 10)
    winner, loser = report.sides.values()
    assert (winner.fighters["c"].uses, winner.fighters["c"].unused) == ({"five": 3}, ["torch", "tonic"])
    assert (winner.fighters["c"].falls, loser.fighters["b"].falls, loser.hp_left) == (0, 1, 0)
    assert winner.hp_left == pytest.approx(25 - winner.taken) == pytest.approx(25 * winner.hp_left_share)


def test_healing_and_spells_are_counted_once_for_each_use():
    mage, _ = simulate(changed(load_scene("mage v troll"), ["mage.hp=999", "troll.hp=300"]), 2).sides.values()
    assert mage.fighters["mage"].uses["fireball"] == 3
    knight = simulate("knight v troll", 20).sides["knight"]
    assert knight.healed == pytest.approx(12 * knight.fighters["knight"].uses["potion"]) and knight.healed
