"""`scathe tune`: find the value of one number at which a side wins as often as you want."""

import json
import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.cli import options, study
from scathe.game.cli.output import print_table, say
from scathe.game.encounter import Scene
from scathe.game.encounter.scenes.matchup import side_text
from scathe.game.lab import Dungeon, Tuning, tune
from scathe.game.lab.cast import OPPONENT, PARTY
from scathe.game.lab.choices import changed, key_label, read_choice
from scathe.game.lab.dungeon import scenes_in, unit_of
from scathe.game.lab.file_edits import Fields, data_edit, declared_edit, rulebook_edit
from scathe.game.lab.paths import RULES, address_of
from scathe.game.lab.sheets import tuning_csv
from scathe.game.lab.tuning import WITHIN
from scathe.game.shell import quoted

OUT_OF_REACH = 1


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("tune", help="find the number that gives a win rate", description=__doc__)
    parser.add_argument("matchup", nargs="*", help="such as 'knight v troll', a scenario, or a party and its fights")
    parser.add_argument(
        "--vary", metavar="PATH=LOW..HIGH", required=True, action="append", help="such as troll.hp=20..200"
    )
    parser.add_argument("--target", metavar="SIDE=PERCENT", required=True, type=_target, help="such as knight=60")
    parser.add_argument(
        "--within", metavar="POINTS", type=study.percentage, default=WITHIN, help="how near is enough (default: 3)"
    )
    study.add_options(parser)
    parser.set_defaults(run=run)


def _target(text: str) -> tuple[str, float]:
    side, _, percent = text.rpartition("=")
    if not side.strip():
        raise ArgumentTypeError(f"must be like knight=60, not {shown(text)}")
    return side, study.percentage(percent)


def run(arguments: Namespace) -> int:
    if len(arguments.vary) > 1:
        raise ScatheError("tune searches one number; fix the others with --set")
    scene, (key, values) = study.scene_of(arguments), read_choice(arguments.vary[0])
    study.check_outputs(arguments, "tuned,value,", scene.files)
    study.warn_idle([key], [scene])
    with study.running(arguments, unit_of(scene)) as how:
        found = tune(scene, key, values, *arguments.target, within=arguments.within, **how)
    if found.tried:
        study.put_out(
            arguments,
            found,
            lambda: _show(found, scene, has_other_changes=bool(arguments.changes)),
            lambda: tuning_csv(found),
            lambda plots, format: plots.tuning_plot(found, format),
        )
    if found.nearest is None:
        return study.stopped(f"{found.fights:,} {unit_of(scene)}")
    return OUT_OF_REACH if found.value is None else 0


def _show(found: Tuning, scene: Scene, *, has_other_changes: bool) -> None:
    unit = unit_of(scene)
    print_table([[f"{found.scene}: {found.fights:,} {unit} ({found.rules} rules, seed {found.seed})"], []])
    if found.value is None:
        rows = ([str(one.value), str(one.wins), f"{one.wins.out_of:,}"] for one in found.tried)
        print_table([[key_label(found.key), f"{found.side} wins", unit], *rows, []], headed=True)
    if found.nearest is None:
        return
    setting, wins = f"{found.key}={found.nearest.value}", found.nearest.wins
    result = f"{setting}: {found.side} wins {wins} of {wins.out_of:,} fresh {unit}."
    if found.value is None:
        span = f"from {found.tried[0].value} to {found.tried[-1].value}"
        aim = f"{found.target * 100:g}%, to within {found.within * 100:g} points"
        print_table([[f"No value {span} reaches {aim}."], [f"The nearest is {result}"]])
        return
    print_table([[result], []])
    say(f"On the command line: --set {quoted(setting)}")
    tuned = changed(scene, [setting])
    if lines := _lines_for_all(scene, tuned, found.key):
        reminder = ["# The rate also needs your other --set options."] * has_other_changes
        say("In your file:", *(f"  {line}" for line in reminder + lines))
    elif words := _retyped(scene, tuned):
        say(f"Or write the {'run' if isinstance(scene, Dungeon) else 'matchup'} as: {' '.join(map(quoted, words))}")


def _retyped(before: Scene, after: Scene) -> list[str]:
    """The words of the matchup or the run, where the value is a count or belongs to some fighters of a kind."""
    pairs = list(zip(scenes_in(before), scenes_in(after), strict=True))
    recast = [new for old, new in pairs if old.placements != new.placements and old.distance == new.distance]
    if not recast or any(new.distance is None for new in recast) or any(o.bestiary != n.bestiary for o, n in pairs):
        return []
    if not isinstance(after, Dungeon):
        return [" v ".join(side_text(after, side) for side in after.sides)]
    fights = zip(after.fights, after.written[1:], strict=True)
    enemies = (side_text(fight, OPPONENT) if fight and fight.distance else written for fight, written in fights)
    return [side_text(after, PARTY), *enemies]


def _lines_for_all(before: Scene, after: Scene, key: str) -> list[str]:
    """In a run, a file can make the change only if every fight that it touches asks for the same lines."""
    if isinstance(before, Dungeon) and key.partition(".")[0].isdecimal():
        return []
    pairs = zip(scenes_in(before), scenes_in(after), strict=True)
    touched = ((old, new) for old, new in pairs if (old.bestiary, old.placements) != (new.bestiary, new.placements))
    wanted = {tuple(_file_lines(old, new, key)) for old, new in touched}
    return list(wanted.pop()) if len(wanted) == 1 else []


def _file_lines(before: Scene, after: Scene, key: str) -> list[str]:
    """What a data file or a rulebook would say. Nothing where the value belongs to the scene, as a count does."""
    if declared := declared_edit(before, after):
        return [line for table, fields in declared.items() for line in (f"[{table}]", *_assignments(fields))]
    if address_of(key, before.bestiary, before).table == RULES:
        return ["# A rulebook, for --rules.", *_assignments(rulebook_edit(before, after))]
    lines = []
    for table, entries in data_edit(before, after).items():
        for name, fields in entries.items():
            lines += [f"[{_dotted((table, name))}]", *_assignments(fields)]
    return lines


def _assignments(fields: Fields, path: tuple[str, ...] = ()) -> Iterator[str]:
    """A line for each value, with a dotted key for one in an inner table."""
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _assignments(value, (*path, key))
        else:
            yield f"{_dotted((*path, key))} = {_value(value)}"


def _dotted(words: tuple[str, ...]) -> str:
    return ".".join(word if re.fullmatch("[a-z_]+", word) else _value(word) for word in words)


def _value(value: object) -> str:
    """As TOML, on one line."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_dotted((key,))} = {_value(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False)
