"""The odds, the log and the inspector."""

import pygame
from msgspec.structs import replace

from scathe import Wound
from scathe.game.arena.fight.attacks import chance
from scathe.game.arena.theme import BAD, GOLD, rgb
from scathe.game.encounter import Moved
from scathe.systems.log.events import Conducted, Damaged

POST = "troll;statuses = { asleep = 99 }"


def colours_in(player, rect):
    surface = player.canvas.surface
    return {surface.get_at((x, y))[:3] for x in range(rect.left, rect.right) for y in range(rect.top, rect.bottom)}


def test_hovering_shows_the_exact_odds_with_both_thresholds(staged):
    player = staged("Px", P='knight;changes = { weapon = "axe" }', x=POST + ";changes = { hp = 24 }")
    before = player.fight.combat.save()
    player.hover(2)
    odds = player.fight.combat.attack_odds(player.fight.entity(1), player.fight.entity(2))
    assert 0 < odds.kill < 1
    for words in (f"kill {chance(odds.kill)}", f"wound {chance(odds.wound)}", "wound 13", "kill 24", "(exact)"):
        assert words in player.screen
    assert {BAD, GOLD} <= colours_in(player, player.window.layout.odds)
    assert player.fight.combat.save() == before


def test_a_log_line_is_coloured_by_type_and_explains_itself(staged):
    player = staged("P..x", P="mage", x=POST)
    player.click("Fireball", 2)
    player.await_go()
    hit = next(entry.event for entry in player.fight.log if isinstance(entry.event, Damaged))
    line = next(one for one in player.canvas.written if one.text.startswith("You hit the troll"))
    fire = rgb(player.fight.rules.types["fire"].entry.colour)
    assert any(max(abs(a - b) for a, b in zip(fire, seen, strict=True)) < 25 for seen in colours_in(player, line.rect))
    player.click_at(line.rect.center)
    assert all(one.text in player.screen for one in hit.lines)
    player.press("up")
    assert player.arena.dialog.title == "You unleash fireball."
    assert hit.lines[-1].text in player.screen


def test_the_log_keeps_the_whole_fight_and_filters_by_fighter(play):
    player = play("3 knights v 6 orcs", auto=True)
    player.await_go()
    view, log = player.arena.log, player.fight.log
    first = player.arena.sentence(next(entry for entry in log if not isinstance(entry.event, Moved)))
    player.send(pygame.MOUSEMOTION, pos=player.window.layout.log.center, buttons=(0, 0, 0))
    for _ in range(20):
        player.send(pygame.MOUSEWHEEL, y=5)
    assert view.in_view.start == 0
    assert first in player.screen
    player.press("l", "end", "esc")
    assert player.said[-1] in player.screen
    player.click("Everyone", "Show moves too")
    assert len(view.lines) > len(log) / 2 and any(isinstance(log[line.at].event, Moved) for line in view.lines)
    player.press("v")
    player.choose("Orc 2")
    its_own = [at for at, entry in enumerate(log) if 5 in (entry.event.target, entry.event.source)]
    assert [line.at for line in view.lines] == [at for at in its_own if log[at].event.is_news]


def test_the_inspector_shows_armour_resistances_timers_and_wounds(staged):
    gear = 'changes = { armour = "surcoat", resistance = { cold = 50, fire = -25 } }'
    player = staged("P...x", P=f"knight;chill = 2;statuses = {{ burnt = 9 }};{gear}", x=POST)
    fight = player.fight
    fight.combat.hit(fight.entity(1), "1 corrosive + 1 bleed")
    player.press("space")
    player.await_go()
    part = fight.get(1, Wound).injuries[0].part
    player.press("i")
    for words in ("armour 4/4", "corroded by 1", "Durability 12", "cold 50%", "fire 25%", "chilled ×2 ("):
        assert words in player.screen
    assert f"injury to the {part}" in player.screen and "is bleeding" in player.screen
    assert 70 < fight.combat.statuses(fight.entity(1))["burnt"] <= 80 and "burnt (8 turns)" in player.screen


def test_the_seed_the_turn_and_the_rulebook_stay_in_view(play):
    player = play(seed=4321, rules="larp")
    for key in "sfbhen":
        player.press(key)
        assert "seed 4321   turn 1   rules: larp" in player.screen
        player.press("esc")


def test_each_state_looks_different_even_without_colour(staged):
    player = staged("P...x", P="knight", x=POST)
    look, gauges = player.fight.look(1), player.window.board.gauges
    states = [{}, {"statuses": ("burning",)}, {"statuses": ("chilled",), "chill": 1}, {"injuries": 1}]
    images = [gauges.of(replace(look, **state), 0, 40) for state in states]
    images += [gauges.of(look, side, 40) for side in range(1, 6)]
    masks = [pygame.mask.from_surface(image).to_surface() for image in images]
    assert len({pygame.image.tobytes(mask, "RGB") for mask in masks}) == len(masks)


def test_lightning_is_drawn_along_its_path_with_floating_numbers(staged):
    player = staged("P..a~b", P="stormcaller", a=POST + ';on = "water"', b=POST + ';on = "water"')
    player.click("Lightning bolt", 2)
    assert any(isinstance(entry.event, Conducted) for entry in player.fight.log)
    effects = player.arena.animator.visuals
    assert [one.cells for one in effects if one.kind == "bolt"] == [((0, 0), (3, 0)), ((3, 0), (5, 0))]
    dealt = [f"-{entry.event.dealt}" for entry in player.fight.log if isinstance(entry.event, Damaged)]
    assert [one.text.rstrip("!") for one in effects if one.kind == "number"][:2] == dealt
    player.wait(0.2)
    assert rgb("#ffe94d") in colours_in(player, player.window.board.rect((4, 0)))


def test_a_sleeper_has_no_odds_and_a_paused_ai_fighter_has(play):
    player = play("knight v troll")
    player.fight.combat.afflict(player.fight.entity(1), "asleep")
    player.press("p", ".", ".")
    player.hover(2)
    player.wait(2)
    assert "(exact)" not in player.screen
    player.press("a")
    player.hover(1)
    assert "Troll's club v knight" in player.screen


def test_the_end_screen_adds_up_the_damage_and_names_the_deciding_blow(staged):
    hero = 'goblin;changes = { damage = "4 magic + 2 force", to_hit = 99 }'
    player = staged("Px", P=hero, x="orc;statuses = { paralysed = 99 };changes = { hp = 12, armour = 0 }")
    while not player.arena.over:
        player.click(2)
        player.await_go()
    hits = [entry for entry in player.fight.log if isinstance(entry.event, Damaged)]
    assert player.arena.summary.deciding is hits[-1]
    assert f"The deciding blow: {player.arena.sentence(hits[-1])}" in player.screen
    assert "Goblin 12 0 Orc 0 12 8 magic 4 force" in player.screen
    assert not player.flaws()
    player.press("d")
    assert "Goblin dealt 12 8 magic, 4 force" in player.screen


def test_the_end_screen_counts_recoil_as_taken_and_not_as_dealt(staged):
    hero = 'goblin;changes = { damage = "6 magic", to_hit = 99, armour = 0, hp = 50 }'
    player = staged("Px", P=hero, x="orc;statuses = { paralysed = 99 };changes = { hp = 12, armour = 0 }")
    player.fight.combat.hit(player.fight.entity(1), "3 magic", source=player.fight.entity(1))
    while not player.arena.over:
        player.click(2)
        player.await_go()
    assert "Goblin 12 3 Orc 0 12" in player.screen
