"""What is particular to bleeding: each application is an injury, which bleeds by itself."""

from scathe.systems.core.act_state import ActState
from scathe.systems.core.bodies import parts_of
from scathe.systems.damage.wounds import injure, random_part
from scathe.systems.data.definitions import Status
from scathe.systems.status.rule import FOREVER, Dose, StatusRule


class BleedingRule(StatusRule):
    def refuses(self, act: ActState) -> str | None:
        return None if parts_of(act.ctx, act.target) else "is.formless"

    def start(self, act: ActState, rule: str, status: Status, dose: Dose) -> bool:
        return injure(act, rule, random_part(act), "bleeding", None if dose.time == FOREVER else dose.time)
