"""A question follows every victim of several actions, and can stop and go on."""

import random
from fractions import Fraction

import pytest

from scathe import Abilities, Armour, Attack, Combat, Damage, Dice, Health, MemoryStore, QueuedHit, Weapon
from scathe.systems.odds.question import Question
from scathe.systems.odds.requests import Attacking, Blasting, Hitting, until_down

HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)


def hitting(target, damage, source=None):
    return Hitting(target, QueuedHit(Damage.parse(damage), source))


def test_a_blast_has_odds_for_each_victim():
    combat = Combat(store=MemoryStore())
    weak, strong = combat.store.create(Health(2)), combat.store.create(Health(20))
    answer = Question(combat.context, [Blasting([weak, strong], Weapon("1d2 dark"), None)], hits=2).answer()
    assert answer[weak].odds.kill_within == (HALF, 1)
    assert answer[strong].odds.hp_lost == {2: QUARTER, 3: HALF, 4: QUARTER}


@pytest.mark.parametrize("budget", [100_000, 1000])
def test_someone_who_is_hit_only_late_or_only_sometimes_is_unharmed_the_rest_of_the_time(budget):
    combat = Combat("plain", store=MemoryStore())
    first, second = combat.store.create(Health(1001)), combat.store.create(Health(9))
    actions = until_down(first, [hitting(first, "1d2000 dark"), hitting(second, "3 dark")])
    odds = Question(combat.context, actions, budget=budget).answer()[second].odds
    assert odds.exact == (budget > 1000) and set(odds.hp_lost) == {0, 3}
    assert abs(odds.hp_lost[3] - HALF) <= 1.5 * odds.margin and odds.hp_left[6] == odds.hp_lost[3] == odds.hit


def test_damage_that_comes_back_is_the_sources_loss_and_not_another_victim():
    thorns = {"when": "struck", "to": "other", "damage": "2 dark"}
    rules = Combat("plain").rules.extend(statuses={"spiky": {"triggers": [thorns]}})
    combat = Combat(rules, store=MemoryStore())
    you, foe = combat.store.create(Health(9), Weapon("1 dark")), combat.store.create(Health(9), Abilities("spiky"))
    ((victim, forecast),) = Question(combat.context, [Attacking(you, Attack(foe))]).answer().items()
    assert victim == foe and forecast.odds.source_hp[-2] == forecast.odds.hit


def test_healing_shows_in_the_hit_points_left():
    combat = Combat(store=MemoryStore())
    assert combat.odds(combat.store.create(Health(1, 4)), "1d4 life").hp_left == {2: QUARTER, 3: QUARTER, 4: HALF}


def test_answers_get_better_and_the_fight_is_untouched_at_every_pause():
    combat = Combat(seed=1, store=MemoryStore())
    target, damage = combat.store.create(Health(40), Armour(4)), "1d8+3 slashing + 3d6 fire + 1d4 corrosive"
    before, answers, pauses = combat.save(), [], 0
    for answer in Question(combat.context, [hitting(target, damage)]).answers():
        assert pauses % 20 or combat.save() == before
        answers += [answer[target].odds] if answer else []
        pauses += 1
    assert [odds.exact for odds in answers] == [False, True] and pauses > 1000
    assert answers[-1] == combat.odds(target, damage)


def test_a_question_can_be_dropped_half_way():
    combat = Combat(seed=1, store=MemoryStore())
    target = combat.store.create(Health(40))
    next(asking := Question(combat.context, [hitting(target, "3d6 dark")]).answers())
    assert combat.hit(target, "3 dark").hp_lost == 3
    asking.close()


def test_pausing_neither_repeats_nor_uses_up_a_games_own_dice():
    class Shared(Dice):
        def seed(self, seed):
            random.seed(seed)

        def die(self, purpose, sides, cuts=None):
            return random.randint(1, sides)

    combat = Combat("plain", dice=Shared(), store=MemoryStore())
    target, state = combat.store.create(Health(40)), random.getstate()
    question = Question(combat.context, [hitting(target, "1d6 dark")], budget=1000)
    *_, last = question.answers()
    assert last == question.answer() and len(last[target].odds.hp_lost) == 6 and random.getstate() == state
