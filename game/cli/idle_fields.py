"""Fields that load without complaint, but can do nothing where they stand, whichever rules are on."""

from collections.abc import Iterator
from typing import Any

from scathe.components import Conditions, Effect, Trigger
from scathe.components.numbers import Numbers
from scathe.systems.data.codec import defaults_of
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.gear import AidEntry, CreatureEntry, ItemEntry, SpellEntry, WeaponEntry
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.settings import TypeEntry
from scathe.systems.data.uses import effects_of

# The place of a field within its entry, and why it does nothing.
Idle = Iterator[tuple[str, str]]
_HAPPENINGS = (
    *("status", "cure", "damage", "heal", "gain", "injury", "knockback", "sanity"),
    *("doubles", "wears_armour", "use", "then"),
)


def idle_fields(name: str, entry: Any, rules: Rulebook) -> Idle:
    match entry:
        case WeaponEntry() | SpellEntry():
            yield from _of_arm(entry)
        case AidEntry():
            yield from _given(entry, "an aid cannot miss", "misses")
        case ItemEntry():
            yield from _of_ability(entry, ticks=False)
        case StatusEntry():
            yield from _of_status(name, entry, rules)
        case TypeEntry() if "polarity" not in entry.rules:
            yield from _given(entry, "it needs polarity in `rules`", "heals", "doubled_on")
            if "life" not in entry.rules:
                yield from _given(entry, "it needs polarity or life in `rules`", "cures")
        case CreatureEntry():
            yield from _of_creature(entry)
    if isinstance(entry, Numbers) and not entry.absorbs:
        yield from _given(entry, "it limits `absorbs`, which is missing", "absorbs_types")
    for place, effect in effects_of(entry):
        spends_a_charge = isinstance(effect, Trigger) and entry.charges is not None
        if not spends_a_charge and not any(getattr(effect, field) for field in _HAPPENINGS):
            yield place, "it has no status, cure, damage, heal or anything else to happen"
        idle = list(_of_effect(effect, rules, is_critical=place.startswith("critical")))
        if isinstance(entry, WeaponEntry | SpellEntry):
            idle += _of_arms_effect(effect, name, entry)
        yield from ((f"{place}.{field}", why) for field, why in idle)
    if isinstance(entry, AidEntry | SpellEntry | WeaponEntry) and entry.aims_at == "self":
        yield from _given(entry, "it is aimed only at its user", "range")


def _given(entry: Any, why: str, *fields: str) -> Idle:
    """Those of these fields that do not have their defaults."""
    defaults = defaults_of(entry.__class__)
    return ((field, why) for field in fields if getattr(entry, field) and getattr(entry, field) != defaults[field])


def _of_effect(effect: Effect, rules: Rulebook, *, is_critical: bool) -> Idle:
    when = effect.when if isinstance(effect, Trigger) else ""
    if when == "falls" and effect.is_on_owner:
        why = 'on `falls` its holder is at 0 hit points, where no effect works; `to = "other"` reaches the source'
        yield from _given(effect, why, *_HAPPENINGS)
    elif when == "falls":
        yield from _given(effect, "on `falls` its holder is at 0 hit points, and can use no action", "use")
    if when == "kills" and not (effect.is_on_owner or effect.is_area):
        yield from _given(effect, "on `kills` the other is at 0 hit points, where no effect works", *_HAPPENINGS)
    if not is_critical:
        yield from _given(effect, "it works only in a critical's effects", "doubles", "wears_armour")
    if effect.seconds:
        yield from _given(effect, "`seconds` is used in its place", "turns")
    if effect.has and set(effect.has) <= set(effect.unless):
        yield "has", "`unless` rules out every name in it"
    if effect.on == "object":
        yield from _given(effect, "an object has neither body parts nor sanity", "injury", "sanity")
    if effect.status and (status := rules.find_status(effect.status)):
        if effect.on == "object" and not status.entry.objects:
            yield "status", f"an object cannot get {status.name}, which lacks `objects = true`"
        if status.entry.stacks == 1:
            yield from _given(effect, f"{status.name} does not stack; give the status `stacks`", "stacks")


def _of_arm(entry: WeaponEntry | SpellEntry) -> Idle:
    if entry.area or entry.aims_at != "enemy" or not entry.rolls_to_hit:
        what = "an area" if entry.area else "it" if entry.aims_at == "enemy" else f"what is aimed at {entry.aims_at}"
        yield from _given(entry, f"{what} makes no roll to hit", "to_hit", "critical_face", "criticals", "misses")
    if isinstance(entry, WeaponEntry):
        if entry.kind not in ("bow", "crossbow", "gun"):
            yield from _given(entry, "only a bow, a crossbow or a gun has any", "ammunition")
        if entry.kind in ("crossbow", "gun"):
            yield from _given(entry, f"might adds nothing to a {entry.kind}", "might_percent")


def _of_arms_effect(effect: Effect, name: str, entry: WeaponEntry | SpellEntry) -> Idle:
    if entry.area or entry.aims_at != "enemy" or getattr(entry, "kind", "spell") != "melee":
        yield from _given(effect, f"{name} never makes a melee attack", "melee")
    # A weapon with no damage may be given some by the creature that wields it.
    if isinstance(entry, SpellEntry) and entry.damage is None and entry.effects:
        share = ["heal"] * (effect.heal_percent is not None)
        yield from _given(effect, f"it asks about the damage of the hit, and {name} deals none", "types", *share)


def _of_ability(entry: StatusEntry | ItemEntry, *, ticks: bool) -> Idle:
    """`ticks` is whether it has work in each turn besides a `tick` or a trigger."""
    if not entry.resistance:
        yield from _given(entry, "it bypasses `resistance`, which is missing", "bypassed_by")
    if not entry.triggers:
        yield from _given(entry, "only `triggers` spend them, and it has none", "charges")
    if not (ticks or entry.tick or any(trigger.when == "turn" for trigger in entry.triggers)):
        yield from _given(entry, "it is the time between ticks, and nothing here ticks", "every")


def _of_status(name: str, entry: StatusEntry, rules: Rulebook) -> Idle:
    if entry.save_ends is None:
        yield from _given(entry, "it names the save for `save_ends`, which is missing", "save_with")
    # A poison brings its own damage to the status that it starts.
    is_poison = rules.status(name) is rules.status(rules.settings.poison.status)
    yield from _of_ability(entry, ticks=is_poison or entry.save_ends is not None)
    if entry.forever:
        yield from _given(entry, "the status lasts `forever`; set that to false", "turns", "seconds")
    elif entry.seconds is not None:
        yield from _given(entry, "`seconds` is used in its place", "turns")
    if rules.status(name).component is not Conditions:
        yield from _given(entry, f"{name} has its own rule for that", "stacks", "fades")


def _of_creature(entry: CreatureEntry) -> Idle:
    if "object" not in entry.traits:
        yield from _given(entry, "only something with the trait object has it", "durability")
    if entry.mastery is None:
        yield from _given(entry, "it adds to `mastery`, which is missing", "mastery_bonus")
