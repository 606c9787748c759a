"""Rulebooks of made-up statuses, and fighters that have them, drawn from a seed."""

from functools import cache
from random import Random

from scathe import Abilities, Armour, Combat, Defence, Effect, Health, Immune, MemoryStore, Rulebook, Traits, Weapon

NAMES = ["ash", "briar", "cinder", "dusk", "ember", "fog"]
MOMENTS = ["hits", "struck", "hurt", "hurt", "kills", "falls", "turn", "turn"]
NUMBERS = {
    "to_hit": [-1, 1],
    "dodge": [1],
    "speed": [-20],
    "damage": [1, "1 fire"],
    "damage_percent": [50, -50],
    "reduction": [1],
    "absorbs": [2],
    "advantage": [1, -1],
    "exposed": [1],
    "resistance": [{"magic": 50}, {"fire": 100}],
    "stacks": [3],
    "fades": [True],
    "forever": [True],
    "save_ends": [3],
    "tick": ["1 magic", "1d2 fire"],
}
SMALL_DICE = {
    "to_hit": {"die": 3, "always_hits": 3},
    "critical": {"face": 3, "percent": 50},
    "save": {"die": 3, "target": 3},
    "ignite": {"die": 2, "per": 4},
}


def some_effect(draw, *, with_hit=True, chance=True):
    does = [
        {"status": draw.choice([*NAMES, "burning", "chilled"]), "stacks": draw.randint(1, 2)},
        {"damage": draw.choice(["1 magic", "1d2 slashing", "2 fire check"])},
        {"damage": "1 magic"},
        {"heal": draw.choice([2, "1d2", *["50%"] * with_hit])},
        {"cure": draw.choice(NAMES)},
    ]
    only_if = [{}, {}, {}, {"save": True}, {"below": 60}, {"unless": draw.choice(NAMES)}, {"has": draw.choice(NAMES)}]
    only_if += [{"types": "magic"}, {"melee": True}] * with_hit + [{"chance": 50}] * chance
    return draw.choice(does) | draw.choice(only_if) | {"to": draw.choice(["self", "other"])}


@cache
def rulebook(number, chance=True):
    """Without `chance` no effect rolls a d100, so that trying every face stays quick."""
    draw, statuses = Random(number), {}
    for name in NAMES:
        moments = draw.choices(MOMENTS, k=draw.randint(1, 3))
        triggers = [{"when": when} | some_effect(draw, with_hit=when != "turn", chance=chance) for when in moments]
        numbers = {key: draw.choice(NUMBERS[key]) for key in draw.sample(list(NUMBERS), 3)}
        statuses[name] = {"turns": draw.randint(1, 3), "triggers": triggers} | numbers
    base = ["plain", "standard", "action", "d20", "roguelike"][number % 5]
    return Rulebook.load(base).extend(SMALL_DICE, statuses=statuses, least_damage=number % 2)


class Brawl:
    """The same seed gives the same fighters and the same moves."""

    def __init__(self, seed, size=3, hp=20, chance=True):
        self.draw, self.chance = Random(seed), chance
        self.combat = Combat(rulebook(seed % 60, chance), seed=seed, store=MemoryStore())
        self.fighters = [self.combat.store.create(*self._fighter(hp)) for _ in range(size)]
        for one in self.fighters:
            self.combat.afflict(one, self.draw.choice(NAMES), source=self.draw.choice(self.fighters))

    def _fighter(self, hp):
        draw = self.draw
        effects = [Effect(**some_effect(draw, chance=self.chance)) for _ in range(draw.randrange(3))]
        extras = [Armour(2), Traits("hero"), Immune(draw.choice(NAMES))]
        return [
            Health(draw.randint(2, hp), hp),
            Defence(2),
            Weapon(draw.choice(["1d2+1 slashing", "3 magic"]), effects=effects),
            Abilities(*draw.sample(NAMES, draw.randrange(3))),
            *(extra for extra in extras if draw.random() < 0.3),
        ]

    def strike(self):
        """Returns its hits."""
        (a, b), kind = self.draw.sample(self.fighters, 2), self.draw.random()
        if kind < 0.6:
            return [self.combat.attack(a, b)]
        if kind < 0.8:
            return self.combat.blast(self.fighters, "1d4 fire check", source=a)
        return [self.combat.apply(b, Effect(**some_effect(self.draw, with_hit=False)), source=a)]

    def told(self):
        """The events since last asked, and how everyone stands."""
        combat = self.combat
        events = [event.plain(explained=True) for event in combat.drain()]
        return events, [
            (combat.store.get(one, Health), combat.statuses(one), combat.absorbs(one)) for one in self.fighters
        ]
