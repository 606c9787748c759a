"""Reaching 0 hit points: dying, dead or destroyed."""

from scathe.components import Dead, Dying
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.defence import roll_save
from scathe.systems.core.givers import credit
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.statuses import end_all
from scathe.systems.core.step import guarded_by
from scathe.systems.log.events import Destroyed, Died, Felled
from scathe.systems.log.explanation import HP
from scathe.systems.log.wording import Reason


def _is_overkill(hit: HitState) -> bool:
    if not hit.brought_down or hit.body != CREATURE:
        return False
    rule, most = hit.ctx.settings.destruction, hit.max_hp
    threshold = max(rule.floor, hit.ctx.rules.portion(hit.hp_lost if most is None else most, rule.percent))
    hit.note("destruction.above" if hit.dealt > threshold else "destruction.below", hit.dealt, threshold)
    return hit.dealt > threshold


@guarded_by(_is_overkill)
def destruction(hit: HitState) -> None:
    hit.destroyed = not roll_save(hit, "destruction", Reason("against.destruction"))[0]


def death(hit: HitState) -> None:
    if hit.doomed:
        die_outright(hit)
    if hit.brought_down and not hit.felled:
        fell(hit)


def die_outright(hit: HitState) -> None:
    """Take whatever hit points it has left."""
    if hit.hp:
        hit.notes.append(("death.outright", HP, hit.hp, 0))
        hit.lose_more(hit.hp)
        hit.set_hp(0)


def fell(hit: HitState) -> None:
    """The target has just reached 0."""
    ctx, target, dying = hit.ctx, hit.target, hit.ctx.settings.dying
    hit.felled = True
    if hit.body != CREATURE:
        hit.destroyed = True
        ctx.add(target, Dead(destroyed=True))
        hit.note("death.object")
        ctx.log.append(Destroyed(target, hit.source))
    elif ctx.on.dying and (not dying.trait or dying.trait in hit.traits) and not hit.destroyed and not hit.doomed:
        ctx.add(target, timer := Dying(left=dying.seconds * MICROS))
        credit(ctx, timer, hit.source)
        hit.note("dying", dying.seconds)
        ctx.log.append(Felled(target, hit.source))
    else:
        hit.killed = True
        ctx.add(target, Dead(destroyed=hit.destroyed))
        hit.note("death.destroyed" if hit.destroyed else "death")
        ctx.log.append(Died(target, hit.source, hit.cause, hit.destroyed))
    end_all(ctx, target)
