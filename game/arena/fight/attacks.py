"""Forecasts of one attack, as jobs for the Forecaster: its odds on the target, and everyone else that it hurts."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from scathe.game.arena.fight.forecaster import Job, Pause
from scathe.game.encounter import Encounter, Question, Strike
from scathe.game.encounter.scratch import restore, scratch_combat, snapshots
from scathe.game.encounter.world import PrivateStore
from scathe.systems.core.events import Conducted, Damaged, Died, Event
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.odds.result import Odds, percent

# Budgets for the odds. The first fits in a frame and is exact for most attacks; the second is for every shipped one.
QUICK, THOROUGH = 150, 5000
# The victims are first shown after a few trial attacks, and then after all.
FIRST_TRIALS, TRIALS = 20, 300


class AttackOdds(NamedTuple):
    odds: Odds
    wounds_only_on_criticals: bool = False

    @property
    def chances(self) -> list[str]:
        """The chance to hit and to kill, and of each other outcome that is possible."""
        odds = self.odds
        named = {"hit": odds.hit, "kill": odds.kill, "down": odds.down * (odds.down > odds.kill)}
        named["critical wound" if self.wounds_only_on_criticals else "wound"] = odds.wound
        named |= {"ignite": odds.ignite, "chill": odds.chill, "break armour": odds.break_armour}
        return [f"{name} {percent(chance)}" for name, chance in named.items() if chance or name in ("hit", "kill")]

    def __str__(self) -> str:
        hit, *rest = self.chances
        return ", ".join((f"{'' if self.odds.exact else 'roughly '}{hit}", f"mean {self.odds.mean:.1f}", *rest))


class Victim(NamedTuple):
    """Someone hurt besides the target. `via` is who a chain jumps to it from, or 0."""

    id: int
    via: int
    hit: float
    mean: float
    kill: float


class _Rehearsal:
    """An attack on throwaway copies of everyone whom it could reach, with the game's own steps and fresh dice."""

    def __init__(self, fight: Encounter, attacker: int, strike: Strike, rules: Rulebook) -> None:
        cast = (fight.fighter(attacker), *fight.circuit(fight.fighter(strike.target)))
        self.ids = {fight.entity(one.id): one.id for one in cast}
        touching = {
            fight.entity(one.id): [
                entity for other in fight.touching(one) if (entity := fight.entity(other.id)) in self.ids
            ]
            for one in cast
        }
        fight.world.enter()
        self._start = snapshots(fight.world.store, self.ids)
        self._combat = scratch_combat(rules, fight.setup, self._start, touching)
        self._pair = fight.entity(attacker), fight.entity(strike.target)
        weapon = fight.creature(attacker).arms[strike.arm].weapon
        self._how: dict[str, Any] = {"weapon": weapon, "mode": strike.mode or None, "aim": strike.aim or None}

    def odds(self, budget: int) -> Odds:
        return self._combat.attack_odds(*self._pair, budget=budget, **self._how)

    def attack(self) -> list[Event]:
        """Make the attack once, from the start. The events hold entities, which `ids` turns into fighters."""
        assert isinstance(self._combat.store, PrivateStore)
        restore(self._combat.store, self._start)
        self._combat.attack(*self._pair, **self._how)
        return [event for event in self._combat.drain() if event.target in self.ids]


def attack_odds(fight: Encounter, attacker: int, strike: Strike) -> Job[AttackOdds]:
    question = Question(fight, fight.fighter(attacker), strike)
    for budget in QUICK, THOROUGH:
        yield AttackOdds(odds := question.answer(budget))
        if odds.exact:
            break
        yield Pause.UNTIL_IDLE
    if odds.wound and fight.rules.on.critical:
        yield Pause.UNTIL_IDLE
        otherwise = _Rehearsal(fight, attacker, strike, _without_criticals(fight.rules)).odds(budget)
        yield AttackOdds(odds, not otherwise.wound)


def victims(fight: Encounter, attacker: int, strike: Strike) -> Job[list[Victim]]:
    """Found by making the attack many times, so it holds for any rule that spreads damage."""
    rehearsal = _Rehearsal(fight, attacker, strike, fight.rules)
    hits, kills, via, lost = Counter[int](), Counter[int](), dict[int, int](), defaultdict[int, float](float)
    for trials in range(1, TRIALS + 1):
        hurt = set()
        for event in rehearsal.attack():
            if (id := rehearsal.ids[event.target]) == strike.target:
                continue
            if isinstance(event, Damaged):
                hurt.add(id)
                lost[id] += event.hp_lost
            elif isinstance(event, Died):
                kills[id] += 1
            elif isinstance(event, Conducted):
                via[id] = rehearsal.ids[event.path[-2]]
        hits.update(hurt)
        if trials in (FIRST_TRIALS, TRIALS):
            yield [Victim(id, via.get(id, 0), hits[id] / trials, lost[id] / trials, kills[id] / trials) for id in hits]
            if not hits and len(rehearsal.ids) == 2:
                return  # most attacks have no one to spread to
        yield Pause.BRIEF


@lru_cache(maxsize=4)
def _without_criticals(rules: Rulebook) -> Rulebook:
    return rules.extend(rules={"critical": False})
