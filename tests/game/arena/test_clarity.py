"""The window keeps what matters in view, and shows nothing that misleads."""

import pygame
import pytest

from scathe.game.arena.draw.forecasts import MapForecasts
from scathe.game.encounter import Entry, Kindle, Paint, SetHitPoints, TakeOff
from scathe.systems.log.events import Damaged
from tests.game.arena.test_forecasts import PUFFBALL, SLOW, WET, true_odds
from tests.game.arena.test_understand import POST

SURE = "to_hit = 99"


def written_in(player, rect):
    return " ".join(one.text for one in player.canvas.written if one.text and rect.contains(one.rect))


def inspector(player):
    return written_in(player, player.window.layout.inspector)


@pytest.fixture
def labels(monkeypatch):
    """The words on the map, each with its corner or its foot."""
    drawn = {}
    label = MapForecasts._label

    def watched(self, words, colour, **place):
        drawn.update({words: place} if words else {})
        label(self, words, colour, **place)

    monkeypatch.setattr(MapForecasts, "_label", watched)
    return drawn


def test_your_health_armour_and_statuses_stay_in_view(staged):
    hero = "knight;hp_left = 9;armour_left = 2;chill = 2;statuses = { burnt = 9 };injuries = { head = ['plain'] }"
    player = staged("Px", P=hero, x=POST)
    look = player.fight.look(1)
    strip = f"Knight Health 9/{look.max_hp} Armour 2/{look.max_armour} chilled ×2, burnt, 1 wound"
    for where in 2, "Called shot", "Run 1,000":
        player.hover(where)
        assert written_in(player, player.window.layout.yours) == strip
    player.press("o", "e")
    assert written_in(player, player.window.layout.yours) == strip and not player.flaws()


def test_the_inspector_comes_back_to_you_after_a_right_click(play):
    player = play(seed=173824)
    player.await_go()
    ooze = next(one.id for one in player.fight.fighters if one.kind == "rust ooze")
    player.click(ooze, button=3)
    assert "Rust ooze" in inspector(player)
    player.press("esc")
    player.hover("Wait")
    assert "Knight" in inspector(player)


@pytest.mark.parametrize("select", ["watching", "editing", "no one"])
def test_the_inspector_leaves_a_corpse(play, select):
    player = play("goblin + troll v troll", auto=True)
    player.press(*"e" * (select == "editing"))
    if select != "no one":
        player.click(1)
        player.press(*["esc", "e"] * (select == "editing"))
    player.hover("Auto")
    assert "Goblin" in inspector(player)
    player.arena.do(SetHitPoints(1, 0))
    player.wait(0.5)
    assert "Goblin" not in inspector(player)


@pytest.mark.parametrize("keys", ["n enter", "s enter"], ids=["restart", "another scene"])
def test_a_new_fight_starts_with_nothing_aimed_readied_or_held(play, keys):
    player = play()
    player.patient = False
    player.await_go()
    first = player.window.controls.actions.readied(player.arena.hero)
    player.click("Called shot", "Head", "Frost blade", "Edit", "As monsters", "Heroes", "Edit")
    assert "Aim: head" in player.screen
    player.press(*keys.split())
    player.await_go()
    assert "Aim:" not in player.screen
    assert player.window.controls.actions.readied(player.arena.hero) == first
    assert player.window.controls.editor.side == "monsters"


def test_each_of_your_fighters_has_its_own_aim(staged):
    player = staged("PxF", P="knight", x=POST + ";changes = { hp = 500 }", F="knight;player = true")
    first = player.arena.hero.id
    player.click("Called shot", "Head", "Wait")
    player.await_go()
    assert player.arena.hero.id != first and "Aim:" not in player.screen


def stops(player, count):
    names = []
    for _ in range(count):
        player.press("tab")
        names.append(player.arena.pointed.kind)
    return names


def test_tab_passes_scenery_unless_it_is_a_goal_or_is_being_edited(staged):
    cast = {"P": "mage", "c": "crate", "u": "urn", "x": POST}
    player = staged("Pc.u.x", **cast)
    assert stops(player, 2) == ["troll", "troll"]
    player.press("p", "a")
    assert set(stops(player, 4)) == {"mage", "troll"}
    player.press("e")
    assert set(stops(player, 4)) == {"mage", "troll", "crate", "urn"}
    player = staged("Pc.u.x", extra='[[goals]]\nside = "us"\ndefeat = "urn"\n', **cast)
    assert stops(player, 3) == ["urn", "troll", "urn"]


def test_a_bolt_on_the_immune_tells_whom_it_kills_beside_its_own_odds(staged):
    goblin = "goblin;statuses = { asleep = 99 }" + WET
    hero, eel = 'stormcaller;changes = { weapon = "thunderbolt" }', f"shock eel;changes = {{ {SLOW} }}" + WET
    bolt = '[spells]\nthunderbolt = { damage = "72 lightning", range = 9 }\n'
    player = staged("P.e~ab", P=hero, e=eel, a=goblin, b=goblin, extra=bolt)
    player.hover(2)
    odds = written_in(player, player.window.layout.odds)
    assert odds.startswith("Thunderbolt hits 3, kills 2 Shock eel: no damage Goblin 1: mean 10.0, kill 100%")
    assert "oblin" not in inspector(player) and "armour" not in odds
    player.click(2, button=3)
    assert "It hits 3, kills 2. Target: hit 100%, no damage" in player.screen and not player.flaws()


def test_a_threat_leads_with_two_figures_and_names_its_risks_without_any(staged):
    player = staged("Px", P="knight", x=f"vampire bat;changes = {{ {SLOW} }}")
    player.hover(2)
    assert "Threat hit 55%, mean 0.55 draining fangs on you, now; risk of bleeding, wound Abilities" in inspector(
        player
    )
    player.press("c")
    assert " 0%" not in player.screen and "<0.1%" not in player.screen


def test_an_intent_is_a_figure_in_its_own_cell_until_it_is_pointed_at(staged, labels):
    slow = f";changes = {{ {SLOW} }}"
    player = staged("xPy", P="knight", x="troll" + slow, y="dragon;waiting = { 'fiery breath' = 99 }" + slow)
    troll, hero, dragon = (player.fight.at((x, 0)).id for x in range(3))
    player.press("q")
    assert all(words.replace(".", "").isdigit() for words in labels) and len(labels) == 2
    figure = f"{true_odds(player, troll, hero).mean:.0f}"
    assert labels[figure] == {"topleft": player.window.board.rect((0, 0)).topleft}
    player.hover(dragon)
    assert "great jaws + talons ×2" in labels and "club" not in labels
    player.hover(hero)
    assert "routine" not in player.screen.lower()


@pytest.mark.parametrize(
    ("intent", "name"), [(TakeOff(0), "take off plate armour"), (Kindle((1, 0), "torch"), "light the oil with torch")]
)
def test_an_intent_that_is_no_attack_has_a_plain_name(staged, labels, monkeypatch, intent, name):
    player = staged("P%x", P="knight", x=f"knight;changes = {{ {SLOW} }}")
    monkeypatch.setattr(player.fight, "suggest", lambda id: intent)
    player.press("q")
    assert not labels
    player.hover(2)
    assert list(labels) == [name]


def test_a_routine_goes_by_its_attacks_on_its_button_and_in_its_odds(staged):
    player = staged("Px", P="dragon", x=POST)
    player.patient = False
    player.hover(2)
    assert "Great jaws + talons ×2" in player.canvas.buttons
    assert "routine" not in player.screen.lower().replace(inspector(player).lower(), "")


def test_marks_leave_the_left_and_the_middle_of_a_fighter_clear(staged):
    statuses = "statuses = { burning = 9, burnt = 9, prone = 9, poisoned = 9 }"
    player = staged("P..x", P="knight", x=f"orc;chill = 3;injuries = {{ head = ['plain'] }};{statuses}")
    image = player.window.board.gauges.of(player.fight.look(2), 0, 60)
    assert pygame.mask.from_surface(image.subsurface((0, 0, 42, 40))).count() == 0


def test_the_deciding_blow_is_never_one_that_the_winners_took(staged):
    hero = f"knight;hp_left = 1;changes = {{ {SURE} }}"
    player = staged("Pxu..F", P=hero, x="puffball", u="urn", F=f"mage;changes = {{ {SLOW} }}", extra=PUFFBALL)
    player.click(2)
    player.await_go()
    assert player.fight.fighter(1).state != "standing" and player.fight.outcome.winner == "us"
    assert "You win" in player.screen and "The deciding blow: You hit the puffball" in player.screen


def test_the_deciding_blow_is_the_one_that_met_the_goal(staged):
    goal = '[[goals]]\nside = "us"\ndefeat = "puffball"\n'
    hero, weak = f"knight;changes = {{ {SURE} }}", "goblin;hp_left = 1;statuses = { asleep = 99 }"
    player = staged("Pxy..z", P=hero, x="puffball", y=weak, z=POST, extra=goal + PUFFBALL)
    player.click(2)
    player.await_go()
    assert player.fight.fighter(3).state != "standing"
    assert player.arena.summary.deciding.event.target == 2


def test_painting_adds_nothing_to_the_log_but_other_edits_do(play):
    player = play("knight v goblin")
    player.click("Edit", "Water", (2, 2), (3, 2))
    assert player.commands == [Paint((2, 2), "water"), Paint((3, 2), "water")] and not player.arena.log.lines
    assert not Entry.from_plain(player.fight.log[-1].plain()).event.is_news
    player.click("Remove", 2)
    assert "removed" in player.arena.log.lines[0].text


def test_a_long_sentence_is_wrapped_to_its_end(play):
    words = [f"word{number}" for number in range(400)]
    assert " ".join(play().canvas.wrap(" ".join(words), 300)).split() == words


def test_a_called_shot_says_what_a_wound_to_each_part_would_do(staged):
    player = staged("Px", P="knight", x=POST + ';changes = { parts = ["head", "left leg", "left wing"] }')
    player.press("c")
    notes = {item.label: item.note for item in player.arena.dialog.items}
    assert "saves" in notes["Head"] and "slower" in notes["Left leg"] and "left wing" in notes["Left wing"]
    assert all(note in player.screen for note in notes.values()) and not player.flaws()


def test_the_inspector_explains_a_wound_a_broken_suit_and_a_status_in_the_librarys_words(staged):
    player = staged("P..x", P="knight;armour_left = 0;chill = 2;injuries = { head = ['plain'] }", x=POST)
    combat, you = player.fight.combat, player.fight.entity(1)
    assert "Wounds For each injury to the head, has -1 on saves." in inspector(player)
    assert "Wears plate armour: Is broken, so it gives none of this until it is repaired." in inspector(player)
    assert "chilled: For 3 turns, has -1 to hit and is 10% slower. Stacks up to 5 times." in inspector(player)
    player.press("i")
    assert all(combat.describe(name, you) in player.screen for name in ("chilled", "head", "sword", "potion"))


def test_a_tip_that_is_too_long_for_its_line_is_shown_whole(staged):
    player = staged("P..x", P="mage", x=POST)
    player.hover("Fireball")
    assert player.fight.combat.describe("fireball", player.fight.entity(1)) in player.screen and not player.flaws()


def test_the_editor_stacks_chill_as_high_as_the_rules_do(staged):
    player = staged("P..x", P="knight", x=POST + ";chill = 4")
    player.click("Edit", 2, "Statuses...")
    player.hover("Chilled +1")
    assert "Stacks up to 5 times." in player.screen and not player.flaws()
    player.click("Chilled +1", 2, "Statuses...")
    assert player.fight.look(2).chill == 5 and "Chilled +1" not in player.screen


def test_the_editor_refuses_a_value_in_plain_words(play):
    player = play("knight v goblin")
    player.click("Edit", 2, "Any field...", "might")
    player.type("lots")
    assert "must be a whole number" in player.screen and "`" not in player.screen


@pytest.mark.parametrize(("hp", "told"), [(1, False), (500, True)], ids=["a kill", "a survivor"])
def test_armour_breaks_in_the_log_and_on_the_map_only_on_the_living(staged, hp, told):
    hero = f'knight;changes = {{ {SURE}, damage = "30 slashing" }}'
    player = staged("Px.y", P=hero, x=f"goblin;statuses = {{ asleep = 99 }};changes = {{ hp = {hp} }}", y=POST)
    player.click(2)
    assert ("armour breaks" in [visual.text for visual in player.arena.animator.visuals]) == told
    assert any("armour breaks" in line.text for line in player.arena.log.lines) == told


def test_an_immunity_shows_in_the_log_and_on_the_map(staged):
    hero = f'knight;changes = {{ {SURE}, damage = "9 fire", might = 0 }}'
    player = staged("Px", P=hero, x="fire imp;statuses = { asleep = 99 }")
    player.click(2)
    hit = next(entry.event for entry in player.fight.log if isinstance(entry.event, Damaged))
    assert hit.resisted and f"resists {hit.resisted}" in [visual.text for visual in player.arena.animator.visuals]
    assert "immune to fire" in player.screen


def test_oil_that_is_painted_beside_flames_catches(play):
    player = play("knight v goblin")
    player.click("Edit", "Flames", (2, 2), "Oil", (3, 2))
    assert player.arena.animator.grid.terrain((3, 2)) == "flames"
