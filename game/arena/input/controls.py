"""What pointing, clicking and the arrow keys mean, in play and in the editor."""

from functools import partial

from scathe.components import ScatheError
from scathe.game.arena.fight import components
from scathe.game.arena.fight.facts import out_of
from scathe.game.arena.fight.win_rates import WinRates
from scathe.game.arena.input import files
from scathe.game.arena.input.actions import Actions
from scathe.game.arena.input.editor import Editor
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.widgets import Item, Menu, Row, Sheet
from scathe.game.encounter import Cell, Control, Look, distance
from scathe.systems.log.wording import capital

MOST_ZOOM = 4
STEPS = {
    "left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1),
    "home": (-1, -1), "page up": (1, -1), "end": (-1, 1), "page down": (1, 1),
}  # fmt: skip


class Controls:
    """`write_gif` is passed in because it draws, and input does not import drawing."""

    def __init__(self, arena: Arena, write_gif: files.GifWriter) -> None:
        self.arena, self.write_gif, arena.on_present = arena, write_gif, self._start_afresh
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.actions, self.editor = Actions(self.arena), Editor(self.arena)

    def click(self, cell: Cell) -> None:
        arena = self.arena
        look = arena.look_at(cell)
        arena.follow(look.id) if look and arena.tracked == look.id else arena.point(cell)
        if arena.editing:
            self.editor.use(cell)
        elif arena.hero is None:
            arena.selected = look.id if look else 0
        elif not self.actions.act(cell):
            self.fighter_menu()

    def enter(self) -> None:
        self.next_target(1) if self.arena.cursor is None else self.click(self.arena.cursor)

    def arrow(self, dx: int, dy: int) -> None:
        self.nudge(dx, dy) if self.arena.editing or self.arena.hero is None else self.actions.walk(dx, dy)

    def nudge(self, dx: int, dy: int) -> None:
        """Move the cursor."""
        arena = self.arena
        x, y = arena.cursor or (arena.inspected.at if arena.inspected else (0, 0))
        if (x + dx, y + dy) in arena.animator.grid:
            arena.point((x + dx, y + dy))

    def next_target(self, by: int) -> None:
        """Enemies from the nearest, after friends if an aid is readied. An object is a stop only if it is a goal."""
        arena, hero = self.arena, None if self.arena.editing else self.arena.hero
        helps = hero is not None and not arena.fight.harms(self.actions.readied(hero), hero.id)
        states = ("standing", "dying", *["dead"] * (helps or arena.editing), *["object"] * arena.editing)
        to_destroy = {id for goal, id in arena.source.goals if goal.defeat}
        looks = [
            look
            for look in arena.animator.looks.values()
            if look.state in states or (look.state == "object" and look.id in to_destroy)
        ]
        if hero:
            looks = [look for look in looks if helps or look.side != hero.side]
            looks.sort(key=lambda look: (look.side != hero.side, distance(look.at, hero.at)))
        pointed = arena.pointed
        if looks:
            at = next((at + by for at, look in enumerate(looks) if look is pointed), min(0, by))
            arena.follow(looks[at % len(looks)].id)

    def zoom(self, by: int) -> None:
        self.arena.zoom = max(0, min(MOST_ZOOM, self.arena.zoom + by))

    def cycle_zoom(self) -> None:
        self.arena.zoom = (self.arena.zoom + 2) // 2 * 2 % (MOST_ZOOM + 2)

    def cancel(self) -> None:
        """Back out of one thing."""
        arena = self.arena
        if arena.win_rates:
            arena.end_win_rates()
        elif arena.replay and arena.last_live:
            arena.present(arena.last_live)
            arena.paused = not arena.your_go and not arena.over
        elif arena.editing:
            self.edit()
        else:
            self.actions.put_away()
            arena.point(None)
            arena.selected = 0

    def edit(self) -> None:
        self.arena.editing, self.arena.selected = not self.arena.editing, 0
        self.editor.take(self.editor.tool)

    def simulate(self) -> None:
        arena = self.arena
        if not arena.win_rates or arena.win_rates.version != arena.version:
            arena.end_win_rates()
            arena.win_rates = WinRates(arena.live.present_scene(), arena.fight.seed, arena.version, arena.fight.setup)

    def fighter_menu(self) -> None:
        """Everything that can be done to, or with, whoever is pointed at."""
        arena = self.arena
        if (look := arena.pointed if arena.cursor else arena.inspected) is None:
            if not (ways := self.actions.ways_to_kindle(arena.cursor) if arena.cursor else []):
                raise ScatheError("no one is there")
            arena.show(Menu("Oil", ways, about="The whole slick catches."))
            return
        log = arena.log
        items = [Item("Inspect in full", partial(self.inspect, look))]
        items.append(Item("Show only its log", partial(log.filter, look.id, log.moves)))
        if not arena.replay:
            fighter = arena.fight.fighter(look.id)
            edits = Menu(capital(look.name), self.editor.changes(fighter))
            helps, harms = self.actions.options(fighter)
            items.append(Item("Change...", partial(arena.show, edits)))
            if look.side:
                control = "Leave to the AI" if fighter.player and not arena.auto else "Take control"
                items.append(Item(control, self.swap_control))
            # The menu never opens on an attack on a friend.
            items = (
                [*helps, *items, *harms] if arena.hero and arena.hero.side == look.side else [*harms, *helps, *items]
            )
        first = next(at for at, item in enumerate(items) if not item.why_not)
        arena.show(Menu(capital(look.name), items, index=first))

    def swap_control(self) -> None:
        """Take the inspected fighter over, or leave it to the AI."""
        arena = self.arena
        if look := arena.inspected:
            was = arena.fight.fighter(look.id).player
            if not (was and arena.auto):
                arena.do(Control(look.id, not was))
            arena.auto = False

    def inspect(self, look: Look) -> None:
        arena = self.arena
        if arena.shows_components:
            rows = components.program(components.calls(arena.fight, look.id))
        else:
            health = f"{out_of(look.hp, look.max_hp, look.absorbs)}, armour {out_of(look.armour, look.max_armour)}"
            rows = [Row(("Health", health)), *arena.source.facts(look)]
        arena.show(Sheet(capital(look.name), rows))
