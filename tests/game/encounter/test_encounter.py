import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import esper
import pytest

from scathe import Armour, AttackSystem, Bestiary, Burning, DurabilitySystem, Health, Rulebook, ScatheError, Weapon
from scathe.game import encounter as api
from scathe.game.encounter import Encounter, load_scene
from scathe.systems.data.rulebook import BUILT_IN
from tests.game.encounter.stage import act, staged, story, until


def played(scene, seed, **options):
    with Encounter(scene, seed=seed, **options) as fight:
        fight.run()
        return story(fight)


@pytest.mark.parametrize("name", ["opening", "ambush", "flood", "corrosion", "rescue", "knight v 3 goblin"])
def test_a_private_fight_equals_the_esper_fight_on_threads_too(name):
    scene = load_scene(name)
    copy = pickle.loads(pickle.dumps(scene))
    with ThreadPoolExecutor(3) as pool:
        private = list(pool.map(lambda seed: played(copy, seed, private=True, history=False), range(3)))
    assert private == [played(scene, seed) for seed in range(3)]
    assert private[0] != private[1]


def test_it_runs_on_the_four_processors_in_a_world_that_it_takes_away_again(monkeypatch):
    world, worlds, calls, process = esper.current_world, set(esper.list_worlds()), [], esper.process
    monkeypatch.setattr(esper, "process", lambda: calls.append(process()))
    with Encounter("knight v troll", seed=1) as fight:
        assert esper.get_processor(AttackSystem) and esper.get_processor(DurabilitySystem)
        fight.run()
    assert len(calls) == sum(isinstance(step.command, api.Strike) for step in fight.history) > 0
    assert esper.current_world == world and set(esper.list_worlds()) <= worlds


def test_two_esper_fights_can_take_turns():
    with Encounter("opening", seed=1) as one, Encounter("flood", seed=2) as two:
        while one.current or two.current:
            for fight in (one, two):
                if fight.current:
                    fight.step()
    assert (story(one), story(two)) == (played("opening", 1), played("flood", 2))


def test_neither_side_of_a_mirror_match_is_favoured():
    scene = load_scene("goblin v goblin")
    wins = Counter(Encounter(scene, seed=n, private=True, history=False).run().winner for n in range(400))
    assert 170 < wins[scene.sides[0]] < 230


@pytest.mark.parametrize("rules", BUILT_IN)
def test_every_creature_can_fight_under_every_rulebook(rules):
    kinds = list(Bestiary.load())
    scene = load_scene(f"{' + '.join(kinds[::2])} v {' + '.join(kinds[1::2])}", rules=rules)
    fight = Encounter(scene, seed=1, private=True, history=False)
    assert fight.run().winner is not None
    assert all(entry.event.text(you=1, name=fight.name).endswith(".") for entry in fight.log)


def test_undo_takes_back_the_players_command_and_the_replies():
    fight = Encounter("duel", seed=3, private=True)
    pasts = []
    while fight.current:
        if fight.current.player:
            pasts.append((story(fight), command := fight.suggest()))
            fight.do(command)
        else:
            fight.step()
    end = story(fight)
    assert fight.undo() and story(fight) == pasts[-1][0]
    assert fight.undo(len(pasts) - 1) and story(fight) == pasts[0][0]
    fight.run()
    assert story(fight) == end


def test_there_is_nothing_to_undo_at_the_start():
    assert not Encounter("duel", seed=3, private=True).undo()


def test_rewinding_a_long_fight_gives_the_same_future():
    with Encounter("battle", seed=1) as fight:
        for _ in range(450):
            fight.step()
        end, history = story(fight), list(fight.history)
        fight.rewind(405)
        for _ in range(45):
            fight.step()
        assert story(fight) == end
        assert [step.looks for step in fight.history] == [step.looks for step in history]


def test_a_spawn_restarts_a_fight_that_was_over():
    fight = Encounter("troll v goblin", seed=1, private=True)
    assert fight.run().winner == "troll"
    fight.do(api.Spawn("Goblins", " Goblin", fight.fighter(1).at, {"hp": 3}))
    assert (fight.outcome, fight.sides, fight.name(3), fight.look(3).hp) == (None, ["troll", "goblin"], "goblin 2", 3)
    assert fight.fighter(3).at != fight.fighter(1).at


def test_a_clone_has_the_same_harm_but_its_own_components():
    fight = staged("A..a", A={"kind": "knight", "hp_left": 7, "armour_left": 2, "statuses": {"burning": 2}}, a={})
    fight.do(api.Clone(1))
    fight.do(api.SetHitPoints(1, 30))
    assert (fight.look(3).hp, fight.look(3).armour, fight.look(3).side) == (7, 2, "west")
    assert fight.get(3, Burning) is not None


def test_a_refit_keeps_the_harm_already_taken():
    fight = staged("A..a", A={"kind": "knight", "hp_left": 30, "armour_left": 2}, a={})
    fight.do(api.Refit(1, {"weapon": "axe", "hp": 100}))
    assert (fight.get(1, Weapon).name, fight.get(1, Health), fight.look(1).armour) == ("axe", Health(90, 100), 2)
    fight.do(api.Refit(1, {"armour": "plate+chain"}))
    assert fight.get(1, Armour).points == 6


def test_removing_or_turning_the_last_enemy_ends_the_fight():
    for edit in (api.Remove(2), api.SetSide(2, "West")):
        fight = staged("A..a", A={}, a={})
        fight.do(edit)
        assert fight.outcome.winner == "west"


def test_a_toggled_rule_holds_at_once_and_can_be_undone():
    fight = staged("Aa", A={"changes": {"might": 3}}, a={})
    assert fight.toggle_rule("Might")[0].event.text() == "Might is off."
    assert act(fight, 1, api.Strike(2), attack=[10])[0].dealt == 5
    fight.rewind(0)
    assert act(fight, 1, api.Strike(2), attack=[10])[0].dealt == 8


def test_reloaded_data_changes_those_already_fighting(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'weapons.club.damage = "7 blunt"\ncreatures.troll = { hp = 99, might = 0 }'
    )
    fight = staged("Aa", A="troll", a="skeleton")
    fight.reload(Bestiary.load(path))
    assert fight.look(1).max_hp == 99
    assert act(fight, 1, api.Strike(2), attack=[15])[0].dealt == 10


def test_rules_that_do_not_fit_the_fighters_are_refused_and_the_old_stay():
    fight = staged("Aa", A="necromancer", a={})
    with pytest.raises(ScatheError, match="dark"):
        fight.switch_rules(Rulebook.load().extend(name="bright", types={"dark": False}))
    assert until(fight, 1).rules.name == "standard"


def test_no_spawn_passes_the_limit():
    fight = Encounter("250 goblin v 250 goblin", seed=1, private=True, history=False)
    with pytest.raises(ScatheError, match="at most 500"):
        fight.do(api.Clone(1))


def meddle(fight, dice):
    """One random command, which may well be refused."""
    who = dice.randint(1, len(fight.state.fighters))
    cell = dice.randrange(-1, fight.grid.width + 1), dice.randrange(-1, fight.grid.height + 1)
    bestiary = fight.bestiary
    edits = [
        api.Spawn(dice.choice(list(bestiary)), dice.choice("ab"), cell),
        api.Clone(who),
        api.Remove(who),
        api.Place(who, cell),
        api.SetSide(who, dice.choice("ab")),
        api.SetHitPoints(who, dice.choice([0, 1, 90])),
        api.Refit(who, {"weapon": dice.choice(list(bestiary.data.arms))}),
        api.Refit(who, {"armour": dice.choice(["none", "plate+chain", "dragon scale", "3", "robe"])}),
        api.Paint(fight.state.fighters[who - 1].at, dice.choice(list(api.TERRAIN))),
        api.Paint(cell, dice.choice(list(api.TERRAIN))),
        api.Control(who, dice.random() < 0.5),
    ]
    roll = dice.random()
    if roll < 0.015:
        fight.switch_rules(dice.choice(BUILT_IN))
    elif roll < 0.03:
        fight.undo(dice.randint(1, 3))
    elif roll < 0.3:
        fight.do(dice.choice(edits))
    elif fight.current and roll < 0.5:
        option = dice.choice([*fight.options(who), api.Option(api.Move(cell), "", fight.why_not(api.Move(cell)))])
        if option.why_not:
            fight.do(option.command)
            pytest.fail(f"{option} was carried out")
        must(lambda: fight.do(option.command))
    elif fight.current:
        must(fight.step)


def must(succeed):
    try:
        succeed()
    except ScatheError as error:
        pytest.fail(f"an open command was refused: {error}")


def sandbox(seed, steps, folder):
    dice = random.Random(seed)
    with Encounter(dice.choice(["opening", "ambush", "flood", "corrosion", "rescue"]), seed=seed) as fight:
        for _ in range(steps):
            before = len(fight.log), fight.combat.save(), repr(fight.state)
            try:
                meddle(fight, dice)
            except ScatheError:
                assert (len(fight.log), fight.combat.save(), repr(fight.state)) == before
            assert {one.at: one for one in fight.fighters if one.blocks} == fight.blockers
            assert all(one.at in fight.grid.open for one in fight.fighters)
        api.save_fight(fight, folder / "fight.json")
        if api.present_scene(fight).placements:
            api.export_scenario(api.present_scene(fight), folder / "scene.toml")
            assert load_scene(folder / "scene.toml").placements == api.present_scene(fight).placements
        replay = api.Replay(folder / "fight.json")
        assert replay.verify() == ""
        assert list(replay.frames())[-1].looks == {one.id: fight.look(one.id) for one in fight.state.fighters}
        resumed = replay.resume(private=True)
        for _ in range(40):
            if fight.current:
                fight.step(), resumed.step()
        assert story(resumed) == story(fight)


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_commands_can_be_saved_verified_drawn_and_exported(seed, tmp_path):
    sandbox(seed, 120, tmp_path)


def test_the_hosts_world_survives_fights_that_close_in_any_order():
    entity = esper.create_entity(health := Health(7))
    one, two = Encounter("duel", seed=1), Encounter("duel", seed=2)
    one.close()
    two.close()
    assert esper.component_for_entity(entity, Health) is health
    esper.delete_entity(entity, immediate=True)


def test_the_maps_events_are_told_like_those_of_the_rules():
    name = {1: "the mage", 2: "the troll"}.get
    assert api.Used(2, 1, "sleep", "spell").text(name=name) == "The mage casts sleep at the troll."
    assert api.Used(1, 1, "shield", "aid", article="").text(you=1) == "You use shield."
    assert api.Pushed(2, 1, ()).text(you=2) == "You are thrown back."
    assert api.Ended(0, None, "{target}").text() == "Winner: {target}."
