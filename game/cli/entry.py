"""Finds the command, runs it, and turns bad input into one line and exit status 2."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from scathe.components import ScatheError
from scathe.components.names import unknown
from scathe.game.cli import streams
from scathe.systems.log.wording import printable

# Modules here. Each has `add_parser(subparsers)`, which sets `run` to a function from the arguments to an exit status.
COMMANDS = (
    "arena",
    "fight",
    "odds",
    "sim",
    "run",
    "tune",
    "grid",
    "weigh",
    "diff",
    "listing",
    "replay",
    "check",
    "schema",
)
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ScatheError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except (ScatheError, OSError) as error:
        if streams.is_closed_pipe(error):
            streams.drop_output()
            return PIPE_CLOSED
        print(printable(f"scathe: {error}"), file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            streams.drop_output()
        return BAD_INPUT
    return status


def _run(words: list[str]) -> int:
    # The slow imports are made here, where Ctrl-C ends them quietly.
    from importlib.metadata import version

    parser = _Parser(prog="scathe", description="Combat for Python games. With no command it opens the arena.")
    parser.add_argument("--version", action="version", version=f"scathe {version('scathe')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in COMMANDS:
        import_module(f"scathe.game.cli.{command}").add_parser(subparsers)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "arena")
    if words[0].startswith("-"):
        parser.parse_args(words)
    if words[0].lower() not in subparsers.choices:
        raise unknown("command", words[0][:100], subparsers.choices)
    arguments = subparsers.choices[words[0].lower()].parse_intermixed_args(words[1:])
    status: int = arguments.run(arguments)
    return status
