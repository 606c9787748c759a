"""When time passes for the engine's cooldowns.

A fighter's statuses run on to its next go as soon as it has acted. Its cooldowns run only as that go begins, so that no
one knows beforehand whether a breath will recharge.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from scathe import Action, Actions, Cooldown, Cooldowns
from scathe.game.encounter import internals
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.state import TURN, Fighter
from scathe.systems.log.wording import Reason


class Waiting(Struct, frozen=True):
    """The `turns` that it still sits out from its owner's next go, and the face of a d6 that it then needs, if any."""

    turns: int
    recharge: int | None = None

    @property
    def reason(self) -> Reason:
        return Reason("gear.waits", self.turns) if self.turns else Reason("gear.recharges", self.recharge)

    def __str__(self) -> str:
        return str(self.reason)


def advance_all_else(field: Field, entities: list[int], turns: float) -> None:
    """Let time pass for some entities, but not for their cooldowns."""
    store, kept = field.world.store, {}
    for entity in entities:
        if (held := store.get(entity, Cooldowns)) and held.timers:
            kept[entity] = held
            store.remove(entity, Cooldowns)
    try:
        field.engine.advance(turns=turns, only=entities)
    finally:
        for entity, held in kept.items():
            store.add(entity, held)


def catch_up(field: Field, fighter: Fighter) -> None:
    """As its go begins: end the cooldowns that are over, and roll once for each turn that has passed."""
    state = field.state
    if _timers(field, fighter):
        state.stirred = state.now
        internals.run_cooldowns(field.engine, field.entities[fighter.id], _behind(field, fighter, state.now))
        for event in field.drain():
            field.tell(event)
    fighter.cooled = state.now


def waiting(field: Field, fighter: Fighter) -> dict[str, Waiting]:
    turn, found = field.engine.context.turn, {}
    for timer in _timers(field, fighter):
        turns = _turns_left(field, fighter, timer)
        if timer.recharge:  # the wait for a roll is no cooldown
            turns = min(turns, -(-timer.length // turn))
        if turns or timer.recharge:
            found[timer.name] = Waiting(turns, timer.recharge or None)
    return found


def turns_until_due(field: Field, fighter: Fighter) -> dict[str, int]:
    """For each action that is `waiting`, the turns from its owner's next go until it is ready or is next rolled for."""
    names = waiting(field, fighter)
    return {one.name: _turns_left(field, fighter, one) for one in _timers(field, fighter) if one.name in names}


def _turns_left(field: Field, fighter: Fighter, timer: Cooldown) -> int:
    behind = _behind(field, fighter, max(field.state.now, fighter.ready))
    return max(0, -((behind - (timer.left or 0)) // field.engine.context.turn))


def start_with(field: Field, fighter: Fighter, used: Mapping[str, int], due: Mapping[str, int]) -> None:
    """Give a fighter the uses that it has already spent, and the moment at which each waiting action is due."""
    actions, timers = kit_of(field.creatures[fighter.id]).actions, dict[str, Cooldown]()
    fighter.cooled = min([field.state.now, *due.values()])
    for name, moment in due.items():
        action, left = actions.get(name), _behind(field, fighter, moment)
        if action and _has_to_wait(action):
            is_fixed = isinstance(action.cooldown, int) and not action.cooldown_seconds
            length = int(action.cooldown) * field.engine.context.turn if is_fixed else left
            recharge = max(0, min(6, int(field.number(fighter.id, action.recharge or 0))))
            timers[name] = Cooldown(name=name, left=left, length=length, recharge=recharge)
    for name, count in used.items():
        timers.setdefault(name, Cooldown(name=name)).used = count
    if timers:
        field.world.store.add(field.entities[fighter.id], Cooldowns(list(timers.values())))


def refit(field: Field, fighter: Fighter, old_turn: int) -> None:
    """After an edit. Gear that is gone, or no longer has to wait, is not waited for. The rest keeps its turns."""
    actions, turn = kit_of(field.creatures[fighter.id]).actions, field.engine.context.turn
    for timer in _timers(field, fighter):
        if _has_to_wait(actions.get(timer.name)):
            timer.left, timer.length = (timer.left or 0) * turn // old_turn, timer.length * turn // old_turn
        else:
            timer.left = None


def _has_to_wait(action: Action | None) -> bool:
    return action is not None and bool(action.cooldown or action.cooldown_seconds or action.recharge)


def take_over_released(field: Field) -> None:
    """Releases before 0.3.0 kept uses and cooldowns on the Fighter, and gave its entity no Actions."""
    for fighter in field.fighters:
        if field.get(fighter.id, Actions) is None:
            for known in (one for one in field.creatures[fighter.id].components() if isinstance(one, Actions)):
                field.world.store.add(field.entities[fighter.id], known)
                start_with(field, fighter, fighter.used, fighter.waits)
            fighter.used, fighter.waits = {}, {}


def _timers(field: Field, fighter: Fighter) -> Iterable[Cooldown]:
    held = field.get(fighter.id, Cooldowns)
    return held.timers if held else ()


def _behind(field: Field, fighter: Fighter, moment: int) -> int:
    """The engine's time from when its cooldowns last ran to this moment. Whole turns come out exact."""
    turn = field.engine.context.turn
    return moment * turn // TURN - fighter.cooled * turn // TURN
