"""The combat log."""

from functools import partial

from pygame import Rect

from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.input import menus
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import BAD, FAINT, GOLD, ICE, INK, LIT, PANEL, RAISED, RUST, SMALL, Colour
from scathe.game.arena.widgets import Button
from scathe.game.encounter import Edited, Ended, GoalDecided, Moved, turn_number
from scathe.systems.log import events
from scathe.systems.log.events import Event
from scathe.systems.log.wording import capital

_TEXT = 12
_COLOURS: dict[type, Colour] = {
    events.Died: BAD,
    events.Felled: BAD,
    events.Injured: BAD,
    events.Corroded: RUST,
    events.Frozen: ICE,
    events.Afflicted: INK,
    events.ArmourBroke: INK,
    Edited: GOLD,
    GoalDecided: GOLD,
    Ended: GOLD,
    Moved: FAINT,
}


def draw_log(canvas: Canvas, area: Rect, arena: Arena) -> None:
    log, px = arena.log, canvas.px
    canvas.box(area, PANEL)
    head = Rect(area.x + px(10), area.y + px(8), area.width - px(20), px(24))
    only = capital(arena.source.name(log.fighter) or "") if log.fighter else "Everyone"
    read = Button("Log", "L", lambda: arena.explain(log.last), "Read back, with every number explained.")
    sift = Button(only, "V", partial(menus.log_filter, arena), "Filter the log by fighter.", bool(log.fighter))
    canvas.row(head, [read, sift], "left")
    body = Rect(area.x + px(4), head.bottom + px(6), area.width - px(16), area.bottom - head.bottom - px(12))
    canvas.spots.append(Hotspot(Rect(area.x, body.y, area.width, body.height), wheel=lambda by: log.scroll(2 * by)))
    draw_lines(canvas, body, arena, f"{arena.source.about} Click a line here to see the dice behind it.")
    track, total, shown = Rect(body.right + px(3), body.y, px(4), body.height), len(log.lines), len(log.in_view)
    canvas.scrollbar(track, log.in_view.start, shown, total)

    def drag() -> None:
        log.scroll_to(shown - 1 + round((total - shown) * max(0, canvas.mouse[1] - track.y) / (track.height * 0.97)))

    canvas.spots.append(Hotspot(track.inflate(px(8), 0), drag, held=True))


def draw_lines(canvas: Canvas, area: Rect, arena: Arena, about: str = "") -> None:
    """The lines that fit, under `about` while there is room for that."""
    log, px, step = arena.log, canvas.px, canvas.line_height(_TEXT)
    x, gap = area.x + px(30), px(3)
    blocks: list[tuple[int, str, int]] = []
    room = area.height

    def add(line: int) -> bool:
        nonlocal room
        text = log.lines[line].text
        height = min(4, len(canvas.wrap(text, area.right - x, _TEXT))) * step + gap
        if height > room:
            return False
        blocks.append((line, text, height))
        room -= height
        return True

    # Back from the foot and, if that reaches the first line with room to spare, on from it.
    if all(add(line) for line in range(log.last, -1, -1)):
        all(add(line) for line in range(log.last + 1, len(log.lines)))
    blocks.sort()
    log.in_view = range(blocks[0][0], blocks[-1][0] + 1) if blocks else range(0)
    y, stamped = area.y, -1
    preface = Rect(area.x + px(6), y, area.width - px(6), room)
    if about and not log.in_view.start and len(canvas.wrap(about, preface.width, _TEXT)) * step + 2 * gap <= room:
        y = canvas.paragraph(about, preface, GOLD, _TEXT) + 2 * gap
    for line, text, height in blocks:
        entry, rect = log.entries[log.lines[line].at], Rect(area.x, y, area.width, height)
        if line == log.chosen or canvas.over(rect):
            canvas.box(rect, LIT if line == log.chosen else RAISED)
        if turn_number(entry.turn) != stamped:
            stamped = turn_number(entry.turn)
            canvas.text(str(stamped), (x - px(8), y + gap // 2 + step // 2), FAINT, SMALL - 1, align="right")
        canvas.paragraph(text, Rect(x, y + gap // 2, area.right - x, height), _colour(arena, entry.event), _TEXT)
        canvas.spots.append(Hotspot(rect, partial(arena.explain, line)))
        y += height


def _colour(arena: Arena, event: Event) -> Colour:
    return _COLOURS.get(type(event)) or arena.animator.colour_of(event)
