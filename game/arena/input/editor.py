"""The editing tools, and the menu that changes one fighter."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from scathe.components import ScatheError
from scathe.game.arena.input.fields import choose_field
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.widgets import Item, Menu, Prompt
from scathe.game.encounter import (
    TERRAIN,
    Cell,
    Clone,
    Edit,
    Fighter,
    Paint,
    Place,
    Refit,
    Remove,
    SetHitPoints,
    SetSide,
    SetStatus,
    Spawn,
)
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.scenes import overrides
from scathe.systems.log.wording import capital, figure

CHANGE, SPAWN, CLONE, MOVE, REMOVE = "change", "spawn", "clone", "move", "remove"


class Editor:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.tool = CHANGE
        """One of the five above, or a terrain."""
        self.kind, self._side = "goblin", ""
        self._held = 0

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(one.side for one in self.arena.fight.fighters if one.side))

    @property
    def side(self) -> str:
        """The side that new fighters join: the last on the map, until another is chosen."""
        return self._side or (self.sides or ["monsters"])[-1]

    @property
    def held(self) -> Fighter | None:
        """Who has been picked up to be moved."""
        return next((one for one in self.arena.fight.fighters if one.id == self._held), None)

    def take(self, tool: str) -> None:
        self.tool, self._held = tool, 0

    def hint(self) -> str:
        if self.tool in TERRAIN:
            return f"paint {self.tool}. Drag to paint more."
        if self.tool == SPAWN:
            return f"add {self.kind} to {self.side}."
        if self.tool == MOVE and (held := self.held):
            return f"put {self.arena.source.name(held.id)} down."
        return f"{self.tool} a fighter" + ("'s side, gear, statuses or numbers." if self.tool == CHANGE else ".")

    def use(self, cell: Cell) -> None:
        arena = self.arena
        if self.tool in TERRAIN:
            if arena.fight.grid.terrain(cell) != self.tool:
                arena.do(Paint(cell, self.tool))
        elif self.tool == SPAWN:
            arena.do(Spawn(self.kind, self.side, cell))
        elif self.tool == MOVE and (held := self.held):
            arena.do(Place(held.id, cell))
            self._held = 0
        elif (fighter := arena.fight.at(cell)) is None:
            raise ScatheError("no one is there")
        elif self.tool == CHANGE:
            arena.selected = fighter.id
            arena.show(Menu(capital(fighter.name), self.changes(fighter)))
        elif self.tool == MOVE:
            self._held = arena.selected = fighter.id
        else:
            arena.do(Clone(fighter.id) if self.tool == CLONE else Remove(fighter.id))

    def choose_kind(self) -> None:
        def choose(kind: str) -> None:
            self.kind = kind
            self.take(SPAWN)

        entries, sprites = self.arena.fight.bestiary.data.creatures, self.arena.source.sprites
        items = [
            Item(capital(kind), partial(choose, kind), about=entry.about, figure=sprites.of(kind, entry))
            for kind, entry in sorted(entries.items())
        ]
        self.arena.show(Menu("Spawn", items, columns=3))

    def choose_side(self) -> None:
        self._side_menu("New fighters join", self.side, partial(setattr, self, "_side"))

    def changes(self, fighter: Fighter) -> list[Item]:
        arena, id = self.arena, fighter.id
        look, creature, data = arena.fight.look(id), arena.fight.creature(id), arena.fight.bestiary.data
        sides = partial(self._side_menu, "Side", fighter.side, lambda side: arena.do(SetSide(id, side)))
        weapons = partial(self._gear_menu, id, "weapon", "weapon", sorted(data.weapons))
        suits = partial(self._gear_menu, id, "armour", "suit", [*arena.fight.rules.settings.armour.kinds, *data.suits])
        items = []
        if not creature.is_object:
            items.append(Item("Side...", sides, fighter.side))
            items.append(Item("Weapon...", weapons, next(iter(kit_of(creature).arms))))
            items.append(Item("Armour...", suits, f"{figure(look.armour)} of {figure(look.max_armour)}"))
        if creature.entry.hp:
            items.append(Item("Hit points...", partial(self._health_menu, id), f"{figure(look.hp)} of {look.max_hp}"))
        items.append(Item("Statuses...", partial(self._status_menu, id)))
        items.append(Item("Abilities...", partial(self._list_menu, id, "abilities", "Abilities")))
        items.append(Item("Immunities...", partial(self._list_menu, id, "immune", "Immune to")))
        items.append(Item("Any field...", partial(choose_field, arena, id)))
        return [*items, *self._edits([("Clone", Clone(id)), ("Remove", Remove(id))])]

    def _edits(self, edits: Iterable[tuple[str, Edit]]) -> list[Item]:
        return [Item(capital(label), partial(self.arena.do, edit)) for label, edit in edits]

    def _side_menu(self, title: str, now: str, choose: Callable[[str], object]) -> None:
        def named(text: str) -> None:
            if not text.strip():
                raise ScatheError("a side needs a name")
            choose(text.strip().lower())

        sides = self.sides
        items = [Item(capital(side), partial(choose, side), ticked=side == now) for side in sides]
        prompt = Prompt("Name the new side", f"side {len(sides) + 1}", named)
        self.arena.show(Menu(title, [*items, Item("A new side...", partial(self.arena.show, prompt))]))

    def _gear_menu(self, id: int, field: str, kind: Literal["weapon", "suit"], names: list[str]) -> None:
        items = self._edits((name, Refit(id, {field: name})) for name in ("none", *names))
        for item, name in zip(items[1:], names, strict=True):
            item.about = self.arena.fight.combat.describe(name, kind=kind)
        self.arena.show(Menu(capital(field), items, columns=3))

    def _status_menu(self, id: int) -> None:
        fight, items = self.arena.fight, []
        for name, status in sorted(fight.rules.statuses.items()):
            stacks, about = fight.combat.stacks(fight.entity(id), name), fight.combat.describe(name, kind="status")
            toggle, add = (partial(self.arena.do, SetStatus(id, name, on)) for on in (not stacks, True))
            items.append(Item(capital(name), toggle, about=about, ticked=bool(stacks)))
            if 0 < stacks < status.entry.stacks:
                items.append(Item(f"{capital(name)} +1", add, f"has {stacks}", about))
        self.arena.show(Menu("Give or take a status", items, columns=3))

    def _list_menu(self, id: int, field: str, title: str) -> None:
        """For a field of the creature that lists statuses."""
        fight, items = self.arena.fight, []
        held = [
            status.name
            for name in getattr(fight.creature(id).entry, field)
            if (status := fight.rules.find_status(name))
        ]
        for name in sorted(fight.rules.statuses):
            toggle = partial(self.arena.do, Refit(id, {field: sorted({*held} ^ {name})}))
            about = fight.combat.describe(name, kind="ability" if field == "abilities" else "status")
            items.append(Item(capital(name), toggle, about=about, ticked=name in held))
        self.arena.show(Menu(title, items, columns=3))

    def _health_menu(self, id: int) -> None:
        def typed(text: str) -> None:
            if isinstance(hp := overrides.typed("hp", text), str):
                raise ScatheError("hit points are a number, such as 25")
            self.arena.do(SetHitPoints(id, hp))

        look = self.arena.fight.look(id)
        most = look.max_hp
        amounts = {"Twice the most": 2 * most, "Full": most, "Half": math.ceil(most / 2), "One left": 1, "Dead": 0}
        items = [Item(label, partial(self.arena.do, SetHitPoints(id, hp)), figure(hp)) for label, hp in amounts.items()]
        prompt = Prompt("Hit points", figure(look.hp), typed, "More than its maximum raises the maximum.")
        self.arena.show(Menu("Hit points", [*items, Item("Type a number...", partial(self.arena.show, prompt))]))
