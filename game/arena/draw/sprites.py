"""Figures, status marks and side badges, coloured and sized."""

import math
from functools import lru_cache

import pygame
from pygame import SRCALPHA, Surface

from scathe.game.arena.theme import NIGHT, WHITE, Colour, mix, rgb, side_colour
from scathe.game.arena.widgets import Sprite
from scathe.game.pictures import art

PLAIN_SHAPE = "person"
_OUTLINE: Colour = (9, 9, 13)
# The corners of each side's badge, and the turn that stands it upright. Six shapes, so colour is never alone.
_BADGES = ((20, 0.0), (3, -0.25), (4, 0.125), (4, 0.0), (3, 0.25), (5, -0.25))


@lru_cache(maxsize=512)
def figure(sprite: Sprite, size: int, left: bool = False) -> Surface:
    """A fighter's picture, standing at the foot of a square of this size."""
    if sprite.pixels:
        image = pygame.image.frombytes(sprite.pixels, sprite.size, "RGBA")
    else:
        figures = art()["figures"]
        rows = " ".join(sprite.rows) or figures.get(sprite.shape, figures[PLAIN_SHAPE])
        image = _pixels(rows, rgb(sprite.colour), outlined=True)
    side = max(image.get_size())
    square = Surface((side, side), SRCALPHA)
    square.blit(image, image.get_rect(midbottom=(side // 2, side)))
    return pygame.transform.flip(_sized(square, size), left, False)


@lru_cache(maxsize=128)
def mark(status: str, size: int) -> Surface | None:
    rows = art()["marks"].get(status)
    return _sized(_pixels(rows, WHITE, outlined=True), size) if rows else None


@lru_cache(maxsize=16)
def flames(size: int) -> list[Surface]:
    return [_sized(_pixels(rows, WHITE, outlined=False), size) for rows in art()["flames"].values()]


@lru_cache(maxsize=128)
def badge(side: int, size: int) -> Surface:
    """A side's shape in its colour."""
    corners, turn = _BADGES[side % len(_BADGES)]
    large = Surface((64, 64), SRCALPHA)
    for radius, colour in ((32, NIGHT), (26, side_colour(side))):
        angles = [math.tau * (turn + corner / corners) for corner in range(corners)]
        reach, drop = (radius * 1.15, -28 * turn) if corners == 3 else (radius, 0)
        pygame.draw.polygon(
            large, colour, [(32 + reach * math.cos(a), 32 + drop + reach * math.sin(a)) for a in angles]
        )
    return pygame.transform.smoothscale(large, (size, size))


def _pixels(text: str, colour: Colour, *, outlined: bool) -> Surface:
    rows = text.split()
    palette = {letter: rgb(code) for letter, code in art()["palette"].items()}
    palette |= {"#": colour, "+": mix(colour, WHITE, 0.35), "-": mix(colour, NIGHT, 0.38)}
    image = Surface((len(rows[0]) + 2 * outlined, len(rows) + 2 * outlined), SRCALPHA)
    dots = [(x, y, letter) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter != "."]
    for x, y, _ in dots if outlined else ():
        image.fill(_OUTLINE, (x, y + 1, 3, 1))
        image.fill(_OUTLINE, (x + 1, y, 1, 3))
    for x, y, letter in dots:
        image.set_at((x + outlined, y + outlined), palette[letter])
    return image


def _sized(image: Surface, size: int) -> Surface:
    """Blown up by a whole number and then eased down, which keeps pixels even and sharp at any size."""
    whole = image.get_width() * (size // image.get_width() + 1) * 2
    return pygame.transform.smoothscale(pygame.transform.scale(image, (whole, whole)), (max(1, size), max(1, size)))
