"""Printing. Users' text stays text: no markup, and no control characters."""

import io
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from typing import Any

from rich.cells import cell_len
from rich.console import Console

from scathe.game.cli.streams import reader_expects_unicode
from scathe.game.encounter import Ended, Entry, Look, Moved, turn_number
from scathe.game.encounter.events import narrator_of
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.events import Damaged, Died, Explained, Felled
from scathe.systems.log.narrator import Sentence
from scathe.systems.log.sentence import Namer
from scathe.systems.log.wording import Wording, printable


class Terminal(Console):
    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, **options)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def draws_blocks() -> bool:
    return reader_expects_unicode()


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
    if isinstance(sys.stdout, io.TextIOWrapper) and not reader_expects_unicode() and not text.isascii():
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8-sig"))
    else:
        print(text, end="")


def add_narration(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the events as JSON Lines")
    parser.add_argument("--explain", action="store_true", help="show every die and rule of each hit")
    parser.add_argument(
        "--wording", metavar="FILE", action="append", default=[], help="tell it in the sentences of a wording file"
    )


class FightPrinter:
    """Prints a fight, live or stored, as sentences or as JSON Lines."""

    def __init__(self, arguments: Namespace) -> None:
        self._json, self._explain = arguments.json, arguments.explain
        self.wording = Wording.load(*arguments.wording)
        self._terminal, self._turn = Terminal(), 0
        self._colours = {name: kind.entry.colour for name, kind in Rulebook.load().types.items()}

    def begin(self, scene: str, rules: str, seed: int, looks: Iterable[Look]) -> None:
        if self._json:
            fighters = [{"id": one.id, "name": one.name, "kind": one.kind, "side": one.side} for one in looks]
            opening = {"turn": 0.0, "event": "Began", "target": 0, "source": None}
            print(json.dumps(opening | {"scene": scene, "rules": rules, "seed": seed, "fighters": fighters}))
        else:
            self._say(self.wording.word("log.title", self.wording.terms(scene), self.wording.say(rules), seed), "bold")

    def tell(self, entries: Iterable[Entry], name: Namer) -> None:
        narrator = narrator_of(name, None, self.wording)
        if self._json:
            for entry in entries:
                print(json.dumps(entry.plain(explained=self._explain) | {"text": entry.event.said_by(narrator)}))
            return
        told = (entry for entry in entries if not isinstance(entry.event, Moved))
        for turn, in_turn in groupby(told, lambda entry: turn_number(entry.turn)):
            for sentence in narrator.sentences(entry.event for entry in in_turn):
                self._print(turn, sentence)

    def _print(self, turn: int, sentence: Sentence) -> None:
        event = sentence.events[0]
        if isinstance(event, Ended):
            self._say(sentence.text, "bold")
            return
        if self._turn != turn:
            self._turn = turn
            self._say(self.wording.word("log.turn", turn), "dim")
        style = "bold" if isinstance(event, Died | Felled) else None
        if isinstance(event, Damaged) and event.dealt:
            style = self._colours.get(max(zip(event.amounts, event.types, strict=False), default=(0, ""))[1])
        self._say(f"  {sentence.text}", style)
        for event in sentence.events if self._explain else ():
            for line in event.explain(wording=self.wording).splitlines() if isinstance(event, Explained) else ():
                self._say(f"      {line}", "dim")

    def _say(self, line: str, style: str | None) -> None:
        if self._terminal.is_terminal:
            self._terminal.print(printable(line), style=style, soft_wrap=True)
        else:
            print(printable(line))
