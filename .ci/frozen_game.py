"""A small game for CI to freeze with PyInstaller and run."""

import esper

from scathe import Bestiary, Combat
from scathe.game.encounter import Encounter

combat = Combat("classic", seed=1)
troll = esper.create_entity(*Bestiary.load(rules="classic")["troll"].components())
assert combat.hit(troll, "9 fire").dealt
print(*(event.text() for event in combat.drain()))
combat.load(combat.save())
print(Encounter("duel", seed=1).run())
