"""`scathe fight`: the AI plays every side, with no window."""

from argparse import Namespace

from scathe.game.cli import options
from scathe.game.cli.output import Narrator, add_narration
from scathe.game.encounter import Encounter, record


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("fight", help="print one fight and its winner", description=__doc__)
    options.add_matchup(parser)
    options.add_seed(parser)
    options.add_data(parser)
    add_narration(parser)
    parser.add_argument("--record", metavar="FILE", help="write a replay")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    scene, recording = options.scene_of(arguments), arguments.record is not None
    with Encounter(scene, seed=options.seed_of(arguments), history=recording) as fight:
        looks = [fight.look(one.id) for one in fight.fighters]
        fight.run()
        # Written first, so that a reader who stops early does not lose it.
        if recording:
            record(fight, arguments.record)
        narrator = Narrator(arguments)
        narrator.begin(scene.name, scene.rules.name, fight.seed, looks)
        narrator.tell(fight.log, fight.name)
    return 0
