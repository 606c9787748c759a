"""Effects that wait for their moment."""

from fractions import Fraction

import esper
import pytest

from scathe import (
    Abilities,
    Armour,
    Attack,
    Combat,
    Damaged,
    Died,
    Durability,
    Effect,
    Resistance,
    Rulebook,
    Weapon,
    bind,
)


def now(fight, attacker, target, weapon):
    fight.roll(attack=[15]).attack(attacker, target, weapon=weapon)


def in_a_tick(fight, attacker, target, weapon):
    esper.add_component(attacker, Attack(target, weapon))
    fight.roll(attack=[15]).process(clock="manual")


both_ways = pytest.mark.parametrize("attack", [now, in_a_tick])


def when(moment, **effect):
    return {"turns": 9, "triggers": [{"when": moment, **effect}]}


@both_ways
def test_life_steal_takes_its_share_of_what_was_really_lost(fight, attack):
    attack(fight, bat := fight.creature(Abilities("vampiric"), hp=1, of=50), fight.creature(hp=8), Weapon(30))
    assert fight.hp(bat) == 5


@both_ways
def test_thorns_answer_a_melee_attack_only(fight, attack):
    a, b = (fight.creature(Abilities("thorny")) for _ in range(2))
    attack(fight, a, b, Weapon(5))
    assert (fight.lost(a), fight.lost(b)) == (2, 5)
    attack(fight, a, b, Weapon(5, kind="bow"))
    fight.hit(b, 5, source=a)
    assert (fight.lost(a), fight.lost(b)) == (2, 15)


@both_ways
def test_a_trigger_fires_once_on_each_holder_for_one_first_hit(having, attack):
    fight = having(spiteful=when("hurt", to="other", damage="1 magic"))
    a, b = (fight.creature(Abilities("spiteful")) for _ in range(2))
    attack(fight, a, b, Weapon(5))
    assert (fight.lost(a), fight.lost(b)) == (1, 6)
    fight.blast([b, b], 5, source=a)
    assert (fight.lost(a), fight.lost(b)) == (3, 18)


def test_regeneration_stops_for_a_turn_after_fire(fight):
    troll, seen = fight.creature(Abilities("regenerating"), hp=20, of=40), []
    for act in (fight.advance, lambda: fight.hit(troll, "4 fire"), fight.advance, fight.advance):
        act()
        seen.append(fight.hp(troll))
    assert seen == [25, 21, 21, 26]
    fight.advance(10**7)
    assert fight.hp(troll) == 40


def test_a_games_step_on_ticks_does_not_make_regeneration_endless(fight):
    fight.steps.insert("watch", lambda hit: None, before="hit_points", ticks=True)
    troll = fight.creature(Abilities("regenerating"), hp=20, of=40)
    fight.advance(10**7)
    assert fight.hp(troll) == 40


def test_wrath_begins_below_half(fight):
    boss = fight.creature(Abilities("wrathful"), Weapon("5 slashing"), hp=40)
    fight.hit(boss, 20)
    assert fight.statuses(boss) == {}
    fight.hit(boss, 1)
    assert fight.statuses(boss) == {"enraged": None}
    assert fight.roll(attack=[15]).attack(boss, fight.creature()).dealt == 9


@both_ways
def test_one_at_0_fires_only_falls(having, attack):
    fight = having(volatile=when("falls", to="other", damage="6 fire"))
    attack(fight, hero := fight.creature(), fight.creature(Abilities("thorny", "volatile"), hp=3), Weapon(5))
    assert fight.lost(hero) == 6


def test_a_status_that_death_clears_still_fires_its_falls(having):
    fight = having(volatile=when("falls", to="other", damage="6 fire"))
    fight.afflict(bomb := fight.creature(hp=3), "volatile")
    fight.hit(bomb, 5, source=(hero := fight.creature()))
    assert fight.lost(hero) == 6


def test_the_sources_triggers_go_before_the_targets(fight):
    bat = fight.creature(Abilities("vampiric"), hp=2, of=9)
    now(fight, bat, fight.creature(Abilities("thorny")), Weapon(4))
    assert fight.hp(bat) == 2


def test_with_no_other_an_effect_on_the_other_does_nothing(having):
    fight = having(spiteful=when("hurt", to="other", damage="1 magic"))
    assert fight.lost(fight.hit(fight.creature(Abilities("spiteful")), 5).target) == 5


def test_a_hit_uses_the_triggers_that_were_held_when_it_began(fight):
    target = fight.creature()
    now(fight, attacker := fight.creature(), target, Weapon("1 magic inflicts thorny"))
    assert fight.lost(attacker) == 0
    now(fight, attacker, target, Weapon(1))
    assert fight.lost(attacker) == 2


def test_a_turns_damage_is_a_tick_that_credits_the_giver_and_sets_off_kills(having):
    fight = having(curse=when("turn", damage="8 slashing"), reaper=when("kills", heal=3))
    witch = fight.creature(Abilities("reaper"), hp=1, of=9)
    victim = fight.creature(Armour(9), Resistance(slashing=50), Abilities("thorny"), hp=8)
    fight.afflict(victim, "curse", source=witch)
    fight.advance(2)
    assert (fight.armour(victim), fight.hp(witch)) == (9, 4)
    assert [(event.source, event.cause) for event in fight.events(Died)] == [(witch, "curse")]


def test_a_turns_other_is_whoever_gave_it(having):
    fight = having(leech={"turns": 2, "tick": "3 magic", "triggers": [{"when": "turn", "to": "other", "heal": 3}]})
    fight.afflict(victim := fight.creature(), "leech", source=(druid := fight.creature(hp=1, of=20)))
    fight.advance(5)
    assert (fight.lost(victim), fight.hp(druid)) == (6, 7)


def test_a_tick_sets_off_hurt(fight):
    fight.afflict(boss := fight.creature(Abilities("wrathful"), hp=11), "venom")
    fight.advance(3)
    assert (fight.hp(boss), fight.statuses(boss)) == (5, {"enraged": None})


def test_an_ability_counts_from_when_time_first_passes_for_it(fight):
    fight.advance(seconds=7)
    troll = fight.creature(Abilities("regenerating"), hp=1, of=40)
    fight.advance(seconds=9)
    assert fight.hp(troll) == 1
    fight.advance(seconds=1)
    assert fight.hp(troll) == 6


def test_they_are_in_the_hits_explanation_and_odds(fight):
    bat, hedgehog = fight.creature(Weapon(6), Abilities("vampiric"), hp=9, of=20), fight.creature(Abilities("thorny"))
    odds = fight.attack_odds(bat, hedgehog)
    assert odds.source_hp == {0: Fraction(9, 20), 1: Fraction(11, 20)}
    hit = fight.roll(attack=[15]).attack(bat, hedgehog)
    assert {"vampiric", "thorny"} <= {line.rule for line in hit.lines}
    assert [(event.target, event.cause) for event in fight.events(Damaged)] == [(hedgehog, ""), (bat, "thorny")]


def test_they_are_undone_with_the_hit(fight):
    attacker, target = fight.creature(), fight.creature(Abilities("thorny"))
    fight.steps.insert("fail", lambda hit: hit.is_attack and 1 / 0, after="triggers")
    with pytest.raises(ZeroDivisionError):
        now(fight, attacker, target, Weapon(5))
    assert (fight.lost(attacker), fight.lost(target), fight.drain()) == (0, 0, [])


def test_an_object_that_is_worn_down_to_nothing_falls(under):
    boom = {"triggers": [{"when": "falls", "to": "other", "damage": "3 magic"}]}
    fight = under("standard", statuses={"boom": boom})
    barrel, smith = fight.store.create(Durability(2), Abilities("boom")), fight.creature()
    fight.wear_down(barrel, 1, source=smith)
    assert fight.lost(smith) == 0
    fight.wear_down(barrel, 1, source=smith)
    assert fight.lost(smith) == 3


class Mortal:
    """A game's hit points, which delete their entity at 0."""

    max_hp = 20

    def __init__(self, hp, *components, immediate=True):
        self._hp, self.immediate, self.entity = hp, immediate, esper.create_entity(self, *components)

    @property
    def hp(self):
        return self._hp

    @hp.setter
    def hp(self, hp):
        self._hp = hp
        if hp <= 0:
            esper.delete_entity(self.entity, self.immediate)


@pytest.mark.parametrize("immediate", [True, False])
@pytest.mark.parametrize("processors", [True, False])
def test_a_kill_sets_off_its_triggers_though_the_game_deletes_the_fallen_at_once(scathe_world, processors, immediate):
    statuses = {
        "volatile": {"triggers": [{"when": "falls", "to": "other", "damage": "3 magic"}]},
        "reaper": {"triggers": [{"when": "kills", "heal": 5}]},
    }
    rules, crowd = Rulebook.load("roguelike").extend(rules={"conduction": True}, statuses=statuses), []
    combat = Combat(rules, health=bind(Mortal), touching=lambda _: crowd)
    wand = Weapon("8 lightning", effects=[Effect(heal=1, to="self")])
    attacker = Mortal(10, wand, Abilities("vampiric", "reaper"))
    attacker.max_hp = 99
    crowd += [Mortal(4, Abilities("volatile", "thorny"), immediate=immediate).entity for _ in range(2)]
    if processors:
        esper.add_component(attacker.entity, Attack(crowd[0]))
        combat.process(clock="manual")
    else:
        combat.attack(attacker.entity, crowd[0])
    assert attacker.hp == 10 + 1 + 2 + 5 - 2 * 3  # `kills` fires once in a chain
