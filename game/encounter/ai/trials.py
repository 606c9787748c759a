"""A trial finds what an action would do, by playing it on copies of the fighters and reading the events.

The AI needs rough answers, and many of them, so it uses a few runs here and not exact odds. Nothing here knows about
any particular weapon, damage type or status. An answer depends only on the arguments of `trial`, so it is cached across
fights, and every process finds the same one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextvars import ContextVar
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple, TypeVar

import scathe
from scathe import Armour, Dice, Health
from scathe.game.encounter import internals
from scathe.game.encounter.ai.profiles import Profile, components_of, custom_state, give_statuses, statuses_of
from scathe.game.encounter.commands import Extinguish, Strike, Treat, Use, Wait
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play.arms import action_for
from scathe.game.encounter.play.terrain import flames, ignites
from scathe.game.encounter.scratch import Setup, Snapshot, restore, scratch_combat, snapshots
from scathe.game.encounter.surroundings import is_among
from scathe.game.encounter.tiles import Tile
from scathe.game.encounter.world import PrivateStore
from scathe.systems.core.holders import needs_time
from scathe.systems.log import events
from scathe.systems.log.events import Damaged, Event, Healed

T = TypeVar("T")
# What a trial plays: commands, whose targets are ignored, or a move onto some terrain.
Step = Strike | Use | Treat | Extinguish | Wait | Tile
Script = tuple[Step, ...]
# It is played this many times, so that a d20 shows each face once. Its statuses then run for so many turns.
RUNS, TURNS = 20, 4
# If no run did anything, one more is played with the best dice, to tell a slim chance from none. This is its weight.
_LUCKY_RUN, _SLIM = RUNS, 0.002
# Events that wear a fighter down without taking hit points. Each counts as this much lost armour.
_WEARING, _SLIGHT = (events.Aged, events.Shaken, events.WardSpent, events.WornDown), 0.2
_CHANGE_STATUSES = {events.Afflicted, events.Recovered, events.Treated}


class Outcome:
    """What an action does to one fighter, over all the runs."""

    def __init__(self, cover: float) -> None:
        # The chance of each loss of hit points at once. Healing is negative, and a death by other means is infinite.
        self.losses: dict[float, float] = defaultdict(float)
        # The mean of those, each capped at its full hit points; and the mean before it heals itself in answer.
        self.mean = self.struck = 0.0
        # The mean further loss over the next TURNS, as from a poison. It is negative for a cure.
        self.later = 0.0
        # Its armour points and temporary hit points, and the mean loss of them.
        self.cover, self.wear = cover, 0.0
        # For each status, by name and stacks: the chance that it is given, less the chance that it is ended.
        self.statuses: dict[tuple[str, int], float] = defaultdict(float)
        # For each that is given, the most of its holder's goes that it lasts.
        self.lasts: dict[tuple[str, int], int] = {}
        # The chance that it gets back on its feet, and that fire reaches it.
        self.revived = self.fire = 0.0
        # How many cells a burst of its own reaches, if one may be set off.
        self.burst = 0
        # Whether it may lose a status, may be left unable to step, and is touched at all.
        self.ends_status = self.roots = self.matters = False


class Bystander(NamedTuple):
    """One who stands `gap` cells from the member of the cast at index `near`. A gap of 0 is a touch that conducts."""

    profile: Profile
    near: int
    gap: int
    is_its_friend: bool = False


class _SpreadDice(Dice):
    """Dice that show their faces evenly over the runs. Every trial gets the same rolls, so trials compare fairly."""

    were_rolled = False

    def start(self, run: int) -> None:
        self._run, self._rolled = run, Counter[str]()

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        self.were_rolled = True
        if self._run == _LUCKY_RUN:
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
    script: Script,
    cast: tuple[Profile, ...],
    bystanders: tuple[Bystander, ...] = (),
    turns: int = TURNS,
) -> tuple[Outcome, ...]:
    """The Outcome for each of the cast and then each bystander, when the first of the cast acts on the last.

    `turns` is how long any statuses then run.
    """
    if (allowance := _allowance.get()) is not None:
        if not allowance:
            raise _Interrupted
        _allowance.set(allowance - 1)
    stage = _Stage(setup, cast, bystanders)
    for run in range(RUNS):
        is_certain = run > 0 and not stage.dice.were_rolled  # so this run can stand for all the rest
        stage.play(script, turns, run, (RUNS - run if is_certain else 1) / RUNS)
        if is_certain:
            break
    if not any(one.matters for one in stage.outcomes.values()):
        stage.play(script, turns, _LUCKY_RUN, _SLIM)
    return tuple(stage.outcomes.values())


class Stats(NamedTuple):
    action_points: float
    can_move: bool
    absorbs: float


@lru_cache(maxsize=10_000)
def stats_of(setup: Setup | None, profile: Profile) -> Stats:
    combat = _Stage(setup, (profile,), ()).combat
    return Stats(combat.action_points(1), combat.can_move(1), combat.absorbs(1))


class _Stage:
    """The cast and the bystanders on a scratch Combat, as entities 1, 2 and so on."""

    def __init__(self, setup: Setup | None, cast: tuple[Profile, ...], bystanders: tuple[Bystander, ...]) -> None:
        self.cast = dict(enumerate([*cast, *(one.profile for one in bystanders)], 1))
        self.target, self.bystanders = len(cast), dict(enumerate(bystanders, len(cast) + 1))
        self.dice, lead = _SpreadDice(), cast[0].creature
        self.dice.start(0)
        fighters = {entity: Snapshot(components_of(profile, setup)) for entity, profile in self.cast.items()}
        pairs = [(entity, one.near + 1) for entity, one in self.bystanders.items() if not one.gap]
        touching = {a: [b] for pair in pairs for a, b in (pair, pair[::-1])}
        combat = self.combat = scratch_combat(
            lead.rules, kit_of(lead).find_action, setup, fighters, touching, self.dice, self._nearby
        )
        assert isinstance(combat.store, PrivateStore)
        self.store, self.outcomes = combat.store, dict[int, Outcome]()
        for entity, profile in self.cast.items():
            give_statuses(combat, entity, profile, TURNS + 1)
        combat.drain()
        self.start = snapshots(self.store, self.cast)
        self.custom = custom_state(self.store.components(self.target)) if setup else None
        self.armour = {entity: self._armour(entity) for entity in self.cast}
        self.statuses = {entity: statuses_of(combat, entity) for entity in self.cast}
        self.outcomes = {entity: Outcome(self.armour[entity] + combat.absorbs(entity)) for entity in self.cast}
        # Whether time would do anything to them even without the action.
        self.ticks = self._needs_time()

    def _nearby(self, entity: int, cells: int, whom: str) -> list[int]:
        if outcome := self.outcomes.get(entity):
            outcome.burst = max(outcome.burst, cells)
        close = ((other, one) for other, one in self.bystanders.items() if one.near + 1 == entity and one.gap)
        return [other for other, one in close if one.gap <= cells and is_among(whom, "own", _side_of(one))]

    def play(self, script: Script, turns: int, run: int, chance: float) -> None:
        """One run, added to the outcomes."""
        self._reset(run)
        for step in script:
            self._perform(step)
        happened = self.combat.drain()
        for entity, outcome in self.outcomes.items():
            self._record(entity, outcome, [event for event in happened if event.target == entity], chance)
        if turns and not _CHANGE_STATUSES.isdisjoint(map(type, happened)):
            self._follow_statuses(turns, run, chance, is_actors_go=not isinstance(script[0], Tile))
        for outcome in self.outcomes.values():
            outcome.matters = any((outcome.losses, outcome.wear, outcome.later, outcome.statuses, outcome.revived))

    def _perform(self, step: Step) -> None:
        combat, target = self.combat, self.target
        if isinstance(step, Tile):
            if damage := flames(combat.rules, step):
                combat.hit(target, damage)
            if step.status in combat.rules.statuses:
                combat.afflict(target, step.status)
        elif isinstance(step, Wait):
            combat.advance(turns=1, only=[1])
        elif isinstance(step, Treat | Extinguish):
            (combat.treat if isinstance(step, Treat) else combat.extinguish)(target, source=1)
        else:
            # For free, since the real fighter says what is ready. The target may stand in for the user itself.
            action = internals.for_anyone(action_for(self.cast[1].creature, step))
            internals.try_out(combat, 1, scathe.Use(action, target, mode=getattr(step, "mode", None)))

    def _record(self, entity: int, outcome: Outcome, happened: list[Event], chance: float) -> None:
        """Add what has just happened to one fighter."""
        hits, loss = [event for event in happened if type(event) is Damaged], self._loss(entity, happened)
        wear = self.armour[entity] - self._armour(entity) + sum(hit.shielded for hit in hits)
        wear += _SLIGHT * sum(type(event) in _WEARING for event in happened)
        # A change to the game's own components may be a shield running out, so it counts as a little progress.
        if entity == self.target and self.custom and custom_state(self.store.components(entity)) != self.custom:
            wear += _SLIGHT
        if loss:
            outcome.losses[loss] += chance
        outcome.mean += chance * self._capped(entity, loss)
        outcome.struck += chance * sum(hit.hp_lost for hit in hits)
        outcome.wear += chance * wear
        outcome.fire += chance * any(ignites(self.combat.rules, hit.types) for hit in hits)
        outcome.revived += chance * any(type(event) in (events.Revived, events.Resurrected) for event in happened)

    def _follow_statuses(self, turns: int, run: int, chance: float, *, is_actors_go: bool) -> None:
        """Add what the statuses that started or ended will do, or will no longer do."""
        gained = {entity: self._note_statuses(entity, chance) for entity in self.cast}
        # A status counts for each of its holder's goes that it lasts into. The actor's next is a turn later.
        goes = {entity: Counter(() if is_actors_go and entity == 1 else gained[entity]) for entity in self.cast}
        for turn in self._pass_time(turns, run):
            for entity in self.cast:
                if turn < turns or (is_actors_go and entity == 1):
                    goes[entity].update(self._new_statuses(entity))
        self._record_later(chance)
        for entity, outcome in self.outcomes.items():
            for status, count in goes[entity].items():
                outcome.statuses[status] += chance
                outcome.lasts[status] = max(count, outcome.lasts.get(status, 0))
        if self.ticks:  # their earlier statuses would have done this much anyway
            self._reset(run)
            list(self._pass_time(turns, run))
            self._record_later(-chance)

    def _note_statuses(self, entity: int, chance: float) -> list[tuple[str, int]]:
        """Note the statuses that the action has ended, and return those that it has started."""
        outcome, kept = self.outcomes[entity], dict(statuses_of(self.combat, entity))
        for status in self.statuses[entity]:
            if status[0] not in kept:
                outcome.statuses[status] -= chance
                outcome.ends_status = True
        gained = [status for status in kept.items() if status not in self.statuses[entity]]
        outcome.roots |= bool(gained) and self.combat.can_act(entity) and not self.combat.can_move(entity)
        return gained

    def _new_statuses(self, entity: int) -> list[tuple[str, int]]:
        return [status for status in statuses_of(self.combat, entity) if status not in self.statuses[entity]]

    def _pass_time(self, turns: int, run: int) -> Iterator[int]:
        """Yields after each turn."""
        self.dice.start(run)
        # Leave each copy at half its maximum, so that both damage and healing over time can show.
        for entity, profile in self.cast.items():
            if (health := self.store.get(entity, Health)) and health.hp and not (profile.health or profile.hit_points):
                health.hp = health.max_hp // 2
        for turn in range(1, turns + 1):
            if self._needs_time():
                self.combat.advance(turns=1, only=self.cast)
            yield turn

    def _record_later(self, chance: float) -> None:
        happened = self.combat.drain()
        for entity, outcome in self.outcomes.items():
            loss = self._loss(entity, [event for event in happened if event.target == entity])
            outcome.later += chance * self._capped(entity, loss)

    def _loss(self, entity: int, happened: list[Event]) -> float:
        profile, loss = self.cast[entity], 0.0
        hp = kit_of(profile.creature).max_hp
        for event in happened:
            if isinstance(event, Damaged) and hp:
                # Damage past 0 is no loss to one that a last stand keeps on its feet.
                loss += event.hp_lost if profile.hit_points else event.dealt
            elif isinstance(event, Healed):
                loss -= event.amount
            elif isinstance(event, events.WornDown) and not event.item and not hp:
                loss += event.points
            elif isinstance(event, events.Died | events.Destroyed) and loss < (hp or math.inf):
                loss = math.inf
        return loss

    def _capped(self, entity: int, loss: float) -> float:
        return min(loss, kit_of(self.cast[entity].creature).max_hp or 1)

    def _reset(self, run: int) -> None:
        restore(self.store, self.start)
        self.dice.start(run)

    def _needs_time(self) -> bool:
        return any(needs_time(self.combat.context, entity) for entity in self.cast)

    def _armour(self, entity: int) -> float:
        armour = self.store.get(entity, Armour)
        return sum(piece.points for piece in armour.pieces) if armour else 0


def _side_of(bystander: Bystander) -> str:
    return "" if bystander.profile.creature.is_object else "own" if bystander.is_its_friend else "other"
