"""`scathe grid`: which weapon against which creature, when the target only stands there."""

from argparse import Namespace

from scathe.game.cli import options, study
from scathe.game.cli.output import print_table, say
from scathe.game.lab import Mean, WeaponGrid, grid
from scathe.game.lab.choices import split_list
from scathe.game.lab.measures import places_for
from scathe.game.lab.sheets import grid_csv
from scathe.game.lab.weapon_grid import NEVER, WITHIN

# More targets than this are printed as several tables.
_COLUMNS = 6
_ALL = "all"


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("grid", help="try weapons against creatures", description=__doc__)
    parser.add_argument("attacker", nargs="+", help="a creature, such as knight or 'knight(might=3)'")
    for option, what in (
        ("--weapons", f"weapons or spells, or {_ALL} (default: its own attacks and routines)"),
        ("--against", "creatures (default: all)"),
    ):
        parser.add_argument(option, metavar="NAMES", type=split_list, action="extend", help=f"{what}, with commas")
    parser.add_argument(
        "--within", metavar="PERCENT", type=study.percentage, default=WITHIN, help="how precise to be (default: 10)"
    )
    study.add_options(parser, has_matchup=False)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    bestiary = study.bestiary_of(arguments, arguments.changes)
    study.check_outputs(arguments, "attacker,weapon,target,", (*bestiary.files, *bestiary.rules.files))
    with study.running(arguments, "cells") as how:
        attacker, weapons = " ".join(arguments.attacker), arguments.weapons
        if [name.lower() for name in weapons or ()] == [_ALL] and _ALL not in bestiary.data.arms:
            weapons = bestiary.data.weapons
        found = grid(attacker, weapons, arguments.against, bestiary=bestiary, within=arguments.within, **how)
    if found.cells:
        study.put_out(
            arguments,
            found,
            lambda: _show(found, places_for(bestiary.rules)),
            lambda: grid_csv(found),
            lambda plots, format: plots.grid_plot(found, format),
        )
    return 0 if found.finished else study.stopped(f"{sum(map(len, found.cells.values())):,} cells")


def _show(found: WeaponGrid, decimals: int) -> None:
    print_table([[f"{found.attacker} against targets that stand still ({found.rules} rules, seed {found.seed})"]])
    for heading, measure, places in ("Turns to kill", "turns", 1), ("Damage a turn", "damage", decimals):
        for start in range(0, len(found.targets), _COLUMNS):
            targets = found.targets[start : start + _COLUMNS]
            rows = [
                [weapon, *(_figure(getattr(row[one], measure), places) if one in row else "" for one in targets)]
                for weapon, row in found.cells.items()
            ]
            print_table([[], [heading, *targets], *rows], headed=True)
    say("", f"Each is an average, with its 95% interval. Never is more than {NEVER} turns.")


def _figure(mean: Mean | None, places: int) -> str:
    return "never" if mean is None else f"{mean.mean:.{places}f} ({mean.low:.{places}f}-{mean.high:.{places}f})"
