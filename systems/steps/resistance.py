"""Defences that are not worn armour: resistance, the instinct check, wards and natural reduction."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from scathe.components import Defence, Modifiers, Resistance, Ward
from scathe.systems.act import Act
from scathe.systems.core.events import WardSpent
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.effects.riders import LOSE_SANITY
from scathe.systems.hit import Hit
from scathe.systems.plan import Plan, Share
from scathe.systems.stats import roll_save

# A factor is a percentage times a percentage.
WHOLE = 100 * 100


class Resisted(Struct, frozen=True):
    """What a target's resistances do to one share, and the words for it."""

    share: Share
    factor: int
    key: str
    words: tuple[object, ...]


def resistances(act: Act, plan: Plan) -> Sequence[Resisted]:
    """One for each share that the target has an entry for."""
    sources: tuple[Resistance, ...] = () if act.resistance is None else (act.resistance,)
    if act.armour is not None:
        for piece in act.armour.pieces:
            if piece.resistance is not None and piece.points and act.armour.points:
                sources += (piece.resistance,)
    if (keyed := act.table.get(act.target, Modifiers)) is not None:
        sources += tuple(one.resistance for one in keyed.active if one.resistance is not None)
    if not sources:
        return ()
    key = sources[0].text if len(sources) == 1 else sources
    found: Sequence[Resisted] | None = plan.resisted.get(key)
    if found is None:
        if len(plan.resisted) > 1000:
            plan.resisted.clear()
        found = plan.resisted[key] = _work_out(act.table.rules, plan, sources)
    return found


def _work_out(rules: Rulebook, plan: Plan, sources: Sequence[Resistance]) -> Sequence[Resisted]:
    entries: dict[str, list[tuple[bool, int]]] = {}
    for source in sources:
        for written, percent in source.entries:
            name = written.removeprefix("intense ")
            entries.setdefault(rules.damage_type(name).name, []).append((name != written, percent))
    found = []
    for share in plan.shares:
        name, other = share.name, share.part.counts_as or share.type.entry.counts_as
        if name not in entries and other and rules.on.counts_as:
            name = rules.damage_type(other).name
        if name not in entries:
            continue
        intense, matters = share.part.intense, rules.on.intensity
        resists = max((n for high, n in entries[name] if n > 0 and (high or not intense or not matters)), default=0)
        weak = max((-n for high, n in entries[name] if n < 0 and (not high or intense or not matters)), default=0)
        key = "both" if resists and weak else "resists" if resists else "weak" if weak else "none"
        rule = "counts_as" if name != share.name else "resistance"
        if resists and "death" in share.type.rules:
            resists, rule, key = 0, *((rule, "weak") if weak else ("death", "unresisted"))
        elif key == "none" and any(percent for _, percent in entries[name]):
            rule, key = "intensity", "intense" if intense else "normal"
        resists = min(100, resists)
        found.append(Resisted(share, (100 - resists) * (100 + weak), f"{rule}.{key}", (name, resists, weak)))
    return tuple(found)


def resistance(hit: Hit) -> None:
    found, amounts = resistances(hit, hit.plan), hit.amounts
    if hit.plan.twinned:
        found = _resist_twinned(hit, found)
    for one in found:
        index = one.share.index
        before = amounts[index]
        after = amounts[index] = before * one.factor // WHOLE
        hit.notes.append((one.key, one.share.name, before, after, *one.words))
        if after < before:
            hit.resisted += before - after


def _resist_twinned(hit: Hit, found: Sequence[Resisted]) -> Sequence[Resisted]:
    """Round each twinned part once. Returns what is left to resist."""
    by_index = {one.share.index: one for one in found}
    for shares in hit.plan.twinned:
        exact = {}
        for share in shares:
            one = by_index.get(share.index)
            amount = (hit.exact or {}).get(share.index, hit.amounts[share.index])
            exact[share] = amount * Fraction(one.factor if one else WHOLE, WHOLE)
        odd = int(sum(exact.values())) - sum(map(int, exact.values()))
        rounded_up = sorted(shares, key=lambda share: -(exact[share] % 1))[:odd]
        total = sum(hit.amounts[share.index] for share in shares)
        for share in shares:
            after = int(exact[share]) + (share in rounded_up)
            if one := by_index.pop(share.index, None):
                hit.change(share, after, one.key, *one.words)
            elif after != hit.amounts[share.index]:
                hit.change(share, after, "twinned.rounded")
        hit.resisted += max(0, total - sum(hit.amounts[share.index] for share in shares))
    return tuple(by_index.values())


def immune(hit: Hit, share: Share) -> bool:
    return any(one.share is share and not one.factor for one in resistances(hit, hit.plan))


def psionic(hit: Hit) -> None:
    shares = [share for share in hit.plan.by_rule["psionic"] if share.part.check and hit.amounts[share.index]]
    if not shares:
        if not any(share.part.check for share in hit.plan.by_rule["psionic"]):
            hit.remark("psionic.no_check")
        return
    passed, face = roll_save(hit, "psionic", "the psionic damage")
    if face == 1:
        hit.later += (("psionic", LOSE_SANITY),)
    percent = hit.table.settings.psionic.percent
    for share in shares if passed else ():
        hit.change(share, hit.amounts[share.index] * percent // 100, "psionic.lessened", percent)


def ward(hit: Hit) -> None:
    shield = hit.table.get(hit.target, Ward)
    if shield is not None and any(hit.amounts):
        taken = hit.take_off(hit.plan.shares, shield.level, "ward", shield.level)
        hit.table.remove(hit.target, Ward)
        hit.table.log.append(WardSpent(hit.target, hit.source, taken))


def reduction(hit: Hit) -> None:
    defence = hit.table.get(hit.target, Defence)
    if defence is not None and defence.reduction:
        hit.take_off(hit.plan.physical, defence.reduction, "reduction", defence.reduction)
