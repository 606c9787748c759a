"""The map's tiles. Each has the colour of its row in `TILES`, and a pattern so that colour is not the only cue."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from scathe.game.arena.theme import NIGHT, WHITE, Colour, mix
from scathe.game.encounter import TILES, Cell, Grid

_DOTS = 16
_FLOOR = TILES["floor"].colour
_STONE: Colour = (92, 97, 116)
# A thin wall is drawn as a pillar, which is lit on top, or it would look like a pit.
_PILLAR = mix(_STONE, NIGHT, 0.15)
_RIMS = ((0, 0, 16, 1), (0, 15, 16, 1), (0, 0, 1, 16), (15, 0, 1, 16))
_SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))


def paint_ground(surface: Surface, grid: Grid, origin: tuple[int, int], size: int) -> None:
    """Every cell that falls on the surface, with the map's corner at `origin`."""
    left, top = origin
    for y in range(max(0, -top // size), min(grid.height, (surface.get_height() - top) // size + 1)):
        for x in range(max(0, -left // size), min(grid.width, (surface.get_width() - left) // size + 1)):
            terrain = grid.terrain((x, y))
            edges = tuple(grid.terrain((x + dx, y + dy)) != terrain for dx, dy in _SIDES)
            if terrain == "floor":
                edges = (grid.terrain((x, y - 1)) == "wall", False, False, False)
            elif terrain == "wall" and _thin(grid, x, y):
                terrain = "pillar"
            surface.blit(tile(terrain, size, edges, scatter((x, y)) % 6), (left + x * size, top + y * size))


def _thin(grid: Grid, x: int, y: int) -> bool:
    """Whether a wall is part of no solid square of four."""
    squares = (((x + dx, y), (x, y + dy), (x + dx, y + dy)) for dx in (-1, 1) for dy in (-1, 1))
    return all(any(cell in grid.open for cell in square) for square in squares)


def scatter(cell: Cell, salt: int = 0) -> int:
    """A number that looks random, and is the same every time."""
    mixed = (cell[0] * 73856093 ^ cell[1] * 19349663 ^ salt * 83492791) * 2654435761
    return mixed >> 13 & 0xFFFF


@lru_cache(maxsize=600)
def tile(terrain: str, size: int, edges: tuple[bool, ...] = (True,) * 4, variant: int = 0) -> Surface:
    """`edges` says where other terrain lies: above, below, left and right."""
    image, colour = Surface((_DOTS, _DOTS)), _PILLAR if terrain == "pillar" else TILES[terrain].colour
    dark = mix(colour, NIGHT, 0.4)
    above, below, left, right = edges
    image.fill(colour)
    x, y = 2 + variant * 5 % 7, 3 + variant * 3 % 5
    if terrain == "floor":
        if variant < 2:
            image.fill(mix(colour, WHITE, 0.05), (x + 2, y + variant * 4, 2, 1))
        if above:
            image.fill(dark, (0, 0, _DOTS, 2))
    elif terrain in ("wall", "pillar"):
        for there, rim in zip(edges, _RIMS, strict=True):
            if there:
                image.fill(_STONE, rim)
        if below:
            image.fill(mix(_STONE, NIGHT, 0.3), (0, 9, _DOTS, 7))
            image.fill(_STONE, (0, 8, _DOTS, 1))
            for joint in ((0, 12, _DOTS, 1), (4, 9, 1, 3), (12, 9, 1, 3), (8, 13, 1, 3), (0, 13, 1, 3)):
                image.fill(mix(_STONE, NIGHT, 0.62), joint)
    elif terrain == "water":
        for at_x, at_y in ((x, y), (11 - x, y + 6)):
            for dx, dy in ((0, 1), (1, 0), (2, 0), (3, 1), (4, 1), (5, 0)):
                image.set_at((at_x + dx, at_y + dy), mix(colour, (120, 190, 255), 0.36))
        image.fill(dark, (0, 0, _DOTS, 2 * above))
    elif terrain == "oil":
        pygame.draw.ellipse(image, (74, 54, 92), (x, y, 6, 4), 1)
        image.fill((122, 104, 62), (x + 1, y, 3, 1))
        image.fill((52, 72, 76), (12 - x, y + 6, 3, 1))
    elif terrain == "pit":
        for depth in range(6 * above):
            image.fill(mix((58, 50, 48), colour, depth / 6), (0, depth, _DOTS, 1))
        for there, rim in zip(edges, _RIMS, strict=True):
            if there:
                image.fill((104, 96, 92), rim)
    elif not TILES[terrain].fire:  # the board draws moving flames over fire; any other terrain is speckled
        for speck in ((x, y), (13 - x, y + 3), (x + 3, y + 7)):
            image.fill(mix(colour, WHITE, 0.3), (*speck, 2, 1))
    if terrain in ("water", "oil", "flames"):
        for corner_x, beside in ((0, left), (14, right)):
            for corner_y, level in ((0, above), (14, below)):
                if beside and level:
                    image.fill(_FLOOR, (corner_x, corner_y + bool(corner_y), 2, 1))
                    image.fill(_FLOOR, (corner_x + bool(corner_x), corner_y, 1, 2))
    sized = pygame.transform.scale(image, (size, size))
    if terrain not in ("wall", "pillar", "pit") and size > 8:
        pygame.draw.lines(sized, mix(colour, NIGHT, 0.3), False, [(0, size - 1), (size - 1, size - 1), (size - 1, 0)])
    return sized


def thumbnail(grid: Grid, size: int) -> Surface:
    image = Surface((grid.width * size, grid.height * size))
    for y in range(grid.height):
        for x in range(grid.width):
            ground = grid.tile((x, y))
            image.fill(_STONE if ground.name == "wall" else ground.colour, Rect(x * size, y * size, size, size))
    return image
