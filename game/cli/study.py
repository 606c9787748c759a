"""What the lab's commands share: their options, the progress bar, and the four forms of their results."""

import json
import os
import signal
import threading
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.cli import files, options
from scathe.game.cli.entry import INTERRUPTED
from scathe.game.cli.output import Terminal, complain, print_sheet
from scathe.game.cli.plugin import load_plugin
from scathe.game.encounter import Scene, new_seed
from scathe.game.encounter.scenes.versus import is_matchup
from scathe.game.lab import MAX_FIGHTS, Change, Variant, cores, variants
from scathe.game.lab.choices import changed, changed_bestiary, read_choice, read_choices, read_set
from scathe.game.lab.fights import contested
from scathe.game.lab.idle import idle_changes, rule_off
from scathe.game.lab.paths import DISTANCE, address_of
from scathe.game.lab.scheduler import Options
from scathe.game.lab.watch import watch_command
from scathe.game.lab.workers import MAX_JOBS
from scathe.game.shell import install_advice
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import write_atomically

PRINTED, _VERSION = "-", 1


def add_options(parser: ArgumentParser, *, has_matchup: bool = True) -> None:
    options.add_seed(parser)
    options.add_data(parser)
    options.add_changes(parser, has_matchup=has_matchup)
    options.add_plugin(parser)
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=options.whole_number(1, MAX_JOBS), help="processes (default: one a core)"
    )
    add_formats(parser)
    parser.add_argument("--plot", metavar="FILE", help=f"draw a picture: {', '.join(files.PLOT.endings)}")


def add_formats(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--csv", metavar="FILE", nargs="?", const=PRINTED, help="write a .csv file, or print CSV")
    files.add_force(parser)
    parser.set_defaults(plot=None)


def add_vary(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--vary",
        "--sweep",
        metavar="PATH=VALUES",
        action="append",
        default=[],
        help='such as "knight.weapon=flame sword,axe", troll.hp=30..60:10, sword.to_hit+=0,1, goblin.count=1..5, '
        "opponent=orc,troll, distance=1..9 or rules=standard,classic; if repeated, every combination is run",
    )
    parser.add_argument("--together", action="store_true", help="move several --vary in step, and do not combine them")


def add_fights(parser: ArgumentParser, help: str, default: int | None = None) -> None:
    parser.add_argument(
        "-n", "--fights", metavar="N", type=options.whole_number(1, MAX_FIGHTS), default=default, help=help
    )


def percentage(text: str) -> float:
    """For an option's `type`: `60` or `60%`, as a share."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise ArgumentTypeError(f"must be a percentage from 0 to 100, not {shown(text)}")
    if 0 < number < 1 and "%" not in text:
        raise ArgumentTypeError(f"{text} is ambiguous: write {number * 100:g}%, or {number:g}% if you mean that")
    return number / 100


def scene_of(arguments: Namespace) -> Scene:
    """With the changes of `--set`. Several words with no `v` among them are a party and its fights."""
    words, whole = arguments.matchup, options.matchup_of(arguments)
    is_run = len(words) > 1 and not is_matchup(whole) and not os.path.isfile(whole)
    scene = changed(contested(words if is_run else whole, None, arguments.rules, arguments.data), arguments.changes)
    warn_idle(read_choices(arguments.changes), [scene])
    return scene


def variants_of(arguments: Namespace, scene: Scene, header: str) -> list[Variant]:
    """Those of `--vary`, each with the changes of `--set`. It also checks the outputs, as `check_outputs` does."""
    if arguments.together and not arguments.vary:
        raise ScatheError("--together moves the paths of several --vary in step, and there are none")
    # Both at once, so that a change holds under each rulebook and for each opponent, as when a fight is watched.
    fixed, choices = read_set(arguments.changes), read_choices([*arguments.changes, *arguments.vary])
    varied = [
        Variant({key: value for key, value in one.settings.items() if key not in fixed}, one.scene)
        for one in variants(scene, choices, together=arguments.together)
    ]
    scenes = [variant.scene for variant in varied]
    check_outputs(arguments, header, {file for one in (scene, *scenes) for file in one.files})
    warn_idle(choices, scenes)
    return varied


def plain_variants(varied: Sequence[Variant], reports: Sequence[object], winners: Sequence[bytearray]) -> object:
    """For JSON: each report with its settings, and how far each side's wins are from those in the first."""
    plain = [{"settings": one.settings, **msgspec.to_builtins(r)} for one, r in zip(varied, reports, strict=True)]
    for one, after in zip(plain[1:], winners[1:], strict=True):
        sides = enumerate(varied[0].scene.sides, 1)
        one["change"] = {side: Change.between(winners[0], after, code) for code, side in sides}
    return {"variants": plain}


def without_distance(written: Sequence[str]) -> tuple[list[str], int | None]:
    """For a command that makes its own duels: the changes of `--set` but for the distance, and the distance."""
    distance = read_set(written).get(DISTANCE, [None])[0]
    return [change for change in written if read_choice(change)[0] != DISTANCE], distance


def bestiary_of(arguments: Namespace, changes: Sequence[str]) -> Bestiary:
    bestiary = changed_bestiary(options.bestiary_of(arguments), changes)
    for key in read_choices(changes):
        if note := rule_off(key, address_of(key, bestiary), bestiary):
            complain(f"scathe: {note}")
    return bestiary


def warn_idle(keys: Iterable[str], scenes: Iterable[Scene]) -> None:
    for note in idle_changes(keys, scenes):
        complain(f"scathe: {note}")


def watching(arguments: Namespace, changes: Iterable[str] = ()) -> str:
    """The command that opens these arguments' scene in the arena, with these further changes."""
    changes = [*arguments.changes, *changes]
    return watch_command(options.matchup_of(arguments), arguments.rules, arguments.data, changes, arguments.plugin)


def check_outputs(arguments: Namespace, header: str | None, inputs: Iterable[Path]) -> None:
    """Before the fights, which may take long. `header` is how this command's CSV starts."""
    inputs = list(inputs)
    if arguments.json and arguments.csv == PRINTED:
        raise ScatheError("only one of --json and --csv can be printed; give --csv a file")
    files.sheet_output(header).check(None if arguments.csv == PRINTED else arguments.csv, arguments.force, inputs)
    files.PLOT.check(arguments.plot, arguments.force, inputs)
    if arguments.plot is not None and find_spec("matplotlib") is None:
        raise ScatheError(f"--plot needs matplotlib: {install_advice('matplotlib')}")


@contextmanager
def running(arguments: Namespace, unit: str = "fights") -> Iterator[Options]:
    """Show progress on a terminal, and let a first Ctrl-C end the work with the fights so far."""
    stop = threading.Event()

    def interrupt(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, before)

    listens = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, interrupt) if listens else None
    try:
        with _progress_bar(unit) as progress:
            yield Options(
                seed=new_seed() if arguments.seed is None else arguments.seed,
                jobs=arguments.jobs or cores(),
                progress=progress,
                stop=stop,
                setup=load_plugin(arguments.plugin),
            )
    finally:
        if listens:
            signal.signal(signal.SIGINT, before)


@contextmanager
def _progress_bar(unit: str) -> Iterator[Callable[[int, int], None] | None]:
    if not (terminal := Terminal(stderr=True)).is_interactive:
        yield None
        return
    from rich import progress as bars  # slow to import

    columns = bars.BarColumn(), bars.MofNCompleteColumn(), bars.TextColumn(unit), bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=terminal, transient=True, redirect_stdout=False, redirect_stderr=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, planned: bar.update(task, completed=done, total=planned)


def stopped(after: str) -> int:
    complain(f"scathe: stopped after {after}")
    return INTERRUPTED


def put_out(
    arguments: Namespace,
    result: object,
    show: Callable[[], None],
    sheet: Callable[[], str],
    plot: Callable[[Any, str], bytes] | None = None,
) -> None:
    """A file that cannot be written does not lose the printed results, nor a closed pipe the files."""
    try:
        if arguments.csv not in (None, PRINTED):
            write_atomically(arguments.csv, sheet().encode("utf-8-sig"))  # by the mark a spreadsheet knows UTF-8
        if plot is not None and arguments.plot is not None:
            format = Path(arguments.plot).suffix[1:].lower()
            write_atomically(arguments.plot, plot(import_module("scathe.game.lab.plots"), format))
    finally:
        if arguments.json:
            print(json.dumps({"version": _VERSION, **msgspec.to_builtins(result)}, indent=2))
        elif arguments.csv == PRINTED:
            print_sheet(sheet())
        else:
            show()
