"""The panel about one fighter."""

from functools import partial

from pygame import Rect

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.draw.tokens import health_colour
from scathe.game.arena.fight.gear import label_of
from scathe.game.arena.fight.written import out_of
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, FAINT, GOLD, INK, NIGHT, PANEL, SMALL, SOFT, STEEL, TITLE
from scathe.game.arena.widgets import Button, Row
from scathe.game.encounter import Look
from scathe.systems.log.wording import capital

_LABELS, _MOST_VICTIMS = 58, 6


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
        self._heading(inner, look)
        y = inner.y + px(54)
        thing = look.state in ("object", "destroyed")
        for label, has, most, extra, colour in (
            ("Whole" if thing else "Health", look.hp, look.max_hp, look.absorbs, health_colour(look)),
            ("Armour", look.armour, look.max_armour, 0, STEEL),
        ):
            if most:
                canvas.text(label, (inner.x, y), SOFT, SMALL)
                numbers = canvas.text(out_of(has, most, extra), (inner.right, y), INK, align="right")
                end = min(numbers.x - px(6), inner.right - px(56))
                canvas.bar(
                    Rect(inner.x + px(_LABELS), y - px(4), end - inner.x - px(_LABELS), px(8)), has / most, colour
                )
                y += px(17)
        foot = Rect(inner.x, inner.bottom - px(24), inner.width, px(24))
        self._facts(
            Rect(inner.x, y - px(6), inner.width, foot.y - y + px(4)),
            look,
            self._forecasts(preview, look) if preview else [],
        )
        buttons = [Button("More", "I", partial(self.controls.inspect, look), "All about this fighter.")]
        if not arena.replay and look.side:
            yours = arena.animator.latest[look.id].player and not arena.auto
            swap = partial(self.controls.actions.swap_control, look.id)
            buttons.append(Button("Leave to the AI" if yours else "Take control", "G", swap, "Who plays this fighter."))
        x = foot.x
        for button in buttons:
            width = canvas.button_width(button.label, button.key)
            canvas.button(Rect(x, foot.y, width, foot.height), button)
            x += width + px(4)

    def _heading(self, area: Rect, look: Look) -> None:
        canvas, px = self.canvas, self.canvas.px
        frame = Rect(area.x, area.y, px(42), px(42))
        canvas.box(frame, NIGHT)
        picture = sprites.figure(self.arena.source.sprite(look), px(36))
        canvas.surface.blit(picture, picture.get_rect(center=frame.center))
        x = area.x + px(_LABELS - 6)
        canvas.text(capital(look.name), (x, area.y + px(11)), INK, TITLE, area.right - x)
        if look.side:
            canvas.surface.blit(sprites.badge(self.arena.animator.side(look.side), px(13)), (x, area.y + px(24)))
            x += px(17)
        words = [look.side, "yours" * (look.player and not self.arena.auto), look.state * (look.state != "standing")]
        canvas.text(", ".join(filter(None, words)), (x, area.y + px(31)), SOFT, SMALL, area.right - x)

    def _forecasts(self, preview: Preview, look: Look) -> list[Row]:
        """Who else the readied attack would hurt, and what the enemy that is pointed at could do in return."""
        rows, strike = [], self.controls.actions.aimed_strike(preview)
        if preview.enemy and (reply := preview.best_reply(preview.enemy)):
            attack, odds, when = reply
            label = label_of(preview.fight, preview.enemy.id, attack)
            words = f"{label} on {preview.call(preview.me.id)}, {when}: {odds.line('it')}"
            rows.append(Row(("Threat", words), BAD))
        # The panel of odds lists those in an area, so only the one who is pointed at is given here.
        others = [one for one in preview.bystanders(strike) if strike.target or one.id == look.id] if strike else []
        for number, victim in enumerate(others[:_MOST_VICTIMS]):
            words = f"{preview.call(victim.id)}: {victim.line('')}"
            rows.append(
                Row(
                    ("" if number else "Also hits" if strike and strike.target else "Area", words),
                    BAD if preview.is_friend(victim.id) else GOLD,
                )
            )
        return rows

    def _facts(self, area: Rect, look: Look, forecasts: list[Row]) -> None:
        canvas, arena = self.canvas, self.arena
        if self._known != (arena.version, look):
            self._known = arena.version, look
            self._rows = arena.source.facts(look)
        step, x, y = canvas.line_height(SMALL), area.x + canvas.px(_LABELS), area.y
        for row in forecasts + self._rows:
            label, words = row.cells
            # What does not fit whole is left for the sheet.
            if y > area.y and y + step * len(canvas.wrap(words, area.right - x, SMALL)) > area.bottom:
                break
            canvas.text(label, (area.x, y + step // 2), FAINT, SMALL)
            y = canvas.paragraph(words, Rect(x, y, area.right - x, area.bottom - y), row.colour, SMALL) + canvas.px(1)
