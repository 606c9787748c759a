"""The window: events in, a frame out."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import pygame
from pygame.event import Event

from scathe.components import ScatheError
from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.board import Board
from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.draw.cards import draw_cards
from scathe.game.arena.draw.dialogs import draw_dialog
from scathe.game.arena.draw.dock import draw_dock, draw_hint
from scathe.game.arena.draw.goals import draw_goals
from scathe.game.arena.draw.header import draw_header, draw_order
from scathe.game.arena.draw.inspector import Inspector, draw_yours
from scathe.game.arena.draw.layout import DESIGN, Layout
from scathe.game.arena.draw.log import draw_log
from scathe.game.arena.draw.odds import draw_odds
from scathe.game.arena.draw.summary import draw_summary
from scathe.game.arena.fight.sprite import shipped
from scathe.game.arena.gif import write_gif
from scathe.game.arena.input import files
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.input.keys import key_names
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import NIGHT
from scathe.game.arena.widgets import Callback, Prompt

FRAMES_A_SECOND = 60


class Window:
    """Only the display is started, so no sound device is needed."""

    def __init__(self, arena: Arena, size: tuple[int, int] | None = None) -> None:
        try:
            pygame.display.init()
            pygame.display.set_caption("Scathe")
            pygame.display.set_icon(sprites.figure(shipped("knight", "#b2c4de"), 64))
            pygame.display.set_mode(size or _comfortable(), pygame.RESIZABLE)
        except pygame.error as error:
            raise ScatheError(f"cannot open a window: {error}") from None
        pygame.key.set_repeat(380, 110)
        self.arena, self.canvas, self.controls = arena, Canvas(), Controls(arena, write_gif)
        self.board, self.inspector = Board(self.canvas, self.controls), Inspector(self.canvas, self.controls)
        self._held: Callback | None = None
        self._leaving: object = None
        # A key that ran a command also sends its text, which must not land in a prompt that it opened.
        self._used_text = ""
        self.draw()
        pygame.display.flip()

    def frame(self, seconds: float = 1 / FRAMES_A_SECOND) -> bool:
        """Take input, let time pass, and draw what has changed. Returns False if the window is idle."""
        live = self.arena.last_live
        # A frame asks the fight hundreds of things, each of which would switch to its world and back.
        with live.fight.world.visit() if live else nullcontext():
            return self._frame(seconds)

    def _frame(self, seconds: float) -> bool:
        arena, events = self.arena, pygame.event.get()
        for event in events:
            self._handle(event)
        arena.attempt(partial(arena.update, seconds))
        arena.attempt(self._forecast)
        covered = arena.dialog or arena.win_rates or (arena.last_live and arena.last_live.fault)
        if events or self._stale or self._drawn != self._state() or (covered and self.board.outdated):
            self.draw()
            pygame.display.flip()
        elif self.board.outdated:
            self.board.animate()
            pygame.display.update(self.board.area)
        return bool(events) or arena.animator.moving or arena.forecaster.busy

    def _forecast(self) -> None:
        self._stale |= self.arena.forecaster.work()

    def _state(self) -> object:
        """Everything that can change a panel without any input."""
        arena, animator, rates = self.arena, self.arena.animator, self.arena.win_rates
        cards = rates and (rates.done, rates.running), arena.last_live and arena.last_live.fault, id(arena.dialog)
        size = self.canvas.surface.get_size()
        return size, arena.version, id(animator.looks), animator.settled, arena.notice, cards

    def draw(self) -> None:
        surface, canvas, arena, controls = pygame.display.get_surface(), self.canvas, self.arena, self.controls
        assert surface is not None
        goals = bool(not arena.replay and arena.source.goals)
        self.layout = layout = Layout(surface.get_size(), goals=goals, components=arena.shows_components)
        self._stale, drawn = False, self._state()
        canvas.begin(surface, layout.scale)
        for margin in layout.around_board:
            surface.fill(NIGHT, margin)
        arena.forecaster.begin_frame()
        preview = None if arena.dialog else Preview.of(arena)
        # First, because forecasts are worked out in the order that they are asked for.
        draw_odds(canvas, layout.odds, controls, preview)
        self.board.draw(layout.board, preview)
        draw_header(canvas, layout.header, controls)
        draw_order(canvas, layout.order, arena)
        if layout.goals:
            draw_goals(canvas, layout.goals, arena)
        draw_yours(canvas, layout.yours, controls)
        draw_dock(canvas, layout.actions, controls)
        if arena.summary and not (arena.tracked or arena.selected or arena.editing):
            draw_summary(canvas, layout.inspector, arena, arena.summary)
        else:
            self.inspector.draw(layout.inspector, preview)
        draw_log(canvas, layout.log, arena)
        draw_cards(canvas, layout.board, arena)
        draw_hint(canvas, layout.hint, layout.odds, controls, preview)
        if arena.dialog:
            draw_dialog(canvas, layout, arena)
        canvas.bind(self._quit, "ctrl+q")
        canvas.moved, self._drawn = False, drawn

    def _handle(self, event: Event) -> None:
        arena = self.arena
        if event.type == pygame.QUIT:
            self._quit()
        elif event.type == pygame.KEYDOWN:
            self.canvas.hovering = False
            callback = self._key_callback(event)
            self._used_text = event.unicode if callback else ""
            self._do(callback)
        elif event.type == pygame.TEXTINPUT:
            if isinstance(arena.dialog, Prompt) and event.text != self._used_text:
                arena.dialog.type(event.text)
            self._used_text = ""
        elif event.type == pygame.MOUSEMOTION:
            self._move(event.pos, self._held if event.buttons[0] else None)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            self._point(event.pos)
            left = event.button == pygame.BUTTON_LEFT
            spot = self._spot(lambda spot: spot.click if left else spot.other_click)
            self._held = spot.click if spot and spot.held and left else None
            self._do(spot and (spot.click if left else spot.other_click))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._held = None
        elif event.type == pygame.MOUSEWHEEL and (spot := self._spot(lambda spot: spot.wheel)) and spot.wheel:
            self._do(partial(spot.wheel, -event.y))
        elif event.type == pygame.DROPFILE:
            arena.show(None)
            self._do(partial(files.open_file, arena, event.file))

    def _quit(self) -> None:
        """A second request to quit answers the question that the first one opened."""
        if self._leaving is not None and self._leaving is self.arena.dialog:
            self.arena.running = False
        else:
            files.leave(self.arena)
            self._leaving, self._stale = self.arena.dialog, True

    def _do(self, callback: Callback | None) -> None:
        if callback:
            self.arena.clear_notice()
            self.arena.attempt(callback)
            self._stale = True

    def _bound(self) -> Canvas:
        """Controls are bound as they are drawn, so a second event in one frame needs them drawn again."""
        if self._stale:
            self.draw()
        return self.canvas

    def _key_callback(self, event: Event) -> Callback | None:
        keys = self._bound().keys
        return next((keys[name] for name in key_names(event) if name in keys), None)

    def _spot(self, answers: Callable[[Hotspot], object]) -> Hotspot | None:
        canvas = self._bound()
        return next(
            (spot for spot in reversed(canvas.spots) if spot.rect.collidepoint(canvas.mouse) and answers(spot)), None
        )

    def _move(self, to: tuple[int, int], held: Callback | None) -> None:
        """A quick drag over the map comes as one long move, and must skip no cell."""
        start = pygame.Vector2(self.canvas.mouse)
        steps = 1 + int(2 * start.distance_to(to) / self.board.size) if held and self.board.cell_at(to) else 1
        for step in range(1, steps + 1):
            x, y = start.lerp(to, step / steps)
            self._point((round(x), round(y)))
            self._do(held)

    def _point(self, at: tuple[int, int]) -> None:
        canvas, arena = self.canvas, self.arena
        before = self.board.cell_at(canvas.mouse)
        canvas.mouse, canvas.moved, canvas.hovering = at, True, True
        top = next((spot for spot in reversed(canvas.spots) if canvas.over(spot.rect)), None)
        cell = self.board.cell_at(at) if top and top.rect == self.board.area else None
        if not arena.dialog and cell != arena.cursor and (cell or before):
            arena.point(cell)


def _comfortable() -> tuple[int, int]:
    """Most of the desktop, in the proportions that the layout was made for."""
    width, height = pygame.display.get_desktop_sizes()[0]
    scale = max(1.0, min(0.85 * width / DESIGN[0], 0.85 * height / DESIGN[1], 2.5))
    return round(DESIGN[0] * scale), round(DESIGN[1] * scale)
