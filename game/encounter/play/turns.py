"""Whose go it is, and when a fight is over."""

from scathe.game.encounter.events import Ended, Skipped
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import FLOOR
from scathe.game.encounter.play import terrain
from scathe.game.encounter.state import TURN, Fighter

# With no command from a person, it is a draw after this many turns: in which nothing happens, without harm, in all.
IDLE_TURNS, HARMLESS_TURNS, MAX_TURNS = 20, 200, 2000


def spend(field: Field, actor: Fighter, ticks: int) -> None:
    """The time until a fighter's next go passes for it now, so a one-turn status costs it one turn."""
    actor.ready = field.state.now + ticks
    if actor.state != "standing" or len(field.sides) < 2:
        return
    field.engine.advance(turns=ticks / TURN, only=[field.entities[actor.id]])
    terrain.settle(field)
    if actor.mending:
        field.state.stirred = field.state.now
    if field.grid.open[actor.at] != FLOOR and actor.state == "standing":
        terrain.ground(field, actor)


def next_go(field: Field) -> Fighter | None:
    """Run on to the next fighter who can act, or to the end."""
    state = field.state
    while len(field.sides) > 1 and not _stale(field):
        actor = min(field.standing, key=readiness)
        if actor.ready >= state.upkeep:
            state.now = state.upkeep
            state.upkeep += TURN
            terrain.upkeep(field)
            continue
        state.now = actor.ready = max(actor.ready, state.now)
        if actor.lurks and any(
            one.side != actor.side and field.reaches(actor.at, one.at, actor.lurks) for one in field.standing
        ):
            terrain.rouse(field, actor)
        if field.engine.can_act(field.entities[actor.id]):
            state.ended = False
            return actor
        field.tell(Skipped(actor.id, None))
        spend(field, actor, TURN)
    if not state.ended:
        state.ended = True
        field.tell(Ended(0, None, field.sides[0] if len(field.sides) == 1 else None))
    return None


def _stale(field: Field) -> bool:
    state = field.state
    return (
        state.now - state.stirred >= IDLE_TURNS * TURN
        or state.now - state.harmed >= HARMLESS_TURNS * TURN
        or state.now - state.commanded >= MAX_TURNS * TURN
    )


def readiness(fighter: Fighter) -> int:
    return fighter.ready


def delay(cost: int, points: float) -> int:
    """The ticks that it takes to earn a cost back, at so many points a turn."""
    return max(1, round(TURN * cost / points)) if cost and points else TURN
