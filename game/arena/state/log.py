"""Which lines of the log are shown, how far back it is scrolled, and what explains a line."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from scathe.game.arena.theme import FAINT, INK, SOFT, WHITE, Colour
from scathe.game.arena.widgets import Row
from scathe.game.encounter import AreaUsed, Entry, Fell, Happening, Moved, Used
from scathe.systems.log.events import Explained
from scathe.systems.log.explanation import Line
from scathe.systems.log.narrator import Narrator
from scathe.systems.log.wording import figure
from scathe.systems.steps import Steps

# How far back a consequence looks for the hit that caused it.
_MOST_CONSEQUENCES = 50


class LogLine(NamedTuple):
    """A sentence, and the index of the first entry that it tells. Its moment ends before the index `end`."""

    text: str
    at: int
    end: int


class LogView:
    """Each entry is put into words once, so a frame costs the same however long the log is."""

    def __init__(self) -> None:
        self.fighter, self.moves = 0, False
        self.entries: list[Entry] = []
        self.narrate(Narrator())

    def narrate(self, narrator: Narrator) -> None:
        """Tell it all again, in this voice."""
        self.narrator, self.lines = narrator, list[LogLine]()
        self.reset(self.entries)

    def reset(self, entries: list[Entry]) -> None:
        """After a jump in time. The lines about what still holds are kept."""
        lines, old = self.lines, self.entries
        while lines and not (lines[-1].end <= len(entries) and entries[lines[-1].end - 1] is old[lines[-1].end - 1]):
            lines.pop()
        self.entries, self._told = entries, lines[-1].end if lines else 0
        self.bottom: int | None = None
        """The line at the foot of the panel, or None to follow the fight."""
        self.chosen: int | None = None
        self.in_view = range(0)
        self.catch_up()

    def catch_up(self) -> None:
        """Only repeats within one moment are folded, so that a line never changes once it is shown."""
        entries = self.entries
        for _, moment in groupby(range(self._told, len(entries)), lambda at: entries[at].turn):
            indexes = list(moment)
            places = {id(entries[at].event): at for at in indexes}
            events = (entries[at].event for at in indexes if self._shows(entries[at]))
            for text, told in self.narrator.sentences(events):
                self.lines.append(LogLine(text, places[id(told[0])], indexes[-1] + 1))
        self._told = len(entries)

    def filter(self, fighter: int, moves: bool) -> None:
        self.fighter, self.moves = fighter, moves
        self.narrate(self.narrator)

    @property
    def last(self) -> int:
        return len(self.lines) - 1 if self.bottom is None else self.bottom

    def scroll(self, by: int) -> None:
        if by > 0 or self.in_view.start > 0:
            self.scroll_to(self.last + max(by, -self.in_view.start))

    def scroll_to(self, line: int) -> None:
        self.bottom = None if line >= len(self.lines) - 1 else max(0, line)

    def choose(self, line: int) -> LogLine:
        self.chosen = line = max(0, min(line, len(self.lines) - 1))
        if line not in self.in_view:
            self.scroll_to(line)
        return self.lines[line]

    def explanation(self, line: int, colours: Mapping[str, Colour], steps: Steps) -> list[Row]:
        """A cast, a death or a status has no dice of its own, and is explained by its hit."""
        at = self.lines[line].at
        entry = self.entries[at]
        if isinstance(entry.event, Used | AreaUsed | Fell):
            near = self.entries[at : at + _MOST_CONSEQUENCES]
        elif isinstance(entry.event, Happening):
            near = []
        else:
            near = self.entries[max(0, at - _MOST_CONSEQUENCES) : at + 1][::-1]
        for event in (one.event for one in near if one.turn == entry.turn):
            same = event.target == entry.event.target and event.source == entry.event.source
            same |= isinstance(entry.event, AreaUsed) and event.source == entry.event.target
            if same and isinstance(event, Explained) and event.notes:
                return [row for group in steps.by_system(event.lines).items() for row in _rows(*group, colours)]
        return [Row(("No dice were rolled for this.",), SOFT)]

    def _shows(self, entry: Entry) -> bool:
        event = entry.event
        if isinstance(event, Moved) and not self.moves:
            return False
        return not self.fighter or self.fighter in (event.target, event.source)


def _rows(system: str, lines: Sequence[Line], colours: Mapping[str, Colour]) -> Iterator[Row]:
    yield Row((f"{system.title()}System",), WHITE) if lines else Row((f"{system.title()}System: nothing to do",), FAINT)
    for line in lines:
        rule = "    " + line.rule.replace("_", " ")
        if line.before is None:
            yield Row((rule, "", line.text), SOFT)
        else:
            moved = f"{line.type or line.measure} {figure(line.before)} » {figure(line.after)}"
            yield Row((rule, moved, line.text), colours.get(line.type, INK))
