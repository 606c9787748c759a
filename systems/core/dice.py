"""Every roll goes through a Dice, so that tests can load them and odds can walk through them."""

import copy
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_SIDES, whole
from scathe.components.names import choose

PURPOSES = ("attack", "damage", "save", "ignite", "part", "knockdown", "sanity", "step")
Rolled = tuple[int, tuple[int, ...]]
_LARGEST_TABLE = 1296


class Pool(Struct, frozen=True, eq=False):
    """Dice that are added up. One that shows its top face is rolled again, at most `chains` times."""

    count: int
    sides: int
    chains: int
    # Every total with its faces, where there are few enough for one random number to choose among.
    table: tuple[Rolled, ...]
    size: int


@lru_cache(maxsize=256)
def pool(count: int, sides: int, chains: int = 0) -> Pool:
    small = not chains and count <= 10 and sides**count <= _LARGEST_TABLE
    table = tuple((sum(faces), faces) for faces in product(range(1, sides + 1), repeat=count)) if small else ()
    return Pool(count, sides, chains, table, len(table))


class Dice:
    """Seeded dice. They use only `random()`, whose sequence Python keeps the same in every version."""

    def __init__(self) -> None:
        self._generator = Random(0)

    def __init_subclass__(cls) -> None:
        # So that a subclass need only say how one die falls.
        if "die" in vars(cls) and "roll" not in vars(cls):
            cls.roll = Dice._one_by_one  # type: ignore[method-assign]

    def seed(self, seed: int | str) -> None:
        self._generator.seed(str(seed).encode(errors="replace"))

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        """One face. `cuts`, if given, are the only faces at which the outcome can change."""
        return int(self._generator.random() * sides) + 1

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        """The total, and the faces that made it."""
        if dice.size:
            return dice.table[int(self._generator.random() * dice.size)]
        return self._one_by_one(purpose, dice)

    def tries(self, purpose: str, sides: int, times: int, most: int) -> Sequence[int]:
        """Faces, until one is at or below `most` or the tries run out. Only whether one was can matter."""
        faces = [self.die(purpose, sides)]
        while faces[-1] > most and len(faces) < times:
            faces.append(self.die(purpose, sides))
        return faces

    def _one_by_one(self, purpose: str, dice: Pool) -> Rolled:
        faces = []
        for _ in range(dice.count):
            for _ in range(dice.chains + 1):
                faces.append(self.die(purpose, dice.sides))
                if faces[-1] != dice.sides:
                    break
        return sum(faces), tuple(faces)

    def state(self) -> dict[str, Any]:
        """What `restored` needs, as data that JSON can hold."""
        return {"kind": "seeded", "generator": self._generator.getstate()[1]}


class LoadedDice(Dice):
    """Faces by purpose: `LoadedDice(attack=[20], damage=[6, 6])`. Other purposes come from the seed."""

    def __init__(self, **faces: Iterable[int]) -> None:
        super().__init__()
        self.faces: dict[str, deque[int]] = {}
        self.load(**faces)

    def load(self, **faces: Iterable[int]) -> None:
        """Add more faces after those that are left."""
        checked = {}
        for purpose, listed in faces.items():
            if not isinstance(listed, Iterable):
                raise ScatheError(f"loaded dice are a list of faces, as in {purpose}=[{shown(listed)}]")
            checked[choose("dice purpose", purpose, PURPOSES)] = [whole(n, "a face", 1, MAX_SIDES) for n in listed]
        for purpose, listed in checked.items():
            self.faces.setdefault(purpose, deque()).extend(listed)

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        faces = self.faces.get(purpose)
        if faces is None:
            return super().die(purpose, sides)
        if not faces:
            raise ScatheError(f"the loaded {purpose} dice ran out: a d{sides} was to be rolled")
        if faces[0] > sides:
            raise ScatheError(f"the next loaded {purpose} die shows {faces[0]}, but a d{sides} was to be rolled")
        return faces.popleft()

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        return self._one_by_one(purpose, dice) if purpose in self.faces else super().roll(purpose, dice)

    def state(self) -> dict[str, Any]:
        return super().state() | {"kind": "loaded", "faces": {name: list(left) for name, left in self.faces.items()}}


class LowestDice(Dice):
    """Every die shows 1."""

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        return 1

    def state(self) -> dict[str, Any]:
        return super().state() | {"kind": "lowest"}


class HighestDice(Dice):
    """Every die shows its top face."""

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        return sides

    def state(self) -> dict[str, Any]:
        return super().state() | {"kind": "highest"}


def restored(state: dict[str, Any], current: Dice) -> Dice:
    """A save cannot hold a host's own class of dice, so those stay, and take the saved generator."""
    kinds: dict[str, type[Dice]] = {"seeded": Dice, "loaded": LoadedDice, "lowest": LowestDice, "highest": HighestDice}
    try:
        dice = kinds[state["kind"]](**state.get("faces", {}))
        if type(current) not in kinds.values() and current.state()["kind"] == state["kind"] == "seeded":
            dice = copy.copy(current)
            dice._generator = Random(0)
        dice._generator.setstate((3, tuple(state["generator"]), None))
    except (KeyError, TypeError, ValueError, OverflowError):
        raise ScatheError("the state of the dice is damaged") from None
    return dice
