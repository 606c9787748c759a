"""The actions and turns that a question of odds is about. Exact odds and samples both play them."""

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
from scathe.systems.odds.endings import Aftermath, Harms, harms_in, harms_of, shape
from scathe.systems.odds.later import Later
from scathe.systems.odds.requests import Resolve
from scathe.systems.odds.sandbox import Sandbox

# The hits that were resolved, the harm to each victim who is followed, and the units of work that it took.
Played = tuple[Sequence[HitState], Harms, int]
# Plays one action, or one turn of time, in the sandbox as it now stands. An action that comes down to one hit only
# starts it, and returns it for the caller to `finish`.
Play = Callable[[], Played | HitState]
# Cutting a hit into phases pays only if its damage dice have more totals than this, or each leads on to many paths.
_FEW_TOTALS, _PATHS_A_TOTAL = 16, 3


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
        has_few_totals, is_one_action = self.most_totals <= _FEW_TOTALS, len(actions) == rounds == 1 and not turns
        # Whether the target can be read off at the end of each path, with no need to keep the path's world.
        self.is_brief = is_one_action and target is not None and (has_few_totals or len(trial) > 1)
        # With stand-ins, a game's step is to see hit points change only between actions.
        self.can_cut = not self.is_brief and not ctx.has_stand_ins
        self._cutting_pays = not has_few_totals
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
        return self.can_cut and self._cutting_pays and not hit.asked_critical  # a critical may change its plan

    def starts_cutting(self, paths: int) -> bool:
        """An action has proved to have this many paths so far. True if that has just made it worth cutting hits."""
        if self._cutting_pays or not self.can_cut or paths <= _PATHS_A_TOTAL * (self.most_totals + 2):
            return False
        self._cutting_pays = True
        return True

    def finish(self, hit: HitState) -> Played:
        self.read_log([resolve_all(hit)])
        return self.played([hit])

    def played(self, hits: Sequence[HitState]) -> Played:
        return hits, harms_of(hits, self.target), sum(map(effort, hits))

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
            self.plainly_wounded.update(filter(self.ctx.has_hit_points, injured))

    def aftermath(self, victim: int, hits: Sequence[HitState] = ()) -> Aftermath:
        """A victim's shape and hit points as the sandbox now stands. `hits` are those that have just been resolved."""
        ctx = self.ctx
        # A hit keeps an up-to-date view of its target, unless it was refused or another hit came after it.
        if hits and hits[-1].target == victim and not hits[-1].reason and not hits[-1].passed:
            act: ActState = hits[-1]
        else:
            look(act := ActState(ctx, victim, self.source))
        return shape(act), self.hit_points_of(victim)

    def hit_points_of(self, entity: int | None) -> Amount | None:
        return None if entity is None or not self.ctx.exists(entity) else self.ctx.hit_points(entity)


def _is_new(hit: HitState) -> bool:
    return hit.stage == ATTACK_STAGE and not hit.over


def _damage_totals(hit: HitState) -> int:
    """How many combinations of totals its damage dice have. Each is at least one path."""
    pools = [pool for part in hit.plan.parts if not part.lingers for pool in part.roll.pools]
    return prod((abs(pool.keep) or pool.count) * (pool.sides - 1) * (pool.chains + 1) + 1 for pool in pools)
