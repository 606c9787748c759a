"""Worn armour, and the pieces it is made of."""

import copy
import sys
from collections.abc import Iterable, Mapping
from typing import Literal, cast, get_args

from scathe.components.base import Component, Final
from scathe.components.converted import Converted, default
from scathe.components.decimals import Amount, amount, exact, plain
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import halves, several, whole
from scathe.components.names import KindName, choose, tidy
from scathe.components.resistance import Resistance, as_resistance
from scathe.components.statuses import Modifier

Cover = Literal["body", "greaves", "vambraces"]
_COVERS = get_args(Cover)


class Piece(Component, omit_defaults=True):
    """One suit or part of one. Its damage stays with it. `Rulebook.piece` makes one of a kind."""

    points: int | float
    max_points: int | float
    grade: int | float
    kind: KindName = ""
    covers: Cover = "body"
    metal: bool = False
    magical: bool = False
    flammability: int = 0
    resistance: Converted[Resistance | None, Mapping[str, int]] = default(None)
    corroded: int | float = 0
    durability: float | None = None
    max_durability: float | None = None
    # Kinds that make a better one together with this, and the points gained.
    joins: tuple[tuple[KindName, int], ...] = ()
    # What it does to its wearer while it is unbroken.
    numbers: Modifier | None = None
    # Pieces for the body are layers, of which the best counts. Those in other slots add to it.
    slot: str = "body"
    # The serial of the equipped Item that it belongs to, if any.
    serial: int = 0
    # The name of that item, if the piece does not go by its kind.
    called: str = ""

    def __post_init__(self) -> None:
        self.max_points = amount(self.max_points, "armour")
        self.points = amount(self.points, "armour points", 0, self.max_points)
        self.grade, self.corroded = amount(self.grade, "a grade"), amount(self.corroded, "corrosion")
        self.flammability = whole(self.flammability, "flammability")
        self.slot = sys.intern(tidy(self.slot, "slot"))  # a save leaves out only the very object that is the default
        self.metal, self.magical = bool(self.metal), bool(self.magical)
        if self.covers not in _COVERS:
            self.covers = cast(Cover, choose("piece of armour", self.covers, _COVERS))
        self.resistance = as_resistance(self.resistance)
        if self.durability is not None:
            self.durability = halves(self.durability, "durability")
            self.max_durability = max(self.durability, halves(self.max_durability or 0, "durability"))

    @property
    def harmed(self) -> bool:
        """Whether a repair has anything to mend."""
        spent = self.numbers is not None and self.numbers.absorbed
        return self.points < self.max_points or bool(self.corroded or spent) or self.durability != self.max_durability

    @property
    def name(self) -> str:
        if self.called:
            return self.called
        if self.covers == "body":
            return f"{self.kind} armour".strip()
        return f"{self.kind} {self.covers}".strip()

    def __copy__(self) -> "Piece":
        """Its numbers count what it has absorbed, so a copy has its own."""
        twin = Component.__copy__(self)  # type: ignore[attr-defined]
        twin.numbers = copy.copy(self.numbers)
        return cast(Piece, twin)


class Armour(Final):
    """What an entity wears: `Armour(4)`, or `combat.rules.armour("chain")`."""

    __slots__ = ("__weakref__", "pieces")

    def __init__(self, points: float = 0, *, pieces: Iterable[Piece] = ()) -> None:
        if isinstance(points, str):
            raise ScatheError(f"Armour takes points; for a kind use combat.rules.armour({shown(points)})")
        self.pieces = list(several(pieces, Piece, "pieces of armour", "[combat.rules.piece('chain')]"))
        if amount(points, "armour"):
            self.pieces.append(Piece(points, points, points))

    @property
    def contents(self) -> list[Piece]:
        return self.pieces

    def best(self) -> tuple[Piece | None, Amount]:
        """The piece that takes a hit, and the points that it gains from a piece that it joins and from other slots."""
        pieces = self.pieces
        if len(pieces) == 1:
            return (pieces[0] if pieces[0].points and pieces[0].covers != "vambraces" else None), 0
        body, others = self._by_slot()
        if others:
            top, gain = body.best()
            whole = [piece for piece in others if piece.points]
            top = top or (whole.pop(0) if whole else None)
            return top, plain(exact(gain + sum(piece.points for piece in whole)))
        if all(piece.covers == "vambraces" for piece in pieces):
            return None, 0
        choices = [(piece, self.joined(piece)[1]) for piece in pieces if piece.points]
        return max(choices, key=lambda choice: (choice[0].points + choice[1], choice[0].grade), default=(None, 0))

    def _by_slot(self) -> tuple["Armour", list[Piece]]:
        """The layers on the body, and the pieces in other slots."""
        others = [piece for piece in self.pieces if piece.slot != "body"]
        if not others:
            return self, others
        body = object.__new__(Armour)
        body.pieces = [piece for piece in self.pieces if piece.slot == "body"]
        return body, others

    def joined(self, piece: Piece, *, mended: bool = False) -> tuple[Piece | None, Amount]:
        """The piece that this one joins, and the points gained. They go first, with the joined piece's first points."""
        gains = [
            (other, max(0, exact(gain - other.corroded - (0 if mended else other.max_points - other.points))))
            for kind, gain in piece.joins
            for other in self.pieces
            if other.kind == kind and other is not piece and other.slot == piece.slot == "body"
        ]
        return max(gains, key=lambda pair: pair[1], default=(None, 0))

    def after_losing(self, points: Amount, *, layers: bool = True) -> list[tuple[Piece, Amount]]:
        """What each piece would have left. With `layers`, those beneath lose as much as the armour does."""
        if len(self.pieces) == 1:
            return [(piece := self.pieces[0], plain(exact(piece.points - points)) if piece.points > points else 0)]
        body, others = self._by_slot()
        if others:
            # The body's armour is used up first, and then each other slot's.
            left = body.after_losing(min(points, body.points), layers=layers)
            points = max(0, exact(points - body.points))
            for piece in others:
                left.append((piece, max(0, plain(exact(piece.points - points)))))
                points = max(0, exact(points - piece.points))
            return left
        top, gain = self.best()
        partner = self.joined(top)[0] if top and gain else None
        left = []
        for piece in self.pieces:
            if piece is top:
                lost = max(0, points - gain)
            else:
                lost = points if layers else min(points, gain) if piece is partner else 0
            left.append((piece, max(0, plain(exact(piece.points - lost)))))
        return left

    @property
    def points(self) -> Amount:
        piece, gain = self.best()
        return 0 if piece is None else plain(exact(piece.points + gain)) if gain else piece.points

    @points.setter
    def points(self, points: float) -> None:
        points = amount(points, "armour")
        if not self.pieces:
            self.pieces.append(Piece(points, points, points))
        if points < self.points:
            for piece, left in self.after_losing(self.points - points):
                piece.points = left
        else:
            top = self.best()[0] or max(self.pieces, key=lambda piece: piece.max_points)
            others = sum(piece.points for piece in self._by_slot()[1] if piece is not top)
            top.points = max(0, plain(exact(points - self.joined(top)[1] - others)))
            top.max_points = max(top.max_points, top.points)

    @property
    def max_points(self) -> Amount:
        """What it would give unharmed, less any corrosion."""
        body, others = self._by_slot()
        if others:
            return plain(exact(body.max_points + sum(piece.max_points for piece in others)))
        if all(piece.covers == "vambraces" for piece in self.pieces):
            return 0
        return plain(exact(max(piece.max_points + self.joined(piece, mended=True)[1] for piece in self.pieces)))

    def __copy__(self) -> "Armour":
        return Armour(pieces=[copy.copy(piece) for piece in self.pieces])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Armour) and self.pieces == other.pieces

    def __repr__(self) -> str:
        worn = ", ".join(f"{piece.name} {piece.points}/{piece.max_points}" for piece in self.pieces)
        return f"<Armour {self.points}: {worn or 'none'}>"
