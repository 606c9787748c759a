"""Things that sit in a slot: rings, helmets, weapons and suits."""

import copy
from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import field
from msgspec.structs import asdict

from scathe.components.actions import Action
from scathe.components.armour import Piece
from scathe.components.base import Component
from scathe.components.converted import Converted, default
from scathe.components.damage import Damage, DamageLike, as_damage
from scathe.components.effect import Trigger
from scathe.components.names import tidy
from scathe.components.statuses import Modifier, Timer
from scathe.components.weapon import Weapon


class ItemTimer(Timer, kw_only=True):
    """An item's own state as an ability: the time to its next turn, and what it has absorbed."""

    name: ClassVar[str] = "an item"
    stacks: ClassVar[int] = 1
    damage: ClassVar[None] = None


class Item(Component, kw_only=True, omit_defaults=True):
    """An ability that sits in a slot, from `bestiary.item(name)`. A game can keep one on an entity in its inventory."""

    name: str
    slot: str
    # What it does while it is equipped. `numbers` is None if it has none of these.
    numbers: Modifier | None = None
    triggers: tuple[Trigger, ...] = ()
    tick: Converted[Damage | None, DamageLike] = default(None)
    bypassed_by: tuple[str, ...] = ()
    charges: int | str | None = None
    every: int | float | None = None
    weapon: Weapon | None = None
    pieces: list[Piece] = []
    actions: tuple[Action, ...] = ()
    # The game's own fields.
    own: dict[str, Any] = {}
    timer: ItemTimer = field(default_factory=ItemTimer)
    # While it is equipped: a number that no other item of its wearer has. Its pieces of armour carry it too.
    serial: int = 0

    def __post_init__(self) -> None:
        tidy(self.name, "name of an item")
        self.slot = tidy(self.slot, "slot")
        self.tick = None if self.tick is None else as_damage(self.tick)

    @property
    def is_equipped(self) -> bool:
        return bool(self.serial)

    @property
    def is_ability(self) -> bool:
        """Whether it has more than numbers, so that its timer runs."""
        return bool(self.triggers or self.tick or self.bypassed_by)

    @property
    def has_turns(self) -> bool:
        return self.tick is not None or any(trigger.when == "turn" for trigger in self.triggers)

    def __copy__(self) -> "Item":
        changing = {name: copy.copy(getattr(self, name)) for name in ("numbers", "weapon", "timer", "own")}
        fields: dict[str, Any] = asdict(self) | changing | {"pieces": list(map(copy.copy, self.pieces))}
        return Item(**fields)


class Equipment(Component, omit_defaults=True):
    """The items that an entity has equipped, oldest first. Change it through `Combat.equip` and `unequip`.

    The newest item's weapon is the entity's Weapon, and every item's pieces are in its Armour.
    """

    items: list[Item] = []
    # The Weapon that comes back when no item gives one.
    own_weapon: Weapon | None = None

    @property
    def wielded(self) -> Item | None:
        return next((item for item in reversed(self.items) if item.weapon is not None), None)

    @property
    def contents(self) -> list[Item]:
        return self.items

    @property
    def timers(self) -> Sequence[ItemTimer]:
        return [item.timer for item in self.items if item.numbers is not None and item.is_ability]

    def __copy__(self) -> "Equipment":
        return Equipment(list(map(copy.copy, self.items)), copy.copy(self.own_weapon))
