"""The map and everyone on it."""

from functools import partial

import pygame
from pygame import Rect, Surface, Vector2

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas, Hotspot, Point
from scathe.game.arena.draw.forecasts import MapForecasts
from scathe.game.arena.draw.goals import mark_of
from scathe.game.arena.draw.ground import paint_ground, scatter
from scathe.game.arena.draw.tokens import Gauges, body
from scathe.game.arena.draw.visuals import draw_visuals
from scathe.game.arena.input.controls import STEPS, Controls
from scathe.game.arena.state.animator import Position
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, FAINT, GOLD, GOOD, INK, NIGHT, RAISED, Colour, mix
from scathe.game.arena.widgets import Sprite
from scathe.game.encounter import TERRAIN, Cell, Look, Move, Strike

_LARGEST_CELL = 72
_FLASH_SECONDS, _FLICKERS_A_SECOND = 0.12, 6
_LAYERS = {"destroyed": 0, "dead": 0, "dying": 1, "object": 2, "standing": 2}


class Board:
    def __init__(self, canvas: Canvas, controls: Controls) -> None:
        self.canvas, self.controls, self.arena, self.gauges = canvas, controls, controls.arena, Gauges(canvas)
        self.area, self.origin, self.size = Rect(0, 0, 1, 1), (0, 0), 1
        self._painted: object = None
        self._forecasts: MapForecasts | None = None
        self._was_moving = False
        self._flicker_drawn: int | None = None
        self._followed: Cell | None = None

    def cell_at(self, point: Point) -> Cell | None:
        cell = (point[0] - self.origin[0]) // self.size, (point[1] - self.origin[1]) // self.size
        return cell if self.area.collidepoint(point) and cell in self.arena.animator.grid else None

    def rect(self, place: Position) -> Rect:
        size = self.size
        return Rect(self.origin[0] + round(place[0] * size), self.origin[1] + round(place[1] * size), size, size)

    def draw(self, area: Rect, preview: Preview | None = None) -> None:
        self._frame(area)
        aimed = self.controls.actions.aimed_strike
        self._forecasts = MapForecasts(self.canvas, self.rect, preview, aimed(preview)) if preview else None
        self._bind()
        self.animate()

    @property
    def _flicker(self) -> int:
        return int(self.arena.clock * _FLICKERS_A_SECOND)

    @property
    def outdated(self) -> bool:
        """Whether time alone has changed the map since it was drawn."""
        return self._was_moving or self.arena.animator.moving or self._flicker_drawn not in (None, self._flicker)

    def animate(self) -> None:
        """Draw the map again, in the same place."""
        self._was_moving, self._flicker_drawn = self.arena.animator.moving, None
        canvas, animator = self.canvas, self.arena.animator
        canvas.surface.set_clip(self.area)
        self._ground()
        self._spotlight()
        goals = self.arena.source.goals
        for cell in (goal.reach for goal, _ in goals if goal.reach):
            self._flag(self.rect(cell))
        if self._forecasts:
            self._forecasts.draw_under()
        self._path()
        looks = [look for look in animator.looks.values() if look.state != "removed"]
        pictures = {look.id: self.arena.source.sprite(look) for look in looks}
        # Large figures go first, so that they hide no one.
        looks.sort(key=lambda look: (_LAYERS[look.state], -pictures[look.id].scale, look.at[1]))
        placed = [(look, self.rect(animator.place(look.id))) for look in looks]
        for look, rect in placed:
            self._fighter(look, pictures[look.id], rect)
        marks = {id: mark_of(goal) for goal, id in goals}
        for look, rect in placed:
            if _LAYERS[look.state]:
                gauges = self.gauges.of(look, animator.side(look.side), self.size, marks.get(look.id, ""))
                canvas.surface.blit(gauges, rect)
        self._pointers(placed)
        if self._forecasts:
            self._forecasts.draw_over()
        draw_visuals(canvas, animator, lambda place: Vector2(self.rect(place).center), self.size)
        canvas.surface.set_clip(None)

    def _frame(self, area: Rect) -> None:
        """Fit the map to the area. Zoomed in, keep the cursor or the player in view."""
        arena, grid = self.arena, self.arena.animator.grid
        fit = max(1, min(area.width // grid.width, area.height // grid.height, self.canvas.px(_LARGEST_CELL)))
        size = max(fit, min(round(fit * 1.7**arena.zoom), self.canvas.px(_LARGEST_CELL * 1.5)))
        focus = arena.cursor or (arena.inspected.at if arena.inspected else (0, 0))
        by_mouse = self.canvas.hovering and self.cell_at(self.canvas.mouse) == focus
        # A view that the mouse chose holds until the keys or the fight move the focus.
        follows = not by_mouse and focus != self._followed
        self._followed = self._followed if by_mouse else focus
        margin, origin = 2 * size, []
        for axis, cells in enumerate((grid.width, grid.height)):
            start, room = area.topleft[axis], area.size[axis]
            # The cell in focus stays where it is on screen as the size changes.
            at = self.origin[axis] + round((focus[axis] + 0.5) * (self.size - size))
            if follows:
                at = max(start + margin - focus[axis] * size, min(at, start + room - margin - (focus[axis] + 1) * size))
            spare = room - cells * size
            origin.append(start + spare // 2 if spare >= 0 else max(start + spare, min(start, at)))
        self.area, self.origin, self.size = area, (origin[0], origin[1]), size

    def _bind(self) -> None:
        canvas, controls, arena = self.canvas, self.controls, self.arena

        def click() -> None:
            if cell := self.cell_at(canvas.mouse):
                controls.click(cell)

        def other_click() -> None:
            if cell := self.cell_at(canvas.mouse):
                arena.point(cell)
                controls.fighter_menu()

        paints = arena.editing and controls.editor.tool in TERRAIN
        canvas.spots.append(Hotspot(self.area, click, other_click, lambda by: controls.zoom(-by), held=paints))
        for key, step in STEPS.items():
            canvas.bind(partial(controls.arrow, *step), key)
            canvas.bind(partial(controls.nudge, *step), f"shift+{key}")
        canvas.bind(controls.enter, "enter")
        canvas.bind(partial(controls.next_target, 1), "tab")
        canvas.bind(partial(controls.next_target, -1), "shift+tab")
        canvas.bind(controls.fighter_menu, "k")
        canvas.bind(controls.cycle_zoom, "z")
        canvas.bind(controls.cancel, "esc")

    def _ground(self) -> None:
        grid, area, surface = self.arena.animator.grid, self.area, self.canvas.surface
        key = grid.rows, self.origin, self.size, tuple(area)
        if key != self._painted:
            self._painted, self._picture = key, Surface(area.size, 0, surface)
            self._picture.fill(NIGHT)
            paint_ground(self._picture, grid, (self.origin[0] - area.x, self.origin[1] - area.y), self.size)
            self._alight = [cell for cell, tile in grid.tiles.items() if tile.fire]
        surface.blit(self._picture, area)
        for cell in self._alight:
            self._flames(self.rect(cell).inflate(-self.size // 6, -self.size // 6), scatter(cell))

    def _flames(self, rect: Rect, phase: int) -> None:
        frames, self._flicker_drawn = sprites.flames(rect.width), self._flicker
        self.canvas.surface.blit(frames[(self._flicker + phase) % len(frames)], rect)

    def _flag(self, rect: Rect) -> None:
        pygame.draw.rect(self.canvas.surface, GOLD, rect, 1)
        if flag := sprites.mark("reach", max(7, self.size * 3 // 5)):
            self.canvas.surface.blit(flag, flag.get_rect(center=rect.center))

    def _fighter(self, look: Look, sprite: Sprite, rect: Rect) -> None:
        animator, size = self.arena.animator, self.size
        flash = 0 <= animator.now - animator.struck.get(look.id, -1) < _FLASH_SECONDS
        side, left = animator.side(look.side), animator.faces_left(look)
        image = body(sprite, look.state, look.chill, side, size, left, flash)
        self.canvas.surface.blit(image, image.get_rect(midbottom=rect.midbottom))
        if "burning" in look.statuses:
            small = max(1, round(size * 0.36))
            for phase, across in enumerate((0.08, 0.54)):
                self._flames(Rect(rect.x + size * across, rect.y + size * 0.46, small, small), phase)

    def _spotlight(self) -> None:
        """Light the cell of the player's fighter or, while paused, of whoever goes next."""
        arena = self.arena
        lit = arena.source.current if arena.paused else arena.hero.id if arena.hero else 0
        if lit in arena.animator.looks:
            self.canvas.box(self.rect(arena.animator.place(lit)), mix(RAISED, GOLD, 0.22), mix(RAISED, GOLD, 0.7))

    def _path(self) -> None:
        """The way that a click would walk, or the line of a shot."""
        arena, surface = self.arena, self.canvas.surface
        if arena.editing or arena.cursor is None or not arena.your_go or (hero := arena.hero) is None:
            return
        click = self.controls.actions.click(arena.cursor)
        for step, cell in enumerate(click.path):
            now = step < arena.fight.move_range(hero)
            radius = max(2, self.size // 10)
            pygame.draw.circle(surface, GOLD if now else FAINT, self.rect(cell).center, radius, 0 if now else 1)
        if click.command and not click.path:
            start, end = Vector2(self.rect(hero.at).center), Vector2(self.rect(arena.cursor).center)
            dots = round(4 * start.distance_to(end) / self.size)
            for dot in range(2, dots - 1):
                pygame.draw.circle(surface, INK, start.lerp(end, dot / dots), max(1, self.size // 30))

    def _pointers(self, placed: list[tuple[Look, Rect]]) -> None:
        arena, size = self.arena, self.size
        for look, rect in placed:
            if look.player and look.state == "standing" and not arena.auto:
                above = size * max(0, arena.source.sprite(look).scale - 1) + size // 14
                x, y, half = rect.centerx, rect.y - above, max(4, size // 8)
                corners = [(x - half, y - half * 1.3), (x + half, y - half * 1.3), (x, y)]
                pygame.draw.polygon(self.canvas.surface, GOLD, corners)
                pygame.draw.polygon(self.canvas.surface, NIGHT, corners, 1)
            if look.id == arena.selected:
                pygame.draw.rect(self.canvas.surface, FAINT, rect, 1)
        if arena.cursor is not None:
            colour = INK
            if arena.your_go and not arena.editing and (command := self.controls.actions.click(arena.cursor).command):
                colour = BAD if isinstance(command, Strike) else GOLD if isinstance(command, Move) else GOOD
            self._corners(self.rect(arena.cursor), colour)

    def _corners(self, rect: Rect, colour: Colour) -> None:
        arm, thick = max(3, self.size // 5), max(1, self.size // 20)
        rect = rect.inflate(2 * thick, 2 * thick)
        for wide, tall in ((arm, thick), (thick, arm)):
            for x in (rect.x, rect.right - wide):
                for y in (rect.y, rect.bottom - tall):
                    self.canvas.surface.fill(colour, (x, y, wide, tall))
