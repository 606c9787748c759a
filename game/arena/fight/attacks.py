"""Who an attack would hit, and the odds for each of them, as a job for the Forecaster."""

from collections.abc import Generator
from fractions import Fraction
from typing import NamedTuple

from scathe.game.arena.fight.forecaster import Job
from scathe.game.encounter import Encounter, Strike
from scathe.systems.odds.result import Odds, percent

# How much work one forecast may take, in plain hits. It is less than the engine's default, as someone is waiting.
_BUDGET = 25_000
_WORTH_TELLING = Fraction(1, 1000)


class Victim(NamedTuple):
    """Someone whom an attack can hit. `via` is who a chain jumps to it from, or 0."""

    id: int
    odds: Odds
    via: int
    wounds_only_on_criticals: bool
    is_object: bool

    @property
    def harmed(self) -> bool:
        return any(self.odds.hp_lost)

    @property
    def mean(self) -> str:
        """The mean loss as text, with one decimal, or two if it is below 1."""
        return f"{self.odds.mean:.{2 if 0 < self.odds.mean < 1 else 1}f}"

    @property
    def headline(self) -> list[str]:
        """The figures that matter most: the chance to hit, the mean loss, and any chance of bringing it down."""
        odds = self.odds
        words = ["roughly " * (not odds.exact) + f"hit {chance(odds.hit)}"]
        if self.harmed or not (odds.statuses or self.is_object):
            words.append(f"mean {self.mean}" if self.harmed else "no damage")
        if self.is_object:
            return [*words, f"destroy {chance(odds.down)}"]
        falls = {"kill": odds.kill, "down": odds.down * (odds.down > odds.kill)}
        return words + [f"{name} {chance(share)}" for name, share in falls.items() if share]

    @property
    def risks(self) -> dict[str, Fraction]:
        """What else it may suffer, if it lives. The very unlikely is left out."""
        odds, wound = self.odds, "critical " * self.wounds_only_on_criticals + "wound"
        named = odds.other_statuses | {"burning": odds.ignite, "chill": odds.chill, wound: odds.wound}
        named["broken armour"] = odds.break_armour * (odds.break_armour > odds.down)
        return {name: share for name, share in named.items() if share >= _WORTH_TELLING}

    def chances(self, attacker: str = "") -> list[str]:
        """The headline, what happens to the `attacker` if it is named, and then each risk with its chance."""
        words = self.headline
        if attacker and (change := self.odds.source_text):
            plain = change.replace("loses", "lose").replace("gains", "gain")
            words.append(f"you {plain}" if attacker == "you" else f"{attacker} {change}")
        return words + [f"{name} {chance(share)}" for name, share in self.risks.items()]


def chance(share: Fraction) -> str:
    return percent(share).replace(".0%", "%")


def victims(fight: Encounter, attacker: int, strike: Strike) -> Job[list[Victim]]:
    """Everyone whom a blow, a chain, a routine or an area can hit."""
    targets = [] if strike.routine else fight.targets_of(strike, attacker)
    if len(targets) > 1 and (yield from _one_by_one(fight, attacker, strike, targets)):
        return
    yield from _ask(fight, attacker, strike, [])


def _one_by_one(
    fight: Encounter, attacker: int, strike: Strike, targets: list[int]
) -> Generator[list[Victim] | None, None, bool]:
    """Ask about each fighter in an area separately, which takes far fewer paths than asking about them together.

    The odds are the same unless damage spreads from a victim to anyone else. If it does, this stops and returns False.
    """
    found: dict[int, Victim] = {}
    for target in targets:
        for answer in _ask(fight, attacker, strike, [target]):
            if answer is None:
                yield None
            elif len(answer) > 1 or any(change < 0 for one in answer for change in one.odds.source_hp):
                return False
            else:
                found |= {victim.id: victim for victim in answer}
                yield list(found.values())
    return True


def _ask(fight: Encounter, attacker: int, strike: Strike, only: list[int]) -> Job[list[Victim]]:
    ids: dict[int | None, int] = {entity: id for id, entity in fight.entities.items()}
    for answer in fight.question(strike, attacker, only=only, budget=_BUDGET).answers():
        if answer is None:
            yield None
        else:
            yield [
                Victim(ids[entity], odds, ids.get(via, 0), only_criticals, fight.creature(ids[entity]).is_object)
                for entity, (odds, via, only_criticals) in answer.items()
            ]
