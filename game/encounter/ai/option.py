"""Something that a fighter might do, before it has chosen where to do it from."""

import math

from msgspec import Struct

from scathe.game.encounter.ai.choices import Choice
from scathe.game.encounter.ai.trials import TURNS
from scathe.game.encounter.commands import Action, Wait
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell
from scathe.game.encounter.state import Fighter

WAIT = Wait()
# An action that is running out is kept while it would do less than this share of what it can.
WASTEFUL = 0.5


class Option(Struct, gc=False):
    """A command to give once `goal` is within `reach`. `cost` is in action points, or 0 if it takes a turn."""

    command: Action
    worth: float
    cost: float
    goal: Cell
    reach: int
    target: Fighter | None = None
    choice: Choice | None = None
    # Whether it could be worth more from another cell, since a formula reads the map or a burst can be escaped.
    is_positional: bool = False
    # How far the target's burst reaches, if this may set one off.
    burst: int = 0


def uses_left(field: Field, me: Fighter, choice: Choice) -> float:
    """How many more times a fighter can use a choice, and pay for it."""
    if not choice.runs_out:
        return math.inf
    costs = ((name, field.number(me.id, amount)) for name, amount in choice.action.cost.items() if name != "hp")
    left = [field.engine.attribute(field.entities[me.id], name) // amount for name, amount in costs if amount > 0]
    return min([*left, field.uses_left(me.id, choice.action.name) or math.inf])


def is_running_out(field: Field, me: Fighter, choice: Choice) -> bool:
    return uses_left(field, me, choice) <= TURNS
