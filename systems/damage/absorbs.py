"""Temporary hit points, which are lost before real ones."""

from scathe.components import Modifiers
from scathe.components.decimals import exact, plain
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import HOLDERS, Holding
from scathe.systems.core.holdings import holdings
from scathe.systems.core.plan import Share
from scathe.systems.core.shields import raise_shields
from scathe.systems.core.statuses import end_held, stop_timers
from scathe.systems.log.events import ModifierExpired


def absorbs(hit: HitState) -> None:
    for one in hit.held:
        if one.numbers.absorbs:
            break
    else:
        return
    ctx, target = hit.ctx, hit.target
    raise_shields(hit)  # the game may have added an ability by hand
    for kind in {one.component for one in hit.held if one.numbers.absorbs}:
        ctx.own(target, kind)
    shields = [one for one in holdings(ctx, target, act=hit) if one.left_to_absorb]
    # A shield for some types only is used before a general one.
    for shield in sorted(shields, key=lambda one: not one.numbers.absorbs_types):
        name, left = shield.numbers.name, ctx.rules.fit(shield.left_to_absorb)
        taken = hit.take_off(_stopped_by(hit, shield), left, "absorbs", name, left)
        hit.shielded += taken
        if taken:
            ctx.set(shield.timer, "absorbed", plain(exact(shield.timer.absorbed + taken)))
        if taken == left:
            _use_up(hit, shield)


def _stopped_by(hit: HitState, shield: Holding) -> list[Share]:
    """A type that covers others, as physical does, stands for those too."""
    types = [hit.ctx.rules.damage_type(name) for name in shield.numbers.absorbs_types]
    names = {name for kind in types for name in (kind.name, *kind.entry.covers)}
    return [share for share in hit.plan.shares if not names or share.name in names]


def _use_up(hit: HitState, shield: Holding) -> None:
    ctx = hit.ctx
    if shield.component is Modifiers:
        stop_timers(ctx, hit.target, Modifiers, [shield.timer])
        ctx.log.append(ModifierExpired(hit.target, None, shield.numbers.name))
    elif shield.status and not HOLDERS[shield.component].permanent:
        end_held(ctx, hit.target, shield)
    hit.resize()
