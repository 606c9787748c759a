"""Changes that can make no difference: their rule is off, nobody has the gear, or nothing reads the number."""

from collections.abc import Iterable
from contextlib import suppress

from scathe.components import ScatheError
from scathe.components.names import attribute_name, tidy
from scathe.game.encounter import Scene
from scathe.game.encounter.kit import kit_of
from scathe.game.lab import cast
from scathe.game.lab.dungeon import scenes_in
from scathe.game.lab.paths import FIGHTERS, RULES, Address, address_of
from scathe.game.lab.threats import Threats
from scathe.game.lab.usage import carried, gear_of
from scathe.systems.data.bestiary import Bestiary

# Fields and tables whose rule has another name. Any other belongs to the rule of its own name, if there is one.
_RULE_OF = {
    "ammunition": "enhancement",
    "call": "weapon_size",
    "chains": "chaining",
    "critical_face": "critical",
    "criticals": "critical",
    "flammability": "ignite",
    "flammable": "ignite",
    "length": "weapon_size",
    "lifespan": "age",
    "might_percent": "might",
    "raises": "resurrection",
    "reflective": "reflection",
    "stability": "knockdown",
    "wards": "ward",
}
# These settings are read whether or not their table's rule is on.
_ALWAYS_READ = {("weapon_modes", "action_points"), ("weapon_modes", "cost"), ("might", "hands"), ("might", "without")}
_GEAR = "weapons", "spells", "aids", "items"
_CONDITIONAL = [(field,) for field in ("saves", "save", "resistance", "stability", "flammable", "proficiency")]
_FOR_THE_ROLL = ("to_hit", "dodge", "guard", "advantage", "exposed")


def idle_changes(keys: Iterable[str], scenes: Iterable[Scene]) -> list[str]:
    """A sentence for each path that does nothing in these scenes, which it has been applied to."""
    scenes, notes = [one for scene in scenes for one in scenes_in(scene)], list[str]()
    for key in keys:
        addresses = []
        for scene in scenes:
            # The fighter may be in another fight of the run, or a change of count or kind may have taken it out.
            with suppress(ScatheError):
                address = address_of(key, scene.bestiary, scene)
                if address.table == FIGHTERS:
                    cast.chosen(scene, address.name)
                addresses.append((scene, address))
        notes += filter(None, (rule_off(key, address, scene.bestiary) for scene, address in addresses))
        gear = [(scene, address) for scene, address in addresses if address.table in _GEAR]
        if gear and not any(address.name in _gear_in(scene) for scene, address in gear):
            notes.append(f"{key.rstrip('+-')} has no effect: nobody in this fight has {gear[0][1].name}")
        if addresses and all(_is_unread_attribute(scene, address) for scene, address in addresses):
            notes.append(f"{key.rstrip('+-')} has no effect: no formula or cost in this fight reads it")
        if addresses and all(reasons := [_why_unread(scene, address) for scene, address in addresses]):
            notes.append(f"{key.rstrip('+-')} has no effect: {reasons[-1]}")
        if addresses and all(_has_own_points(scene, address) for scene, address in addresses):
            notes.append(
                f"{key.rstrip('+-')} has no effect: the suits of that kind have a `pool` or `points` of their own"
            )
    return list(dict.fromkeys(notes))


def attributes_read(scene: Scene) -> list[str]:
    """Those that a fighter's formulas or costs, or the formulas of the rules, may read."""
    kits = list(map(kit_of, scene.creatures))
    read = {name for kit in kits for action in kit.actions.values() for name in action.cost}
    read = read.union(*(kit.reads for kit in kits))
    # The effect `gain` reads a maximum.
    return [name for name in scene.rules.settings.attributes if read & {name, name.removeprefix("max_")}]


def _is_unread_attribute(scene: Scene, address: Address) -> bool:
    is_attribute = len(address.fields) == 2 and address.fields[0] == "attributes"
    return is_attribute and attribute_name(address.fields[1]) not in attributes_read(scene)


def _why_unread(scene: Scene, address: Address) -> str:
    """For a fighter's defence against something that the fight lacks, or its skill with a weapon that it lacks."""
    if address.table != FIGHTERS or address.fields[:1] not in _CONDITIONAL:
        return ""
    chosen = cast.chosen(scene, address.name)
    creatures, threats = [scene.creatures[index] for index in chosen], Threats(scene, chosen)
    match address.fields:
        case ["saves", name] if tidy(name) not in threats.saves:
            return f"nothing in this fight calls for a {tidy(name)} save"
        case ["save"] if all(threats.saves <= one.entry.saves.keys() for one in creatures):
            return "nothing in this fight calls for a save that uses it"
        case ["resistance", name]:
            kind = scene.rules.damage_type(tidy(name).removeprefix("intense ")).name
            return "" if kind in threats.types else f"nothing in this fight deals {kind} damage to {address.name}"
        case ["stability"] if not threats.knocks_down:
            return "nothing in this fight knocks down"
        case ["flammable"] if not threats.ignites:
            return "nothing in this fight ignites"
        case ["proficiency", name] if not any(tidy(name) in map(tidy, carried(one)) for one in creatures):
            return f"{address.name} has no {tidy(name)}"
    return ""


def _gear_in(scene: Scene) -> set[str]:
    return {name for creature in scene.creatures for name in gear_of(creature, scene.bestiary)}


def _has_own_points(scene: Scene, address: Address) -> bool:
    """Whether the path is the points of a kind of armour, which everyone here wears as a suit that overrides them."""
    if address.table != RULES or address.fields[:2] != ("armour", "kinds") or address.fields[3:] != ("points",):
        return False
    kind, suits = tidy(address.fields[2]), scene.bestiary.data.suits
    worn = _gear_in(scene)
    alike = [suits[name] for name in worn if name in suits and suits[name].kind == kind]
    is_pool = scene.rules.settings.armour.works_as == "pool"
    own = [suit.points is not None or (is_pool and suit.pool is not None) for suit in alike]
    return kind not in worn and bool(own) and all(own)


def rule_off(key: str, address: Address, bestiary: Bestiary) -> str:
    if not address.fields or (
        address.table == RULES and (len(address.fields) < 2 or address.fields[:2] in _ALWAYS_READ)
    ):
        return ""
    rules, field = bestiary.rules, address.fields[0]
    rule, armour = _RULE_OF.get(field, field), rules.settings.armour.works_as
    why = "" if getattr(rules.on, rule, True) else f"the rule {rule} is off"
    if address.table != RULES and field in _FOR_THE_ROLL and rules.settings.to_hit.works_as == "always":
        why = "every attack lands"
    if field == "pool" and armour != "pool":
        why = f"armour works as a {armour}"
    return why and f"{key.rstrip('+-')} has no effect under {rules.name}: {why}"
