"""What wins and loses a scene, besides being the last side standing."""

from typing import Annotated

from msgspec import Meta, Struct

from scathe.components import ScatheError
from scathe.game.encounter.grid import Cell

MAX_GOALS = 20
Label = Annotated[str, Meta(max_length=100)]


class Goal(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A side loses if the one to `protect` dies. It wins if the one to `defeat` falls, if it lasts `survive` turns,
    or if one of it, or just `who`, stands on the cell to `reach`.
    """

    side: Label
    protect: Label = ""
    defeat: Label = ""
    survive: Annotated[int, Meta(ge=1, le=2000)] | None = None
    reach: Cell | None = None
    who: Label = ""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.protect, self.defeat, self.survive, self.reach))) != 1:
            raise ScatheError("a goal has exactly one of protect, defeat, survive and reach")
        if self.who and not self.reach:
            raise ScatheError("who goes with reach")

    @property
    def named(self) -> tuple[str, str]:
        """The field that can name a fighter, and the name in it."""
        key = "protect" if self.protect else "defeat" if self.defeat else "who"
        return key, getattr(self, key)
