"""Which lines of the log are shown, how far back it is scrolled, and what explains a line."""

from collections.abc import Mapping

from scathe.game.arena.theme import INK, SOFT, Colour
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Entry, Fell, Happening, Moved, Used
from scathe.systems.core.events import Explained
from scathe.systems.core.explanation import Line
from scathe.systems.data.wording import figure

# How far back a consequence looks for the hit that caused it.
_MOST_CONSEQUENCES = 50


class LogView:
    """Each entry is filtered once, so a frame costs the same however long the log is."""

    def __init__(self) -> None:
        self.fighter = 0
        self.moves = False
        self.reset([])

    def reset(self, entries: list[Entry]) -> None:
        self.entries, self._filtered = entries, 0
        self.lines: list[int] = []
        """The indexes of the entries that pass the filter."""
        self.bottom: int | None = None
        """The line at the foot of the panel, or None to follow the fight."""
        self.chosen: int | None = None
        self.in_view = range(0)
        self.catch_up()

    def catch_up(self) -> None:
        self.lines += (at for at in range(self._filtered, len(self.entries)) if self._shows(self.entries[at]))
        self._filtered = len(self.entries)

    def filter(self, fighter: int, moves: bool) -> None:
        self.fighter, self.moves = fighter, moves
        self.reset(self.entries)

    @property
    def last(self) -> int:
        return len(self.lines) - 1 if self.bottom is None else self.bottom

    def scroll(self, by: int) -> None:
        if by > 0 or self.in_view.start > 0:
            self.scroll_to(self.last + max(by, -self.in_view.start))

    def scroll_to(self, line: int) -> None:
        self.bottom = None if line >= len(self.lines) - 1 else max(0, line)

    def choose(self, line: int) -> Entry:
        self.chosen = line = max(0, min(line, len(self.lines) - 1))
        if line not in self.in_view:
            self.scroll_to(line)
        return self.entries[self.lines[line]]

    def explanation(self, line: int, colours: Mapping[str, Colour]) -> list[Row]:
        """A cast, a death or a status has no dice of its own, and is explained by its hit."""
        at = self.lines[line]
        entry = self.entries[at]
        if isinstance(entry.event, Used | Fell):
            near = self.entries[at : at + _MOST_CONSEQUENCES]
        else:
            near = (
                []
                if isinstance(entry.event, Happening)
                else self.entries[max(0, at - _MOST_CONSEQUENCES) : at + 1][::-1]
            )
        for event in (one.event for one in near if one.turn == entry.turn):
            same = event.target == entry.event.target and event.source == entry.event.source
            if same and isinstance(event, Explained) and event.notes:
                return [_row(one, colours) for one in event.lines]
        return [Row(("No dice were rolled for this.",), SOFT)]

    def _shows(self, entry: Entry) -> bool:
        event = entry.event
        if isinstance(event, Moved) and not self.moves:
            return False
        return not self.fighter or self.fighter in (event.target, event.source)


def _row(line: Line, colours: Mapping[str, Colour]) -> Row:
    rule = line.rule.replace("_", " ")
    if line.before is None:
        return Row((rule, "", line.text), SOFT)
    moved = f"{line.type or line.measure} {figure(line.before)} » {figure(line.after)}"
    return Row((rule, moved, line.text), colours.get(line.type, INK))
