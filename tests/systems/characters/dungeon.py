"""A small game's data, and a Combat on it in which every die has to be foretold."""

import tomllib
from dataclasses import dataclass

from scathe import Attributes, Bestiary, Health
from tests.systems.rules.stage import Stage

DUNGEON = tomllib.loads("""
own = ["glyph", "xp"]

[attributes]
level = 1
strength = 0
mana = 0
max_mana = 0

[slots]
ring = 2

[statuses]
envenomed = { turns = 3, tick = "{giver.level} poison" }
cornered = { only_if = "hp * 2 < max_hp", damage_percent = 50 }

[weapons]
cleaver = { damage = "1d6+{strength} slashing" }

[spells]
firebolt = { damage = "{level}d4 fire", cost = { mana = 3 }, cooldown = 1 }

[aids]
tonic = { effects = [{ heal = "{other.max_hp / 4}" }] }

[items]
helmet = { slot = "head", armour = 2, glyph = "[" }
"ember ring" = { slot = "ring", resistance = { fire = 25 }, actions = ["firebolt"] }
"giant's belt" = { slot = "waist", attributes = { strength = 3 }, max_hp = 10 }

[creatures.orc]
hp = "2d8+2"
attributes = { strength = 2 }
weapon = "cleaver"
equipment = ["helmet"]
abilities = ["cornered"]
glyph = "o"
xp = 35
""")


@dataclass
class Sheet:
    hp: int = 30
    max_hp: int = 30
    level: int = 1
    strength: int = 0
    mana: int = 0


class Dungeon(Stage):
    """Keyword arguments are the tables of a second data file."""

    def __init__(self, rules="roguelike", /, **tables):
        super().__init__(Bestiary.load(DUNGEON, tables, rules=rules))

    def character(self, *components, hp=30, of=None, knows=(), **attributes):
        entity = self.creature(Attributes(**attributes), *components, hp=hp, of=of)
        for action in knows:
            self.learn(entity, action)
        return entity

    def health(self, entity):
        health = self.get(entity, Health)
        return health.hp, health.max_hp

    def told(self, you=None):
        return [event.text(you=you) for event in self.drain() if event.is_news]
