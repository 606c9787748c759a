"""What wins and loses a scene."""

import pytest

from scathe import FileError
from scathe.game.encounter import (
    Encounter,
    Goal,
    Move,
    Remove,
    Replay,
    SetHitPoints,
    Wait,
    export_scenario,
    load_scene,
    present_scene,
    resume_fight,
    save_fight,
)
from scathe.game.lab import simulate
from tests.game.encounter.stage import act, staged


def with_goals(*goals, map="AB...cd", **marks):
    cast = {"A": {"name": "Ann"}, "B": {"name": "Bo"}, "c": {"name": "Cy"}, "d": {}} | marks
    return staged(map, tables={"goals": [{"side": "West", **goal} for goal in goals]}, **cast)


def states(fight):
    return [(one.text, one.state) for one in fight.goals()]


def test_a_side_loses_when_the_one_it_protects_dies():
    fight = with_goals({"protect": "bo"})
    assert states(fight) == [("Keep Bo alive", "open")]
    entries = fight.do(SetHitPoints(2, 0))
    assert fight.outcome.winner == "east" and states(fight) == [("Keep Bo alive", "failed")]
    assert [one.event.text() for one in entries[-2:]] == ["Goal of west failed: Keep Bo alive.", "Winner: east."]
    fight.undo()
    assert fight.outcome is None


def test_the_dying_are_still_alive():
    fight = with_goals({"protect": "Bo"}, B={"name": "Bo", "hp_left": 0})
    fight.do(SetHitPoints(3, 0))
    fight.do(SetHitPoints(4, 0))
    assert fight.outcome.winner == "west" and states(fight) == [("Keep Bo alive", "met")]


def test_with_three_sides_the_other_two_fight_on():
    fight = with_goals({"protect": "Bo"}, d={"side": "north"})
    fight.do(SetHitPoints(2, 0))
    assert fight.outcome is None
    fight.do(SetHitPoints(3, 0))
    assert fight.outcome.winner == "north"


def test_defeating_the_named_enemy_wins_though_others_stand():
    fight = with_goals({"defeat": "Cy"})
    fight.do(SetHitPoints(3, 0))
    assert fight.outcome.winner == "west" and states(fight) == [("Defeat Cy", "met")]


def test_lasting_so_many_turns_wins_even_in_hiding():
    fight = with_goals({"survive": 30}, map="AB.#.cd")
    assert fight.goals()[0].turns_left == 30
    outcome = fight.run()
    assert (outcome.winner, outcome.turns) == ("west", 30) and states(fight) == [("Last 30 turns", "met")]


def test_reaching_the_cell_wins_only_for_the_one_named():
    fight = with_goals({"reach": [3, 0], "who": "Ann"}, map="AB...cd .......")
    act(fight, 2, Move((3, 0)))
    act(fight, 2, Move((2, 0)))
    assert fight.outcome is None
    act(fight, 1, Move((3, 1)))
    act(fight, 1, Move((3, 0)))
    assert fight.outcome.winner == "west" and states(fight) == [("Bring Ann to the cell at 3, 0", "met")]


def test_an_enemy_on_the_cell_wins_nothing():
    fight = with_goals({"reach": [4, 0]})
    act(fight, 3, Move((4, 0)))
    assert fight.outcome is None


@pytest.mark.parametrize(
    ("goal", "fault"),
    [
        ({"protect": "Bob"}, "goals.1.protect: .*'bo'"),
        ({"defeat": "Ann"}, "goals.1.defeat: Ann is on the side of west itself"),
        ({"defeat": "crate"}, "goals.1.defeat: crate stands for 2 fighters"),
        ({"reach": [9, 9]}, r"goals.1.reach: \[9, 9\] is wall or off the map"),
        ({"reach": [3, 0], "who": "Cy"}, "goals.1.who: Cy is not on the side of west"),
        ({"defeat": "Di"}, "goals.1.defeat: Di has fallen before the fight begins"),
        ({"survive": 0}, "goals.1.survive"),
        ({"survive": 3, "side": "wets"}, "goals.1.side: .*west"),
        ({"survive": 3, "defeat": "Cy"}, "goals.1: a goal has exactly one of"),
        ({"kill": "Cy"}, "goals.1.kill"),
    ],
)
def test_a_bad_goal_is_refused_by_file_and_field(goal, fault):
    with pytest.raises(FileError, match=f"test.toml: {fault}"):
        with_goals(goal, map="ABx.xcd", x="crate", d={"name": "Di", "hp_left": 0})


def test_the_lab_counts_by_the_goals():
    scene = with_goals({"survive": 2}, map="AB.#.cd").scene
    assert simulate(scene, 5, seed=1, jobs=1).wins["west"].count == 5


def test_goals_hold_through_saves_and_replays(tmp_path):
    fight = with_goals({"survive": 3})
    fight.step()
    save_fight(fight, path := tmp_path / "fight.json")
    again = resume_fight(path, private=True)
    assert again.run() == fight.run() and fight.outcome.turns == 3
    save_fight(fight, path)
    assert Replay(path).verify() == "" and resume_fight(path, private=True).outcome == fight.outcome


def test_export_writes_the_goals_as_they_stand(tmp_path):
    fight = with_goals({"survive": 5}, {"protect": "Bo"}, {"defeat": "dummy"}, {"reach": [3, 0]})
    while fight.turn < 2:
        fight.do(Wait())
    fight.do(Remove(2))
    export_scenario(present_scene(fight), path := tmp_path / "scene.toml")
    left = [{"survive": 3}, {"defeat": "dummy"}, {"reach": (3, 0)}]
    assert load_scene(path).goals == tuple(Goal(side="west", **goal) for goal in left)
    assert Encounter(path, private=True).goals()[1].fighter == 3
