"""`scathe arena`: play, watch or experiment in a window."""

import os
import re
from argparse import ArgumentTypeError, Namespace
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.cli import files, options
from scathe.game.cli.plugin import load_plugin, plugin_for
from scathe.game.encounter import Replay
from scathe.game.lab.choices import changed
from scathe.game.shell import install_advice

SMALLEST, LARGEST = (640, 400), (7680, 4320)


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("arena", help="open the window (the default)", description=__doc__)
    options.add_matchup(parser)
    options.add_seed(parser)
    options.add_data(parser)
    options.add_changes(parser)
    options.add_plugin(parser)
    parser.add_argument("--auto", action="store_true", help="let the AI play every side")
    parser.add_argument("--frames", metavar="N", type=options.whole_number(1, 10**9), help="close after N frames")
    parser.add_argument("--screenshot", metavar="FILE", help="save the last frame")
    files.add_force(parser)
    parser.add_argument("--size", metavar="WxH", type=_size, help="the window's size, such as 1280x800")
    stored = parser.add_mutually_exclusive_group()
    stored.add_argument("--resume", metavar="FILE", help="go on with a saved fight")
    stored.add_argument("--replay", metavar="FILE", help="watch a replay")
    parser.set_defaults(run=run)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,5})\s*[x\N{MULTIPLICATION SIGN}]\s*([0-9]{1,5})\s*", text.lower())
    if found and all(low <= int(n) <= high for low, n, high in zip(SMALLEST, found.groups(), LARGEST, strict=True)):
        return int(found[1]), int(found[2])
    least, most = ("x".join(map(str, size)) for size in (SMALLEST, LARGEST))
    raise ArgumentTypeError(f"must be like 1280x800, from {least} to {most}, not {shown(text)}")


def load_arena() -> ModuleType:
    if find_spec("pygame") is None:
        raise ScatheError(f"the arena needs pygame, and none is installed: {install_advice('pygame-ce')}")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    return import_module("scathe.game.arena")


def run(arguments: Namespace) -> int:
    # Bad input is reported before the slow import of pygame.
    if arguments.resume is None and arguments.replay is None:
        changed(options.scene_of(arguments), arguments.changes)
    elif arguments.matchup or arguments.rules or arguments.data or arguments.changes or arguments.seed is not None:
        raise ScatheError("a stored fight brings its own matchup, seed, rules and data; leave those out")
    files.SCREENSHOT.check(arguments.screenshot, arguments.force)
    plugin = arguments.plugin
    setup = load_plugin(plugin) if arguments.resume is None else plugin_for(Replay(arguments.resume), plugin)
    load_arena().run(
        source=options.matchup_of(arguments),
        rules=arguments.rules,
        data=tuple(arguments.data),
        changes=tuple(arguments.changes),
        seed=arguments.seed,
        auto=arguments.auto,
        frames=arguments.frames,
        screenshot=arguments.screenshot,
        size=arguments.size,
        resume=arguments.resume,
        replay=arguments.replay,
        setup=setup,
    )
    if arguments.screenshot is not None:
        files.mark_screenshot(arguments.screenshot)
    return 0
