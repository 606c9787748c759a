"""Who an attack would hit, and the odds for each of them, as a job for the Forecaster."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

from scathe.components import Attack, QueuedHit
from scathe.game.arena.fight.forecaster import Job
from scathe.game.arena.fight.rehearsal import Rehearsal
from scathe.game.encounter import Encounter, Strike
from scathe.game.encounter.play.arms import blast_weapon
from scathe.game.encounter.scratch import scratch_combat, snapshots
from scathe.systems.attack.start import start_attack, start_blast
from scathe.systems.attack.weapons import damage_of
from scathe.systems.combat import Combat
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.resolver import resolve_all
from scathe.systems.core.statuses import standing
from scathe.systems.odds.result import Odds, percent

# Each attack, with the ids of those at whom it is made.
_Attacks = list[tuple[Strike, list[int]]]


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
        """With a second decimal where one would hide too much."""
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
        """The chance to hit, of each possible outcome, and what it does to the attacker if that is named."""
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
    attacks = [(one, _targets(fight, attacker, one)) for one in fight.attacks_in(strike, attacker)]
    ids = {fight.entity(attacker): attacker}
    for target in (target for _, targets in attacks for target in targets):
        if fight.entity(target) not in ids or target == attacker:
            ids |= {fight.entity(one.id): one.id for one in fight.circuit(fight.fighter(target))}
    yield None
    combat = _copies(fight, ids)

    def rehearse(attacks: _Attacks) -> Job[list[Victim]]:
        for answer in Rehearsal(
            combat, fight.entity(attacker), partial(_play, fight, combat, attacker, attacks)
        ).results():
            if answer is None:
                yield None
            else:
                yield [
                    Victim(ids[entity], odds, ids.get(via, 0), only, fight.creature(ids[entity]).is_object)
                    for entity, (odds, via, only) in answer.items()
                ]

    # Those in an area have far fewer paths one by one than together, and the same odds unless damage spreads.
    if len(attacks) == 1 and len(attacks[0][1]) > 1:
        found = dict[int, Victim]()
        for answer in chain.from_iterable(rehearse([(attacks[0][0], [target])]) for target in attacks[0][1]):
            if answer is None:
                yield None
            elif len(answer) > 1:
                break
            else:
                found |= {victim.id: victim for victim in answer}
                yield list(found.values())
        else:
            return
    yield from rehearse(attacks)


def _targets(fight: Encounter, attacker: int, strike: Strike) -> list[int]:
    """An area that falls short of its target is taken to hit that alone."""
    cover = fight.cover(strike, attacker)
    inside = [one.id for one in cover.victims] if cover else []
    return [strike.target] if strike.target and strike.target not in inside else inside


def _play(fight: Encounter, combat: Combat, attacker: int, attacks: _Attacks, ctx: Context) -> Iterator[HitState]:
    """A routine stops when its target falls, since the rest of it goes to someone else."""
    source = fight.entity(attacker)
    for strike, ids in attacks:
        arm, targets = fight.creature(attacker).arms[strike.arm], list(map(fight.entity, ids))
        if arm.area:
            weapon = blast_weapon(combat, source, arm, strike.mode)
            request = QueuedHit(damage_of(ctx, weapon, None, None), source)
            yield from map(resolve_all, start_blast(ctx, targets, request, weapon))
        else:
            order = Attack(targets[0], arm.weapon, strike.mode or None, strike.aim or None)
            yield resolve_all(start_attack(ctx, source, order))
        if strike.target and not standing(ctx, fight.entity(strike.target)):
            return


def _copies(fight: Encounter, ids: dict[int, int]) -> Combat:
    """A throwaway Combat with the game's own steps, in which these entities touch as they do on the map."""
    touching = {
        entity: [fight.entity(one.id) for one in fight.touching(fight.fighter(id)) if fight.entity(one.id) in ids]
        for entity, id in ids.items()
    }
    return scratch_combat(fight.rules, fight.setup, snapshots(fight.world.store, ids), touching)
