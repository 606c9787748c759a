"""A trial finds what a command would do, by playing it on copies of the fighters and reading the events.

The AI needs rough answers, and many of them, so it uses a few runs here and not exact odds. Nothing here knows about
any particular weapon, damage type or status. An answer depends only on the arguments of `trial`, so it is cached across
fights, and every process finds the same one.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from random import Random
from typing import NamedTuple, TypeVar

import scathe
from scathe import (
    Afflicted,
    Aged,
    Armour,
    Combat,
    Damage,
    Damaged,
    Destroyed,
    Dice,
    Died,
    Healed,
    Health,
    Recovered,
    Shaken,
    WardSpent,
    WornDown,
)
from scathe.game.encounter import internals
from scathe.game.encounter.ai.pictures import Picture, components_of, custom_state, give_statuses, statuses_of
from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play.arms import action_for
from scathe.game.encounter.play.terrain import ignites
from scathe.game.encounter.scratch import Nearby, Setup, Snapshot, no_one, restore, scratch_combat, snapshots
from scathe.game.encounter.surroundings import is_among
from scathe.game.encounter.world import PrivateStore
from scathe.systems.core.holders import needs_time
from scathe.systems.log.events import Event

T = TypeVar("T")
# A command is played this many times, so that a d20 shows each face once. Its statuses then run for so many turns.
RUNS, TURNS = 20, 4
# If no run did anything, one more is played with the best dice, to tell a slim chance from none. This is its weight.
_SLIM = 0.002
_LUCKY = RUNS
# A picture does not say how long a status has left, so a cure is assumed to save this many turns of it.
_CURED_TURNS = TURNS / 2
# Events that wear a fighter down without taking hit points. Each counts as this much lost armour.
_WEARING, _SLIGHT = (Aged, Shaken, WardSpent, WornDown), 0.2


class Toll:
    """What a command does to one fighter, over all the runs."""

    def __init__(self) -> None:
        # The chance of each loss of hit points. Healing is negative, and a death by other means is infinite.
        self.losses: dict[float, float] = {}
        # The mean loss of armour points and temporary hit points.
        self.wear = 0.0
        # For each new status, by name and stacks, the mean number of goes that it lasts. Negative for a cured one.
        self.statuses: dict[tuple[str, int], float] = {}
        # The hit points that a cure keeps it from losing.
        self.spared = 0.0
        # The mean loss before it heals itself in answer, as with a second wind.
        self.struck = 0.0
        # Whether it may be left unable to step.
        self.roots = False
        # The chance that fire reaches it.
        self.fire = 0.0
        # How many cells a burst of its own reaches, if the command may set one off.
        self.burst = 0
        # The mean loss, with each run's capped at its full hit points; and whether the command does anything to it.
        self.mean, self.matters = 0.0, False


class Layout(NamedTuple):
    """Where the cast of a trial stand: the side of each, and the cells between each two. A wall makes that infinite."""

    sides: tuple[str, ...]
    gaps: tuple[tuple[float, ...], ...]


class _SpreadDice(Dice):
    """Dice that show their faces evenly over the runs. Every trial gets the same rolls, so trials compare fairly."""

    def start(self, run: int) -> None:
        self._run, self._rolled = run, Counter[str]()

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        if self._run == _LUCKY:
            return sides if purpose in ("attack", "damage") else 1
        self._rolled[purpose] += 1
        return int(_fractions(purpose, self._rolled[purpose] % 64)[self._run] * sides) + 1


@cache
def _fractions(purpose: str, number: int) -> list[float]:
    """One fraction for each run, evenly spaced between 0 and 1. Each roll has its own fixed shuffle of them."""
    random = Random(f"{purpose} {number}").random
    return sorted(((run + 0.5) / RUNS for run in range(RUNS)), key=lambda _: random())


class _Interrupted(BaseException):
    """Stops the AI part-way, for `in_slices`. It is not an Exception, so nothing can catch it by accident."""


# How many more new trials may run, or None for any number.
_allowance: ContextVar[int | None] = ContextVar("allowance", default=None)


def in_slices(ask: Callable[[], T]) -> Generator[None, None, T]:
    """Ask the AI something, and yield after each new trial so that the caller can draw a frame.

    The AI cannot pause, so it is interrupted and asked again. Trials are cached, so each attempt gets one further.
    """
    while True:
        token = _allowance.set(1)
        try:
            return ask()
        except _Interrupted:
            pass
        finally:
            _allowance.reset(token)
        yield


@lru_cache(maxsize=50_000)
def trial(
    setup: Setup | None,
    played: tuple[Strike | Use, ...] | Damage,
    cast: tuple[Picture, ...],
    touching: tuple[int, ...] = (),
    turns: int = TURNS,
    layout: Layout | None = None,
) -> tuple[Toll, ...]:
    """The Toll on each of the cast when the first plays these commands on the second, or on itself if it is alone.

    `played` may be bare Damage instead. `touching` has the indexes in the cast of those who touch the target. `turns`
    is how long any statuses then run. With no `layout`, a burst reaches no one, and is only noted in its owner's Toll.
    """
    if (allowance := _allowance.get()) is not None:
        if not allowance:
            raise _Interrupted
        _allowance.set(allowance - 1)
    tolls = tuple(Toll() for _ in cast)
    stage = _Stage(setup, cast, touching, turns, partial(_nearby, layout, tolls))
    for run in range(RUNS):
        stage.play(played, run, 1 / RUNS, tolls)
    if not any(toll.matters for toll in tolls):
        stage.play(played, _LUCKY, _SLIM, tolls)
    return tolls


def _nearby(layout: Layout | None, tolls: tuple[Toll, ...], entity: int, cells: int, whom: str) -> list[int]:
    owner = entity - 1
    tolls[owner].burst = max(tolls[owner].burst, cells)
    if layout is None:
        return []
    others = enumerate(zip(layout.sides, layout.gaps[owner], strict=True), 1)
    return [other for other, (side, gap) in others if gap <= cells and is_among(whom, layout.sides[owner], side)]


class Vigour(NamedTuple):
    """What a fighter's picture can do in a turn, and how much damage its shields can absorb."""

    action_points: float
    can_move: bool
    absorbs: float


@lru_cache(maxsize=10_000)
def vigour(setup: Setup | None, picture: Picture) -> Vigour:
    combat = _Stage(setup, (picture,), (), 0).combat
    return Vigour(combat.action_points(1), combat.can_move(1), combat.absorbs(1))


class _Stage:
    """The cast on a scratch Combat, as entities 1, 2 and so on."""

    def __init__(
        self,
        setup: Setup | None,
        cast: tuple[Picture, ...],
        touching: tuple[int, ...],
        turns: int,
        nearby: Nearby = no_one,
    ) -> None:
        self.turns = turns
        # The entity whose go is being played. Bare damage has none.
        self.actor: int | None = None
        self.cast, self.dice, self.target = dict(enumerate(cast, 1)), _SpreadDice(), min(2, len(cast))
        self.dice.start(0)
        fighters = {entity: Snapshot(components_of(picture, setup)) for entity, picture in self.cast.items()}
        links = {self.target: [place + 1 for place in touching]} | {place + 1: [self.target] for place in touching}
        lead = cast[0].creature
        self.combat: Combat = scratch_combat(
            lead.rules, kit_of(lead).find_action, setup, fighters, links, self.dice, nearby
        )
        assert isinstance(self.combat.store, PrivateStore)
        self.store = self.combat.store
        for entity, picture in self.cast.items():
            give_statuses(self.combat, entity, picture, TURNS + 1)
        self.combat.drain()
        self.start = snapshots(self.store, self.cast)
        # Whether time would do anything to the cast even without the command.
        self.restless = any(needs_time(self.combat.context, entity) for entity in self.cast)
        self.custom = {entity: custom_state(self.store.components(entity)) for entity in self.cast if setup}
        self.armour = {entity: self._armour(entity) for entity in self.cast}
        self.statuses = {entity: statuses_of(self.combat, entity) for entity in self.cast}

    def play(self, played: tuple[Strike | Use, ...] | Damage, run: int, chance: float, tolls: tuple[Toll, ...]) -> None:
        """One run, added to the tolls."""
        combat = self.combat
        self._reset(run)
        self.actor = None if isinstance(played, Damage) else 1
        if isinstance(played, Damage):
            combat.hit(self.target, played)
        for command in () if isinstance(played, Damage) else played:
            self._use(command)
        events = combat.drain()
        losses = self._losses(events)
        for entity, toll in zip(self.cast, tolls, strict=True):
            mine = [event for event in events if event.target == entity]
            wear = self.armour[entity] - self._armour(entity) + _SLIGHT * sum(type(e) in _WEARING for e in mine)
            wear += sum(e.shielded for e in mine if type(e) is Damaged)
            # A change to the game's own components may be a shield running out, so it counts as a little progress.
            if entity == self.target and self.custom:
                wear += _SLIGHT * (custom_state(self.store.components(entity)) != self.custom[entity])
            toll.wear += chance * wear
            answer = sum(e.amount for e in mine if type(e) is Healed and e.source == entity)
            toll.struck += chance * (losses[entity] + answer)
            toll.fire += chance * any(type(e) is Damaged and ignites(combat.rules, e.types) for e in mine)
        kinds = set(map(type, events))
        # A status that ends with no damage was cured.
        cured = Recovered in kinds and not any(type(event) is Damaged and event.dealt for event in events)
        if self.turns and (cured or Afflicted in kinds):
            self._follow_statuses(run, chance, tolls, losses, cured)
        for picture, loss, toll in zip(self.cast.values(), losses.values(), tolls, strict=True):
            toll.mean += chance * min(loss, kit_of(picture.creature).max_hp or 1)
            toll.matters = toll.matters or bool(loss or toll.wear or toll.statuses)
            if loss:
                toll.losses[loss] = toll.losses.get(loss, 0) + chance

    def _use(self, command: Strike | Use) -> None:
        """For free, since the AI asks the real fighter what is ready. The target may stand in for the user itself."""
        action = internals.for_anyone(action_for(self.cast[1].creature, command))
        mode = command.mode if isinstance(command, Strike) else None
        internals.try_out(self.combat, 1, scathe.Use(action, self.target, mode=mode))

    def _follow_statuses(
        self, run: int, chance: float, tolls: tuple[Toll, ...], losses: dict[int, float], cured: bool
    ) -> None:
        """Add what the statuses that started or ended will do, or will no longer do."""
        combat = self.combat
        for entity, toll in zip(self.cast, tolls, strict=True):
            toll.roots = toll.roots or (combat.can_act(entity) and not combat.can_move(entity))
            for status in self.statuses[entity] if cured else ():
                if not combat.stacks(entity, status[0]):
                    toll.statuses[status] = toll.statuses.get(status, 0) - chance * _CURED_TURNS
        later, anyway = self._let_time_pass(run, chance, tolls), dict.fromkeys(self.cast, 0.0)
        if self.restless:  # their earlier statuses would have done this much anyway, so it is subtracted
            self._reset(run)
            anyway = self._let_time_pass(run, 0, tolls)
        for entity, toll in zip(self.cast, tolls, strict=True):
            if losses[entity] < math.inf and anyway[entity] < math.inf:
                more = later[entity] - anyway[entity]
                if cured and more < 0:
                    toll.spared -= chance * more
                else:
                    losses[entity] += more

    def _reset(self, run: int) -> None:
        restore(self.store, self.start)
        self.dice.start(run)

    def _let_time_pass(self, run: int, chance: float, tolls: tuple[Toll, ...]) -> dict[int, float]:
        """Let the turns pass, and return each fighter's loss of hit points. New statuses are added to the tolls."""
        combat = self.combat
        self.dice.start(run)
        # Leave each copy at half its maximum, so that both damage and healing over time can show.
        for entity, picture in self.cast.items():
            if (health := self.store.get(entity, Health)) and health.hp and not (picture.health or picture.hit_points):
                health.hp = health.max_hp // 2
        # A status counts once for each of its holder's goes that it lasts into. The actor has just had its go, so its
        # next comes after a turn has passed. Everyone else's comes before.
        for _ in range(self.turns):
            self._count_new_statuses([entity for entity in self.cast if entity != self.actor], chance, tolls)
            if not any(needs_time(self.combat.context, entity) for entity in self.cast):
                break
            combat.advance(turns=1, only=self.cast)
            self._count_new_statuses([self.actor] if self.actor else [], chance, tolls)
        return self._losses(combat.drain())

    def _count_new_statuses(self, entities: list[int], chance: float, tolls: tuple[Toll, ...]) -> None:
        for entity in entities if chance else ():
            turns = tolls[entity - 1].statuses
            for status in statuses_of(self.combat, entity):
                if status not in self.statuses[entity]:
                    turns[status] = turns.get(status, 0) + chance

    def _losses(self, events: list[Event]) -> dict[int, float]:
        losses = dict.fromkeys(self.cast, 0.0)
        for event in events:
            if (picture := self.cast.get(event.target)) is None:
                continue
            hp = kit_of(picture.creature).max_hp
            if isinstance(event, Damaged) and hp:
                # Damage past 0 is no loss to one that a last stand keeps on its feet.
                losses[event.target] += event.hp_lost if picture.hit_points else event.dealt
            elif isinstance(event, Healed):
                losses[event.target] -= event.amount
            elif isinstance(event, WornDown) and not event.item and not hp:
                losses[event.target] += event.points
            elif isinstance(event, Died | Destroyed) and losses[event.target] < (hp or math.inf):
                losses[event.target] = math.inf
        return losses

    def _armour(self, entity: int) -> float:
        armour = self.store.get(entity, Armour)
        return sum(piece.points for piece in armour.pieces) if armour else 0
