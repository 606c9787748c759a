"""What pointing, clicking and the arrow keys mean, in play and in the sandbox."""

from functools import partial

from scathe.components import ScatheError
from scathe.game.arena.arena import Arena
from scathe.game.arena.dialogs import Item, Menu, Row, Sheet
from scathe.game.arena.facts import facts, outline
from scathe.game.arena.player import plans
from scathe.game.arena.player.forecast import Forecaster
from scathe.game.arena.player.hand import Hand
from scathe.game.arena.player.sandbox import Sandbox
from scathe.game.arena.trial import Trial
from scathe.game.encounter import Cell, Look, distance
from scathe.systems.data.wording import capital

MOST_ZOOM = 4
STEPS = {
    "left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1),
    "home": (-1, -1), "page up": (1, -1), "end": (-1, 1), "page down": (1, 1),
}  # fmt: skip


class Controls:
    def __init__(self, arena: Arena) -> None:
        self.arena, self.hand, self.sandbox = arena, Hand(arena), Sandbox(arena)
        self.forecaster = Forecaster(self.hand)

    def click(self, cell: Cell) -> None:
        arena = self.arena
        look = arena.look_at(cell)
        arena.point(cell, look.id if look and arena.tracked == look.id else 0)
        if arena.editing:
            self.sandbox.use(cell)
        elif arena.hero is None:
            arena.selected = look.id if look else 0
        elif not self.hand.act(cell):
            self.fighter_menu()

    def enter(self) -> None:
        self.next_target(1) if self.arena.cursor is None else self.click(self.arena.cursor)

    def arrow(self, dx: int, dy: int) -> None:
        self.nudge(dx, dy) if self.arena.editing or self.arena.hero is None else self.hand.walk(dx, dy)

    def nudge(self, dx: int, dy: int) -> None:
        """Move the cursor."""
        arena = self.arena
        x, y = arena.cursor or (arena.inspected.at if arena.inspected else (0, 0))
        if (x + dx, y + dy) in arena.stage.grid:
            arena.point((x + dx, y + dy))

    def next_target(self, by: int) -> None:
        """Enemies from the nearest, then objects. Friends are stops only with an aid readied, and then come first."""
        arena, hero = self.arena, self.arena.hero
        helps = hero is not None and not plans.harms(arena.fight, hero, self.hand.readied(hero))
        states = ("standing", "dying", "object", *["dead"] * (helps or arena.editing))

        def rank(look: Look) -> tuple[object, ...]:
            if hero is None:
                return look.state == "object", look.id
            return look.state == "object", (look.side == hero.side) != helps, distance(look.at, hero.at), look.id

        looks = sorted((look for look in arena.stage.looks.values() if look.state in states), key=rank)
        if hero and not helps and not arena.editing:
            looks = [look for look in looks if look.side != hero.side]
        pointed = arena.pointed
        if looks:
            at = next((at + by for at, look in enumerate(looks) if look is pointed), min(0, by))
            look = looks[at % len(looks)]
            arena.point(look.at, look.id)

    def zoom(self, by: int) -> None:
        self.arena.zoom = max(0, min(MOST_ZOOM, self.arena.zoom + by))

    def cycle_zoom(self) -> None:
        self.arena.zoom = (self.arena.zoom + 2) // 2 * 2 % (MOST_ZOOM + 2)

    def cancel(self) -> None:
        """Back out of one thing."""
        arena = self.arena
        if arena.trial:
            arena.end_trial()
        elif arena.replay and arena.session:
            arena.present(arena.session)
            arena.paused = not arena.your_go and not arena.over
        elif arena.editing:
            self.edit()
        else:
            self.hand.put_away()
            arena.point(None)
            arena.selected = 0

    def edit(self) -> None:
        self.arena.editing = not self.arena.editing
        self.sandbox.take(self.sandbox.tool)

    def simulate(self) -> None:
        arena = self.arena
        if not arena.trial or arena.trial.version != arena.version:
            arena.end_trial()
            arena.trial = Trial(arena.live.set_up(), arena.fight.seed, arena.version)

    def fighter_menu(self) -> None:
        """Everything that can be done to, or with, whoever is pointed at."""
        arena = self.arena
        if (look := arena.pointed if arena.cursor else arena.inspected) is None:
            if not (ways := self.hand.ways_to_kindle(arena.cursor) if arena.cursor else []):
                raise ScatheError("no one is there")
            arena.show(Menu("Oil", ways, about="The whole slick catches."))
            return
        arena.selected, journal = look.id, arena.journal
        items = [
            Item("Inspect in full", partial(self.inspect, look)),
            Item("Show only its log", partial(journal.filter, look.id, journal.moves)),
        ]
        if not arena.replay:
            fighter = arena.fight.fighter(look.id)
            edits = Menu(capital(look.name), self.sandbox.changes(fighter))
            helps, harms = self.hand.options(fighter)
            items.append(Item("Change...", partial(arena.show, edits)))
            if look.side:
                control = "Leave to the AI" if fighter.player and not arena.auto else "Take control"
                items.append(Item(control, partial(self.hand.swap_control, look.id)))
            # A blow at a friend is never the item that Enter falls on.
            items = (
                [*helps, *items, *harms] if arena.hero and arena.hero.side == look.side else [*harms, *helps, *items]
            )
        first = next(at for at, item in enumerate(items) if not item.why_not)
        arena.show(Menu(capital(look.name), items, index=first))

    def inspect(self, look: Look) -> None:
        arena = self.arena
        health = Row(("Health", f"{look.hp}/{look.max_hp}, armour {look.armour}/{look.max_armour}"))
        rows = outline(look) if arena.replay else facts(arena.fight, look.id)
        arena.show(Sheet(capital(look.name), [health, *rows]))
