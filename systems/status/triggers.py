"""The moments of a hit that a trigger can wait for.

The others have no hit: the clock has `turn`, a status has `starts` and `ends`, and an action has `uses`.
"""

from collections.abc import Callable, Mapping, Sequence

from scathe.components import Effect
from scathe.components.effect import When
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import NO_NUMBERS, Holding, listed
from scathe.systems.core.plan import ATTACK, FALL, PASSED, TICK
from scathe.systems.damage.death import die_outright
from scathe.systems.status.effects import Cause
from scathe.systems.status.firing import fire, fire_moments

# For each moment, whether it has come in this hit.
Moments = Mapping[When, Callable[[HitState], object]]

SOURCE_MOMENTS: Moments = {
    "hits": lambda hit: hit.landed and hit.plan.flags & ATTACK,
    "misses": lambda hit: hit.missed,
    "damages": lambda hit: hit.hurt and hit.body == CREATURE and hit.source != hit.target,
    "kills": lambda hit: hit.felled and hit.body == CREATURE,
}
TARGET_MOMENTS: Moments = {
    "struck": lambda hit: hit.landed and hit.plan.flags & ATTACK,
    "dodges": lambda hit: hit.missed,
    "hurt": lambda hit: hit.hurt or (hit.body != CREATURE and hit.got_through),
    "falls": lambda hit: hit.felled,
}
_WOULD_FALL: Moments = {"would_fall": lambda hit: True}
_USES: Moments = {"uses": lambda hit: True}


def triggers(hit: HitState) -> None:
    """Fire the source's triggers and then the target's, out of those that they held when the hit began."""
    ctx, source = hit.ctx, hit.source
    if ctx.moments:
        fire_moments(ctx, hit)
    # A tick, a fall or a hit that was passed on has not read its source yet.
    if source is not None and hit.plan.flags & (TICK | FALL | PASSED) and (hit.hp_lost or hit.felled):
        hit.source_held = [one for one in listed(ctx, source, _waits_for_harm) if _waits_for_harm(one)]
    if hit.may_trigger():
        if source is not None and (due := _due(hit, hit.source_held, SOURCE_MOMENTS)):
            fire(hit, due, source, hit.target)
        if hit.target_held and (due := _due(hit, hit.target_held, TARGET_MOMENTS)):
            fire(hit, due, hit.target, source)


def may_read_hit_points(hit: HitState) -> bool:
    """Whether any trigger that is due does more than give a status. Odds run those apart from the steps before."""
    due = _due(hit, hit.source_held, SOURCE_MOMENTS) + _due(hit, hit.target_held or (), TARGET_MOMENTS)
    return any(one.condition or one.only_if or one.damage or one.heal or not one.status for _, one in due)


def would_fall(hit: HitState) -> None:
    """A creature at 0 has not fallen yet. What it holds has its say, one thing at a time, until one heals it."""
    if (hit.hp and not hit.doomed) or hit.body != CREATURE or not (hit.hp_lost or hit.doomed):
        return
    for one in hit.target_held or ():
        if due := _due(hit, [one], _WOULD_FALL):
            die_outright(hit)
            fire(hit, due, hit.target, hit.source)
            if hit.hp or hit.felled:  # it may have stood up, and been felled by what that set off
                hit.doomed = False
                return


def uses(hit: HitState) -> None:
    """The hit's source has paid for an action, and this is its first hit, which is not yet resolved."""
    if due := _due(hit, hit.source_held, _USES):
        fire(hit, due, hit.source, hit.target)


def waits_for_use(held: Holding) -> object:
    return held.status and "uses" in held.status.moments


def _waits_for_harm(held: Holding) -> object:
    return held.status and not held.status.moments.isdisjoint(("damages", "kills"))


def _due(hit: HitState, held: Sequence[Holding], moments: Moments) -> list[tuple[Cause, Effect]]:
    """The triggers of these holdings whose moment has come."""
    found: list[tuple[Cause, Effect]] = []
    for one in held:
        if one.status is not None and not one.status.moments.isdisjoint(moments) and one.numbers is not NO_NUMBERS:
            for trigger in one.status.entry.triggers:
                if trigger.when in moments and moments[trigger.when](hit):
                    found.append((Cause(one.status.name, one.status.name, "trigger", one, when=trigger.when), trigger))
    return found
