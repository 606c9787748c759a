"""Running the real steps of one phase: make the hit from a state, run them, and take it apart into the next state."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from scathe.components import Armour
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import NO_NUMBERS, Holding
from scathe.systems.core.plan import STAGES
from scathe.systems.core.resolver import after_miss, resolve
from scathe.systems.odds.budget import UNITS_A_HIT
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.phases import CutTooSoon, Phase, first_phase
from scathe.systems.odds.sandbox import HIT_POINTS
from scathe.systems.odds.script import Play, Played, Script
from scathe.systems.odds.states import Ended, HitPoints, Loadout, PausedHit, Situation
from scathe.systems.odds.watching import FIELDS, FIGURES, LOADOUT, LOSS, Figures, RollingHit, WatchedHit
from scathe.systems.odds.worlds import Changes, ReadLog, encode


class Outcome(Struct, frozen=True, cache_hash=True, gc=False):
    """Where a phase leads. Whatever is None is left as it was, and so is an empty `loss` in the hit points."""

    at: PausedHit | Ended
    changes: Changes | None = None
    hit_points: HitPoints | None = None
    loadout: Loadout | None = None


def _getter(names: Iterable[str]) -> Callable[[tuple[Any, ...]], Any]:
    """Picks these fields out of `astuple(hit)`, which does not count as reading them."""
    return itemgetter(*map(HitState.__struct_fields__.index, names))


_hp, _loss, _figures, _loadout, _armour = map(_getter, FIELDS.values())
_IN_THE_STATE = FIELDS[HIT_POINTS] + FIELDS[LOSS] + FIELDS[FIGURES] + FIELDS[LOADOUT]
# The armour is found again in the state's world. No rule reads a hit's notes, or where its events begin in the log.
_NOT_COMPARED = {*_IN_THE_STATE, "armour", "piece", "ctx", "notes", "mark"}
_other_fields = _getter(name for name in HitState.__struct_fields__ if name not in _NOT_COMPARED)
# An outcome, the hit's figures if they are new, and the units of work that it took.
Ran = tuple[Outcome, Figures | None, int]


class PhaseRunner:
    """Runs the next phase of one state, as often as asked. `reads` has all that those runs have read.

    `interned` has each PausedHit and Loadout that has been made so far, by its value.
    """

    def __init__(
        self, script: Script, interned: dict[object, Any], start: Situation, points: HitPoints, figures: Figures
    ) -> None:
        self._script, self._ctx, self._interned, self._start = script, script.ctx, interned, start
        self._hp, self.reads = points.everyone, ReadLog(start.world)
        # The hit as it is before the phase, once that is known to be the same on every path.
        self._hit: HitState | None = None
        self._injured: frozenset[int] = frozenset()
        if not isinstance(paused := start.at, PausedHit):
            self.reads.noted.update(FIELDS)  # the start of an action is not watched, nor is a turn
            return
        assert start.loadout is not None
        self._injured, self._hit = paused.injured, (hit := replace(paused.hit))
        for name, value in zip(_IN_THE_STATE, (points.hp, *points.loss, *figures, *start.loadout.fields), strict=True):
            setattr(hit, name, value)
        hit.armour = armour = self._ctx.store.peek(start.world, (hit.target, Armour)).component
        hit.ctx, hit.piece = self._ctx, None if paused.piece is None else armour.pieces[paused.piece]

    def run(self, dice: EveryPath) -> Ran:
        ctx, at = self._ctx, self._start.at
        ctx.enter(self.reads, self._hp)
        ctx.dice = dice
        hit = self._begin(cast(Play, at), dice) if self._hit is None else _copy(self._hit)
        if not isinstance(hit, HitState):
            return self._ended(hit)
        if isinstance(at, PausedHit):
            hit.__class__ = RollingHit if FIGURES in ctx.noted else WatchedHit
            return self._go_on(hit, at.next_phase)
        if not self._script.may_cut(hit):
            return self._ended(self._script.finish(hit))
        hit.stage = len(STAGES)
        return self._go_on(hit, first_phase(hit.plan))

    def _begin(self, play: Play, dice: EveryPath) -> Played | HitState:
        """If starting a hit rolls nothing and changes nothing, as is usual, the other paths can skip it."""
        ctx, edits = self._ctx, len(self._ctx.journal)
        played = play()
        is_unchanged = len(ctx.journal) == edits and not ctx.pending and ctx.hp_by_entity() == self._hp
        if isinstance(played, HitState) and is_unchanged and not dice.depth and _is_alone(played):
            self._hit = _copy(played)
        return played

    def _go_on(self, hit: HitState, phase: Phase) -> Ran:
        """Run a hit's steps until it can be paused, or ends."""
        ctx, script = self._ctx, self._script
        while not resolve(hit, phase.steps).over and phase.cut is not None:
            test, if_passed, if_failed = phase.cut
            if not test(hit):
                phase = if_failed
            elif ran := self._pause(hit, if_passed):
                return ran
            else:
                phase = if_passed
        if hit.missed:
            after_miss(hit)
        if hit.passed and ctx.pipeline.hosted and isinstance(self._start.at, PausedHit):
            raise CutTooSoon  # the game's steps have run for a further hit, and may have remembered this one
        script.read_log([hit], self._injured)
        if script.target not in (None, hit.target):
            ctx.noted.add(LOSS)  # it is not the loss of the victim who is followed, so it must not be passed on
        if LOSS in ctx.noted:
            return self._ended(script.played([hit]))
        # This outcome will serve hits with any loss, so it leaves the loss out, and each state supplies its own.
        hit.__class__, hit.hp_lost = HitState, 0
        _, harms, work = script.played([hit])
        points = HitPoints(ctx.hp_by_entity(), loss=()) if HIT_POINTS in ctx.noted else None
        return Outcome(Ended(harms), ctx.changes(), points), None, work

    def _pause(self, hit: HitState, phase: Phase) -> Ran | None:
        """None if the hit could not be made again from its parts."""
        ctx, noted, fields, loadout = self._ctx, self._ctx.noted, astuple(hit), self._start.loadout
        if not _is_alone(hit) or (loadout and LOADOUT in noted and _loadout(fields) != loadout.fields):
            return None
        changes, (armour, piece) = ctx.changes(), _armour(fields)
        places = {id(one): place for place, one in enumerate(armour.pieces if armour is not None else ())}
        struck = places.get(id(piece))
        if (piece is not None and struck is None) or (changes and _has_old_timers(hit, changes)):
            return None
        points = figures = new_loadout = None
        if HIT_POINTS in noted or LOSS in noted:
            hp, (hp_lost, _, dealt) = _hp(fields), _loss(fields)
            points = HitPoints(ctx.hp_by_entity(), hp, _loss(fields) if LOSS in noted else ())
            yes_or_no: tuple[object, ...] = hp > 0, hp_lost > 0, dealt > 0, hit.hp_is_current, ctx.fallen_or_risen()
        else:
            yes_or_no = cast(PausedHit, self._start.at).yes_or_no
        parts = phase, struck, self._script.injured(self._injured), yes_or_no
        if (paused := self._interned.get(key := (_other_fields(fields), parts))) is None:
            paused = self._interned[key] = PausedHit(replace(hit), *parts)
            paused.hit.__class__, paused.hit.ctx = HitState, None  # type: ignore[assignment]
        if FIGURES in noted:
            amounts, exact, *others = _figures(fields)
            figures = tuple(amounts), tuple(exact.items()) if exact else None, *others
        if loadout is None:
            new_loadout = self._interned.setdefault(_value(_loadout(fields)), Loadout())
            new_loadout.fields = _loadout(fields)  # the game may since have changed an earlier question's weapon
        return Outcome(paused, changes, points, new_loadout), figures, UNITS_A_HIT // 2

    def _ended(self, played: Played) -> Ran:
        (hits, harms, work), script = played, self._script
        if script.is_brief:
            assert script.target is not None
            return Outcome(Ended(harms, script.aftermath(script.target, hits))), None, work
        return Outcome(Ended(harms), self._ctx.changes(), HitPoints(self._ctx.hp_by_entity())), None, work


def _copy(hit: HitState) -> HitState:
    twin = replace(hit)
    twin.notes, twin.amounts, twin.exact = hit.notes.copy(), list(hit.amounts), hit.exact and dict(hit.exact)
    return twin


def _value(thing: Any) -> object:
    if isinstance(thing, list | tuple):
        return tuple(map(_value, thing))
    if isinstance(thing, Holding):
        return id(thing.timer), thing.status, thing.numbers is NO_NUMBERS or encode(thing.numbers)
    return encode(thing)


def _is_alone(hit: HitState) -> bool:
    """Whether it has set nothing off. If it has, there is more to it than its own fields."""
    return not (hit.passed or hit.fired or hit.ctx.moments)


def _has_old_timers(hit: HitState, changes: Changes) -> bool:
    """A changed component is copied into the next world, but the hit would go on with the old one's statuses."""
    for version in changes[1]:
        entity, kind = version.address
        held = (*hit.held, *(hit.target_held or ())) if entity == hit.target else ()
        for one in (*held, *hit.source_held) if entity == hit.source else held:
            if one.status is not None and one.component is kind:
                return True
    return False
