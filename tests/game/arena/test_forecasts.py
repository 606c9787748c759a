"""What the window shows before the player acts."""

import threading
from itertools import pairwise

import pygame
import pytest

from scathe.game.arena.fight import attacks, threats
from scathe.game.arena.fight.attacks import chance
from scathe.game.arena.fight.facts import facts
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, GOLD, ICE
from scathe.game.encounter import Encounter, Move, Strike, load_scene
from scathe.game.encounter.ai import trials
from scathe.game.encounter.kit import kit_of
from tests.game.arena.test_understand import POST, colours_in

# It goes so seldom that it stays where the test puts it.
SLOW = "speed = 10"
WET = ';on = "water"'


def true_odds(player, attacker, target, arm=None, **how):
    fight = player.fight
    weapon = fight.creature(attacker).actions[arm].weapon if arm else None
    return fight.combat.attack_odds(fight.entity(attacker), fight.entity(target), weapon=weapon, **how)


def forecast(fight, attacker, command):
    return [answer for answer in attacks.victims(fight, attacker, command) if isinstance(answer, list)][-1]


def line_of(odds):
    if not odds.mean:
        return ", ".join(f"{name} {chance(share)}" for name, share in {"hit": odds.hit, **odds.statuses}.items())
    return f"hit {chance(odds.hit)}, mean {odds.mean:.1f}" + f", kill {chance(odds.kill)}" * bool(odds.kill)


def colours_at(player, cell):
    return colours_in(player, player.window.board.rect(cell).inflate(2, 0))


def test_the_odds_follow_the_weapon_and_are_worked_out_once(staged, monkeypatch):
    player = staged("Px", P="knight", x=POST)
    asked, real = [], attacks.victims
    monkeypatch.setattr(attacks, "victims", lambda *question: asked.append(question[-1].mode) or real(*question))
    player.press("tab", "2")
    first = list(asked)
    player.press("1", "2")
    player.wait(1)
    assert "Sword (stab) v troll" in player.screen
    assert asked == first and set(asked) == {"cut", "stab"}


def test_slow_odds_are_rough_at_once_and_exact_later_with_no_thread(staged, monkeypatch):
    player = staged("Px", P='knight;changes = { weapon = "flame sword" }', x=POST)
    monkeypatch.setattr(threading.Thread, "start", lambda self: pytest.fail("a thread was started"))
    monkeypatch.setattr("scathe.systems.odds.question.FEW_PATHS", 20)
    monkeypatch.setattr("scathe.game.arena.fight.forecaster.SECONDS_A_FRAME", 0)
    player.patient = False
    player.hover(2)
    for _ in range(50):
        player.window.frame()
    assert "(sampled" in player.screen
    player.patient = True
    player.frame(0)
    assert "(exact)" in player.screen


@pytest.mark.parametrize("rules", ["standard", "action", "larp"])
@pytest.mark.parametrize(
    "matchup", ["knight v troll(abilities=thorny)", "mage v knight", "troll(abilities=vampiric) v orc"]
)
def test_a_forecast_equals_the_engines_odds(matchup, rules):
    fight = Encounter(load_scene(matchup, rules=rules), seed=1, private=True)
    for name, arm in kit_of(fight.creature(1)).arms.items():
        if not arm.area:
            assert forecast(fight, 1, Strike(2, name))[0].odds == fight.combat.attack_odds(
                fight.entity(1), fight.entity(2), weapon=arm.weapon
            )


def test_a_pool_too_large_to_list_is_sampled():
    fight = Encounter(load_scene("orc(damage=200d100, hp=9) v orc(hp=99999)", rules="roguelike"), seed=1, private=True)
    (victim,) = forecast(fight, 1, Strike(2, next(iter(kit_of(fight.creature(1)).arms))))
    assert victim.odds.samples >= 2000 and victim.odds.mean == pytest.approx(10_100, rel=0.01)


def test_no_forecast_changes_the_fight(play):
    player = play("flood")
    player.await_go()
    before = player.fight.combat.save(), len(player.fight.log)
    player.press("q", "tab", "tab", "k", "esc", "c", "esc", "shift+left")
    assert (player.fight.combat.save(), len(player.fight.log)) == before


def test_pointing_at_an_enemy_shows_its_reach_and_its_best_attack_on_you(staged):
    player = staged("P.x.............", P="knight", x=f"troll;changes = {{ {SLOW} }}")
    assert "Threat" not in player.screen
    player.hover(2)
    assert f"Threat {line_of(true_odds(player, 2, 1))} club on you, after a move" in player.screen
    reach = Preview.of(player.arena).reach(player.fight.fighter(2))
    assert reach == {(x, 0): x not in (1, 3) for x in (0, 1, 3, 4, 5, 6, 7)}
    assert BAD in colours_at(player, (7, 0)) and BAD not in colours_at(player, (9, 0))
    assert not player.flaws()


def test_a_spell_that_reaches_you_now_is_the_threat_until_it_is_used_up(staged):
    player = staged("P...x", P="knight", x=f"fire imp;changes = {{ {SLOW} }}")
    player.hover(2)
    assert f"Threat {line_of(true_odds(player, 2, 1, 'fire bolt'))} fire bolt on you, now" in player.screen
    player = staged("P...x", P="knight", x=f'fire imp;used = {{ "fire bolt" = 99 }};changes = {{ {SLOW} }}')
    player.hover(2)
    assert "ember claws on you, after a move" in player.screen
    player.press("i")
    assert "fire bolt (0 left)" in player.screen


def test_pointing_at_a_cell_shows_who_could_hit_you_there(staged):
    slow = f";changes = {{ {SLOW} }}"
    player = staged(
        "P.........x.y.z", P="knight", x="troll" + slow, y="wraith" + slow, z=POST.replace("troll", "goblin")
    )
    player.hover((9, 0))
    assert "Who could hit you there Troll: club" in player.screen
    assert "Wraith:" not in player.screen, "the troll blocks the corridor"
    player.hover((6, 0))
    assert "Troll: after a move" in player.screen
    player.hover((4, 0))
    assert "No one could hit you there" in player.screen


def test_a_lurker_shows_where_it_wakes(staged):
    player = staged("P.......x", P="knight", x="goblin;lurks = 2")
    player.hover(2)
    assert "within 2 cells" in player.screen
    assert ICE in colours_at(player, (6, 0)) and ICE not in colours_at(player, (4, 0))
    player.hover((5, 0))
    assert "No one could hit you there" in player.screen


def test_a_key_shows_what_each_enemy_would_do(staged):
    slow = f";changes = {{ {SLOW} }}"
    player = staged("xP.......y", P="knight", x="troll" + slow, y="orc" + slow)
    troll, hero, orc = (player.fight.at((x, 0)).id for x in (0, 1, 9))
    calm = pygame.image.tobytes(player.canvas.surface.subsurface(player.window.board.area), "RGB")
    player.press("q")
    assert Preview.of(player.arena).intents() == {troll: Strike(hero, "club"), orc: Move((5, 0))}
    assert pygame.image.tobytes(player.canvas.surface.subsurface(player.window.board.area), "RGB") != calm


def test_intents_pause_between_the_ais_trials_and_come_to_the_same_choice():
    fight = Encounter(load_scene("knight(hp=77) v mage(hp=33, might=1)"), seed=1, private=True)
    steps = []
    trials.trial.cache_clear()
    for answer in threats.intents(fight, 1):
        steps.append((trials.trial.cache_info().currsize, answer))
    sizes = [size for size, _ in steps]
    assert len(steps) > 3 and max(after - before for before, after in pairwise(sizes)) == 1
    assert steps[-1][1] == {2: fight.suggest(2)}


def test_each_row_of_the_attack_and_called_shot_menus_has_its_odds(staged):
    player = staged("Px", P="mage", x=POST)
    player.click(2, button=3)
    for arm in kit_of(player.fight.creature(1)).arms:
        assert f"{line_of(true_odds(player, 1, 2, arm))}" in player.screen, arm
    assert "prone 5%" in player.screen and not player.flaws()
    player.press("esc", "c")
    for part in player.fight.rules.parts:
        assert line_of(true_odds(player, 1, 2, aim=part)) in player.screen
    assert not player.flaws()


def test_an_object_has_a_chance_to_be_destroyed_though_it_loses_no_hit_points(staged):
    player = staged("Pu..x", P="knight", u="urn", x=POST)
    player.hover((1, 0))
    assert f"destroy {chance(true_odds(player, 1, 2).destroy)}" in player.screen and "no damage" not in player.screen


def test_a_wound_chance_that_needs_a_critical_says_so(staged):
    player = staged("Px", P="knight", x=POST + ";changes = { hp = 500 }")
    player.hover(2)
    assert f"critical wound {chance(true_odds(player, 1, 2).wound)}" in player.screen
    player = staged("Px", P="knight", x=POST + ";changes = { hp = 12 }")
    player.hover(2)
    assert "wound" in player.screen and "critical wound" not in player.screen


def test_a_lightning_chain_is_drawn_with_each_victims_odds_and_warns_of_friends(staged):
    player = staged("P..a~b~F", P="stormcaller", a=POST + WET, b=POST + WET, F=POST.replace("troll", "monk") + WET)
    player.click("Lightning bolt")
    player.hover(2)
    assert f"mean {true_odds(player, 1, 2, 'lightning bolt').mean:.1f}" in player.screen
    assert "This can hurt the monk!" in player.screen and "Monk: mean" in player.screen
    assert BAD in colours_at(player, (7, 0)) and GOLD in colours_at(player, (5, 0))
    victims = Preview.of(player.arena).crowd(Strike(2, "lightning bolt"))[1:]
    assert [victim.id for victim in victims] == [4, 3]
    lost = 0
    for seed in range(150):
        fight = Encounter(player.fight.scene, seed=seed, private=True, history=False)
        fight.combat.attack(fight.entity(1), fight.entity(2), weapon=fight.creature(1).actions["lightning bolt"].weapon)
        lost += fight.look(4).max_hp - fight.look(4).hp
    assert victims[0].odds.exact
    assert victims[0].odds.mean == pytest.approx(lost / 150, rel=0.25)
    player.click("Staff")
    player.hover(2)
    assert "Monk:" not in player.screen


def test_the_dying_count_down_in_turns_and_the_inspector_uses_the_files_words(staged):
    player = staged("P.K..x", P="cleric", K="knight;hp_left = 0;dying = 3", x=POST + ";changes = { reduction = 2 }")
    player.hover(2)
    assert "3 turns left" in player.screen
    player.hover(3)
    player.press("i")
    assert "reduction 2" in player.screen and f"To hit +{player.fight.creature(3).entry.to_hit}" in player.screen


PUFFBALL = """
[statuses]
volatile = { triggers = [{ when = "falls", damage = "2d4 magic", to = "everyone" }] }
stubborn = { charges = 1, triggers = [{ when = "would_fall", heal = 1 }] }
[creatures]
puffball = { hp = 1, dodge = 0, speed = 10, damage = "0", abilities = ["volatile"] }
diehard = { hp = 1, dodge = 0, speed = 10, damage = "0", abilities = ["stubborn"] }
"""


def test_a_death_burst_warns_of_whom_it_would_hurt_and_by_how_much(staged):
    player = staged("Px.", "..F", P="knight;hp_left = 5", x="puffball", F="mage", extra=PUFFBALL)
    player.hover(2)
    target, friend = forecast(player.fight, 1, Strike(2))
    assert friend.id == 3 and friend.odds.hit == target.odds.down > 0
    assert "This can bring you down" in player.screen and "You: 0 to 5 in return" in player.screen
    assert "Mage: hit" in player.screen and not player.flaws()
    assert BAD in colours_at(player, (2, 1))


def test_a_death_burst_warns_one_who_is_alone_with_it(staged):
    player = staged("Px", P="knight", x="puffball", extra=PUFFBALL)
    player.hover(2)
    assert "This can hurt you!" in player.screen and "you lose 0 to 8" in player.screen


def test_a_forecast_shows_no_kill_until_a_last_stand_is_spent(staged):
    player = staged("Px", P="knight", x="diehard", extra=PUFFBALL)
    player.hover(2)
    assert "stubborn 1/1" in player.screen and forecast(player.fight, 1, Strike(2))[0].odds.down == 0
    player.fight.combat.hit(player.fight.entity(2), 9)
    assert forecast(player.fight, 1, Strike(2))[0].odds.down > 0.5
    assert ("Charges", "stubborn 0/1") in [row.cells for row in facts(player.fight, 2)]
