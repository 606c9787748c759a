"""How a fight was won: who fell, what was left, who healed, what each fighter used, and what came of it."""

from collections import Counter

from scathe.components import Health
from scathe.game.encounter import AreaUsed, Encounter, Kindled, Placement, Used
from scathe.game.encounter.kit import kit_of
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import HANDS, Creature
from scathe.systems.data.making import armour_names
from scathe.systems.log import events

# Hit points and turns are counted in thousandths, so that sums are exact.
MILLI = 1000
FELL, HEALED, HP_LEFT, HP_FULL, USED = "fell", "healed", "hp left", "hp full", "used"
TRIGGERED, GAINED, ENEMIES, FRIENDS = "triggered", "gained", "enemies", "friends"
# By side, fighter, measure, and the gear or status if the measure has one.
Usage = Counter[tuple[str, str, str, str]]


def label(place: Placement) -> str:
    """Fighters of one kind on one side are counted together, unless they have names."""
    return place.name or place.kind


def carried(creature: Creature) -> dict[str, str]:
    """Everything that a creature could use, as {its name in events: its name in the bestiary}."""
    kit = kit_of(creature)
    found = {name: name for name in kit.arms if name != HANDS}
    found |= {arm.weapon.name: name for name, arm in kit.arms.items() if arm.weapon}
    found |= {name: aid.weapon.name for name, aid in kit.aids.items() if aid.weapon}
    return found | {piece.name: piece.name for piece in creature.pack()}


def gear_of(creature: Creature, bestiary: Bestiary) -> set[str]:
    """The bestiary's names for all that it carries, wears or has equipped."""
    entry, items = creature.entry, bestiary.data.items
    suits = [armour_names(items[name].armour) for name in entry.equipment if name in items]
    return {*carried(creature).values(), *entry.pack, *entry.equipment}.union(armour_names(entry.armour), *suits)


def count_usage(fight: Encounter, winner: str | None, usage: Usage) -> None:
    fallen: set[int] = set()
    announced: Counter[tuple[int | None, str]] = Counter()
    struck: Counter[tuple[int | None, str]] = Counter()
    areas: list[AreaUsed] = []
    # Every event of every fight passes here, and `match` would take several times as long.
    for entry in fight.log:
        event = entry.event
        if type(event) is events.Damaged:
            if not event.cause:
                struck[event.source, event.weapon or HANDS] += 1
        elif type(event) is events.Missed or type(event) is events.Parried:
            struck[event.source, event.weapon or HANDS] += 1
        elif type(event) is Used:
            announced[event.source, event.gear] += 1
        elif type(event) is Kindled:
            announced[event.target, event.gear] += 1
        elif type(event) is AreaUsed:
            announced[event.target, event.gear] += 1
            areas.append(event)
        elif type(event) is events.Donned:
            announced[event.target, event.item] += 1
        elif type(event) is events.Felled or type(event) is events.Died:
            fallen.add(event.target)
    who = {id: (place.side, label(place)) for id, place in enumerate(fight.scene.placements, 1) if place.side}
    _count_effects(fight, who, usage)
    for area in areas:
        if user := who.get(area.target):
            for side, _ in filter(None, map(who.get, area.victims)):
                usage[*user, FRIENDS if side == user[0] else ENEMIES, area.gear] += 1
    # A spell or a missile is announced once, however many it strikes. A melee attack has only its blow.
    for (id, gear), count in ({**struck, **announced}).items():
        if id in who:
            usage[*who[id], USED, gear] += count
    for id, fighter in who.items():
        usage[*fighter, FELL, ""] += id in fallen
        if fighter[0] == winner and (health := fight.get(id, Health)):
            usage[*fighter, HP_LEFT, ""] += round(max(0, health.hp) * MILLI)
            usage[*fighter, HP_FULL, ""] += round(health.max_hp * MILLI)


def _count_effects(fight: Encounter, who: dict[int, tuple[str, str]], usage: Usage) -> None:
    """Count healing by its source, statuses gained, and triggers fired."""
    gear: dict[int | None, str] = {}  # what each fighter last used, which gets the credit for its healing
    for entry in fight.log:
        event = entry.event
        if type(event) is Used:
            gear[event.source] = event.gear
        elif event.target not in who:
            continue
        elif type(event) is events.Healed:
            by_status = fight.rules.find_status(event.cause) is not None
            source = event.cause if by_status else gear.get(event.source, event.cause or "healing")
            usage[*who[event.target], HEALED, source] += round(event.amount * MILLI)
        elif type(event) is events.Damaged:
            if not event.cause:
                gear[event.source] = event.weapon or HANDS
        elif type(event) is events.Afflicted and not event.renewed:
            usage[*who[event.target], GAINED, event.status] += 1
        elif type(event) is events.Triggered:
            usage[*who[event.target], TRIGGERED, event.status] += 1
