"""Menus, prompts and sheets, over everything else. While one is up, only the header can be clicked too."""

import math
import string
from functools import cache, partial

from pygame import Rect

from scathe.components import FileError, ScatheError
from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.draw.ground import thumbnail
from scathe.game.arena.draw.layout import Layout
from scathe.game.arena.draw.log import draw_log
from scathe.game.arena.fight.sprite import shipped
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import BAD, BODY, FAINT, GOLD, INK, LIT, NIGHT, RAISED, SMALL, SOFT, TITLE, side_colour
from scathe.game.arena.widgets import Button, Explanation, Item, Menu, Picker, Prompt, Sheet
from scathe.game.encounter import Scene, load_scene
from scathe.systems.log.wording import capital

_ROW, _ROW_WITH_ODDS, _MOST_ROWS = 26, 37, 14


def draw_dialog(canvas: Canvas, layout: Layout, arena: Arena) -> None:
    dialog, close = arena.dialog, partial(arena.show, None)
    header = [spot for spot in canvas.spots if layout.header.contains(spot.rect)]
    canvas.cover()
    canvas.spots.append(Hotspot(layout.window, close, close))
    canvas.spots += (Hotspot(spot.rect, partial(_pick, arena, Item("", spot.click))) for spot in header if spot.click)
    # The header stays clear, for the seed, the turn and the rulebook.
    room = Rect(0, layout.header.bottom, layout.window.width, layout.window.height - layout.header.bottom)
    if isinstance(dialog, Explanation):
        canvas.written = [one for one in canvas.written if not one.rect.colliderect(layout.log)]
        canvas.shade(Rect(room.topleft, (layout.log.x - 1, room.height)))
        _explanation(canvas, layout, arena, dialog)
        return
    canvas.shade(room)
    if isinstance(dialog, Picker):
        _picker(canvas, room, arena, dialog)
    elif isinstance(dialog, Menu):
        _menu(canvas, room, arena, dialog)
    elif isinstance(dialog, Prompt):
        _prompt(canvas, room, arena, dialog)
    elif dialog:
        _sheet(canvas, room, arena, dialog)
        canvas.bind(close, "enter", "h", "i")
        canvas.bind(partial(dialog.scroll, -1), "up")
        canvas.bind(partial(dialog.scroll, 1), "down")


def _frame(canvas: Canvas, room: Rect, arena: Arena, title: str, width: int, height: int) -> Rect:
    """A card with a title and a way out. Returns the space in it, which is of the size asked."""
    px = canvas.px
    card = Rect(0, 0, width + px(28), height + px(60))
    card.center = room.center
    canvas.card(card)
    head = Rect(card.x + px(14), card.y + px(12), width, px(24))
    free = canvas.row(head, [Button("Close", "Esc", partial(arena.show, None))]) - head.x - px(8)
    canvas.text(title, head.midleft, INK, TITLE if canvas.width(title, TITLE) <= free else BODY, free)
    return Rect(card.x + px(14), card.y + px(46), width, height)


def _pick(arena: Arena, item: Item) -> None:
    if not item.why_not:
        arena.show(None)
        item.callback()


def _steer(canvas: Canvas, arena: Arena, menu: Menu, across: int, down: int) -> None:
    moves = {"up": -down, "down": down, "left": -across, "right": across, "tab": 1, "shift+tab": -1}
    for key, by in (moves | {"home": -len(menu.items), "end": len(menu.items)}).items():
        canvas.bind(partial(menu.move, by), key)
    for letter in string.ascii_lowercase:
        canvas.bind(partial(menu.jump, letter), letter)
    canvas.bind(lambda: _pick(arena, menu.items[menu.index]), "enter", "space")


def _hover(canvas: Canvas, arena: Arena, menu: Menu, index: int, rect: Rect) -> None:
    if canvas.moved and canvas.over(rect):
        menu.index = index
    canvas.spots.append(Hotspot(rect, partial(_pick, arena, menu.items[index])))
    canvas.buttons[menu.items[index].label] = rect


def _menu(canvas: Canvas, room: Rect, arena: Arena, menu: Menu) -> None:
    px, count = canvas.px, len(menu.items)
    has_odds = any(item.odds for item in menu.items)
    wide, tall = px(600 if has_odds else 340 if menu.columns == 1 else 190), px(_ROW_WITH_ODDS if has_odds else _ROW)
    rows = min(_MOST_ROWS - 2 * has_odds, math.ceil(count / menu.columns))
    page = rows * menu.columns
    notes = [f"{capital(item.why_not)}." if item.why_not else item.about or menu.about for item in menu.items]
    longest = len(canvas.wrap(max(notes, key=len), wide * menu.columns - px(16), SMALL))
    foot = px(10 + 15 * min(4, max(2, longest))) if count > page or any(notes) else 0
    area = _frame(canvas, room, arena, menu.title, wide * menu.columns, rows * tall + foot)
    canvas.spots.append(Hotspot(area, wheel=menu.move))
    first = menu.index // page * page
    for place, item in enumerate(menu.items[first : first + page]):
        column, row = divmod(place, rows)
        rect = Rect(area.x + column * wide, area.y + row * tall, wide, tall)
        _hover(canvas, arena, menu, first + place, rect)
        _item(canvas, rect, item, first + place == menu.index)
    below = Rect(area.x + px(8), area.bottom - foot + px(10), area.width - px(16), foot - px(8))
    if count > page:
        label = f"Page {first // page + 1} of {math.ceil(count / page)}"
        turn = Button(label, "PgDn", partial(setattr, menu, "index", first + page if first + page < count else 0))
        below.width = canvas.row(Rect(below.topleft, (below.width + px(8), px(24))), [turn]) - below.x - px(8)
        canvas.bind(turn.callback, "page down")
        canvas.bind(partial(menu.move, -page), "page up")
    if foot:
        canvas.paragraph(notes[menu.index], below, BAD if menu.items[menu.index].why_not else SOFT, SMALL)
    _steer(canvas, arena, menu, rows * (menu.columns > 1), 1)


def _item(canvas: Canvas, rect: Rect, item: Item, chosen: bool) -> None:
    px = canvas.px
    if chosen:
        canvas.box(rect, RAISED, GOLD)
    x, right = rect.x + px(8), rect.right - px(8)
    if item.figure:
        canvas.surface.blit(sprites.figure(item.figure, px(22)), (x - px(3), rect.y + px(2)))
        x += px(24)
    elif item.ticked is not None:
        box = Rect(x, rect.centery - px(6), px(12), px(12))
        canvas.surface.fill(FAINT, box)
        canvas.surface.fill(NIGHT, box.inflate(-2 * px(1), -2 * px(1)))
        if item.ticked:
            canvas.surface.fill(GOLD, box.inflate(-2 * px(3), -2 * px(3)))
        x += px(24)
    y = rect.centery - px(8) * bool(item.odds)
    if item.odds:
        canvas.text(canvas.shortened(item.odds(), right - x, at=", "), (x, y + px(16)), SOFT, SMALL, right - x)
    if item.note:
        room = max(rect.width // 2, right - x - canvas.width(item.label) - px(8))
        right = canvas.text(canvas.shortened(item.note, room), (right, y), SOFT, SMALL, room, "right").x - px(8)
    canvas.text(item.label, (x, y), FAINT if item.why_not else INK, width=right - x)


@cache
def _shipped_scene(name: str) -> Scene:
    return load_scene(name)


def _picker(canvas: Canvas, room: Rect, arena: Arena, picker: Picker) -> None:
    px = canvas.px
    wide, tall, rows = px(186), px(222), math.ceil(len(picker.items) / picker.columns)
    area = _frame(canvas, room, arena, picker.title, wide * picker.columns, tall * rows)
    for index, (item, name) in enumerate(zip(picker.items, picker.scenes, strict=True)):
        row, column = divmod(index, picker.columns)
        rect = Rect(area.x + column * wide, area.y + row * tall, wide, tall).inflate(-px(6), -px(6))
        _hover(canvas, arena, picker, index, rect)
        canvas.box(rect, RAISED if index == picker.index else NIGHT, GOLD if index == picker.index else None)
        scene, inner = _shipped_scene(name), rect.inflate(-px(16), -px(16))
        size = max(1, min(inner.width // scene.grid.width, px(112) // scene.grid.height))
        picture = thumbnail(scene.grid, size)
        at = picture.get_rect(center=(inner.centerx, inner.y + px(56)))
        canvas.surface.blit(picture, at)
        for place, creature in zip(scene.placements, scene.creatures, strict=True):
            cell = Rect(at.x + place.at[0] * size, at.y + place.at[1] * size, size, size)
            if size >= px(8):
                figure = sprites.figure(shipped(creature.entry.shape, creature.entry.colour), round(size * 1.6))
                canvas.surface.blit(figure, figure.get_rect(midbottom=cell.midbottom))
            elif not creature.is_object:
                canvas.surface.fill(side_colour(scene.sides.index(place.side)), cell.inflate(-1, -1))
        canvas.text(item.label, (inner.x, inner.y + px(128)), INK, BODY + 1, inner.width)
        canvas.paragraph(item.about, Rect(inner.x, inner.y + px(140), inner.width, px(68)), SOFT, SMALL)
    _steer(canvas, arena, picker, 1, picker.columns)


def _accept(arena: Arena, prompt: Prompt) -> None:
    arena.show(None)
    try:
        prompt.accept(prompt.text)
    except ScatheError as error:
        prompt.error = str(error) if isinstance(error, FileError) else capital(str(error))
        arena.show(prompt)


def _prompt(canvas: Canvas, room: Rect, arena: Arena, prompt: Prompt) -> None:
    px = canvas.px
    area = _frame(canvas, room, arena, prompt.title, px(480), px(88))
    accept = Button("OK", "Enter", partial(_accept, arena, prompt))
    line = Rect(area.topleft, (area.width, px(30)))
    line.width = canvas.row(line, [accept]) - area.x - px(6)
    canvas.box(line, NIGHT, GOLD)
    text = canvas.tail(prompt.text, line.width - px(20))
    if prompt.fresh:
        canvas.surface.fill(LIT, (line.x + px(8), line.y + px(6), canvas.width(text), line.height - px(12)))
    end = canvas.text(text, (line.x + px(8), line.centery)).right
    canvas.surface.fill(GOLD, (end + 1, line.y + px(7), px(1), line.height - px(14)))
    below = Rect(area.x, line.bottom + px(10), area.width, px(48))
    canvas.paragraph(prompt.error or prompt.about, below, BAD if prompt.error else SOFT, SMALL)
    canvas.bind(prompt.backspace, "backspace")
    canvas.bind(prompt.clear, "delete", "ctrl+backspace")


def _sheet(canvas: Canvas, room: Rect, arena: Arena, sheet: Sheet, foot: str = "") -> None:
    px, step = canvas.px, canvas.line_height() + canvas.px(3)
    width = min(px(650), room.width - px(44))
    columns = max((len(row.cells) for row in sheet.rows), default=1) - 1
    starts = [0]
    for column in range(columns):
        widest = max(canvas.width(row.cells[column]) for row in sheet.rows if column < len(row.cells) - 1)
        starts.append(starts[-1] + min(widest, width // 3) + px(16))
    lines = [
        (row, text, not number)
        for row in sheet.rows
        for number, text in enumerate(canvas.wrap(row.cells[-1], width - starts[len(row.cells) - 1] - px(10)))
    ]
    shown = min(len(lines), (room.height - px(76) - step * bool(foot)) // step)
    area = _frame(canvas, room, arena, sheet.title, width, step * (shown + bool(foot)))
    sheet.top = min(sheet.top, len(lines) - shown)
    for number, (row, text, is_first) in enumerate(lines[sheet.top : sheet.top + shown]):
        y = area.y + number * step + step // 2
        for column, cell in enumerate(row.cells[:-1] * is_first):
            colour = row.colour if column else FAINT if foot else GOLD
            canvas.text(cell, (area.x + starts[column], y), colour, width=width // 3)
        canvas.text(text, (area.x + starts[len(row.cells) - 1], y), row.colour)
    if foot:
        canvas.text(foot, (area.x, area.bottom - step // 3), FAINT, SMALL, width)
    canvas.scrollbar(Rect(area.right - px(4), area.y, px(4), shown * step), sheet.top, shown, len(lines))
    canvas.spots.append(Hotspot(area, wheel=sheet.scroll))
    canvas.bind(partial(sheet.scroll, -shown), "page up")
    canvas.bind(partial(sheet.scroll, shown), "page down")


def _explanation(canvas: Canvas, layout: Layout, arena: Arena, sheet: Explanation) -> None:
    draw_log(canvas, layout.log, arena)
    room = layout.board.union(layout.dock)
    _sheet(canvas, room, arena, sheet, "Up and Down: other lines of the log. Home and End: the first and the last.")
    line = arena.log.chosen or 0
    for key, to in {"up": line - 1, "down": line + 1, "home": 0, "end": len(arena.log.lines)}.items():
        canvas.bind(partial(arena.explain, to), key)
    canvas.bind(partial(arena.show, None), "l", "enter")
