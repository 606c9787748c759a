"""The fighters on their map: what can be asked about a fight, and the moves that its parts are built from."""

import heapq
import math
import random
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, TypeVar

from scathe.components import (
    Action,
    Armour,
    Chilled,
    Conditions,
    Cooldowns,
    Durability,
    Health,
    Wound,
)
from scathe.components.errors import shown
from scathe.game.encounter import internals
from scathe.game.encounter.commands import Refused
from scathe.game.encounter.events import Entry
from scathe.game.encounter.grid import CLOSE, Cell, DistanceMap, Grid, distance, nearness
from scathe.game.encounter.kit import Key, creature_with, kit_of
from scathe.game.encounter.scenes.scene import MAX_FIGHTERS, Scene
from scathe.game.encounter.scratch import Setup, is_custom, scratch_combat, set_up_again, snapshots
from scathe.game.encounter.state import BLOCKING, TURN, Fighter, Look, Standing, State, called
from scathe.game.encounter.surroundings import Surroundings, is_among
from scathe.game.encounter.world import EsperWorld, PrivateWorld
from scathe.systems.combat import Combat
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.events import (
    Afflicted,
    Conducted,
    Damaged,
    Event,
    Healed,
    Missed,
    Parried,
    Recovered,
    Triggered,
    Used,
)

C = TypeVar("C")
# After these, a fighter's speed and its profile are as they were.
_CHANGE_NOTHING_KNOWN = {Missed, Parried, Healed, Used}
_OF_A_STATUS = Afflicted, Recovered, Triggered


@lru_cache(maxsize=64)
def _inert_statuses(rules: Rulebook) -> frozenset[str]:
    """Those that do not change how fast their holder acts or walks, and have no charges to run out."""
    fields = attrgetter("speed", "move", "helpless", "rooted", "charges")
    return frozenset(name for name, status in rules.statuses.items() if not any(fields(status.entry))) - {Chilled.name}


def _is_told(event: Event) -> bool:
    """A melee blow speaks for itself, and an area has the map's own event."""
    return type(event) is not Used or event.sort in ("spell", "missile", "aid") or bool(event.sentence)


@lru_cache(maxsize=1024)
def _taught(creature: Creature, actions: Key) -> Creature:
    return creature_with(creature, creature.written, actions.value)


class Field:
    """Fighter ids count from 1 and are never reused. Logged events carry them in place of entities."""

    grid: Grid
    bestiary: Bestiary
    rules: Rulebook
    state: State

    def __init__(self, scene: Scene, seed: int, private: bool, setup: Setup | None = None) -> None:
        self.scene, self.seed, self.setup = scene, seed, setup
        self.log: list[Entry] = []
        self.world = PrivateWorld() if private else EsperWorld()

    def reset(self, bestiary: Bestiary, grid: Grid, state: State) -> None:
        """Start over with no entities."""
        self.world.clear()
        self.grid, self.state = grid, state
        self.creatures: dict[int, Creature] = {}
        self.entities: dict[int, int] = {}
        self._ids: dict[int, int] = {}
        # What has been worked out about each fighter, by id, until something happens to it.
        self.profiles: dict[int, Any] = {}
        # Those whom the AI has found to be neither bleeding nor alight, likewise.
        self.sound: set[int] = set()
        self._points: dict[int, float] = {}
        self._moves: dict[int, tuple[int, bool]] = {}
        # What the AI has worked out about each side, until the next `recount`.
        self.censuses: dict[str, Any] = {}
        # The AI's maps, until the next sightings.
        self.distance_maps: dict[object, DistanceMap] = {}
        # The hit points and attributes that anyone's formulas may read. They can change with no event.
        self.reads: frozenset[str] = frozenset()
        self.use(bestiary)
        self.blockers: dict[Cell, Fighter] = {}

    def use(self, bestiary: Bestiary) -> None:
        """Fight on with this bestiary, under its rules. The new Combat has yet to be given to `setup`."""
        self.bestiary, self.rules = bestiary, bestiary.rules
        seed = self.seed + (self.state.reseeds << 40)
        self.engine = Combat(self.rules, seed=seed, store=self.world.store)
        self._connect()
        self.world.host(self.engine)

    def reconnect(self) -> None:
        """After unpickling: make the creatures anew, and let the engine see this map again."""
        self._connect()
        for one in self.fighters:
            self.embody(one, self.bestiary.changed(one.kind, one.changes), self.entities[one.id])
        self.note_formulas()
        self.note_taught()
        self.forget()

    def _connect(self) -> None:
        """Let the engine see this map. Its references are weak, so that each of a lab's fights is freed as it ends."""
        ctx, field = self.engine.context, weakref.proxy(self)
        ctx.touching, ctx.nearby = partial(Field._touching, field), partial(Field._nearby, field)
        ctx.attribute_classes, ctx.find_action = (Surroundings,), self.bestiary.action

    def set_up_again(self) -> None:
        if self.setup:
            set_up_again(self.setup, self.engine, self.world.store, self.entities.values())

    def scratch(self, ids: Iterable[int]) -> Combat:
        """A throwaway Combat with copies of these fighters, under their own entities."""
        copies = snapshots(self.world.store, map(self.entity, ids))

        def nearby(entity: int, cells: int, whom: str) -> list[int]:
            return [one for one in self._nearby(entity, cells, whom) if one in copies]

        return scratch_combat(self.rules, self.bestiary.action, self.setup, copies, nearby=nearby)

    def custom(self, id: int) -> list[Any]:
        """The components of the game's own that a fighter has."""
        return [one for one in self.world.store.components(self.entities[id]) if is_custom(one)]

    def forget(self) -> None:
        """Call after fighters may have changed with no event to say so."""
        self.profiles, self._points, self._moves, self.censuses, self.sound = {}, {}, {}, {}, set()

    @property
    def stride(self) -> int:
        """A turn's action points at normal speed. A step usually costs one, so it is also the usual `move_range`."""
        return self.rules.settings.weapon_modes.action_points

    @property
    def combat(self) -> Combat:
        """For asking, as in `combat.attack_odds(entity(a), entity(b))`. Acting through it bypasses undo."""
        self.forget()
        return self.engine

    @property
    def turn(self) -> float:
        """Turns since the start."""
        return self.state.now / TURN

    @property
    def seconds(self) -> float:
        return self.turn * self.rules.settings.seconds_per_turn

    @property
    def fighters(self) -> list[Fighter]:
        """Everyone and everything on the map, the fallen too."""
        return [one for one in self.state.fighters if one.state != "removed"]

    def fighter(self, id: int) -> Fighter:
        if id not in self.entities:
            raise Refused(f"there is no fighter {shown(id)}")
        return self.state.fighters[id - 1]

    def entity(self, id: int) -> int:
        return self.entities[self.fighter(id).id]

    def creature(self, id: int) -> Creature:
        """Its bestiary entry with its overrides: `.actions`, `.entry`."""
        return self.creatures[self.fighter(id).id]

    def get(self, id: int, kind: type[C]) -> C | None:
        """A fighter's component."""
        return self.world.store.get(self.entities[id], kind)

    def name(self, id: int) -> str | None:
        """For `event.text(name=)`."""
        if not 0 < id <= len(self.state.fighters):
            return None
        fighter = self.state.fighters[id - 1]
        return called(fighter.name, fighter.kind)

    def at(self, cell: Cell) -> Fighter | None:
        """Who stands in a cell, or failing that who lies there."""
        lying = (one for one in self.state.fighters if one.at == cell and one.state in ("dying", "dead"))
        return self.blockers.get(cell) or min(lying, key=lambda one: one.state == "dead", default=None)

    def uses_left(self, id: int, name: str) -> int | None:
        """Of a weapon, a spell or an aid; None where it never runs out."""
        action = kit_of(self.creatures[id]).actions[name]
        if isinstance(action.uses, str):
            return internals.readiness_of(self.engine, self.entities[id], action).uses_left
        return None if action.uses is None else max(0, action.uses - self.used(id).get(name, 0))

    def used(self, id: int) -> dict[str, int]:
        """The uses that a fighter has spent, by the name of the weapon, spell or aid."""
        return {one.name: one.used for one in (self.get(id, Cooldowns) or Cooldowns()).active if one.used}

    def worked_out(self, id: int, action: Action) -> Action:
        """A fighter's action, with its range and knockback as they are now."""
        if type(action.range) is int and type(action.knockback) is int:
            return action
        return internals.readiness_of(self.engine, self.entities[id], action).entry

    def number(self, id: int, written: float | str) -> float:
        """What a number or a formula of a fighter's comes to now."""
        return internals.number(self.engine, self.entities[id], written)

    def health_share(self, id: int) -> float:
        """The share of its hit points that a fighter has left, from 0 to 1. Infinite if it has no `Health`."""
        health = self.get(id, Health)
        return health.hp / health.max_hp if health and health.max_hp else math.inf

    def hit_points(self, id: int) -> tuple[float, float]:
        """What it has left, and its maximum. For an object without hit points, its durability."""
        get, entity = self.world.store.get, self.entities[id]
        if health := get(entity, Health):
            return health.hp, health.max_hp or 1
        durability = get(entity, Durability)
        return (durability.points, durability.max_points) if durability else (1, 1)

    def action_points(self, fighter: Fighter) -> float:
        """What a turn gives it now: 0 if it cannot act."""
        points = self._points.get(fighter.id)
        if points is None or self.reads:
            points = self._points[fighter.id] = self.engine.action_points(self.entities[fighter.id])
        return points

    def step_cost(self, fighter: Fighter) -> float:
        """The action points that one step costs it: 1, unless its `move` is changed."""
        return 100 / self._move(fighter)[0]

    def move_range(self, fighter: Fighter) -> int:
        """The most steps in one Move: those that `stride` points pay for, and at least one."""
        return max(1, self.stride * self._move(fighter)[0] // 100)

    def rooted(self, fighter: Fighter) -> bool:
        """Whether it could act but not step."""
        return self._move(fighter)[1]

    def _move(self, fighter: Fighter) -> tuple[int, bool]:
        """Its `move` as a percentage, and whether it is rooted."""
        known = self._moves.get(fighter.id)
        if known is None or self.reads:
            known = self._moves[fighter.id] = internals.movement(self.engine, self.entities[fighter.id])
        return known

    def retime(self, fighter: Fighter, since: int) -> None:
        """If its speed has changed, it earns what is left of its next go at the new one."""
        if (
            fighter.pace
            and fighter.state == "standing"
            and (pace := self.action_points(fighter)) not in (0, fighter.pace)
        ):
            left = max(0, fighter.ready - since)
            later = round(left * fighter.pace / pace) - left
            fighter.ready, fighter.lag, fighter.pace = fighter.ready + later, fighter.lag + later, pace
            heapq.heappush(self._queue, (fighter.ready, fighter.id))

    def first_ready(self) -> Fighter:
        """Of those standing, the one whose go comes first. A go that was put off is moved back when it comes up."""
        queue, fighters = self._queue, self.state.fighters
        while True:
            ready, id = queue[0]
            fighter = fighters[id - 1]
            if fighter.ready == ready:
                return fighter
            heapq.heapreplace(queue, (fighter.ready, id))

    def near(self, cell: Cell, cells: int) -> list[Fighter]:
        """Those standing within so many cells, in sight or not, nearest first."""
        if cells <= CLOSE or 8 * cells * cells < len(self.standing):
            return [one for one in filter(None, map(self.blockers.get, self.grid.around(cell, cells))) if one.side]
        x, y = cell
        placed = [
            (nearness((across, down)), one.id, one)
            for one in self.standing
            if -cells <= (across := one.at[0] - x) <= cells and -cells <= (down := one.at[1] - y) <= cells
        ]
        return [one for _, _, one in sorted(placed)]

    def in_sight(self, cell: Cell, cells: int) -> list[Fighter]:
        """The standing and the objects within so many cells, but not behind a wall."""
        if (2 * cells + 1) ** 2 < len(self.blockers):
            close: Iterable[Fighter] = filter(None, map(self.blockers.get, self.grid.around(cell, cells)))
        else:
            close = self.blockers.values()
        return sorted((one for one in close if self.reaches(cell, one.at, cells)), key=lambda one: one.id)

    def spots_enemy(self, lurker: Fighter) -> bool:
        """Whether it would wake at its go."""
        near = self.near(lurker.at, lurker.lurks)
        return any(one.side != lurker.side and self.grid.sees(lurker.at, one.at) for one in near)

    def take_sightings(self) -> None:
        self.state.sightings = [(one.id, one.at, one.lurks) for one in self.state.fighters if one.state in BLOCKING]
        self.distance_maps.clear()

    def look(self, id: int) -> Look:
        with self.world.visit():
            return self._look(id)

    def _look(self, id: int) -> Look:
        fighter = self.state.fighters[id - 1]
        seen: dict[str, Any] = {
            key: getattr(fighter, key) for key in ("id", "name", "kind", "side", "at", "state", "player")
        }
        if fighter.state == "removed":
            return Look(**seen, shape="", colour="#000000")
        if health := self.get(id, Health):
            seen.update(hp=health.hp, max_hp=health.max_hp)
        elif durability := self.get(id, Durability):
            seen.update(hp=durability.points, max_hp=durability.max_points)
        if armour := self.get(id, Armour):
            seen.update(armour=armour.points, max_armour=armour.max_points)
        if held := self.get(id, Conditions):
            stacks = {one.name: self.engine.stacks(self.entities[id], one.name) for one in held.active}
            seen.update(stacks=tuple((name, count) for name, count in stacks.items() if count > 1))
        seen.update(absorbs=self.engine.absorbs(self.entities[id]))
        chilled, wound, entry = self.get(id, Chilled), self.get(id, Wound), self.creatures[id].entry
        seen.update(chill=chilled.level if chilled else 0, injuries=len(wound.injuries) if wound else 0)
        return Look(
            **seen, statuses=tuple(self.engine.statuses(self.entities[id])), shape=entry.shape, colour=entry.colour
        )

    def reaches(self, a: Cell, b: Cell, cells: int) -> bool:
        return distance(a, b) <= cells and self.grid.sees(a, b)

    def within(self, cells: Iterable[Cell]) -> list[Fighter]:
        """All in these cells that can still be hurt, in the order of the cells. The dying come last."""
        inside = dict.fromkeys(cells)
        dying = [one for one in self.fallen if one.state == "dying" and one.at in inside]
        return [*filter(None, map(self.blockers.get, inside)), *dying]

    def free_cell(self, near: Cell) -> Cell:
        if near not in self.grid.open:
            raise Refused(f"{list(near)} is wall or off the map")
        for cell in self.grid.spread(near, lambda cell: True):
            if cell not in self.blockers and (cell == near or not self.grid.tiles[cell].drop_feet):
                return cell
        raise Refused("there is no free cell")

    def enlist(self, creature: Creature, dress: Callable[[list[Any]], list[Any]] = list, **fields: Any) -> Fighter:
        """Add a fighter, whose first go comes at a seeded moment within one action's time.

        `dress` can change its components before it gets them.
        """
        if len(self.entities) >= MAX_FIGHTERS:
            raise Refused(f"a fight has at most {MAX_FIGHTERS} fighters and objects")
        id = len(self.state.fighters) + 1
        ready = self.state.now + int(random.Random(f"{self.seed} {id}").random() * TURN * 100 / creature.entry.speed)
        state: Standing = "object" if creature.is_object else "standing"
        fighter = Fighter(id=id, kind=creature.name, state=state, ready=ready, pack=creature.pack(), **fields)
        if fighter.rolled_hp is None:
            fighter.rolled_hp = self.roll_hp(creature)
        body = dress(creature.components(fighter.rolled_hp))
        self.state.fighters.append(fighter)
        self.embody(fighter, creature, self.world.store.create(*body))
        return fighter

    def roll_hp(self, creature: Creature) -> float | None:
        """None unless its hit points are dice."""
        return None if creature.hp_dice is None else max(1, self.engine.roll(str(creature.hp_dice)))

    def embody(self, fighter: Fighter, creature: Creature, entity: int) -> None:
        self.creatures[fighter.id], self.entities[fighter.id], self._ids[entity] = creature, entity, fighter.id
        self.world.store.add(entity, Surroundings(self, fighter))

    def note_formulas(self) -> None:
        """Call after any fighter's creature has come, gone or changed."""
        self.reads = frozenset().union(*(kit_of(creature).reads for creature in set(self.creatures.values())))

    def note_taught(self) -> None:
        """A game's `setup` or steps may change the actions that a fighter knows. Its creature has to follow."""
        for id, entity in self.entities.items() if self.setup else ():
            creature, known = self.creatures[id], internals.known_actions(self.engine, entity)
            if known and known != kit_of(creature).actions:
                self.creatures[id] = _taught(creature, Key.of(known, repr(known)))
                self.note_formulas()
                self.forget()

    def recount(self) -> None:
        """Call after anyone rises, falls, comes, goes or changes side."""
        self.standing = [one for one in self.state.fighters if one.state == "standing"]
        self.fallen = [one for one in self.state.fighters if one.state in ("dying", "dead")]
        self.blockers = {one.at: one for one in self.state.fighters if one.state in BLOCKING}
        self.sides = list(dict.fromkeys([one.side for one in self.standing]))
        kinds = set(self.creatures.values())
        smiths = {one for one in kinds if one.entry.repairs}
        conductors = {one for one in kinds if "conductor" in one.entry.traits}
        self.smiths = [one for one in self.standing if self.creatures[one.id] in smiths] if smiths else []
        self.menders = [one for one in self.standing if one.mending]
        self.conductors = bool(conductors) and any(
            self.creatures[one.id] in conductors for one in self.blockers.values()
        )
        self.censuses = {}
        self._queue = sorted([(one.ready, one.id) for one in self.standing])

    def put(self, fighter: Fighter, cell: Cell) -> None:
        if self.blockers.get(fighter.at) is fighter:
            del self.blockers[fighter.at]
        fighter.at = cell
        if fighter.blocks:
            self.blockers[cell] = fighter

    @contextmanager
    def supposing(self, fighter: Fighter, cell: Cell, steps: int) -> Iterator[None]:
        """For the length of a `with` block, it is as if a fighter had walked to a free cell."""
        at, blockers = fighter.at, self.blockers
        self.blockers = dict(blockers)
        self.put(fighter, cell)
        fighter.moved += steps
        try:
            yield
        finally:
            fighter.at, fighter.moved, self.blockers = at, fighter.moved - steps, blockers

    def tell(self, event: Event) -> None:
        self.log.append(Entry(round(self.state.now / TURN, 3), event))

    def drain(self) -> list[Event]:
        """The rules' new events, with fighter ids."""
        return self.with_ids(self.engine.drain())

    def with_ids(self, events: list[Event]) -> list[Event]:
        """Put fighter ids in place of entities, and forget what was known of those whom the events changed."""
        ids, events = self._ids, list(filter(_is_told, events))
        if self.setup:
            self.forget()  # the game's own steps can change anyone, with no event
        for event in events:
            event.target = ids.get(event.target, 0)
            # Whatever a hit changes besides hit points and armour has an event of its own.
            if type(event) is Damaged:
                if event.absorbed or event.shielded:
                    self.profiles.pop(event.target, None)
            elif type(event) not in _CHANGE_NOTHING_KNOWN:
                self._forget_after(event)
            if event.source is not None:
                event.source = ids.get(event.source)
            if type(event) is Conducted:
                event.path = tuple(ids[entity] for entity in event.path)
        return events

    def _forget_after(self, event: Event) -> None:
        is_of_inert_status = isinstance(event, _OF_A_STATUS) and event.status in _inert_statuses(self.rules)
        if not is_of_inert_status:
            self._points.pop(event.target, None)
            self._moves.pop(event.target, None)
        if not is_of_inert_status or type(event) is not Triggered:
            self.profiles.pop(event.target, None)
            self.sound.discard(event.target)

    def touching(self, fighter: Fighter) -> list[Fighter]:
        """Those in the same pool, and those on either end of a step to a conductor."""
        pool = self.grid.patch(fighter.at) if self.grid.tile(fighter.at).conducts else ()
        found = [one for cell, one in self.blockers.items() if cell in pool and one is not fighter] if pool else []
        conducts = "conductor" in self.creatures[fighter.id].entry.traits
        for cell in self.grid.beside(fighter.at):
            if (one := self.blockers.get(cell)) and (conducts or "conductor" in self.creatures[one.id].entry.traits):
                found.append(one)
        return found

    def circuit(self, fighter: Fighter) -> list[Fighter]:
        """The fighter, then all whom a chain of touches joins to it."""
        found, seen, pools = [fighter], {fighter.id}, set()
        for one in found:
            pool = self.grid.patch(one.at) if self.grid.tile(one.at).conducts else None
            if self.conductors or pool not in pools:
                pools.add(pool)
                new = {other.id: other for other in self.touching(one) if other.id not in seen}
                found += new.values()
                seen.update(new)
        return found

    def _touching(self, entity: int) -> list[int]:
        return [self.entities[one.id] for one in self.touching(self.state.fighters[self._ids[entity] - 1])]

    def _nearby(self, entity: int, cells: int, whom: str) -> list[int]:
        owner = self.state.fighters[self._ids[entity] - 1]
        others = (one for one in self.in_sight(owner.at, cells) if one is not owner)
        return [self.entities[one.id] for one in others if is_among(whom, owner.side, one.side)]
