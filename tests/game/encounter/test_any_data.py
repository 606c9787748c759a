"""Whatever a data file may say, the AI can fight with it, and the fight can be saved, resumed and verified."""

import pytest
import tomli_w

from scathe import Rulebook
from scathe.game.encounter import (
    Encounter,
    Replay,
    export_scenario,
    load_scene,
    present_scene,
    record,
    resume_fight,
    save_fight,
)
from scathe.game.encounter.ai.profiles import profile_of
from scathe.systems.data.rulebook import BUILT_IN
from tests.game.encounter.random_data import data_file, with_characters, with_moments
from tests.game.encounter.stage import story

GOES = 30


def play(fight, goes):
    while fight.current and len(fight.history) <= goes:
        fight.step()
    return fight


def fight_with_random_data(seed, folder, more=None):
    rules = BUILT_IN[seed % len(BUILT_IN)]
    tables = data_file(seed, decimals=Rulebook.load(rules).settings.decimals > 0)
    tables = more(tables, seed) if more else tables
    (data := folder / "data.toml").write_text(tomli_w.dumps(tables), encoding="utf-8")
    scene = load_scene("2 newts + moth v crab + wisp", rules=rules, data=[data])

    with Encounter(scene, seed=seed) as fight:
        save_fight(play(fight, 6 + seed % 13), folder / "saved.json")
        export_scenario(present_scene(fight), folder / "scene.toml")
        record(play(fight, GOES), folder / "replay.json")
    assert story(play(resume_fight(folder / "saved.json", private=True), GOES)) == story(fight)
    assert story(play(Encounter(scene, seed=seed, private=True), GOES)) == story(fight)
    assert Replay(folder / "replay.json").verify() == ""
    assert all(entry.event.text(name=fight.name) for entry in fight.log)
    play(Encounter(folder / "scene.toml", seed=seed, private=True), 3)


@pytest.mark.parametrize("seed", range(len(BUILT_IN)))
def test_the_ai_fights_with_random_data_from_every_table(seed, tmp_path):
    fight_with_random_data(seed, tmp_path)


@pytest.mark.parametrize("seed", [1, 4, 7, 9, 33])
def test_the_ai_fights_with_random_formulas_items_and_costs(seed, tmp_path):
    fight_with_random_data(seed, tmp_path, with_characters)


@pytest.mark.parametrize("seed", [8, 11, 15, 17, 24])
def test_the_ai_fights_with_random_moments_bursts_and_charges(seed, tmp_path):
    fight_with_random_data(seed, tmp_path, with_moments)


def test_the_ai_counts_the_numbers_of_a_suit(tmp_path):
    (data := tmp_path / "data.toml").write_text(
        """
        suits.nimble = { kind = "chain", dodge = 30 }
        weapons.club = { damage = "20 blunt", range = 9 }
        spells.spark = { damage = "6 magic", range = 9, area = "line 9" }
        creatures.rat = { hp = 50, weapon = "club", spells = ["spark"] }
        """
    )

    def chosen_against(armour):
        fight = Encounter(load_scene(f"rat v orc(armour={armour})", data=[data]), seed=1, private=True)
        return fight.suggest(1).arm or "club"

    assert (chosen_against("chain"), chosen_against("nimble")) == ("club", "spark")


def test_the_ai_sees_a_suits_shield_run_out_as_it_would_in_a_resumed_fight(tmp_path):
    (data := tmp_path / "data.toml").write_text(
        """
        suits.warded = { kind = "chain", absorbs = 4 }
        creatures.rat = { hp = 500, damage = "2 gloom", armour = "warded" }
        types.gloom = { passes_armour = true }
        """
    )
    fight = Encounter(load_scene("rat(to_hit=99) v rat(to_hit=99)", data=[data]), seed=1, private=True)
    for goes in range(1, 16):
        play(fight, goes)
        remembered = [profile_of(fight, one) for one in fight.fighters]
        fight.forget()
        assert [profile_of(fight, one) for one in fight.fighters] == remembered
    assert [fight.look(id).absorbs for id in (1, 2)] == [0, 0]


@pytest.mark.parametrize("shield", ['changes.armour = "warded"', "statuses.shielded = 999"])
def test_the_ai_wears_down_a_shield_that_stops_its_whole_blow(shield, tmp_path):
    (scene := tmp_path / "scene.toml").write_text(
        f"""
        rules = "action"
        map = "ab"
        suits.warded = {{ kind = "chain", absorbs = 6 }}
        statuses.shielded = {{ absorbs = 6 }}
        creatures.rat = {{ hp = 4, damage = "2 magic direct" }}
        fighters = [
            {{ kind = "rat", side = "bare", mark = "a", changes.hp = 99 }},
            {{ kind = "rat", side = "shielded", mark = "b", changes.damage = "0 magic", {shield} }},
        ]
        """
    )
    assert Encounter(scene, seed=1, private=True).run().winner == "bare"
