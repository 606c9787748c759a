"""Rulebooks of made-up statuses, and fighters that have them, drawn from a seed."""

from functools import cache
from random import Random

import msgspec

from scathe import (
    Abilities,
    Armour,
    Attributes,
    Bestiary,
    Combat,
    Defence,
    Effect,
    Health,
    Immune,
    MemoryStore,
    Rulebook,
    Traits,
    Weapon,
)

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
ALL_MOMENTS = [*MOMENTS, "misses", "dodges", "damages", "would_fall", "starts", "starts", "ends", "ends", "uses"]
WITHOUT_HIT = "turn", "starts", "ends"
# How a status lasts and is used up. Its times are in turns here, and `rulebook` turns them into seconds.
LIFE = {
    "charges": [1, 2, "{1 + mana}"],
    "seconds": [0.5, 2.25],
    "every": [0.5, 0.75, 2],
    "separate": [True],
    "ends_with_giver": [True],
    "absorbs": [1, "1d2", "{giver.mana + 1}"],
    "absorbs_types": ["magic"],
    "only_if": ["hp * 2 > max_hp", "other.hp > 3"],
}
ACTIONS = {
    "spells": {
        "spark": {"damage": "1 magic", "cost": {"mana": 1}, "rolls_to_hit": False},
        "hex": {"damage": "1 magic", "cooldown": 1, "effects": [{"status": NAMES[0]}]},
    },
    "aids": {"salve": {"effects": [{"heal": 1}, {"cure": NAMES[1]}], "cost": {"mana": 1}}},
    "items": {
        "charm": {
            "slot": "neck",
            "charges": 2,
            "triggers": [{"when": "hurt", "heal": 1}, {"when": "turn", "heal": 1}, {"when": "ends", "damage": "1"}],
        }
    },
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


def any_effect(draw, *, with_hit=True, chance=True, depth=0):
    """One of `some_effect`, or one that reaches an area, uses an action, or has more that follow it."""
    effect = some_effect(draw, with_hit=with_hit, chance=chance)
    if draw.random() < 0.25:
        effect = draw.choice(
            [
                {"use": draw.choice(["attack", "spark", "hex", "salve"])},
                {"cure": draw.choice(NAMES), "stacks": 1},
                {"gain": {"mana": 1}},
                {"status": draw.choice(NAMES), "seconds": 7.5},
                {"damage": "{1 + other.mana} magic", "only_if": "other.hp > 2"},
                {},
            ]
        )
    if draw.random() < 0.2:
        effect |= {"to": draw.choice(["friends", "enemies", "everyone"]), "within": draw.randint(1, 2)}
    if depth < 2 and draw.random() < 0.15:
        effect["then"] = [any_effect(draw, with_hit=with_hit, chance=chance, depth=depth + 1)]
    return effect


def as_effect(fields):
    return Effect(**fields | {"then": list(map(as_effect, fields.get("then", ())))})


def _status(draw, chance, turn):
    moments = draw.choices(ALL_MOMENTS, k=draw.randint(1, 3))
    triggers = [{"when": when} | any_effect(draw, with_hit=when not in WITHOUT_HIT, chance=chance) for when in moments]
    for trigger in triggers:
        if trigger["when"] == "would_fall" and draw.random() < 0.7:
            trigger |= {"heal": 2, "to": "self", "within": None}
    status = {key: draw.choice(NUMBERS[key]) for key in draw.sample(list(NUMBERS), 3)}
    status |= {key: draw.choice(LIFE[key]) for key in draw.sample(list(LIFE), draw.randrange(4))}
    status |= {key: status[key] * turn for key in ("seconds", "every") if key in status}
    if status.get("separate"):  # with no limit, a status that gives itself would double with every turn
        status |= {"fades": False, "stacks": 3}
    triggers = [{key: value for key, value in trigger.items() if value is not None} for trigger in triggers]
    return {"turns": draw.randint(1, 3), "triggers": triggers} | status


@cache
def bestiary(number, chance=True):
    """Without `chance` no effect rolls a d100, so that trying every face stays quick."""
    draw, base = Random(number), Rulebook.load(["plain", "standard", "action", "d20", "roguelike"][number % 5])
    statuses = {name: _status(draw, chance, base.settings.seconds_per_turn) for name in NAMES}
    rules = base.extend(SMALL_DICE, statuses=statuses, least_damage=number % 2, attributes={"mana": 0, "max_mana": 2})
    return Bestiary.load(ACTIONS, rules=rules)


class Row(msgspec.Struct):
    """Each fighter stands in the cell of its id. Those with odd ids are on one side, and the rest on the other."""

    size: int

    def __call__(self, entity, cells, whom):
        near = range(max(1, entity - cells), min(self.size, entity + cells) + 1)
        return [one for one in near if whom == "everyone" or (whom == "friends") == (one % 2 == entity % 2)]


class Brawl:
    """The same seed gives the same fighters and the same moves. With `share`, equal Abilities are one component."""

    def __init__(self, seed, size=3, hp=20, chance=True, share=False):
        self.draw, self.chance = Random(seed), chance
        self.combat = Combat(bestiary(seed, chance), seed=seed, store=MemoryStore(), nearby=Row(size))
        self._common = Abilities(*self.draw.sample(NAMES, 2))
        self.fighters = [self.combat.store.create(*self._fighter(hp, share)) for _ in range(size)]
        for one in self.fighters:
            self.combat.learn(one, "spark")
            self.combat.learn(one, "salve")
            if self.draw.random() < 0.2:
                self.combat.equip(one, "charm")
            for name in self.draw.choices(NAMES, k=2):
                self.combat.afflict(one, name, source=self.draw.choice(self.fighters))
        self.combat.drain()

    def _fighter(self, hp, share):
        draw = self.draw
        effects = [as_effect(any_effect(draw, chance=self.chance)) for _ in range(draw.randrange(3))]
        extras = [Armour(2), Traits("hero"), Immune(draw.choice(NAMES))]
        common = self._common if share else Abilities(*self._common)
        return [
            Health(draw.randint(2, hp), hp),
            Defence(2),
            Attributes(mana=draw.randrange(3)),
            Weapon(draw.choice(["1d2+1 slashing", "3 magic"]), effects=effects),
            draw.choice([common, Abilities(*draw.sample(NAMES, draw.randrange(3)))]),
            *(extra for extra in extras if draw.random() < 0.3),
        ]

    def strike(self):
        """Returns its hits, or other acts."""
        combat, draw = self.combat, self.draw
        (a, b), kind = draw.sample(self.fighters, 2), draw.random()
        if kind < 0.45:
            return [combat.attack(a, b)]
        if kind < 0.6:
            return combat.blast(self.fighters, "1d4 fire check", source=a)
        if kind < 0.75:
            return [combat.use(a, draw.choice(["spark", "salve"]), b)]
        if kind < 0.8:
            return [combat.rest(a), combat.unequip(b, "neck")]
        if kind < 0.9:
            return [combat.afflict(b, draw.choice(NAMES), source=a)]
        return [combat.apply(b, as_effect(any_effect(draw, with_hit=False)), source=a)]

    def told(self):
        """The events since last asked, and how everyone stands."""
        combat, fighters = self.combat, filter(self.combat.store.exists, self.fighters)
        events = [event.plain(explained=True) for event in combat.drain()]
        return events, [
            (combat.store.get(one, Health), combat.statuses(one), combat.absorbs(one), combat.attribute(one, "mana"))
            for one in fighters
        ]
