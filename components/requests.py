"""Work waiting for the next tick, and work on its way through one."""

from typing import Any

from msgspec import Struct

from scathe.components.damage import Damage
from scathe.components.names import PartName
from scathe.components.weapon import Weapon


class Attack(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """On the attacker: strike `target` in the next tick. The options are those of `Combat.attack`."""

    target: int
    weapon: Weapon | None = None
    mode: str | None = None
    aim: PartName | None = None
    prefer: PartName | None = None


class Blow(Struct, forbid_unknown_fields=True, omit_defaults=True):
    damage: Damage
    source: int | None = None
    critical: bool = False
    spell: bool = False
    cause: str | None = None


class Queued(Struct, forbid_unknown_fields=True):
    """On the target: what `Combat.queue` has lined up."""

    blows: list[Blow] = []


class Incoming(Struct):
    """On the target, from the attack system to the durability system: this tick's `Hit`s, in order."""

    hits: list[Any] = []
