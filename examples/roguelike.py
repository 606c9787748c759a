"""A turn-based roguelike on esper, with its own Stats, stairs and save file.

python examples/roguelike.py [SAVE_FILE [SEED]]
Type keys and press Enter: wasd to move or attack, f to throw fire, > on the stairs, . to wait, q to save and quit.
"""

import json
import random
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import esper

from scathe import Combat, Died, Narrator, ScatheError, Weapon, bind

WIDTH, HEIGHT, STAIRS = 12, 5, (11, 2)
MOVES = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}
MONSTERS = [("rat", 4, "1d3 piercing"), ("goblin", 7, "1d6 slashing"), ("newt", 9, "1d4 fire + 1 poison for 3 turns")]


@dataclass
class Stats:
    name: str
    hp: int
    max_hp: int


@dataclass
class Position:
    x: int
    y: int


def stats(entity: int) -> Stats:
    return esper.component_for_entity(entity, Stats)


def place(entity: int) -> Position:
    return esper.component_for_entity(entity, Position)


def occupants() -> dict[tuple[int, int], int]:
    return {(at.x, at.y): entity for entity, at in esper.get_component(Position)}


class Game:
    def __init__(self, seed: str | None = None) -> None:
        self.depth, self.player, self.combat = 0, 0, self.new_combat(seed)

    # ---- Scathe ----

    def new_combat(self, seed: str | None) -> Combat:
        return Combat(seed=seed, health=bind(Stats, hp="hp", max_hp="max_hp"))

    def arm(self, entity: int, damage: str) -> None:
        esper.add_component(entity, Weapon(damage, to_hit=3))

    def melee(self, attacker: int, target: int) -> None:
        self.combat.attack(attacker, target)

    def throw_fire(self, target: int) -> None:
        if self.combat.hit(target, "1d4 fire", source=self.player):
            self.combat.afflict(target, "burning", source=self.player)

    def take_turn(self, actor: int, action: Callable[[], None]) -> None:
        if self.combat.can_act(actor):
            action()
        self.combat.advance(turns=1, only=[actor])
        names = {entity: f"the {held.name}" for entity, held in esper.get_component(Stats)}
        events = self.combat.drain()
        for line in Narrator(you=self.player, name=names.get).lines(events):
            print(line)
        for event in events:
            if isinstance(event, Died) and event.target != self.player:
                esper.delete_entity(event.target, immediate=True)

    def carry(self, party: list[int] | None) -> str:
        """With no party named, the whole fight: its rules and its dice too."""
        return self.combat.save(party).decode()

    def put_down(self, carried: str, into: dict[int, int]) -> None:
        self.combat.load(carried, into=into)

    # ---- The game's own ----

    def begin(self) -> None:
        self.player = esper.create_entity(Stats("hero", 40, 40), Position(0, 2))
        self.arm(self.player, "1d8+2 slashing")
        self.populate()

    def populate(self) -> None:
        self.depth += 1
        chance = random.Random(self.depth)
        cells = [(x, y) for x in range(5, WIDTH - 1) for y in range(HEIGHT)]
        for x, y in chance.sample(cells, min(self.depth + 1, 20)):
            name, hp, damage = chance.choice(MONSTERS[: self.depth + 1])
            self.arm(esper.create_entity(Stats(name, hp, hp), Position(x, y)), damage)

    def descend(self) -> None:
        old, own, carried = self.player, stats(self.player), self.carry([self.player])
        esper.clear_database()
        own.hp = min(own.max_hp, own.hp + 10)
        self.player = esper.create_entity(own, Position(0, 2))
        self.put_down(carried, {old: self.player})
        self.populate()

    def step(self, entity: int, dx: int, dy: int) -> None:
        at = place(entity)
        x, y = at.x + dx, at.y + dy
        other = occupants().get((x, y))
        if other is None and 0 <= x < WIDTH and 0 <= y < HEIGHT:
            at.x, at.y = x, y
        elif other is not None and self.player in (entity, other):
            self.melee(entity, other)

    def chase(self, monster: int) -> None:
        dx, dy = place(self.player).x - place(monster).x, place(self.player).y - place(monster).y
        self.step(monster, *((dx // abs(dx), 0) if abs(dx) > abs(dy) else (0, dy // abs(dy))))

    def monsters(self) -> list[int]:
        return sorted(set(occupants().values()) - {self.player})

    def obey(self, key: str) -> None:
        at = place(self.player)
        if key in MOVES:
            self.step(self.player, *MOVES[key])
        elif key == "f" and self.monsters():
            self.throw_fire(min(self.monsters(), key=lambda one: abs(place(one).x - at.x) + abs(place(one).y - at.y)))

    def play(self, key: str) -> None:
        at = place(self.player)
        if key == ">" and (at.x, at.y) == STAIRS:
            self.descend()
        elif key in (*MOVES, "f", "."):
            self.take_turn(self.player, partial(self.obey, key))
            for monster in self.monsters():
                if esper.entity_exists(monster) and stats(self.player).hp:
                    self.take_turn(monster, partial(self.chase, monster))

    def draw(self) -> None:
        glyphs = {cell: "@" if one == self.player else stats(one).name[0] for cell, one in occupants().items()}
        for y in range(HEIGHT):
            print("".join(glyphs.get((x, y), ">" if (x, y) == STAIRS else ".") for x in range(WIDTH)))
        print(f"Depth {self.depth}, {stats(self.player).hp} hp", *self.combat.statuses(self.player), sep=", ")

    def save(self, path: Path) -> None:
        entities = [(one, asdict(stats(one)), asdict(place(one))) for one in sorted(occupants().values())]
        draft = path.with_name(path.name + ".new")
        draft.write_text(
            json.dumps({"depth": self.depth, "player": self.player, "entities": entities, "fight": self.carry(None)})
        )
        draft.replace(path)

    def load(self, path: Path) -> None:
        saved = json.loads(path.read_text())
        ids = {old: esper.create_entity(Stats(**own), Position(**at)) for old, own, at in saved["entities"]}
        self.put_down(saved["fight"], ids)
        self.depth, self.player = saved["depth"], ids[saved["player"]]


def main(file: str = "roguelike.json", seed: str | None = None) -> None:
    game, path = Game(seed), Path(file)
    try:
        game.load(path) if path.exists() else game.begin()
    except (ScatheError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"{path} is not a saved game: {error}")
    print("wasd move and attack, f fire, > stairs, . wait, q save and quit; then Enter")
    game.draw()
    for line in sys.stdin:
        keys, quitting, _ = line.lower().partition("q")
        for key in keys:
            game.play(key)
            if not stats(game.player).hp:
                print(f"You got as far as depth {game.depth}.")
                path.unlink(missing_ok=True)
                return
        game.draw()
        if quitting:
            break
    game.save(path)
    print(f"Saved in {path}.")


if __name__ == "__main__":
    main(*sys.argv[1:3])
