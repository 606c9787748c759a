"""Text and controls on a surface, and the record of what can be clicked, scrolled and pressed."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface

from scathe.game.arena.draw.fonts import font_for
from scathe.game.arena.theme import BODY, FAINT, GOLD, INK, LIT, NIGHT, PANEL, RAISED, SMALL, SOFT, Colour, mix
from scathe.game.arena.widgets import Button, Callback
from scathe.systems.log.wording import printable

Point = tuple[int, int]
Align = Literal["left", "centre", "right"]
# No line on any screen holds more, so nothing longer is ever measured.
_MOST_LETTERS = 600
# Small text is set this many times larger and eased down, since SDL spaces letters by whole pixels.
_FINE = 3


class Hotspot(NamedTuple):
    """A rectangle that takes the mouse. If `held`, dragging with the button down repeats the click."""

    rect: Rect
    click: Callback | None = None
    other_click: Callback | None = None
    wheel: Callable[[int], object] | None = None
    held: bool = False


class Written(NamedTuple):
    """A line of text on screen. `cut` says that it did not fit."""

    rect: Rect
    text: str
    cut: bool


def _legible(text: str) -> str:
    return printable(text[:_MOST_LETTERS])


class Canvas:
    def __init__(self) -> None:
        pygame.font.init()
        self.rendered = lru_cache(maxsize=1500)(self._render)
        self._fitted = lru_cache(maxsize=1500)(self._fit)
        self._wrapped = lru_cache(maxsize=500)(self._wrap)
        self.mouse: Point = (-1, -1)
        self.moved = self.hovering = False
        self._shade = Surface((1, 1))
        self.begin(Surface((1, 1)), 1)

    def begin(self, surface: Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.written: list[Written] = []
        self.cover()

    def cover(self) -> None:
        """Unbind every control drawn so far, as when a dialog opens over them."""
        self.spots: list[Hotspot] = []
        self.keys: dict[str, Callback] = {}
        self.buttons: dict[str, Rect] = {}
        self.tip = ""

    def px(self, size: float) -> int:
        return round(size * self.scale) or 1

    def width(self, text: str, size: int = BODY) -> int:
        return self.rendered(text, self.px(size), INK).get_width()

    def line_height(self, size: int = BODY) -> int:
        return self.px(size * 1.32)

    def wrap(self, text: str, width: int, size: int = BODY) -> tuple[str, ...]:
        return self._wrapped(text, self.px(size), width)

    def text(
        self, text: str, at: Point, colour: Colour = INK, size: int = BODY, width: int = 4000, align: Align = "left"
    ) -> Rect:
        """One line, whose middle is at the height given. What is wider than `width` ends in dots."""
        fitted = self._fitted(text, self.px(size), width)
        image = self.rendered(fitted, self.px(size), colour)
        rect = image.get_rect(midleft=at)
        rect.x -= {"left": 0, "centre": rect.width // 2, "right": rect.width}[align]
        self.surface.blit(image, rect)
        self.written.append(Written(rect, fitted, fitted != text))
        return rect

    def paragraph(self, text: str, area: Rect, colour: Colour = SOFT, size: int = BODY) -> int:
        """As many lines as fit. Returns the height below the last."""
        step, lines = self.line_height(size), list(self.wrap(text, area.width, size))
        most = max(1, area.height // step)
        lines[most - 1 :] = [" ".join(lines[most - 1 :])] if len(lines) >= most else []
        for number, line in enumerate(lines):
            self.text(line, (area.x, area.y + number * step + step // 2), colour, size, area.width)
        return area.y + len(lines) * step

    def box(self, rect: Rect, colour: Colour, edge: Colour | None = None) -> None:
        pygame.draw.rect(self.surface, colour, rect, border_radius=self.px(4))
        if edge:
            pygame.draw.rect(self.surface, edge, rect, self.px(1), border_radius=self.px(4))

    def card(self, rect: Rect, edge: Colour = LIT) -> None:
        """A panel over whatever is there, which it hides from the mouse."""
        self.box(rect.inflate(self.px(4), self.px(4)), NIGHT)
        self.box(rect, PANEL, edge)
        self.written = [one for one in self.written if not one.rect.colliderect(rect)]
        self.spots.append(Hotspot(rect, lambda: None, lambda: None, lambda _: None))

    def bar(self, rect: Rect, share: float, colour: Colour) -> None:
        self.surface.fill(RAISED, rect)
        if share > 0:
            self.surface.fill(colour, (*rect.topleft, max(1, round(rect.width * min(1, share))), rect.height))

    def scrollbar(self, track: Rect, first: int, shown: int, total: int) -> None:
        if shown < total:
            height = max(self.px(14), track.height * shown // total)
            top = track.y + (track.height - height) * first // (total - shown)
            self.surface.fill(RAISED, track)
            self.surface.fill(FAINT, (track.x, top, track.width, height))

    def over(self, rect: Rect) -> bool:
        """Whether the mouse is over a rectangle. After a key press it is not, until it moves again."""
        return self.hovering and rect.collidepoint(self.mouse)

    def bind(self, callback: Callback, *keys: str) -> None:
        self.keys.update(dict.fromkeys(keys, callback))

    def button(self, rect: Rect, button: Button) -> None:
        over, dim = self.over(rect), button.dim
        fill = LIT if over else mix(RAISED, GOLD, 0.14) if button.on else PANEL if dim else RAISED
        self.box(rect, fill, GOLD if button.on else None)
        key = self.text(button.key, (rect.x + self.px(8), rect.centery), FAINT if dim else GOLD, SMALL)
        x, right = key.right + self.px(6), rect.right - self.px(4)
        if button.note:
            right = self.text(button.note, (right - self.px(2), rect.centery), SOFT, SMALL, align="right").x - 2
        if button.label:
            size = BODY if self.width(button.label) <= right - x else SMALL
            self.text(button.label, (x, rect.centery), FAINT if dim else INK, size, right - x)
        self.bind(button.callback, button.key.lower())
        self.spots.append(Hotspot(rect, button.callback))
        self.buttons[button.label or button.key] = rect
        if over:
            self.tip = button.tip if isinstance(button.tip, str) else button.tip()

    def row(self, area: Rect, buttons: Sequence[Button], align: Align = "right") -> int:
        """Buttons side by side, against one edge. Returns where they start."""
        gap = self.px(4)
        widths = [
            self.width(one.key, SMALL) + self.width(one.label) + self.px(22 if one.label else 16) for one in buttons
        ]
        start = x = area.x if align == "left" else area.right - sum(widths) - gap * (len(widths) - 1)
        for button, width in zip(buttons, widths, strict=True):
            self.button(Rect(x, area.y, min(width, area.right - x), area.height), button)
            x += width + gap
        return start

    def shortened(self, text: str, width: int, lines: int = 1, at: str = ". ") -> str:
        """Small text, without as many of its last sentences, or other parts, as it takes to fit."""
        while at in text and len(self.wrap(text, width, SMALL)) > lines:
            text = text.rpartition(at)[0] + at.strip(", ")
        return text

    def tail(self, text: str, width: int) -> str:
        """As much of its end as fits."""
        return text[len(text) - self._longest(_legible(text[::-1]), self.px(BODY), width) :]

    def shade(self, rect: Rect) -> None:
        if self._shade.get_size() != rect.size:
            self._shade = Surface(rect.size, pygame.SRCALPHA)
            self._shade.fill((*NIGHT, 170))
        self.surface.blit(self._shade, rect)

    def _render(self, text: str, pixels: int, colour: Colour) -> Surface:
        text = _legible(text)
        font = font_for(text, _FINE * pixels)
        # SDL refuses text that has no width, such as an accent alone.
        if not (width := self._measure(text, pixels)):
            return Surface((0, font.get_height() // _FINE))
        return pygame.transform.smoothscale(font.render(text, True, colour), (width, font.get_height() // _FINE))

    def _measure(self, text: str, pixels: int) -> int:
        return font_for(text, _FINE * pixels).size(text)[0] // _FINE

    def _fit(self, text: str, pixels: int, width: int) -> str:
        clean = _legible(text)
        if self._measure(clean, pixels) <= width:
            return text
        return clean[: self._longest(clean, pixels, width - self._measure("...", pixels))].rstrip() + "..."

    def _longest(self, text: str, pixels: int, width: int) -> int:
        """How many of its first letters fit."""
        if self._measure(text, pixels) <= width:
            return len(text)
        low, high = 0, len(text)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self._measure(text[:middle], pixels) <= width else (low, middle - 1)
        return low

    def _wrap(self, text: str, pixels: int, width: int) -> tuple[str, ...]:
        lines, rest = [], printable(text).strip()
        while rest:
            end = max(1, self._longest(rest[:_MOST_LETTERS], pixels, width))
            if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
                end = space
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return tuple(lines) or ("",)
