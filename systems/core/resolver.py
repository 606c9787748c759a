"""The one resolver. Immediate calls, ticks and odds all take a hit through its steps here."""

from collections.abc import Sequence

from scathe.components import Defence, Dying, Modifiers, Skills, Weapon
from scathe.components.base import recheck
from scathe.systems.core.act_state import CREATURE, look, why_missing
from scathe.systems.core.hit_state import HitState, only_heals
from scathe.systems.core.plan import ATTACK_STAGE, DAMAGE_STAGE, STAGES, Run
from scathe.systems.log.events import Fizzled

_DONE = len(STAGES)


def resolve(hit: HitState, steps: Sequence[Run]) -> HitState:
    if not hit.over:
        hit.mark = len(hit.ctx.log)
        try:
            for step in steps:
                if step(hit):
                    break
        except TypeError:
            recheck_fighters(hit)  # it names the field, if one that the game assigned is the cause
            raise
    return hit


def resolve_all(hit: HitState) -> HitState:
    """Run all four stages on a hit whose target has been found."""
    hit.stage = _DONE
    if hit.asked_critical:  # a critical may change its damage, and so the steps that follow the roll
        resolve(hit, hit.plan.stages[ATTACK_STAGE])
        resolve(hit, hit.plan.steps[len(hit.plan.stages[ATTACK_STAGE]) :])
    else:
        resolve(hit, hit.plan.steps)
    if hit.missed:
        after_miss(hit)
    return hit


def after_miss(hit: HitState) -> None:
    for step in hit.plan.after_miss:
        step(hit)


def finish_miss(hit: HitState) -> None:
    """In a tick, run the steps that follow a miss. Either fighter may have changed or gone since the roll."""
    hit.source = hit.ctx.holds(hit.source)
    if not look(hit):
        hit.hp = 0
    after_miss(hit)


def resolve_stage(hit: HitState, stage: int) -> HitState:
    """Run one stage of a hit whose target may have changed since the last."""
    hit.stage = stage + 1
    if hit.source is not None and not hit.ctx.exists(hit.source):
        hit.source = None
    if not (_look_again(hit) if stage > DAMAGE_STAGE else find_target(hit, must=False)):
        hit.over = True
    return resolve(hit, hit.plan.stages[stage])


def follow(stage: int, hit: HitState) -> None:
    """Bring the hits that this one passed on up to the end of this stage."""
    for passed in hit.passed or ():
        while passed.stage <= stage and not passed.over:
            resolve_stage(passed, passed.stage)


def find_target(hit: HitState, *, must: bool = True) -> bool:
    """Look at the target, and end the hit if it is gone or can take no more harm."""
    ctx = hit.ctx
    if not look(hit):
        missing = "target.no_hit_points" if ctx.exists(hit.target) else "target.gone"
        fizzle(hit, why_missing(ctx, hit.target) if must else missing)
    elif not hit.hp and not (ctx.get(hit.target, Dying) is not None and only_heals(hit)):
        hit.take_off(hit.plan.shares, sum(hit.amounts), "hit_points.down")
        hit.refuse("hit_points.destroyed" if hit.body else "hit_points.none_left").stop()
    if hit.target_held is None:
        hit.target_held = hit.held
    return not hit.over


def fizzle(hit: HitState, key: str, *words: object) -> HitState:
    """Refuse a hit that never began."""
    hit.refuse(key, *words).end()
    hit.ctx.log.append(Fizzled(hit.target, hit.source, hit.reason))
    return hit


def recheck_fighters(hit: HitState) -> None:
    """Raise for a field that the game set to something that a new component would refuse, and tidy the rest."""
    recheck(hit.weapon, *(hit.armour.pieces if hit.armour else ()))
    for entity in filter(None, map(hit.ctx.holds, (hit.source, hit.target))):
        recheck(*(hit.ctx.get(entity, kind) for kind in (Defence, Skills, Weapon)))
        recheck(*(hit.ctx.get(entity, Modifiers) or Modifiers()).active)


def _look_again(hit: HitState) -> bool:
    """Once the damage has landed on a creature, all that matters is whether it is still there, and standing."""
    if hit.body == CREATURE and not hit.may_wear_armour and hit.ctx.exists(hit.target):
        hp = hit.ctx.hit_points(hit.target)
        if hp is not None and (hit.hp or not hp):
            hit.hp = hp
            return True
    held, noted = hit.held, len(hit.notes)
    found = look(hit)
    if len(hit.notes) > noted:  # its formulas keep the values that they had before the damage, as in an immediate call
        before = {(id(one.timer), one.numbers.name): one for one in held}
        hit.held = [before.get((id(one.timer), one.numbers.name), one) for one in hit.held]
        hit.notes[noted:] = [note for note in hit.notes[noted:] if not note[0].startswith("formula")]
    return found
