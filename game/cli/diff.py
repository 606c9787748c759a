"""`scathe diff`: the matchups that an edit to a data file, a rulebook or a scenario has moved."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from scathe.components import ScatheError
from scathe.game.cli import options, study
from scathe.game.cli.check import DATA, RULEBOOK, SCENARIO, STATUSES, STORED, kind_of_file
from scathe.game.cli.output import print_table, say
from scathe.game.encounter import Scene
from scathe.game.encounter.scenes.scenario import is_scenario
from scathe.game.encounter.scenes.versus import is_matchup
from scathe.game.lab import Diff, diff
from scathe.game.lab.choices import changed, changed_bestiary
from scathe.game.lab.differences import MOST_FIGHTS, TOLERANCE
from scathe.game.lab.dungeon import scenes_in
from scathe.game.lab.fights import Contest, contested
from scathe.game.lab.sheets import diff_csv
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import read_bytes

PAST_TOLERANCE = 1
_MOST_PLOTTED = 60


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("diff", help="show what an edit did to the win rates", description=__doc__)
    parser.add_argument("old", help="the file before the edit")
    parser.add_argument("new", help="the file after it")
    parser.add_argument(
        "matchups",
        nargs="*",
        help="each in quotes, or a party and its fights (default: the changed creatures against the rest)",
    )
    parser.add_argument(
        "--tolerance",
        metavar="POINTS",
        type=study.percentage,
        default=TOLERANCE,
        help="exit with status 1 if a win rate moves by more (default: 5)",
    )
    study.add_fights(parser, f"the most for a matchup with each file (default: {MOST_FIGHTS})", MOST_FIGHTS)
    study.add_options(parser)
    # A guard on a repository should give the same verdict every time.
    parser.set_defaults(run=run, seed=0)


def run(arguments: Namespace) -> int:
    with TemporaryDirectory() as folder:
        paths = [
            _kept(arguments.old, Path(folder, "old"), arguments.new),
            _kept(arguments.new, Path(folder, "new"), arguments.old),
        ]
        kinds = set(map(kind_of_file, paths))
        if STORED in kinds:
            raise ScatheError("diff compares data files, rulebooks or scenarios, not stored fights")
        kind = SCENARIO if SCENARIO in kinds else DATA if DATA in kinds or kinds == {STATUSES} else RULEBOOK
        (old, before), (new, after) = (_version(arguments, path, kind) for path in paths)
    books = old, new, *(one.bestiary for scene in (*before, *after) for one in scenes_in(scene))
    read = (file for book in books for file in (*book.files, *book.rules.files))
    study.check_outputs(arguments, "matchup,side,", read)
    with study.running(arguments) as how:
        pairs = list(zip(before, after, strict=True)) or None
        distance = None if pairs else study.without_distance(arguments.changes)[1]
        found = diff(old, new, pairs, arguments.fights, tolerance=arguments.tolerance, distance=distance, **how)
    changes = {f"{one.matchup}: {one.side}": one.change for one in found.matchups[:_MOST_PLOTTED]}
    study.put_out(
        arguments,
        found,
        lambda: _show(arguments, found),
        lambda: diff_csv(found),
        lambda plots, format: plots.changes_plot(f"{arguments.old} to {arguments.new}", changes, format),
    )
    if not found.finished:
        return study.stopped(f"{found.fights:,} fights")
    return PAST_TOLERANCE if found.past else 0


def _kept(path: str, copy: Path, other: str) -> str:
    """A pipe, as in `<(git show HEAD:monsters.toml)`, can be read only once."""
    if os.path.isfile(path) or not os.path.exists(path):
        return path
    (copy := copy.with_suffix(Path(other).suffix or ".toml")).write_bytes(read_bytes(path))
    return str(copy)


def _sources(words: list[str]) -> Sequence[Contest]:
    """One matchup that was typed without quotes, or one run, or else a matchup or a scenario for each word."""
    if {word.lower() for word in words} & {"v", "vs", "versus"}:
        return [" ".join(words)]
    starts_with_party = len(words) > 1 and not is_matchup(words[0]) and not is_scenario(words[0])
    return [words] if starts_with_party else words


def _version(arguments: Namespace, path: str, kind: str) -> tuple[Bestiary, list[Scene]]:
    """The bestiary and the scenes with one of the two files."""
    sources = _sources(arguments.matchups)
    if (kind == SCENARIO and sources) or (kind == RULEBOOK and arguments.rules):
        raise ScatheError(f"these files are {kind}s, so leave out {'the matchups' if kind == SCENARIO else '--rules'}")
    rules, data = path if kind == RULEBOOK else arguments.rules, [*arguments.data, *[path] * (kind == DATA)]
    loaded = (contested(source, None, rules, data) for source in ([Path(path)] if kind == SCENARIO else sources))
    if scenes := [changed(scene, arguments.changes) for scene in loaded]:
        return scenes[0].bestiary, scenes
    changes, _ = study.without_distance(arguments.changes)
    return changed_bestiary(Bestiary.load(*data, rules=rules or "standard"), changes), []


def _show(arguments: Namespace, found: Diff) -> None:
    print_table([[f"{arguments.old} to {arguments.new}: {found.fights:,} fights (seed {found.seed})"]])
    for heading, names in ("Changed", found.changed), ("Added", found.added), ("Removed", found.removed):
        if names:
            say(f"{heading}: {', '.join(names)}")
    rows = [
        [one.matchup, one.side, f"{one.old.share:.1%}", f"{one.new.share:.1%}", str(one.change), "past" * one.past]
        for one in found.matchups
        if one.change.is_real
    ]
    if rows:
        print_table([[], ["Matchup", "wins of", "old", "new", "change (95% interval)", ""], *rows], headed=True)
    moved = f"{len(rows):,} of {len(found.matchups):,} matchups moved"
    say("", f"{moved}, {len(found.past):,} of them past the tolerance of {found.tolerance * 100:g} points.")
