"""The odds of an attack, asked now and worked out later."""

from scathe.game.encounter.commands import Strike
from scathe.game.encounter.field import Field
from scathe.game.encounter.play.checks import arm_of
from scathe.game.encounter.state import Fighter
from scathe.systems.combat import Combat
from scathe.systems.core.store import MemoryStore
from scathe.systems.odds.result import Odds


class Question:
    """It copies everyone that the attack could reach, so any thread can answer it while the fight goes on."""

    def __init__(self, field: Field, attacker: Fighter, strike: Strike) -> None:
        self._rules, self._strike, self._weapon = field.rules, strike, arm_of(field, attacker, strike.arm).weapon
        self._attacker, self._target = field.entity(attacker.id), field.entity(strike.target)
        self._touching: dict[int, list[int]] = {}
        waiting = [attacker, field.fighter(strike.target)]
        for one in waiting:
            if field.entity(one.id) not in self._touching:
                waiting += (others := field.touching(one))
                self._touching[field.entity(one.id)] = [field.entity(other.id) for other in others]
        self._saved = field.combat.save(self._touching)

    def answer(self, budget: int) -> Odds:
        touching: dict[int, list[int]] = {}
        combat = Combat(self._rules, seed=0, store=MemoryStore(), touching=touching.__getitem__)
        copy = combat.load(self._saved)
        touching.update((copy[one], [copy[other] for other in others]) for one, others in self._touching.items())
        mode, aim = self._strike.mode or None, self._strike.aim or None
        return combat.attack_odds(
            copy[self._attacker], copy[self._target], weapon=self._weapon, mode=mode, aim=aim, budget=budget
        )
