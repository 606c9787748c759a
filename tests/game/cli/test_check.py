from dataclasses import replace
from importlib.resources import files

import pytest

from scathe import Combat, Health, bind
from scathe.game.cli import main
from scathe.game.encounter import Encounter, load_scene, record, save_fight
from scathe.systems.core.store import MemoryStore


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
    status, out, _ = check("r.json", "f.json", "s.json", a=duel, b="creatures.orc.hp = 3", c='extends = "larp"')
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
    assert "a.toml: creature: unknown field 'creature'; did you mean 'creatures'? Choose from: aids," in errors[-1]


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
