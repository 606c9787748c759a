"""The edits of one action, which are kept together or undone together."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, TypeVarTuple

from scathe.components import Health, ScatheError
from scathe.components.decimals import Amount, plain
from scathe.systems.core.binding import Binding
from scathe.systems.core.event_queue import EventQueue
from scathe.systems.core.sharing import Owners
from scathe.systems.core.snapshot import restore, snapshot
from scathe.systems.core.store import Store

C = TypeVar("C")
R = TypeVar("R")
Args = TypeVarTuple("Args")


class Getter(Protocol):
    def __call__(self, entity: int, kind: type[C], /) -> C | None: ...


class Wait(Protocol):
    """Time that is passing. Timers are counted down lazily, so a rule touches an entity before it reads them."""

    def touch(self, entity: int) -> None: ...
    def touch_all(self) -> None: ...


class Deferred:
    """A pending change to the game's own components. It is never stored: the commit carries it out."""

    __slots__ = ()

    def commit(self, ctx: Any, entity: int) -> None:
        raise NotImplementedError


# How long the journal and the log were, and the hit points, components and moments that were waiting.
Savepoint = tuple[int, int, dict[int, Amount], dict[tuple[int, type[Any]], Any], list[Any]]


class Transaction:
    """Field changes apply at once and are recorded for undo. Hit points and added or removed components wait."""

    def __init__(self, store: Store, health: Binding) -> None:
        self.store = store
        self.health = health
        self.owners = Owners(store)
        self.events = EventQueue(store)
        self.log = self.events.log
        self.get: Getter = store.get
        # New hit points by entity, and components to add (or to remove, where None).
        self.hp: dict[int, Amount] = {}
        # For a game's component that entities share: its id(), and the one entity under which changes to it wait.
        self.pools: dict[int, int] = {}
        self.pending: dict[tuple[int, type[Any]], Any] = {}
        # Calls that put things back, oldest first.
        self.journal: list[tuple[Callable[..., None], Any, Any, Any]] = []
        # Statuses that have started or ended, and whose triggers for that have yet to fire.
        self.moments: list[Any] = []
        self.busy = False
        self.wait: Wait | None = None
        # Whether the rules keep decimals, and so work with the game's numbers rounded.
        self.rounds = False

    def exists(self, entity: int) -> bool:
        """False for everyone while a callback reacts to an event from another world."""
        world = self.events.left_behind
        return self.store.exists(entity) and (world is None or world == self.store.world_key)

    def hit_points(self, entity: int) -> Amount | None:
        """As this action has left them so far, and never below 0. None for an entity that has none."""
        vitals = self.get(entity, self.health.component)
        if vitals is None:
            self._refuse_unbound(entity)
            return None
        if self.hp and (pool := self.pools.get(id(vitals), entity)) in self.hp:
            return self.hp[pool]
        hp = getattr(vitals, self.health.hp, None)
        if type(hp) is not int:
            hp = self.reckonable(self.health.read(vitals, self.health.hp))
        return hp if hp > 0 else 0

    def set_hit_points(self, entity: int, hp: Amount) -> None:
        """They are written to the game's component when the action is committed."""
        self.hp[self.pools.setdefault(id(self.get(entity, self.health.component)), entity)] = hp

    def reckonable(self, hp: Amount) -> Amount:
        """The game's hit points, converted for the rules' arithmetic. Context rounds them if there are decimals."""
        return hp

    def own(self, entity: int, kind: type[C]) -> C | None:
        """The entity's component, ready to change. If the game gave it to others too, this is a copy for this one."""
        if self.wait is not None:
            self.wait.touch(entity)
        if (entity, kind) in self.pending:
            return self.get(entity, kind)
        return self.owners.claim(entity, kind)

    def set(self, thing: Any, field: str, value: Any) -> None:
        self.journal.append((setattr, thing, field, getattr(thing, field)))
        setattr(thing, field, value)

    def write(self, component: Any, field: str, value: Any) -> None:
        """`set` for a component of the game's, where a field may be read-only."""
        before = getattr(component, field, None)
        try:
            setattr(component, field, value)
        except AttributeError as error:
            raise ScatheError(f"{type(component).__name__}.{field} cannot be written: {error}") from error
        self.journal.append((setattr, component, field, before))

    def lend(self, entity: int, kind: type[C]) -> C | None:
        """A component for a game's step, which may change it in any way."""
        if self.wait is not None:
            self.wait.touch(entity)
        component = self.get(entity, kind)
        if component is not None:
            self.journal += [(restore, *saved) for saved in snapshot(component)]
            pool = self.pools.get(id(component), entity)
            if kind is self.health.component and pool in self.hp and not self.health.has_setter:
                # Write the waiting hit points now, or the commit would overwrite the step's change to them.
                setattr(component, self.health.hp, plain(self.hp.pop(pool)))
        return component

    def add(self, entity: int, component: Any) -> None:
        self.put(entity, type(component), component)

    def remove(self, entity: int, kind: type[Any]) -> None:
        if self.get(entity, kind) is not None:
            self.put(entity, kind, None)

    def put(self, entity: int, kind: type[C], component: C | None) -> None:
        """Add or replace a component, or with None remove it."""
        self.pending[entity, kind] = component
        self.get = self._get_with_pending

    def _get_with_pending(self, entity: int, kind: type[C], /) -> C | None:
        component: C | None = self.pending.get((entity, kind), self)
        return self.store.get(entity, kind) if component is self else component

    def transact(self, action: Callable[[*Args], R], *args: *Args) -> R:
        """Do all of the action or none of it, and then tell the callbacks."""
        if self.busy:
            raise self.interrupted()
        start = len(self.log)
        self.busy = True
        self.pools.clear()
        try:
            result = action(*args)
            if self.moments:
                self.fire_moments()
            if self.pending:  # first, since a game's setter may hold hit points to the maximum
                self._write_deferred()
            if self.hp:
                self._write_hp()
            if self.pending:
                self._write_structure()
        except BaseException:
            self.undo(start)
            raise
        finally:
            self.busy = False
        if self.journal:
            self.journal.clear()
        if self.events.subscribers or start > self.events.most:
            self.events.publish(start)
        return result

    def fire_moments(self) -> None:
        raise NotImplementedError

    def interrupted(self) -> ScatheError:
        return ScatheError("a hit is being resolved: a step acts through its `hit`, and a reaction goes in `subscribe`")

    def undo(self, start: int) -> None:
        """Take back every edit, and the log from `start` on."""
        while self.journal:
            put_back, thing, field, value = self.journal.pop()
            put_back(thing, field, value)
        self.hp.clear()
        self.pending.clear()
        self.moments.clear()
        self.get = self.store.get
        del self.log[start:]

    def savepoint(self) -> Savepoint:
        return len(self.journal), len(self.log), self.hp.copy(), self.pending.copy(), self.moments.copy()

    def rollback(self, to: Savepoint) -> None:
        """Take back only what has been done since the savepoint."""
        edits, events, hp, pending, moments = to
        earlier, self.journal[:edits] = self.journal[:edits], []
        self.undo(events)
        self.moments += moments
        self.journal += earlier
        self.hp.update(hp)
        for (entity, kind), component in pending.items():
            self.put(entity, kind, component)

    def _write_deferred(self) -> None:
        for key in [key for key, change in self.pending.items() if isinstance(change, Deferred)]:
            change = self.pending.pop(key)
            if self.exists(key[0]):
                change.commit(self, key[0])
        if not self.pending:
            self.get = self.store.get

    def _refuse_unbound(self, entity: int) -> None:
        for kind in Health.__subclasses__() if self.health.component is Health else ():
            if self.get(entity, kind) is not None:
                name = kind.__name__
                raise ScatheError(f"{name} is a subclass of Health, which needs Combat(health=bind({name}))")

    def _write_hp(self) -> None:
        kind, field = self.health.component, self.health.hp
        for entity, hp in self.hp.items():
            # A game's step, or the setter of its hit points, may have deleted it.
            if not self.exists(entity) or (vitals := self.get(entity, kind)) is None:
                continue
            self.write(vitals, field, hp if type(hp) is int and not self.rounds else self._as_written(vitals, hp))
        self.hp.clear()

    def _as_written(self, vitals: Any, hp: Amount) -> Amount:
        """Hit points in the form that the game's component gets them."""
        return plain(hp)

    def _write_structure(self) -> None:
        store = self.store
        for (entity, kind), component in self.pending.items():
            if not store.exists(entity):
                continue
            if component is not None:
                store.add(entity, component)
                self.owners.adopt(entity, component)
            elif store.get(entity, kind) is not None:
                store.remove(entity, kind)
        self.pending.clear()
        self.get = store.get
