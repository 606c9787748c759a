"""Changes that can make no difference, because their rule is off or nobody has the gear."""

from collections.abc import Iterable
from contextlib import suppress

from scathe.components import ScatheError
from scathe.game.encounter import Scene
from scathe.game.lab.paths import RULES, Place, place_of
from scathe.game.lab.usage import carried
from scathe.systems.data.bestiary import Bestiary

# Fields and tables whose rule has another name. Any other belongs to the rule of its own name, if there is one.
_RULE_OF = {
    "ammunition": "enhancement",
    "call": "weapon_size",
    "chains": "chaining",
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


def idle_changes(keys: Iterable[str], scenes: Iterable[Scene]) -> list[str]:
    """A sentence for each path that does nothing in these scenes, which it has been applied to."""
    scenes, notes = list(scenes), list[str]()
    for key in keys:
        places = []
        for scene in scenes:
            with suppress(ScatheError):  # a count of 0, or another kind, has taken the fighter out
                places.append((scene, place_of(key, scene.bestiary, scene)))
        notes += filter(None, (rule_off(key, place, scene.bestiary) for scene, place in places))
        gear = [(scene, place) for scene, place in places if place.table in ("weapons", "spells", "aids")]
        if gear and not any(place.name in carried(one).values() for scene, place in gear for one in scene.creatures):
            notes.append(f"{key.rstrip('+-')} has no effect: nobody in this fight has {gear[0][1].name}")
    return list(dict.fromkeys(notes))


def rule_off(key: str, place: Place, bestiary: Bestiary) -> str:
    if not place.fields or (place.table == RULES and (len(place.fields) < 2 or place.fields[:2] in _ALWAYS_READ)):
        return ""
    rule = _RULE_OF.get(place.fields[0], place.fields[0])
    if getattr(bestiary.rules.on, rule, True):
        return ""
    return f"{key.rstrip('+-')} has no effect under {bestiary.rules.name}: the rule {rule} is off"
