"""`scathe fight`: the AI plays every side, with no window."""

from argparse import Namespace

from scathe.game.cli import files, options
from scathe.game.cli.output import FightPrinter, add_narration
from scathe.game.cli.plugin import load_plugin
from scathe.game.encounter import Encounter, record
from scathe.game.lab.choices import changed


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("fight", help="print one fight and its winner", description=__doc__)
    options.add_matchup(parser)
    options.add_seed(parser)
    options.add_data(parser)
    options.add_changes(parser)
    options.add_plugin(parser)
    add_narration(parser)
    parser.add_argument("--record", metavar="FILE", help="write a replay")
    files.add_force(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    scene, recording = changed(options.scene_of(arguments), arguments.changes), arguments.record is not None
    files.RECORD.check(
        arguments.record, arguments.force, filter(None, [*scene.files, *arguments.wording, arguments.plugin])
    )
    printer = FightPrinter(arguments)
    with Encounter(scene, seed=arguments.seed, history=recording, setup=load_plugin(arguments.plugin)) as fight:
        looks = [fight.look(one.id) for one in fight.fighters]
        fight.run()
        # A replay that cannot be written does not lose the printed fight, nor a closed pipe the replay.
        try:
            if recording:
                record(fight, arguments.record)
        finally:
            printer.begin(scene.name, scene.rules.name, fight.seed, looks)
            printer.tell(fight.log, fight.name)
    return 0
