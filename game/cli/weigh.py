"""`scathe weigh`: what one more point of each of a fighter's numbers adds to the win rate."""

from argparse import Namespace

from scathe.game.cli import options, study
from scathe.game.cli.output import print_table
from scathe.game.lab import Weighing, weigh
from scathe.game.lab.dungeon import unit_of
from scathe.game.lab.fights import FIGHTS
from scathe.game.lab.sheets import weighing_csv


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("weigh", help="rank a fighter's numbers by their worth", description=__doc__)
    parser.add_argument("matchup", nargs="+", help="such as 'knight v troll', a scenario, or a party and its fights")
    parser.add_argument("who", help="a fighter, a kind or a side")
    study.add_fights(parser, f"the most for each number (default: {FIGHTS})", FIGHTS)
    study.add_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    scene = study.scene_of(arguments)
    study.check_outputs(arguments, "one more of,side,", scene.files)
    with study.running(arguments, unit_of(scene)) as how:
        found = weigh(scene, arguments.who, arguments.fights, **how)
    if found.fights:
        title = f"{found.scene}: what one more point does to the wins of {found.side}"
        study.put_out(
            arguments,
            found,
            lambda: _show(found, unit_of(scene)),
            lambda: weighing_csv(found),
            lambda plots, format: plots.changes_plot(title, found.gains, format),
        )
    return 0 if found.finished else study.stopped(f"{found.fights:,} {unit_of(scene)}")


def _show(found: Weighing, unit: str) -> None:
    title = f"{found.scene}: {found.fights:,} {unit} ({found.rules} rules, seed {found.seed})"
    print_table([[title], [f"As it is, {found.side} wins {found.wins}."], []])
    rows = ([key, str(gain), "" if gain.is_real else "could be nothing"] for key, gain in found.gains.items())
    print_table([["One more of", "adds, in points (95% interval)", ""], *rows], headed=True)
