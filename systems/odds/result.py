"""The answer to a question of odds."""

from fractions import Fraction
from functools import partial, reduce

from msgspec import Struct

from scathe.components import Burning, Chilled
from scathe.components.decimals import Amount
from scathe.systems.log.wording import ENGLISH, Wording, as_wording, figure


class Exact(Fraction):
    """A Fraction that can be formatted like a float, as in f"{odds.kill:.0%}". Python 3.11's own cannot."""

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
    # The chance of reaching 0 hit points, whether that leaves it dead, dying or destroyed.
    down: Fraction
    wound: Fraction
    ignite: Fraction
    chill: Fraction
    destroy: Fraction
    break_armour: Fraction
    # The chance of a kill within one hit, two hits, and so on. Unlike `kill`, these leave out any `turns` afterwards.
    kill_within: tuple[Fraction, ...]
    # The target's hit points, and the damage that one hit must exceed to force a save against a wound.
    hp: Amount
    wound_above: Amount | None
    exact: bool = True
    samples: int = 0
    # For each status by name, the chance that the target survives and has newly gained it, or more stacks of it.
    statuses: dict[str, Fraction] = {}
    # The chance of each change in the source's hit points, as from thorns or life steal.
    source_hp: dict[Amount, Fraction] = {}
    # The chance of each number of hit points that the target ends with. Unlike `hp_lost`, this shows healing.
    hp_left: dict[Amount, Fraction] = {}

    @property
    def hits(self) -> int:
        return len(self.kill_within)

    @property
    def mean(self) -> Fraction:
        return mean_of(self.hp_lost)

    @property
    def other_statuses(self) -> dict[str, Fraction]:
        """`statuses` without burning and chilled, which `ignite` and `chill` already give."""
        return {name: chance for name, chance in self.statuses.items() if name not in (Burning.name, Chilled.name)}

    @property
    def source_text(self) -> str:
        """What it does to the source, such as "loses 0 to 2"; empty if nothing."""
        return self._to_source(ENGLISH)

    def _to_source(self, wording: Wording) -> str:
        low, high = min(self.source_hp, default=0), max(self.source_hp, default=0)
        if low < 0 < high:
            return wording.word("odds.either", -low, high)
        least, most = sorted((abs(low), abs(high)))
        amounts = figure(most) if least == most else wording.word("odds.between", least, most)
        return wording.word("odds.loses" if low < 0 else "odds.gains", amounts) if most else ""

    @property
    def margin(self) -> float:
        """Each sampled chance is within this of the truth, 19 times in 20. It is 0 when exact."""
        return 0 if self.exact else 0.98 / float(self.samples) ** 0.5

    def __str__(self) -> str:
        return self.text()

    def text(self, *, wording: Wording | None = None) -> str:
        """The odds in one line."""
        wording = as_wording(wording)
        word, low, high = wording.word, min(self.hp_lost), max(self.hp_lost)
        lost = word("odds.lost", low) if low == high else word("odds.range", low, high, f"{self.mean:.1f}")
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
        said = [word("odds.chance", wording.say(name), percent(chance)) for name, chance, shown in chances if shown]
        text = word("odds.chances", lost, reduce(partial(word, "comma"), said))
        if self.hits > 1:
            text = word("odds.hits", self.hits, text)
        if to_source := self._to_source(wording):
            text = word("odds.source", text, to_source, f"{mean_of(self.source_hp):+.1f}")
        return text if self.exact else word("odds.sampled", text, f"{self.samples:,}", f"{self.margin:.1%}")


def mean_of(chances: dict[Amount, Fraction]) -> Fraction:
    return Exact(sum(Fraction(str(amount)) * chance for amount, chance in chances.items()))


def percent(chance: Fraction) -> str:
    """A chance as text. It is never rounded to 0% or 100%, which are kept for the impossible and the certain."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    return "<0.1%" if chance * 1000 < 1 else ">99.9%" if chance * 1000 > 999 else f"{float(chance):.1%}"
