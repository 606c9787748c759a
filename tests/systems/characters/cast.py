"""Characters that use every field between them, the components that games keep them in, and random things to do."""

import copy
import random
import tomllib
from dataclasses import dataclass
from functools import cache

from scathe import Bestiary, Combat, MemoryStore, bind
from scathe.systems.data.rulebook import BUILT_IN
from tests.systems.host import told

TABLES = tomllib.loads("""
[attributes]
level = 1
strength = 0
mana = 0
max_mana = "{level * 3}"
rage = 0
brawn = "{(strength + 1) // 2}"

[slots]
ring = 2
charm = 3

[statuses]
envenomed = { turns = "{giver.level + 1}", tick = "{giver.level} dark", stacks = 2 }
withering = { turns = 4, tick = "{hp / 4} dark", save_ends = "{2 + giver.brawn}", healing_percent = -50 }
festering = { turns = 2, stacks = 3, fades = true, tick = "{stacks}d2 dark", max_hp = "{-stacks}" }
swollen = { turns = 2, max_hp = "{level + 2}", attributes = { strength = "{level}" }, immune = ["withering"] }
shielded = { turns = 3, absorbs = "{giver.level + 1}", stacks = 2, save_advantage = 1 }
dazed = { turns = 1, helpless = true, only_if = "rage < 2", critical_against = 100 }
cornered = { only_if = "hp * 2 < max_hp", damage_percent = 50, reduction = "{brawn}" }
seething = { triggers = [{ when = "hurt", gain = { rage = "{dealt}" } }, { when = "turn", gain = { mana = 1 } }] }
stout = { max_hp = 3, resistance = { fire = "{level * 25}" }, only_if = "not has('swollen')" }

[weapons]
cleaver = { damage = "1d2+{strength} slashing", to_hit = "{brawn}", durability = 2 }
gutter = { damage = "{1 + critical * 2} piercing + {other.hp / 4} dark", critical_face = "{5 - level}" }
fangs = { damage = "1d2 piercing", effects = [{ status = "envenomed", save = 2 }, { heal = "{dealt}", to = "self" }] }
maul = { damage = "{rage} blunt", cost = { rage = 1 }, effects = [{ status = "dazed", only_if = "dealt > 1" }] }
tail = { damage = "2 blunt", cooldown = "1d2", knockback = "{5 * brawn}", only_if = "not other.has('swollen')" }
breath = { damage = "1d2+{other.level} fire check {level + 1}", area = "cone 2", recharge = 4 }

[spells]
firebolt = { damage = "{level}d2 fire", cost = { mana = 2 }, cooldown = 1 }
siphon = { damage = "1 dark", cost = { mana = 1 }, effects = [{ damage = "{mana} dark" }], uses = "{level + 1}" }
hex = { effects = [{ status = "withering", save = "{level + 1}" }], rolls_to_hit = false, cooldown_seconds = 2.5 }
plague = { effects = [{ status = "festering", stacks = "{level}" }], area = "burst 1", cost = { hp = 2 } }
nova = { damage = "{mana + other.level} cold", area = "burst 2", cost = { mana = "{mana}" } }

[aids]
tonic = { heals = "1d2+{other.max_hp / 4}", uses = 2 }
ether = { effects = [{ gain = { mana = 3 } }], aims_at = "self", cost = { hp = 1 } }
bulk = { effects = [{ status = "swollen" }, { status = "shielded", turns = "{level}" }], cooldown = "{level}" }
aegis = { wards = "{level}", cost = { mana = 1 } }
revival = { raises = "{level}", uses = 1 }

[items]
helmet = { slot = "head", armour = 2 }
hood = { slot = "head", dodge = "{level}", save_advantage = -1 }
buckler = { slot = "arm", armour = "fur", guard = 1, absorbs = 2 }
"ember ring" = { slot = "ring", resistance = { fire = 25 }, actions = ["firebolt", "nova"] }
"keen ring" = { slot = "ring", critical_chance = 50, damage = "{brawn}", only_if = "melee" }
"leech ring" = { slot = "ring", triggers = [{ when = "hits", gain = { mana = "{dealt}" } }] }
belt = { slot = "waist", attributes = { strength = 3, max_mana = 2 }, max_hp = 4 }
"troll charm" = { slot = "charm", triggers = [{ when = "turn", heal = "{level}" }], healing_percent = 50 }
"cursed charm" = { slot = "charm", tick = "{level} dark", max_hp = "{-level}", immune = ["envenomed"] }
"fire charm" = { slot = "charm", damage = "{level} fire check {brawn + 2}", speed = "{10 * rage}" }
"war pick" = { weapon = "gutter", actions = ["hex"], attributes = { level = 1 } }
harness = { armour = "chain", max_hp = 2, to_hit = "{-level}" }

[creatures.brute]
hp = "2d2+9"
dodge = 2
attributes = { strength = 1, rage = 1 }
weapon = "cleaver"
sidearms = ["maul", "tail"]
aids = ["bulk", "tonic"]
routine = ["tail", "maul"]
equipment = ["helmet", "keen ring"]
abilities = ["cornered", "seething"]

[creatures.witch]
hp = 9
dodge = "{level}"
attributes = { level = 2, mana = 4 }
spells = ["siphon", "hex", "plague"]
aids = ["ether", "aegis", "revival"]
equipment = ["ember ring", "troll charm"]

[creatures.wyrm]
hp = 12
dodge = 2
weapon = "fangs"
sidearms = ["breath", "gutter"]
routine = [["gutter", "fangs"], ["breath", "gutter"]]
abilities = ["stout"]
armour = "leather"
""")
CREATURES, STATUSES = list(TABLES["creatures"]), list(TABLES["statuses"])
ITEMS = [*TABLES["items"], "cleaver", "fangs", "plate"]
ACTIONS = [*TABLES["weapons"], *TABLES["spells"], *TABLES["aids"]]
FIELDS = "hp", "max_hp", "level", "strength", "mana"


@dataclass
class Plain:
    hp: int = 1
    max_hp: int = 1
    level: int = 1
    strength: int = 0
    mana: int = 0


@dataclass(slots=True)
class Slotted:
    hp: int = 1
    max_hp: int = 1
    level: int = 1
    strength: int = 0
    mana: int = 0


def _kept(name):
    """A property whose setter counts its calls, and holds hit points to the maximum."""

    def write(self, value):
        self.writes += 1
        self.values[name] = min(value, self.max_hp) if name == "hp" else value

    return property(lambda self: self.values[name], write)


class Guarded:
    hp, max_hp, level, strength, mana = map(_kept, FIELDS)

    def __init__(self):
        self.values, self.writes = vars(Plain()), 0


SHEETS = None, Plain, Slotted, Guarded


@cache
def bestiary(rules):
    return Bestiary.load(TABLES, rules=rules)


class Game:
    """One of each creature. The seed picks the rulebook, the game's component, the dice and what `play` does."""

    def __init__(self, seed, rules=None):
        self.chance, self.sheet = random.Random(seed), SHEETS[seed // len(BUILT_IN) % len(SHEETS)]
        own = {"health": bind(self.sheet), "attributes": self.sheet} if self.sheet else {}
        book = bestiary(rules or BUILT_IN[seed % len(BUILT_IN)])
        self.combat = Combat(book, seed=seed, store=MemoryStore(), **own)
        self.fighters = [self.combat.spawn(name, *self.own_components()) for name in CREATURES]

    def own_components(self):
        return [self.sheet()] if self.sheet else []

    def vitals(self, entity):
        return self.combat.store.get(entity, self.combat.context.health.component)

    def twin(self):
        return copy.deepcopy(self)

    def state(self):
        """All that a save holds, dice included; what is in the game's components; and the length of the log."""
        sheets = [self.combat.store.get(one, self.sheet) for one in self.fighters if self.sheet]
        own = [[getattr(sheet, name, None) for name in (*FIELDS, "writes")] for sheet in sheets]
        return self.combat.save(), own, len(self.combat.context.log)

    def looks(self):
        """What a player could see of each fighter."""
        combat = self.combat
        return [
            (
                (self.vitals(one).hp, self.vitals(one).max_hp),
                [combat.attribute(one, name) for name in TABLES["attributes"]],
                combat.statuses(one),
                combat.absorbs(one),
                {name: (state.reason, state.uses_left, state.waiting) for name, state in combat.actions(one).items()},
                {slot: [item.name for item in items] for slot, items in combat.equipment(one).items()},
            )
            for one in self.fighters
        ]

    def told(self):
        return told(self.combat, self.fighters)

    def an_order(self):
        """The arguments of a `use`: mostly an action that the actor knows, and sometimes a scroll."""
        chance, actor = self.chance, self.chance.choice(self.fighters)
        known = self.combat.actions(actor)
        action = chance.choice(sorted(known))
        entry = known[action].entry
        if chance.random() < 0.2:
            action = entry = self.combat.bestiary.action(chance.choice(ACTIONS))
        count = chance.randint(1, 3) if entry.area or entry.attacks else 1
        return actor, action, *sorted(chance.sample(self.fighters, count))  # the order in which a tick takes them

    def play(self, steps):
        """Yields the result of each step that has one."""
        chance, combat = self.chance, self.combat
        for _ in range(steps):
            one, other = chance.sample(self.fighters, 2)
            match chance.randrange(12):
                case 0 | 1:
                    yield combat.equip(one, chance.choice(ITEMS))
                case 2:
                    yield combat.unequip(one, chance.choice(["ring", "head", "hand", "body", "charm", "belt"]))
                case 3:
                    yield combat.afflict(one, chance.choice(STATUSES), source=other)
                case 4:
                    yield combat.attack(one, other)
                case 5:
                    combat.advance(chance.choice([0.5, 1, 2]), only=chance.choice([None, [one]]))
                case 6:
                    self.vitals(one).hp = self.vitals(one).max_hp
                case _:
                    yield combat.use(*self.an_order())

    def after(self, steps):
        for _ in self.play(steps):
            pass
        self.combat.drain()
        return self
