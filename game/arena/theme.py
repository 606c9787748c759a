"""Colours and text sizes. Sizes are pixels in a window of 1024 by 640, and grow with it."""

from functools import lru_cache

Colour = tuple[int, int, int]

NIGHT: Colour = (16, 17, 22)
PANEL: Colour = (24, 26, 33)
RAISED: Colour = (38, 41, 52)
LIT: Colour = (56, 61, 77)
INK: Colour = (230, 228, 221)
SOFT: Colour = (160, 165, 178)
FAINT: Colour = (112, 118, 134)
GOLD: Colour = (244, 197, 94)
GOOD: Colour = (126, 217, 130)
BAD: Colour = (245, 108, 98)
FLAME: Colour = (255, 150, 60)
STEEL: Colour = (178, 196, 222)
ICE: Colour = (143, 220, 255)
RUST: Colour = (168, 214, 74)
WHITE: Colour = (255, 255, 255)
SIDES: tuple[Colour, ...] = (
    (86, 168, 255),
    (245, 98, 88),
    (240, 205, 84),
    (196, 140, 255),
    (84, 216, 190),
    (255, 150, 205),
)

SMALL, BODY, TITLE = 11, 13, 16
# A cell under this size has no room for words or for its fighter's number.
SMALL_CELL = 26


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """`share` of the way from one colour to the other."""
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


@lru_cache(maxsize=512)
def rgb(code: str) -> Colour:
    """From `#rrggbb`. A replay is not checked against any bestiary, so anything else is grey."""
    try:
        red, green, blue = bytes.fromhex(code[1:])
    except ValueError:
        return SOFT
    return red, green, blue


def side_colour(side: int) -> Colour:
    return SIDES[side % len(SIDES)]
