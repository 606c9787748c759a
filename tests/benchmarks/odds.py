"""Odds, as times the last release. Each question is put to a new Combat, so nothing is remembered unless it says so."""

import gc
import io
import time
from contextlib import redirect_stdout
from functools import cache, partial
from statistics import median

import esper

from scathe import Armour, Bestiary, Combat, Damage, Health, Resistance
from scathe.game.cli import main as command_line
from tests.benchmarks.release import against_the_release

BLADE = Damage("1d8+3", "slashing") + Damage("3d6", "fire")
bestiary = cache(Bestiary.load)


def troll():
    return esper.create_entity(Health(40), Armour(4), Resistance(fire=-25))


def creature(kind, rules="standard", **changes):
    return esper.create_entity(*bestiary(rules=rules).changed(kind, changes).components())


def seconds(action):
    gc.collect()
    start = time.process_time()
    action()
    return time.process_time() - start


def typical(prepare, times):
    """The median time of a question that `prepare` sets up afresh each time."""
    return median(seconds(prepare()) for _ in range(times))


def hit(damage, target=troll, **options):
    return lambda: partial(Combat().odds, target(), damage, **options)


def attack(attacker, target, rules="standard", **options):
    return lambda: partial(Combat(rules).attack_odds, creature(attacker, rules), creature(target, rules), **options)


def after_a_change(hp):
    combat, target = Combat(), troll()
    esper.component_for_entity(target, Health).hp = hp + 1
    combat.odds(target, BLADE)
    esper.component_for_entity(target, Health).hp = hp
    return partial(combat.odds, target, BLADE)


def unchanged():
    ask = hit(BLADE)()
    ask()
    return lambda: [ask() for _ in range(100)]


def flame_sword(hits=2, **changes):
    knight, plated = creature("knight", weapon="flame sword"), creature("troll", armour="plate", **changes)
    return partial(Combat().attack_odds, knight, plated, hits=hits)


def with_a_step(**place):
    combat = Combat()
    combat.steps.insert("rain", lambda hit: hit.reduce(1) if "before" in place else None, **place)
    return partial(combat.odds, troll(), "2d6+3 fire", hits=2)


def typed(*arguments):
    def run():
        with redirect_stdout(io.StringIO()):
            command_line(["odds", *arguments])

    return lambda: run


def questions():
    return {
        "the first odds of the blade": typical(hit(BLADE), 9),
        "the same after the target's hit points change": median(seconds(after_a_change(hp)) for hp in range(39, 0, -4)),
        "the same 100 times, with nothing changed": typical(unchanged, 3),
        "the blade with hits=3": typical(hit(BLADE, hits=3), 1),
        "two flame sword attacks on a plated troll": typical(flame_sword, 1),
        "three of them, which are sampled": typical(partial(flame_sword, 3), 1),
        "two on one with thorns, which are sampled": typical(partial(flame_sword, abilities=["thorny"]), 1),
        "a small question: 1d6 slashing": typical(hit("1d6 slashing"), 31),
        "1d6 slashing 100 times": typical(hit("1d6 slashing", lambda: esper.create_entity(Health(400)), hits=100), 3),
        "a spider attacks a soldier three times": typical(attack("spider", "soldier", hits=3), 5),
        "a goblin attacks a knight": typical(attack("goblin", "knight"), 15),
        "d20: a knight attacks a troll twice": typical(attack("knight", "troll", "d20", hits=2), 1),
        "larp: a knight attacks a troll five times": typical(attack("knight", "troll", "larp", hits=5), 5),
        "40d6 fire": typical(hit("40d6 fire", lambda: esper.create_entity(Health(150))), 3),
        "two hits with a game's own step before armour": typical(partial(with_a_step, before="armour"), 3),
        "the same with the step after triggers": typical(partial(with_a_step, after="triggers"), 3),
        "scathe odds knight troll --hits 3": typical(typed("knight", "troll", "--hits", "3"), 1),
    }


def newer_questions():
    """Those that the release cannot ask."""
    from scathe.systems.odds.question import Question
    from scathe.systems.odds.requests import Blasting

    def area():
        victims = [creature(kind) for kind in ("goblin", "troll", "knight")]
        return Question(Combat().context, [Blasting(victims, bestiary().action("fireball").weapon, None)]).answer

    def routine():
        return partial(Combat().use_odds, creature("dragon"), "routine", creature("troll"), turns=2)

    def burning():
        return partial(Combat().odds, creature("troll"), "4d6 fire", turns=3)

    return {
        "a fireball on three": typical(area, 3),
        "a dragon's routine on a troll, and two turns": typical(routine, 1),
        "4d6 fire on a troll, and three turns": typical(burning, 3),
    }


def main():
    against_the_release(questions)
    for question, taken in newer_questions().items():
        print(f"{question:90}{taken * 1000:8.1f} ms")
    print("The two flame sword attacks are", "exact" if flame_sword()().exact else "sampled")


if __name__ == "__main__":
    main()
