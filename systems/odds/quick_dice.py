"""Dice for sampling, which roll a large pool all at once."""

from functools import cached_property
from random import Random

from scathe.systems.core.dice import Dice, Pool, Rolled
from scathe.systems.odds.budget import Budget

_FEW = 32


class QuickDice(Dice):
    """Fair dice with a fixed seed, so that the same question gets the same answer.

    Each roll is charged to the budget. They never raise OverBudget, since a sample has to be finished once it is begun.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    @cached_property
    def _generator(self) -> Random:  # type: ignore[override]
        """Seeding one is slow, and a question that is answered exactly seldom rolls these dice."""
        return Random(0)

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        if dice.count <= _FEW or dice.keep:
            self._budget.left -= 1 if dice.table else 2 + dice.count
            return super().roll(purpose, dice)
        total, count = 0, dice.count
        for _ in range(dice.chains + 1):
            rolled, count = self._throw(count, dice.sides)
            total += rolled
        return total, (total,)

    def _throw(self, count: int, sides: int) -> tuple[int, int]:
        """Roll many dice at once. Returns their total, and how many show their top face and so may explode.

        Each die is a random binary number from 0 to sides - 1. One random integer gives one binary digit for all
        the dice: its bit i belongs to die i. Going from the highest digit down, `level` marks the dice that still equal
        the top value, and `lower` those that are below it. The rest came out too high, and are rolled again.
        """
        total = tops = 0
        top, places = sides - 1, range((sides - 1).bit_length())
        while count:
            self._budget.left -= 2 + len(places) * (1 + count // 1000)
            level, lower = (1 << count) - 1, 0
            drawn = [self._generator.getrandbits(count) for _ in places]
            for place in reversed(places):
                digits = drawn[place]
                if top >> place & 1:
                    lower |= level & ~digits
                    level &= digits
                else:
                    level &= ~digits
            kept = lower | level
            total += kept.bit_count() + sum((drawn[place] & kept).bit_count() << place for place in places)
            tops += level.bit_count()
            count -= kept.bit_count()
        return total, tops
