"""A party's run through a dungeon, on fights whose results can be worked out by hand."""

import csv
import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

from scathe import Bestiary, Health, Injury, ScatheError, Wound
from scathe.game.cli import main
from scathe.game.encounter import Encounter
from scathe.game.lab import assert_balanced, compare_runs, load_dungeon, simulate, simulate_run, tune, variants, weigh
from scathe.game.lab.choices import changed
from scathe.game.lab.veterans import walk
from tests.game.lab.test_stopped import stopping_after

# Every blow lands. A trap shoots its one dart before anyone can reach it, so no choice makes a difference.
DATA = """
[attributes]
mana = 0

[statuses]
fixed = { rooted = true }
hardy = { charges = 1, triggers = [{ when = "struck", heal = 4 }] }
hexed = { forever = true, damage = -4 }
envenomed = { turns = 50, damage = -4, max_hp = -1 }
sapped = { turns = 50, attributes = { mana = -3 } }
plated = { absorbs = 6 }
furious = { forever = true, damage = 45 }
touchy = { triggers = [{ when = "struck", status = "furious" }] }
swollen = { turns = 50, max_hp = 10 }
swells = { triggers = [{ when = "struck", status = "swollen", then = [{ heal = 99 }] }] }

[items]
charm = { slot = "neck", charges = 1, triggers = [{ when = "struck", heal = 4 }] }
belt = { slot = "waist", max_hp = 5 }
rod = { slot = "sheath", actions = ["wand"] }

[weapons]
dart = { damage = "4 blunt", to_hit = 99, range = 20, uses = 1 }
hex = { like = "dart", effects = [{ status = "hexed" }] }
venom = { like = "dart", effects = [{ status = "envenomed" }] }
sap = { like = "dart", effects = [{ status = "sapped" }] }
drain = { like = "dart", effects = [{ gain = { mana = -2 } }] }
club = { damage = "5 blunt", to_hit = 99 }
wand = { damage = "50 blunt", to_hit = 99, uses = 2, cooldown = 90 }
staff = { damage = "50 blunt", to_hit = 99, cost = { mana = 3 } }

[creatures]
hero = { hp = 10, weapon = "club" }
post = { hp = 5, damage = "0 blunt", abilities = ["fixed"] }
trap = { like = "post", speed = 500, sidearms = ["dart"] }
wall = { like = "post", resistance = { blunt = 100 } }
"""
RULES = """
extends = "plain"
to_hit.always_misses = 0
rules = { critical = false, bleeding = true }
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(DATA)
    Path("sure.toml").write_text(RULES)


def dungeon(party, *fights, changes=()):
    return changed(load_dungeon(party, fights, rules="sure.toml", data=["mine.toml"]), changes)


def left(*words, changes=(), **options):
    return [stage.left for stage in simulate_run(dungeon(*words, changes=changes), runs=2, **options).fights]


def test_hit_points_carry_over_until_the_party_falls():
    stages = simulate_run(dungeon("hero", "trap", "trap", "2 traps", "post"), runs=3).fights
    assert [(stage.survived.share, stage.won.out_of) for stage in stages] == [(1, 3), (1, 3), (0, 3), (0, 0)]
    assert [stage.left and (stage.left.hp, stage.left.hp_share.mean) for stage in stages] == [
        (6, 0.6),
        (2, 0.2),
        None,
        None,
    ]
    assert [stage.cost and stage.cost.mean for stage in stages] == [0.4, 0.4, None, None]


def test_a_rest_makes_the_living_as_they_began():
    hurt, rested, again = left("hero(weapon=wand)", "trap", "REST ", "trap")
    assert [(one.hp, one.uses) for one in (hurt, rested, again)] == [
        (6, {"hero's wand": 1}),
        (10, {"hero's wand": 2}),
        (6, {"hero's wand": 1}),
    ]


def test_uses_and_attributes_carry_over_and_cooldowns_end():
    assert [one.uses["hero's wand"] for one in left("hero(weapon=wand)", "post(hp=50)", "post(hp=50)")] == [1, 0]
    found = left("hero(weapon=staff, attributes.mana=7)", "post(hp=50)", "post(hp=50)", "rest")
    assert [one.attributes for one in found] == [{"hero's mana": mana} for mana in (4, 1, 7)]


def test_a_drained_attribute_stays_drained_and_one_that_a_status_lowered_does_not():
    found = left("hero(attributes.mana=7)", "trap(sidearms=sap)", "trap(sidearms=drain)", "post")
    assert [one.attributes["hero's mana"] for one in found] == [7, 5, 5]


def test_the_uses_of_an_items_action_carry_over():
    found = left("hero(equipment=rod)", "post(hp=50)", "post(hp=50)", "rest")
    assert [one.uses["hero's wand"] for one in found] == [1, 0, 2]


@pytest.mark.parametrize(
    ("holds", "hp"),
    [
        ("abilities=hardy", [10, 6, 10, 10]),
        ("equipment=charm", [10, 6, 10, 10]),
        ("abilities=plated", [10, 8, 10, 10]),
        ("equipment=belt", [11, 7, 15, 11]),
        ("abilities=swells", [10, 10, 10, 10]),
    ],
)
def test_charges_shields_and_an_items_maximum_carry_over_but_not_a_statuss_maximum(holds, hp):
    assert [one.hp for one in left(f"hero({holds})", "trap", "trap", "rest", "trap")] == hp


def test_armour_carries_over():
    found = left("hero(armour=10)", "trap", "trap", "rest", changes=["rules.armour.works_as=pool"])
    assert [(one.armour, one.hp) for one in found] == [(6, 10), (2, 10), (10, 10)]


def test_a_wound_carries_over_and_stops_bleeding():
    at_the_start = []

    def play(scene, fought):
        fight = Encounter(scene, seed=1, private=True)
        at_the_start.append([(one.part, one.mark) for one in (fight.get(1, Wound) or Wound()).injuries])
        fight.run()
        fight.world.store.add(fight.entity(1), Wound([Injury("head", "bleeding")] * (not fought)))
        return fight

    assert len(list(walk(dungeon("hero", "post", "post"), play))) == 2
    assert len(list(walk(dungeon("hero", "post", "rest"), play))) == 2
    assert at_the_start == [[], [("head", "plain")], [], []]


def test_statuses_end_between_fights_unless_only_a_cure_ends_them():
    def turns(*fights):
        return simulate_run(dungeon("hero", *fights, "post"), runs=1).fights[-1].turns

    # With either status it deals 1 and not 5, and needs four more blows.
    assert turns("trap(sidearms=venom)") == turns("trap") == turns("trap(sidearms=hex)", "rest")
    assert turns("trap(sidearms=hex)") == pytest.approx(turns("trap") + 4, abs=0.01)


def test_a_rage_lasts_for_one_fight_and_a_curse_for_the_run():
    def turns(party, *fights):
        return simulate_run(dungeon(party, *fights, "post(hp=50)"), runs=1).fights[-1].turns

    assert turns("hero(abilities=touchy)", "trap") == turns("hero", "trap")
    assert turns("hero", "trap(sidearms=hex)", "post") == pytest.approx(turns("hero", "trap", "post") + 40, abs=0.01)


@pytest.mark.parametrize(("dying", "alive", "hp"), [("off", 1, [90, 90, 90]), ("on", 2, [91, 91, 93])])
def test_the_dying_get_up_with_one_hit_point_and_the_dead_stay_dead(dying, alive, hp):
    party, changes = "hero(hp=3, traits=hero) + hero(hp=90, resistance.blunt=100)", [f"rules.dying={dying}"]
    found = left(party, "trap", "post", "rest", changes=changes)
    assert [(one.alive, one.hp) for one in found] == [(alive, amount) for amount in hp]


def test_a_draw_ends_the_run():
    first, second = simulate_run(dungeon("hero", "wall", "post"), runs=2).fights
    assert (first.survived.share, first.draws.share, second.won.out_of) == (0, 1, 0)


def test_rolled_hit_points_are_rolled_once_a_run():
    first, rested, last = left("hero(hp=1d1000)", "post", "rest", "post")
    assert first.hp == rested.hp == last.hp and last.hp_share.mean == 1


def toughen(combat):
    for _, health in combat.store.having(Health):
        health.max_hp += 1
        health.hp += 1


def test_a_games_setup_counts_once_for_each_of_the_party():
    assert [one.hp for one in left("hero", "trap(hp=4)", "trap(hp=4)", "rest", setup=toughen)] == [7, 3, 11]


def test_a_run_of_one_fight_is_that_matchup():
    report, (stage,) = simulate("orc v 3 goblins", 20, seed=4), simulate_run("orc", ["3 goblins"], 20, seed=4).fights
    assert (stage.survived, stage.cost) == (report.wins["orc"], report.sides["orc"].cost)


def test_a_run_is_the_same_whoever_plays_it_and_adds_up_when_stopped():
    def asked(**how):
        return simulate_run("orc + goblin", ["goblin", "rest", "2 goblins"], 8, **how)

    with ThreadPoolExecutor(3) as executor:
        assert asked() == asked(executor=executor, jobs=3) == asked(jobs=2)
    stopped = asked(**stopping_after(1))
    assert stopped.runs == stopped.fights[0].won.out_of < stopped.planned


def test_the_party_takes_the_place_of_the_players_side():
    (ambush,) = load_dungeon("mage + 2 soldiers", ["ambush"]).fights
    assert [(one.kind, one.side) for one in ambush.placements[:4]][2:] == [
        ("soldier", "party"),
        ("goblin archer", "opponent"),
    ]
    assert "knight" not in ambush.named and len({one.at for one in ambush.placements}) == len(ambush.placements)
    assert [(goal.side, goal.protect) for goal in ambush.goals] == [("party", "mage")]


def test_one_whom_a_goal_names_stays_in_the_scenario_and_does_not_join_the_party():
    rescue, _ = (run := load_dungeon("knight(hp=900)", ["rescue", "goblin"])).fights
    assert rescue.names[:2] == ("knight", "other knight") and rescue.goals[0].protect == "other knight"
    assert {stage.left.alive for stage in simulate_run(run, runs=1).fights if stage.left} <= {1}


def test_a_path_changes_every_fight_or_the_one_that_it_numbers():
    def counts(*changes):
        return [len(one.placements) for one in dungeon("hero", "trap", "post", "trap", changes=changes).fights]

    assert (counts("trap.count=3"), counts("3.trap.count=2"), counts("hero.count=2")) == (
        [4, 2, 4],
        [2, 2, 3],
        [3, 3, 3],
    )
    varied = variants(dungeon("hero", "trap", "trap"), {"party.hp": [8, 9]})
    assert [report.survived.share for report in compare_runs([one.scene for one in varied], 1)] == [0, 1]


def test_the_party_keeps_its_own_weapon_where_an_enemy_has_the_same():
    def turns(hp, *changes):
        run = dungeon("hero(hp=99)", "post(weapon=club)", f"post(hp={hp})", changes=changes)
        return simulate_run(run, runs=1).fights[1].turns

    assert turns(9, "hero.damage+=4") == turns(5) < turns(9)


def test_tune_weigh_and_assert_balanced_take_a_run(capsys):
    run = dungeon("hero(hp=8)", "trap", "trap", "post")
    assert tune(run, "trap.count", range(1, 4), "trap", 1, within=0.2).rate == 1
    assert weigh(run, "hero", 3).gains["hero.hp"].by == 1
    gear = weigh(dungeon("hero(sidearms=wand+dart)", "post", "trap"), "hero", 1).gains
    assert "weapons.wand.damage" in gear and "weapons.dart.damage" not in gear
    words, files = ["hero", "trap", "rest", "2 traps"], {"rules": "sure.toml", "data": "mine.toml"}
    assert assert_balanced(words, hero=(0.5, 1), **files)["party"].share == 1
    with pytest.raises(AssertionError, match=r"party wins 100% .* runs, not 0% to 50%") as failure:
        assert_balanced(words, party=(0, 0.5), **files)
    assert main([*shlex.split(str(failure.value).partition(": scathe ")[2]), "-n", "1", "-j", "1"]) == 0
    assert "3. 2 traps" in capsys.readouterr().out


@pytest.fixture
def scathe(capsys):
    def run(*words):
        status = main([*words, "--rules", "sure.toml", "--data", "mine.toml", "--seed", "1", "-j", "1"])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("more", [[], ["--vary", "hero.hp=3,20"], ["--vary", "hero.hp=3..20:4"]])
def test_the_command_has_a_table_json_csv_and_a_plot(scathe, more):
    words = "run", "hero", "trap", "rest", "3 traps", "-n", "2", *more
    status, out, error = scathe(*words, "--csv", "out.csv", "--plot", "out.png")
    assert (status, error) == (0, "") and "got through" in out
    found = json.loads(scathe(*words, "--json")[1])
    shares = [one["survived"]["share"] for one in (found["variants"][-1] if more else found)["fights"]]
    with open("out.csv", encoding="utf-8-sig") as file, Image.open("out.png") as picture:
        assert shares == [1, 1, bool(more)] == [float(row["survived"]) for row in csv.DictReader(file)][-3:]
        assert picture.width >= 600


def test_tune_takes_the_words_of_a_run_and_gives_lines_for_a_file(scathe):
    words = "hero", "post", "rest", "2 traps", "--vary", "hero.hp=8..9", "--target", "hero=100", "--within", "20"
    _, out, _ = scathe("tune", *words)
    Path("pasted.toml").write_text(out.partition("In your file:")[2])
    assert "fresh runs" in out and Bestiary.load("mine.toml", "pasted.toml")["hero"].entry.hp == 9


def test_diff_takes_the_words_of_a_run(scathe):
    for name, hp in ("old", 9), ("new", 8):
        Path(f"{name}.toml").write_text(f"creatures.hero.hp = {hp}")
    status, out, _ = scathe("diff", "old.toml", "new.toml", "hero", "trap", "trap", "-n", "20", "--json")
    (shift,) = json.loads(out)["matchups"]
    assert (status, shift["matchup"], shift["side"], shift["change"]["by"]) == (1, "hero v trap, trap", "party", -1)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["hero", "rest"], "at least one fight"),
        (["hero v trap", "post"], "no 'v'"),
        (["hero", "3", "traps"], "in quotes"),
        (["lair", "trap"], "unknown creature 'lair'"),
        (["hero", "rset"], "did you mean 'rest'?"),
        (["hero", "ambsh"], "did you mean 'ambush'?"),
        (["hero", "crate"], "crate cannot fight"),
        (["hero", "missing.toml"], "cannot be read"),
        (["hero", "duel", "--distance", "3"], "map of its own"),
        (["hero", "trap", "--set", "tarp.hp=3"], "did you mean 'trap'?"),
        (["hero", "trap", "--set", "2.trap.hp=3"], "fights 1 to 1"),
        (["hero", "trap", "rest", "--set", "2.trap.hp=3"], "is a rest"),
        (["hero", "trap", "--set", "1.hero.hp=3"], "for the whole run"),
        (["hero", "trap", "hero", "--set", "hero.hp=3"], "'opponent', 'party'"),
    ],
)
def test_bad_input_is_one_line(scathe, words, says):
    status, out, error = scathe("run", *words)
    assert (status, out, error.count("\n")) == (2, "", 1) and says in error


def test_a_run_has_one_rulebook_and_is_not_one_fight():
    Path("crypt.toml").write_text(
        'rules = "d20"\nmap = "ko"\nfighters = [{kind="knight", side="a", mark="k"}, {kind="orc", side="b", mark="o"}]'
    )
    with pytest.raises(ScatheError, match="one rulebook"):
        load_dungeon("knight", ["crypt.toml"])
    with pytest.raises(ScatheError, match="no room for 1 more"):
        load_dungeon("2 knights", ["crypt.toml"], rules="d20")
    with pytest.raises(ScatheError, match="simulate_run"):
        simulate(load_dungeon("knight", ["crypt.toml"], rules="d20"))
