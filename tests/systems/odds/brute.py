"""Odds the slow way: real hits on a deep copy, for every face of every die, with nothing lumped or shared."""

import copy
from collections import Counter
from fractions import Fraction
from unittest.mock import patch

from scathe import Abilities, Armour, Burning, Chilled, Dead, Dice, Durability, Wound

CHANCES = ("hit", "kill", "down", "wound", "ignite", "chill", "destroy", "break_armour")


class Odometer(Dice):
    def __init__(self):
        super().__init__()
        self.faces, self.at = [], 0

    roll = Dice._one_by_one

    def die(self, purpose, sides, cuts=None):
        if self.at == len(self.faces):
            self.faces.append([1, sides])
        self.at += 1
        return self.faces[self.at - 1][0]

    def chance(self):
        ways = 1
        for _, sides in self.faces:
            ways *= sides
        return Fraction(1, ways)

    def turn(self):
        self.at = 0
        while self.faces and self.faces[-1][0] == self.faces[-1][1]:
            self.faces.pop()
        if self.faces:
            self.faces[-1][0] += 1
        return bool(self.faces)


def state(combat, target):
    get, health = combat.store.get, combat.context.health
    vitals, durability = get(target, health.component), get(target, Durability)
    left = getattr(vitals, health.hp) if vitals else durability.points if durability else not get(target, Dead)
    return (
        left > 0,
        len((get(target, Wound) or Wound()).injuries),
        get(target, Burning) is not None,
        chilled.level if (chilled := get(target, Chilled)) else 0,
        (get(target, Armour) or Armour()).points,
    )


def _print(combat):
    """Everything but who is credited, whose token is random."""
    entities = combat.store._entities
    return tuple(
        (entity, kind.__name__, repr(one.contents if kind in (Armour, Abilities) else getattr(one, "__dict__", one)))
        for entity, components in entities.items()
        for kind, one in sorted(components.items(), key=lambda pair: pair[0].__name__)
    )


def brute(combat, target, strike, hits=1):
    """`strike(combat)` makes one real hit. The Combat must be on a MemoryStore."""
    before = state(combat, target)
    stories, worlds, kills = {(0, False, False, False, _print(combat)): Fraction(1)}, {_print(combat): combat}, []
    sequels = {}
    for _ in range(hits):
        told = Counter()
        for (lost, landed, killed, destroyed, world), chance in stories.items():
            if world not in sequels:
                sequels[world] = _every_face(worlds[world], strike, worlds)
            for (more, lands, kills_, destroys, then), next_chance in sequels[world].items():
                told[lost + more, landed | lands, killed | kills_, destroyed | destroys, then] += chance * next_chance
        stories = told
        kills.append(sum(chance for story, chance in stories.items() if story[2]))
    found, hp_lost = Counter(), Counter()
    for (lost, landed, killed, destroyed, world), chance in stories.items():
        up, injuries, burning, chill, armour = state(worlds[world], target)
        happened = (
            landed, killed, before[0] and not up, up and injuries > before[1], up and burning > before[2],
            up and chill > before[3], destroyed, before[4] and not armour,
        )  # fmt: skip
        hp_lost[lost] += chance
        for name, did in zip(CHANCES, happened, strict=True):
            found[name] += chance * bool(did)
    return {**found, "hp_lost": dict(hp_lost), "kill_within": tuple(kills)}


def _every_face(combat, strike, worlds):
    dice, found, more = Odometer(), Counter(), True
    while more:
        twin = copy.deepcopy(combat, {id(combat.dice): dice})
        hit = strike(twin)
        twin.drain()
        worlds.setdefault(then := _print(twin), twin)
        found[hit.hp_lost, hit.landed, hit.killed, hit.destroyed, then] += dice.chance()
        more = dice.turn()
    return found


def always_cut():
    """A question with few paths is not cut into phases, and these tests have to have few."""
    return patch("scathe.systems.odds.script._FEW_TOTALS", -1)


def in_every_way(combat, target, ask):
    """`ask(combat)` as usual; cut into phases; and from the tables that a question at other hit points has left."""
    odds = ask(combat)
    with always_cut():
        assert ask(copy.deepcopy(combat)) == odds
        twin, health = copy.deepcopy(combat), combat.context.health
        if vitals := twin.store.get(target, health.component):
            hp = getattr(vitals, health.hp)
            setattr(vitals, health.hp, hp + 2)
            ask(twin)
            setattr(vitals, health.hp, hp)
            assert ask(twin) == odds
    return odds


def answers(odds):
    assert odds.exact
    return {name: getattr(odds, name) for name in (*CHANCES, "hp_lost", "kill_within")}
