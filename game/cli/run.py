"""`scathe run`: send one party through several fights in a row, many times, and count how far it gets."""

from argparse import Namespace

from scathe.game.cli import options, sim_tables, study
from scathe.game.lab import load_dungeon
from scathe.game.lab.fights import FIGHTS
from scathe.game.lab.sheets import runs_csv
from scathe.game.lab.survival import runs_in_pairs


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("run", help="send a party through a dungeon", description=__doc__)
    parser.add_argument("party", help="such as 'knight + cleric'")
    parser.add_argument(
        "dungeon", metavar="fight", nargs="+", help="enemies, such as '3 goblins'; a scenario's name or file; or rest"
    )
    study.add_fights(parser, f"runs, for each variant (default: {FIGHTS})", FIGHTS)
    study.add_vary(parser)
    study.add_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    dungeon = load_dungeon(arguments.party, arguments.dungeon, rules=arguments.rules, data=arguments.data)
    varied = study.variants_of(arguments, dungeon, "party,rules,")
    with study.running(arguments, "runs") as how:
        reports, winners = runs_in_pairs([variant.scene for variant in varied], arguments.fights, **how)
    done, planned = sum(report.runs for report in reports), sum(report.planned for report in reports)
    if done:
        study.put_out(
            arguments,
            study.plain_variants(varied, reports, winners) if arguments.vary else reports[0],
            lambda: sim_tables.runs(varied, reports, winners),
            lambda: runs_csv(varied, reports),
            lambda plots, format: plots.runs_plot(varied, reports, format),
        )
    return study.stopped(f"{done:,} of {planned:,} runs") if done < planned else 0
