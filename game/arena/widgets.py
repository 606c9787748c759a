"""Sprites, buttons and dialogs as plain data. A dialog (a menu, a prompt or a sheet to read) pauses the fight."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from scathe.game.arena.theme import INK, Colour

Callback = Callable[[], object]


class Sprite(NamedTuple):
    """The first of `pixels`, `rows` and `shape` that is set gets drawn. `scale` is its height on the map, in cells."""

    shape: str
    colour: str
    scale: float = 1
    rows: tuple[str, ...] = ()
    # An image's RGBA bytes, and its size.
    pixels: bytes = b""
    size: tuple[int, int] = (0, 0)


class Button(NamedTuple):
    """A button, for both the mouse and the `key` that it shows. A `dim` one still answers, to say why not."""

    label: str
    key: str
    callback: Callback
    tip: str | Callable[[], str] = ""
    on: bool = False
    dim: bool = False
    note: str = ""


@dataclass
class Item:
    """A row of a menu. `note` is shown beside the label and `about` below the menu. A `why_not` disables it."""

    label: str
    callback: Callback
    note: str = ""
    about: str = ""
    why_not: str = ""
    ticked: bool | None = None
    figure: Sprite | None = None
    # Gives a second line, which can change while the menu is open.
    odds: Callable[[], str] | None = None


@dataclass
class Menu:
    title: str
    items: list[Item]
    columns: int = 1
    index: int = 0
    about: str = ""

    def move(self, by: int) -> None:
        self.index = max(0, min(len(self.items) - 1, self.index + by))

    def jump(self, letter: str) -> None:
        """To the next item that starts with this letter."""
        count = len(self.items)
        after = ((self.index + step) % count for step in range(1, count + 1))
        self.index = next((at for at in after if self.items[at].label.lower().startswith(letter)), self.index)


@dataclass
class Picker(Menu):
    """The menu of shipped scenes, drawn with their maps. `scenes` has the name of each item's scene."""

    scenes: list[str] = field(default_factory=list)


@dataclass
class Prompt:
    """A line to type. The first letter typed replaces the suggestion."""

    title: str
    text: str
    accept: Callable[[str], object]
    about: str = ""
    error: str = ""
    fresh: bool = True

    def type(self, letters: str) -> None:
        letters = "".join(filter(str.isprintable, letters))
        self.text, self.fresh, self.error = (("" if self.fresh else self.text) + letters)[:500], False, ""

    def backspace(self) -> None:
        self.text, self.fresh, self.error = self.text[:-1], False, ""

    def clear(self) -> None:
        self.text = self.error = ""


@dataclass(frozen=True)
class Row:
    """A line of a table. The last cell wraps, and spans any columns that are left."""

    cells: tuple[str, ...]
    colour: Colour = INK


@dataclass
class Sheet:
    title: str
    rows: list[Row]
    top: int = 0

    def scroll(self, by: int) -> None:
        self.top = max(0, self.top + by)


@dataclass
class Explanation(Sheet):
    """The sheet that explains one line of the log. The log can still be clicked beside it."""


Dialog = Menu | Prompt | Sheet
