"""Missiles, areas, sparks, frost, lightning and floating words."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import Rect, Surface, Vector2

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.draw.ground import scatter
from scathe.game.arena.state.animator import Animator, Position, Visual
from scathe.game.arena.theme import NIGHT, SMALL_CELL, WHITE, mix


def draw_visuals(canvas: Canvas, animator: Animator, middle: Callable[[Position], Vector2], size: int) -> None:
    """A word is left out if it would cover a number, or if the cells are small. The log still has it."""
    taken: list[Rect] = []
    for visual in sorted(animator.visuals, key=lambda visual: (bool(visual.text), visual.kind == "word")):
        done = (animator.now - visual.start) / visual.length
        if done < 0 or not visual.cells:
            continue
        points = [middle(cell) for cell in visual.cells]
        if not visual.text:
            _shape(canvas.surface, visual, done, points, size)
        elif visual.kind == "number" or size >= canvas.px(SMALL_CELL):
            image, rect = _float(canvas, visual, done, points[0], size)
            if rect.collidelist(taken) < 0:
                canvas.surface.blit(image, rect)
                taken.append(rect.inflate(0, -rect.height // 3))


def _shape(surface: Surface, visual: Visual, done: float, points: list[Vector2], size: int) -> None:
    thick = max(2, size // 16)
    if visual.kind == "missile":
        head, tail = points[0].lerp(points[1], done), points[0].lerp(points[1], max(0, done - 0.22))
        pygame.draw.line(surface, visual.colour, tail, head, thick)
        pygame.draw.circle(surface, visual.colour, head, thick * 1.8)
        pygame.draw.circle(surface, WHITE, head, thick)
    elif visual.kind == "area":
        _wave(surface, visual, done, points[0], points[1:], size)
    elif visual.kind == "bolt":
        for start, end in pairwise(points):
            _fork(surface, visual, start, end, int(done * 9), size)
    else:
        flake = sprites.mark("chilled", max(9, size // 4)) if visual.kind == "frost" else None
        for spark in range(7):
            way = Vector2(1, 0).rotate(spark * 360 / 7 + scatter(visual.cells[0], int(visual.start * 10)))
            at = points[0] + way * size * (0.2 + 0.42 * math.sqrt(done))
            if flake:
                surface.blit(flake, flake.get_rect(center=(round(at.x), round(at.y))))
            else:
                pygame.draw.line(surface, visual.colour, at, at + way * size * 0.2 * (1 - done), thick)


def _wave(surface: Surface, visual: Visual, done: float, origin: Vector2, cells: list[Vector2], size: int) -> None:
    """In each cell a flash opens into a ring, later the further it is from the origin."""
    furthest = max((origin.distance_to(at) for at in cells), default=0) or 1
    for at in cells:
        age = done * 1.6 - 0.6 * origin.distance_to(at) / furthest
        if 0 < age < 1:
            radius = size * (0.15 + 0.4 * age)
            pygame.draw.circle(
                surface, mix(visual.colour, WHITE, 0.6 * (1 - age)), at, radius, 1 + round(radius * (1 - age) ** 2)
            )


def _fork(surface: Surface, visual: Visual, start: Vector2, end: Vector2, flicker: int, size: int) -> None:
    if start == end:
        return
    joints, across = max(3, round(2.5 * start.distance_to(end) / size)), (end - start).normalize().rotate(90)
    bends = [
        start.lerp(end, joint / joints) + across * size * (scatter((joint, round(end.y)), flicker) % 100 - 50) / 210
        for joint in range(1, joints)
    ]
    for colour, width in (
        (mix(visual.colour, NIGHT, 0.5), size // 8),
        (visual.colour, size // 14),
        (WHITE, size // 40),
    ):
        pygame.draw.lines(surface, colour, False, [start, *bends, end], max(1, width))


@lru_cache(maxsize=200)
def _outlined(letters: Surface, shadow: Surface) -> Surface:
    image = Surface((letters.get_width() + 2, letters.get_height() + 2), pygame.SRCALPHA)
    for corner in ((0, 1), (2, 1), (1, 0), (1, 2), (2, 2)):
        image.blit(shadow, corner)
    image.blit(letters, (1, 1))
    return image


def _float(canvas: Canvas, visual: Visual, done: float, at: Vector2, size: int) -> tuple[Surface, Rect]:
    line = max(canvas.px(13), min(round(size * 0.4), canvas.px(22)))
    pixels = line if visual.kind == "number" else max(canvas.px(10), round(line * 0.68))
    image = _outlined(canvas.rendered(visual.text, pixels, visual.colour), canvas.rendered(visual.text, pixels, NIGHT))
    image.set_alpha(round(255 * min(1, 4 * (1 - done))))
    rect = image.get_rect(center=(round(at.x), round(at.y - size * 0.3 - done * line * 3.4)))
    clip = canvas.surface.get_clip()
    rect.x = max(clip.x, min(rect.x, clip.right - rect.width))
    return image, rect
