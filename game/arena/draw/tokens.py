"""A fighter on the board: its figure, its side's ring and badge, its bars and its marks."""

import math
from functools import lru_cache

import pygame
from pygame import BLEND_RGB_ADD, BLEND_RGB_MULT, BLEND_RGBA_MULT, SRCALPHA, Rect, Surface

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.theme import BAD, GOLD, GOOD, ICE, INK, NIGHT, SMALL_CELL, STEEL, Colour, mix, side_colour
from scathe.game.arena.widgets import Sprite
from scathe.game.encounter import Look
from scathe.systems.log.wording import capital

_MOST_MARKS = 3
_EMPTY: Colour = (70, 66, 74)


def health_colour(look: Look) -> Colour:
    share = look.hp / look.max_hp if look.max_hp else 1
    return GOOD if share > 0.5 else GOLD if share > 0.25 else BAD


def number_of(look: Look) -> str:
    """The 2 of goblin 2."""
    last = look.name.rpartition(" ")[2]
    return last if last.isascii() and last.isdigit() and len(last) < 4 else ""


@lru_cache(maxsize=300)
def body(sprite: Sprite, state: str, chill: int, side: int, size: int, left: bool, flash: bool) -> Surface:
    """A fighter in a cell of this size. The cell is at the middle of the foot, and a large figure spills out of it."""
    whole, tall = round(size * max(1, sprite.scale)), max(1, round(size * 0.9 * sprite.scale))
    image, cell = Surface((whole, whole), SRCALPHA), Rect((whole - size) // 2, whole - size, size, size)
    figure = sprites.figure(sprite, tall, left).copy()
    if state == "standing":
        ring = Rect(cell.x + size * 0.06, cell.y + size * 0.64, size * 0.88, size * 0.28)
        pygame.draw.ellipse(image, (*side_colour(side), 80), ring)
        pygame.draw.ellipse(image, side_colour(side), ring, max(1, size // 26))
    elif state != "object":
        figure = pygame.transform.rotate(figure, -90 if left else 90)
        figure = pygame.transform.smoothscale(figure, (tall, round(tall * 0.7)))
        if state != "dying":
            figure.fill((150, 140, 140, 110), special_flags=BLEND_RGBA_MULT)
    if chill:
        figure.fill((150, 195, 255), special_flags=BLEND_RGB_MULT)
        figure.fill([min(chill, 5) * part for part in (6, 12, 18)], special_flags=BLEND_RGB_ADD)
    if flash:
        figure.fill((170, 170, 170), special_flags=BLEND_RGB_ADD)
    image.blit(figure, figure.get_rect(midbottom=(cell.centerx, max(tall, whole - round(size * 0.13)))))
    # Ice climbs with each level.
    for shard in range(5 * bool(chill)):
        x, height = size * (0.16 + 0.17 * shard), size * (0.1 + 0.09 * min(chill, 5)) * (1, 0.65)[shard % 2]
        points = [(x - size * 0.07, size * 0.86), (x, size * 0.86 - height), (x + size * 0.07, size * 0.86)]
        pygame.draw.polygon(image, mix(ICE, INK, shard % 2 * 0.6), [(cell.x + x, cell.y + y) for x, y in points])
    return _packed(image)


class Gauges:
    """A fighter's badge, bars and marks, drawn once for each way that it looks."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self.of = lru_cache(maxsize=600)(self._draw)

    def _draw(self, look: Look, side: int, size: int, goal: str = "") -> Surface:
        image = Surface((size, size), SRCALPHA)
        thick, badge = max(2, size // 13), max(6, round(size * 0.25))
        bar = Rect(badge, size - thick - 1, size - badge - max(2, size // 14), thick)
        if look.side:
            image.blit(sprites.badge(side, badge), (0, size - badge))
        if look.side or look.hp < look.max_hp:
            _bar(image, bar, look.hp / (look.max_hp or 1), health_colour(look), 1)
        if look.absorbs:
            width = max(2, round(bar.width * min(1, look.absorbs / (look.max_hp or 1))))
            image.fill(ICE, (bar.right - width, bar.y, width, bar.height))
        if look.max_armour:
            # In plates, so that it is not told from hit points by colour alone.
            plates = math.ceil(look.max_armour) if bar.width >= 3 * look.max_armour else 1
            thin = thick if 24 < size < 52 else thick - 1
            upper = Rect(bar.x, bar.y - thin - 1, bar.width, thin)
            _bar(image, upper, look.armour / look.max_armour, STEEL, plates)
        # A few, down one edge, so that the figure stays in sight. The inspector lists them all.
        marks = [goal] * bool(goal) + ["dying"] * (look.state == "dying") + ["wounded"] * bool(look.injuries)
        small = max(7, round(size * 0.24))
        for place, status in enumerate([*marks, *look.statuses][:_MOST_MARKS]):
            mark = sprites.mark(status, small) or self._label(capital(status[:2]), small * 3 // 4, GOLD)
            image.blit(mark, mark.get_rect(topright=(size, small * place)))
        if size >= self._canvas.px(SMALL_CELL) and (number := number_of(look)):
            image.blit(self._label(number, max(10, size // 5), INK), (0, size - badge - max(10, size // 5) - 2))
        return _packed(image)

    def _label(self, text: str, pixels: int, colour: Colour) -> Surface:
        letters = self._canvas.rendered(text, pixels, colour)
        image = Surface((letters.get_width() + 2, letters.get_height()), SRCALPHA)
        image.fill((*NIGHT, 200))
        image.blit(letters, (1, 0))
        return image


def _packed(image: Surface) -> Surface:
    """Most of a token is clear, and run lengths skip that."""
    image.set_alpha(255, pygame.RLEACCEL)
    return image


def _bar(image: Surface, rect: Rect, share: float, colour: Colour, pieces: int) -> None:
    image.fill(NIGHT, rect.inflate(2, 2))
    image.fill(_EMPTY, rect)
    if share > 0:
        image.fill(colour, (*rect.topleft, max(1, round(rect.width * min(1, share))), rect.height))
    for piece in range(1, pieces):
        image.fill(NIGHT, (rect.x + rect.width * piece // pieces, rect.y, 1, rect.height))
