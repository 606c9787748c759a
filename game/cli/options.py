"""The options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from collections.abc import Callable
from typing import Any, TypeAlias

from scathe.components.errors import shown
from scathe.game.encounter import MAX_SEED, OPENING, Scene, load_scene
from scathe.game.encounter.scenes.matchup import DISTANCE, MAX_DISTANCE
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.rulebook import BUILT_IN

Subparsers: TypeAlias = "_SubParsersAction[Any]"


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """For an option's `type`."""

    def read(text: str) -> int:
        try:
            if low <= int(text) <= high:
                return int(text)
        except ValueError:
            pass
        raise ArgumentTypeError(f"must be a whole number from {low:,} to {high:,}, not {shown(text)}")

    return read


def add_matchup(parser: ArgumentParser) -> None:
    parser.add_argument(
        "matchup",
        nargs="*",
        help=f'such as "knight v 3 goblin", or the name or file of a scenario (default: {OPENING})',
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole_number(0, MAX_SEED), help="the same seed gives the same fight")


def add_data(parser: ArgumentParser) -> None:
    """`--rules` and `--data`."""
    parser.add_argument("--rules", metavar="NAME", help=f"{', '.join(BUILT_IN)}, or a TOML file")
    parser.add_argument(
        "--data",
        metavar="FILE",
        action="append",
        default=[],
        help="gear and creatures in TOML, or creatures in CSV, laid over the shipped ones; may be repeated",
    )


def add_changes(parser: ArgumentParser, *, has_matchup: bool = True) -> None:
    """`--set`, and `--distance`, which is short for `--set distance=`."""
    parser.add_argument(
        "--set",
        dest="changes",
        metavar="PATH=VALUE",
        action="append",
        default=[],
        help="such as knight.weapon=axe, sword.to_hit+=1 or rules.crush=off; may be repeated",
    )
    if has_matchup:
        parser.add_argument(
            "--distance",
            dest="changes",
            metavar="CELLS",
            action="append",
            type=lambda text: f"distance={whole_number(1, MAX_DISTANCE)(text)}",
            help=f"how far apart the sides of a matchup start (default: {DISTANCE})",
        )


def add_plugin(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", metavar="FILE", help="run this Python file, whose setup(combat) adds your own steps"
    )


def matchup_of(arguments: Namespace) -> str:
    """A matchup needs no quotes, so it may come as several words."""
    return " ".join(arguments.matchup) if arguments.matchup else OPENING


def scene_of(arguments: Namespace) -> Scene:
    return load_scene(matchup_of(arguments), rules=arguments.rules, data=arguments.data)


def bestiary_of(arguments: Namespace) -> Bestiary:
    """Its `rules` are those asked for."""
    return Bestiary.load(*arguments.data, rules="standard" if arguments.rules is None else arguments.rules)
