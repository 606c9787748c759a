"""Resistance and vulnerability."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from msgspec import Struct

from scathe.components import Damage, Resistance
from scathe.components.decimals import Amount
from scathe.components.expression import Exact, as_amount
from scathe.systems.core.act_state import ActState
from scathe.systems.core.formulas import Scope
from scathe.systems.core.hit_state import HitState, spared_by
from scathe.systems.core.plan import TICK, Plan, Share
from scathe.systems.data.definitions import Status
from scathe.systems.data.rulebook import Rulebook

# A factor is a percentage times a percentage.
WHOLE = 100 * 100


class Resisted(Struct, frozen=True):
    """What a target's resistances do to one share, and the words for it."""

    share: Share
    factor: Exact
    key: str
    words: tuple[object, ...]


def resistance(hit: HitState) -> None:
    found = resistances(hit, hit.plan)
    for one in _resist_twinned(hit, found) if hit.plan.twinned else found:
        before = hit.amounts[one.share.index]
        after = hit.amounts[one.share.index] = hit.ctx.rules.portion(
            before, one.factor.numerator, one.factor.denominator * WHOLE
        )
        hit.notes.append((one.key, one.share.name, before, after) + one.words)
        _count(hit, before, after)


def resistances(act: ActState, plan: Plan) -> Sequence[Resisted]:
    """One for each share that the target has an entry for."""
    own = act.ctx.get(act.target, Resistance)
    sources: tuple[Resistance, ...] = () if own is None else (_filled(act, own) if own.varies else own,)
    if act.armour is not None:
        for piece in act.armour.pieces:
            if piece.resistance is not None and piece.points and act.armour.points:
                sources += (_filled(act, piece.resistance),)
    for one in act.held:
        if (given := one.numbers.resistance) is not None:
            sources += (_unless_bypassed(act, one.status, given) if one.status and one.status.bypassed_by else given,)
    if not sources:
        return ()
    key = sources[0].text if len(sources) == 1 else sources
    found: Sequence[Resisted] | None = plan.resisted.get(key)
    if found is None:
        if len(plan.resisted) > 1000:
            plan.resisted.clear()
        found = plan.resisted[key] = _work_out(act.ctx.rules, plan, sources)
    return found


def immune(act: ActState, plan: Plan, shares: Sequence[Share]) -> bool:
    """Whether none of these shares can get through to the target."""
    stopped = [one.share for one in resistances(act, plan) if not one.factor]
    return all(share in stopped or spared_by(act, share) for share in shares)


def immune_to_tick(act: ActState, damage: Damage) -> bool:
    plan = act.ctx.pipeline.plan(damage, TICK)
    return immune(act, plan, plan.shares)


def _filled(act: ActState, resistance: Resistance) -> Resistance:
    return resistance.filled(Scope(act.ctx, act.target, act.source, act).work_out) if resistance.varies else resistance


def _combined(how: str, percents: list[int]) -> Exact:
    """What several resistances to one type come to. Vulnerabilities are combined apart from them."""
    if how == "best":
        return max(percents, key=abs, default=0)
    if how == "add" or len(percents) < 2:
        return sum(percents)
    return 100 - 100 * prod(Fraction(100 - min(100, percent), 100) for percent in percents)


def _unless_bypassed(act: ActState, status: Status, resistance: Resistance) -> Resistance:
    """Against a weapon with the right trait, only its vulnerabilities count."""
    traits = act.struck_with() if isinstance(act, HitState) else ()
    if (trait := next((one for one in status.bypassed_by if one in traits), None)) is None:
        return resistance
    if (note := ("resistance.bypassed", "", None, None, trait, status.name)) not in act.notes:
        act.notes.append(note)
    return Resistance({name: percent for name, percent in resistance.entries if percent < 0})


def _work_out(rules: Rulebook, plan: Plan, sources: Sequence[Resistance]) -> Sequence[Resisted]:
    entries: dict[str, list[tuple[bool, int]]] = {}
    for source in sources:
        for written, percent in source.entries:
            name = written.removeprefix("intense ")
            entries.setdefault(rules.damage_type(name).name, []).append((name != written, percent))
    found = []
    for share in plan.shares:
        covering = [name for name in entries if share.name in rules.types[name].entry.covers]
        choices = (share.name, *covering, rules.counts_as(share.type, share.part).name)
        if not (name := next((one for one in choices if one in entries), "")):
            continue
        intense, matters = share.part.intense, rules.on.intensity
        how = rules.settings.resistance.combines
        resists = _combined(how, [n for high, n in entries[name] if n > 0 and (high or not intense or not matters)])
        weak = -_combined(how, [n for high, n in entries[name] if n < 0 and (not high or intense or not matters)])
        key = "both" if resists and weak else "resists" if resists else "weak" if weak else "none"
        rule = "counts_as" if name not in (share.name, *covering) else "resistance"
        if resists and (unresisted := [one for one, bends in share.rules.items() if not bends.can_be_resisted]):
            resists, rule, key = 0, *((rule, "weak") if weak else (unresisted[0], "unresisted"))
        elif key == "none" and any(percent for _, percent in entries[name]):
            rule, key = "intensity", "intense" if intense else "normal"
        resists = min(100, resists)
        words = name, as_amount(resists), as_amount(weak)
        found.append(Resisted(share, (100 - resists) * (100 + weak), f"{rule}.{key}", words))
    return tuple(found)


def _resist_twinned(hit: HitState, found: Sequence[Resisted]) -> Sequence[Resisted]:
    """Round each twinned part once. Returns what is left to resist."""
    by_share, rules = {one.share: one for one in found}, hit.ctx.rules
    for shares in hit.plan.twinned:
        exact, total = {}, hit.amount(shares)
        for share in shares:
            amount = (hit.exact or {}).get(share.index, rules.units(hit.amounts[share.index]))
            exact[share] = amount * Fraction(by_share[share].factor if share in by_share else WHOLE, WHOLE)
        odd = int(sum(exact.values())) - sum(map(int, exact.values()))
        rounded_up = sorted(shares, key=lambda share: -(exact[share] % 1))[:odd]
        for share in shares:
            after = rules.from_units(int(exact[share]) + (share in rounded_up))
            if one := by_share.pop(share, None):
                hit.change(share, after, one.key, *one.words)
            elif after != hit.amounts[share.index]:
                hit.change(share, after, "twinned.rounded")
        _count(hit, total, hit.amount(shares))
    return tuple(by_share.values())


def _count(hit: HitState, before: Amount, after: Amount) -> None:
    if after < before:
        hit.resisted += before - after
    else:
        hit.added += after - before
