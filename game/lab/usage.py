"""How a fight was won: who fell, what was left, who healed, and what each fighter used."""

from collections import Counter

from scathe.game.encounter import AreaUsed, Encounter, Kindled, Placement, Used
from scathe.systems.core import events
from scathe.systems.data.creature import HANDS, Creature

# Hit points are counted in thousandths, so that sums are exact.
PARTS = 1000
FELL, HEALED, HP_LEFT, HP_FULL, USED = "fell", "healed", "hp left", "hp full", "used"
# By side, fighter, measure, and for USED the gear.
Usage = Counter[tuple[str, str, str, str]]


def label(place: Placement) -> str:
    """Fighters of one kind on one side are counted together, unless they have names."""
    return place.name or place.kind


def carried(creature: Creature) -> dict[str, str]:
    """All that it could use: what events call each thing, and its name in the bestiary."""
    found = {name: name for name in (*creature.arms, *creature.aids) if name != HANDS}
    found |= {arm.weapon.name: name for name, arm in creature.arms.items() if arm.weapon}
    return found | {piece.name: piece.name for piece in creature.pack()}


def count_usage(fight: Encounter, winner: str | None, usage: Usage) -> None:
    fallen: set[int] = set()
    announced: Counter[tuple[int | None, str]] = Counter()
    struck: Counter[tuple[int | None, str]] = Counter()
    healed: Counter[int | None] = Counter()
    for entry in fight.log:
        match event := entry.event:
            case events.Damaged(cause="") | events.Missed() | events.Parried():
                struck[event.source, event.weapon or HANDS] += 1
            case Used():
                announced[event.source, event.gear] += 1
            case Kindled() | AreaUsed():
                announced[event.target, event.gear] += 1
            case events.Donned():
                announced[event.target, event.item] += 1
            case events.Healed():
                healed[event.target] += round(event.amount * PARTS)
            case events.Felled() | events.Died():
                fallen.add(event.target)
    who = {id: (place.side, label(place)) for id, place in enumerate(fight.scene.placements, 1) if place.side}
    # A spell or a missile is announced once, however many it strikes. A melee attack has only its blow.
    for (id, gear), count in ({**struck, **announced}).items():
        if id in who:
            usage[*who[id], USED, gear] += count
    for id, fighter in who.items():
        usage[*fighter, FELL, ""] += id in fallen
        usage[*fighter, HEALED, ""] += healed[id]
        if fighter[0] == winner:
            look = fight.look(id)
            usage[*fighter, HP_LEFT, ""] += round(max(0, look.hp) * PARTS)
            usage[*fighter, HP_FULL, ""] += round(look.max_hp * PARTS)
