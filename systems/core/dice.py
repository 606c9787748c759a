"""Every roll goes through a Dice, so that tests can load them and odds can walk through them."""

import copy
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any, Literal, get_args

from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.decimals import Amount
from scathe.components.errors import shown
from scathe.components.formula import Formula
from scathe.components.limits import MAX_SIDES, whole
from scathe.components.names import choose
from scathe.systems.data.rulebook import Rulebook

Purpose = Literal["attack", "damage", "save", "ignite", "part", "knockdown", "sanity", "step", "chance"]
PURPOSES = get_args(Purpose)
# A total, and the faces that made it: of one pool, and of a whole formula.
Thrown = tuple[Amount, tuple[int, ...]]
Rolled = tuple[int, tuple[int, ...]]
_LARGEST_TABLE = 1296


class Pool(Struct, frozen=True, eq=False):
    """Dice that are added up. One that shows its top face is rolled again, at most `chains` times."""

    count: int
    sides: int
    chains: int
    # As in a Term: how many are kept, and what their total is multiplied by.
    keep: int
    times: int
    # Every total with its faces, where there are few enough for one random number to choose among.
    table: tuple[Rolled, ...]

    def total(self, dice: Sequence[int]) -> int:
        ordered = sorted(dice, reverse=self.keep > 0)
        return sum(ordered[: abs(self.keep) or None])


@lru_cache(maxsize=256)
def pool(count: int, sides: int, chains: int = 0, keep: int = 0, times: int = 1) -> Pool:
    small = not chains and not keep and count <= 10 and sides**count <= _LARGEST_TABLE
    table = tuple((sum(faces), faces) for faces in product(range(1, sides + 1), repeat=count)) if small else ()
    return Pool(count, sides, chains, keep, times, table)


class Roll(Struct, frozen=True, eq=False):
    """A formula, ready to roll under one rulebook."""

    written: str
    pools: tuple[Pool, ...]
    plus: Amount
    # Whether any die chains, and how many faces show if none does.
    chains: bool
    count: int

    @property
    def can_be_positive(self) -> bool:
        """False if it might never come to more than 0, as `1d4-4` does."""
        return self.plus >= 0 and all(one.times > 0 for one in self.pools) and bool(self.plus or self.pools)

    def throw(self, dice: "Dice", purpose: str) -> Thrown:
        total = self.plus
        faces: tuple[int, ...] = ()
        for one in self.pools:
            rolled, shown_faces = dice.roll(purpose, one)
            total += rolled * one.times
            faces += shown_faces
        return total, faces


def prepare(rules: Rulebook, dice: Formula, most: int | None = None, *, always: bool = True) -> Roll:
    """`most` limits chaining. `always` is whether these dice chain unasked, in a rulebook where dice do."""
    chaining = rules.settings.chaining
    most = (chaining.most if most is None else most) if rules.on.chaining else 0
    pools, plus = [], rules.fit(dice.plus)
    for term in dice.terms:
        chains = term.chains or (always and chaining.always and term.low is None)
        pools.append(pool(term.count, term.sides, most if chains else 0, term.keep, term.times))
        plus += 0 if term.low is None else (term.low - 1) * term.times
    return Roll(str(dice), tuple(pools), plus, any(one.chains for one in pools), sum(term.count for term in dice.terms))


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

    def load(self, **faces: Iterable[int]) -> None:
        """Force the next faces, which only LoadedDice can do."""
        raise ScatheError("these dice cannot be loaded; make the Combat with dice=LoadedDice()")

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        """One face. `cuts`, if given, are the only faces at which the outcome can change."""
        return int(self._generator.random() * sides) + 1

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        """The total, and the faces that made it."""
        if table := dice.table:
            return table[int(self._generator.random() * len(table))]
        return self._one_by_one(purpose, dice)

    def tries(self, purpose: str, sides: int, times: int, most: int) -> Sequence[int]:
        """Faces, until one is at or below `most` or the tries run out. Only whether one was can matter."""
        faces = [self.die(purpose, sides)]
        while faces[-1] > most and len(faces) < times:
            faces.append(self.die(purpose, sides))
        return faces

    def _one_by_one(self, purpose: str, dice: Pool) -> Rolled:
        faces: list[int] = []
        totals = []
        for _ in range(dice.count):
            first = len(faces)
            for _ in range(dice.chains + 1):
                faces.append(self.die(purpose, dice.sides))
                if faces[-1] != dice.sides:
                    break
            totals.append(sum(faces[first:]))
        return dice.total(totals), tuple(faces)

    def state(self) -> dict[str, Any]:
        """The state of the dice, as data that JSON can hold. `restored` reads it back."""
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


_KINDS: dict[str, type[Dice]] = {"seeded": Dice, "loaded": LoadedDice, "lowest": LowestDice, "highest": HighestDice}
_WAYS_TO_ROLL = frozenset({"die", "roll", "tries"})


def is_fair(dice: Dice) -> bool:
    """Whether odds may take them for fair dice. Those for tests count as fair; a game's own way of rolling does not."""
    own = [] if type(dice) in _KINDS.values() else [kind for kind in type(dice).__mro__ if kind not in _KINDS.values()]
    return _WAYS_TO_ROLL.isdisjoint(vars(dice)) and all(map(_WAYS_TO_ROLL.isdisjoint, map(vars, own)))


def restored(state: dict[str, Any], current: Dice) -> Dice:
    """A save cannot hold a game's own class of dice, so those stay, and take the saved generator."""
    try:
        dice = _KINDS[state["kind"]](**state.get("faces", {}))
        if type(current) not in _KINDS.values() and current.state()["kind"] == state["kind"] == "seeded":
            dice = copy.copy(current)
            dice._generator = Random(0)
        dice._generator.setstate((3, tuple(state["generator"]), None))
    except (KeyError, TypeError, ValueError, OverflowError):
        raise ScatheError("the state of the dice is damaged") from None
    return dice
