"""The answer to a question of odds."""

from fractions import Fraction

from msgspec import Struct

from scathe.systems.binding import Points
from scathe.systems.wording import figure


class Odds(Struct, frozen=True, kw_only=True):
    """`wound`, `ignite` and `chill` are the chances that the target survives with a new injury, alight, or colder."""

    hp_lost: dict[Points, Fraction]
    hit: Fraction
    kill: Fraction
    # Of reaching 0, whether dead, dying or destroyed.
    down: Fraction
    wound: Fraction
    ignite: Fraction
    chill: Fraction
    destroy: Fraction
    break_armour: Fraction
    # Of a kill within one hit, two hits, and so on.
    kill_within: tuple[Fraction, ...]
    # The target's hit points, and the damage that one hit must exceed to force a save against a wound.
    hp: Points
    wound_above: Points | None
    exact: bool = True
    samples: int = 0

    @property
    def hits(self) -> int:
        return len(self.kill_within)

    @property
    def mean(self) -> Fraction:
        return sum((Fraction(amount) * chance for amount, chance in self.hp_lost.items()), Fraction())

    @property
    def margin(self) -> float:
        """Each sampled chance is within this of the truth, 19 times in 20. It is 0 when exact."""
        return 0 if self.exact else 0.98 / float(self.samples) ** 0.5

    def __str__(self) -> str:
        low, high = figure(min(self.hp_lost)), figure(max(self.hp_lost))
        lost = (
            f"{low} hit points lost" if low == high else f"{low} to {high} hit points lost, mean {float(self.mean):.1f}"
        )
        chances = [("hit", self.hit)] * (self.hit < 1) + [
            ("kill", self.kill),
            ("wound", self.wound),
            ("ignite", self.ignite),
        ]
        others = ("chill", self.chill), ("destroy", self.destroy), ("break armour", self.break_armour)
        chances += [("bring down", self.down)] * (self.down > max(self.kill, self.destroy))
        text = ", ".join(f"{name} {percent(chance)}" for name, chance in chances + [pair for pair in others if pair[1]])
        hits = f"after {self.hits} hits: " * (self.hits > 1)
        return f"{hits}{lost}; {text}" + f" (from {self.samples:,} samples, each within {self.margin:.1%})" * (
            not self.exact
        )


def percent(chance: Fraction) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    return "<0.1%" if chance * 1000 < 1 else ">99.9%" if chance * 1000 > 999 else f"{float(chance):.1%}"
