"""The odds of an attack, asked now and worked out later."""

from scathe.game.encounter.commands import Strike
from scathe.game.encounter.field import Field
from scathe.game.encounter.play.arms import arms_of, blast_weapon
from scathe.game.encounter.scratch import scratch_combat, snapshots
from scathe.game.encounter.state import Fighter
from scathe.systems.odds.result import Odds


class Question:
    """It copies everyone that the attack could reach, so any thread can answer it while the fight goes on.

    The odds are those of the strike's `target`, which for an area may be any of its victims. For a routine, ask about
    each of `Encounter.attacks_in`.
    """

    def __init__(self, field: Field, attacker: Fighter, strike: Strike) -> None:
        self._rules, self._setup, self._strike = field.rules, field.setup, strike
        self._arm = arms_of(field.creature(attacker.id), strike)[0]
        self._attacker, self._target = field.entity(attacker.id), field.entity(strike.target)
        self._touching = {
            field.entity(one.id): [field.entity(other.id) for other in field.touching(one)]
            for one in (attacker, *field.circuit(field.fighter(strike.target)))
        }
        for others in self._touching.values():
            others[:] = [other for other in others if other in self._touching]
        self._fighters = snapshots(field.world.store, self._touching)

    def answer(self, budget: int) -> Odds:
        combat = scratch_combat(self._rules, self._setup, self._fighters, self._touching)
        if self._arm.area:
            weapon = blast_weapon(combat, self._attacker, self._arm, self._strike.mode)
            return combat.odds(self._target, weapon, source=self._attacker, budget=budget)
        mode, aim = self._strike.mode or None, self._strike.aim or None
        return combat.attack_odds(
            self._attacker, self._target, weapon=self._arm.weapon, mode=mode, aim=aim, budget=budget
        )
