"""Printing. Users' text stays text: no markup, and no control characters."""

import io
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len
from rich.console import Console

from scathe.game.encounter import Ended, Entry, Look, Moved, turn_number
from scathe.systems.core.events import Damaged, Died, Explained, Felled
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.wording import printable

Namer = Callable[[int], str | None]


class Terminal(Console):
    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, **options)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def draws_blocks() -> bool:
    return (sys.stdout.encoding or "utf").lower().startswith("utf")


def complain(line: str) -> None:
    print(printable(line), file=sys.stderr)


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def print_table(rows: Iterable[Sequence[str]], *, headed: bool = False) -> None:
    """The first column goes left and the others right. A row of one cell is a heading. Nothing is cut short."""
    cells = [[printable(cell) for cell in row] for row in rows]
    columns = zip_longest(*(row for row in cells if len(row) > 1), fillvalue="")
    widths, terminal = [max(map(cell_len, column)) for column in columns], Terminal()
    for number, row in enumerate(cells):
        line = "".join(row[:1])
        if len(row) > 1:
            gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
            line += gaps[0] + "".join(f"   {gap}{cell}" for gap, cell in zip(gaps[1:], row[1:], strict=True))
        heading = len(row) == 1 or (headed and not any(cells[:number]))
        terminal.print(line.rstrip(), style="bold" if heading else None, soft_wrap=True)


def print_sheet(text: str) -> None:
    """Always UTF-8, so that no name is lost. Where the console is not, a byte-order mark tells a spreadsheet so."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not draws_blocks() and not text.isascii():
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8-sig"))
    else:
        print(text, end="")


def add_narration(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the events as JSON Lines")
    parser.add_argument("--explain", action="store_true", help="show every die and rule of each hit")


class Narrator:
    """Prints a fight, live or stored, as sentences or as JSON Lines."""

    def __init__(self, arguments: Namespace) -> None:
        self._json, self._explain = arguments.json, arguments.explain
        self._terminal, self._turn = Terminal(), 0
        self._colours = {name: kind.entry.colour for name, kind in Rulebook.load().types.items()}

    def begin(self, scene: str, rules: str, seed: int, looks: Iterable[Look]) -> None:
        if self._json:
            fighters = [{"id": one.id, "name": one.name, "kind": one.kind, "side": one.side} for one in looks]
            opening = {"turn": 0.0, "event": "Began", "target": 0, "source": None}
            print(json.dumps(opening | {"scene": scene, "rules": rules, "seed": seed, "fighters": fighters}))
        else:
            self._say(f"{scene} ({rules} rules, seed {seed})", "bold")

    def tell(self, entries: Iterable[Entry], name: Namer) -> None:
        for entry in entries:
            if self._json:
                print(json.dumps(entry.plain(explained=self._explain) | {"text": entry.event.text(name=name)}))
            elif not isinstance(entry.event, Moved):
                self._narrate(entry, name)

    def _narrate(self, entry: Entry, name: Namer) -> None:
        event = entry.event
        if isinstance(event, Ended):
            self._say(event.text(name=name), "bold")
            return
        if self._turn != (turn := turn_number(entry.turn)):
            self._turn = turn
            self._say(f"Turn {turn}", "dim")
        style = "bold" if isinstance(event, Died | Felled) else None
        if isinstance(event, Damaged) and event.dealt:
            style = self._colours.get(max(zip(event.amounts, event.types, strict=False), default=(0, ""))[1])
        self._say(f"  {event.text(name=name)}", style)
        if self._explain and isinstance(event, Explained):
            for line in event.explain().splitlines():
                self._say(f"      {line}", "dim")

    def _say(self, line: str, style: str | None) -> None:
        if self._terminal.is_terminal:
            self._terminal.print(printable(line), style=style, soft_wrap=True)
        else:
            print(printable(line))
