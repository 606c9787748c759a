"""The sandbox: a context in which the real steps resolve hits without changing the fight, noting what they read."""

import copy
from collections.abc import Iterable
from typing import Any

from scathe.components import Conditions
from scathe.components.decimals import Amount
from scathe.systems.core.context import Context
from scathe.systems.core.holders import HOLDERS, HoldingTest
from scathe.systems.core.snapshot import Saved, restore, save
from scathe.systems.core.transaction import C
from scathe.systems.odds.budget import Budget
from scathe.systems.odds.quick_dice import QuickDice
from scathe.systems.odds.worlds import CHANGING, NO_EDITS, Changes, Edits, ReadLog, SandboxStore, Version, World

# The hit points of each entity, or pool, that has others than in the real world.
HpByEntity = tuple[tuple[int, Amount], ...]
# Noted in the ReadLog when a step reads or changes hit points.
HIT_POINTS = "hit points"


class Sandbox(Context):
    """Nothing here is ever committed. `enter` a world, resolve an action, read its `changes`, and repeat."""

    store: SandboxStore
    logs_damage = False

    def __init__(self, real: Context, store: SandboxStore, budget: Budget) -> None:
        touching = real.touching and self._touching
        super().__init__(real.rules, real.pipeline, store, QuickDice(budget), real.health, touching, real.turn)
        self._real, self._budget, self._edits = real, budget, {frozenset[object](): NO_EDITS}
        self.busy, self.wait, self.pools = True, real.wait, store.pools
        # The parts of the hit that steps have read in the present ReadLog.
        self.noted = store.reads.noted
        self.events.held, self.events.left_behind = real.events.held, real.events.left_behind
        self.asked_map, self.worth_reading = False, self._worth_reading
        self.nearby, self.find_action = real.nearby and self._nearby, real.find_action
        self.attribute_classes, self.attributes_read = real.attribute_classes, set()
        # If the game's hit points have a setter, it must not run. So a game's step is given a stand-in for the
        # component, and `_shown` has the hit points that each stand-in shows. Like `hp`, both go by `pools`.
        self.has_stand_ins = real.pipeline.hosted and real.health.has_setter
        self._shown: dict[int, Amount] = {}
        self._stand_ins: dict[int, Any] = {}

    def own(self, entity: int, kind: type[C]) -> C | None:
        return self.get(entity, kind)  # the store has given each entity its own copy already

    def _worth_reading(self, entity: int, concern: HoldingTest) -> Iterable[type[Any]]:
        """The classes of component that could hold something that a rule cares about.

        The rule skips the others, so worlds that differ only in those can share its work.
        """
        reads = self.store.reads
        reads.asked.add((entity, concern))
        kinds = self.holders_in(reads.world, entity, concern)
        # This action may have given the entity more. A game's step may have done so in any component that it has read.
        changed = self.pending.keys() | reads.components.keys() if self.pipeline.hosted else self.pending
        return [kind for kind in HOLDERS if kind in kinds or (entity, kind) in changed] if changed else kinds

    def holders_in(self, world: World, entity: int, concern: HoldingTest) -> tuple[type[Any], ...]:
        if (kinds := world.holders.get((entity, concern))) is None:
            kinds = tuple([kind for kind in HOLDERS if self._matters(self.store.peek(world, (entity, kind)), concern)])
            world.holders[entity, concern] = kinds
        return kinds

    def _matters(self, version: Version, concern: HoldingTest) -> bool:
        if (component := version.untouched) is None:
            return False
        if concern not in version.matters:
            entity, kind = version.address
            # Whether a status that ends with its giver is listed depends on the giver, who may fall on any path.
            timers = component.timers if kind is Conditions else ()
            tied = any(self.rules.status(timer.name).entry.ends_with_giver for timer in timers)
            version.matters[concern] = tied or any(map(concern, HOLDERS[kind].lists(self, entity, component)))
        return version.matters[concern]

    def lend(self, entity: int, kind: type[C]) -> C | None:
        if kind is not self.health.component or not self.has_stand_ins or (entity, kind) in self.pending:
            return super().lend(entity, kind)
        if (vitals := self.get(entity, kind)) is None:
            return None
        pool = self.pools.setdefault(id(vitals), entity)
        if pool not in self._stand_ins:
            self._stand_ins[pool] = self._stand_in(pool, vitals)
            self.pools[id(self._stand_ins[pool])] = pool
        self.put(entity, kind, self._stand_ins[pool])
        return super().lend(entity, kind)

    def hit_points(self, entity: int) -> Amount | None:
        self.noted.add(HIT_POINTS)
        if self._shown and (vitals := self.get(entity, self.health.component)) is not None:
            pool = self.pools.get(id(vitals), entity)
            if pool in self._shown and pool not in self.hp:
                return max(0, self._shown[pool])
        return super().hit_points(entity)

    def has_hit_points(self, entity: int) -> bool | None:
        """This is not noted, since hits are kept apart by who has `fallen_or_risen`."""
        noted, self.noted = self.noted, set()
        any_left = super().has_hit_points(entity)
        self.noted = noted
        return any_left

    def fallen_or_risen(self) -> tuple[int, ...]:
        """Those who have reached 0 hit points, or left it, unlike what their own component says."""
        changed = []
        for entity, hp in self.hp.items():
            real = getattr(self.get(entity, self.health.component), self.health.hp, 0)
            if (hp > 0) != (self.reckonable(real) > 0):
                changed.append(entity)
        return tuple(changed)

    def set_hit_points(self, entity: int, hp: Amount) -> None:
        self.noted.add(HIT_POINTS)
        super().set_hit_points(entity, hp)

    def remove(self, entity: int, kind: type[Any]) -> None:
        # Remove without reading: a read would tell worlds apart that could share this work.
        if self.store.reads.components.get((entity, kind), self) is not None or (entity, kind) in self.pending:
            self.put(entity, kind, None)

    def enter(self, reads: ReadLog, hp: HpByEntity = ()) -> None:
        """Undo the last action, and set things up as they are in this world, with these hit points."""
        self.undo(0)
        self.store.reads, self.noted = reads, reads.noted
        if self.has_stand_ins:
            self._shown = dict(hp)
        else:
            self.hp.update(hp)
        for saved in reads.world.edits.states:
            self.journal.append((restore, *save(saved.thing)))
            restore(*saved)

    def start_again(self) -> None:
        self.enter(ReadLog(self.store.start))

    def show_hit_points(self) -> None:
        """Between two actions, let a game's steps see the hit points so far, as they would after a real commit."""
        if self.has_stand_ins:
            self._shown.update(self.hp)
            self.hp.clear()

    def hp_by_entity(self) -> HpByEntity:
        """All the hit points that differ from the real ones."""
        return tuple((self._shown | self.hp).items())

    def changes(self) -> Changes | None:
        """What else has been done since `enter`, if anything."""
        if not self.journal and not self.pending:
            return None
        touched = {}
        originals: dict[int, Saved] = {}
        for put_back, thing, fields, entries in self.journal:
            if (owner := self.store.owners.get(id(thing))) is not None:
                touched[owner.address] = owner.component
            elif put_back is restore:
                originals.setdefault(id(thing), Saved(thing, fields, entries))
        touched.update(self.pending)
        versions = tuple([self.store.version(address, component) for address, component in touched.items()])
        return self._edits_of(originals.values(), touched.values()) if originals else NO_EDITS, versions

    def _edits_of(self, originals: Iterable[Saved], touched: Iterable[object]) -> Edits:
        """Which of the game's objects now differ from their `originals`. The store tracks its own copies."""
        copied = {id(one) for one in touched if type(one) in CHANGING}
        states = [(was, save(was.thing)) for was in originals if id(was.thing) not in copied]
        self._budget.left -= 10 * len(states)
        changed = {key: now for was, now in states if (key := now.key()) != was.key()}
        return self._edits.setdefault(frozenset(changed), Edits(tuple(changed.values())))

    def _stand_in(self, pool: int, vitals: Any) -> Any:
        """A copy of the game's component whose hit points are read from and written to `_shown`, with no setter run."""
        real = getattr(vitals, self.health.hp)
        hp = property(lambda _: self._shown.get(pool, real), lambda _, new: self._shown.update({pool: new}))
        namespace = {self.health.hp: hp, "__slots__": (), "__setattr__": object.__setattr__}
        object.__setattr__(
            twin := copy.copy(vitals), "__class__", type(type(vitals).__name__, (type(vitals),), namespace)
        )
        return twin

    def _nearby(self, entity: int, cells: int, whom: str) -> Iterable[int]:
        assert self._real.nearby is not None
        self.asked_map = True
        return self._real.nearby(entity, cells, whom)

    def _touching(self, entity: int) -> Iterable[int]:
        assert self._real.touching is not None
        self.asked_map = True
        return self._real.touching(entity)
