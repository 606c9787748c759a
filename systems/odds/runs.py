"""Running one phase of an action with the real steps, from a state to its outcome."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from msgspec import Struct

from scathe.components import Armour
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import STAGES
from scathe.systems.core.resolver import after_miss, resolve
from scathe.systems.odds import pauses
from scathe.systems.odds.budget import UNITS_A_HIT
from scathe.systems.odds.outcomes import Harms, State
from scathe.systems.odds.paths import EveryPath
from scathe.systems.odds.pauses import LOSS, PARTS, Figures, Held, Look, Pause, Pauses, Points
from scathe.systems.odds.phases import Phase, first_phase
from scathe.systems.odds.sandbox import POINTS
from scathe.systems.odds.script import Play, Played, Script
from scathe.systems.odds.worlds import Address, Changes, Reading, World

# What is seen of a spread's first figures; those that look the same, or None if all do; and the other parts.
Split = tuple[object, "Spread | None", Sequence["Spread"]]


class Spread(Struct, frozen=True, eq=False):
    """The figures that a hit may have, each with its number of ways. They stay together until a step reads them."""

    figures: dict[Figures, int]
    ways: int
    _splits: dict[tuple[Look, ...], Split] = {}

    def split(self, looks: tuple[Look, ...]) -> Split:
        if (split := self._splits.get(looks)) is None:
            alike: dict[object, dict[Figures, int]] = defaultdict(dict)
            for figures, ways in self.figures.items():
                alike[tuple([pauses.seen_by(look, figures) for look in looks])][figures] = ways
            split = next(iter(alike)), None, ()
            if len(alike) > 1:
                parts = [Spread(one, sum(one.values()), {looks: (seen, None, ())}) for seen, one in alike.items()]
                split = split[0], parts[0], parts[1:]
            self._splits[looks] = split
        return split


# Before a hit begins and after it ends, there is one way, with no amounts.
NO_FIGURES = Spread({((),): 1}, 1)


class Ended(Struct, frozen=True, cache_hash=True, gc=False):
    """The action is over. Its first victim has also lost what the state's points have as the `loss`."""

    harms: Harms
    # If the script `is_brief`: how the target is left. Its world is then not worked out.
    state: State | None = None


class Scene(Struct, frozen=True, cache_hash=True, gc=False):
    """A state is a scene and its Points. They are kept apart because many states differ only in hit points."""

    at: Play | Pause | Ended
    world: World
    held: Held | None = None
    spread: Spread = NO_FIGURES

    @property
    def armour(self) -> tuple[Address, ...]:
        """Where a hit that has been put aside finds its target's armour."""
        return ((self.at.hit.target, Armour),) if isinstance(self.at, Pause) else ()


class Outcome(Struct, frozen=True, cache_hash=True, gc=False):
    """Where a phase leads. Each of the last three is None if the phase leaves it as it was."""

    at: Pause | Ended
    changes: Changes | None = None
    points: Points | None = None
    held: Held | None = None


# An outcome, the hit's figures if they are new, and the units of work that it took.
Ran = tuple[Outcome, Figures | None, int]


class Runs:
    """Runs the next phase of one state, as often as asked. `reading` has all that those runs have read."""

    def __init__(self, script: Script, all_pauses: Pauses, scene: Scene, points: Points, figures: Figures) -> None:
        self._script, self._ctx, self._pauses, self._scene = script, script.ctx, all_pauses, scene
        self._hit_points, self.reading = points.everyone, Reading(scene.world)
        # The hit as it is before the phase, once that is known to be the same on every path.
        self._hit: HitState | None = None
        self._injured: frozenset[int] = frozenset()
        if isinstance(scene.at, Pause):
            assert scene.held is not None
            self._ctx.enter(self.reading)
            self._hit = pauses.take_up(self._ctx, scene.at, points, figures, scene.held)
            self._injured = scene.at.injured
        else:
            self.reading.noted.update(PARTS)  # the start of an action is not watched, nor is a turn

    def run(self, dice: EveryPath) -> Ran:
        ctx, at = self._ctx, self._scene.at
        ctx.enter(self.reading, self._hit_points)
        ctx.dice = dice
        if self._hit is not None:
            hit = pauses.fresh(self._hit, pauses.watching(PARTS.difference(ctx.noted)))
        elif isinstance(played := self._start(cast(Play, at), dice), HitState):
            hit = played
        else:
            return self._ended(played)
        if isinstance(at, Pause):
            return self._go_on(hit, at.phase)
        if not self._script.may_cut(hit):
            return self._ended(self._script.finish(hit))
        hit.stage = len(STAGES)
        return self._go_on(hit, first_phase(hit.plan))

    def _start(self, play: Play, dice: EveryPath) -> Played | HitState:
        """If starting a hit rolls nothing and changes nothing, as is usual, the other paths can skip it."""
        ctx, edits = self._ctx, len(self._ctx.journal)
        played = play()
        is_unchanged = len(ctx.journal) == edits and not ctx.pending and ctx.points() == self._hit_points
        if isinstance(played, HitState) and is_unchanged and not dice.depth and pauses.is_alone(played):
            self._hit = pauses.fresh(played)
        return played

    def _go_on(self, hit: HitState, phase: Phase) -> Ran:
        """Run a hit's steps until it can be put aside, or ends."""
        ctx, script = self._ctx, self._script
        while not resolve(hit, phase.steps).over and phase.cut is not None:
            test, if_passed, if_failed = phase.cut
            if not test(hit):
                phase = if_failed
            elif ran := self._put_aside(hit, if_passed):
                return ran
            else:
                phase = if_passed
        if hit.missed:
            after_miss(hit)
        script.read_log([hit], self._injured)
        if script.target not in (None, hit.target):
            ctx.noted.add(LOSS)  # it is not the loss of the victim who is followed, so it must not be passed on
        if LOSS in ctx.noted:
            return self._ended(script.played([hit]))
        # This outcome will serve hits with any loss, so it leaves the loss out, and each state's points supply it.
        hit.__class__, hit.hp_lost = HitState, 0
        _, harms, work = script.played([hit])
        points = Points(ctx.points(), loss=()) if POINTS in ctx.noted else None
        return Outcome(Ended(harms), ctx.changes(), points), None, work

    def _put_aside(self, hit: HitState, phase: Phase) -> Ran | None:
        if not pauses.is_alone(hit):
            return None
        changes = self._ctx.changes()
        if changes and pauses.has_old_timers(hit, changes):
            return None
        injured = self._script.injured(self._injured)
        if (paused := self._pauses.put_aside(self._ctx, hit, phase, injured, self._scene.held)) is None:
            return None
        return Outcome(paused.rest, changes, paused.points, paused.held), paused.figures, UNITS_A_HIT // 2

    def _ended(self, played: Played) -> Ran:
        (hits, harms, work), script = played, self._script
        if script.is_brief:
            assert script.target is not None
            return Outcome(Ended(harms, script.state_of(script.target, hits))), None, work
        return Outcome(Ended(harms), self._ctx.changes(), Points(self._ctx.points())), None, work
