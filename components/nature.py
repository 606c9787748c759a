"""What an entity is, and how hard it is to harm."""

from collections.abc import Iterator
from typing import Any

from scathe.components.base import Component, Value
from scathe.components.decimals import amount
from scathe.components.errors import ScatheError
from scathe.components.limits import by_name, signed, whole
from scathe.components.names import Name, tidy

MAX_PARTS = 100


class Names(Value):
    __slots__ = ("names",)
    names: frozenset[str]

    def __init__(self, *names: str) -> None:
        object.__setattr__(self, "names", frozenset(map(tidy, names)))

    def __contains__(self, name: str) -> bool:
        return tidy(name) in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.names))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.names == other.names

    def __hash__(self) -> int:
        return hash(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self))})"


class Traits(Names):
    """The rules read hero, undead, construct, object, magical, conductor, positive and negative. Add any others."""

    __slots__ = ()


class Repairer(Names):
    """The kinds of armour that an entity can mend."""

    __slots__ = ()


class Body(Names):
    """A creature's own parts, in place of the rulebook's usual ones. `Body()` has none, so it cannot be wounded."""

    __slots__ = ()

    def __init__(self, *parts: str) -> None:
        super().__init__(*parts)
        if len(self.names) > MAX_PARTS or "" in self.names:
            raise ScatheError(f"a Body has at most {MAX_PARTS} parts, each with a name")


class Defence(Component, omit_defaults=True):
    """`save` is the bonus on any save not named in `saves`. No `stability` means the rulebook's."""

    dodge: int = 10
    guard: int = 0
    save: int = 0
    reduction: int | float = 0
    stability: int | None = None
    saves: dict[Name, int] = {}

    def __post_init__(self) -> None:
        self.dodge, self.save = signed(self.dodge, "dodge"), signed(self.save, "save")
        self.guard, self.reduction = signed(self.guard, "guard"), amount(self.reduction, "reduction")
        saves = by_name(self.saves, "saves", "{'dex': 3}")
        self.saves = {tidy(name, "save"): signed(bonus, "a save") for name, bonus in saves.items()}
        if self.stability is not None:
            self.stability = whole(self.stability, "stability")


class Flammable(Component):
    """A d20 at or below `rating` sets it alight: 1 for wood, 4 for cloth, 20 for oil, 0 for never."""

    rating: int

    def __post_init__(self) -> None:
        self.rating = whole(self.rating, "flammability")


class Reflective(Component):
    percent: int

    def __post_init__(self) -> None:
        self.percent = whole(self.percent, "the percentage reflected", 0, 100)


class Ward(Component):
    """A shield spell, spent on the next damaging spell."""

    level: int

    def __post_init__(self) -> None:
        self.level = whole(self.level, "a ward's level", 1)
