"""The moments of a hit that a trigger can wait for. The clock has the only other one, `turn`."""

from collections.abc import Callable, Mapping, Sequence

from scathe.components import Effect
from scathe.components.effect import When
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import NO_NUMBERS, Holding
from scathe.systems.core.holdings import holdings
from scathe.systems.core.plan import ATTACK
from scathe.systems.status.effects import Cause, fire

# For each moment, whether it has come in this hit.
Moments = Mapping[When, Callable[[HitState], object]]

SOURCE_MOMENTS: Moments = {
    "hits": lambda hit: hit.landed and hit.plan.flags & ATTACK,
    "kills": lambda hit: hit.felled and hit.body == CREATURE,
}
TARGET_MOMENTS: Moments = {
    "struck": lambda hit: hit.landed and hit.plan.flags & ATTACK,
    "hurt": lambda hit: hit.hp_lost or (hit.body != CREATURE and hit.dealt),
    "falls": lambda hit: hit.felled,
}


def triggers(hit: HitState) -> None:
    """Fire the source's triggers and then the target's, out of those that they held when the hit began."""
    if not hit.felled and not hit.may_trigger():
        return
    if hit.source is not None:
        # A tick, a fall or a hit that was passed on has not read its source, which matters only if it kills.
        held = hit.source_held or (holdings(hit.ctx, hit.source, act=hit) if hit.felled else ())
        fire(hit, _due(hit, held, SOURCE_MOMENTS), hit.source, hit.target)
    fire(hit, _due(hit, hit.target_held or (), TARGET_MOMENTS), hit.target, hit.source)


def _due(hit: HitState, held: Sequence[Holding], moments: Moments) -> list[tuple[Cause, Effect]]:
    """The triggers of these holdings whose moment has come."""
    found: list[tuple[Cause, Effect]] = []
    for one in held:
        if one.status is not None and one.numbers is not NO_NUMBERS:
            for trigger in one.status.entry.triggers:
                if trigger.when in moments and moments[trigger.when](hit):
                    found.append((Cause(one.status.name, one.status.name, "trigger", one.timer), trigger))
    return found
