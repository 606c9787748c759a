"""`scathe sim`: run the fights of `scathe fight` many times, and count who wins and why."""

import json
import shlex
import signal
import threading
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from scathe.components import ScatheError
from scathe.game.cli import files, options, sim_tables
from scathe.game.cli.entry import INTERRUPTED
from scathe.game.cli.output import Terminal, complain, print_sheet
from scathe.game.encounter import OPENING, new_seed
from scathe.game.lab import MAX_FIGHTS, Variant, compare, cores, round_robin, variants
from scathe.game.lab.choices import read_choices
from scathe.game.lab.fights import FIGHTS
from scathe.game.lab.league import PAIR_FIGHTS
from scathe.game.lab.run import Options
from scathe.game.lab.sheets import comparison_csv, league_csv
from scathe.game.lab.workers import MAX_JOBS
from scathe.systems.data.files import write_atomically

_PRINTED, _VERSION = "-", 1
_PICTURES = (".png", ".svg", ".pdf")


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("sim", help="run many fights, and compare variants", description=__doc__)
    options.add_matchup(parser)
    parser.add_argument(
        "-n",
        "--fights",
        metavar="N",
        type=options.whole_number(1, MAX_FIGHTS),
        help=f"fights for each variant (default: {FIGHTS}), or for each pair of a round robin ({PAIR_FIGHTS})",
    )
    options.add_seed(parser)
    options.add_data(parser)
    parser.add_argument(
        "--vary",
        "--sweep",
        metavar="WHO.FIELD=VALUES",
        action="append",
        default=[],
        help="such as 'knight.weapon=flame sword,axe', troll.hp=30..60:10, rules=standard,classic or "
        "rules.ignite.per=5,10; if repeated, every combination is run",
    )
    parser.add_argument(
        "--round-robin",
        action="store_true",
        help="every creature against every other; in place of a matchup, name some with commas between",
    )
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=options.whole_number(1, MAX_JOBS), help="processes (default: one a core)"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--csv", metavar="FILE", nargs="?", const=_PRINTED, help="write a .csv file, or print CSV")
    parser.add_argument("--plot", metavar="FILE", help=f"draw a picture: {', '.join(_PICTURES)}")
    files.add_force(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    fights, planned = _league(arguments) if arguments.round_robin else _comparison(arguments)
    if fights < planned:
        complain(f"scathe: stopped after {fights:,} of {planned:,} fights")
    return INTERRUPTED if fights < planned else 0


def _comparison(arguments: Namespace) -> tuple[int, int]:
    scene = options.scene_of(arguments)
    varied = variants(scene, read_choices(arguments.vary))
    _check_outputs(arguments, {*scene.files, *(file for variant in varied for file in variant.scene.files)})
    with _running(arguments) as how:
        reports = compare([variant.scene for variant in varied], arguments.fights or FIGHTS, **how)
    if fights := sum(report.fights for report in reports):
        plain = [{"settings": one.settings, **msgspec.to_builtins(r)} for one, r in zip(varied, reports, strict=True)]
        _put_out(
            arguments,
            {"variants": plain} if arguments.vary else msgspec.to_builtins(reports[0]),
            lambda: sim_tables.comparison(varied, reports, lambda variant: _watching(arguments, variant)),
            lambda: comparison_csv(varied, reports),
            lambda plots, format: plots.comparison_plot(varied, reports, format),
        )
    return fights, sum(report.planned for report in reports)


def _league(arguments: Namespace) -> tuple[int, int]:
    if arguments.vary:
        raise ScatheError("a round robin has no variants; change its creatures with --data")
    bestiary, names = options.bestiary_of(arguments), None
    if arguments.matchup:
        separate = all(word in bestiary for word in arguments.matchup)
        names = arguments.matchup if separate else list(filter(str.strip, " ".join(arguments.matchup).split(",")))
    _check_outputs(arguments, (*bestiary.files, *bestiary.rules.files))
    with _running(arguments) as how:
        league = round_robin(bestiary, arguments.fights or PAIR_FIGHTS, names=names, **how)
    if league.fights:
        _put_out(
            arguments,
            msgspec.to_builtins(league),
            lambda: sim_tables.league(league),
            lambda: league_csv(league),
            lambda plots, format: plots.league_plot(league, format),
        )
    return league.fights, league.planned


def _watching(arguments: Namespace, variant: Variant) -> str:
    """The command that opens this variant in the arena."""
    source = options.matchup_of(arguments)
    words = [] if source == OPENING else [source]
    words += [] if arguments.rules is None else ["--rules", arguments.rules]
    words += [word for file in arguments.data for word in ("--data", file)]
    words += [word for key, value in variant.settings.items() for word in ("--set", f"{key}={value}")]
    return " ".join(["scathe", "arena", *map(_quoted, words), "--auto"])


def _quoted(word: str) -> str:
    """Double quotes work in every shell, for text with nothing in it to expand."""
    safe = shlex.quote(word)
    return safe if safe == word or set(word) & set('"$`\\!%') else f'"{word}"'


def _check_outputs(arguments: Namespace, inputs: Iterable[Path]) -> None:
    """Before the run, which may be long."""
    if arguments.json and arguments.csv == _PRINTED:
        raise ScatheError("only one of --json and --csv can be printed; give --csv a file")
    header = "creature,against,fights," if arguments.round_robin else "scene,rules,"
    files.sheet_output(header).check(None if arguments.csv == _PRINTED else arguments.csv, arguments.force, inputs)
    files.PLOT.check(arguments.plot, arguments.force, inputs)
    if arguments.plot is not None and find_spec("matplotlib") is None:
        raise ScatheError("--plot needs matplotlib: run `pip install matplotlib`")


@contextmanager
def _running(arguments: Namespace) -> Iterator[Options]:
    """Show progress on a terminal, and let a first Ctrl-C end the run with the fights so far."""
    from rich import progress as bars  # slow to import, and no other command needs it

    stop, terminal = threading.Event(), Terminal(stderr=True)
    columns = bars.BarColumn(), bars.MofNCompleteColumn(), bars.TextColumn("fights"), bars.TimeRemainingColumn()
    bar = bars.Progress(*columns, console=terminal, transient=True, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task("", total=None)

    def interrupt(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, before)

    listens = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, interrupt) if listens else None
    try:
        if terminal.is_interactive:
            bar.start()
        yield Options(
            seed=new_seed() if arguments.seed is None else arguments.seed,
            jobs=arguments.jobs or cores(),
            progress=lambda done, planned: bar.update(task, completed=done, total=planned),
            stop=stop,
        )
    finally:
        if terminal.is_interactive:
            bar.stop()
        if listens:
            signal.signal(signal.SIGINT, before)


def _put_out(
    arguments: Namespace,
    plain: dict[str, Any],
    show: Callable[[], None],
    sheet: Callable[[], str],
    plot: Callable[[Any, str], bytes],
) -> None:
    """A file that cannot be written does not lose the printed results, nor a closed pipe the files."""
    try:
        if arguments.csv not in (None, _PRINTED):
            write_atomically(arguments.csv, sheet().encode("utf-8-sig"))  # by the mark a spreadsheet knows UTF-8
        if arguments.plot is not None:
            format = Path(arguments.plot).suffix[1:].lower()
            write_atomically(arguments.plot, plot(import_module("scathe.game.lab.plots"), format))
    finally:
        if arguments.json:
            print(json.dumps({"version": _VERSION, **plain}, indent=2))
        elif arguments.csv == _PRINTED:
            print_sheet(sheet())
        else:
            show()
