"""Which font a line is set in: pygame's own, or a system font for a script that it lacks."""

from functools import lru_cache

import pygame
from pygame.font import Font

# pygame shrinks its own font by this much.
_SHRINK = 0.6875
# No font has this character, so it shows how a font draws one that it lacks.
_NO_CHARACTER = "\uffff"


def font_for(text: str, pixels: int) -> Font:
    files = () if text.isascii() else (_file_with(letter) for letter in text if letter.isalpha())
    return _font(next(filter(None, files), None), pixels)


@lru_cache(maxsize=64)
def _font(file: str | None, pixels: int) -> Font:
    return Font(file, pixels if file else round(pixels / _SHRINK))


@lru_cache(maxsize=4096)
def _file_with(letter: str) -> str | None:
    """A system font with this letter and Latin ones. None if pygame's own has it, or if no font does."""
    if _has(_font(None, 16), letter):
        return None
    return next((file for file, font in _system_fonts() if _has(font, letter)), None)


@lru_cache(maxsize=1)
def _system_fonts() -> list[tuple[str, Font]]:
    """Those that have Latin letters, with the plain sans-serif faces first."""
    fonts = []
    for name in sorted(pygame.font.get_fonts(), key=lambda name: ("sans" not in name, len(name), name)):
        try:
            if (file := pygame.font.match_font(name)) and _has(font := Font(file, 16), "a"):
                fonts.append((file, font))
        except (OSError, pygame.error):
            continue
    return fonts


def _has(font: Font, letter: str) -> bool:
    if not font.size(letter)[0]:
        return False
    drawn, missing = (font.render(one + " ", False, "white") for one in (letter, _NO_CHARACTER))
    return pygame.image.tobytes(drawn, "P") != pygame.image.tobytes(missing, "P")
