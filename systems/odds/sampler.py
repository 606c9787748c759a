"""Sampled odds, for when exact ones are too much work: the actions are played many times with random dice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from scathe.components.decimals import Amount
from scathe.systems.core.dice import Dice
from scathe.systems.core.hit_state import HitState
from scathe.systems.odds.budget import Budget
from scathe.systems.odds.endings import KILLED, Count, Ending
from scathe.systems.odds.quick_dice import QuickDice
from scathe.systems.odds.script import Play, Script

# The units of work that it takes to start a sample and to note how it ended.
_UNITS_A_SAMPLE = 15


class Sampler:
    """Rolls the game's own dice if it is given any, and otherwise fair ones."""

    def __init__(self, script: Script, budget: Budget, own_dice: Dice | None) -> None:
        self._script, self._budget, self._own_dice = script, budget, own_dice
        self._dice = own_dice or QuickDice(budget)
        self.samples = 0
        # By victim: how often each ending came up, and how often it was first killed in each round.
        self._endings: dict[int, Counter[Ending]] = defaultdict(Counter)
        self._kills: dict[int, list[int]] = defaultdict(lambda: [0] * script.rounds)
        # By victim, in the sample that is being taken: the hit points lost, and the marks.
        self._harm: dict[int, tuple[Amount, int]] = {}

    @property
    def can_go_on(self) -> bool:
        return self._budget.left > 0

    def take_sample(self) -> None:
        script = self._script
        script.ctx.start_again()
        script.ctx.dice = self._dice
        self._harm = {} if script.target is None else {script.target: (0, 0)}
        hits: Sequence[HitState] = ()
        for number in range(script.rounds):
            goes_on = False
            for play in script.round:
                hits = self._play(play, number)
                goes_on = goes_on or not hits or any(hit.hp or not hit.reason for hit in hits)
            if not goes_on:  # every hit was refused because someone is down, as it would be in each later round
                break
        for play in script.afterwards:
            hits = self._play(play, None)
        for victim, (lost, marks) in self._harm.items():
            self._endings[victim][lost, marks, *script.aftermath(victim, hits)] += 1
        self._budget.left -= _UNITS_A_SAMPLE
        self.samples += 1

    def _play(self, play: Play, round_number: int | None) -> Sequence[HitState]:
        self._script.ctx.show_hit_points()
        played = play()
        hits, harms, work = self._script.finish(played) if isinstance(played, HitState) else played
        for victim, lost, marks in harms:
            total, marked = self._harm.get(victim, (0, 0))
            self._harm[victim] = total + lost, marked | marks
            if round_number is not None and marks & ~marked & KILLED:
                self._kills[victim][round_number] += 1
        if self._own_dice:  # QuickDice charge for their own rolls
            work += sum(part.roll.count for hit in hits for part in hit.plan.parts)
        self._budget.left -= work
        return hits

    def count(self) -> dict[int, Count]:
        """Each victim's endings in the samples so far."""
        script, counts = self._script, {}
        script.ctx.start_again()
        for victim, endings in self._endings.items():
            never_hit = Counter[Ending]({(0, 0, *script.aftermath(victim)): self.samples - endings.total()})
            kills = [Fraction(kills, self.samples) for kills in accumulate(self._kills[victim])]
            counts[victim] = Count(endings + never_hit, self.samples, kills, self.samples)
        return counts
