"""The menus that pick a scene, restart, change the rules and filter the log."""

import os
from functools import partial

from scathe.components import ScatheError
from scathe.game.arena.fight.live import LiveFight, Origin
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.widgets import Item, Menu, Picker, Prompt
from scathe.game.encounter import scenarios
from scathe.systems.data.files import PathLike
from scathe.systems.data.rulebook import BUILT_IN
from scathe.systems.data.switches import HINTS
from scathe.systems.log.wording import capital


def start(arena: Arena, source: PathLike) -> None:
    """A new scene, with the same data files. The chosen rulebook stays too, but a scenario file has its own."""
    last = arena.last_live.origin if arena.last_live else Origin()
    origin = Origin(source, None if os.path.isfile(source) else last.rules, last.data)
    arena.present(LiveFight.open(origin, setup=arena.setup))


def scenes(arena: Arena) -> None:
    items = [
        Item(title, partial(arena.leaving, "Leave this scene", partial(start, arena, name)), about=about)
        for name, (title, about) in scenarios().items()
    ]
    now = arena.last_live.origin.source if arena.last_live else None
    index = next((at for at, name in enumerate(scenarios()) if name == now), 0)
    arena.show(Picker("Choose a scene", items, columns=5, index=index, scenes=list(scenarios())))


def next_scene(arena: Arena) -> None:
    names = list(scenarios())
    following = next(
        (names[(at + 1) % len(names)] for at, name in enumerate(names) if name == arena.live.origin.source), None
    )
    arena.leaving("Leave this scene", partial(start, arena, following)) if following else scenes(arena)


def again(arena: Arena, seed: int | None = None) -> None:
    arena.live.restart(seed)
    arena.present(arena.live)


def fight_again(arena: Arena) -> None:
    """At once, unless there are edits to ask about."""
    restart(arena) if arena.live.edits() else again(arena)


def restart(arena: Arena) -> None:
    def typed(text: str) -> None:
        if not (text.strip().isascii() and text.strip().isdigit()):
            raise ScatheError("a seed is a whole number, such as 7")
        again(arena, int(text))

    def from_set_up() -> None:
        live.restart(None, live.present_scene())
        arena.present(live)

    live = arena.live
    seed, edits = live.fight.seed, live.edits()
    drops = f"drops {len(edits)} edit{'s' * (len(edits) > 1)}" if edits else ""
    drops = drops or "drops this fight" * live.unsaved_play
    items = [
        Item("With new dice", partial(again, arena), drops),
        Item(f"With the same seed, {seed}", partial(again, arena, seed), drops),
        Item("With a seed that I type...", partial(arena.show, Prompt("Seed", str(seed), typed)), drops),
    ]
    if edits:
        items[:0] = [
            Item("Back to my last edit", partial(arena.seek, edits[-1]), "same dice"),
            Item("From this set-up", from_set_up, "new dice"),
        ]
    arena.show(Menu("Restart", items, about="The rules now in force stay."))


def rulebooks(arena: Arena) -> None:
    def switch(rules: str) -> None:
        arena.play(live.switch_rules(os.path.expanduser(rules.strip())))

    live = arena.live
    now = live.fight.rules.name
    items = [Item("Toggle single rules...", partial(rules, arena))]
    items += (Item(capital(name), partial(switch, name), ticked=name == now) for name in BUILT_IN)
    own = "" if str(live.origin.rules or "standard").lower() in BUILT_IN else str(live.origin.rules)
    prompt = Prompt("Path of a rulebook", own or "rules.toml", switch, "It is read again whenever you save it.")
    items.append(Item("From a file...", partial(arena.show, prompt)))
    arena.show(Menu("Rulebook", items, about="The fight goes on under the new rules. Undo takes the change back."))


def rules(arena: Arena, index: int = 0) -> None:
    def toggle(at: int, rule: str) -> None:
        arena.play(arena.live.toggle_rule(rule))
        rules(arena, at)

    book = arena.fight.rules
    items = [
        Item(
            capital(rule.replace("_", " ")),
            partial(toggle, at, rule),
            about=HINTS[rule],
            ticked=getattr(book.on, rule),
        )
        for at, rule in enumerate(book.on.__struct_fields__)
    ]
    arena.show(Menu(f"Rules of {book.name}", items, columns=4, index=index))


def log_filter(arena: Arena) -> None:
    log = arena.log
    items = [
        Item("Everyone", partial(log.filter, 0, log.moves), ticked=not log.fighter),
        Item("Show moves too", partial(log.filter, log.fighter, not log.moves), ticked=log.moves),
    ]
    items += (
        Item(capital(look.name), partial(log.filter, look.id, log.moves), figure=arena.source.sprite(look))
        for look in arena.animator.looks.values()
        if look.state != "removed"
    )
    arena.show(Menu("Show in the log", items, columns=1 if len(items) <= 12 else 4))
