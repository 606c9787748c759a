"""Everything that a fighter can do has a key and a mouse route."""

import pygame
import pytest

from scathe.components import Armour
from scathe.game.encounter import Extinguish, Move, Repair, Strike, TakeOff, Treat, Use, Wait, Wear

# Never stirs, and takes a long time to kill.
DUMMY = "goblin;lurks = 1;changes = { hp = 500 }"
POST = "goblin;statuses = { asleep = 99 };changes = { hp = 500 }"
ROUTES = pytest.mark.parametrize("mouse", [False, True], ids=["keyboard", "mouse"])


def go(player, mouse, keys, clicks):
    player.click(*clicks) if mouse else player.press(*keys)
    return player.commands


@pytest.mark.parametrize(
    ("key", "to"), [("right", (2, 1)), ("up", (1, 0)), ("home", (0, 0)), ("page down", (2, 2)), ("[1]", (0, 2))]
)
def test_a_key_takes_one_step(staged, key, to):
    player = staged(".......", ".P....x", ".......", P="knight", x=DUMMY)
    player.press(key)
    assert player.fight.fighter(1).at == to


@ROUTES
def test_walking_to_a_cell(staged, mouse):
    player = staged("P......x", P="knight", x=DUMMY)
    assert go(player, mouse, ["shift+right"] * 3 + ["enter"], [(3, 0)]) == [Move((3, 0))]


@ROUTES
def test_a_melee_mode_with_a_called_shot(staged, mouse):
    player = staged("Px", P="knight", x=POST)
    commands = go(player, mouse, ["2", "c", "down", "enter", "right"], ["Sword: stab", "Called shot", "Head", 2])
    assert commands == [Strike(2, "sword", "stab", "head")]


@ROUTES
@pytest.mark.parametrize(("kind", "key", "arm"), [("archer", "2", "fire arrows"), ("mage", "3", "force bolt")])
def test_missiles_and_spells(staged, mouse, kind, key, arm):
    player = staged("P...x", P=kind, x=DUMMY)
    assert go(player, mouse, [key, "tab", "enter"], [arm.capitalize(), 2]) == [Strike(2, arm)]


@ROUTES
def test_a_target_out_of_reach_is_walked_to(staged, mouse):
    player = staged("P..x", P="knight", x=POST)
    assert go(player, mouse, ["tab", "enter"], [2]) == [Move((2, 0))]


@ROUTES
def test_a_potion_with_no_one_else_to_give_it_to_is_drunk_at_once(staged, mouse):
    player = staged("P...x", P="knight;hp_left = 5", x=DUMMY)
    assert go(player, mouse, ["4"], ["Potion"]) == [Use(1, "potion")]
    player.await_go()
    player.press("4")
    assert "Potion is used up." in player.screen


@ROUTES
def test_the_rescue_of_a_dying_friend(staged, mouse):
    player = staged("P..K....x", P="cleric", K="knight;hp_left = 0", x=DUMMY)
    for _ in ("walk", "heal"):
        go(player, mouse, ["4", "enter"], ["Healing touch", 2])
        player.await_go()
    assert player.commands == [Move((2, 0)), Use(2, "healing touch")]
    assert player.fight.fighter(2).state == "standing"


def test_a_healing_spell_is_cast_on_a_friend_but_a_weapon_only_asks(staged):
    player = staged("PK....x", P="cleric", K="knight;hp_left = 5;statuses = { asleep = 99 }", x=DUMMY)
    player.click(2)
    assert not player.commands
    assert not player.arena.dialog.items[player.arena.dialog.index].label.startswith("Attack")
    player.press("esc")
    player.click("Radiance", 2)
    assert player.commands == [Strike(2, "radiance")]


@ROUTES
def test_putting_out_a_fire(staged, mouse):
    player = staged("P...x", P="knight;statuses = { burning = 9 }", x=DUMMY)
    assert go(player, mouse, ["x"], ["Put out fire"]) == [Extinguish(1)]


@ROUTES
def test_treating_a_friend(staged, mouse):
    player = staged("PK...x", P="knight;changes = { to_hit = 50 }", K=POST, x=DUMMY)
    player.fight.combat.hit(player.fight.entity(2), "1 bleed")
    player.press("space")
    player.await_go()
    assert go(player, mouse, ["t", "enter"], ["Treat wounds", 2])[-1] == Treat(2)


@ROUTES
def test_one_wait_sees_a_repair_through(staged, mouse):
    player = staged("P...x", P="smith;armour_left = 0", x=DUMMY)
    assert go(player, mouse, ["r"], ["Repair armour"]) == [Repair(1)]
    player.await_go()
    go(player, mouse, ["space"], ["Wait for repair"])
    player.wait(10)
    assert player.fight.get(1, Armour).points == 6
    assert player.commands == [Repair(1), *[Wait()] * 5]


@ROUTES
def test_changing_armour(staged, mouse):
    player = staged("P...x", P="knight", x=DUMMY)
    go(player, mouse, ["w", "t", "enter"], ["Change armour", "Take off plate armour"])
    player.await_go()
    assert go(player, mouse, ["w", "enter"], ["Change armour", "Put on chain armour"]) == [TakeOff(0), Wear(0)]


def test_gear_past_the_sixth_button_is_in_a_menu(staged):
    player = staged("Px", P='mage;changes = { sidearms = ["axe", "mace", "club"] }', x=POST)
    player.click("More...", "Magic dart", 2)
    assert player.commands == [Strike(2, "magic dart")]


def test_a_refusal_says_why_and_costs_nothing(staged):
    player = staged("P...x", P="knight", x=DUMMY)
    player.press("left")
    assert "A wall is in the way." in player.screen
    player.press("x")
    assert "The knight is not burning." in player.screen
    assert not player.commands


def test_a_key_out_of_turn_hurries_the_others_and_gives_no_command(play):
    player = play("knight v 3 goblins")
    player.await_go()
    player.press("space")
    assert not player.arena.your_go
    player.press("left")
    assert player.arena.your_go
    assert player.commands == [Wait()]


@pytest.mark.parametrize(
    ("matchup", "result"),
    [("knight(hp=900) v goblin", "You win"), ("goblin(hp=1, to_hit=-50) v frost giant", "You lose")],
)
def test_winning_losing_and_restarting(play, matchup, result):
    player = play(matchup)
    while player.await_go() or not player.arena.over:
        player.click(2)
    player.press("enter", "space")
    assert result in player.screen
    player.click("Fight again")
    assert len(player.fight.history) == 1


def test_the_turn_order_is_on_screen_and_chill_puts_a_go_off(staged):
    def next_go(player):
        return [turn - player.fight.turn for one, turn in player.fight.order() if one.id == 1][1]

    assert "+1.0" in staged("P...x", P="knight", x=DUMMY).screen
    chilled = staged("P...x", P="knight;chill = 4", x=DUMMY)
    assert next_go(chilled) == pytest.approx(1 / 0.6)
    assert "+1.7" in chilled.screen


def test_an_empty_slick_is_lit_by_mouse_or_by_keys(staged):
    player = staged("P.%%.x", P="archer", x="troll;statuses = { asleep = 99 }")
    player.hover((2, 0))
    assert "sets the oil alight" in player.screen
    player.click((2, 0), button=3)
    player.click("Set alight with fire arrows")
    assert player.fight.grid.rows == ("..^^..",) and "You set the oil alight with fire arrows." in player.said
    player.press("u", "esc", "shift+right", "shift+right", "k", "enter")
    assert player.fight.grid.rows == ("..^^..",) and player.fight.uses_left(1, "fire arrows") == 5


def test_tab_and_enter_never_hand_the_hero_to_the_ai(staged):
    player = staged("KPx", P="knight", K=POST, x=POST)
    for _ in range(4):
        player.press("tab", "enter")
        player.await_go()
    assert player.commands == [Strike(3, "sword", "cut")] * 4
    player.click(1)
    player.press("tab", "enter")
    assert player.fight.fighter(1).player


def test_letter_keys_work_under_a_russian_layout(staged):
    player = staged("Px", P="knight", x=POST)
    player.strike_key(ord("\u0437"), "\u0437", scancode=pygame.KSCAN_P)
    assert player.arena.paused


def test_azerty_keeps_its_letters_and_has_digits_without_shift(staged):
    player = staged("Px", P='mage;changes = { sidearms = ["axe", "mace", "club"] }', x=POST)
    player.strike_key(pygame.K_MINUS, "-", scancode=pygame.KSCAN_6)
    assert (player.arena.speed, player.arena.dialog.title) == (1, "Ready (odds v goblin)")
    player.press("esc")
    player.strike_key(pygame.K_q, "q", scancode=pygame.KSCAN_A)
    assert not player.arena.auto
    player.strike_key(pygame.K_a, "a", scancode=pygame.KSCAN_Q)
    assert player.arena.auto
