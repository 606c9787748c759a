"""`scathe sim`: run the fights of `scathe fight` many times, and count who wins and why."""

from argparse import Namespace

from scathe.components import ScatheError
from scathe.game.cli import options, sim_tables, study
from scathe.game.lab import compare_in_pairs, round_robin
from scathe.game.lab.fights import FIGHTS
from scathe.game.lab.league import PAIR_FIGHTS
from scathe.game.lab.sheets import comparison_csv, league_csv


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("sim", help="run many fights, and compare variants", description=__doc__)
    options.add_matchup(parser)
    study.add_fights(parser, f"for each variant (default: {FIGHTS}), or each pair of a round robin ({PAIR_FIGHTS})")
    study.add_vary(parser)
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
    varied = study.variants_of(arguments, options.scene_of(arguments), "scene,rules,")
    with study.running(arguments) as how:
        comparison = compare_in_pairs([variant.scene for variant in varied], arguments.fights or FIGHTS, **how)
    reports = comparison.reports
    if fights := sum(report.fights for report in reports):
        study.put_out(
            arguments,
            study.plain_variants(varied, reports, comparison.winners) if arguments.vary else reports[0],
            lambda: sim_tables.comparison(varied, comparison, lambda one: study.watching(arguments, one.written)),
            lambda: comparison_csv(varied, reports),
            lambda plots, format: plots.comparison_plot(varied, reports, format),
        )
    return fights, sum(report.planned for report in reports)


def _league(arguments: Namespace) -> tuple[int, int]:
    if arguments.vary or arguments.together:
        raise ScatheError("a round robin has no variants; change its creatures with --set or --data")
    changes, distance = study.without_distance(arguments.changes)
    bestiary, names = study.bestiary_of(arguments, changes), None
    if arguments.matchup:
        separate = all(word in bestiary for word in arguments.matchup)
        names = arguments.matchup if separate else list(filter(str.strip, " ".join(arguments.matchup).split(",")))
    study.check_outputs(arguments, "creature,against,fights,", (*bestiary.files, *bestiary.rules.files))
    with study.running(arguments) as how:
        league = round_robin(bestiary, arguments.fights or PAIR_FIGHTS, names=names, distance=distance, **how)
    if league.fights:
        study.put_out(
            arguments,
            league,
            lambda: sim_tables.league(league),
            lambda: league_csv(league),
            lambda plots, format: plots.league_plot(league, format),
        )
    return league.fights, league.planned
