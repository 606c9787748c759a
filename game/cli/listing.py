"""`scathe list`: creatures, gear, statuses, types, shapes, scenes, rulebooks and components, or one of them in full."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from rich.cells import cell_len

from scathe.components.names import tidy, unknown
from scathe.game.cli import options, study
from scathe.game.cli.output import print_table, say
from scathe.game.lab.listing import Entries, as_plain, tables_of
from scathe.game.lab.paths import CREATURES, entries_of
from scathe.game.lab.sheets import creatures_csv, entries_csv
from scathe.systems.data.bestiary import RULE_TABLES
from scathe.systems.log.wording import printable

_WIDTH = 110
_SINGULAR = {"statuses": "status"}
# In a line about an entry, these would crowd out the numbers.
_LOOKS = ("about", "colour", "shape", "plural", "like")


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("list", help="show creatures, gear, statuses and the rest", description=__doc__)
    parser.add_argument("what", nargs="*", help="a table such as creatures or gear, an entry such as troll, or both")
    options.add_data(parser)
    study.add_formats(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    bestiary = options.bestiary_of(arguments)
    everything = tables_of(bestiary)
    groups = {spelling: [table] for table in everything for spelling in (_SINGULAR.get(table, table[:-1]), table)}
    groups |= {"gear": [table for table in entries_of(bestiary) if table not in (CREATURES, *RULE_TABLES)]}
    words = " ".join(arguments.what).split()
    tables = groups[tidy(words.pop(0))] if words and tidy(words[0]) in groups else list(everything)
    name, found = tidy(" ".join(words)), {table: everything[table]() for table in tables}
    chosen = {
        table: matches
        for table, entries in found.items()
        if (matches := {key: one for key, one in entries.items() if not name or _is_called(name, key, one)})
    }
    if name and not chosen:
        raise unknown("table or entry", name, {*groups, *(tidy(key) for table in tables for key in found[table])})
    is_for_people = not arguments.json and arguments.csv is None
    if is_for_people and not arguments.what:
        _show_names(chosen)
        return 0

    # A program that asks for one entry gets every field. A person gets only those that are not at their defaults.
    def plain(table: str, key: str) -> dict[str, Any]:
        full = bool(name) and (not is_for_people or table == "rulebooks")
        return as_plain(bestiary, table, key, chosen[table][key], full=full)

    listed = {table: {key: plain(table, key) for key in entries} for table, entries in chosen.items()}
    # A sheet of creatures is there to be edited, so none that exists counts as this command's own.
    study.check_outputs(arguments, None, (*bestiary.files, *bestiary.rules.files))
    show = _show_in_full if name else _show_lines if arguments.what else _show_names
    study.put_out(
        arguments,
        listed,
        lambda: show(listed),
        lambda: creatures_csv(bestiary, listed[CREATURES]) if list(listed) == [CREATURES] else entries_csv(listed),
    )
    return 0


def _is_called(name: str, key: str, entry: object) -> bool:
    return name == tidy(key) or name in getattr(entry, "also", ())


def _show_names(tables: Mapping[str, Mapping[str, Any]]) -> None:
    for table, entries in tables.items():
        print_table([[table]])
        say(*_wrapped("  ", list(entries)), "")
    say("For more: `scathe list creatures`, `scathe list gear`, `scathe list troll`.")


def _show_lines(tables: dict[str, Entries]) -> None:
    if not tables:
        say("There are none. Add a file of your own with --data.")
    for table, entries in tables.items():
        print_table([[table]])
        width = min(24, max(map(cell_len, entries)))
        for name, entry in entries.items():
            fields = [f"{key}={_written(value)}" for key, value in entry.items() if key not in _LOOKS]
            if table != CREATURES and "about" in entry:
                fields = [entry["about"]]
            say(*_wrapped(f"  {name}{' ' * (width - cell_len(name))}  ", fields))


def _show_in_full(tables: dict[str, Entries]) -> None:
    for table, entries in tables.items():
        for name, entry in entries.items():
            print_table([[f"{table}.{name}"]])
            width = max(map(len, entry), default=0)
            for key, value in entry.items():
                items = [f"{k}={_written(v)}" for k, v in value.items()] if isinstance(value, dict) else []
                say(*_wrapped(f"  {key:{width}}  ", items or [_written(value)]))


def _written(value: Any) -> str:
    if isinstance(value, dict) and value:
        return "{" + ", ".join(f"{key}={_written(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list | tuple) and value:
        return "[" + ", ".join(map(_written, value)) + "]"
    if value is None or value in ("", [], (), {}):
        return "none"
    return value if isinstance(value, str) else json.dumps(value)


def _wrapped(start: str, items: list[str]) -> list[str]:
    text, indent = printable(", ".join(items)), " " * cell_len(start)
    return textwrap.wrap(text, _WIDTH, initial_indent=start, subsequent_indent=indent) or [start.rstrip()]
