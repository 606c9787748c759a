"""A game's own steps and components hold wherever a fight goes."""

from dataclasses import dataclass

import pytest

from scathe import Actions, Bestiary, FileError, Health, ScatheError
from scathe.game import encounter as api
from scathe.game.encounter import Encounter, Replay, Strike, record, resume_fight, save_fight
from tests.game.encounter.stage import act, staged, story, until


@dataclass
class Shell:
    charges: int = 2


def shelled(combat):
    """A shell stops all slashing, twice. Everyone also gains a hit point, which must not happen twice."""
    for entity, health in combat.store.having(Health):
        combat.store.add(entity, Shell())
        health.hp = health.max_hp = health.max_hp + 1

    def shell(hit):
        if hit.amount("slashing") and hit.read(Shell).charges:
            hit.edit(Shell).charges -= 1
            hit.scale(0, "shell", type="slashing")

    combat.steps.insert("shell", shell, before="armour")


def duel(private=True, foe=None, **changes):
    scene = staged("Aa", rules="plain", A={"changes": changes}, a={"changes": foe or {}}).scene
    return Encounter(scene, seed=1, private=private, setup=shelled)


def cut(fight):
    return act(fight, 1, Strike(2), attack=[10])[0].dealt


def seen(fight):
    return fight.get(2, Shell).charges, fight.get(2, Health)


@pytest.mark.parametrize("private", [True, False])
def test_they_hold_through_a_switch_of_rules(private):
    with duel(private) as fight:
        assert cut(fight) == 0
        fight.toggle_rule("might")
        assert seen(fight) == (1, Health(201))
        assert [cut(fight), cut(fight)] == [0, 5]


@pytest.mark.parametrize("private", [True, False])
@pytest.mark.parametrize("back_to", [3, 201])
def test_they_hold_through_undo(private, back_to):
    with duel(private, {"damage": "1 slashing"}, damage="1 slashing") as fight:
        pasts = [repr(seen(fight))]
        for _ in range(205):
            fight.step()
            pasts.append(repr(seen(fight)))
        end = story(fight)
        fight.rewind(back_to)
        assert repr(seen(fight)) == pasts[back_to]
        for _ in range(205 - back_to):
            fight.step()
        assert story(fight) == end


def test_they_hold_through_a_saved_fight(tmp_path):
    fight = duel()
    while fight.get(2, Shell).charges == 2:
        fight.do(Strike(3 - fight.current.id))
    save_fight(fight, tmp_path / "saved.json")
    resumed = resume_fight(tmp_path / "saved.json", private=True, setup=shelled)
    assert seen(resumed) == (1, Health(201))
    fight.run(), resumed.run()
    assert story(resumed) == story(fight)


def test_a_spawn_is_set_up_and_a_clone_is_copied():
    fight = Encounter(staged("Aa..", rules="plain", A={}, a={}).scene, seed=1, private=True, setup=shelled)
    cut(fight)
    fight.do(api.Spawn("dummy", "east", (2, 0)))
    fight.do(api.Clone(2))
    assert [(fight.get(id, Shell).charges, fight.look(id).hp) for id in (2, 3, 4)] == [(1, 201), (2, 201), (1, 201)]


def test_forecasts_and_the_ai_see_them_as_they_stand():
    fight = until(duel(damage="9 slashing", sidearms=["staff"]), 1)

    def mean():
        return float(fight.question(Strike(2), 1).answer()[fight.entity(2)].odds.mean)

    assert (mean(), fight.suggest().arm) == (0, "staff")
    cut(fight), cut(fight)
    assert (mean(), until(fight, 1).suggest().arm) == (pytest.approx(9 * 0.95), "blow")


def test_a_file_names_its_setup_and_needs_it(tmp_path):
    fight, path = duel(), tmp_path / "fight.json"
    fight.step()
    save_fight(fight, path)
    replay = Replay(path)
    assert replay.setup_name.endswith("test_setup.shelled") and len(list(replay.frames())) == 2
    assert replay.verify(setup=shelled) == ""
    for attempt in (replay.verify, replay.resume, lambda: replay.verify(setup=print)):
        with pytest.raises(FileError, match="shelled"):
            attempt()
    record(Encounter("duel", private=True), path)
    with pytest.raises(FileError, match="made with no setup"):
        Replay(path).verify(setup=shelled)


def tutor(combat):
    for entity, known in list(combat.store.having(Actions)):
        combat.store.add(entity, Actions(*known, Bestiary.load()["mage"].actions["magic dart"]))


def test_an_action_that_a_setup_teaches_is_in_the_menu_and_the_ai_uses_it(tmp_path):
    fight = until(Encounter(staged("A.....a", A={}, a={}).scene, seed=1, private=True, setup=tutor), 1)
    assert [one.label for one in fight.gear(1)] == ["blow", "magic dart"]
    assert fight.suggest() == Strike(2, "magic dart")
    fight.step()
    save_fight(fight, path := tmp_path / "fight.json")
    resumed = resume_fight(path, private=True, setup=tutor)
    for _ in range(6):
        assert resumed.suggest() == fight.suggest()
        fight.step(), resumed.step()
    assert story(resumed) == story(fight) and Replay(path).verify(setup=tutor) == ""


def test_a_setup_must_be_a_function():
    with pytest.raises(ScatheError, match="setup is a function"):
        Encounter("duel", setup="my_rules.py")
