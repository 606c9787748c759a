"""Missiles, sparks, frost, lightning and floating words."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import Rect, Surface, Vector2

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.draw.ground import scatter
from scathe.game.arena.stage import Effect, Place, Stage
from scathe.game.arena.theme import NIGHT, SMALL_CELL, WHITE, mix


def draw_effects(canvas: Canvas, stage: Stage, middle: Callable[[Place], Vector2], size: int) -> None:
    """Numbers have first claim on the air. What would cover them, or a map of small cells, is left to the log."""
    taken: list[Rect] = []
    for effect in sorted(stage.effects, key=lambda effect: (bool(effect.text), effect.kind == "word")):
        done = (stage.now - effect.start) / effect.length
        if done < 0 or not effect.cells:
            continue
        points = [middle(cell) for cell in effect.cells]
        if not effect.text:
            _shape(canvas.surface, effect, done, points, size)
        elif effect.kind == "number" or size >= canvas.px(SMALL_CELL):
            image, rect = _float(canvas, effect, done, points[0], size)
            if rect.collidelist(taken) < 0:
                canvas.surface.blit(image, rect)
                taken.append(rect.inflate(0, -rect.height // 3))


def _shape(surface: Surface, effect: Effect, done: float, points: list[Vector2], size: int) -> None:
    thick = max(2, size // 16)
    if effect.kind == "missile":
        head, tail = points[0].lerp(points[1], done), points[0].lerp(points[1], max(0, done - 0.22))
        pygame.draw.line(surface, effect.colour, tail, head, thick)
        pygame.draw.circle(surface, effect.colour, head, thick * 1.8)
        pygame.draw.circle(surface, WHITE, head, thick)
    elif effect.kind == "lightning":
        for start, end in pairwise(points):
            _fork(surface, effect, start, end, int(done * 9), size)
    else:
        flake = sprites.mark("chilled", max(9, size // 4)) if effect.kind == "frost" else None
        for spark in range(7):
            way = Vector2(1, 0).rotate(spark * 360 / 7 + scatter(effect.cells[0], int(effect.start * 10)))
            at = points[0] + way * size * (0.2 + 0.42 * math.sqrt(done))
            if flake:
                surface.blit(flake, flake.get_rect(center=(round(at.x), round(at.y))))
            else:
                pygame.draw.line(surface, effect.colour, at, at + way * size * 0.2 * (1 - done), thick)


def _fork(surface: Surface, effect: Effect, start: Vector2, end: Vector2, flicker: int, size: int) -> None:
    if start == end:
        return
    joints, across = max(3, round(2.5 * start.distance_to(end) / size)), (end - start).normalize().rotate(90)
    bends = [
        start.lerp(end, joint / joints) + across * size * (scatter((joint, round(end.y)), flicker) % 100 - 50) / 210
        for joint in range(1, joints)
    ]
    for colour, width in (
        (mix(effect.colour, NIGHT, 0.5), size // 8),
        (effect.colour, size // 14),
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


def _float(canvas: Canvas, effect: Effect, done: float, at: Vector2, size: int) -> tuple[Surface, Rect]:
    line = max(canvas.px(13), min(round(size * 0.4), canvas.px(22)))
    pixels = line if effect.kind == "number" else max(canvas.px(10), round(line * 0.68))
    image = _outlined(canvas.rendered(effect.text, pixels, effect.colour), canvas.rendered(effect.text, pixels, NIGHT))
    image.set_alpha(round(255 * min(1, 4 * (1 - done))))
    rect = image.get_rect(center=(round(at.x), round(at.y - size * 0.3 - done * line * 3.4)))
    clip = canvas.surface.get_clip()
    rect.x = max(clip.x, min(rect.x, clip.right - rect.width))
    return image, rect
