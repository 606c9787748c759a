"""Injury levels on body parts."""

from scathe.components import Injury, Wound
from scathe.components.statuses import Mark
from scathe.systems.act import CREATURE, Act
from scathe.systems.core.events import Injured
from scathe.systems.effects.credit import credit
from scathe.systems.hit import Hit
from scathe.systems.plan import AIMED, PASSED
from scathe.systems.table import Table


def random_part(act: Act, *, alike: bool = False) -> str:
    """With `alike`, odds need not tell apart the parts that would defend the target alike."""
    faces = act.table.rules.part_faces
    cuts = None
    if alike:
        cuts = act.table.rules.part_cuts
        if (wound := act.table.get(act.target, Wound)) is not None:
            injured = {injury.part for injury in wound.injuries}
            cuts += tuple(face + edge for face, part in enumerate(faces, 1) if part in injured for edge in (0, 1))
    return faces[act.table.dice.die("part", len(faces), cuts) - 1]


def part_struck(hit: Hit) -> str:
    """A random part. Which it is can matter to a host's step, to an aimed blow, or if the one hurt is attacking."""
    matters = hit.plan.hosted or hit.plan.sort & (AIMED | PASSED) or hit.prefer or hit.source == hit.target
    return random_part(hit, alike=not matters)


def injure(act: Act, rule: str, part: str, mark: Mark = "plain", bleeds_for: int | None = None) -> bool:
    table, target = act.table, act.target
    if act.body != CREATURE or not act.hp:
        return False
    if mark == "bleeding" and not act.living:
        mark = "plain"
    wound = table.get(target, Wound)
    held = [injury.part for injury in wound.injuries] if wound is not None else []
    places = (part, *table.rules.parts[part].entry.connected)
    place = next((name for name in places if held.count(name) < table.settings.wounding.levels), None)
    if place is None:
        act.remark(f"{rule}.injury_lost", part)
        return False
    injury = Injury(place, mark)
    if mark == "bleeding":
        injury.left, injury.tick_in = bleeds_for, table.turn
        credit(table, injury, act.source)
    if wound is None:
        table.add(target, Wound([injury]))
    else:
        table.set(wound, "injuries", [*wound.injuries, injury])
    if place != part:
        act.remark(f"{rule}.injury_moved", part)
    act.remark(f"{rule}.injury_{mark}", place)
    table.log.append(Injured(target, act.source, place, mark))
    return True


def stop_bleeding(table: Table, entity: int) -> bool:
    wound = table.get(entity, Wound)
    if wound is None or not any(injury.mark == "bleeding" for injury in wound.injuries):
        return False
    table.set(wound, "injuries", [Injury(one.part) if one.mark == "bleeding" else one for one in wound.injuries])
    return True
