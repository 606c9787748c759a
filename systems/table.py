"""Everything that a fight is played on: the rules, the entities, the dice and the clock."""

import copy
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from scathe.components import Queued, ScatheError
from scathe.components.limits import MAX_SECONDS, as_entity, number
from scathe.components.statuses import MICROS
from scathe.systems.core.binding import Binding
from scathe.systems.core.dice import Dice
from scathe.systems.core.store import Store
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.ledger import Args, Ledger, R
from scathe.systems.pickling import check_picklable

if TYPE_CHECKING:
    from scathe.systems.hit import Hit
    from scathe.systems.steps.order import Steps

Touching = Callable[[int], Iterable[int]]
_MOST_ERRORS = 10


class Table(Ledger):
    def __init__(
        self,
        rules: Rulebook,
        steps: "Steps",
        store: Store,
        dice: Dice,
        health: Binding,
        touching: Touching | None,
        turn: int,
    ) -> None:
        super().__init__(store, health)
        self.steps = steps
        self.dice = dice
        self.touching = touching
        self.use(rules)
        # Times are microseconds. `carry` is what rounding left over: for everyone under None, or by entity.
        self.turn = turn
        self.elapsed = 0
        self.carry: dict[int | None, float] = {}
        self.most_carries = 1000
        # By world: what `queue` lined up, and hits rolled but not landed. Kept here too, to report a vanished target.
        self.queued: dict[object, list[tuple[int, Queued]]] = {}
        self.rolled: dict[object, list[Hit]] = {}
        # What went wrong during a tick, to be raised at its end.
        self.errors: list[Exception] = []

    def use(self, rules: Rulebook) -> None:
        self.rules = rules
        self.settings = rules.settings
        self.on = rules.on
        self.steps.use(rules)

    def duration(self, turns: float | None, seconds: float | None) -> float | None:
        """In microseconds, not yet rounded."""
        if turns is not None and seconds is not None:
            raise ScatheError("give turns or seconds, not both")
        if turns is not None:
            return number(turns, "turns", MAX_SECONDS * MICROS // self.turn) * self.turn
        return None if seconds is None else number(seconds, "seconds", MAX_SECONDS) * MICROS

    def lasting(self, turns: float | None, seconds: float | None) -> int | None:
        time = self.duration(turns, seconds)
        if time is not None and not round(time):
            raise ScatheError("it has to last for some time, not 0")
        return None if time is None else round(time)

    def attempt(self, action: Callable[[*Args], R], *args: *Args) -> R | None:
        """Within a tick, one action that fails does not stop the others."""
        try:
            return self.transact(action, *args)
        except Exception as error:
            self.blame(error)
            return None

    def deliver(self) -> None:
        """Tell the callbacks, and keep what they raise for the end of the tick."""
        errors, self.errors = self.errors, []  # a callback may run a tick of its own
        try:
            self.feed.deliver()
        except Exception as error:
            errors.append(error)
        finally:
            self.errors = errors[:_MOST_ERRORS]

    def blame(self, error: Exception) -> None:
        if len(self.errors) < _MOST_ERRORS:
            self.errors.append(error)

    def __reduce__(self) -> tuple[Any, ...]:
        check_picklable(self.touching, "the touching function")
        return _blank, (), self._state()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Table":
        twin = memo[id(self)] = _blank()
        twin.__setstate__(copy.deepcopy(self._state(), memo))
        return twin

    def _state(self) -> tuple[Any, ...]:
        made_of = self.rules, self.steps, self.store, self.dice, self.health, self.touching, self.turn
        return made_of, self.elapsed, self.carry, self.log, self.feed.dropped

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Table.__init__(self, *state[0])
        self.elapsed, self.carry, self.log[:], self.feed.dropped = state[1:]

    def holds(self, entity: int | None) -> int | None:
        """The entity, or None if it is gone."""
        return entity if entity is not None and self.exists(entity := as_entity(entity)) else None


def _blank() -> Table:
    return object.__new__(Table)
