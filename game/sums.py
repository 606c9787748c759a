"""Running totals of damage."""

from collections import Counter
from typing import Any, TypeVar

from scathe.components.decimals import Amount, exact

Key = TypeVar("Key")


class Sums(Counter[Key]):
    """A Counter of amounts that may have decimals. Its sums are exact."""

    def __setitem__(self, key: Key, amount: Amount) -> None:
        kept: Any = exact(amount)
        super().__setitem__(key, kept)
