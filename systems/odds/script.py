"""What a question plays in its sandbox. The explorer and the sampler both play it, each with its own dice."""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod

from scathe.components.decimals import Amount
from scathe.systems.core.act_state import ActState, look
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import ATTACK_STAGE
from scathe.systems.core.resolver import resolve_all
from scathe.systems.log.events import Conducted, Injured
from scathe.systems.odds.budget import UNITS_A_HIT, effort
from scathe.systems.odds.later import Later
from scathe.systems.odds.outcomes import Harms, State, harm_to, harms_in, harms_of, shape
from scathe.systems.odds.requests import Resolve
from scathe.systems.odds.sandbox import Sandbox

# The hits that were resolved, the harm to each victim who is followed, and the units of work that it took.
Played = tuple[Sequence[HitState], Harms, int]
# Plays one action, or one turn of time, in the sandbox as it now stands. An action that comes down to one hit only
# starts it, and returns it for the caller to `finish`.
Play = Callable[[], Played | HitState]
_FEW_TOTALS = 16


class Script:
    """A round of actions that is played `rounds` times, and then `turns` turns of time.

    It follows the `target`, or with None everyone who is hit.
    """

    def __init__(self, ctx: Sandbox, actions: Sequence[Resolve], rounds: int, turns: int, target: int | None) -> None:
        self.ctx, self.rounds, self.target = ctx, rounds, target
        # Trying each action once raises any error in the request, and shows who acts and how many dice are rolled.
        trial = [hit for action in actions for hit in action(ctx)]
        ctx.undo(0)
        self.source = trial[0].source if trial else None
        self.most_totals = max((_damage_totals(hit) for hit in trial if hit), default=0)
        is_one_action = len(actions) == rounds == 1 and not turns
        self._is_small = _is_small(self.most_totals, is_one_action)
        # Whether the target's state can be read off at the end of each path, with no need to keep the path's world.
        self.is_brief = is_one_action and target is not None and (self._is_small or len(trial) > 1)
        self.round: list[Play] = [partial(self._act, action) for action in actions]
        self.afterwards: list[Play] = []
        if turns:
            aimed_at = {hit.target for hit in trial} if target is None else {target}
            self.afterwards = [partial(self._pass_turn, Later(ctx), aimed_at)] * turns
        # For each victim that damage was conducted to, whom it came from.
        self.via: dict[int, int] = {}
        # The victims who survived with an injury from an action that had no critical hit.
        self.plainly_wounded: set[int] = set()

    def _act(self, action: Resolve) -> Played | HitState:
        self.ctx.log.clear()
        hits = action(self.ctx)
        if len(hits) == 1 and _is_new(hits[0]):
            hits[0].rolls = None  # a blast with one victim has no one to share its dice with
            return hits[0]
        self.read_log(hits)
        return self.played(hits)

    def may_cut(self, hit: HitState) -> bool:
        """Whether a hit that has just been started is to be cut into phases."""
        # A critical may change its plan. And a game's step sees hit points with a setter change only between actions.
        unsuited = hit.asked_critical or (self.ctx.pipeline.hosted and self.ctx.health.has_setter)
        return not (self._is_small or self.is_brief or unsuited)

    def finish(self, hit: HitState) -> Played:
        self.read_log([resolve_all(hit)])
        return self.played([hit])

    def played(self, hits: Sequence[HitState]) -> Played:
        return hits, harms_of(hits) if self.target is None else harm_to(self.target, hits), sum(map(effort, hits))

    def _pass_turn(self, later: Later, aimed_at: set[int]) -> Played:
        events = later.pass_turn(sorted(aimed_at if self.source is None else {*aimed_at, self.source}))
        return (), harms_in(events, aimed_at), UNITS_A_HIT * (3 + 2 * len(events))

    def injured(self, earlier: frozenset[int]) -> frozenset[int]:
        """Those from earlier phases, and those in the log. Only a question that follows everyone needs them."""
        if self.target is not None:
            return earlier
        return earlier.union([event.target for event in self.ctx.log if isinstance(event, Injured)])

    def read_log(self, hits: Sequence[HitState], injured: frozenset[int] = frozenset()) -> None:
        """Call this when an action has ended. `injured` are those from any earlier phases, whose log is gone."""
        if self.target is not None:
            return
        self.via |= {event.target: event.path[-2] for event in self.ctx.log if isinstance(event, Conducted)}
        injured = self.injured(injured) - self.plainly_wounded
        if injured and not any(hit.critical for first in hits for hit in first.chain()):
            self.plainly_wounded.update(filter(self.ctx.hit_points, injured))

    def state_of(self, victim: int, hits: Sequence[HitState] = ()) -> State:
        """A victim's shape and hit points as the sandbox now stands. `hits` are those that have just been resolved."""
        ctx = self.ctx
        # A hit keeps an up-to-date view of its target, unless it was refused or another hit came after it.
        if hits and hits[-1].target == victim and not hits[-1].reason and not hits[-1].passed:
            act: ActState = hits[-1]
        else:
            look(act := ActState(ctx, victim, self.source))
        return shape(act), self.hit_points_of(victim)

    def hit_points_of(self, victim: int) -> Amount | None:
        return self.ctx.hit_points(victim) if self.ctx.exists(victim) else None


def _is_small(totals: int, is_one_action: bool) -> bool:
    """Cutting a hit into phases does not pay if it has no damage dice, or has few totals and is the only action."""
    return totals <= (_FEW_TOTALS if is_one_action else 1)


def _is_new(hit: HitState) -> bool:
    return hit.stage == ATTACK_STAGE and not hit.over


def _damage_totals(hit: HitState) -> int:
    """How many combinations of totals its damage dice have. Each is at least one path."""
    pools = [pool for part in hit.plan.parts if not part.lingers for pool in part.roll.pools]
    return prod((abs(pool.keep) or pool.count) * (pool.sides - 1) * (pool.chains + 1) + 1 for pool in pools)
