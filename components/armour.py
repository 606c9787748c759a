"""Worn armour, and the pieces it is made of."""

from collections.abc import Iterable
from typing import Literal, cast, get_args

from msgspec import Struct

from scathe.components.errors import ScatheError, shown
from scathe.components.limits import halves, several, whole
from scathe.components.names import KindName, choose
from scathe.components.resistance import Resistance, as_resistance

Cover = Literal["body", "greaves", "vambraces"]
_COVERS = get_args(Cover)


class Piece(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One suit or part of one. Its damage stays with it. `Rulebook.piece` makes one of a kind."""

    points: int
    max_points: int
    grade: int
    kind: KindName = ""
    covers: Cover = "body"
    metal: bool = False
    magical: bool = False
    flammability: int = 0
    resistance: Resistance | None = None
    corroded: int = 0
    durability: float | None = None
    max_durability: float | None = None
    # Kinds that make a better one together with this, and the points gained.
    joins: tuple[tuple[KindName, int], ...] = ()

    def __post_init__(self) -> None:
        self.max_points = whole(self.max_points, "armour")
        self.points = whole(self.points, "armour points", 0, self.max_points)
        self.grade, self.corroded = whole(self.grade, "a grade"), whole(self.corroded, "corrosion")
        self.flammability = whole(self.flammability, "flammability")
        if self.covers not in _COVERS:
            self.covers = cast(Cover, choose("piece of armour", self.covers, _COVERS))
        self.resistance = as_resistance(self.resistance)
        if self.durability is not None:
            self.durability = halves(self.durability, "durability")
            self.max_durability = max(self.durability, halves(self.max_durability or 0, "durability"))

    @property
    def harmed(self) -> bool:
        """Whether a repair has anything to mend."""
        return self.points < self.max_points or bool(self.corroded) or self.durability != self.max_durability

    @property
    def name(self) -> str:
        if self.covers == "body":
            return f"{self.kind} armour".strip()
        return f"{self.kind} {self.covers}".strip()


class Armour:
    """What an entity wears: `Armour(4)`, or `combat.rules.armour("chain")`."""

    __slots__ = ("pieces",)

    def __init__(self, points: int = 0, *, pieces: Iterable[Piece] = ()) -> None:
        if isinstance(points, str):
            raise ScatheError(f"Armour takes points; for a kind use combat.rules.armour({shown(points)})")
        self.pieces = list(several(pieces, Piece, "pieces of armour", "[combat.rules.piece('chain')]"))
        if whole(points, "armour"):
            self.pieces.append(Piece(points, points, points))

    def best(self) -> tuple[Piece | None, int]:
        """The piece that takes the blow, and the points it gains from one that it joins."""
        pieces = self.pieces
        if len(pieces) == 1:
            return (pieces[0] if pieces[0].points and pieces[0].covers != "vambraces" else None), 0
        if all(piece.covers == "vambraces" for piece in pieces):
            return None, 0
        whole_kinds = {piece.kind for piece in pieces if piece.points}
        choices = [
            (piece, max((gain for kind, gain in piece.joins if kind in whole_kinds), default=0))
            for piece in pieces
            if piece.points
        ]
        return max(choices, key=lambda choice: (choice[0].points + choice[1], choice[0].grade), default=(None, 0))

    @property
    def points(self) -> int:
        piece, gain = self.best()
        return piece.points + gain if piece else 0

    @points.setter
    def points(self, points: int) -> None:
        points = whole(points, "armour")
        if not self.pieces:
            self.pieces.append(Piece(points, points, points))
        top = self.best()[0] or max(self.pieces, key=lambda piece: piece.max_points)
        for piece in self.pieces:
            piece.points = min(piece.points, points)
        top.points = points
        top.points = max(0, 2 * points - self.points) if self.points > points else points
        top.max_points = max(top.max_points, top.points)

    @property
    def max_points(self) -> int:
        """What it would give unharmed, less any corrosion."""
        if all(piece.covers == "vambraces" for piece in self.pieces):
            return 0
        kinds = {piece.kind for piece in self.pieces}
        return max(
            (p.max_points + max((gain for kind, gain in p.joins if kind in kinds), default=0) for p in self.pieces),
            default=0,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Armour) and self.pieces == other.pieces

    def __repr__(self) -> str:
        worn = ", ".join(f"{piece.name} {piece.points}/{piece.max_points}" for piece in self.pieces)
        return f"<Armour {self.points}: {worn or 'none'}>"
