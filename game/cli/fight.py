"""`scathe fight`: the AI plays every side, with no window."""

import os
from argparse import Namespace

from scathe.components import ScatheError
from scathe.game.cli import options
from scathe.game.cli.output import Narrator, add_narration
from scathe.game.encounter import Encounter, Replay, record
from scathe.game.lab.choices import changed


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("fight", help="print one fight and its winner", description=__doc__)
    options.add_matchup(parser)
    options.add_seed(parser)
    options.add_data(parser)
    options.add_changes(parser)
    add_narration(parser)
    parser.add_argument("--record", metavar="FILE", help="write a replay")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    scene, recording = changed(options.scene_of(arguments), arguments.changes), arguments.record is not None
    if recording:
        _check_replaceable(arguments.record)
    with Encounter(scene, seed=arguments.seed, history=recording) as fight:
        looks = [fight.look(one.id) for one in fight.fighters]
        fight.run()
        # Written first, so that a reader who stops early does not lose it.
        if recording:
            record(fight, arguments.record)
        narrator = Narrator(arguments)
        narrator.begin(scene.name, scene.rules.name, fight.seed, looks)
        narrator.tell(fight.log, fight.name)
    return 0


def _check_replaceable(path: str) -> None:
    """`scathe fight --record my-scene.toml` is an easy slip."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    try:
        if not Replay(path).resumable:
            return
    except ScatheError:
        pass
    raise ScatheError(f"--record would replace {path}, which is not a replay; name another file, or delete it first")
