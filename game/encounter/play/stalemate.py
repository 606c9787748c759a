"""When a fight that gets nowhere is a draw."""

import math

from scathe.components import Health
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import DistanceMap
from scathe.game.encounter.play import victory
from scathe.game.encounter.state import TURN, Fighter

# With no command from a person, it is a draw after this many turns: in which nothing happens, in which all harm is
# futile, without harm, and in all.
IDLE_TURNS, FUTILE_TURNS, HARMLESS_TURNS, MAX_TURNS = 20, 100, 200, 2000
# A crowd in a corridor fights one pair at a time, so it gets this many turns in all for each fighter.
TURNS_EACH = 20
# Harm is futile if its victim has been healed this often since it was last so low.
_HEALS = 5


def is_stale(field: Field) -> bool:
    state = field.state
    if state.now < IDLE_TURNS * TURN:
        return False
    quiet = (
        state.now - state.stirred >= IDLE_TURNS * TURN
        or (state.futile is not None and state.now - state.futile >= FUTILE_TURNS * TURN)
        or state.now - state.harmed >= HARMLESS_TURNS * TURN
        or state.now - state.commanded >= max(MAX_TURNS, TURNS_EACH * len(state.fighters)) * TURN
    )
    # A side that only has to last may well hide.
    return quiet and not any(goal.survive and goal.side in victory.contenders(field) for goal in field.scene.goals)


def note_harm(field: Field, victim: Fighter, *, to_armour: bool) -> None:
    state = field.state
    state.harmed, state.wounded, state.gap = state.now, state.now, 0
    if to_armour or victim.heals < _HEALS or _is_new_low(victim, _hit_points(field, victim)):
        state.futile = None
    elif state.futile is None:
        state.futile = state.now


def note_healing(field: Field, patient: Fighter, amount: float) -> None:
    if _is_new_low(patient, before := round(_hit_points(field, patient) - amount, 6)):
        patient.lowest, patient.heals = before, 0
    patient.heals += 1


def _is_new_low(fighter: Fighter, hp: float) -> bool:
    return fighter.lowest is None or hp < fighter.lowest


def _hit_points(field: Field, fighter: Fighter) -> float:
    return health.hp if (health := field.get(fighter.id, Health)) else 0


def allow_for_walking(field: Field) -> None:
    """A quiet spell does not count towards a draw if it brought two sides nearer than they have been."""
    state = field.state
    if state.now - state.harmed <= IDLE_TURNS * TURN:
        return
    gaps = []
    for side in field.sides:
        enemies = DistanceMap(field.grid, [one.at for one in field.standing if one.side != side])
        gaps += [steps for one in field.standing if one.side == side and (steps := enemies.steps(one.at))]
    if gaps and min(gaps) < (state.gap or math.inf):
        if state.gap:
            state.futile = None
        state.gap, state.harmed = min(gaps), state.now
        state.commanded += IDLE_TURNS * TURN
