"""What a type means to this kind of target: nothing, healing, or double."""

from scathe.components import Effect
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.formulas import Scope
from scathe.systems.core.hit_state import HitState, healed_by, spared_by
from scathe.systems.core.plan import SPECIAL, Plan, Share
from scathe.systems.log.wording import Reason


def may_heal(plan: Plan) -> bool:
    return any(rule.heals for rule in plan.type_rules)


def may_differ(plan: Plan) -> bool:
    """Whether any of its types treats some targets differently."""
    harms_all = all(share.type.entry.physical or share.type.entry.harms_objects for share in plan.shares)
    return not harms_all or any(rule.spares or rule.heals for rule in plan.type_rules)


def may_double(plan: Plan) -> bool:
    critical = any(effect.doubles for share in plan.shares for effect in share.type.entry.critical)
    return critical or bool(plan.flags & SPECIAL) or any(rule.doubles for rule in plan.type_rules)


def nature(hit: HitState) -> None:
    for share in hit.plan.shares:
        if spared := spared_by(hit, share):
            hit.change(share, 0, f"{spared[0]}.spared", Reason(spared[1]))
        elif rule := healed_by(hit, share):
            hit.healing += hit.amounts[share.index]
            hit.divert(share, 0, f"{rule}.heals")


def doubling(hit: HitState) -> None:
    for share in hit.plan.shares:
        if not hit.amounts[share.index] and not (hit.exact and hit.exact.get(share.index)):
            continue
        for rule in share.rules.values():
            if rule.doubles:
                rule.doubles(hit, share)
        if any(
            effect.doubles and applies(hit, effect) and is_allowed(hit, effect)
            for effect in critical_effects(hit, share)
        ):
            hit.multiply(share, hit.ctx.settings.critical.times, "critical.times")


def critical_effects(hit: HitState, share: Share) -> tuple[Effect, ...]:
    """Those of the share's type and of the weapon, if the hit is critical."""
    return share.type.entry.critical + (hit.weapon.criticals if hit.weapon else ()) if hit.critical else ()


def is_allowed(hit: HitState, effect: Effect) -> bool:
    """Whether the conditions of one of the hit's own effects hold."""
    return Scope(hit.ctx, hit.source, hit.target, hit, name="critical").allows(effect)


def applies(hit: HitState, effect: Effect) -> bool:
    return effect.on == "any" or (effect.on == "creature") == (hit.body == CREATURE)
