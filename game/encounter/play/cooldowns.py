"""Weapons and spells that have to wait after a use: for some turns, for a roll, or for one and then the other."""

from msgspec import Struct

from scathe.game.encounter.events import Recharged
from scathe.game.encounter.field import Field
from scathe.game.encounter.state import TURN, Fighter
from scathe.systems.data.creature import Arm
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


def start(field: Field, fighter: Fighter, arm: Arm) -> None:
    """The turn in which it is used is not one of those that it waits."""
    if arm.cooldown or arm.recharge:
        fighter.waits[arm.name] = field.state.now + (arm.cooldown + 1) * TURN


def waiting(field: Field, fighter: Fighter) -> dict[str, Waiting]:
    arms, go, found = field.creatures[fighter.id].arms, max(field.state.now, fighter.ready), {}
    for name, due in fighter.waits.items():
        if arm := arms.get(name):
            turns = max(0, -((go - due) // TURN))
            if arm.recharge:  # a roll that has failed is no cooldown
                turns = min(turns, arm.cooldown)
            if turns or arm.recharge:
                found[name] = Waiting(turns, arm.recharge)
    return found


def catch_up(field: Field, fighter: Fighter) -> None:
    """As its go begins: end the cooldowns that are over, and roll once for each turn that has passed."""
    state, waits = field.state, fighter.waits
    state.stirred = state.now
    for name in list(waits):
        arm = field.creatures[fighter.id].arms.get(name)
        if arm is None or not (arm.cooldown or arm.recharge):  # an edit has changed its gear
            del waits[name]
            continue
        while name in waits and waits[name] <= state.now:
            face = int(field.engine.roll("d6")) if arm.recharge else 0
            ready = face >= (arm.recharge or 0)
            field.tell(Recharged(fighter.id, None, name, ready, face, *field.creatures[fighter.id].grammar(name)))
            if ready:
                del waits[name]
            else:
                waits[name] += TURN
