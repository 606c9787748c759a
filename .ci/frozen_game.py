"""A small game for CI to freeze with PyInstaller and run. Like most games, it has no guard for worker processes."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import esper

from scathe import Bestiary, Combat
from scathe.game import arena
from scathe.game.encounter import Encounter, record
from scathe.game.lab import simulate

assert len(sys.argv) == 1, "the game was launched again, as a worker"

combat = Combat("classic", seed=1)
troll = esper.create_entity(*Bestiary.load(rules="classic")["troll"].components())
assert combat.hit(troll, "9 fire").dealt
print(*(event.text() for event in combat.drain()))
combat.load(combat.save())
print(Encounter("duel", seed=1).run())
assert simulate("duel", 4, seed=1, jobs=2) == simulate("duel", 4, seed=1)

with TemporaryDirectory() as name:
    folder = Path(name)
    (folder / "beasts.csv").write_bytes("name,like\nbête,orc\n".encode("cp1252"))
    assert "bête" in Bestiary.load(folder / "beasts.csv")
    # An animation needs Pillow, which this file does not import.
    with Encounter("troll v goblin", seed=1, history=True) as fight:
        fight.run()
        record(fight, folder / "fight.json")
    arena.replay_to_gif(folder / "fight.json", folder / "fight.gif")
    assert (folder / "fight.gif").read_bytes().startswith(b"GIF")
