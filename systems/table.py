"""Everything that a fight is played on: the rules, the entities, the dice and the clock."""

import copy
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from scathe.components import Blow
from scathe.systems.binding import Binding
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.dice import Dice
from scathe.systems.feed import Feed
from scathe.systems.ledger import Args, Ledger, R
from scathe.systems.snapshot import check_picklable
from scathe.systems.store import Store

if TYPE_CHECKING:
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
        super().__init__(store, health, Feed())
        self.steps = steps
        self.dice = dice
        self.touching = touching
        self.use(rules)
        # Times are microseconds. `carry` is what rounding left over: for everyone under None, or by entity.
        self.turn = turn
        self.elapsed = 0
        self.carry: dict[int | None, float] = {}
        # What `queue` lined up, by world and target, so that a vanished target can be reported.
        self.queued: dict[object, dict[int, list[Blow]]] = {}
        # What went wrong during a tick, to be raised at its end.
        self.errors: list[Exception] = []

    def use(self, rules: Rulebook) -> None:
        self.rules = rules
        self.settings = rules.settings
        self.on = rules.on
        self.steps.use(rules)

    def attempt(self, action: Callable[[*Args], R], *args: *Args) -> R | None:
        """Within a tick, one action that fails does not stop the others."""
        try:
            return self.transact(action, *args)
        except Exception as error:
            self._blame(error)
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

    def _blame(self, error: Exception) -> None:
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
        return made_of, self.elapsed, self.carry, self.log

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Table.__init__(self, *state[0])
        self.elapsed, self.carry, self.log[:] = state[1:]

    def holds(self, entity: int | None) -> int | None:
        """The entity, or None if it is gone."""
        return entity if entity is not None and self.exists(entity) else None


def _blank() -> Table:
    return object.__new__(Table)
