"""Opening the window, and running it until it closes."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

import pygame

from scathe.components import ScatheError
from scathe.game.arena.fight.live import LiveFight, Origin
from scathe.game.arena.fight.playback import Playback
from scathe.game.arena.fight.source import FightSource
from scathe.game.arena.gif import write_gif
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.window import FRAMES_A_SECOND, Window
from scathe.game.encounter import OPENING, Setup
from scathe.systems.data.files import PathLike, write_atomically

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".tga")
# After a stall, such as a dragged window, the fight takes up where it was.
_LONGEST_FRAME = 0.1
IDLE_FRAMES_A_SECOND = 30


def run(
    source: PathLike = OPENING,
    *,
    rules: PathLike | None = None,
    data: Sequence[PathLike] = (),
    changes: Sequence[str] = (),
    seed: int | None = None,
    auto: bool = False,
    frames: int | None = None,
    screenshot: PathLike | None = None,
    size: tuple[int, int] | None = None,
    resume: PathLike | None = None,
    replay: PathLike | None = None,
    setup: Setup | None = None,
) -> None:
    """The options of `scathe arena`. Returns when the window closes, or after `frames` of exactly 1/60 s.

    `setup` adds a game's own steps, as for `Encounter`. Run 1,000 sends it to other processes, so it has to pickle.
    """
    if screenshot is not None:
        _check_picture(Path(screenshot))
    if replay is not None:
        fight: FightSource = Playback.open(replay)
    elif resume is not None:
        fight = LiveFight.resume(resume, setup)
    else:
        fight = LiveFight.open(Origin(source, rules, data, changes), seed, setup)
    arena = Arena(fight, auto=auto, setup=setup)
    try:
        window = Window(arena, size)
        if not _on_screen() and frames is None and "SDL_VIDEODRIVER" not in os.environ:
            raise ScatheError("there is no display to open a window on; `scathe fight` needs none")
        loop(window) if frames is None else _fixed_frames(window, frames)
        if screenshot is not None:
            picture = io.BytesIO()
            pygame.image.save(window.canvas.surface, picture, Path(screenshot).name.lower())
            write_atomically(screenshot, picture.getvalue())
    finally:
        arena.close()
        pygame.display.quit()


def loop(window: Window) -> None:
    """Run in real time until the window closes. An idle window looks for input less often."""
    clock, busy = pygame.time.Clock(), True
    while window.arena.running:
        passed = clock.tick(FRAMES_A_SECOND if busy else IDLE_FRAMES_A_SECOND) / 1000
        busy = window.frame(min(passed, _LONGEST_FRAME))


def _fixed_frames(window: Window, frames: int) -> None:
    clock = pygame.time.Clock()
    for _ in range(frames):
        clock.tick(FRAMES_A_SECOND if _on_screen() else 0)
        window.frame()
        if not window.arena.running:
            break


def _on_screen() -> bool:
    return pygame.display.get_driver() not in ("dummy", "offscreen")


def replay_to_gif(replay: PathLike, gif: PathLike) -> None:
    """Write a replay or a saved fight as an animation with its log. It needs no display."""
    write_gif(Playback.open(replay), gif)


def _check_picture(path: Path) -> None:
    if path.suffix.lower() not in _PICTURES:
        raise ScatheError(f"{path}: a screenshot's name ends in one of {', '.join(_PICTURES)}")
    if not path.parent.is_dir():
        raise ScatheError(f"{path}: cannot be written: there is no such folder")
