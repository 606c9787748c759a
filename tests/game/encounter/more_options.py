"""Whether one more weapon, spell, aid or item makes a fighter lose more often, in close fights drawn from a seed.

`python -m tests.game.encounter.more_options FIRST LAST` tries a range of seeds, and prints each that gets worse.
"""

import math
import sys
from random import Random
from typing import NamedTuple

from scathe import Bestiary, Rulebook
from scathe.game.encounter import Encounter, load_scene
from scathe.systems.data.rulebook import BUILT_IN
from tests.game.encounter.random_data import CREATURES, data_file

ALLOWED = 0.05
TURNS, MOST_HP = 40, 60
# None of these has a drawback, and most are poor. They are what tempts an AI from its better choices.
TEMPTATIONS = {
    "weapons": {
        "pebble": {"damage": "1 blunt", "range": 8},
        "dart": {"damage": "1d6 piercing", "range": 6},
        "feather": {"damage": "1 slashing", "to_hit": 9},
        "net": {"effects": [{"status": "netted"}], "range": 3},
        "needle": {"damage": "1 piercing", "effects": [{"status": "itching"}], "range": 2},
        "cracker": {"damage": "2 blunt", "area": "burst 1", "range": 5},
    },
    "spells": {
        "cheer": {"effects": [{"status": "cheered"}], "aims_at": "friend", "range": 4},
        "brace": {"effects": [{"status": "braced"}], "aims_at": "self"},
        "veil": {"effects": [{"status": "veiled"}], "aims_at": "self"},
        "jinx": {"effects": [{"status": "jinxed"}], "range": 6},
        "daze": {"effects": [{"status": "stunned", "chance": 50}], "range": 4},
        "soothe": {"effects": [{"heal": 2}], "aims_at": "friend", "range": 3},
    },
    "aids": {"bandage": {"heals": 3}, "tonic": {"heals": 8, "uses": 2}},
    "items": {
        "pouch": {"slot": "waist", "actions": ["pebble", "soothe"]},
        "wand": {"slot": "ring", "actions": ["jinx"]},
    },
    "statuses": {
        "netted": {"turns": 2, "rooted": True},
        "itching": {"turns": 6, "stacks": 3, "tick": "1 magic"},
        "cheered": {"turns": 3, "to_hit": 2, "damage": 1},
        "braced": {"turns": 2, "dodge": 4},
        "veiled": {"turns": 4, "absorbs": 4},
        "jinxed": {"turns": 3, "to_hit": -3},
    },
}
FIELDS = {"weapons": "sidearms", "spells": "spells", "aids": "aids", "items": "equipment"}


class Case(NamedTuple):
    rules: str
    data: list
    hero: str
    friends: str
    enemies: str
    # The hero's field that gains one more name, and the names that it then has.
    options: list[tuple[str, list[str]]]


def case_of(seed, options=3):
    """Even seeds have shipped creatures, and odd ones have random creatures."""
    draw, rules = Random(seed), BUILT_IN[seed // 2 % len(BUILT_IN)]
    data = [data_file(seed, decimals=Rulebook.load(rules).settings.decimals > 0)] * (seed % 2) + [TEMPTATIONS]
    shipped, bestiary = Bestiary.load(rules=rules), Bestiary.load(*data, rules=rules)
    kinds = CREATURES if seed % 2 else [name for name in shipped if not shipped[name].is_object]
    hero, friend, enemy = draw.sample(kinds, 3)
    enemy, hero = sorted((hero, enemy), key=lambda kind: bestiary[kind].entry.hp)  # or the fight is seldom close
    more = []
    for _ in range(options):
        table = draw.choice(["weapons", "weapons", "spells", "spells", "aids", "items"])
        names = TEMPTATIONS[table] if table == "items" or draw.random() < 0.6 else getattr(shipped.data, table)
        field = FIELDS[table]
        more.append((field, [*getattr(bestiary[hero].entry, field), draw.choice(sorted(names))]))
    friends, count = draw.choice([("", 1), ("", 1), ("", 2), (f" + {friend}", 2)])
    return Case(rules, data, hero, friends, f"{count} {enemy}", more)


def scene_of(case, enemy_hp, option=None):
    change = f"({option[0]}={' + '.join(option[1])})" if option else ""
    matchup = f"{case.hero}{change}{case.friends} v {case.enemies}(hp={enemy_hp})"
    return load_scene(matchup, rules=case.rules, data=case.data)


def played(scene, seed):
    fight = Encounter(scene, seed=seed, private=True, history=False)
    while fight.current and fight.turn < TURNS:
        fight.step()
    return fight


def win_rate(scene, fights):
    """A fight that drags on is not a win."""
    outcomes = [played(scene, seed).outcome for seed in range(fights)]
    return sum(bool(one) and one.winner == scene.sides[0] for one in outcomes) / fights


def close_fight(case):
    """The enemies' hit points at which the hero wins about two fights in three, since only a close fight can tell."""
    scene = scene_of(case, MOST_HP)

    def dealt(fight):
        left = [fight.hit_points(one.id)[0] for one in fight.fighters if one.side != scene.sides[0]]
        return MOST_HP - sum(left) / len(left)

    return max(1, round(sorted(dealt(played(scene, seed)) for seed in range(7))[2]))


def falls(case, fights):
    """For each option: the win rates without and with it, and how far that falls beyond two standard errors.

    One that seems to fall by more than is allowed is tried again on four times the fights.
    """
    hp, rates = close_fight(case), {}
    for option in case.options:
        for count in (fights, 4 * fights):
            before = rates[count] = rates.get(count) or win_rate(scene_of(case, hp), count)
            after = win_rate(scene_of(case, hp, option), count)
            noise = 2 * math.sqrt((before * (1 - before) + after * (1 - after)) / count)
            if before - after <= ALLOWED + noise / 4:
                break
        yield option, hp, before, after, before - after - noise


def main(first, last, fights=40):
    tried = worse = 0
    for seed in range(first, last + 1):
        case = case_of(seed)
        for option, hp, before, after, fall in falls(case, fights):
            tried, worse = tried + 1, worse + (fall > ALLOWED)
            if fall > 0:
                fight = f"{case.hero}{case.friends} v {case.enemies}(hp={hp})"
                print(f"{seed} {case.rules}: {fight}, {option[1][-1]}: {before:.0%} to {after:.0%}", flush=True)
    print(f"{worse} of {tried} options lower the win rate by over {ALLOWED:.0%} beyond the noise")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
