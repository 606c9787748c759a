"""Effects that ride on a hit: those of a critical, a called shot or a type."""

from collections.abc import Iterable

from scathe.components import Effect, Sanity
from scathe.components.formula import formula
from scathe.components.statuses import MICROS
from scathe.systems.act import CREATURE
from scathe.systems.core.events import KnockedBack, Shaken
from scathe.systems.effects.injuries import injure, part_struck
from scathe.systems.effects.life import derange
from scathe.systems.effects.statuses import afflict
from scathe.systems.hit import Hit
from scathe.systems.plan import throw
from scathe.systems.stats import roll_save

LOSE_SANITY = Effect(sanity=True)


def applies(hit: Hit, effect: Effect) -> bool:
    return effect.on == "any" or (effect.on == "creature") == (hit.body == CREATURE)


def apply(hit: Hit, rule: str, effects: Iterable[Effect]) -> None:
    """Each distinct effect once. Doubling and wear belong to other stages."""
    table = hit.table
    for effect in dict.fromkeys(effects):
        injures = effect.injury and hit.body == CREATURE
        if not hit.hp or not applies(hit, effect):
            continue
        if effect.save and (injures or effect.status or effect.knockback or effect.sanity):
            against = effect.status or ("a broken bone" if effect.injury == "broken" else "the effect")
            if roll_save(hit, rule, against)[0]:
                continue
        if effect.status:
            time = effect.seconds * MICROS if effect.seconds else effect.turns and effect.turns * table.turn
            afflict(hit, rule, table.rules.status(effect.status), time)
        if effect.injury and injures:
            mark = "plain" if effect.injury == "bleeding" and not table.on.bleeding else effect.injury
            injure(hit, rule, _part(hit, chosen=effect.injury == "plain"), mark)
        if effect.knockback:
            hit.remark(f"{rule}.knockback", effect.knockback)
            table.log.append(KnockedBack(hit.target, hit.source, effect.knockback))
        if effect.sanity and hit.body == CREATURE and table.on.psionic:
            _shake(hit)


def _part(hit: Hit, *, chosen: bool) -> str:
    """The part struck, or a connected one that the attacker prefers."""
    struck = hit.aim = hit.aim or part_struck(hit)
    return hit.prefer if chosen and hit.prefer in hit.table.rules.parts[struck].entry.connected else struck


def _shake(hit: Hit) -> None:
    if hit.shaken:
        return
    hit.shaken = True
    table, psionic = hit.table, hit.table.settings.psionic
    if (sanity := table.get(hit.target, Sanity)) is None:
        table.add(hit.target, sanity := Sanity(psionic.sanity))
    loss, faces = hit.throw("sanity", throw(table.rules, formula(psionic.loss), always=False))
    before = sanity.points
    table.set(sanity, "points", max(0, before - max(0, loss)))
    hit.remark("psionic.sanity", psionic.loss, faces, before, sanity.points)
    table.log.append(Shaken(hit.target, hit.source, before - sanity.points))
    derange(hit)
