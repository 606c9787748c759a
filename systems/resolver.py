"""The one resolver. Immediate calls, ticks and odds all take a hit through its steps here."""

from scathe.components import Dying, ScatheError
from scathe.systems.act import CREATURE, look, why_missing
from scathe.systems.core.events import Fizzled
from scathe.systems.hit import Hit
from scathe.systems.plan import DAMAGE_STAGE, Run
from scathe.systems.steps.nature import only_heals


def resolve(hit: Hit, steps: tuple[Run, ...]) -> Hit:
    """A step that ends the hit sets `over` and returns true."""
    if not hit.over:
        hit.mark = len(hit.table.log)
        for step in steps:
            if step(hit):
                break
    return hit


def resolve_stage(hit: Hit, stage: int) -> Hit:
    """Run one stage of a hit whose target may have changed since the last."""
    table = hit.table
    hit.stage = stage + 1
    if hit.source is not None and not table.exists(hit.source):
        hit.source = None
    if not (_look_again(hit) if stage > DAMAGE_STAGE else find_target(hit, must=False)):
        hit.over = True
    return resolve(hit, hit.plan.stages[stage])


def _look_again(hit: Hit) -> bool:
    """Once the damage has landed on a creature, all that matters is whether it is still there, and standing."""
    if hit.body == CREATURE and not hit.at_armour and hit.table.exists(hit.target):
        hp = hit.table.hit_points(hit.target)
        if hp is not None and (hit.hp or not hp):
            hit.hp = hp
            return True
    return look(hit)


def find_target(hit: Hit, *, must: bool = True) -> bool:
    """Look at the target, and end the hit if it is gone or can take no more harm.

    A missing target is the caller's mistake, except in a tick or a callback, where it may have just vanished.
    """
    if not look(hit):
        if must and not hit.table.feed.held:
            raise ScatheError(why_missing(hit.table, hit.target))
        fizzle(hit, "the target is gone" if not hit.table.exists(hit.target) else "the target has no hit points")
    elif not hit.hp and not (hit.table.get(hit.target, Dying) is not None and only_heals(hit)):
        hit.take_off(hit.plan.shares, sum(hit.amounts), "hit_points.down")
        hit.stop("hit_points", "already destroyed" if hit.body else "already at 0 hit points")
    return not hit.over


def fizzle(hit: Hit, reason: str) -> Hit:
    hit.refuse("target", reason)
    hit.over, hit.landed = True, False
    hit.table.log.append(Fizzled(hit.target, hit.source, reason))
    return hit


def follow(hit: Hit, stage: int) -> None:
    """Bring the hits that this one passed on up to the end of this stage."""
    for passed in hit.passed:
        while passed.stage <= stage and not passed.over:
            resolve_stage(passed, passed.stage)


def followers(stage: int) -> Run:
    """The last step of a stage, in a plan that can pass hits on."""
    return lambda hit: follow(hit, stage)
