"""The steps of the status stage: what a hit starts on a survivor."""

from msgspec.structs import replace

from scathe.components import Burning, Chilled, Damage, Effect, Injury
from scathe.systems.core.act_state import CREATURE
from scathe.systems.core.defence import defence_of
from scathe.systems.core.hit_state import HitState, spared_by
from scathe.systems.core.plan import Plan
from scathe.systems.damage.nature import may_heal
from scathe.systems.damage.resistance import immune, immune_to_tick
from scathe.systems.log.wording import Reason
from scathe.systems.status.afflict import afflict, proof_against
from scathe.systems.status.burning import flammability, kindling
from scathe.systems.status.firing import apply, apply_waiting
from scathe.systems.status.rule import Dose
from scathe.systems.status.sanity import derange

# A cap for huge damage with a game's own dice, which might never roll low enough to ignite.
_MOST_IGNITE_ROLLS = 1_000


def may_inflict(plan: Plan) -> bool:
    listed = any(share.part.inflicts or share.type.entry.effects for share in plan.shares)
    return listed or "psionic" in plan.by_rule or may_heal(plan)


def inflicts(hit: HitState) -> None:
    """Apply the damage's `inflicts`, its types' `effects`, and the effects that earlier steps put off."""
    if hit.healed and not hit.hp_before:
        derange(hit)
    saved = [share.part for share, passed, _ in hit.checks if passed]
    for part in (one.shares[0].part for one in hit.plan.parts):
        if not part.inflicts or part in saved:
            continue
        status = hit.ctx.rules.status(part.inflicts)
        if status.entry.tick and not proof_against(hit, status) and immune_to_tick(hit, status.entry.tick):
            hit.note("inflicts.no_hold", status.name, Reason("is.immune_to", status.entry.tick.types[0]))
        else:
            apply(hit, "inflicts", [Effect(status=part.inflicts, turns=part.turns or None)])
    if of_types := [effect for share in hit.dealing() for effect in share.type.entry.effects]:
        _apply_once(hit, "inflicts", of_types)
    apply_waiting(hit)


def ignite(hit: HitState) -> None:
    ctx, rule, shares = hit.ctx, hit.ctx.settings.ignite, hit.plan.by_rule["ignite"]
    if not hit.standing:
        return
    if (fire := hit.amount(shares)) < rule.per:
        hit.note("ignite.below", fire, shares[0].name, rule.per)
        return
    burning, rating = ctx.rules.statuses[Burning.name], flammability(hit)
    if hit.body == CREATURE and not rule.creatures:
        rating = max((piece.flammability for piece in kindling(hit)), default=0)
    if hit.body == CREATURE and not rule.creatures and not rating:
        hit.note("ignite.objects_only")
    elif why := proof_against(hit, burning) if rating else Reason("is.not_flammable"):
        hit.note("ignite.no_hold", burning.name, why)
    else:
        if (rolls := min(int(fire // rule.per), _MOST_IGNITE_ROLLS)) > 1:
            hit.note("ignite.rolls", fire, shares[0].name, rolls, rule.per)
        for face in ctx.dice.tries("ignite", rule.die, rolls, rating):
            hit.note("ignite.caught" if face <= rating else "ignite.failed", rule.die, face, rating)
            if face <= rating:
                afflict(hit, "ignite", burning)


def chill(hit: HitState) -> None:
    per, shares = hit.ctx.settings.chill.per, hit.plan.by_rule["chill"]
    if not hit.standing:
        return
    if (cold := hit.amount(shares)) < per:
        hit.note("chill.below", cold, shares[0].name, per)
    else:
        afflict(hit, "chill", hit.ctx.rules.statuses[Chilled.name], Dose(stacks=int(cold // per)))


def poison(hit: HitState) -> None:
    ctx = hit.ctx
    for part in hit.plan.parts:
        if not part.lingers or spared_by(hit, part.shares[0]):
            continue
        if immune(hit, hit.plan, part.shares):
            hit.note("poison.immune")
        else:
            written, status = part.shares[0].part, ctx.rules.status(ctx.settings.poison.status)
            saved = any(passed and share in part.shares for share, passed, _ in hit.checks)
            # A save for half halves the turns, since each turn rolls its own damage.
            if turns := written.turns // 2 if saved else written.turns:
                afflict(hit, "poison", status, Dose(turns * ctx.turn, tick=Damage.of([replace(written, turns=0)])))


def bleeding(hit: HitState) -> None:
    if not hit.amount(hit.plan.by_rule["bleeding"]) or not hit.standing:
        return
    if why := proof_against(hit, hit.ctx.rules.statuses[Injury.name]):
        hit.note("bleeding.no_hold", Injury.name, why)
    else:
        apply(hit, "bleeding", [Effect(injury="bleeding")])


def called_shot(hit: HitState) -> None:
    kinds = [(share.type, hit.ctx.rules.counts_as(share.type, share.part)) for share in hit.dealing()]
    _apply_once(
        hit, "called_shot", [effect for own, other in kinds if (effect := own.entry.aimed or other.entry.aimed)]
    )


def knockdown(hit: HitState) -> None:
    ctx, weapon, rule = hit.ctx, hit.weapon, hit.ctx.settings.knockdown
    if weapon is None or not weapon.knockdown or not hit.knockdown or not hit.standing or hit.body != CREATURE:
        return
    own = defence_of(hit).stability
    stability = rule.stability if own is None else own
    face = ctx.dice.die("knockdown", weapon.knockdown, (stability,))
    hit.note("knockdown.fell" if face >= stability else "knockdown.stood", weapon.knockdown, face, stability)
    if face >= stability:
        afflict(hit, "knockdown", ctx.rules.status(rule.status))


def critical(hit: HitState) -> None:
    """The effects of each type that dealt damage, and the weapon's own."""
    if hit.critical:
        of_types = [one for share in hit.dealing() for one in share.type.entry.critical]
        _apply_once(hit, "critical", [*of_types, *(hit.weapon.criticals if hit.weapon and hit.got_through else ())])


def effects(hit: HitState) -> None:
    """Apply the weapon's effects, unless it rolled damage and none of that got through."""
    if hit.weapon and hit.weapon.effects:
        if hit.got_through or hit.healing or not any(hit.rolled):
            apply(hit, "effects", hit.weapon.effects)
        else:
            hit.note("effects.no_damage")


def _apply_once(hit: HitState, rule: str, effects: list[Effect]) -> None:
    """Apply these effects, each once even if several types list it. With none, explain why nothing follows."""
    if effects:
        apply(hit, rule, list(dict.fromkeys(effects)))
    elif rule != "critical" or hit.ctx.settings.critical.multiplies == "nothing":
        hit.note(f"{rule}.no_effect" if hit.got_through else f"{rule}.no_damage")
