"""The histogram of a hit's odds, and the first keys to know when there is none to show."""

import math
from collections import defaultdict

import pygame
from pygame import Rect

from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.input.forecast import Forecast
from scathe.game.arena.theme import BAD, FAINT, GOLD, INK, LIT, PANEL, SMALL, SOFT, STEEL
from scathe.systems.data.wording import figure
from scathe.systems.odds.result import Odds, percent

_MOST_BARS = 60
_PLAY = (
    ("Click", "walk or attack"),
    ("Arrows", "step, or strike a neighbour"),
    ("Tab", "point at a target, for its odds"),
    ("Enter", "act on what is pointed at"),
    ("K", "or right click: all options"),
    ("Shift+arrows", "point anywhere"),
)
_LOOK = (
    ("Arrows", "point at a cell"),
    ("Tab", "point at the next fighter"),
    ("K", "or right click: all options"),
    ("Z", "or the wheel: zoom"),
    ("P", "pause, then point for odds"),
)


def draw_odds(canvas: Canvas, area: Rect, controls: Controls) -> None:
    canvas.box(area, PANEL)
    inner, arena = area.inflate(-canvas.px(20), -canvas.px(10)), controls.arena
    if forecast := controls.forecaster.forecast():
        _forecast(canvas, inner, forecast)
        return
    still = arena.editing or arena.replay or arena.over
    for row, (key, words) in enumerate(_LOOK[:-1] if still else _PLAY if arena.hero else _LOOK):
        y = inner.y + canvas.px(11 + 19 * row)
        canvas.text(key, (inner.x + canvas.px(74), y), GOLD, SMALL, align="right")
        canvas.text(words, (inner.x + canvas.px(82), y), SOFT, SMALL, inner.width - canvas.px(78))


def chances(odds: Odds) -> list[str]:
    named = {"hit": odds.hit, "kill": odds.kill, "down": odds.down * (odds.down > odds.kill), "wound": odds.wound}
    named |= {"ignite": odds.ignite, "chill": odds.chill, "break armour": odds.break_armour}
    return [f"{name} {percent(chance)}" for name, chance in named.items() if chance or name in ("hit", "kill")]


def _forecast(canvas: Canvas, area: Rect, forecast: Forecast) -> None:
    odds, step = forecast.odds, canvas.px(13)
    size = SMALL + 1 if canvas.width(forecast.title, SMALL + 1) <= area.width else SMALL - 1
    canvas.text(forecast.title, (area.x, area.y + canvas.px(7)), INK, size, area.width)
    if odds is None:
        canvas.text("Working out the odds...", area.center, FAINT, SMALL, align="centre")
        return
    x, y = area.x, area.bottom - step * 3 // 2
    for words in chances(odds):
        if x + canvas.width(words, SMALL) > area.right:
            x, y = area.x, y + step
        if y < area.bottom:
            x = canvas.text(words, (x, y), INK, SMALL).right + canvas.px(9)
    top = area.y + canvas.px(29)
    _histogram(canvas, Rect(area.x, top, area.width, area.bottom - 3 * step - canvas.px(3) - top), odds)


def _histogram(canvas: Canvas, area: Rect, odds: Odds) -> None:
    """Hit points lost, from none to all that the target has, or to as far as is of interest."""
    most, wound = max(odds.hp_lost), odds.wound_above
    wound = wound if wound is not None and wound + 1 < odds.hp else None
    end = math.ceil(max(1, min(odds.hp, max(4 * most, 60))))
    each = math.ceil((end + 1) / _MOST_BARS)
    count, bars = end // each + 1, defaultdict[int, float](float)
    for points, exactly in odds.hp_lost.items():
        bars[max(0, math.ceil(points)) // each] += float(exactly)
    # A likely miss or kill would flatten the rest, so each of those is cut off at the top.
    tallest = max((chance for bar, chance in bars.items() if 0 < bar < count - 1), default=0) * 1.5
    tallest = min(max(tallest, max(bars.values()) / 4), max(bars.values()))

    def edge(bar: float) -> int:
        return area.x + round(area.width * bar / count)

    for bar, chance in bars.items():
        lost = bar * each
        colour = FAINT if not bar else BAD if lost + each > odds.hp else GOLD if wound and lost > wound else STEEL
        height = max(1, round(area.height * min(1, chance / tallest)))
        rect = Rect(edge(bar), area.bottom - height, max(1, edge(bar + 1) - edge(bar) - 1), height)
        canvas.surface.fill(colour, rect)
        if chance > tallest * 1.01:
            y = rect.y + canvas.px(7)
            pygame.draw.line(canvas.surface, PANEL, (rect.x, y + 1), (rect.right, y - 1), canvas.px(2))
    canvas.surface.fill(LIT, (area.x, area.bottom, area.width, 1))
    right, y = area.right, area.y - canvas.px(7)
    for name, amount, colour in (("kill", odds.hp, BAD), ("wound", wound and wound + 1, GOLD)):
        if amount is None:
            continue
        x, words = edge(min(amount // each, count)), f"{name} {figure(amount)}{' >' * (amount > end)}"
        for dash in range(area.y - canvas.px(1), area.bottom, canvas.px(4)) if amount <= end else ():
            canvas.surface.fill(colour, (x - 1, dash, 1, canvas.px(2)))
        half = canvas.width(words, SMALL - 1) // 2
        at = min(right, max(x + half, area.x + 2 * half))
        right = canvas.text(words, (at, y), colour, SMALL - 1, align="right").x - canvas.px(8)
    how = "exact" if odds.exact else f"sampled, \N{PLUS-MINUS SIGN}{odds.margin:.1%}"
    span = f"loses {figure(min(odds.hp_lost))} to {figure(most)}, mean {float(odds.mean):.1f} ({how})"
    canvas.text(span, (area.x, area.bottom + canvas.px(9)), SOFT, SMALL - 1, area.width)
