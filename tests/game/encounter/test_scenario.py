import contextlib
import copy
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scathe import Age, Armour, Conditions, Durability, FileError, Health, Rulebook, Sanity, ScatheError, Ward, Wound
from scathe.game.encounter import (
    Encounter,
    Refit,
    Replay,
    SetHitPoints,
    TakeOff,
    Wait,
    export_scenario,
    load_scene,
    present_scene,
    record,
    scenarios,
)
from scathe.game.encounter.field import Field
from scathe.game.encounter.play.opening import set_out
from scathe.game.encounter.scenes.scenario import read_scenario
from tests.game.encounter.stage import act, staged, story

CAVE = """
map = '''
    #####
    #K~é#
    #####
'''
[[fighters]]
kind = "knight"
side = "Us"
mark = "K"
name = "Sir Émile"
[[fighters]]
kind = "cave troll"
side = "them"
mark = "é"
on = "oil"
[creatures."cave troll"]
like = "troll"
hp = 7
"""


def load(tmp_path, text, **options):
    (path := tmp_path / "cave.toml").write_bytes(text.encode())
    return load_scene(path, **options)


def test_a_scenario_places_its_fighters_and_brings_its_own_creatures(tmp_path):
    scene = load(tmp_path, CAVE)
    assert (scene.name, scene.sides, scene.grid.rows[1]) == ("cave", ("us", "them"), "#.~%#")
    assert [(p.at, c.entry.hp) for p, c in zip(scene.placements, scene.creatures, strict=True)][1] == ((3, 1), 7)


def test_it_reads_the_same_as_people_save_it(tmp_path):
    messy = "\ufeff" + CAVE.replace("\n", " \r\n").replace("kind", "Kind").replace('"cave troll"\r', '" Cave-Troll"\r')
    assert load(tmp_path, messy.replace("[[fighters]]", "[[FIGHTERS]]")) == load(tmp_path, CAVE)


def test_its_files_are_found_beside_it_and_options_outrank_them(tmp_path):
    (tmp_path / "house.toml").write_text('extends = "larp"')
    (tmp_path / "gear.toml").write_text("creatures.knight.hp = 11")
    (tmp_path / "more.toml").write_text('creatures."cave troll".hp = 12')
    text = 'rules = "house.toml"\ndata = ["gear.toml"]' + CAVE
    scene = load(tmp_path, text)
    assert (scene.rules.name, scene.creatures[0].entry.hp) == ("house", 11)
    assert {path.name for path in scene.files} == {"house.toml", "gear.toml", "cave.toml"}
    scene = load(tmp_path, text, rules="plain", data=[tmp_path / "more.toml"])
    assert (scene.rules.name, scene.creatures[1].entry.hp) == ("plain", 12)


def test_every_fault_is_listed_with_its_place(tmp_path):
    more = """
        [[fighters]]
        kind = "goblim"
        side = "them"
        at = [0, 0]
        [[fighters]]
        kind = "orc"
        at = [1, 1]
        statuses = { burnin = 2 }
        changes = { wepon = "axe" }
    """
    with pytest.raises(FileError) as error:
        load(tmp_path, "rules = { ignite.pr = 2 }" + CAVE + more)
    assert sorted(problem.partition("cave.toml: ")[2].partition(" If it")[0] for problem in error.value.problems) == [
        "fighters.3.at: [0, 0] is wall or off the map",
        "fighters.3.kind: unknown creature 'goblim'; did you mean 'goblin'?",
        "fighters.4.at: someone already stands at [1, 1]",
        "fighters.4.changes.wepon: unknown field 'wepon'; did you mean 'weapon'?",
        "fighters.4.side: is missing",
        "fighters.4.statuses.burnin: unknown status 'burnin'; did you mean 'burning'?",
        "rules: ignite.pr: unknown field 'pr'; did you mean 'per'?",
    ]


@pytest.mark.parametrize(("row", "rows", "says"), [("g" + "." * 100, 1, "100 cells"), ("g" * 100, 6, "at most 500")])
def test_limits(row, rows, says):
    with pytest.raises(FileError, match=says):
        read_scenario({"map": f"{row}\n" * rows, "fighters": [{"kind": "orc", "side": "a", "mark": "g"}]}, Path("big"))


@pytest.mark.parametrize("name", scenarios())
def test_an_exported_scene_gives_the_same_fight(name, tmp_path):
    export_scenario(present_scene(Encounter(name, seed=1, private=True)), tmp_path / "out.toml")
    fights = [Encounter(scene, seed=2, private=True, history=False) for scene in (name, tmp_path / "out.toml")]
    for fight in fights:
        while fight.current and len(fight.log) < 200:
            fight.step()
    assert story(fights[0]) == story(fights[1])


def test_an_export_stands_alone_with_changed_rules_gear_and_creatures(tmp_path):
    gear = '[weapons.\'odd "one"\']\ndamage = "2 fire"\n[weapons.sword.modes]\nstab = false\n'
    gear += '[creatures.orc]\nlike = "goblin"'
    fight = Encounter(load(tmp_path, CAVE + gear, rules="small"), seed=1, private=True)
    fight.toggle_rule("ignite")
    fight.do(Refit(2, {"weapon": 'odd "one"'}))
    export_scenario(present_scene(fight), tmp_path / "out.toml")
    scene = load_scene(tmp_path / "out.toml")
    assert (scene.rules, scene.bestiary.data.weapons) == (fight.rules, fight.bestiary.data.weapons)
    assert (scene.creatures[1].weapon.name, scene.bestiary["orc"].entry.might) == ('odd "one"', 0)


SOUND = {
    "map": "K.g\n~%_",
    "rules": {"extends": "small"},
    "data": [],
    "fighters": [
        {"kind": "knight", "side": "a", "mark": "K", "hp_left": 5, "chill": 1, "statuses": {"prone": 1}, "lurks": 3},
        {"kind": "imp", "side": "b", "at": [1, 1], "changes": {"hp": 3}, "armour_left": 0, "name": "x"},
        {"kind": "imp", "side": "b", "at": [0, 1], "injuries": {"head": ["broken"]}, "used": {"herb": 1}, "ward": 1},
        {"kind": "imp", "side": "b", "at": [2, 1], "statuses": {"poisoned": 2}, "ticks": {"poisoned": "1 poison"}},
        {"kind": "orc", "side": "b", "at": [1, 0], "worn": [{"points": 1, "max_points": 2, "grade": 2, "kind": "fur"}]},
        {"kind": "orc", "side": "b", "at": [1, 0], "hp_left": 0, "dying": 1, "sanity_left": 2, "durability_left": 1},
        {"kind": "crate", "mark": "g", "on": "pit"},
    ],
    "weapons": {"pin": {"damage": "1 piercing", "modes": {"a": "2 fire"}, "range": 2, "call": "", "kind": "bow"}},
    "spells": {"zap": {"school": "lightning", "level": 2, "criticals": [{"status": "prone"}]}},
    "aids": {"herb": {"heals": 2, "uses": 1}},
    "suits": {"coat": {"kind": "fur", "durability": 1, "resistance": {"cold": 5}}},
    "creatures": {"imp": {"like": "orc", "weapon": "pin", "spells": ["zap"], "aids": ["herb"], "armour": "coat"}},
}
ATOMS = st.sampled_from([0, -1, 10**30, 1.5, float("nan"), True, False, "", "none", "fire", "spell", "\0", "9d9 age"])
JUNK = st.recursive(
    ATOMS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["hp", "", "like"]), inner),
    max_leaves=3,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_any_file_gives_a_fight_or_a_scathe_error(data):
    table = holder = copy.deepcopy(SOUND)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 4))):
            break
        holder = holder[key]
    if data.draw(st.integers(0, 5)):
        holder[key] = data.draw(JUNK)
    else:
        del holder[key]
    scene = None
    with contextlib.suppress(ScatheError):
        scene = read_scenario(table, Path("fuzz.toml"))
    assert scene is None or Encounter(scene, seed=1, private=True, history=False).run().turns >= 0


def condition(fight, id):
    """All about a fighter but the parts of a turn and who is credited."""
    fighter, entity = fight.fighter(id), fight.entity(id)
    injuries = sorted((one.part, one.mark) for one in (fight.get(id, Wound) or Wound()).injuries)
    ticks = {one.name: str(one.damage) for one in (fight.get(id, Conditions) or Conditions()).active if one.damage}
    parts = [fight.get(id, kind) for kind in (Health, Durability, Ward, Sanity, Age)]
    armour, statuses = fight.get(id, Armour) or Armour(), set(fight.combat.statuses(entity)) - {"drenched"}
    return fighter.at, fighter.state, fight.used(fighter.id), fighter.pack, armour, injuries, ticks, statuses, parts


@pytest.mark.parametrize("rules", ["standard", "chained", "larp"])
@pytest.mark.parametrize(
    "source", ["opening", "corrosion", "rescue", "ambush", "knight + mage + cleric v 3 spiders, wraith, dream eater"]
)
def test_a_scene_saved_in_mid_fight_keeps_all_harm_and_spent_uses(source, rules, tmp_path):
    fight = Encounter(load_scene(source, rules=rules), seed=1, private=True, history=False)
    for go in range(90):
        if fight.current:
            fight.step()
        if go % 15 == 14 and fight.current and any(fight.combat.can_act(fight.entity(f.id)) for f in fight.standing):
            export_scenario(present_scene(fight), tmp_path / "out.toml")
            again = Field(scene := load_scene(tmp_path / "out.toml"), 1, private=True)
            set_out(again, scene)
            now, then = ([condition(f, one.id) for one in f.fighters] for f in (fight, again))
            assert [one for one in now if one in then or one[1] not in ("dead", "destroyed")] == then


def test_a_scene_keeps_changed_armour_a_dying_clock_and_the_dead_who_can_be_raised(tmp_path):
    dying = {"hp_left": 0, "dying": 2}
    fight = staged("ABCD...ab", A="knight", B="cleric", C=dying, D={"hp_left": 0, "dead": 3}, a={}, b={})
    act(fight, 1, TakeOff(0))
    fight.do(SetHitPoints(6, 0))
    export_scenario(present_scene(fight), tmp_path / "out.toml")
    knight, _, fallen, dead, _ = (scene := load_scene(tmp_path / "out.toml")).placements
    assert (knight.worn, [piece.kind for piece in knight.packed]) == ((), ["chain", "plate"])
    assert fallen.dying <= 2 and dead.dead >= 3
    assert Encounter(scene.vary("knight", "armour", "leather"), private=True).look(1).armour == 2
    record(Encounter(scene, seed=1, private=True), tmp_path / "replay.json")
    assert Replay(tmp_path / "replay.json").scene().placements == scene.placements


def test_a_fighter_who_starts_bleeding_or_poisoned_takes_the_ticks():
    sick = {"injuries": {"head": ["bleeding"]}, "statuses": {"poisoned": 2}, "ticks": {"poisoned": "3 poison"}}
    fight = staged("A#a", A=sick, a={})
    for _ in range(3):
        act(fight, 1, Wait())
    assert fight.look(1).hp == 200 - 3 * 1 - 2 * 3


def test_an_exported_scene_leaves_out_fields_at_their_defaults(tmp_path):
    rules = Rulebook.load().extend(
        statuses={"rot": {"tick": "1 poison"}},
        types={"ooze": {"physical": True}},
        parts={"horn": {"usual": False}},
        armour={"kinds": {"bone": {"points": 2}}},
    )
    export_scenario(load_scene("knight v troll", rules=rules), path := tmp_path / "scene.toml")
    assert tomllib.loads(path.read_text())["rules"] == {
        "extends": "standard",
        "statuses": {"rot": {"like": "none", "tick": "1 poison"}},
        "types": {"ooze": {"like": "none", "physical": True}},
        "parts": {"horn": {"usual": False}},
        "armour": {"kinds": {"bone": {"points": 2}}},
    }
    assert load_scene(path).rules == rules
