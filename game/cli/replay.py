"""`scathe replay`: print a stored fight, or check that it still goes the same way."""

from argparse import Namespace

from scathe.game.cli import options
from scathe.game.cli.output import Narrator, add_narration
from scathe.game.encounter import Replay
from scathe.systems.data.wording import printable

DIFFERS = 1


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("replay", help="print or verify a recorded fight", description=__doc__)
    parser.add_argument("file", help="a replay or a saved fight")
    parser.add_argument("--verify", action="store_true", help="run it again, and name the first event that differs")
    add_narration(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    replay = Replay(arguments.file)
    if arguments.verify:
        difference, count = replay.verify(), sum(len(frame.entries) for frame in replay.frames())
        print(printable(f"{arguments.file}: {difference or f'all {count:,} events are the same'}"))
        return DIFFERS if difference else 0
    narrator = Narrator(arguments)
    for number, frame in enumerate(replay.frames()):
        if not number:
            narrator.begin(replay.name, replay.rules_name, replay.seed, frame.looks.values())
        narrator.tell(frame.entries, frame.name)
    return 0
