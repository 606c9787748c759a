"""The triggers that a hit sets off. Those of a turn are in `ticks.py`."""

from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.numbers import Held, modifiers
from scathe.systems.core.plan import ATTACK
from scathe.systems.core.statuses import standing
from scathe.systems.status.effects import carry_out, conditions_met, recipient


def triggers(hit: HitState) -> None:
    """Fire the source's triggers and then the target's, out of those that they held when the hit began."""
    for numbers in hit.source_held + (hit.target_held or ()):
        if numbers.triggers:
            break
    else:
        if not hit.felled:
            return
    attack, source = hit.plan.flags & ATTACK, hit.source
    if source is not None:
        killed = hit.felled and hit.body == CREATURE
        # A tick, a fall or a hit that was passed on has not looked at its source before now.
        held = hit.source_held or (modifiers(hit.ctx, source) if killed else ())
        _fire(hit, held, source, hit.target, {"hits": attack, "kills": killed})
    hurt = hit.hp_lost or (hit.body != CREATURE and hit.dealt)
    _fire(hit, hit.target_held or (), hit.target, source, {"struck": attack, "hurt": hurt, "falls": hit.felled})


def _fire(hit: HitState, held: Held, holder: int, other: int | None, happened: dict[str, object]) -> None:
    ctx, seen = hit.ctx, dict[int | None, HitState | None]()
    for name, trigger in [pair for numbers in held for pair in numbers.triggers if happened.get(pair[1].when)]:
        if (to := other if trigger.to == "other" else holder) not in seen:
            seen[to] = recipient(hit, ctx.holds(holder), to)
        if (on := seen[to]) is None or not conditions_met(hit, on, trigger):
            continue
        # A holder at 0 hit points fires only `falls`. A trigger fires once for each holder, so every chain ends.
        able = trigger.when == "falls" or (ctx.exists(holder) and standing(ctx, holder))
        if able and hit.first_time(holder, name, id(trigger)):
            carry_out(hit, on, trigger, name, name)
            seen.clear()
