"""`scathe sim`: run the fights of `scathe fight` many times, and count who wins and why."""

from argparse import Namespace

import msgspec

from scathe.components import ScatheError
from scathe.game.cli import options, sim_tables, study
from scathe.game.lab import Variant, compare_in_pairs, round_robin, variants
from scathe.game.lab.choices import read_choices, read_set
from scathe.game.lab.fights import FIGHTS
from scathe.game.lab.league import PAIR_FIGHTS
from scathe.game.lab.sheets import comparison_csv, league_csv


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("sim", help="run many fights, and compare variants", description=__doc__)
    options.add_matchup(parser)
    study.add_fights(parser, f"for each variant (default: {FIGHTS}), or each pair of a round robin ({PAIR_FIGHTS})")
    parser.add_argument(
        "--vary",
        "--sweep",
        metavar="PATH=VALUES",
        action="append",
        default=[],
        help='such as "knight.weapon=flame sword,axe", troll.hp=30..60:10, sword.to_hit+=0,1, goblin.count=1..5, '
        "opponent=orc,troll or rules=standard,classic; if repeated, every combination is run",
    )
    parser.add_argument(
        "--round-robin",
        action="store_true",
        help="every creature against every other; in place of a matchup, name some with commas between",
    )
    study.add_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    fights, planned = _league(arguments) if arguments.round_robin else _comparison(arguments)
    return study.stopped(f"{fights:,} of {planned:,} fights") if fights < planned else 0


def _comparison(arguments: Namespace) -> tuple[int, int]:
    scene, fixed = options.scene_of(arguments), read_set(arguments.changes)
    # Together, so that a change holds under each rulebook and for each opponent, as in the command that shows a fight.
    choices = read_choices([*arguments.changes, *arguments.vary])
    varied = [
        Variant({key: value for key, value in one.settings.items() if key not in fixed}, one.scene)
        for one in variants(scene, choices)
    ]
    scenes = [variant.scene for variant in varied]
    study.check_outputs(arguments, "scene,rules,", {file for one in (scene, *scenes) for file in one.files})
    study.warn_idle(choices, scenes)
    with study.running(arguments) as how:
        comparison = compare_in_pairs(scenes, arguments.fights or FIGHTS, **how)
    reports = comparison.reports
    if fights := sum(report.fights for report in reports):
        plain = [{"settings": one.settings, **msgspec.to_builtins(r)} for one, r in zip(varied, reports, strict=True)]
        for index, one in enumerate(plain[1:], 1):
            one["change"] = {side: comparison.change(side, 0, index) for side in reports[0].sides}
        study.put_out(
            arguments,
            {"variants": plain} if arguments.vary else reports[0],
            lambda: sim_tables.comparison(varied, comparison, lambda one: study.watching(arguments, one.written)),
            lambda: comparison_csv(varied, reports),
            lambda plots, format: plots.comparison_plot(varied, reports, format),
        )
    return fights, sum(report.planned for report in reports)


def _league(arguments: Namespace) -> tuple[int, int]:
    if arguments.vary:
        raise ScatheError("a round robin has no variants; change its creatures with --set or --data")
    bestiary, names = study.bestiary_of(arguments), None
    if arguments.matchup:
        separate = all(word in bestiary for word in arguments.matchup)
        names = arguments.matchup if separate else list(filter(str.strip, " ".join(arguments.matchup).split(",")))
    study.check_outputs(arguments, "creature,against,fights,", (*bestiary.files, *bestiary.rules.files))
    with study.running(arguments) as how:
        league = round_robin(bestiary, arguments.fights or PAIR_FIGHTS, names=names, **how)
    if league.fights:
        study.put_out(
            arguments,
            league,
            lambda: sim_tables.league(league),
            lambda: league_csv(league),
            lambda plots, format: plots.league_plot(league, format),
        )
    return league.fights, league.planned
