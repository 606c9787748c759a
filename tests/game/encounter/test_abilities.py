"""Areas, cooldowns, routines, roots, help for friends, and the editor's stacks and abilities."""

import pytest

from scathe import Abilities, Damaged, FileError, Health, Rulebook
from scathe.game.encounter import (
    AreaUsed,
    Clone,
    Encounter,
    Kindle,
    Move,
    Recharged,
    Refit,
    Refused,
    Replay,
    SetAbility,
    SetHitPoints,
    SetStatus,
    Spawn,
    Strike,
    Use,
    Wait,
    Waiting,
    export_scenario,
    load_scene,
    present_scene,
    resume_fight,
    save_fight,
)
from scathe.game.lab.choices import changed
from tests.game.encounter.stage import act, kinds, staged, story, until

TABLES = {
    "weapons": {
        "jaws": {"damage": "7 piercing"},
        "talons": {"damage": "3 slashing"},
        "bomb": {"damage": "2d6 blunt", "area": "burst 1", "range": 4},
        "gust": {"damage": "1 blunt", "area": "cone 2", "knockback": 5},
        "beam": {"damage": "4 magic", "area": "line 4"},
        "flare": {"damage": "1 fire", "area": "burst 1", "range": 4},
        "slam": {"damage": "9 blunt", "cooldown": 2},
        "roar": {"damage": "2 magic", "area": "cone 2", "recharge": 5},
    },
    "spells": {
        "bless": {"effects": [{"status": "blessed"}], "aims_at": "friend", "range": 3},
        "brace": {"effects": [{"status": "braced"}], "aims_at": "self"},
    },
    "aids": {
        "tonic": {"heals": 5, "effects": [{"status": "blessed"}], "uses": 1},
        "draught": {"effects": [{"status": "braced"}], "aims_at": "self", "uses": 1},
    },
    "statuses": {
        "blessed": {"turns": 5, "damage": 4},
        "braced": {"turns": 5, "absorbs": 8},
        "stuck": {"turns": 2, "rooted": True},
        "rot": {"turns": 9, "stacks": 4, "tick": "1 poison"},
    },
}


def fight_on(map, **marks):
    return staged(map, rules="roguelike", tables=TABLES, **marks)


def armed(**changes):
    return {"changes": changes}


def losses(events):
    return [(event.target, event.hp_lost) for event in events if isinstance(event, Damaged)]


def drawn(fight, strike):
    cells = fight.cover(strike, 1).cells
    rows = enumerate(fight.grid.rows)
    return " ".join("".join("*" if (x, y) in cells else mark for x, mark in enumerate(row)) for y, row in rows)


@pytest.mark.parametrize(
    ("map", "arm", "at", "covered"),
    [
        ("..... A.... ....b", "bomb", (3, 1), "..*** ..*** ..***"),
        ("..... ..... A.... ..... ....b", "gust", (4, 2), "..*.. .**.. .**.. .**.. ..*.."),
        ("A... .... .... ...b", "gust", (1, 1), ".**. ***. ***. ...."),
        ("A..... .....b", "beam", (1, 0), ".****. ......"),
        ("A.... ..... ....b", "beam", (4, 2), "..... .**.. ...**"),
        ("A..#.. .....b", "beam", (1, 0), ".**#.. ......"),
        ("..... .#... A#... .#... ....b", "gust", (4, 2), "..... .#... .#... .#... ....."),
        ("A.#. .#.b", "bomb", (1, 0), "**#. *#.."),
    ],
)
def test_an_area_has_its_shape_and_walls_shield(map, arm, at, covered):
    assert drawn(fight_on(map, A=armed(weapon=arm), b={}), Strike(at=at)) == covered


def test_a_burst_rolls_once_for_enemies_friends_and_objects():
    fight = fight_on("A.Bc. ..x.d", A=armed(weapon="bomb"), B={}, c={}, d={}, x="crate")
    assert [one.id for one in fight.cover(Strike(at=(2, 0)), 1).victims] == [2, 5, 3]
    events = act(fight, 1, Strike(at=(2, 0)), damage=[3, 5])
    assert isinstance(events[0], AreaUsed) and events[0].text(name=fight.name) == "Dummy 1 unleashes the bomb."
    assert events[0].victims == (2, 5, 3)
    assert [(one.target, one.dealt) for one in events if isinstance(one, Damaged)] == [(2, 8), (5, 8), (3, 8)]


def test_an_area_can_be_aimed_at_a_fighter_and_gives_its_odds():
    fight = fight_on("A.b.c", A=armed(weapon="beam"), b=armed(dodge=100), c={})
    assert fight.question(Strike(2), 1).answer()[fight.entity(2)].odds.hp_lost == {4: 1}
    assert fight.range_of(Strike(2), 1) == 4
    assert losses(act(fight, 1, Strike(2))) == [(2, 4), (3, 4)]


@pytest.mark.parametrize(
    ("strike", "why"),
    [
        (Strike(arm="bomb", at=(5, 0)), "out of reach"),
        (Strike(arm="bomb", at=(2, 1)), "out of sight"),
        (Strike(arm="bomb", at=(-1, 0)), "off the map"),
        (Strike(arm="bomb", at=(1, 0), aim="head"), "no called shot"),
        (Strike(arm="beam", at=(0, 0)), "choose a direction"),
        (Strike(2, arm="beam"), "out of reach"),
        (Strike(arm="jaws", at=(1, 0)), "has no area"),
        (Strike(2, routine=1), "no routine 1"),
        (Strike(), "no fighter 0"),
    ],
)
def test_a_bad_aim_is_refused_and_changes_nothing(strike, why):
    fight = until(fight_on("A....b .#....", A=armed(weapon="jaws", sidearms=["bomb", "beam"]), b={}), 1)
    before = story(fight)
    assert why in fight.why_not(strike)
    with pytest.raises(Refused, match=why):
        fight.do(strike)
    assert story(fight) == before


def test_an_area_throws_back_the_furthest_first():
    fight = fight_on("Abc..", A=armed(weapon="gust"), b={}, c={})
    act(fight, 1, Strike(2))
    assert [fight.fighter(id).at for id in (2, 3)] == [(2, 0), (3, 0)]


@pytest.mark.parametrize("command", [Strike(at=(3, 0)), Kindle((3, 0))])
def test_an_area_of_fire_lights_the_oil_in_it(command):
    fight = staged("A.b%%%%", tables=TABLES, A=armed(weapon="flare"), b={})
    assert losses(act(fight, 1, command))[0] == (2, 1)
    assert fight.grid.rows == ("...^^^^",)


def test_an_area_larger_than_the_map_is_refused_by_file_entry_and_field(tmp_path):
    with pytest.raises(FileError, match=r"test.toml: weapons.beam.area: line 4 is larger than the map .* 3 by 1"):
        fight_on("A.b", A=armed(weapon="beam"), b={})
    (data := tmp_path / "mine.toml").write_text('[spells]\nNova = { damage = "1 fire", area = "burst 60" }')
    with pytest.raises(FileError, match=r"mine.toml: spells.nova.area: burst 60 is larger"):
        load_scene("mage(spells=nova) v troll", data=[data])


def test_a_cooldown_sits_out_so_many_turns():
    fight = fight_on("Ab", A=armed(weapon="slam"), b={})
    act(fight, 1, Strike(2))
    for turns in (2, 1):
        assert until(fight, 1).waiting(1) == {"slam": Waiting(turns)}
        assert fight.why_not(Strike(2)).startswith(f"slam waits {turns} more turn")
        fight.do(Wait())
    assert until(fight, 1).waiting(1) == {}
    assert fight.log[-1].event == Recharged(1, None, "slam", True)
    assert losses(act(fight, 1, Strike(2))) == [(2, 9)]


def test_a_recharge_rolls_a_d6_each_turn():
    fight = fight_on("Ab", A=armed(weapon="roar"), b={})
    act(fight, 1, Strike(2), step=[4, 5])
    assert until(fight, 1).waiting(1) == {"roar": Waiting(0, 5)}
    assert fight.why_not(Strike(2)) == "roar recharges on a roll of 5 or more"
    fight.do(Wait())
    assert until(fight, 1).waiting(1) == {}
    rolls = [entry.event for entry in fight.log if isinstance(entry.event, Recharged)]
    assert [(one.face, one.ready) for one in rolls] == [(4, False), (5, True)]


def test_a_clone_waits_too_and_new_gear_does_not():
    fight = fight_on("Ab.", A=armed(weapon="slam"), b={})
    act(fight, 1, Strike(2))
    fight.do(Clone(1))
    fight.do(Refit(1, {"weapon": "jaws"}))
    assert "slam" in fight.waiting(3) and not until(fight, 1).waiting(1)


def test_a_routine_makes_several_attacks_for_the_price_of_one():
    fight = until(fight_on("Ab", A=armed(routine=[["jaws", "talons", "talons"], ["slam", "jaws"]]), b={}), 1)
    assert [one.label for one in fight.gear(1)][:2] == ["jaws + talons + talons", "slam + jaws"]
    turn = fight.turn
    assert losses(act(fight, 1, Strike(2, routine=1))) == [(2, 7), (2, 3), (2, 3)]
    assert until(fight, 1).turn == pytest.approx(turn + 1)
    assert losses(act(fight, 1, Strike(2, routine=2))) == [(2, 9), (2, 7)]
    assert losses(act(fight, 1, Strike(2, routine=2))) == [(2, 7)], "slam is cooling down"


def test_the_rest_of_a_routine_goes_to_another_enemy_in_reach():
    wyrm = armed(routine=["jaws", "talons", "talons", "talons"])
    fight = fight_on("bAc.d .B...", A=wyrm, b=armed(hp=7), c=armed(hp=6), d={}, B={})
    assert losses(act(fight, 1, Strike(2, routine=1))) == [(2, 7), (3, 3), (3, 3)]


def test_a_routine_stops_when_its_user_falls():
    fight = fight_on("Ab.B", A=armed(hp=2, routine=["jaws", "jaws"]), b=armed(abilities=["thorny"]), B={})
    assert losses(act(fight, 1, Strike(2, routine=1))) == [(2, 7), (1, 2)]


def test_the_rooted_can_strike_but_not_step():
    fight = until(fight_on(".Ab", A={"statuses": {"stuck": 2}, **armed(weapon="jaws")}, b={}), 1)
    assert fight.why_not(Move((0, 0))) == "dummy 1 cannot move" and fight.path((0, 0)) == []
    with pytest.raises(Refused, match="cannot move"):
        fight.do(Move((0, 0)))
    assert losses(act(fight, 1, Strike(2))) == [(2, 7)]
    act(fight, 1, Wait())
    assert "Moved" in kinds(act(fight, 1, Move((0, 0))))


def test_a_spell_for_friends_needs_no_roll_and_is_not_for_enemies():
    fight = until(fight_on("ABc", A=armed(spells=["bless", "brace"]), B=armed(dodge=100), c={}), 1)
    open_to = {arm: [id for id in (1, 2, 3) if not fight.why_not(Strike(id, arm))] for arm in ("bless", "brace")}
    assert open_to == {"bless": [1, 2], "brace": [1]}
    assert not fight.harms(Strike(2, "bless"), 1) and fight.aims_at(Strike(1, "brace"), 1) == "self"
    act(fight, 1, Strike(2, "bless"))
    act(fight, 1, Strike(1, "brace"))
    assert [fight.look(id).statuses for id in (1, 2)] == [("braced",), ("blessed",)]


def test_an_aid_gives_its_effects():
    fight = until(fight_on("ABc", A=armed(aids=["tonic", "draught"]), B={"hp_left": 10}, c={}), 1)
    assert fight.why_not(Use(2, "draught")) == "draught is only for its user"
    assert not fight.why_not(Use(1, "tonic"))
    act(fight, 1, Use(2, "tonic"))
    act(fight, 1, Use(1, "draught"))
    assert [fight.look(id).statuses for id in (1, 2)] == [("braced",), ("blessed",)]
    assert fight.get(2, Health).hp == 15 and fight.uses_left(1, "draught") == 0


def test_the_editor_gives_and_takes_stacks():
    fight = fight_on("Ab", A={}, b={})
    for stacks, left in ((3, 3), (None, 4), (2, 2), (0, 0)):
        fight.do(SetStatus(2, "rot", stacks=stacks))
        assert fight.combat.stacks(fight.entity(2), "rot") == left
        assert fight.look(2).stacks == ((("rot", left),) if left else ())
    with pytest.raises(Exception, match="the stacks of rot"):
        fight.do(SetStatus(2, "rot", stacks=5))


def test_the_editor_gives_and_takes_abilities():
    fight = fight_on("Ab", A=armed(weapon="jaws"), b={})
    fight.do(SetAbility(2, "Thorny"))
    assert losses(act(fight, 1, Strike(2))) == [(2, 7), (1, 2)]
    with pytest.raises(Refused, match="already has"):
        fight.do(SetAbility(2, "thorny"))
    fight.do(SetAbility(2, "thorny", on=False))
    assert fight.get(2, Abilities) is None
    fight.undo()
    assert "thorny" in fight.get(2, Abilities)


def melee():
    wyrm = armed(routine=["jaws", "talons"], sidearms=["roar", "slam"], abilities=["regenerating"], hp=60)
    priest = armed(spells=["bless", "brace"], aids=["draught"], weapon="bomb", hp=40)
    return fight_on("A..b. ...c.", A=wyrm, b=priest, c=armed(weapon="slam", hp=50))


def test_it_all_holds_through_saves_replays_and_undo(tmp_path):
    fight = melee()
    act(fight, 1, Strike(arm="roar", at=(1, 0)))
    for _ in range(8):
        fight.step()
    save_fight(fight, path := tmp_path / "fight.json")
    again, steps = resume_fight(path, private=True), len(fight.history) - 1
    fight.run(), again.run()
    assert story(again) == story(fight) and "Recharged" in kinds(fight.log)
    again.rewind(steps - 2)
    again.run()
    assert story(again) == story(fight)
    save_fight(fight, path)
    assert Replay(path).verify() == ""


def test_it_all_runs_the_same_on_the_processors():
    (private := melee()).run()
    with Encounter(private.scene, seed=1) as fight:
        fight.run()
        assert story(fight) == story(private)


def test_export_keeps_stacks_shields_cooldowns_and_a_files_own_statuses(tmp_path):
    fight = fight_on("Ab...", A=armed(weapon="slam", sidearms=["talons"]), b={})
    act(fight, 1, Strike(2))
    for edit in (SetStatus(1, "rot", stacks=3), SetStatus(2, "braced"), SetAbility(1, "vampiric")):
        fight.do(edit)
    act(fight, 1, Strike(2, "talons"))
    export_scenario(present_scene(until(fight, 1)), path := tmp_path / "scene.toml")
    assert load_scene(path).rules.plain() == fight.rules.plain()
    assert load_scene(path).bestiary.data.arms == fight.bestiary.data.arms
    again = until(Encounter(load_scene(path, rules="d20"), seed=1, private=True), 1)
    assert again.look(1).stacks == (("rot", 3),) and again.combat.absorbs(again.entity(2)) == 5
    assert again.waiting(1) == fight.waiting(1) == {"slam": Waiting(1)} and "vampiric" in again.get(1, Abilities)


def test_export_keeps_decimals(tmp_path):
    fight = staged("Ab", rules="action", A={}, b={})
    fight.do(SetHitPoints(2, 4.75))
    export_scenario(present_scene(fight), path := tmp_path / "scene.toml")
    assert Encounter(path, private=True).look(2).hp == 4.75


def test_a_files_own_statuses_outlast_a_switch_of_rules_even_after_a_save(tmp_path):
    fight = fight_on("Ab", A=armed(spells=["bless"]), b={"statuses": {"rot": 5}})
    save_fight(fight, path := tmp_path / "fight.json")
    for one in (fight, resume_fight(path, private=True)):
        one.switch_rules("d20")
        assert one.rules.name == "d20" and one.look(2).statuses == ("rot",)
    with pytest.raises(Exception, match="blessed"):
        fight.switch_rules(Rulebook.load("plain"))


@pytest.mark.parametrize(
    ("role", "fault"),
    [
        ({"statuses": {"rot": 2}, "stacks": {"rot": 5}}, "stacks: rot has at most 4"),
        ({"stacks": {"rot": 2}}, "needs its turns in statuses"),
        ({"waiting": {"slam": 1}}, "waiting: unknown weapon or spell 'slam'"),
        ({"hp_left": 2.5}, "hp_left: .*decimals"),
    ],
)
def test_a_state_that_a_fighter_cannot_start_in_is_refused(role, fault):
    with pytest.raises(FileError, match=f"test.toml: fighters.1.*{fault}"):
        fight_on("Ab", A=role, b={})


@pytest.mark.parametrize(
    "data",
    [
        '[weapons]\n"fiery breath" = { like = "fiery breath", recharge = 3 }',
        '[weapons]\n"fiery breath" = { damage = "1 cold" }',
        "[creatures.dragon]\nhp = 5",
        '[statuses]\nenraged = { like = "enraged", speed = 50 }\nasleep = { turns = 2 }',
        '[statuses]\nWrathful = {}\nslimy = { tick = "1 goo" }\n[types.goo]\neffects = [{ status = "slimy" }]',
    ],
)
def test_export_keeps_what_a_file_made_of_the_fallbacks(data, tmp_path):
    (mine := tmp_path / "mine.toml").write_text(data)
    scene = load_scene("dragon v knight", data=[mine])
    export_scenario(scene, path := tmp_path / "scene.toml")
    for rules in (None, "d20"):
        was, again = load_scene("dragon v knight", data=[mine], rules=rules), load_scene(path, rules=rules)
        assert again.rules.plain() == was.rules.plain()
        assert again.creatures[0].actions == was.creatures[0].actions
        assert again.creatures[0].components() == was.creatures[0].components()


def test_export_keeps_a_spell_that_has_the_name_of_a_fallback_weapon(tmp_path):
    (mine := tmp_path / "mine.toml").write_text('[spells]\n"talons" = { damage = "1 cold" }')
    scene = load_scene("mage(spells=talons) v knight", data=[mine])
    export_scenario(scene, path := tmp_path / "scene.toml")
    assert load_scene(path).creatures[0].actions == scene.creatures[0].actions


def test_a_shipped_area_fits_any_map():
    assert staged("Ab", A="dragon", b="mage").run().winner == "west"


def test_so_is_one_that_comes_by_a_change_or_an_edit(tmp_path):
    (data := tmp_path / "mine.toml").write_text("""
    spells.nova = { damage = "1 fire", area = "burst 60" }
    spells.puff = { damage = "1 fire", area = "burst 20" }
    """)
    scene = load_scene("mage(spells=puff) v troll", data=[data])
    fight = Encounter(scene, seed=1, private=True)
    before = story(fight)
    for attempt in (
        lambda: scene.vary("troll", "spells", "nova"),
        lambda: changed(scene, ["opponent=mage(spells=nova)"]),
        lambda: fight.do(Refit(2, {"spells": ["nova"]})),
        lambda: fight.do(Spawn("mage", "west", (2, 2), {"spells": ["nova"]})),
    ):
        with pytest.raises(FileError, match=r"mine.toml: spells.nova.area: burst 60 is larger"):
            attempt()
    for attempt in (
        lambda: changed(scene, ["puff.area=burst 25"]),
        lambda: fight.reload(scene.bestiary.extend({"spells": {"puff": {"area": "burst 25"}}})),
    ):
        with pytest.raises(FileError, match=r"the change: spells.puff.area: burst 25 is larger"):
            attempt()
    assert story(fight) == before
    export_scenario(scene, path := tmp_path / "out.toml")
    assert load_scene(path).creatures[0].actions["puff"].area_size == 20


@pytest.mark.parametrize(
    "text",
    [
        "creatures.dragon = false",
        "creatures.dragon = false\nweapons.talons = false",
        'creatures.dragon = false\nspells."fiery breath" = { damage = "1 fire" }',
    ],
)
def test_a_removed_fallback_stays_removed_in_an_export(tmp_path, text):
    (data := tmp_path / "mine.toml").write_text(text)
    scene = load_scene("knight v troll", data=[data])
    export_scenario(scene, path := tmp_path / "out.toml")
    loaded = load_scene(path).bestiary
    assert "dragon" not in loaded and loaded.data.arms == scene.bestiary.data.arms


def healers(tmp_path, spell, damage):
    (data := tmp_path / "mine.toml").write_text(f"""
    spells.mend = {{ aims_at = "self", effects = [{{ heal = 300 }}], {spell} }}
    creatures.healer = {{ hp = 60, to_hit = 30, damage = "{damage} blunt", spells = ["mend"] }}
    """)
    return load_scene("healer v healer", rules="action", data=[data])


def test_healing_that_undoes_all_harm_is_a_draw(tmp_path):
    outcome = Encounter(healers(tmp_path, "range = 1", "1d6"), seed=1, private=True, history=False).run()
    assert outcome.winner is None and 100 < outcome.turns < 300


def test_a_long_fight_with_a_little_healing_is_not(tmp_path):
    outcome = Encounter(healers(tmp_path, "uses = 3", "0.25"), seed=1, private=True, history=False).run()
    assert outcome.winner and outcome.turns > 200
