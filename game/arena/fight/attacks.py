"""Who an attack would hit, and the odds for each of them, as a job for the Forecaster."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from scathe.components import Attack
from scathe.game.arena.fight.forecaster import Job, Pause
from scathe.game.arena.fight.rehearsal import Rehearsal
from scathe.game.encounter import Encounter, Strike
from scathe.game.encounter.scratch import scratch_combat, snapshots
from scathe.systems.attack.start import start_attack
from scathe.systems.combat import Combat
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.resolver import resolve_all
from scathe.systems.odds.result import Odds, percent


class Victim(NamedTuple):
    """Someone whom an attack can hit. `via` is who a chain jumps to it from, or 0."""

    id: int
    odds: Odds
    via: int
    wounds_only_on_criticals: bool

    @property
    def harmed(self) -> bool:
        return any(self.odds.hp_lost)

    @property
    def mean(self) -> str:
        """With a second decimal where one would hide too much."""
        return f"{self.odds.mean:.{2 if 0 < self.odds.mean < 1 else 1}f}"

    def chances(self, attacker: str) -> list[str]:
        """The chance to hit, of each possible outcome, and what it does to the attacker if that is named."""
        odds = self.odds
        named: list[tuple[str, Fraction]] = [("hit", odds.hit), ("kill", odds.kill), *odds.other_statuses.items()]
        named += [("down", odds.down * (odds.down > odds.kill)), ("ignite", odds.ignite), ("chill", odds.chill)]
        named += [(f"{'critical ' * self.wounds_only_on_criticals}wound", odds.wound)]
        named += [("break armour", odds.break_armour)]
        always = ("hit", "kill") if self.harmed else ("hit",)
        words = [f"{name} {percent(chance)}" for name, chance in named if chance or name in always]
        if attacker and (change := odds.source_text):
            plain = change.replace("loses", "lose").replace("gains", "gain")
            words.insert(len(always), f"you {plain}" if attacker == "you" else f"{attacker} {change}")
        return words

    def line(self, attacker: str) -> str:
        hit, *rest = self.chances(attacker)
        return ", ".join(("roughly " * (not self.odds.exact) + hit, *[f"mean {self.mean}"] * self.harmed, *rest))


def victims(fight: Encounter, attacker: int, strike: Strike) -> Job[list[Victim]]:
    """The target comes first."""
    source, weapon = fight.entity(attacker), fight.creature(attacker).arms[strike.arm].weapon
    order = Attack(fight.entity(strike.target), weapon, strike.mode or None, strike.aim or None)

    def play(ctx: Context) -> Iterator[HitState]:
        yield resolve_all(start_attack(ctx, source, order))

    ids = {
        fight.entity(one.id): one.id for one in (fight.fighter(attacker), *fight.circuit(fight.fighter(strike.target)))
    }
    for results in Rehearsal(_copies(fight, ids), source, play).results():
        if isinstance(results, Pause):
            yield results
        else:
            yield [Victim(ids[entity], odds, ids.get(via, 0), only) for entity, (odds, via, only) in results.items()]


def _copies(fight: Encounter, ids: dict[int, int]) -> Combat:
    """A throwaway Combat with the game's own steps, in which these entities touch as they do on the map."""
    touching = {
        entity: [fight.entity(one.id) for one in fight.touching(fight.fighter(id)) if fight.entity(one.id) in ids]
        for entity, id in ids.items()
    }
    fight.world.enter()
    return scratch_combat(fight.rules, fight.setup, snapshots(fight.world.store, ids), touching)
