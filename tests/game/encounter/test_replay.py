import dataclasses
import json
import pickle
from pathlib import Path

import pytest
from msgspec.structs import replace

from scathe import FileError, Health, ScatheError, Triggered
from scathe.game.encounter import Encounter, Replay, export_scenario, load_scene, record, resume_fight, save_fight
from scathe.systems.data.sealed import seal
from tests.game.encounter.stage import story

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def recorded(tmp_path):
    fight = Encounter("ambush", seed=4, private=True)
    fight.run()
    record(fight, path := tmp_path / "fight.json")
    return fight, path


def rewrite(path, change):
    body = json.loads(path.read_bytes())["body"]
    change(body)
    path.write_bytes(seal("replay", 1, body))


def test_a_replay_holds_every_event_with_its_explanation(recorded):
    fight, path = recorded
    frames = list(Replay(path).frames())
    assert [entry.plain(explained=True) for frame in frames for entry in frame.entries] == story(fight)
    assert frames[-1].grid == fight.grid != frames[0].grid


def test_verify_names_the_first_event_that_differs(recorded):
    fight, path = recorded
    assert Replay(path).verify() == ""
    number, hit = next((n, e.event) for n, e in enumerate(fight.log, 1) if getattr(e.event, "dealt", 0))

    def change(body):
        [event for step in body["steps"] for event in step.get("events", ())][number - 1]["amounts"][0] += 1

    rewrite(path, change)
    difference = Replay(path).verify()
    assert difference.startswith(f"event {number} differs") and hit.text(name=fight.name) in difference


def test_stored_events_play_even_if_the_rules_and_commands_can_no_longer_be_read(recorded):
    fight, path = recorded

    def change(body):
        body["scene"]["rules"] = {"name": "ancient"}
        body["steps"][1]["command"] = {"do": "Dance"}

    rewrite(path, change)
    assert sum(len(frame.entries) for frame in Replay(path).frames()) == len(fight.log)
    with pytest.raises(FileError):
        Replay(path).verify()


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: b"", "cut off"),
        (lambda data: data.replace(b'"seed":4', b'"seed":5'), "checksum"),
        (lambda data: data.replace(b'"version":3', b'"version":99'), "newer"),
        (lambda data: b"[]", "not a Scathe replay"),
        (lambda data: seal("replay", 1, {"seed": 1}), "damaged"),
    ],
)
def test_a_harmed_file_is_refused(recorded, harm, says):
    _, path = recorded
    path.write_bytes(harm(path.read_bytes()))
    with pytest.raises(FileError, match=says):
        Replay(path)


def test_a_replay_survives_being_saved_again_by_an_editor(recorded):
    _, path = recorded
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert Replay(path).verify() == ""


def test_a_resumed_fight_has_the_same_future_and_can_be_undone(recorded, tmp_path):
    whole, _ = recorded
    with Encounter("ambush", seed=4) as fight:
        while not fight.state.blazes:
            fight.step()
        save_fight(fight, tmp_path / "saved.json")
    with resume_fight(tmp_path / "saved.json") as resumed:
        for _ in range(2):
            resumed.run()
            assert story(resumed) == story(whole)
            resumed.rewind(2)


def test_an_undo_that_can_no_longer_be_run_again_changes_nothing(recorded):
    whole, path = recorded
    save_fight(whole, path)
    rewrite(path, lambda body: body["steps"][1].update(command={"do": "Treat", "target": 1}))
    fight = resume_fight(path, private=True)
    with pytest.raises(ScatheError, match="cannot be undone"):
        fight.rewind(3)
    assert (story(fight), fight.outcome) == (story(whole), whole.outcome)


def test_a_replay_cannot_be_resumed(recorded):
    with pytest.raises(FileError, match="not a saved fight"):
        resume_fight(recorded[1])


def test_a_version_1_replay_still_plays():
    frames = list(Replay(FIXTURES / "replay-1.json").frames())
    told = [entry.event.text(name=frame.name) for frame in frames for entry in frame.entries]
    assert "The oil under the knight bursts into flames." in told
    assert told[-1] == f"Winner: {next(look.side for look in frames[-1].looks.values() if look.state == 'standing')}."


def test_a_version_1_saved_fight_still_resumes():
    fight = resume_fight(FIXTURES / "fight-1.json", private=True)
    assert fight.grid.terrain(fight.fighter(1).at) == "flames"
    assert [fight.look(one.id) for one in fight.fighters] == list(
        list(Replay(FIXTURES / "fight-1.json").frames())[-1].looks.values()
    )
    assert fight.run().winner in ("travellers", "goblins")


@pytest.mark.parametrize("name", ["replay-2", "replay-2-decimals", "fight-2", "fight-2-decimals", "fight-3"])
def test_a_stored_fight_with_triggers_verifies(name):
    assert Replay(FIXTURES / f"{name}.json").verify() == ""


@pytest.mark.parametrize("name", ["fight-2", "fight-2-decimals", "fight-3"])
def test_a_stored_fight_with_triggers_can_be_undone_to_any_command(name):
    frames = list(Replay(FIXTURES / f"{name}.json").frames())
    for commands, frame in enumerate(frames):
        fight = resume_fight(FIXTURES / f"{name}.json", private=True)
        fight.rewind(commands)
        assert {one.id: fight.look(one.id) for one in fight.fighters} == frame.looks


def test_a_version_2_fight_that_is_played_on_and_saved_again_verifies_and_can_be_undone(tmp_path):
    fight = resume_fight(FIXTURES / "fight-2.json", private=True)
    assert not any(isinstance(entry.event, Triggered) for entry in fight.log)
    fight.run()
    assert any(isinstance(entry.event, Triggered) for entry in fight.log)
    save_fight(fight, path := tmp_path / "again.json")
    assert Replay(path).verify() == ""
    assert resume_fight(path, private=True).undo()


@dataclasses.dataclass
class Scars:
    count: int = 0


def count_scars(combat):
    def scar(hit):
        hit.edit(Scars).count += 1

    for entity, _ in combat.store.having(Health):
        combat.store.add(entity, Scars())
    combat.steps.insert("scar", scar, after="hit_points")


def test_a_version_2_fight_resumes_with_a_games_own_components():
    fight = resume_fight(FIXTURES / "fight-2-plugin.json", private=True, setup=count_scars)
    assert [fight.get(one.id, Scars).count for one in fight.fighters] == [1, 1]


def test_a_fight_that_the_second_release_pickled_plays_on():
    fight = pickle.loads((FIXTURES / "fight-0.2.0.pickle").read_bytes())
    assert len(fight.history) == 2
    assert (fight.run().winner, fight.outcome.turns) == ("troll", 8.593)


def test_verify_notices_a_trigger_that_differs(tmp_path):
    def change(body):
        events = (event for step in body["steps"] for event in step.get("events", ()))
        next(event for event in events if event["event"] == "Triggered")["when"] = "kills"

    (path := tmp_path / "fight.json").write_bytes((FIXTURES / "fight-3.json").read_bytes())
    rewrite(path, change)
    assert "differs (in when)" in Replay(path).verify()


def test_verify_compares_only_the_fields_that_were_stored(recorded):
    def change(body):
        for event in (event for step in body["steps"] for event in step.get("events", ())):
            if event["event"] == "Died":
                del event["cause"]

    rewrite(recorded[1], change)
    assert Replay(recorded[1]).verify() == ""


def test_a_replay_past_the_limit_is_not_written(recorded, monkeypatch):
    fight, path = recorded
    before = path.read_bytes()
    monkeypatch.setattr("scathe.systems.data.sealed.MAX_SAVE_VALUES", 100)
    with pytest.raises(ScatheError, match="over the limit"):
        record(fight, path)
    assert path.read_bytes() == before


def test_a_scene_past_the_limit_is_not_exported(tmp_path):
    scene = load_scene("250 knights v 250 knights")
    pack = tuple(scene.rules.piece("plate") for _ in range(40))
    heavy = dataclasses.replace(scene, placements=tuple(replace(one, packed=pack) for one in scene.placements))
    with pytest.raises(FileError, match="over the limit of 2 MiB"):
        export_scenario(heavy, tmp_path / "heavy.toml")
    assert not list(tmp_path.iterdir())
