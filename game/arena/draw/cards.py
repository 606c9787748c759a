"""What lies over the map without holding the fight: the win rates, and a fault in the player's files."""

from pygame import Rect

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.fight.win_rates import FIGHTS, WinRates
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import BAD, FAINT, INK, SMALL, SOFT, side_colour
from scathe.game.arena.widgets import Button
from scathe.systems.log.wording import capital

_MOST_SIDES = 6


def draw_cards(canvas: Canvas, area: Rect, arena: Arena) -> None:
    px = canvas.px
    if arena.win_rates:
        _win_rates(canvas, area, arena, arena.win_rates)
    if arena.last_live and arena.last_live.fault:
        text = f"The old rules stay until this is mended. {arena.last_live.fault}"
        height = min(4, len(canvas.wrap(text, area.width - px(36)))) * canvas.line_height() + px(16)
        card = Rect(area.x + px(8), area.bottom - height - px(4), area.width - px(16), height)
        canvas.card(card, BAD)
        canvas.paragraph(text, card.inflate(-px(20), -px(16)), BAD)


def _win_rates(canvas: Canvas, area: Rect, arena: Arena, win_rates: WinRates) -> None:
    px, done = canvas.px, win_rates.done
    sides = win_rates.scene.sides[:_MOST_SIDES]
    card = Rect(area.right - px(306), area.y + px(6), px(300), px(98 + 32 * len(sides)))
    canvas.card(card)
    inner = card.inflate(-px(24), -px(20))
    close = Button("Close" if done == FIGHTS or win_rates.fault else "Stop", "Esc", arena.end_win_rates)
    canvas.row(Rect(inner.topleft, (inner.width, px(24))), [close])
    title = f"Wins in {FIGHTS:,} fights" if done == FIGHTS else f"{done:,} of {FIGHTS:,} fights..."
    canvas.text(title, (inner.x, inner.y + px(12)), INK)
    y = inner.y + px(40)
    if win_rates.fault:
        canvas.paragraph(win_rates.fault, Rect(inner.x, y - px(8), inner.width, inner.bottom - y), BAD, SMALL)
        return
    for side in sides:
        number, rate = arena.animator.side(side), win_rates.rate(side) if done else None
        canvas.surface.blit(sprites.badge(number, px(13)), (inner.x, y - px(7)))
        share = canvas.text(str(rate or ""), (inner.right, y), INK, align="right")
        canvas.text(capital(side), (inner.x + px(18), y), INK, width=share.x - inner.x - px(24))
        canvas.bar(Rect(inner.x, y + px(10), inner.width, px(6)), rate.share if rate else 0, side_colour(number))
        y += px(32)
    if done:
        words = f"Draws {win_rates.rate(None).share:.1%}. A typical fight takes {win_rates.typical_turns:g} turns."
        canvas.text(words, (inner.x, y - px(2)), SOFT, SMALL, inner.width)
    start = "from the start, or from your last edit" if arena.over else "on from here, in a new turn order each time"
    note = f"The AI plays {start}. In brackets: the 95% interval."
    if win_rates.version != arena.version:
        note = "The fight has moved on or been changed since this began. M runs it again from here."
    canvas.paragraph(note, Rect(inner.x, y + px(8), inner.width, px(32)), FAINT, SMALL)
