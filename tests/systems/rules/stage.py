"""A Combat for tests of the rules, in which every die has to be foretold."""

from scathe import Armour, Combat, Durability, Health, LoadedDice, Rulebook, Traits, Wound
from scathe.systems.core.dice import PURPOSES

# So many hit points that no ordinary blow calls for a save.
PLENTY = 1000


class Stage(Combat):
    """Any roll that was not loaded raises. Keyword arguments are laid over the rulebook."""

    def __init__(self, rules="standard", /, *, store=None, nearby=None, **changes):
        self.links = set()
        book = Rulebook.load(rules).extend(changes) if changes else rules
        dice = LoadedDice(**dict.fromkeys(PURPOSES, ()))
        super().__init__(book, dice=dice, touching=self._neighbours, nearby=nearby, store=store)

    def _neighbours(self, entity):
        return [other for link in self.links if entity in link for other in link if other != entity]

    def touch(self, *chain):
        self.links.update(zip(chain, chain[1:], strict=False))

    def roll(self, **faces):
        self.dice.load(**faces)
        return self

    def unrolled(self):
        return {purpose: list(faces) for purpose, faces in self.dice.faces.items() if faces}

    def creature(self, *components, hp=PLENTY, of=None):
        return self.store.create(Health(hp, of or hp), *components)

    def wearing(self, *kinds, hp=PLENTY, **options):
        return self.creature(self.rules.armour(*kinds, **options), hp=hp)

    def thing(self, *components, durability=None, traits=()):
        lasts = () if durability is None else (Durability(durability),)
        return self.store.create(Traits("object", *traits), *lasts, *components)

    def get(self, entity, kind):
        return self.store.get(entity, kind)

    def hp(self, entity):
        return self.get(entity, Health).hp

    def lost(self, entity):
        return self.get(entity, Health).max_hp - self.hp(entity)

    def armour(self, entity):
        return self.get(entity, Armour).points

    def durability(self, entity):
        return self.get(entity, Durability).points

    def injuries(self, entity):
        return [(one.part, one.mark) for one in (self.get(entity, Wound) or Wound()).injuries]

    def events(self, kind):
        """Drains the log."""
        return [event for event in self.drain() if isinstance(event, kind)]

    def dealt(self, damage, *components, **options):
        """What a hit deals to a fresh creature made of these."""
        return self.hit(self.creature(*components), damage, **options).dealt

    def swing(self, weapon, *components, face=15, at=None, **options):
        """An attack by a fresh creature made of these, with this face on the attack die unless it is None."""
        self.roll(attack=[] if face is None else [face])
        return self.attack(self.creature(*components), at or self.creature(), weapon=weapon, **options)

    def to_hit(self, attacker):
        """The sum of its bonuses and penalties on the attack roll."""
        hit = self.roll(attack=[1]).attack(attacker, self.creature())
        return [line.after for line in hit.lines if line.measure == "to hit"][-1] - 1
