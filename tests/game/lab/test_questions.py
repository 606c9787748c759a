"""`tune`, `grid`, `weigh`, `diff` and `assert_balanced`, on fights whose results can be worked out by hand."""

import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from scathe import Bestiary, ScatheError
from scathe.game.cli import main
from scathe.game.encounter import load_scene, parse_matchup
from scathe.game.lab import Mean, assert_balanced, diff, grid, simulate, tune, weigh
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
    cells = grid("a", BOOK.data.weapons, ["b", "c(hp=11)", "c(hp=600)"], bestiary=BOOK).cells
    turns = {weapon: [pace.turns and pace.turns.mean for pace in row.values()] for weapon, row in cells.items()}
    assert turns == {"five": [4, 3, None], "once": [2, 2, 60], "torch": [None, 3, None]}
    assert [row["b"].damage.mean for row in cells.values()] == [5, 10, 0]


def test_a_grid_uses_the_fighters_own_attacks_and_routines():
    def turns(*weapons):
        found = grid("a(routine=five+once, sidearms=torch)", weapons, ["c(hp=600)"], bestiary=BOOK)
        return {name: row["c(hp=600)"].turns and row["c(hp=600)"].turns.mean for name, row in found.cells.items()}

    assert turns() == {"five + once": 40, "five": None, "torch": None, "once": 60}
    assert (turns("five"), turns("torch")) == ({"five + once": 40, "five": None}, {"torch": None})


def test_a_grid_uses_a_fighters_own_damage_and_is_exact_where_the_dice_have_no_say():
    (row,) = grid("a(damage=4 blunt)", None, ["b", "c(hp=2000)"], bestiary=BOOK).cells.values()
    assert [(pace.damage, pace.turns) for pace in row.values()] == [
        (Mean(4, 4, 4), Mean(5, 5, 5)),
        (Mean(4, 4, 4), None),
    ]


def test_a_hopeless_cell_still_has_its_damage_to_within_a_tenth():
    pace = grid("orc", ["mace"], ["orc(hp=5000)"]).cells["mace"]["orc(hp=5000)"]
    assert pace.turns is None and 0 < pace.damage.spread <= 0.1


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


DEFENCES = "saves.dex=1, saves.con=1, saves.wis=1, resistance.fire=1, resistance.cold=1, resistance.blunt=1"


@pytest.mark.parametrize(
    ("own", "enemy", "read"),
    [
        ("5 blunt", "damage=5 blunt", {"resistance.blunt"}),
        ("5 cold check con", "damage=5 fire check dex", {"resistance.fire", "saves.dex"}),
        ("5 blunt", "damage=5 fire check", {"resistance.fire", "save"}),
        ("5 blunt", "weapon=fang", {"resistance.fire", "resistance.cold", "saves.con", "saves.wis"}),
    ],
)
def test_weigh_leaves_out_the_defences_that_nothing_in_the_fight_tries(own, enemy, read):
    book = BOOK.extend(
        {
            "statuses": {"rime": {"tick": "1 cold", "save_ends": 11, "save_with": "wis"}},
            "weapons": {"fang": {"damage": "5 fire", "effects": [{"status": "rime", "save_with": "con"}]}},
        }
    )
    gains = weigh(parse_matchup(f"a(damage={own}, {DEFENCES}) v c(hp=9, {enemy})", book), "a", 1).gains
    assert {key[2:] for key in gains if key.startswith(("a.save", "a.resistance"))} == read


def test_a_report_gives_the_cost_of_a_win():
    won, lost = simulate(scene("c(hp=50) v a(hp=15, damage=1 blunt)"), 6).sides.values()
    assert lost.cost is None and 0 < won.cost.mean == pytest.approx(won.taken / 50)
    assert won.cost.low < won.cost.mean < won.cost.high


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
