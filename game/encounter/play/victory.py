"""How a fight's goals stand, and who has won."""

from typing import Literal

from msgspec import Struct

from scathe.game.encounter.events import GoalDecided
from scathe.game.encounter.field import Field
from scathe.game.encounter.scenes.goals import Goal
from scathe.game.encounter.state import TURN
from scathe.systems.log.wording import Reason

GoalState = Literal["open", "met", "failed"]


class Progress(Struct, frozen=True):
    """A goal as it stands. `text` is like "Keep the knight alive", and `fighter` is the id that it names, or 0."""

    goal: Goal
    text: str
    state: GoalState
    fighter: int = 0
    turns_left: int | None = None


def is_over(field: Field) -> bool:
    return len(contenders(field) if field.scene.goals else field.sides) < 2


def winner(field: Field) -> str | None:
    """Of a fight that is over."""
    sides = contenders(field)
    return sides[0] if len(sides) == 1 else None


def contenders(field: Field) -> list[str]:
    """The sides that can still win: those with someone standing who have failed no goal, or the first to meet one."""
    states = [(goal, _state(field, goal, id)) for goal, id in field.scene.named_by_goals]
    lost = {goal.side for goal, state in states if state == "failed" and goal.protect}
    sides = [side for side in field.sides if side not in lost]
    return [goal.side for goal, state in states if state == "met" and goal.side in sides][:1] or sides


def progress(field: Field) -> list[Progress]:
    """Once a side has won, it has kept alive those whom it had to."""
    found, won = [], winner(field) if field.state.ended else None
    for goal, id in field.scene.named_by_goals:
        state = "met" if goal.protect and goal.side == won else _state(field, goal, id)
        left = goal.survive and max(0, goal.survive - field.state.now // TURN)
        found.append(Progress(goal, _text(field, goal, id), state, id, left))
    return found


def announce(field: Field) -> None:
    for one in progress(field):
        if one.state != "open":
            field.tell(GoalDecided(0, None, one.goal.side, one.text, one.state == "met"))


def _state(field: Field, goal: Goal, id: int) -> GoalState:
    """A goal that names someone whom the editor has removed stays open."""
    named = field.state.fighters[id - 1].state if id else ""
    if goal.defeat:
        return "met" if named in ("dying", "dead", "destroyed") else "open"
    if named in ("dead", "destroyed"):
        return "failed"
    if goal.protect:
        return "open"
    if goal.side not in field.sides:
        return "failed"
    if goal.reach:
        there = field.blockers.get(goal.reach)
        return "met" if there and there.side == goal.side and id in (0, there.id) else "open"
    return "met" if goal.survive and field.state.now >= goal.survive * TURN else "open"


def _text(field: Field, goal: Goal, id: int) -> str:
    name, thing = field.name(id), id and field.scene.creatures[id - 1].is_object
    if goal.protect:
        return Reason("goal.whole" if thing else "goal.alive", name)
    if goal.defeat:
        return Reason("goal.destroy" if thing else "goal.defeat", name)
    if goal.reach:
        return Reason("goal.bring", name, *goal.reach) if id else Reason("goal.reach", *goal.reach)
    return Reason("goal.last", goal.survive)
