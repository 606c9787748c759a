"""A replay as an animated GIF of the map and the log. It opens no window."""

import io
import itertools
from collections.abc import Iterator
from copy import copy
from typing import Any

import pygame
from pygame import Rect, Surface

from scathe.game.arena.draw.board import Board
from scathe.game.arena.draw.canvas import Canvas
from scathe.game.arena.draw.log import draw_lines
from scathe.game.arena.fight.playback import Playback
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.state.animator import Animator
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import INK, NIGHT, PANEL, SMALL, SOFT, TITLE
from scathe.game.pictures import GIF_MARK, pillow
from scathe.systems.data.files import PathLike, check_writable, write_atomically
from scathe.systems.log.wording import capital

SIZE = (840, 420)
FRAME_SECONDS = 0.08
# A longer fight is sped up to fit, which bounds the time and memory that it takes.
LONGEST_SECONDS = 30
_BOARD, _LOG = Rect(8, 44, 560, 368), Rect(576, 44, 256, 368)
_LAST_FRAME_SECONDS = 3
_PALETTE_SAMPLES_EVERY = 16


def write_gif(playback: Playback, path: PathLike) -> None:
    check_writable(path)
    images = pillow()

    def picture(surface: Surface) -> Any:
        return images.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))

    # With one palette and no dither, each frame stores only what changed.
    samples = [picture(surface).tobytes() for surface in _film(playback, _PALETTE_SAMPLES_EVERY)]
    sheet = images.frombytes("RGB", (SIZE[0], SIZE[1] * len(samples)), b"".join(samples))
    palette = sheet.quantize(255, images.Quantize.MAXCOVERAGE, kmeans=1)
    frames = [picture(surface).quantize(palette=palette, dither=images.Dither.NONE) for surface in _film(playback)]
    times = [round(FRAME_SECONDS * 1000)] * (len(frames) - 1) + [_LAST_FRAME_SECONDS * 1000]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0, comment=GIF_MARK)
    write_atomically(path, file.getvalue())


def _film(playback: Playback, every: int = 1) -> Iterator[Surface]:
    """Play a copy of the replay from its start, and draw every so many frames and the last on one surface."""
    playback = copy(playback)
    playback.seek(0)
    arena, canvas, surface = Arena(playback, auto=True), Canvas(), Surface(SIZE)
    board = Board(canvas, Controls(arena, write_gif))
    speed = max(1, _seconds(playback) / LONGEST_SECONDS)
    for number in itertools.count():
        last = arena.over and not arena.animator.moving
        if last or not number % every:
            canvas.begin(surface, 1)
            surface.fill(NIGHT)
            title, details = playback.title, playback.heading()[1]
            canvas.text(capital(title), (_BOARD.x + 2, 22), INK, TITLE, _BOARD.width)
            canvas.text(details, (_LOG.right - 2, 22), SOFT, SMALL, _LOG.width, "right")
            board.draw(_BOARD)
            canvas.box(_LOG, PANEL)
            draw_lines(canvas, _LOG.inflate(-12, -12), arena)
            yield surface
        if last:
            return
        # In short updates, since one plays only so many goes.
        for _ in range(parts := int(2 * speed)):
            arena.update(FRAME_SECONDS * speed / parts)


def _seconds(playback: Playback) -> float:
    """How long the replay takes at normal speed."""
    animator = Animator(playback.frames[0])
    animator.use(playback.rules)
    for frame in playback.frames[1:]:
        animator.advance(animator.play(frame))
    return animator.now
