"""Who an attack would hit, and the odds for each of them, as a job for the Forecaster."""

from collections.abc import Generator
from fractions import Fraction
from typing import NamedTuple

from scathe.game.arena.fight.forecaster import Job
from scathe.game.encounter import Encounter, Strike
from scathe.systems.odds.result import Odds, percent

# How much work one forecast may take, in plain hits. It is less than the engine's default, as someone is waiting.
_BUDGET = 25_000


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
    def brief(self) -> str:
        """For a label on the map: the mean loss, or else the chance of the likeliest status or of breaking a thing."""
        if self.is_object and not self.harmed:
            return f"{self.odds.down:.0%}"
        if not self.harmed:
            return f"{max(self.odds.statuses.values()):.0%}" if self.odds.statuses else "safe"
        return f"{self.odds.hit:.0%}: " * (self.odds.hit < 1) + self.mean

    def chances(self, attacker: str) -> list[str]:
        """Phrases such as "hit 75%", one for each possible outcome. Name the `attacker` to add what happens to it."""
        odds = self.odds
        named: list[tuple[str, Fraction]] = [("hit", odds.hit), ("kill", odds.kill), *odds.other_statuses.items()]
        named += [
            ("destroy" if self.is_object else "down", odds.down * (odds.down > odds.kill)),
            ("ignite", odds.ignite),
            ("chill", odds.chill),
        ]
        named += [(f"{'critical ' * self.wounds_only_on_criticals}wound", odds.wound)]
        named += [("break armour", odds.break_armour)]
        always = ("hit", "kill") if self.harmed else ("hit",)
        always = ("hit", "destroy") if self.is_object else always
        words = [f"{name} {percent(chance)}" for name, chance in named if chance or name in always]
        words += ["no damage"] * (not (self.harmed or odds.statuses or self.is_object))
        if attacker and (change := odds.source_text):
            plain = change.replace("loses", "lose").replace("gains", "gain")
            words.insert(len(always), f"you {plain}" if attacker == "you" else f"{attacker} {change}")
        return words

    def line(self, attacker: str) -> str:
        hit, *rest = self.chances(attacker)
        return ", ".join(("roughly " * (not self.odds.exact) + hit, *[f"mean {self.mean}"] * self.harmed, *rest))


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
