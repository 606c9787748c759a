"""What a question plays in its sandbox. The explorer and the sampler both play it, each with its own dice."""

from collections.abc import Callable, Sequence
from functools import partial

from scathe.components.decimals import Amount
from scathe.systems.core.act_state import ActState, look
from scathe.systems.core.hit_state import HitState
from scathe.systems.log.events import Conducted, Injured
from scathe.systems.odds.budget import UNITS_A_HIT, effort
from scathe.systems.odds.later import Later
from scathe.systems.odds.outcomes import Harms, Shape, harm_to, harms_in, harms_of, shape
from scathe.systems.odds.requests import Resolve
from scathe.systems.odds.sandbox import Sandbox

# The hits that were resolved, the harm to each victim who is followed, and the units of work that it took.
Played = tuple[Sequence[HitState], Harms, int]
# Plays one action, or one turn of time, in the sandbox as it now stands.
Play = Callable[[], Played]


class Script:
    """A round of actions that is played `rounds` times, and then `turns` turns of time.

    It follows the `target`, or with None everyone who is hit.
    """

    def __init__(self, ctx: Sandbox, actions: Sequence[Resolve], rounds: int, turns: int, target: int | None) -> None:
        self.ctx, self.rounds, self.target = ctx, rounds, target
        # One round on random dice raises any error in the request, and shows who acts and how many dice are rolled.
        self.trial = [hit for action in actions for hit in action(ctx)]
        ctx.undo(0)
        self.source = self.trial[0].source if self.trial else None
        self.round: list[Play] = [partial(self._act, action) for action in actions]
        self.afterwards: list[Play] = []
        if turns:
            aimed_at = {hit.target for hit in self.trial} if target is None else {target}
            self.afterwards = [partial(self._pass_turn, Later(ctx), aimed_at)] * turns
        # For each victim that damage was conducted to, whom it came from.
        self.via: dict[int, int] = {}
        # The victims who survived with an injury from an action that had no critical hit.
        self.plainly_wounded: set[int] = set()

    def _act(self, action: Resolve) -> Played:
        start = len(self.ctx.log)
        hits = action(self.ctx)
        if self.target is not None:
            return hits, harm_to(self.target, hits), sum(map(effort, hits))
        self._read_log(hits, start)
        return hits, harms_of(hits), sum(map(effort, hits))

    def _pass_turn(self, later: Later, aimed_at: set[int]) -> Played:
        events = later.pass_turn(sorted(aimed_at if self.source is None else {*aimed_at, self.source}))
        return (), harms_in(events, aimed_at), UNITS_A_HIT * (3 + 2 * len(events))

    def _read_log(self, hits: Sequence[HitState], start: int) -> None:
        for event in self.ctx.log[start:]:
            if isinstance(event, Conducted):
                self.via[event.target] = event.path[-2]
            elif isinstance(event, Injured):
                critical = any(hit.critical for first in hits for hit in first.chain())
                if not critical and self.ctx.hit_points(event.target):
                    self.plainly_wounded.add(event.target)

    def state_of(self, victim: int, hits: Sequence[HitState] = ()) -> tuple[Shape, Amount | None]:
        """A victim's shape and hit points as the sandbox now stands. `hits` are those that have just been resolved."""
        ctx = self.ctx
        # A hit keeps an up-to-date view of its target, unless it was refused or another hit came after it.
        if hits and hits[-1].target == victim and not hits[-1].reason and not hits[-1].passed:
            act: ActState = hits[-1]
        else:
            look(act := ActState(ctx, victim, self.source))
        return shape(act), ctx.hit_points(victim) if ctx.exists(victim) else None
