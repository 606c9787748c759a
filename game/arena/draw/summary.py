"""The end screen: who dealt and took how much, and of which types. It stands in the inspector's place."""

from collections import Counter
from functools import partial

from pygame import Rect

from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.fight.summary import Summary
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import FAINT, INK, PANEL, SMALL, SOFT, TITLE
from scathe.game.arena.widgets import Button, Row, Sheet
from scathe.systems.log.wording import capital

_MOST_FIGHTERS, _MOST_TYPES = 8, 6


def draw_summary(canvas: Canvas, area: Rect, arena: Arena, summary: Summary) -> None:
    px = canvas.px
    canvas.box(area, PANEL)
    inner, step = area.inflate(-px(20), -px(16)), px(17)
    columns = inner.right - px(60), inner.right
    y = inner.y + px(10)
    canvas.text("Damage", (inner.x, y), INK, TITLE)
    for x, heading in zip(columns, ("dealt", "taken"), strict=True):
        canvas.text(heading, (x, y), FAINT, SMALL, align="right")
    y += px(6)
    for id in summary.fighters[:_MOST_FIGHTERS]:
        y += step
        canvas.text(_name(arena, id), (inner.x, y), SOFT, SMALL + 1, inner.width - px(110))
        for x, counts in zip(columns, (summary.dealt[id], summary.taken[id]), strict=True):
            canvas.text(f"{_amount(counts.total())}", (x, y), INK, SMALL + 1, align="right")
    for place, (name, amount) in enumerate((+summary.by_type).most_common(_MOST_TYPES)):
        at = inner.x + place % 2 * inner.width // 2, y + px(8) + step * (1 + place // 2)
        canvas.text(f"{_amount(amount)} {name}", at, arena.animator.colours.get(name, INK), SMALL + 1, inner.width // 2)
    button = Button("Everyone, by type", "D", partial(_show_all, arena, summary), "All the damage of this fight.")
    canvas.row(Rect(inner.x, inner.bottom - px(24), inner.width, px(24)), [button], "left")


def _show_all(arena: Arena, summary: Summary) -> None:
    rows = [Row(("In all", f"{_amount(summary.by_type.total())}", _by_type(summary.by_type)))]
    for id in summary.fighters:
        dealt, taken = summary.dealt[id], summary.taken[id]
        rows.append(Row((_name(arena, id), f"dealt {_amount(dealt.total())}", _by_type(dealt))))
        rows += [Row(("", f"took {_amount(taken.total())}", _by_type(taken)), SOFT)] * bool(id)
    arena.show(Sheet("Damage", rows))


def _amount(damage: float) -> str:
    return f"{damage:,.12g}"


def _name(arena: Arena, id: int) -> str:
    return capital(arena.animator.latest[id].name) if id in arena.animator.latest else "No one"


def _by_type(counts: Counter[str]) -> str:
    return ", ".join(f"{_amount(amount)} {name}" for name, amount in counts.most_common() if amount)
