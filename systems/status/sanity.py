"""The psionic rule: a face of 1 on the save for half costs sanity, and with none left a status never ends."""

from scathe.components import Effect, Sanity
from scathe.components.base import recheck
from scathe.components.formula import formula
from scathe.systems.core.act_state import ActState
from scathe.systems.core.dice import prepare
from scathe.systems.core.hit_state import HitState
from scathe.systems.data.definitions import Status
from scathe.systems.log.events import Shaken
from scathe.systems.status.afflict import afflict
from scathe.systems.status.rule import FOREVER, Dose


def psionic(hit: HitState) -> None:
    shares = hit.plan.by_rule["psionic"]
    if not any(share.part.check for share in shares):
        hit.note("psionic.no_check")
    elif any(face == 1 and share in shares for share, _, face in hit.checks):
        hit.later += (("psionic", Effect(sanity=True)),)


def shake(hit: HitState) -> None:
    if hit.shaken:
        return
    hit.shaken = True
    ctx, rule = hit.ctx, hit.ctx.settings.psionic
    if (sanity := ctx.own(hit.target, Sanity)) is None:
        ctx.add(hit.target, sanity := Sanity(rule.sanity))
    recheck(sanity)
    loss, faces = prepare(ctx.rules, formula(rule.loss), always=False).throw(ctx.dice, "sanity")
    before = sanity.points
    ctx.set(sanity, "points", max(0, before - max(0, int(loss))))
    hit.note("psionic.sanity", rule.loss, faces, before, sanity.points)
    ctx.log.append(Shaken(hit.target, hit.source, before - sanity.points))
    derange(hit)


def madness(act: ActState) -> Status | None:
    """The status that the target has for good, if it has no sanity left."""
    sanity = act.ctx.get(act.target, Sanity)
    mad = act.ctx.on.psionic and sanity is not None and not sanity.points
    return act.ctx.rules.status(act.ctx.settings.psionic.status) if mad else None


def incurable(act: ActState, status: Status) -> str:
    """The key of the reason why this status cannot be cured, if there is one."""
    if status.entry.sleep and act.ctx.on.sleep:
        return "sleep.sound"
    return "psionic.no_sanity" if status is madness(act) else ""


def derange(act: ActState) -> None:
    """Give the madness status to a target with no sanity. Also called on revival, since falling ended it."""
    if status := madness(act):
        afflict(act, "psionic", status, Dose(FOREVER))
