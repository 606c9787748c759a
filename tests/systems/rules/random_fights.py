"""Fighters, rulebooks and hits drawn from a seed."""

from functools import cache
from random import Random

from scathe import (
    Age,
    Armour,
    Burning,
    Combat,
    Damage,
    Defence,
    Durability,
    Effect,
    Flammable,
    Health,
    MemoryStore,
    Reflective,
    Repairer,
    Resistance,
    Rulebook,
    Sanity,
    Skills,
    Traits,
    Ward,
    Weapon,
)

STANDARD = Rulebook.load()
TYPES, STATUSES, PARTS = list(STANDARD.types), list(STANDARD.settings.statuses), list(STANDARD.parts)
KINDS = list(STANDARD.settings.armour.kinds)
BOOKS = ["standard", "standard", "standard", "classic", "chained", "larp", "elemental", "plain", "small"]


@cache
def rulebook(number):
    """The built-in ones, and then mixtures of switches and columns."""
    if number < len(BOOKS):
        return Rulebook.load(BOOKS[number])
    random = Random(number)
    return STANDARD.extend(
        rules={rule: random.random() < 0.7 for rule in STANDARD.plain()["rules"]},
        armour={
            "works_as": random.choice(["pool", "reduction", "band"]),
            "passed_by": random.choice(["marked", "none", "nonphysical"]),
        },
        chaining={"always": random.random() < 0.3},
    )


class RandomFight:
    """The same seed gives the same fighters, who touch in a ring."""

    def __init__(self, seed, size=4):
        self.random = random = Random(seed)
        self.types = random.sample(TYPES, 5)
        self.store = MemoryStore()
        self.combat = Combat(rulebook(random.randrange(16)), seed=seed, store=self.store, touching=self._neighbours)
        self.fighters = [self.store.create(*self._fighter()) for _ in range(size)]

    def _neighbours(self, entity):
        return [entity % len(self.fighters) + 1]

    def maybe(self, chance):
        return self.random.random() < chance

    def _fighter(self):
        random, maybe, rules = self.random, self.maybe, self.combat.rules
        traits = [name for name in ("hero", "undead", "positive", "negative", "magical", "conductor") if maybe(0.2)]
        hp = random.randint(1, 90)
        body = [Traits(*traits), Health(hp, hp + random.randrange(20))]
        if maybe(0.15):
            body = [Traits("object", *traits), *random.choice([[], body[1:], [Durability(random.randint(1, 9))]])]
        pieces = [
            rules.piece(
                random.choice(KINDS),
                covers=random.choice(["body", "body", "greaves", "vambraces"]),
                durability=random.choice([None, 0.5, 3]),
                flammability=random.choice([0, 4]),
                magical=maybe(0.2),
                resistance=self.resistance() if maybe(0.2) else None,
            )
            for _ in range(random.choice([0, 1, 1, 2, 3]))
        ]
        extras = [
            Armour(random.choice([0, 0, 7]), pieces=pieces),
            self.resistance(),
            Defence(random.randint(5, 12), random.randrange(4), random.randrange(3), random.choice([0, 0, 2])),
            Skills(might=random.randint(-2, 3), enhancement=random.randrange(2), proficiency={"sword": 1}),
            Flammable(random.choice([0, 4, 20])),
            Reflective(random.choice([10, 50, 100])),
            Repairer(*KINDS[:4]),
            Ward(2),
            Burning(),
            Age(30, 50),
            Sanity(3),
        ]
        return body + [extra for extra in extras if maybe(0.6)]

    def resistance(self):
        names = (self.random.choice(["", "", "intense "]) + name for name in self.random.sample(self.types, 2))
        return Resistance({name: self.random.choice([-100, -25, 0, 25, 50, 100, 150]) for name in names})

    def damage(self, *, twins=True):
        random, maybe = self.random, self.maybe
        parts = []
        for _ in range(random.choice([1, 1, 2, 3])):
            types = random.sample(self.types, 2 if twins and maybe(0.25) else 1)
            options = {"intense": maybe(0.2), "check": maybe(0.5), "direct": maybe(0.05)}
            if types == ["poison"] and maybe(0.5):
                options["turns"] = 2
            elif maybe(0.1):
                options["inflicts"] = random.choice(STATUSES)
            parts.append(Damage(random.choice([0, 3, 11, 26, "1d4-2", "2d6", "3d8+2", "1d6!"]), types, **options))
        return sum(parts[1:], parts[0])

    def blow(self, **options):
        """The arguments of a `hit` or a `queue`."""
        target, source = self.random.choice(self.fighters), self.random.choice([None, *self.fighters])
        return (target, self.damage(**options)), {
            "source": source,
            "critical": self.maybe(0.3),
            "spell": self.maybe(0.3),
        }

    def swing(self):
        """The attacker, the target and the options of an attack."""
        random, maybe = self.random, self.maybe
        weapon = Weapon(
            self.damage(),
            random.randrange(5),
            "sword",
            random.choice(["melee", "bow", "gun", "spell"]),
            level=2,
            enhancement=random.randrange(2),
            knockdown=random.choice([0, 8]),
            criticals=[Effect(doubles=True), Effect(status="prone", save=True)] * maybe(0.2),
        )
        aim = random.choice(PARTS) if maybe(0.2) else None
        return *random.sample(self.fighters, 2), {"weapon": weapon if maybe(0.9) else None, "aim": aim}

    def strike(self):
        if self.maybe(0.5):
            arguments, options = self.blow()
            return self.combat.hit(*arguments, **options)
        if self.maybe(0.15):
            return self.combat.fall(self.random.choice(self.fighters), self.random.randrange(60))
        attacker, target, options = self.swing()
        return self.combat.attack(attacker, target, **options)

    def tend(self):
        """Anything but a blow."""
        combat, random = self.combat, self.random
        target, source = random.choice(self.fighters), random.choice([None, *self.fighters])
        action, *arguments = random.choice(
            [
                (combat.heal, 5),
                (lambda *given, source: combat.heal(*given, magic=True, source=source), 9),
                (combat.resurrect, 7),
                (combat.treat,),
                (combat.extinguish,),
                (combat.afflict, random.choice(STATUSES)),
                (combat.cure, random.choice(STATUSES)),
                (combat.ward, 3),
                (combat.repair,),
                (combat.wear, random.choice(KINDS)),
                (combat.take_off, random.choice(KINDS)),
                (combat.wear_down, 0.5),
            ]
        )
        return action(target, *arguments, source=source)

    def wait(self):
        self.combat.advance(seconds=self.random.choice([3, 10, 10, 70, 200]))

    def play(self, moves=30):
        """Yields each move's result, or None for a wait."""
        for _ in range(moves):
            yield self.random.choice([self.strike, self.strike, self.strike, self.tend, self.tend, self.wait])()

    def measures(self):
        """Each fighter's hit points and armour."""
        get = self.store.get
        return {
            one: {"hit points": getattr(get(one, Health), "hp", 0), "armour": getattr(get(one, Armour), "points", 0)}
            for one in self.fighters
        }
