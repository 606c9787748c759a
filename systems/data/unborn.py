"""A creature's hit points before it is an entity: the mean of its dice, and what its items and abilities add."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb
from typing import Any, NamedTuple

from scathe.components import Modifier
from scathe.components.decimals import Amount, exact, plain
from scathe.components.expression import GIVER, OTHER, Exact, Expression, as_exact, expression
from scathe.components.filling import is_formula
from scathe.components.formula import Formula, Term
from scathe.systems.data.rulebook import Rulebook


class Unborn(NamedTuple):
    """Gives formulas their values for a creature that is unhurt, alone, and as its entry describes it."""

    rules: Rulebook
    # Its attributes, hit points and might.
    values: Mapping[str, Amount]
    # The names of its traits, abilities and items, and their numbers.
    held: frozenset[str]
    numbers: Sequence[Modifier]

    def read(self, whose: str, name: str) -> Exact:
        if whose == OTHER:
            return 0
        if whose == GIVER:
            return Unborn(self.rules, {}, frozenset(), ()).read("", name)
        if name not in self.rules.settings.attributes:
            return as_exact(self.values.get(name, int(name == "stacks")))
        value = self.values.get(name, self.rules.attribute_default(name))
        total = as_exact(self.work_out(value) if isinstance(value, Expression) else value)
        bare = self._replace(numbers=())
        return total + sum(as_exact(bare.given(one, (one.attributes or {}).get(name, 0))) for one in self.numbers)

    def has(self, whose: str, name: str) -> int:
        status = self.rules.find_status(name)
        return int(whose != OTHER and (name in self.held or (status is not None and status.name in self.held)))

    def work_out(self, formula: Expression) -> Amount:
        return formula.rounded(self, self.rules.settings.decimals)

    def given(self, numbers: Modifier, field: Any) -> Amount:
        """The value of one of these numbers, or 0 if their `only_if` fails."""
        if not field or (numbers.only_if and not expression(numbers.only_if).value(self)):
            return 0
        return self.work_out(expression(field)) if is_formula(field) else plain(exact(field))


def mean(dice: Formula, rules: Rulebook) -> Fraction:
    most_chained = rules.settings.chaining.most if rules.on.chaining else 0
    return sum((term.times * _mean_of(term, most_chained) for term in dice.terms), Fraction(as_exact(dice.plus)))


def _mean_of(term: Term, most_chained: int) -> Fraction:
    count, sides, kept = term.count, term.sides, abs(term.keep)
    # What one die gains by being rolled again.
    chained = Fraction(sides + 1, 2) * sum(Fraction(1, sides**n) for n in range(1, most_chained * term.chains + 1))
    if not kept:
        return count * (Fraction(sides + 1, 2) + chained) + (0 if term.low is None else term.low - 1)
    # Over each face, how many of the kept dice show that or more.
    highest = Fraction(
        sum(
            min(kept, reach) * comb(count, reach) * (sides - under) ** reach * under ** (count - reach)
            for under in range(sides)
            for reach in range(1, count + 1)
        ),
        sides**count,
    )
    return highest if term.keep > 0 else kept * (sides + 1) - highest
