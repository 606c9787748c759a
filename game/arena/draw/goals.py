"""The line above the map that says what wins and loses the scene."""

from pygame import Rect

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import BAD, GOOD, INK, SMALL
from scathe.game.arena.widgets import Row, Sheet
from scathe.game.encounter import Goal, Progress
from scathe.systems.log.wording import capital

_COLOURS = {"open": INK, "met": GOOD, "failed": BAD}


def mark_of(goal: Goal) -> str:
    """The picture in sprites.toml that marks a goal's line, and its fighter or cell."""
    return "protect" if goal.protect else "defeat" if goal.defeat else "reach" if goal.reach else "survive"


def draw_goals(canvas: Canvas, area: Rect, arena: Arena) -> None:
    """A click lists them all, in case the line is too short."""
    x, goals = area.x + canvas.px(2), arena.fight.goals()
    rows = [Row((_words(arena, one),), _COLOURS[one.state]) for one in goals]
    for one, row in zip(goals, rows, strict=True):
        if area.right - x > canvas.px(80) and (mark := sprites.mark(mark_of(one.goal), canvas.px(14))):
            x = canvas.surface.blit(mark, mark.get_rect(midleft=(x, area.centery))).right + canvas.px(5)
            x = canvas.text(row.cells[0], (x, area.centery), row.colour, SMALL + 1, area.right - x).right
            x += canvas.px(16)
    canvas.spots.append(Hotspot(area, lambda: arena.show(Sheet("Goals", rows))))


def deciding_goal(arena: Arena) -> str:
    """Of a fight that is over. Empty if it went to the last side standing."""
    for one in arena.fight.goals():
        if one.state == ("failed" if one.goal.protect else "met"):
            return f"Goal {one.state}: {_text(arena, one)}."
    return ""


def _text(arena: Arena, one: Progress) -> str:
    """A goal names its side, unless that is the player's."""
    yours = {fighter.side for fighter in arena.fight.fighters if fighter.player} == {one.goal.side}
    return one.text if yours else f"{one.text} ({one.goal.side})"


def _words(arena: Arena, one: Progress) -> str:
    status = one.state if one.state != "open" else f"{one.turns_left} to go" if one.turns_left else ""
    return capital(": ".join(filter(None, (_text(arena, one), status))))
