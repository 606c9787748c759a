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

# Each command and its module here. That has `add_parser(subparsers)`, which sets `run` to a function from the arguments
# to an exit status.
_NAMES = "arena", "fight", "odds", "sim", "run", "tune", "grid", "weigh", "diff", "list", "replay", "check", "schema"
COMMANDS = {name: name for name in _NAMES} | {"list": "listing"}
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
    if words and words[0].lower() == "help":
        words = [word for word in words[1:2] if word.lower() != "help"] + ["--help"]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "arena")
    parser = _Parser(prog="scathe", description="Combat for Python games. With no command it opens the arena.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    # The slow imports are made here, where Ctrl-C ends them quietly, and only those that the command needs.
    if words[0].startswith("-"):
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"scathe {version('scathe')}")
        for module in COMMANDS.values() if words[0] != "--version" else ():
            import_module(f"scathe.game.cli.{module}").add_parser(subparsers)
        subparsers.add_parser("help", help="show this, or with a command its options")
        parser.parse_args(words)
    if (name := words[0].lower()) not in COMMANDS:
        raise unknown("command", words[0][:100], [*COMMANDS, "help"])
    import_module(f"scathe.game.cli.{COMMANDS[name]}").add_parser(subparsers)
    arguments = subparsers.choices[name].parse_intermixed_args(words[1:])
    status: int = arguments.run(arguments)
    return status
