"""Abilities in data files: what is refused, and how our names give way to a user's."""

import pytest

from scathe import Bestiary, Combat, FileError, MemoryStore, Rulebook

WYRM = """
[statuses]
furious = { triggers = [{ when = "hurt", below = 50, status = "enraged" }] }
[types.void]
[weapons]
jaws = { damage = "2d10 void", effects = [{ status = "prone", save = 15 }] }
breath = { damage = "8d6 fire check dex 15", area = "cone 4", recharge = 5 }
[creatures.wyrm]
hp = 140
routine = ["jaws", "claws", "claws"]
sidearms = ["breath"]
abilities = ["furious"]
immune = ["asleep", "burning"]
saves = { dex = 4, con = 9 }
"""


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (path := tmp_path / "mine.toml").write_text(text)
        return Bestiary.load(path, **options)

    return load


def test_one_file_holds_statuses_types_gear_and_creatures(load):
    bestiary = load(WYRM).rebased("plain")
    combat = Combat(bestiary.rules, store=MemoryStore())
    wyrm = combat.store.create(*bestiary["wyrm"].components())
    combat.hit(wyrm, "71 void inflicts asleep")
    assert combat.statuses(wyrm) == {"enraged": None}


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ('[statuses.a]\ntriggers = [{ when = "hit", heal = 1 }]', "statuses.a.triggers", "did you mean 'hits'"),
        ("[statuses.a]\ntriggers = [{ heal = 1 }]", "statuses.a.triggers", "when"),
        ('[statuses.a]\ntriggers = [{ when = "hits", status = "b" }]', "statuses.a.triggers", "unknown status 'b'"),
        ('[statuses.a]\ntriggers = [{ when = "turn", heal = "50%" }]', "statuses.a.triggers", "share of a hit"),
        ("[statuses.a]\nstacks = 10_001", "statuses.a.stacks", "10"),
        ("[statuses.a]\nadvantage = 2", "statuses.a.advantage", "1"),
        ('[statuses.a]\ndamage = "2 fyre"', "statuses.a.damage", "fyre"),
        ("[statuses.a]\ntriggers = [" + '{ when = "hits", heal = 1 },' * 21 + "]", "statuses.a.triggers", "20"),
        ('[aids.a]\neffects = [{ heal = "50%" }]', "aids.a", "share of a hit"),
        ('[weapons.a]\neffects = [{ damage = "1 fyre" }]', "weapons.a.effects", "fyre"),
        ('[weapons.a]\ndamage = 1\narea = "ball 2"', "weapons.a.area", "'burst 2'"),
        ("[weapons.a]\ndamage = 1\nrecharge = 7", "weapons.a.recharge", "6"),
        ('[creatures.a]\nhp = 1\nabilities = ["thorns"]', "creatures.a.abilities", "did you mean 'thorny'"),
        ('[creatures.a]\nhp = 1\nimmune = ["sleepy"]', "creatures.a.immune", "unknown status"),
        ('[creatures.a]\nhp = 1\nroutine = ["clawz"]', "creatures.a.routine", "did you mean 'claws'"),
        ("[creatures.a]\nhp = 1\ndamage = 1.5", "creatures.a", "`decimals`"),
    ],
)
def test_bad_data_is_refused_by_file_entry_and_field(load, text, place, cause):
    with pytest.raises(FileError) as refusal:
        load(text)
    (problem,) = refusal.value.problems
    assert f"mine.toml: {place}" in problem and cause in problem


def test_a_rulebooks_whole_status_replaces_a_fallback_and_like_builds_on_it():
    own = Rulebook.load().extend(statuses={"venom": {"turns": 2, "to_hit": -1}, "toxin": {"like": "venom", "turns": 9}})
    assert (own.status("venom").entry.stacks, own.status("venom").entry.tick) == (1, None)
    built_on = Rulebook.load().extend(statuses={"venom": {"like": "venom", "turns": 9}}).status("venom").entry
    assert (built_on.turns, built_on.stacks) == (9, 3)


def test_a_users_type_or_alias_replaces_ours():
    own = Rulebook.load().extend(
        types={"ice": {}, "kinetic": {"also": ["physical"]}}, statuses={"dazed": {"also": ["stunned"]}}
    )
    assert [own.damage_type(name).name for name in ("ice", "physical", "shock")] == ["ice", "kinetic", "lightning"]
    assert own.status("stunned").name == "dazed"


def test_the_rulebook_of_an_old_save_gains_the_fallbacks():
    from tests.systems.test_saves import VERSION_1

    (combat := Combat(store=MemoryStore())).load(VERSION_1.read_bytes())
    assert combat.rules.status("thorny") and combat.rules.damage_type("physical")
