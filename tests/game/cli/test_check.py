from dataclasses import replace
from importlib.resources import files

import pytest

from scathe import Bestiary, Combat, Health, Rulebook, bind
from scathe.game.cli import main
from scathe.game.cli.idle_fields import idle_fields
from scathe.game.encounter import Encounter, load_scene, record, save_fight
from scathe.game.lab.paths import entries_of
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.rulebook import BUILT_IN


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*names, **texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.toml").write_text(text)
        status = main(["check", *names, *(f"{name}.toml" for name in texts)])
        return status, *(stream.splitlines() for stream in capsys.readouterr())

    return run


def test_it_knows_each_kind_of_file(check, tmp_path):
    fight, store = Encounter("duel", private=True), MemoryStore()
    record(fight, "r.json")
    save_fight(fight, "f.json")
    store.create(Health(3))
    (tmp_path / "s.json").write_bytes(Combat(store=store).save())
    duel = files("scathe.assets").joinpath("scenarios/duel.toml").read_text()
    status, out, _ = check("r.json", "f.json", "s.json", a=duel, b="creatures.rat.hp = 3", c='extends = "larp"')
    kinds = [line.partition("ok (")[2][:-1] for line in out]
    assert (status, kinds) == (0, ["rulebook", "gear and bestiary", "scenario", "replay", "saved fight", "save"])


def test_an_empty_json_file_is_not_taken_for_an_empty_rulebook(check, tmp_path):
    (tmp_path / "r.json").touch()
    assert check("r.json")[0] == 2


def test_files_may_rest_on_each_other(check):
    beasts, gear = 'creatures.orc.weapon = "horn"', 'weapons.horn.damage = "1d6 sonic"'
    assert check(gear=gear, beasts=beasts, rules="[types.sonic]")[0] == 0
    assert check(beasts=beasts)[0] == check(gear=gear)[0] == 2


def test_it_lists_the_faults_of_every_file(check):
    status, out, errors = check("gone.toml", a="[creature.orc]\nhp = 3", b="ignite.pr = 1\nchill.most = 0", c="= 1")
    assert (status, out) == (2, [])
    assert sorted(error.split(":")[0] for error in errors) == ["a.toml", "b.toml", "b.toml", "c.toml", "gone.toml"]
    assert "a.toml: creature: unknown field 'creature'; did you mean 'creatures'?" in errors[-1]


def test_a_save_with_bound_hit_points_and_a_replay_named_save_are_sound(check, tmp_path):
    class Stats:
        hp = 5

    combat = Combat(store=MemoryStore(), health=bind(Stats, hp="hp"))
    combat.afflict(combat.store.create(Stats()), "burning")
    (tmp_path / "bound.json").write_bytes(combat.save())
    record(Encounter(replace(load_scene("duel"), name="save"), private=True), tmp_path / "replay.json")
    assert check("bound.json", "replay.json") == (0, ["bound.json: ok (save)", "replay.json: ok (replay)"], [])


def test_near_misses_are_named_and_a_trait_is_only_a_warning(check):
    status, _, errors = check(a='creatures.orc = { traits = ["undaed", "flying"] }')
    assert status == 0 and len(errors) == 1 and "warning" in errors[0] and "'undead'" in errors[0]
    status, _, (weapon, shape) = check(a='creatures.orc = { proficiency = { mase = 3 }, shape = "goblni" }')
    assert status == 2 and "'mace'" in weapon and "'goblin'" in shape
    fighter = '{ kind = "orc", side = "a", at = [0, 0], changes = { shape = "Goblni" } }'
    assert check(a=f'map = "."\nfighters = [{fighter}]')[0] == 2


def test_it_says_which_way_it_read_each_shipped_name(check):
    first = """
    statuses = { stunned.turns = 2, rot.turns = 2 }
    creatures = { orc = { hp = 10, damage = "3" }, troll.hp = 9, goblin.like = "orc", rat.hp = 1, mage = false }
    """
    status, out, _ = check(a=first, b="creatures.orc.hp = 12")
    assert status == 0 and [line.partition(",")[0] for line in out] == [
        "a.toml: statuses.stunned changes ours",
        "a.toml: creatures.orc stands alone",
        "a.toml: creatures.troll changes ours",
        "a.toml: creatures.goblin starts from the entry that it is `like`",
        "a.toml: creatures.mage is removed",
        "a.toml: ok (gear and bestiary)",
        "b.toml: creatures.orc changes that of an earlier file",
        "b.toml: ok (gear and bestiary)",
    ]


def test_a_file_of_statuses_is_told_as_data_unless_it_extends_a_rulebook(check):
    poisoned = "statuses.poisoned = { turns = 10, advantage = -1 }"
    assert check(a=poisoned)[1][0].startswith("a.toml: as a data file, statuses.poisoned stands alone")
    assert check(a=f'extends = "plain"\n{poisoned}')[1][0].startswith("a.toml: statuses.poisoned changes ours")


SCENE = 'map = "."\nfighters = [{ kind = "bard", side = "a", at = [0, 0] }]\n'
BARD = 'creatures.bard = { hp = 5, damage = "1d6 sonic" }\ncreatures.orc = false'


@pytest.mark.parametrize(
    "own",
    ['rules = "book.toml"', "rules.types.sonic = {}", "types.sonic = {}", 'rules = "book.toml"\ndata = ["d.toml"]'],
)
def test_data_is_checked_under_the_rules_of_the_scene_that_it_comes_with(check, tmp_path, own):
    (tmp_path / "book.toml").write_text('extends = "plain"\n[types.sonic]')
    status, out, errors = check(d=BARD, scene=SCENE + own)
    assert (status, errors) == (0, []) and out[-2:] == ["d.toml: ok (gear and bestiary)", "scene.toml: ok (scenario)"]
    assert check("scene.toml", "--data", "d.toml")[0] == 0
    assert check("d.toml", "scene.toml", other=SCENE.replace("bard", "orc"))[0] == 0
    status, _, errors = check("scene.toml", d=BARD.replace("sonic", "sonik"))
    assert status == 2 and "did you mean 'sonic'" in errors[0]


ROGUE = "\ncreatures.rogue = { hp = 5, saves = { dex = 4, wis = 1 } }"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('spells.a.damage = "2 fire check dexterity 12"', "spells.a.damage: unknown save 'dexterity'"),
        ('weapons.a.modes.b = "2 fire check dez"', "weapons.a.modes.b: unknown save 'dez'"),
        ('spells.a.effects = [{ status = "prone", save_with = "dxe" }]', "spells.a.effects.1.save_with: "),
        ('statuses.a = { save_ends = 9, save_with = "dxe" }', "statuses.a.save_with: unknown save 'dxe'"),
        ('statuses.a.damage = "1 fire check dxe"', "statuses.a.damage: "),
        ('types.fire.critical = [{ damage = "1 fire check dxe" }]', "types.fire.critical.1.damage: "),
        ('spells.a.damage = "2 fire check dex"\ncreatures.orc.saves.dxe = 1', "creatures.orc.saves: "),
    ],
)
def test_a_save_that_nearly_matches_one_that_creatures_have_is_a_fault(check, text, fault):
    status, _, (error,) = check(a=text + ROGUE)
    assert status == 2 and error.startswith(f"a.toml: {fault}") and error.endswith("did you mean 'dex'?")


def test_a_game_may_name_its_saves_as_it_likes(check):
    spell = 'spells.a.damage = "2 fire check dexterity + 2 cold check str"'
    assert check(a=spell + ROGUE.replace("dex", "dexterity"))[::2] == (0, [])
    assert check(a=spell, b=ROGUE)[0] == 2
    status, _, (warning,) = check(a=spell)
    assert status == 0 and "warning" in warning and "'dex'" in warning


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('statuses.a.triggers = [{ when = "falls", heal = 5 }]', "statuses.a.triggers.1.heal"),
        ('statuses.a.triggers = [{ when = "falls", damage = "5" }]', "statuses.a.triggers.1.damage"),
        ('statuses.a.triggers = [{ when = "kills", to = "other", status = "prone" }]', "statuses.a.triggers.1.status"),
        ('statuses.a.triggers = [{ when = "hits", chance = 5 }]', "statuses.a.triggers.1"),
        ('statuses.a.triggers = [{ when = "falls", use = "attack" }]', "statuses.a.triggers.1.use"),
        ('statuses.a.triggers = [{ when = "kills", use = "attack" }]', "statuses.a.triggers.1.use"),
        ('statuses.a.triggers = [{ when = "hits", then = [{ chance = 5 }] }]', "statuses.a.triggers.1.then.1"),
        ("statuses.a = { every = 0.5, dodge = 1 }", "statuses.a.every"),
        ('items.a = { slot = "ring", every = 2 }', "items.a.every"),
        ("statuses.a = { charges = 1, dodge = 1 }", "statuses.a.charges"),
        ('statuses.a.absorbs_types = "fire"', "statuses.a.absorbs_types"),
        ('suits.a = { kind = "fur", absorbs_types = ["fire"] }', "suits.a.absorbs_types"),
        ("statuses.a = { turns = 2, seconds = 5 }", "statuses.a.turns"),
        ("statuses.a = { forever = true, seconds = 5 }", "statuses.a.seconds"),
        ('statuses.a.save_with = "luck"', "statuses.a.save_with"),
        ('statuses.a.bypassed_by = "silver"', "statuses.a.bypassed_by"),
        ("statuses.enraged.turns = 2", "statuses.enraged.turns"),
        ("statuses.burning.stacks = 3", "statuses.burning.stacks"),
        ('extends = "plain"\ntypes.a.heals = true', "types.a.heals"),
        ('types.a.cures = ["prone"]', "types.a.cures"),
        ("types.a.effects = [{ doubles = true }]", "types.a.effects.1.doubles"),
        ("aids.a.effects = [{ wears_armour = true }]", "aids.a.effects.1.wears_armour"),
        ('aids.a = { heals = 1, aims_at = "self", range = 3 }', "aids.a.range"),
        ('spells.a.effects = [{ status = "prone", stacks = 2 }]', "spells.a.effects.1.stacks"),
        ('spells.a.effects = [{ status = "prone", turns = 2, seconds = 5 }]', "spells.a.effects.1.turns"),
        ('spells.a.effects = [{ status = "prone", on = "object" }]', "spells.a.effects.1.status"),
        ('spells.a.effects = [{ injury = "plain", on = "object" }]', "spells.a.effects.1.injury"),
        ('spells.a.effects = [{ status = "prone", has = "hero", unless = "hero" }]', "spells.a.effects.1.has"),
        ('spells.a.effects = [{ status = "prone", melee = true }]', "spells.a.effects.1.melee"),
        ('spells.a.effects = [{ heal = "50%", to = "self" }]', "spells.a.effects.1.heal"),
        ("spells.fireball.to_hit = 2", "spells.fireball.to_hit"),
        ('spells.fireball.criticals = [{ status = "prone" }]', "spells.fireball.criticals"),
        ("weapons.axe.ammunition = 1", "weapons.axe.ammunition"),
        ("weapons.crossbow.might_percent = 150", "weapons.crossbow.might_percent"),
        ("creatures.orc.durability = 3", "creatures.orc.durability"),
        ("creatures.orc.mastery_bonus = 3", "creatures.orc.mastery_bonus"),
    ],
)
def test_a_field_that_can_do_nothing_where_it_stands_is_a_fault_of_a_file_that_loads(check, text, place):
    status, _, (error,) = check(a=text)
    assert status == 2 and error.startswith(f"a.toml: {place}: can do nothing: ")
    assert Rulebook.load("a.toml") if "extends" in text else Bestiary.load("a.toml")


@pytest.mark.parametrize(
    "text",
    [
        'statuses.a = { charges = 1, exposed = 1, triggers = [{ when = "struck" }] }',
        'items.a = { slot = "ring", charges = 2, damage = 1, triggers = [{ when = "hits" }] }',
        'statuses.a.triggers = [{ when = "kills", to = "enemies", status = "prone" }]',
        'statuses.a.triggers = [{ when = "kills", to = "self", use = "potion" }]',
        'statuses.a.triggers = [{ when = "would_fall", heal = 1 }]',
        'spells.a.effects = [{ save = 12, then = [{ status = "prone" }, { cure = "venom", stacks = 2 }] }]',
        'statuses.a = { seconds = 2, every = 0.25, tick = "1 fire" }',
        "statuses.a = { every = 2, save_ends = 12 }",
        'statuses.a = { separate = true, dodge = 1 }\nspells.a.effects = [{ status = "a", stacks = 2 }]',
    ],
)
def test_a_field_that_has_work_to_do_is_not_idle(check, text):
    assert check(a=text)[::2] == (0, [])


def test_a_rulebooks_use_of_an_action_that_no_file_has_is_a_warning(check):
    status, _, (warning,) = check(a='extends = "plain"\nstatuses.a.triggers = [{ when = "hits", use = "firebal" }]')
    assert status == 0 and "statuses.a.triggers.1.use: unknown action 'firebal'; did you mean 'fireball'?" in warning


@pytest.mark.parametrize("rules", BUILT_IN)
def test_nothing_of_ours_is_idle(check, rules):
    bestiary = Bestiary.load(rules=rules)
    named = [pair for entries in entries_of(bestiary).values() for pair in entries.items()]
    assert [idle for name, entry in named for idle in idle_fields(name, entry, bestiary.rules)] == []
    assert check(a=f'extends = "{rules}"\nstatuses.stunned.forever = true\ntypes.lightning.aimed = {{}}')[::2] == (
        0,
        [],
    )


def test_it_lists_the_columns_that_are_the_games_own(check, tmp_path):
    (tmp_path / "a.toml").write_text("attributes.sight = 5\nitems.cape.slot = 'back'")
    (tmp_path / "m.csv").write_text("name,hp,CR,Sight,Notes\nogre,59,2,8,big\n")
    status, out, _ = check("a.toml", "m.csv")
    assert (status, out[1]) == (0, "m.csv: kept as your game's own: cr, notes")


def test_it_checks_items_and_formulas(check):
    status, _, errors = check(
        a="""
        slots.ring = 2
        items.band = { slot = "rign", dodge = 1, only_if = 'other.has("undaed") or has("band") or has("blessed one")' }
        items.cape = { slot = "back", bypassed_by = "silver" }
        aids.ether = { effects = [{ gain = { moved = 1 } }] }
        """
    )
    assert status == 2
    assert [error.partition("a.toml: ")[2] for error in errors] == [
        "warning: items.band.slot: unknown slot 'rign'; did you mean 'ring'?",
        "warning: items.band.only_if: no status, trait or item is called 'blessed one'",
        "warning: items.band.only_if: no status, trait or item is called 'undaed'; did you mean 'undead'?",
        "items.cape.bypassed_by: can do nothing: it bypasses `resistance`, which is missing",
    ]


def test_items_are_listed(tmp_path, capsys):
    (tmp_path / "a.toml").write_text("own = ['glyph']\nitems.cape = { slot = 'back', dodge = 1, glyph = '(' }")
    assert main(["list", "items", "--data", str(tmp_path / "a.toml")]) == 0
    assert "cape  The wearer has +1 dodge. Takes the back slot." in capsys.readouterr().out
