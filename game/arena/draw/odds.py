"""The panel about what is pointed at: an attack's odds, or who threatens a cell. Otherwise, the first keys to know."""

import math
from collections import defaultdict

import pygame
from pygame import Rect

from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.fight.attacks import Victim
from scathe.game.arena.fight.gear import label_of
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, FAINT, GOLD, INK, LIT, PANEL, SMALL, SOFT, STEEL, Colour
from scathe.game.encounter import Strike
from scathe.systems.log.wording import capital, figure

_MOST_BARS, _MOST_ROWS, _MOST_LINES = 60, 6, 4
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


def draw_odds(canvas: Canvas, area: Rect, controls: Controls, preview: Preview | None) -> None:
    canvas.box(area, PANEL)
    inner, arena = area.inflate(-canvas.px(20), -canvas.px(10)), controls.arena
    if preview and (strike := controls.actions.aimed_strike(preview)):
        whose = "" if arena.hero else f"{preview.me.name}'s "
        title = capital(f"{whose}{label_of(preview.fight, preview.me.id, strike)}")
        if strike.target and not preview.crowd(strike):
            title += f" v {preview.fight.fighter(strike.target).name}"
            _attack(canvas, inner, title, preview.odds(strike), preview.call(preview.me.id))
        else:
            _crowd(canvas, inner, title, preview, strike)
    elif preview and preview.cell:
        _threats(canvas, inner, preview)
    else:
        _keys(canvas, inner, arena)


def _keys(canvas: Canvas, inner: Rect, arena: Arena) -> None:
    still = arena.editing or arena.replay or arena.over
    for row, (key, words) in enumerate(_LOOK[:-1] if still else _PLAY if arena.hero else _LOOK):
        y = inner.y + canvas.px(11 + 19 * row)
        canvas.text(key, (inner.x + canvas.px(74), y), GOLD, SMALL, align="right")
        canvas.text(words, (inner.x + canvas.px(82), y), SOFT, SMALL, inner.width - canvas.px(78))


def _title(canvas: Canvas, area: Rect, title: str) -> None:
    size = SMALL + 1 if canvas.width(title, SMALL + 1) <= area.width else SMALL - 1
    canvas.text(title, (area.x, area.y + canvas.px(7)), INK, size, area.width)


def _threats(canvas: Canvas, area: Rect, preview: Preview) -> None:
    who, threats = "you" if preview.me.id == preview.arena.you else preview.me.name, preview.threats()
    _title(canvas, area, f"{'No one' if threats == [] else 'Who'} could hit {who} there")
    lines = []
    for threat in threats or ():
        name = capital(preview.fight.fighter(threat.id).name)
        labels = dict.fromkeys(
            label_of(preview.fight, threat.id, one) if one.routine else one.arm for one in threat.strikes
        )
        words = f"{name}: {'after a move' if threat.moves else ', '.join(labels)}"
        fits = canvas.width(words, SMALL) <= area.width or threat.moves or len(labels) == 1
        lines.append((words if fits else f"{name}: any of {len(labels)} attacks", SOFT if threat.moves else BAD))
    _list(canvas, area, lines)


def _crowd(canvas: Canvas, area: Rect, title: str, preview: Preview, strike: Strike) -> None:
    """An area, a chain or a death burst: a line for each victim, with as many of its odds as fit."""
    victims, friends = preview.crowd(strike), preview.friends_hurt(strike)
    _title(canvas, area, f"{title} {preview.toll(strike)}" if victims or not preview.arena.forecaster.busy else title)
    loss = preview.own_loss(strike)
    lines = [(f"{capital(preview.call(preview.me.id))}: {loss} in return", BAD)] * bool(loss)
    for victim in victims:
        chances = [words for words in victim.chances() if words != "hit 100%"]
        words = canvas.shortened(f"{capital(preview.call(victim.id))}: {', '.join(chances)}", area.width, at=", ")
        lines.append((words, BAD if victim.id in friends else INK))
    _list(canvas, area, lines)


def _list(canvas: Canvas, area: Rect, lines: list[tuple[str, Colour]]) -> None:
    if len(lines) > _MOST_ROWS:
        lines[_MOST_ROWS - 1 :] = [(f"and {len(lines) - _MOST_ROWS + 1} more", SOFT)]
    for row, (words, colour) in enumerate(lines):
        canvas.text(words, (area.x, area.y + canvas.px(26 + 16 * row)), colour, SMALL, area.width)


def _attack(canvas: Canvas, area: Rect, title: str, victim: Victim | None, attacker: str) -> None:
    """The chances fill the foot, and the chart has the rest. An attack that deals no damage has no chart."""
    _title(canvas, area, title)
    if victim is None:
        return
    step, lines = canvas.px(13), [""]
    for words in victim.chances(attacker):
        longer = f"{lines[-1]}   {words}".lstrip()
        lines[-1:] = [longer] if canvas.width(longer, SMALL) <= area.width else [lines[-1], words]
    top = area.y + canvas.px(29)
    y = area.bottom - step * max(2, min(len(lines), _MOST_LINES)) + step // 2 if victim.harmed else top
    for row, line in enumerate(lines[:_MOST_LINES]):
        canvas.text(line, (area.x, y + row * step), INK, SMALL, area.width)
    if victim.harmed:
        _histogram(canvas, Rect(area.x, top, area.width, y - step * 3 // 2 - canvas.px(3) - top), victim)


def _histogram(canvas: Canvas, area: Rect, victim: Victim) -> None:
    """Hit points lost, from none to all that the target has, or to as far as is of interest."""
    odds = victim.odds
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

    deadly = {math.ceil(points) // each for points in odds.hp_lost if points >= odds.hp}

    def edge(bar: float) -> int:
        return area.x + round(area.width * bar / count)

    for bar, chance in bars.items():
        lost = bar * each
        colour = FAINT if not bar else BAD if bar in deadly else GOLD if wound and lost > wound else STEEL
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
    amounts = " to ".join(dict.fromkeys(map(figure, (min(odds.hp_lost), most))))
    canvas.text(f"loses {amounts} ({how})", (area.x, area.bottom + canvas.px(9)), SOFT, SMALL - 1, area.width)
