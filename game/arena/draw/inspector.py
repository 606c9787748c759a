"""The panel about one fighter, and the strip that keeps the player's own in view."""

from functools import partial

from pygame import Rect

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.draw.tokens import health_colour
from scathe.game.arena.fight import components
from scathe.game.arena.fight.facts import conditions, out_of
from scathe.game.arena.fight.gear import label_of
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, FAINT, GOLD, INK, NIGHT, PANEL, SMALL, SOFT, STEEL, TITLE, Colour
from scathe.game.arena.widgets import Button, Row
from scathe.game.encounter import Look
from scathe.systems.log.wording import capital

# The widths of the first column: of labels, and of components' names.
_LABELS, _NAMES = 58, 75
_MOST_LINES_A_FACT, _MOST_LETTERS_A_CALL = 3, 60
_LEARN = "To use them in your game, see docs/tutorial.md. For all of them, run: scathe list components"


class Inspector:
    def __init__(self, canvas: Canvas, controls: Controls) -> None:
        self.canvas, self.controls, self.arena = canvas, controls, controls.arena
        self._known: tuple[int, Look] | None = None
        self._rows: list[Row] = []

    def draw(self, area: Rect, preview: Preview | None) -> None:
        canvas, arena, px = self.canvas, self.arena, self.canvas.px
        canvas.box(area, PANEL)
        look, inner = arena.inspected, area.inflate(-px(20), -px(16))
        if look is None:
            return
        buttons = [Button("More", "I", partial(self.controls.inspect, look), "All of this tab.")]
        if not arena.replay:
            code, tab = arena.shows_components, partial(setattr, arena, "components_tab")
            buttons[:0] = [
                Button("Fighter", "J", partial(tab, False), "What it is and what it can do.", not code),
                Button("Components", "O", partial(tab, True), "Its esper components, as Python.", code),
            ]
        canvas.row(Rect(inner.topleft, (inner.width, px(24))), buttons, "left")
        inner = Rect(inner.x, inner.y + px(32), inner.width, inner.height - px(30))
        # The animation can still be showing one who has been removed.
        if arena.shows_components and look.id in arena.fight.entities:
            self._components(inner, look)
            return
        self._heading(inner, look)
        y = _gauges(canvas, Rect(inner.x, inner.y + px(45), inner.width, px(17)), look, (0, px(17))).y + px(2)
        if self._known != (arena.version, look):
            self._known, self._rows = (arena.version, look), arena.source.facts(look)
        rest = Rect(inner.x, y, inner.width, inner.bottom - y)
        self._table(rest, _threat(preview) + self._rows, px(_LABELS), FAINT, _MOST_LINES_A_FACT)

    def _heading(self, area: Rect, look: Look) -> None:
        canvas, px = self.canvas, self.canvas.px
        frame = Rect(area.x, area.y, px(42), px(42))
        canvas.box(frame, NIGHT)
        picture = sprites.figure(self.arena.source.sprite(look), px(36))
        canvas.surface.blit(picture, picture.get_rect(center=frame.center))
        x = area.x + px(_LABELS)
        canvas.text(capital(look.name), (x, area.y + px(11)), INK, TITLE, area.right - x)
        if look.side:
            canvas.surface.blit(sprites.badge(self.arena.animator.side(look.side), px(13)), (x, area.y + px(24)))
            x += px(17)
        words = [look.side, "yours" * (look.player and not self.arena.auto), look.state * (look.state != "standing")]
        canvas.text(", ".join(filter(None, words)), (x, area.y + px(31)), SOFT, SMALL, area.right - x)

    def _components(self, area: Rect, look: Look) -> None:
        """The longest calls give way until the rest fit. The program still runs, and its comment names them."""
        canvas, indent, step = self.canvas, self.canvas.px(_NAMES), self.canvas.line_height(SMALL)
        calls = components.calls(self.arena.fight, look.id)
        canvas.text(f"{capital(look.called)}, as it is now", (area.x, area.y + step // 2), width=area.width)
        learn = Rect(area.x, area.bottom - 2 * step, area.width, 2 * step)
        canvas.paragraph(_LEARN, learn, SOFT, SMALL)
        room = Rect(area.x, area.y + step * 3 // 2, area.width, area.height - 4 * step)
        for kind in sorted(calls, key=lambda kind: (kind in components.TAUGHT, -len(calls[kind]))):
            is_clutter = kind not in components.TAUGHT and len(calls[kind]) > _MOST_LETTERS_A_CALL
            rows = (row.cells for row in components.program(calls))
            lines = (canvas.wrap(words, room.width - indent * len(label), SMALL) for *label, words in rows)
            if is_clutter or step * sum(map(len, lines)) > room.height:
                calls[kind] = ""
        self._table(room, components.program(calls), indent, GOLD, room.height // step)

    def _table(self, area: Rect, rows: list[Row], labels: int, colour: Colour, most: int) -> None:
        """A row has the sentences that fit in `most` lines, and the sheet has the rest."""
        canvas, y, step = self.canvas, area.y, self.canvas.line_height(SMALL)
        for row in rows:
            *label, words = row.cells
            x = area.x + labels * len(label)
            words = canvas.shortened(words, area.right - x, min(most, (area.bottom - y) // step))
            if y + step * len(canvas.wrap(words, area.right - x, SMALL)) > area.bottom:
                break
            canvas.text("".join(label), (area.x, y + step // 2), colour, SMALL)
            y = canvas.paragraph(words, Rect(x, y, area.right - x, area.bottom - y), row.colour, SMALL)


def draw_yours(canvas: Canvas, area: Rect, controls: Controls) -> None:
    """The inspector follows the cursor, so the player's own fighter has this strip."""
    if (look := controls.arena.yours) is None:
        return
    px = canvas.px
    canvas.box(area, PANEL)
    x = canvas.text(capital(look.name), (area.x + px(8), area.centery), INK, width=px(110)).right + px(14)
    x = _gauges(canvas, Rect(x, area.y, px(160), area.height), look, (px(174), 0)).x
    canvas.text(", ".join(conditions(look)), (x, area.centery), GOLD, SMALL, area.right - x - px(4))
    canvas.spots.append(Hotspot(area, partial(controls.inspect, look)))


def _gauges(canvas: Canvas, area: Rect, look: Look, step: tuple[int, int]) -> Rect:
    """Hit points, and a `step` further on, armour. Returns the place after the last."""
    px, thing = canvas.px, look.state in ("object", "destroyed")
    for label, has, most, extra, colour in (
        ("Whole" if thing else "Health", look.hp, look.max_hp, look.absorbs, health_colour(look)),
        ("Armour", look.armour, look.max_armour, 0, STEEL),
    ):
        if most:
            canvas.text(label, area.midleft, SOFT, SMALL)
            numbers = canvas.text(out_of(has, most, extra), area.midright, INK, align="right")
            start, end = area.x + px(_LABELS if step[1] else 46), min(numbers.x - px(6), area.right - px(42))
            canvas.bar(Rect(start, area.centery - px(4), max(1, end - start), px(8)), has / most, colour)
            area = area.move(step)
    return area


def _threat(preview: Preview | None) -> list[Row]:
    """What the enemy that is pointed at could do in return: the figures, then the attack and what else it may do."""
    if not (preview and preview.enemy and (reply := preview.best_reply(preview.enemy))):
        return []
    attack, odds, when = reply
    how = f"{label_of(preview.fight, preview.enemy.id, attack)} on {preview.call(preview.me.id)}, {when}"
    risks = f"; risk of {', '.join(odds.risks)}" if odds.risks else ""
    colour = BAD if odds.harmed or odds.odds.statuses else SOFT
    return [Row(("Threat", ", ".join(odds.headline)), colour), Row(("", how + risks), SOFT)]
