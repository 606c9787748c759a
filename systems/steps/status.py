"""The status stage: what a hit starts on a survivor."""

from msgspec.structs import replace

from scathe.components import Damage, Defence, Effect
from scathe.systems.act import CREATURE
from scathe.systems.data.rulebook import BURNING, CHILLED
from scathe.systems.effects import riders
from scathe.systems.effects.statuses import afflict, proof_against
from scathe.systems.hit import Hit
from scathe.systems.stats import NO_DEFENCE, flammability
from scathe.systems.steps.nature import spared
from scathe.systems.steps.resistance import immune

_BLEED = Effect(injury="bleeding")
# Fair dice have caught long before this; loaded ones might never.
_MOST_IGNITE_ROLLS = 1_000


def inflicts(hit: Hit) -> None:
    """What the source and its types bring on every hit, and what earlier steps left for now."""
    for roll in hit.plan.rolls:
        part = roll.shares[0].part
        if part.inflicts:
            riders.apply(hit, "inflicts", [Effect(status=part.inflicts, turns=part.turns or None)])
    dealing = (share for share in hit.plan.shares if hit.amounts[share.index])
    riders.apply(hit, "inflicts", [effect for share in dealing for effect in share.type.entry.effects])
    start_waiting(hit)


def start_waiting(hit: Hit) -> None:
    waiting, hit.later = hit.later, ()
    for rule, effect in waiting:
        riders.apply(hit, rule, [effect])


def ignite(hit: Hit) -> None:
    if not hit.hp:
        return
    table, rule, shares = hit.table, hit.table.settings.ignite, hit.plan.by_rule["ignite"]
    fire = 0
    for share in shares:
        fire += hit.amounts[share.index]
    if fire < rule.per:
        hit.notes.append(("ignite.below", "", None, None, fire, shares[0].name, rule.per))
        return
    burning, rating = table.rules.statuses[BURNING], flammability(hit)
    if hit.body == CREATURE and not rule.creatures:
        hit.remark("ignite.objects_only")
    elif why := proof_against(hit, burning) if rating else "it is not flammable":
        hit.remark("ignite.proof", BURNING, why)
    else:
        if (rolls := min(fire // rule.per, _MOST_IGNITE_ROLLS)) > 1:
            hit.remark("ignite.rolls", fire, shares[0].name, rolls, rule.per)
        for face in table.dice.tries("ignite", rule.die, rolls, rating):
            hit.remark("ignite.caught" if face <= rating else "ignite.failed", rule.die, face, rating)
            if face <= rating:
                afflict(hit, "ignite", burning)


def chill(hit: Hit) -> None:
    if not hit.hp:
        return
    per, shares = hit.table.settings.chill.per, hit.plan.by_rule["chill"]
    cold = 0
    for share in shares:
        cold += hit.amounts[share.index]
    if cold < per:
        hit.notes.append(("chill.below", "", None, None, cold, shares[0].name, per))
    else:
        afflict(hit, "chill", hit.table.rules.statuses[CHILLED], levels=cold // per)


def poison(hit: Hit) -> None:
    table = hit.table
    for roll in hit.plan.rolls:
        share = roll.shares[0]
        if not roll.lingers or spared(hit, share):
            continue
        if all(immune(hit, share) for share in roll.shares):
            hit.remark("poison.immune")
        else:
            damage = Damage.of([replace(share.part, turns=0)])
            status = table.rules.status(table.settings.poison.status)
            afflict(hit, "poison", status, share.part.turns * table.turn, damage=damage)


def bleeding(hit: Hit) -> None:
    if any(hit.amounts[share.index] for share in hit.plan.by_rule["bleeding"]):
        riders.apply(hit, "bleeding", [_BLEED])


def called_shot(hit: Hit) -> None:
    dealing = (share.type.entry.aimed for share in hit.plan.shares if hit.amounts[share.index])
    _bring(hit, "called_shot", [effect for effect in dealing if effect is not None])


def knockdown(hit: Hit) -> None:
    table, weapon, rule = hit.table, hit.weapon, hit.table.settings.knockdown
    if weapon is None or not weapon.knockdown or not hit.hp or hit.body != CREATURE:
        return
    own = (table.get(hit.target, Defence) or NO_DEFENCE).stability
    stability = rule.stability if own is None else own
    face = table.dice.die("knockdown", weapon.knockdown, (stability,))
    hit.remark("knockdown.fell" if face >= stability else "knockdown.stood", weapon.knockdown, face, stability)
    if face >= stability:
        afflict(hit, "knockdown", table.rules.status(rule.status))


def critical(hit: Hit) -> None:
    """The effects of each type that dealt damage, and the weapon's own."""
    if hit.critical:
        effects = [one for share in hit.plan.shares if hit.amounts[share.index] for one in share.type.entry.critical]
        if hit.weapon is not None and hit.dealt:
            effects += hit.weapon.criticals
        _bring(hit, "critical", effects)


def _bring(hit: Hit, rule: str, effects: list[Effect]) -> None:
    if effects:
        riders.apply(hit, rule, effects)
    else:
        hit.remark(f"{rule}.no_effect" if hit.dealt else f"{rule}.no_damage")
