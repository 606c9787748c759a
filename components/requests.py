"""Work waiting for the next tick, and work on its way through one."""

from typing import Any

from scathe.components.base import Component
from scathe.components.damage import Damage
from scathe.components.names import PartName
from scathe.components.weapon import Weapon


class Attack(Component, omit_defaults=True):
    """On the attacker: strike `target` in the next tick. The options are those of `Combat.attack`."""

    target: int
    weapon: Weapon | None = None
    mode: str | None = None
    aim: PartName | None = None
    prefer: PartName | None = None
    knockdown: bool = True


class QueuedHit(Component, omit_defaults=True):
    """The arguments of one call to `Combat.queue`."""

    damage: Damage
    source: int | None = None
    critical: bool = False
    spell: bool = False
    cause: str | None = None


class Queued(Component):
    """On the target: what `Combat.queue` has lined up."""

    blows: list[QueuedHit] = []


class Incoming(Component):
    """On the target, from the attack system to the durability system: this tick's `Hit`s, in order."""

    hits: list[Any] = []
