"""Effects: what a hit does besides damage."""

from collections.abc import Iterable

from scathe.components import Effect
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.defence import roll_save
from scathe.systems.core.events import KnockedBack
from scathe.systems.core.hit_state import HitState
from scathe.systems.damage.nature import applies
from scathe.systems.damage.wounds import injure, part_struck
from scathe.systems.data.wording import Reason
from scathe.systems.status.afflict import afflict
from scathe.systems.status.sanity import shake


def apply(hit: HitState, rule: str, effects: Iterable[Effect]) -> None:
    """Each distinct effect once. Doubling and wear belong to other stages."""
    ctx = hit.ctx
    for effect in dict.fromkeys(effects):
        injures = effect.injury and hit.body == CREATURE
        if not hit.hp or not applies(hit, effect):
            continue
        if effect.save and (injures or effect.status or effect.knockback or effect.sanity):
            against = effect.status or Reason("against.broken" if effect.injury == "broken" else "against.effect")
            if roll_save(hit, rule, against)[0]:
                continue
        if effect.status:
            time = effect.seconds * MICROS if effect.seconds else effect.turns and effect.turns * ctx.turn
            afflict(hit, rule, ctx.rules.status(effect.status), time)
        if effect.injury and injures:
            cannot_bleed = effect.injury == "bleeding" and not (ctx.on.bleeding and hit.living)
            injure(hit, rule, _part(hit, chosen=effect.injury == "plain"), "plain" if cannot_bleed else effect.injury)
        if effect.knockback:
            hit.note(f"{rule}.knockback", effect.knockback)
            ctx.log.append(KnockedBack(hit.target, hit.source, effect.knockback))
        if effect.sanity and hit.body == CREATURE and ctx.on.psionic:
            shake(hit)


def apply_waiting(hit: HitState) -> None:
    """The effects that earlier steps left for the status stage."""
    waiting, hit.later = hit.later, ()
    for rule, effect in waiting:
        apply(hit, rule, [effect])


def _part(hit: HitState, *, chosen: bool) -> str:
    """The part struck, or a connected one that the attacker prefers."""
    struck = hit.aim = hit.aim or part_struck(hit)
    return hit.prefer if chosen and hit.prefer in hit.ctx.rules.parts[struck].entry.connected else struck
