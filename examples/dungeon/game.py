"""Turns, the pack, experience, stairs and the save file."""

import json
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import esper

from dungeon.fighting import CREATURES, GEAR, SUPPLIES, Fighting
from dungeon.floor import MOVES, Floor, beside
from dungeon.parts import Cell, Kind, Loot, Position, Stats, cell, fighters, kind, stats, steps

PACK_KEYS = "123456789"
TRAINING = {"1": {"max_hp": 10, "hp": 10}, "2": {"strength": 1}, "3": {"magic": 1, "max_mana": 3, "mana": 3}}
COMPONENTS: dict[str, type[Any]] = {one.__name__: one for one in (Stats, Position, Kind, Loot)}
SAVED_FIELDS = "seed", "depth", "turn", "xp", "points"


class Game:
    def __init__(self, seed: str) -> None:
        self.seed, self.depth, self.turn = seed, 0, 0
        # Experience towards the next level, and the levels gained that have yet to be spent on training.
        self.xp = self.points = 0
        self.fighting = Fighting(seed)
        self.explored: set[Cell] = set()
        self.chosen: int | None = None
        self.log: list[str] = []

    def begin(self) -> None:
        self.player = self.fighting.spawn(CREATURES["hero"], Position(0, 0))
        for what in (GEAR["knife"], SUPPLIES["healing potion"]):
            self.fighting.spawn(what, Position(0, 0))
            self.pick_up()
        self.fighting.toggle(self.player, self.pack()["1"])
        self.fighting.end_turn(self.player, self.player)
        self.log.clear()
        self.descend()

    # ---- What there is ----

    def pack(self) -> dict[str, int]:
        return dict(sorted((loot.key, thing) for thing, loot in esper.get_component(Loot) if loot.key))

    def foes(self) -> list[int]:
        """The monsters in sight, nearest first."""
        found = [one for at, one in fighters().items() if at in self.visible and one != self.player]
        return sorted(found, key=lambda one: steps(cell(one), cell(self.player)))

    def target(self) -> int | None:
        foes = self.foes()
        return self.chosen if self.chosen in foes else next(iter(foes), None)

    def xp_needed(self) -> int:
        return 100 * stats(self.player).level

    def look_around(self) -> None:
        self.visible = self.floor.seen_from(cell(self.player))
        self.explored |= self.visible

    # ---- Commands. One that takes a turn returns why it cannot be done, or empty text. ----

    def play(self, command: str) -> None:
        match tuple(command):
            case ("t",):
                foes, target = self.foes(), self.target()
                self.chosen = None if target is None else foes[(foes.index(target) + 1) % len(foes)]
            case ("+", key) if self.points and key in TRAINING:
                self.points -= 1
                for field, more in TRAINING[key].items():
                    vars(stats(self.player))[field] += more
            case (">",) if cell(self.player) == self.floor.stairs:
                self.descend()
            case _:
                if refusal := self.act(command):
                    self.log.append(f"You cannot: {refusal}.")
                else:
                    self.finish_round()

    def act(self, command: str) -> str:
        pack, spells = self.pack(), dict(zip(PACK_KEYS, self.fighting.sheet(self.player).spells, strict=False))
        match tuple(command):
            case (key,) if key in MOVES:
                return self.bump(dict(zip(MOVES, beside(cell(self.player)), strict=True))[key])
            case (key,) if key in pack:
                return self.use(pack[key])
            case ("x", key) if key in pack:
                return self.drop(pack[key])
            case ("z", key) if key in spells:
                return self.fighting.use(self.player, spells[key], self.target())
            case ("g",):
                return self.pick_up()
        return "" if command == "." else f"{command} does nothing here"

    def bump(self, to: Cell) -> str:
        if (foe := fighters().get(to)) is not None:
            return self.fighting.attack(self.player, foe)
        if to not in self.floor.open:
            return "a wall is in the way"
        esper.add_component(self.player, Position(*to))
        self.look_around()
        return ""

    def pick_up(self) -> str:
        here = [thing for thing, _ in esper.get_components(Loot, Position) if cell(thing) == cell(self.player)]
        free = [key for key in PACK_KEYS if key not in self.pack()]
        if not here or not free:
            return "your pack is full" if here else "there is nothing here"
        esper.remove_component(min(here), Position)
        esper.add_component(min(here), Loot(free[0]))
        self.log.append(f"You pick up the {kind(min(here)).name}.")
        return ""

    def use(self, thing: int) -> str:
        if kind(thing).name in GEAR:
            return self.fighting.toggle(self.player, thing)
        refusal = self.fighting.use(self.player, kind(thing).name, self.target())
        if not refusal:
            esper.delete_entity(thing, immediate=True)
        return refusal

    def drop(self, thing: int) -> str:
        if thing in self.fighting.sheet(self.player).equipped:
            self.fighting.toggle(self.player, thing)
        esper.add_component(thing, Position(*cell(self.player)))
        esper.add_component(thing, Loot())
        self.log.append(f"You drop the {kind(thing).name}.")
        return ""

    def descend(self) -> None:
        for entity, _ in list(esper.get_component(Position)):
            if entity != self.player:
                esper.delete_entity(entity, immediate=True)
        self.depth += 1
        dice = self.dig()
        esper.add_component(self.player, Position(*self.floor.start))
        for room in self.floor.rooms[1:]:
            tables = [CREATURES] * dice.randint(0, 1 + min(3, self.depth // 3)) + [SUPPLIES, GEAR][: dice.randint(0, 2)]
            for table, at in zip(tables, dice.sample(room, len(tables)), strict=True):
                found_here = [what for what in table.values() if what.depth and what.depth <= self.depth]
                self.fighting.spawn(dice.choice(found_here), Position(*at))
        self.explored = set()
        self.look_around()
        self.log.append(f"You reach depth {self.depth}.")

    def dig(self) -> Random:
        """Returns the floor's dice, to fill it with."""
        dice = Random(f"{self.seed} floor {self.depth}")
        self.floor = Floor(dice)
        return dice

    # ---- The rest of the round ----

    def finish_round(self) -> None:
        self.turn += 1
        dice = Random(f"{self.seed} turn {self.turn}")
        self.end_turn(self.player)
        for at, monster in fighters().items():
            if monster != self.player and esper.entity_exists(monster) and stats(self.player).hp:
                if at in self.visible:
                    self.move_monster(monster, dice)
                self.end_turn(monster)

    def move_monster(self, monster: int, dice: Random) -> None:
        free = [at for at in beside(cell(monster)) if at in self.floor.open and at not in fighters()]
        if "dazed" in self.fighting.sheet(monster).statuses:
            to = dice.choice([*free, cell(monster)])
        elif action := self.fighting.best_action(monster, self.player):
            self.fighting.use(monster, action, self.player)
            return
        else:
            to = min([cell(monster), *free], key=self.floor.steps_to(cell(self.player)).__getitem__)
        esper.add_component(monster, Position(*to))

    def end_turn(self, actor: int) -> None:
        lines, dead = self.fighting.end_turn(actor, self.player)
        self.log += lines
        for monster in dead:
            if monster != self.player:
                self.gain_xp(kind(monster).xp)
                esper.create_entity(Kind(f"dead {kind(monster).name}", "%"), Position(*cell(monster)))
                esper.delete_entity(monster, immediate=True)

    def gain_xp(self, xp: int) -> None:
        self.xp += xp
        while self.xp >= self.xp_needed():
            self.xp -= self.xp_needed()
            self.points += 1
            stats(self.player).level += 1
            self.log.append(f"You are now level {stats(self.player).level}.")

    # ---- The save file ----

    def save(self, path: Path) -> None:
        entities = {entity: _own_components(entity) for entity in sorted(dict(esper.get_component(Kind)))}
        saved = {field: getattr(self, field) for field in SAVED_FIELDS}
        saved |= {"player": self.player, "chosen": self.chosen, "explored": sorted(self.explored)}
        draft = path.with_name(path.name + ".new")
        draft.write_text(json.dumps(saved | {"entities": entities, "fight": self.fighting.save()}), encoding="utf-8")
        draft.replace(path)

    def load(self, path: Path) -> None:
        saved = json.loads(path.read_bytes())
        vars(self).update({field: saved[field] for field in SAVED_FIELDS})
        ids = {
            int(old): esper.create_entity(*(COMPONENTS[name](**fields) for name, fields in own.items()))
            for old, own in saved["entities"].items()
        }
        self.fighting.load(saved["fight"], ids)
        self.player, self.chosen = ids[saved["player"]], ids.get(saved["chosen"])
        self.explored = {(x, y) for x, y in saved["explored"]}
        self.dig()
        self.look_around()


def _own_components(entity: int) -> dict[str, Any]:
    held = {name: esper.try_component(entity, component) for name, component in COMPONENTS.items()}
    return {name: asdict(component) for name, component in held.items() if component}
