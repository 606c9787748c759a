"""What a fighter can do: its weapons, spells, aids and routines, and what holds each of them back."""

import copy
from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import Any, Literal

from msgspec import Struct

from scathe.components.base import Component, Final, Value
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_ACTIONS, MAX_TARGETS, as_entity
from scathe.components.names import tidy
from scathe.components.statuses import Timer, among
from scathe.components.weapon import Weapon


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A weapon, a spell, an aid or a routine, from `bestiary.action(name)`. Any of its numbers may be a formula."""

    name: str
    kind: Literal["weapon", "spell", "aid", "routine"] = "weapon"
    # What it strikes with; or, for an aid, what carries its effects. None for bare hands.
    weapon: Weapon | None = None
    # An aid does one of these.
    heals: int | float | str = 0
    wards: int | str = 0
    raises: int | str = 0
    magic: bool = False
    # A routine's attacks.
    attacks: tuple["Action", ...] = ()

    cost: dict[str, int | float | str] = {}
    only_if: str = ""
    uses: int | str | None = None
    cooldown: int | str = 0
    cooldown_seconds: int | float | str = 0
    recharge: int | str | None = None

    # For the game's map: cells, text such as "burst 2", and feet.
    range: int | str = 1
    area: str = ""
    knockback: int | str = 0
    article: str | None = None
    own: dict[str, Any] = {}

    @property
    def aims_at(self) -> str:
        return self.weapon.aims_at if self.weapon else "enemy"

    @property
    def is_attack(self) -> bool:
        """Whether it is aimed at one enemy and rolls to hit, so that bonuses and criticals count."""
        return self.aims_at == "enemy" and not self.area and (self.weapon is None or self.weapon.rolls_to_hit)

    @property
    def area_size(self) -> int:
        """The radius of a burst, or the length of a cone or a line, in cells. It is 0 with no area."""
        return int("".join(filter(str.isdecimal, self.area)) or 0)

    @property
    def plural(self) -> bool:
        return self.weapon.plural if self.weapon else self.kind == "weapon"  # "bare hands"


class Actions(Value):
    """The actions that an entity knows, by name. Those of its items are in its Equipment."""

    __slots__ = ("known",)
    known: MappingProxyType[str, Action]

    def __init__(self, *actions: Action) -> None:
        if len(actions) > MAX_ACTIONS or not all(isinstance(one, Action) for one in actions):
            raise ScatheError(f"Actions takes up to {MAX_ACTIONS:,} of bestiary.action(name), not {shown(actions)}")
        object.__setattr__(self, "known", MappingProxyType({one.name: one for one in actions}))

    def __iter__(self) -> Iterator[Action]:
        return iter(self.known.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actions) and self.known == other.known

    def __reduce__(self) -> tuple[Any, ...]:
        return Actions, tuple(self)

    def __repr__(self) -> str:
        return f"<Actions: {', '.join(self.known)}>"


class Cooldown(Timer, kw_only=True):
    """How often one action has been used. While it has a time `left`, the action has to wait."""

    name: str
    used: int = 0
    # The whole wait, not counting the turn in which it was used.
    length: int = 0
    # The face of a d6 that it needs when the time is up, or 0 if it needs no roll.
    recharge: int = 0


class Cooldowns(Component):
    """On an actor: a Cooldown for each action that is waiting or has spent a use."""

    active: list[Cooldown] = []

    def of(self, name: str) -> Cooldown | None:
        return next((one for one in self.active if one.name == name), None)

    @property
    def contents(self) -> list[Cooldown]:
        return self.active

    @property
    def timers(self) -> Sequence[Cooldown]:
        return [one for one in self.active if one.left is not None]

    def without(self, ended: Sequence[Timer]) -> "Cooldowns | None":
        """The uses that are spent stay spent when the wait ends."""
        kept = [one if not among(one, ended) else Cooldown(name=one.name, used=one.used) for one in self.active]
        kept = [one for one in kept if one.used or one.left is not None]
        return Cooldowns(kept) if kept else None

    def __copy__(self) -> "Cooldowns":
        return Cooldowns(list(map(copy.copy, self.active)))


class Use(Final):
    """On the actor: use an action in the next tick. The arguments are those of `Combat.use`."""

    __slots__ = ("action", "aim", "mode", "targets")

    def __init__(self, action: str | Action, *targets: int, mode: str | None = None, aim: str | None = None) -> None:
        if not isinstance(action, str | Action):
            raise ScatheError(f"an action is a name or bestiary.action(name), not {shown(action)}")
        if len(targets) > MAX_TARGETS:
            raise ScatheError(f"an action has at most {MAX_TARGETS:,} targets")
        self.action = tidy(action, "action") if isinstance(action, str) else action
        self.targets = list(map(as_entity, targets))
        self.mode, self.aim = mode and tidy(mode, "mode") or None, aim and tidy(aim, "body part") or None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Use) and all(getattr(self, one) == getattr(other, one) for one in Use.__slots__)

    def __repr__(self) -> str:
        return f"Use({', '.join(map(repr, (getattr(self.action, 'name', self.action), *self.targets)))})"
