"""What every rule works with: the rulebook, the entities, the dice and the clock."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, Protocol

from scathe.components import Action, Damage, Queued, ScatheError, Use
from scathe.components.decimals import Amount, exact, plain
from scathe.components.limits import MAX_SECONDS, as_entity, number
from scathe.components.statuses import MICROS, Timer
from scathe.systems.core.binding import Binding
from scathe.systems.core.dice import Dice
from scathe.systems.core.plan import Plan
from scathe.systems.core.store import Store
from scathe.systems.core.transaction import Args, C, R, Transaction
from scathe.systems.data.rulebook import Rulebook

Touching = Callable[[int], Iterable[int]]
# Given an entity, a number of cells, and "friends", "enemies" or "everyone": those of them who are so near it.
Nearby = Callable[[int, int, str], Iterable[int]]
# Some entities, or None for all of them.
Only = Sequence[int] | None
_MOST_ERRORS = 10


class Pipeline(Protocol):
    """How a rule gets a whole new hit, or the work of a later system, without importing either."""

    # Whether any step is a game's own, and whether one of those runs in ticks.
    hosted: bool
    host_ticks: bool
    # A new object after every change to the steps or the rules.
    edition: object

    def use(self, rules: Rulebook) -> None: ...
    def plan(self, damage: Damage, flags: int) -> Plan: ...
    def without(self, plan: Plan, step: str) -> Plan: ...
    def finish_repairs(self, ctx: "Context", only: Only) -> None: ...
    def fire_moments(self, ctx: "Context") -> None: ...
    def use_action(self, ctx: "Context", actor: int, order: Use, resolve: Callable[[Any], Any]) -> Any: ...


class Context(Transaction):
    # Only odds have this: which of an entity's components could hold something that concerns a rule.
    worth_reading: Callable[[int, Any], Iterable[type[Any]]] | None = None
    # Only odds have this too: each attribute that has been read, by entity and name.
    attributes_read: set[tuple[int, str]] | None = None
    # False only in odds. The Damaged event reads every figure of a hit, so no two hits could share that step.
    logs_damage = True

    def __init__(
        self,
        rules: Rulebook,
        pipeline: Pipeline,
        store: Store,
        dice: Dice,
        health: Binding,
        touching: Touching | None,
        turn: int,
        attribute_classes: tuple[type[Any], ...] = (),
        nearby: Nearby | None = None,
    ) -> None:
        super().__init__(store, health)
        self.pipeline = pipeline
        self.dice = dice
        self.touching = touching
        self.nearby = nearby
        # For an effect that uses an action which its owner does not know. A Combat looks in its bestiary.
        self.find_action: Callable[[str], Action] | None = None
        # While effects fire: the hit that they are part of, how many are under way inside each other, those that wait
        # for the outermost to finish, and a timer for each charge that those under way are going to spend.
        self.firing: Any = None
        self.depth = 0
        self.waiting: deque[Any] = deque()
        self.spending: list[Timer] = []
        # The game's components that hold attributes.
        self.attribute_classes = attribute_classes
        self.use(rules)
        # Times are microseconds. `carry` is what rounding left over: for everyone under None, or by entity.
        self.turn = turn
        self.elapsed = 0
        self.carry: dict[int | None, float] = {}
        self.most_carries = 1000
        # For `fallen.notice_deaths`: the time since its last scan, and how things stood at that scan.
        self.unwatched = 0
        self.last_look: tuple[object, ...] = ()
        # By world: what `queue` lined up, and hits rolled but not landed. Kept here too, to report a vanished target.
        self.queued: dict[object, list[tuple[int, Queued]]] = {}
        self.rolled: dict[object, list[Any]] = {}
        # By world: this tick's misses, and hits that felled someone whom the game may delete. They may still have
        # triggers to fire, and no Incoming component will carry them to the status system.
        self.strays: dict[object, list[Any]] = {}
        # In a tick, time passes in the status system. A status that starts before that system is not to lose the time,
        # so while `before_clock` is set, each is noted in `early`: its timer, its time left, and if it is new,
        # the time between its ticks.
        self.before_clock = False
        self.early: list[tuple[Timer, int | None, int]] = []
        # Whose values formulas have read: OWNER, OTHER or GIVER. The clock empties it before it tries a turn.
        self.consulted: set[str] = set()
        # What went wrong during a tick, to be raised at its end.
        self.errors: list[Exception] = []

    def use(self, rules: Rulebook) -> None:
        self.rules = rules
        self.settings = rules.settings
        self.on = rules.on
        self.rounds = bool(rules.settings.decimals)
        # Every spelling of the statuses that end with their giver. Most rulebooks have none to look for.
        tied = (status for status in rules.statuses.values() if status.entry.ends_with_giver)
        self.ending_with_giver = {name for status in tied for name in (status.name, *status.entry.also)}
        self.pipeline.use(rules)
        self._remembered: dict[object, Any] = {}
        self._edition = object()

    def remembered(self, query: Callable[["Context", *Args], R], *args: *Args) -> R:
        """The result of a query about who has which components. It is run again only once that has changed."""
        if (edition := self.store.edition()) is not self._edition:
            self._edition, self._remembered = edition, {}
        if (query, args) not in self._remembered:
            self._remembered[query, args] = query(self, *args)
        result: R = self._remembered[query, args]
        return result

    def reckonable(self, hp: Amount) -> Amount:
        return exact(hp) if self.rounds else hp

    def _as_written(self, vitals: Any, hp: Amount) -> Amount:
        # The rules work with a rounded maximum, such as 115 for 100 * 1.15. Full health is the game's exact number.
        if self.rounds and (most := self.health.most(vitals)) is not None and hp == exact(most):
            return most
        return plain(hp)

    def has_hit_points(self, entity: int) -> bool | None:
        """Whether any are left; None if it never had any. Odds share a step that asks only this between all numbers."""
        hp = self.hit_points(entity)
        return None if hp is None else hp > 0

    def holds(self, entity: int | None) -> int | None:
        """The entity, or None if it is gone."""
        return entity if entity is not None and self.exists(entity := as_entity(entity)) else None

    def holders(self, kind: type[C], only: Only = None) -> list[tuple[int, C]]:
        """Each entity with this component, by id, because the order of esper's queries depends on their history."""
        if only is not None:
            return [(one, held) for one in only if self.exists(one) and (held := self.get(one, kind)) is not None]
        found = self.store.having(kind)
        return sorted([pair for pair in found if self.exists(pair[0])], key=itemgetter(0)) if found else []

    def fire_moments(self) -> None:
        self.pipeline.fire_moments(self)

    def duration(self, turns: float | None, seconds: float | None) -> float | None:
        """In microseconds, not yet rounded."""
        if turns is not None and seconds is not None:
            raise ScatheError("give turns or seconds, not both")
        if turns is not None:
            return number(turns, "turns", MAX_SECONDS * MICROS // self.turn) * self.turn
        return None if seconds is None else number(seconds, "seconds", MAX_SECONDS) * MICROS

    def lasting(self, turns: float | None, seconds: float | None) -> int | None:
        """The time of a status or a modifier, in microseconds."""
        time = self.duration(turns, seconds)
        if time is not None and not round(time):
            raise ScatheError("it has to last for some time, not 0")
        return None if time is None else round(time)

    # Within a tick, callbacks and errors wait for the end.

    def holding_events(self, work: Callable[[*Args], None], *args: *Args) -> None:
        if self.busy:
            raise self.interrupted()
        before, self.events.held = self.events.held, True
        try:
            work(*args)
        finally:
            self.events.held = before

    def attempt(self, action: Callable[[*Args], R], *args: *Args) -> R | None:
        """A transaction whose failure does not stop the rest of the tick."""
        try:
            return self.transact(action, *args)
        except Exception as error:
            self.blame(error)
            return None

    def blame(self, error: Exception) -> None:
        if len(self.errors) < _MOST_ERRORS:
            self.errors.append(error)

    def deliver(self) -> None:
        """Tell the callbacks, and keep what they raise for the end of the tick."""
        errors, self.errors = self.errors, []  # a callback may run a tick of its own
        try:
            self.events.deliver()
        except Exception as error:
            errors.append(error)
        finally:
            self.errors = errors[:_MOST_ERRORS]

    def end_tick(self) -> None:
        """Tell the callbacks, then raise the first thing that went wrong."""
        self.deliver()
        if errors := self.errors:
            self.errors = []
            for other in errors[1:]:
                errors[0].add_note(f"In the same tick: {other}")
            raise errors[0]
