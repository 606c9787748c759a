"""Everything that can be asked of an Encounter. Fighters are named by id, and gear by name."""

from typing import Any

from msgspec import Struct

from scathe.components import ScatheError
from scathe.game.encounter.grid import Cell


class Refused(ScatheError):
    """The command is not open now. The message says why, and nothing has changed."""

    @property
    def reason(self) -> str:
        """The message, for `Wording.say`."""
        reason: str = self.args[0]
        return reason


class _Command(Struct, frozen=True, tag_field="do", tag=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Action(_Command, frozen=True):
    """Done by the fighter whose go it is, and paid for in action points."""


class Move(Action, frozen=True):
    """Walk towards a cell, at 1 action point a step, for at most a turn's points. Leaving a pit takes a turn."""

    to: Cell


class Strike(Action, frozen=True):
    """Attack with a melee weapon, a missile or a spell. With no `arm` it is the main weapon; `aim` is a body part.

    An area is aimed `at` a cell, or else at the target. `routine` picks one of the creature's routines, counting from
    1, in place of `arm`.
    """

    target: int = 0
    arm: str = ""
    mode: str = ""
    aim: str = ""
    at: Cell | None = None
    routine: int = 0


class Kindle(Action, frozen=True):
    """Set the slick at a cell alight, with a weapon or a spell that deals fire. It cannot miss."""

    at: Cell
    arm: str = ""
    mode: str = ""


class Use(Action, frozen=True):
    """Use an aid: heal, rescue the dying (with one that is magic), ward, raise the dead, or give effects."""

    target: int
    aid: str


class Treat(Action, frozen=True):
    """Stop bleeding and mend one injury, on oneself or a neighbour."""

    target: int


class Extinguish(Action, frozen=True):
    target: int


class Repair(Action, frozen=True):
    """Start mending armour. The repairer then has to Wait until it is done."""

    target: int


class Wear(Action, frozen=True):
    """Put on the piece at this index of the fighter's `pack`."""

    piece: int


class TakeOff(Action, frozen=True):
    """Move the piece at this index of the worn `Armour.pieces` to the pack."""

    piece: int


class Wait(Action, frozen=True):
    """Let one turn pass."""


class Edit(_Command, frozen=True):
    """A change to the scene, which takes no time. It can restart a fight that was over."""


class Spawn(Edit, frozen=True):
    """A new creature or object, in the free cell nearest to `at`. `changes` are bestiary fields."""

    kind: str
    side: str
    at: Cell
    changes: dict[str, Any] = {}


class Clone(Edit, frozen=True):
    """A copy with the same harm and statuses, in the free cell nearest to `at` or to the original."""

    fighter: int
    at: Cell | None = None


class Remove(Edit, frozen=True):
    fighter: int


class Place(Edit, frozen=True):
    fighter: int
    at: Cell


class SetSide(Edit, frozen=True):
    fighter: int
    side: str


class Refit(Edit, frozen=True):
    """Change bestiary fields: `{"weapon": "axe"}`, `{"armour": "plate"}`, or `{"hp": 60}` for the maximum."""

    fighter: int
    changes: dict[str, Any]


class SetHitPoints(Edit, frozen=True):
    """Raises the maximum if need be. 0 kills, and more than 0 brings the fallen back."""

    fighter: int
    hp: int | float


class SetStatus(Edit, frozen=True):
    """Give a status for its usual time, or with `on=False` take it away. The rules can refuse to give it.

    With `stacks`, the fighter is left with just that many.
    """

    fighter: int
    status: str
    on: bool = True
    stacks: int | None = None


class SetAbility(Edit, frozen=True):
    """Give a fighter a status that it always has, or with `on=False` take one away."""

    fighter: int
    ability: str
    on: bool = True


class Paint(Edit, frozen=True):
    """`terrain` is a name in `TILES`, such as "water". A crate is spawned, not painted."""

    at: Cell
    terrain: str


class Control(Edit, frozen=True):
    fighter: int
    player: bool = True


class SetRules(Edit, frozen=True):
    """Made by `Encounter.switch_rules`, `toggle_rule` and `reload`. The fields are in plain form."""

    rules: dict[str, Any]
    bestiary: dict[str, Any] | None = None
    # The statuses and types of that bestiary's files.
    overlays: tuple[dict[str, Any], ...] = ()


Command = (
    Move | Strike | Kindle | Use | Treat | Extinguish | Repair | Wear | TakeOff | Wait
    | Spawn | Clone | Remove | Place | SetSide | Refit | SetHitPoints | SetStatus | SetAbility
    | Paint | Control | SetRules
)  # fmt: skip


class Option(Struct, frozen=True):
    """A command for a menu. `why_not` is empty when it is open."""

    command: Command
    label: str
    why_not: str
