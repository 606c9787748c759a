"""Forecasts on the map: an enemy's reach, who threatens a cell, an attack's area and victims, and intents."""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2

from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.fight.gear import label_of
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, FLAME, GOLD, GOOD, ICE, INK, NIGHT, SMALL, SMALL_CELL, SOFT, Colour, mix
from scathe.game.encounter import Action, Cell, Kindle, Move, Strike


class MapForecasts:
    """Asks the Preview once, and can then be drawn on each frame. `strike` is the attack that a click would make."""

    def __init__(self, canvas: Canvas, rect: Callable[[Cell], Rect], preview: Preview, strike: Strike | None) -> None:
        self.canvas, self.rect, self.preview, self.fight = canvas, rect, preview, preview.fight
        self.size = rect((0, 0)).width
        cover = preview.cover(strike) if strike else None
        self.area = set(cover.cells if cover else ())
        self.castable = bool(cover and strike and not self.fight.why_not(strike, preview.me.id))
        # An area has the map to itself.
        enemy = None if cover else preview.enemy
        self.wakes = preview.wakes_at(enemy) if enemy and enemy.lurks else set()
        self.reach = preview.reach(enemy) if enemy and not enemy.lurks else {}
        self.threats = [] if cover else preview.threats() or []
        self.warned = preview.warned(strike) if strike else []
        self.own_loss = preview.own_loss(strike) if strike else ""
        self.victims = preview.crowd(strike) if strike else []
        self.intents = preview.intents() if preview.arena.shows_intents else {}
        covers = (preview.cover(one, id) for id, one in self.intents.items() if isinstance(one, Strike))
        self.harm = {id: preview.harm(one, id) for id, one in self.intents.items() if isinstance(one, Strike)}
        self.intended = {cell for cover in covers if cover for cell in cover.cells}

    def draw_under(self) -> None:
        """What lies on the ground."""
        self._shade([cell for cell, moves in self.reach.items() if not moves], BAD)
        self._shade(self.intended, FLAME)
        if enemy := self.preview.enemy:
            self._outline({*self.reach, enemy.at} if self.reach else (), BAD)
        self._outline(self.wakes, ICE)
        self._outline(self.intended, FLAME)
        self._shade(self.area if self.castable else (), GOLD)
        self._outline(self.area, GOLD if self.castable else SOFT)
        for threat in self.threats:
            rect = self.rect(self._at(threat.id))
            if not threat.moves:
                self.canvas.surface.blit(_tint(BAD, self.size), rect)
            pygame.draw.rect(self.canvas.surface, BAD, rect, 1 if threat.moves else self.canvas.px(2))

    def draw_over(self) -> None:
        """What goes on top of the fighters."""
        for id, action in self.intents.items():
            self._arrow(self._at(id), *self._aim(id, action))
        for id in self.warned:
            pygame.draw.rect(self.canvas.surface, BAD, self.rect(self._at(id)), self.canvas.px(2))
        figures = {id: (_rounded(harm), BAD) for id, harm in self.harm.items() if harm}
        for victim in self.victims:
            at, colour = self._at(victim.id), BAD if victim.id in self.warned else GOLD
            if victim.via:
                self._arrow(self._at(victim.via), at, colour)
            pygame.draw.rect(self.canvas.surface, colour, self.rect(at), self.canvas.px(2))
            figures[victim.id] = _rounded(victim.odds.mean) * victim.harmed, colour
        figures |= {self.preview.me.id: (self.own_loss, BAD)} if self.own_loss else {}
        # A figure stays inside its fighter's cell, so that it hides no one else.
        for id, (words, colour) in figures.items() if self.size >= self.canvas.px(SMALL_CELL) else ():
            self._label(words, colour, topleft=self.rect(self._at(id)).topleft)
        if (enemy := self.preview.enemy) and (intent := self.intents.get(enemy.id)):
            self._label(self._name(enemy.id, intent), NIGHT, midbottom=self.rect(enemy.at).midtop)

    def _at(self, id: int) -> Cell:
        return self.fight.fighter(id).at

    def _aim(self, id: int, intent: Action) -> tuple[Cell, Colour]:
        """Where an intent's arrow points, and its colour."""
        if isinstance(intent, Move):
            return intent.to, SOFT
        to = getattr(intent, "at", None) or self._at(getattr(intent, "target", 0) or id)
        return to, BAD if isinstance(intent, Kindle) or self.fight.harms(intent, id) else GOOD

    def _name(self, id: int, intent: Action) -> str:
        if isinstance(intent, Strike):
            return label_of(self.fight, id, intent)
        if isinstance(intent, Kindle):
            return f"light the oil with {intent.arm}"
        options = self.fight.options(getattr(intent, "target", None), id)
        return next((one.label for one in options if one.command == intent), type(intent).__name__.lower())

    def _shade(self, cells: Collection[Cell], colour: Colour) -> None:
        self.canvas.surface.blits([(_tint(colour, self.size), self.rect(cell)) for cell in cells], False)

    def _outline(self, cells: Collection[Cell], colour: Colour) -> None:
        for x, y in cells:
            rect = self.rect((x, y))
            edges = {
                (x, y - 1): (rect.topleft, rect.topright),
                (x, y + 1): (rect.bottomleft, rect.bottomright),
                (x - 1, y): (rect.topleft, rect.bottomleft),
                (x + 1, y): (rect.topright, rect.bottomright),
            }
            for neighbour, edge in edges.items():
                if neighbour not in cells:
                    pygame.draw.line(self.canvas.surface, colour, *edge)

    def _arrow(self, start: Cell, end: Cell, colour: Colour) -> None:
        if start == end:
            return
        tail, tip = Vector2(self.rect(start).center), Vector2(self.rect(end).center)
        unit = (tip - tail).normalize() * self.size
        tail, tip = tail + unit * 0.3, tip - unit * 0.36
        pygame.draw.line(self.canvas.surface, colour, tail, tip - unit * 0.1, max(1, self.size // 16))
        pygame.draw.polygon(self.canvas.surface, colour, [tip, *(tip - unit.rotate(by) * 0.24 for by in (-28, 28))])

    def _label(self, words: str, colour: Colour, **place: tuple[int, int]) -> None:
        if words:
            image = self.canvas.rendered(words[:40], self.canvas.px(SMALL - 1), INK)
            box = image.get_rect(size=Vector2(image.get_size()) + self.canvas.scale * Vector2(7, 3), **place)
            self.canvas.box(box, mix(NIGHT, colour, 0.3))
            self.canvas.surface.blit(image, image.get_rect(center=box.center))


def _rounded(damage: Fraction) -> str:
    return f"{float(damage):.{0 if damage >= 1 else 1}f}"


@lru_cache(maxsize=8)
def _tint(colour: Colour, size: int) -> Surface:
    image = Surface((size, size))
    image.fill(colour)
    image.set_alpha(40)
    return image
