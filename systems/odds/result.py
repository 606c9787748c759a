"""The answer to a question of odds."""

from fractions import Fraction

from msgspec import Struct

from scathe.components import Burning, Chilled
from scathe.components.decimals import Amount
from scathe.systems.data.wording import figure


class Exact(Fraction):
    """A Fraction that takes a float's format, as in f"{odds.kill:.0%}", also on Python 3.11."""

    __slots__ = ()

    def __format__(self, spec: str) -> str:
        return format(float(self) if spec.endswith(tuple("eEfFgG%")) else Fraction(self), spec)

    def __repr__(self) -> str:
        return repr(Fraction(self))


class Odds(Struct, frozen=True, kw_only=True):
    """`wound`, `ignite` and `chill` are the chances that the target survives with a new injury, alight, or colder."""

    hp_lost: dict[Amount, Fraction]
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
    hp: Amount
    wound_above: Amount | None
    exact: bool = True
    samples: int = 0
    # By name, of surviving with that status newly started or with more stacks.
    statuses: dict[str, Fraction] = {}
    # Of each change in the source's hit points, as by thorns or life steal.
    source_hp: dict[Amount, Fraction] = {}

    @property
    def hits(self) -> int:
        return len(self.kill_within)

    @property
    def mean(self) -> Fraction:
        return _mean(self.hp_lost)

    @property
    def other_statuses(self) -> dict[str, Fraction]:
        """Those that `ignite` and `chill` do not already tell."""
        return {name: chance for name, chance in self.statuses.items() if name not in (Burning.name, Chilled.name)}

    @property
    def source_text(self) -> str:
        """What it does to the source, such as "loses 0 to 2"; empty if nothing."""
        low, high = min(self.source_hp, default=0), max(self.source_hp, default=0)
        if low < 0 < high:
            return f"loses up to {figure(-low)} or gains up to {figure(high)}"
        amounts = " to ".join(dict.fromkeys(map(figure, sorted((abs(low), abs(high))))))
        return f"{'loses' if low < 0 else 'gains'} {amounts}" if low or high else ""

    @property
    def margin(self) -> float:
        """Each sampled chance is within this of the truth, 19 times in 20. It is 0 when exact."""
        return 0 if self.exact else 0.98 / float(self.samples) ** 0.5

    def __str__(self) -> str:
        low, high = figure(min(self.hp_lost)), figure(max(self.hp_lost))
        lost = f"{low} hit points lost" if low == high else f"{low} to {high} hit points lost, mean {self.mean:.1f}"
        chances = (
            ("hit", self.hit, self.hit < 1),
            ("kill", self.kill, True),
            ("wound", self.wound, True),
            ("ignite", self.ignite, True),
            ("bring down", self.down, self.down > max(self.kill, self.destroy)),
            ("chill", self.chill, self.chill),
            ("destroy", self.destroy, self.destroy),
            ("break armour", self.break_armour, self.break_armour),
            *((name, chance, True) for name, chance in self.other_statuses.items()),
        )
        text = ", ".join(f"{name} {percent(chance)}" for name, chance, worth_saying in chances if worth_saying)
        hits = f"after {self.hits} hits: " if self.hits > 1 else ""
        sampled = "" if self.exact else f" (from {self.samples:,} samples, each within {self.margin:.1%})"
        source = f"; the source {self.source_text}, mean {_mean(self.source_hp):+.1f}" if self.source_text else ""
        return f"{hits}{lost}; {text}{source}{sampled}"


def _mean(chances: dict[Amount, Fraction]) -> Fraction:
    return Exact(sum(Fraction(str(amount)) * chance for amount, chance in chances.items()))


def percent(chance: Fraction) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    return "<0.1%" if chance * 1000 < 1 else ">99.9%" if chance * 1000 > 999 else f"{float(chance):.1%}"
