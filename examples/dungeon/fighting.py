"""All of the game's combat: no other module imports Scathe. The rules and the numbers are in dungeon.toml."""

from pathlib import Path

import esper

from dungeon.parts import Kind, Loot, Position, Sheet, Stats, caught, the
from scathe import Bestiary, Combat, Died, Item, Narrator, bind

BOOK = Bestiary.load(Path(__file__).with_name("dungeon.toml"), rules="roguelike")
CREATURES = {name: Kind(name, **BOOK[name].own) for name in BOOK.yours}
GEAR = {name: Kind(name, **BOOK.item(name).own) for name in BOOK.your_items}
SUPPLIES = {name: Kind(name, **BOOK.action(name).own) for name in BOOK.your_actions}


class Fighting:
    def __init__(self, seed: str) -> None:
        self.combat = Combat(BOOK, seed=seed, health=bind(Stats), attributes=Stats)

    def spawn(self, what: Kind, at: Position) -> int:
        if what.name in CREATURES:
            return self.combat.spawn(what.name, Stats(), what, at)
        return esper.create_entity(what, at, Loot(), *([BOOK.item(what.name)] if what.name in GEAR else []))

    def attack(self, actor: int, foe: int) -> str:
        return self.combat.attack(actor, foe).reason

    def toggle(self, actor: int, thing: int) -> str:
        item = esper.component_for_entity(thing, Item)
        return (self.combat.unequip if item.is_equipped else self.combat.equip)(actor, item).reason

    def use(self, actor: int, name: str, foe: int | None) -> str:
        action = known.entry if (known := self.combat.actions(actor).get(name)) else BOOK.action(name)
        targets = caught(actor, foe, int(action.range), action.area_size) if action.aims_at == "enemy" else [actor]
        return self.combat.use(actor, action, *targets).reason if targets else "no enemy is in range"

    def best_action(self, actor: int, foe: int) -> str | None:
        ready = [one.entry for one in self.combat.actions(actor, foe).values() if one.ready]
        usable = [action.name for action in ready if caught(actor, foe, int(action.range))]
        return max(usable, key=lambda name: self.combat.use_odds(actor, name, foe, turns=3).mean, default=None)

    def end_turn(self, actor: int, you: int) -> tuple[list[str], list[int]]:
        self.combat.advance(turns=1, only=[actor])
        events = self.combat.drain()
        return Narrator(you=you, name=the).lines(events), [one.target for one in events if isinstance(one, Died)]

    def tooltip(self, you: int, foe: int) -> str:
        yours, theirs = self.combat.attack_odds(you, foe), self.combat.attack_odds(foe, you)
        return f"your blow takes {yours.mean:.1f} and kills {yours.kill:.0%} of the time; its blow {theirs.mean:.1f}"

    def sheet(self, who: int) -> Sheet:
        spells = {name: one.reason for name, one in self.combat.actions(who).items() if one.entry.kind == "spell"}
        equipped = [thing for thing, item in esper.get_component(Item) if item.is_equipped]
        return Sheet(self.combat.attribute(who, "strength"), list(self.combat.statuses(who)), spells, equipped)

    def save(self) -> str:
        return self.combat.save().decode()

    def load(self, saved: str, ids: dict[int, int]) -> None:
        self.combat.load(saved, into=ids.get, keep_rules=True)
