"""Saving and opening. Nothing is written unless the player asks, and nothing is replaced without a yes."""

import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scathe.components import ScatheError
from scathe.game.arena.fight.live import LiveFight
from scathe.game.arena.fight.playback import Playback
from scathe.game.arena.input import menus
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.widgets import Item, Menu, Prompt
from scathe.game.encounter import Replay, export_scenario, record, save_fight

SCENARIO, STORED = ".toml", ".json"
_MOST_LISTED = 200
GifWriter = Callable[[Playback, Path], None]


def menu(arena: Arena, write_gif: GifWriter) -> None:
    def animate(path: Path) -> None:
        write_gif(arena.replay or arena.live.playback(), path)

    items: list[Item] = []
    if not arena.replay:
        live = arena.live
        kinds: list[tuple[str, str, Callable[[Path], None], str]] = [
            (
                "scene",
                SCENARIO,
                lambda path: export_scenario(live.present_scene(), path),
                "For scathe arena, fight and sim.",
            ),
            ("fight", STORED, partial(save_fight, live.fight), "To resume, with its log and the same future."),
            ("replay", STORED, partial(record, live.fight), "To watch here, or with scathe replay."),
        ]
        items += (
            Item(f"Save the {what}...", partial(_save, arena, what, ending, write), ending, about)
            for what, ending, write, about in kinds
        )
        items.append(Item("Watch this fight again", partial(watch, arena), about="The fight waits where it is."))
    about = "The map and the log, for anyone to watch. It takes a few seconds."
    items.append(Item("Save an animation...", partial(_save, arena, "animation", ".gif", animate), ".gif", about))
    matchup = Prompt("Matchup", "knight v 3 goblins", partial(_open, arena), "Like: mage + smith v troll(armour=plate)")
    items += [
        Item("Open...", partial(_choose, arena), about="A scenario, a saved fight or a replay."),
        Item("Type a matchup...", partial(arena.show, matchup), about="Anyone against anyone, in an empty room."),
        Item("Quit", partial(leave, arena)),
    ]
    arena.show(Menu("File", items))


def leave(arena: Arena) -> None:
    arena.leaving("Quit without saving", partial(setattr, arena, "running", False))


def watch(arena: Arena) -> None:
    arena.present(arena.live.playback())


def open_file(arena: Arena, path: str) -> None:
    """A scenario, a saved fight or a replay."""
    if not path.lower().endswith(STORED):
        arena.leaving("Leave this scene", partial(menus.start, arena, path))
    elif (replay := Replay(path)).resumable:
        resume = partial(arena.leaving, "Leave this scene", lambda: arena.present(LiveFight.resume(path, arena.setup)))
        arena.show(
            Menu(
                path, [Item("Resume it", resume), Item("Watch it", lambda: arena.present(Playback.open(path, replay)))]
            )
        )
    else:
        arena.present(Playback.open(path, replay))


def _open(arena: Arena, text: str) -> None:
    open_file(arena, os.path.expanduser(text.strip()))


def _choose(arena: Arena) -> None:
    names = sorted(path.name for path in Path().glob("*") if path.suffix.lower() in (SCENARIO, STORED))
    prompt = Prompt("Open", "", partial(_open, arena), "The path of a scenario, a saved fight or a replay.")
    items = [Item(name, partial(open_file, arena, name)) for name in names[:_MOST_LISTED]]
    items.append(Item("Type a path...", partial(arena.show, prompt)))
    about = "These are in the present folder. You can also drop a file on the window."
    arena.show(Menu("Open", items, columns=1 if len(items) <= 12 else 3, about=about))


def _save(arena: Arena, what: str, ending: str, write: Callable[[Path], None]) -> None:
    def commit(path: Path) -> None:
        write(path)
        if what in ("scene", "fight"):
            arena.live.mark_saved(play_too=what == "fight")
        arena.say(f"Saved {path}.")

    def named(text: str) -> None:
        if not (name := os.path.expanduser(text.strip())):
            raise ScatheError("the file needs a name")
        path = Path(name if name.lower().endswith(ending) else name + ending)
        if os.path.lexists(path):
            arena.confirm(f"{path.name} already exists", "Replace it", partial(commit, path))
        else:
            commit(path)

    free = next(name for number in itertools.count(1) if not os.path.lexists(name := f"{what}-{number}{ending}"))
    arena.show(Prompt(f"Save the {what} as", free, named, "In the present folder, unless you give a path."))
