"""A duel between plain objects. A Store of five methods is all that Scathe needs of a game with no ECS.

python examples/no_ecs.py [SEED]
"""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from scathe import Armour, Combat, Narrator, Resistance, Store, Weapon, bind

C = TypeVar("C")
MOVES = {"s": Weapon("1d8+3 slashing", to_hit=5), "t": Weapon("3d6 fire", to_hit=0)}


class Creature:
    def __init__(self, name: str, hp: int, *gear: object) -> None:
        self.name, self.hp, self.max_hp = name, hp, hp
        # Whatever Scathe keeps on it, by type. The creature itself is the component that has hit points.
        self.parts: dict[type[Any], Any] = {type(part): part for part in (self, *gear)}


class Cast(Store):
    """A creature's entity is its place in the list."""

    def __init__(self, creatures: list[Creature]) -> None:
        self.creatures = dict(enumerate(creatures))

    def exists(self, entity: int) -> bool:
        return entity in self.creatures

    def get(self, entity: int, kind: type[C]) -> C | None:
        return self.creatures[entity].parts.get(kind)

    def add(self, entity: int, component: Any) -> None:
        self.creatures[entity].parts[type(component)] = component

    def remove(self, entity: int, kind: type[Any]) -> None:
        del self.creatures[entity].parts[kind]

    def having(self, kind: type[C]) -> Iterable[tuple[int, C]]:
        return [(entity, one.parts[kind]) for entity, one in self.creatures.items() if kind in one.parts]


def main(seed: str | None) -> None:
    you, troll = 0, 1
    cast = [
        Creature("you", 30, Armour(4)),
        Creature("the troll", 40, Resistance(fire=-25), Weapon("2d6 blunt", to_hit=2)),
    ]
    combat = Combat(seed=seed, store=Cast(cast), health=bind(Creature, hp="hp", max_hp="max_hp"))
    narrator = Narrator(you=you, name=lambda entity: cast[entity].name)
    while all(creature.hp for creature in cast):
        sword, torch = (combat.attack_odds(you, troll, weapon=weapon).mean for weapon in MOVES.values())
        print(
            f"You {cast[you].hp}, the troll {cast[troll].hp}. (s)word, {sword:.1f} on average, or (t)orch, {torch:.1f}?"
        )
        if not (line := sys.stdin.readline()):
            return
        if weapon := MOVES.get(line.strip().lower()[:1]):
            combat.attack(you, troll, weapon=weapon)
            if cast[troll].hp:
                combat.attack(troll, you)
            combat.advance(turns=1)
        for sentence in narrator.lines(combat.drain()):
            print(" ", sentence)
    print("You win." if cast[you].hp else "You lose.")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
