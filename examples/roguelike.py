"""A roguelike on esper: rooms, monsters, a pack, equipment, spells, levels, stairs and a save file.

python examples/roguelike.py [SAVE_FILE [SEED]]
This file is the screen and the keys. All of the combat is in dungeon/fighting.py and dungeon/dungeon.toml.
"""

import re
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

import esper
from dungeon.floor import HEIGHT, WIDTH
from dungeon.game import Game
from dungeon.parts import Kind, Loot, Position, Stats, cell, kind, stats

HELP = """Type keys, then Enter.
wasd move or attack   . wait   g pick up   > go down   t next target   q save and quit
1-9 use, equip or take off   x1 drop   z1 cast   ? this help"""


def map_rows(game: Game) -> list[str]:
    glyphs = {at: "." if at in game.floor.open else "#" for at in game.explored}
    if game.floor.stairs in glyphs:
        glyphs[game.floor.stairs] = ">"
    # A fighter is drawn over loot, and loot over the dead.
    things = [entity for entity, _ in esper.get_components(Kind, Position) if cell(entity) in game.visible]
    things.sort(key=lambda one: (esper.has_component(one, Stats), esper.has_component(one, Loot), one))
    for entity in things:
        glyphs[cell(entity)] = kind(entity).glyph
    return ["".join(glyphs.get((x, y), " ") for x in range(WIDTH)).rstrip() for y in range(HEIGHT)]


def panel(game: Game) -> Iterator[str]:
    own, sheet = stats(game.player), game.fighting.sheet(game.player)
    yield (
        f"Depth {game.depth}  Level {own.level} ({game.xp}/{game.xp_needed()})  HP {own.hp}/{own.max_hp}  "
        f"Mana {own.mana}/{own.max_mana}  Strength {sheet.strength}  {' '.join(sheet.statuses)}"
    ).rstrip()
    for key, thing in game.pack().items():
        yield f" {key} {kind(thing).name}{' (equipped)' * (thing in sheet.equipped)}: {kind(thing).about}"
    for number, (name, reason) in enumerate(sheet.spells.items(), 1):
        yield f"z{number} {name}: {reason or 'ready'}"
    for foe in game.foes():
        state = ", ".join([f"{stats(foe).hp} hp", *game.fighting.sheet(foe).statuses])
        mark = "*" if foe == game.target() else " "
        yield f" {mark} {kind(foe).name} ({state}): {game.fighting.tooltip(game.player, foe)}"
    if game.points:
        yield "Train: +1 hit points, +2 strength, +3 magic and mana"


def draw(game: Game) -> None:
    print(*map_rows(game), *panel(game), *game.log, sep="\n")
    game.log.clear()


def main(file: str = "roguelike.json", seed: str | None = None) -> None:
    game, path = Game(seed or secrets.token_hex(4)), Path(file)
    if not path.exists():
        game.begin()
    else:
        try:
            game.load(path)
        except Exception as error:  # whatever is wrong with the file, it is left as it is
            sys.exit(f"{path} is not a save of this game: {error}")
    game.log.append(HELP)
    draw(game)
    for line in sys.stdin:
        keys, quitting, _ = line.lower().partition("q")
        for command in re.findall(r"[xz+]\d|\S", keys):
            game.log.append(HELP) if command == "?" else game.play(command)
            if not stats(game.player).hp:
                draw(game)
                print(f"You got as far as depth {game.depth}.")
                path.unlink(missing_ok=True)
                return
        draw(game)
        if quitting:
            break
    game.save(path)
    print(f"Saved in {path}.")


if __name__ == "__main__":
    main(*sys.argv[1:3])
