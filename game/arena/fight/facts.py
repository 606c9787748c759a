"""What the inspector says about a fighter."""

import math
from collections import Counter
from collections.abc import Iterable

from scathe.components import (
    Abilities,
    Armour,
    Attributes,
    Dead,
    Defence,
    Durability,
    Dying,
    Immune,
    Piece,
    Reflective,
    Repairing,
    Sanity,
    Ward,
    Weapon,
    Wound,
)
from scathe.components.statuses import MICROS
from scathe.game.arena.fight.gear import what_it_does
from scathe.game.arena.fight.written import described, out_of
from scathe.game.arena.theme import BAD, GOLD, GOOD, ICE, INK, RUST, SOFT, STEEL, Colour
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Encounter, Look, Strike
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play.held import timers_of, written
from scathe.game.encounter.surroundings import SUPPLIED
from scathe.systems.log.wording import figure


def conditions(look: Look) -> list[str]:
    """Its statuses and wounds, in as few words as a replay stores."""
    wounds = f"{look.injuries} wound{'s' * (look.injuries > 1)}"
    return (
        ["dying"] * (look.state == "dying")
        + [_stacked(look, name) for name in look.statuses]
        + [wounds] * bool(look.injuries)
    )


def facts(fight: Encounter, id: int) -> list[Row]:
    """What changes in a fight comes first, since the panel may not have room for the rest."""
    parts = _condition, _attributes, _armour, _equipment, _resistances, _attacks, _build, _glossary
    return [row for part in parts for row in part(fight, id)]


def _stacked(look: Look, status: str) -> str:
    stacks = look.chill if status == "chilled" else dict(look.stacks).get(status, 1)
    return status + f" \N{MULTIPLICATION SIGN}{stacks}" * (stacks > 1)


def _glossary(fight: Encounter, id: int) -> list[Row]:
    """What its abilities, statuses and items do."""
    names = (*(fight.get(id, Abilities) or ()), *fight.look(id).statuses)
    lines = [f"{name}: {words}" for name in names if (words := described(fight.rules.status(name).entry))]
    for item in {item.name: item for item in kit_of(fight.creature(id)).items}.values():
        parts = [described(item.numbers)] if item.numbers else []
        words = ", ".join(filter(None, (*parts, *(f"({described(one)})" for one in item.triggers))))
        lines += [f"{item.name}: {words}"] * bool(words)
    return _under("Effects", lines, SOFT)


def _condition(fight: Encounter, id: int) -> list[Row]:
    rows, look = [], fight.look(id)
    if dying := fight.get(id, Dying):
        left = fight.rules.settings.dying.seconds if dying.left is None else dying.left / MICROS
        rows.append(Row(("Dying", f"{_turns(fight, left)} left; only magic heals"), BAD))
    if cells := fight.fighter(id).lurks:
        rows.append(Row(("Lurks", f"wakes if it sees an enemy within {cells} cell{'s' * (cells > 1)}"), ICE))
    if (dead := fight.get(id, Dead)) and dead.destroyed:
        rows.append(Row(("Destroyed", "past raising"), SOFT))
    timers = [
        _stacked(look, status) + ("" if left is None else f" ({_turns(fight, left)})")
        for status, left in fight.combat.statuses(fight.entity(id)).items()
    ]
    if look.absorbs:
        timers.append(f"absorbs {figure(look.absorbs)}")
    if ward := fight.get(id, Ward):
        timers.append(f"ward {ward.level}")
    if (mending := fight.get(id, Repairing)) and mending.left is not None:
        timers.append(f"repairing ({_turns(fight, mending.left / MICROS)})")
    if sanity := fight.get(id, Sanity):
        timers.append(f"sanity {sanity.points}")
    if timers:
        rows.append(Row(("Status", ", ".join(timers)), ICE if look.statuses == ("chilled",) else GOLD))
    if abilities := list(fight.get(id, Abilities) or ()):
        rows.append(Row(("Abilities", ", ".join(abilities)), GOLD))
    if charges := _charges(fight, id):
        rows.append(Row(("Charges", ", ".join(charges)), GOLD))
    if waits := fight.waiting(id):
        rows.append(Row(("Not ready", "; ".join(f"{name} {wait}" for name, wait in waits.items())), ICE))
    if injuries := (fight.get(id, Wound) or Wound()).injuries:
        parts = []
        for part, level in Counter(one.part for one in injuries).items():
            marks = sorted({one.mark for one in injuries if one.part == part} - {"plain"})
            parts.append(f"{part} {level}" + f" ({', '.join(marks)})" * bool(marks))
        rows.append(Row(("Wounds", ", ".join(parts)), BAD))
    return rows


def _charges(fight: Encounter, id: int) -> list[str]:
    """Such as "last stand 0/1", for each status, ability and item that has charges."""
    words = []
    for numbered, timer in timers_of(fight, id).items():
        if full := written(fight, id, numbered, "charges"):
            most = max(1, int(fight.number(id, full)))
            words.append(f"{numbered} {out_of(most if timer.charges is None else timer.charges, most)}")
    return words


def _attributes(fight: Encounter, id: int) -> list[Row]:
    """Those that are not 0 or that it has spent, with their bonuses. One that has a maximum reads "mana 3/6"."""
    own, combat, entity = vars(fight.get(id, Attributes) or Attributes()), fight.combat, fight.entity(id)
    names = [name for name in fight.rules.settings.attributes if name not in SUPPLIED or name in fight.reads]
    values, words = {name: combat.attribute(entity, name) for name in names}, []
    for name, value in values.items():
        most = values.get(f"max_{name}")
        if (value or most or name in own) and not (name.startswith("max_") and name[4:] in values):
            words.append(f"{name.replace('_', ' ')} {out_of(value, most) if most else figure(value)}")
    return [Row(("Stats", ", ".join(words)))] if words and not fight.creature(id).is_object else []


def _equipment(fight: Encounter, id: int) -> list[Row]:
    slots = fight.combat.equipment(fight.entity(id))
    words = [f"{' + '.join(item.name for item in items)} ({slot})" for slot, items in slots.items()]
    return [Row(("Items", ", ".join(words)), STEEL)] if words else []


def _armour(fight: Encounter, id: int) -> list[Row]:
    rows = [
        Row(("Wears", _piece(piece)), RUST if piece.corroded else STEEL)
        for piece in (fight.get(id, Armour) or Armour()).pieces
    ]
    if worn := fight.get(id, Durability):
        rows.append(Row(("Durability", f"{figure(worn.points)} of {figure(worn.max_points)}"), STEEL))
    return rows


def _piece(piece: Piece) -> str:
    words = [f"{piece.name} {out_of(piece.points, piece.max_points)}"]
    words += ["broken"] * (not piece.points) + [f"corroded by {piece.corroded}"] * bool(piece.corroded)
    if piece.durability is not None:
        words.append(f"durability {figure(piece.durability)}/{figure(piece.max_durability)}")
    return ", ".join(words)


def _resistances(fight: Encounter, id: int) -> list[Row]:
    immune: list[str] = []
    resists: list[str] = []
    fears: list[str] = []
    for name in fight.rules.types:
        normal, intense = (fight.combat.resistance(fight.entity(id), name, intense=hot) for hot in (False, True))
        for label, percent in [(name, normal)] + [(f"intense {name}", intense)] * bool(intense and intense != normal):
            if percent == 100:
                immune.append(label)
            elif percent:
                (resists if percent > 0 else fears).append(f"{label} {abs(percent):g}%")
    immune += sorted(fight.get(id, Immune) or ())
    if mirror := fight.get(id, Reflective):
        resists.append(f"reflects {mirror.percent}%")
    rows = [Row(("Immune", ", ".join(immune)), GOOD)] * bool(immune) + [
        Row(("Resists", ", ".join(resists)), GOOD)
    ] * bool(resists)
    return rows + [Row(("Weak to", ", ".join(fears)), GOLD)] * bool(fears)


def _attacks(fight: Encounter, id: int) -> list[Row]:
    creature, held, lines = fight.creature(id), fight.get(id, Weapon), []
    for name in kit_of(creature).arms:
        lines.append(f"{_with_uses(fight, id, name)}: {what_it_does(fight, id, Strike(0, name))}")
    if held and held.durability is not None:
        lines[0] += f", durability {figure(held.durability)}"
    routines = [" + ".join(names) for names in creature.entry.routines]
    return [] if creature.is_object else _under("Routine", routines, INK) + _under("Attacks", lines, INK)


def _under(label: str, lines: Iterable[str], colour: Colour) -> list[Row]:
    return [Row(("" if number else label, line), colour) for number, line in enumerate(lines)]


def _build(fight: Encounter, id: int) -> list[Row]:
    combat, entity, creature = fight.combat, fight.entity(id), fight.creature(id)
    rows, defence = [], fight.get(id, Defence) or Defence()
    if not creature.is_object:
        speed = combat.speed(entity)
        pace = f"{speed:.0%}, {combat.action_points(entity):g} action points a turn" if speed else "cannot act"
        pace += ", cannot step" * fight.rooted(fight.fighter(id))
        rows.append(Row(("Speed", pace), INK if speed * 100 >= creature.entry.speed - 0.5 else ICE))
        dodge, guard, save, reduction = (
            _own_number(fight, id, name, getattr(defence, name)) for name in ("dodge", "guard", "save", "reduction")
        )
        numbers = [f"dodge {dodge}", f"guard {guard}", f"save {save:+}"]
        numbers += (f"{name} save {bonus:+}" for name, bonus in dict(defence.saves or {}).items())
        rows.append(Row(("Defence", ", ".join(numbers + [f"reduction {reduction}"] * bool(reduction)))))
        if to_hit := _own_number(fight, id, "to_hit", creature.entry.to_hit):
            rows.append(Row(("To hit", f"{to_hit:+}")))
    extras = {
        "Aids": [_with_uses(fight, id, aid) for aid in kit_of(creature).aids],
        "Pack": [_piece(piece) for piece in fight.fighter(id).pack],
        "Traits": list(creature.entry.traits),
    }
    rows += (Row((label, ", ".join(words)), SOFT) for label, words in extras.items() if words)
    return rows + [Row(("About", creature.entry.about), SOFT)] * bool(creature.entry.about)


def _own_number(fight: Encounter, id: int, field: str, fixed: float) -> float:
    """A field of its entry. If that is a formula, its value now."""
    written = getattr(fight.creature(id).written, field)
    return fight.number(id, written) if isinstance(written, str) else fixed


def _with_uses(fight: Encounter, id: int, gear: str) -> str:
    left = fight.uses_left(id, gear)
    return gear if left is None else f"{gear} ({left} left)"


def _turns(fight: Encounter, seconds: float) -> str:
    turns = max(1, math.ceil(seconds / fight.combat.seconds_per_turn))
    return f"{turns} turn{'s' * (turns > 1)}"
