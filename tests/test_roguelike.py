"""The example roguelike, played with no screen."""

import io
import re
import subprocess
import sys

import esper
import pytest
import roguelike
from dungeon.fighting import CREATURES, GEAR, SUPPLIES
from dungeon.floor import MOVES, beside
from dungeon.game import Game
from dungeon.parts import Loot, Position, cell, kind, stats, steps

from scathe import HighestDice
from tests.manual import ROOT

pytestmark = pytest.mark.usefixtures("scathe_world")


@pytest.fixture
def typed(monkeypatch, capsys):
    def run(keys, path):
        esper.clear_database()
        monkeypatch.setattr("sys.stdin", io.StringIO(keys))
        roguelike.main(path, "3")
        return capsys.readouterr().out

    return run


@pytest.fixture
def game():
    """The hero is alone in the first room, and every die shows its top face."""
    game = Game("1")
    game.begin()
    game.fighting.combat.context.dice = HighestDice()
    for entity, _ in list(esper.get_component(Position)):
        if entity != game.player:
            esper.delete_entity(entity, immediate=True)
    game.log.clear()
    return game


def put(game, name, east=0):
    x, y = cell(game.player)
    return game.fighting.spawn((CREATURES | GEAR | SUPPLIES)[name], Position(x + east, y))


def give(game, name):
    """Returns its key in the pack."""
    thing = put(game, name)
    game.pick_up()
    return esper.component_for_entity(thing, Loot).key


def screen(game):
    return "\n".join(roguelike.panel(game))


def sensible_key(game, tried):
    """What a player would press: drink when low, wear what is new, fight, collect, and go down."""
    own, sheet, here = stats(game.player), game.fighting.sheet(game.player), cell(game.player)
    pack, foe = {kind(thing).name: key for key, thing in game.pack().items()}, game.target()
    if game.points:
        return f"+{own.level % 3 + 1}"
    if own.hp * 2 < own.max_hp and "healing potion" in pack:
        return pack["healing potion"]
    if "mana potion" in pack:
        return pack["mana potion"]
    if foe is not None and 2 < steps(here, cell(foe)) <= 5:
        scrolls = [key for name, key in pack.items() if name.startswith("scroll")]
        if scrolls or "" in sheet.spells.values():
            return scrolls[0] if scrolls else "z1"
    for key, thing in game.pack().items():
        if kind(thing).name in GEAR and thing not in sheet.equipped:
            is_new = thing not in tried
            tried.add(thing)
            return key if is_new else f"x{key}"
    loot = [cell(one) for one, _ in esper.get_components(Loot, Position) if one not in tried]
    wanted = [cell(foe)] if foe is not None else sorted(loot) if loot and len(game.pack()) < 9 else [game.floor.stairs]
    if here in wanted:
        return ">" if wanted == [game.floor.stairs] else "g"
    far = game.floor.steps_to(wanted[0])
    return min(zip(MOVES, beside(here), strict=True), key=lambda move: far.get(move[1], 999))[0]


def played(seed, depth):
    """The keys that reach this depth, and the game."""
    game, keys = Game(seed), []
    game.begin()
    tried = {game.pack()["1"]}
    while game.depth < depth and stats(game.player).hp and len(keys) < 3000:
        keys.append(sensible_key(game, tried))
        game.play(keys[-1])
    return keys, game


def test_all_the_combat_is_in_one_module_of_60_lines_with_no_step():
    files = [ROOT / "examples/roguelike.py", *ROOT.glob("examples/dungeon/*.py")]
    texts = {file.name: file.read_text(encoding="utf-8") for file in files}
    fighting = texts.pop("fighting.py")
    assert len(fighting.splitlines()) <= 60
    assert not re.search(r"\.steps|\.context|subscribe|from scathe\.", fighting)
    assert [name for name, text in texts.items() if re.search(r"scathe|\.combat|BOOK", text)] == []


def test_the_documented_command_runs_from_any_folder(tmp_path):
    command = [sys.executable, ROOT / "examples/roguelike.py"]
    printed = subprocess.run(command, input="q", cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "@" in printed and "Depth 1" in printed and (tmp_path / "roguelike.json").exists()


def test_a_sensible_player_fights_loots_and_levels_up_down_three_floors():
    _, game = played("3", 4)
    log = "\n".join(game.log)
    assert game.depth == 4 and stats(game.player).level >= 2
    for words in "You kill the orc", "You pick up the", "You put on", "lightning":
        assert words in log


def test_the_game_goes_on_from_its_save_as_if_it_had_never_stopped(typed, tmp_path):
    keys, _ = played("3", 4)
    pieces = ["".join(keys[start : start + 97]) for start in range(0, len(keys), 97)]
    screens = typed("\n".join(pieces), tmp_path / "whole")
    for piece in pieces:
        after_the_keys = typed(piece, tmp_path / "broken").partition(roguelike.HELP)[2].rpartition("Saved in")[0]
        assert after_the_keys in screens
    assert "Depth 4" in after_the_keys


def test_the_game_ends_when_the_hero_dies(typed, tmp_path):
    game = Game("1")
    game.begin()
    put(game, "troll", 1)
    game.save(tmp_path / "save")
    assert "The troll kills you." in typed("." * 20, tmp_path / "save")
    assert not (tmp_path / "save").exists()


def test_a_file_that_is_not_a_save_is_refused_and_kept(typed, tmp_path):
    (tmp_path / "notes").write_text("{}")
    with pytest.raises(SystemExit, match="is not a save of this game"):
        typed("q", tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "{}"


def test_kills_bring_a_level_and_training_shows_in_the_next_blow(game):
    game.xp = 90
    stats(put(game, "rat", 1)).hp = 5
    game.play("d")
    assert (stats(game.player).level, game.xp, game.points) == (2, 5, 1)
    game.play("+2")
    orc = put(game, "orc", 1)
    game.play("d")
    assert stats(orc).hp == 13 - (4 + 2 - 1)


def test_a_third_ring_displaces_the_first_and_a_dropped_one_comes_off(game):
    vigour, brawn, embers = (give(game, f"ring of {name}") for name in ("vigour", "brawn", "embers"))
    game.play(vigour), game.play(brawn)
    assert "HP 30/40" in screen(game) and "Strength 3" in screen(game)
    game.play(embers)
    assert "HP 30/30" in screen(game) and "vigour:" in screen(game) and "z1 ember: ready" in screen(game)
    game.play(f"x{brawn}")
    assert "Strength 1" in screen(game)


def test_a_ring_goes_down_the_stairs_and_through_a_save_and_still_comes_off(game, tmp_path):
    game.play(ring := give(game, "ring of vigour"))
    esper.add_component(game.player, Position(*game.floor.stairs))
    game.play(">")
    game.save(tmp_path / "save")
    esper.clear_database()
    (game := Game("other")).load(tmp_path / "save")
    assert (game.depth, stats(game.player).max_hp) == (2, 40)
    game.play(ring)
    assert stats(game.player).max_hp == 30


def test_a_spell_costs_mana_and_waits_and_a_refusal_takes_no_turn(game):
    game.play(give(game, "ring of embers"))
    troll = put(game, "troll", 5)
    game.play("z1")
    assert (stats(troll).hp, stats(game.player).mana, game.turn) == (38 - (6 - 1), 3, 2)
    game.play("z1")
    assert (stats(game.player).mana, game.turn) == (3, 2) and game.log[-1].startswith("You cannot")
    game.play(give(game, "mana potion"))
    assert stats(game.player).mana == 6 and "z1 ember: ready" in screen(game)


def test_a_potion_or_a_scroll_is_used_up_only_if_it_is_used(game):
    stats(game.player).hp = 10
    game.play("2")
    assert (stats(game.player).hp, list(game.pack())) == (25, ["1"])
    game.play(scroll := give(game, "scroll of fireball"))
    assert game.log[-1] == "You cannot: no enemy is in range." and scroll in game.pack()
    near, far = put(game, "troll", 2), put(game, "troll", 5)
    game.play(scroll)
    assert [stats(one).hp for one in (game.player, near, far)] == [25 - 18, 38 - (27 - 1), 38]
    assert scroll not in game.pack()


def test_the_shaman_picks_the_spell_with_the_better_odds(game):
    shaman = put(game, "shaman", 3)
    assert game.fighting.best_action(shaman, game.player) == "ember"
    ring = give(game, "ring of embers")
    game.fighting.toggle(game.player, game.pack()[ring])
    assert game.fighting.best_action(shaman, game.player) == "venom dart"
    game.play(".")
    assert "envenomed" in screen(game)


def test_the_tooltip_gives_exact_odds(game):
    stats(put(game, "orc", 3)).hp = 4
    # The orc is cornered, so its 2 to 5 become 3, 4, 6 and 7.
    assert "* orc (4 hp): your blow takes 2.5 and kills 25% of the time; its blow 5.0" in screen(game)
