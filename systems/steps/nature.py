"""What a type means to this kind of target: nothing, healing, double, or years."""

from scathe.components import Age
from scathe.systems.act import CREATURE, Act
from scathe.systems.core.events import Aged
from scathe.systems.effects.riders import applies
from scathe.systems.hit import Hit
from scathe.systems.plan import TICK, Share

LIVING_ONLY = ("death", "life", "poison", "bleeding")


def spared(act: Act, share: Share) -> tuple[str, str] | None:
    """The rule by which this type does nothing to the target, and what the target is."""
    kind = share.type
    if act.body != CREATURE:
        return None if kind.entry.physical or kind.entry.harms_objects else ("wear", "an object")
    if not act.living:
        for rule in LIVING_ONLY:
            if rule in kind.rules:
                return rule, "not living"
    return ("age", "undead") if "age" in kind.rules and "undead" in act.traits else None


def heals(act: Act, share: Share) -> bool:
    kind = share.type
    polar = "polarity" in kind.rules and kind.entry.heals and kind.entry.doubled_on not in act.traits
    return (polar or "life" in kind.rules) and not spared(act, share)


def only_heals(hit: Hit) -> bool:
    return all(heals(hit, share) for share in hit.plan.shares)


def settle(hit: Hit, share: Share) -> None:
    """Whole points of this share go elsewhere, so its twins keep theirs, or a point would be rounded away."""
    for twins in hit.plan.twinned:
        if hit.exact and share in twins:
            for twin in twins:
                hit.exact.pop(twin.index, None)


def nature(hit: Hit) -> None:
    for share in hit.plan.shares:
        amount = hit.amounts[share.index]
        if why := spared(hit, share):
            hit.change(share, 0, f"{why[0]}.spared", why[1])
        elif heals(hit, share):
            hit.healing += amount
            settle(hit, share)
            hit.change(share, 0, "life.heals" if "life" in share.type.rules else "polarity.heals")
        elif hit.body != CREATURE and "acid" in share.type.rules and "magical" in hit.traits:
            hit.change(share, 0, "acid.spared", "magical")


def doubling(hit: Hit) -> None:
    tick, settings = hit.plan.sort & TICK, hit.table.settings
    bare = hit.body == CREATURE and (hit.armour is None or not hit.armour.points)
    for share in hit.plan.shares:
        kind = share.type
        if not hit.amounts[share.index] and not (hit.exact and hit.exact.get(share.index)):
            continue
        if "polarity" in kind.rules and kind.entry.doubled_on in hit.traits:
            _double(hit, share, settings.polarity.times, "polarity.doubled", kind.entry.doubled_on)
        if "corrosion" in kind.rules and bare and not tick:
            _double(hit, share, settings.corrosion.times, "corrosion.doubled")
        if hit.critical:
            effects = kind.entry.critical + (hit.weapon.criticals if hit.weapon is not None else ())
            if any(effect.doubles and applies(hit, effect) for effect in effects):
                _double(hit, share, settings.critical.times, "critical.doubled")


def _double(hit: Hit, share: Share, times: int, key: str, *words: str) -> None:
    exact = hit.exact.get(share.index) if hit.exact else None
    hit.change(share, hit.amounts[share.index] * times, key, "doubled" if times == 2 else f"times {times}", *words)
    if hit.exact is not None and exact is not None:
        hit.exact[share.index] = exact * times


def age(hit: Hit) -> None:
    table, shares = hit.table, hit.plan.by_rule["age"]
    years = hit.take_off(shares, sum(hit.amounts), "age")
    if not years:
        return
    if (aged := table.get(hit.target, Age)) is None:
        table.add(hit.target, aged := Age())
    table.set(aged, "years", aged.years + years)
    table.log.append(Aged(hit.target, hit.source, years))
    if aged.lifespan is None:
        hit.remark("age.ageless", aged.years)
    else:
        hit.doomed = aged.years > aged.lifespan
        hit.remark("age.past" if hit.doomed else "age.within", aged.years, aged.lifespan)
