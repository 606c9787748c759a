"""`scathe replay`: print a stored fight, or check that it still goes the same way."""

from argparse import Namespace

from scathe.game.cli import files, options
from scathe.game.cli.arena import load_arena
from scathe.game.cli.output import FightPrinter, add_narration
from scathe.game.cli.plugin import plugin_for
from scathe.game.encounter import Entry, Look, Replay
from scathe.systems.log.wording import printable

DIFFERS = 1


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("replay", help="print or verify a recorded fight", description=__doc__)
    parser.add_argument("file", help="a replay or a saved fight")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--gif", metavar="FILE", help="write it as an animation with its log")
    instead.add_argument("--verify", action="store_true", help="run it again, and name the first event that differs")
    files.add_force(parser)
    options.add_plugin(parser)
    add_narration(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    if arguments.gif is not None:
        files.GIF.check(arguments.gif, arguments.force, [arguments.file])
        load_arena().replay_to_gif(arguments.file, arguments.gif)
        return 0
    replay = Replay(arguments.file)
    if arguments.verify:
        difference = replay.verify(setup=plugin_for(replay, arguments.plugin))
        count = sum(len(frame.entries) for frame in replay.frames())
        print(printable(f"{arguments.file}: {difference or f'all {count:,} events are the same'}"))
        return DIFFERS if difference else 0
    printer, entries, looks = FightPrinter(arguments), list[Entry](), dict[int, Look]()
    for number, frame in enumerate(replay.frames()):
        if not number:
            printer.begin(replay.name, replay.rules_name, replay.seed, frame.looks.values())
        entries += frame.entries
        looks = frame.looks
    # All at once, so that repeats fold as they did when the fight was printed.
    printer.tell(entries, lambda id: looks[id].called if id in looks else None)
    return 0
