"""What the inspector says about a fighter."""

import math
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from scathe.components import (
    Abilities,
    Armour,
    Attributes,
    Dead,
    Defence,
    Dying,
    Immune,
    Reflective,
    Repairing,
    Sanity,
    Ward,
    Weapon,
    Wound,
)
from scathe.components.statuses import MICROS
from scathe.game.arena.theme import BAD, GOLD, GOOD, ICE, INK, SOFT, STEEL, Colour
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Encounter, Look
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play.held import timers_of, written
from scathe.game.encounter.surroundings import SUPPLIED
from scathe.systems.log.wording import figure


def facts(fight: Encounter, id: int) -> list[Row]:
    """The short rows and those that change come first, since the panel may not have room for the rest."""
    parts = _condition, _resistances, _attributes, _descriptions, _build, _gear
    return [row for part in parts for row in part(fight, id)]


def conditions(look: Look) -> list[str]:
    """Its statuses and wounds, from the little that a replay stores."""
    wounds = [_counted(look.injuries, "wound")] * bool(look.injuries)
    return ["dying"] * (look.state == "dying") + [_stacked(look, name) for name in look.statuses] + wounds


def out_of(has: float, most: float, temporary: float = 0) -> str:
    return f"{figure(has)}/{figure(most)}" + f" +{figure(temporary)}" * bool(temporary)


def _condition(fight: Encounter, id: int) -> Iterator[Row]:
    look, combat, entity = fight.look(id), fight.combat, fight.entity(id)
    if dying := fight.get(id, Dying):
        left = fight.rules.settings.dying.seconds if dying.left is None else dying.left / MICROS
        yield Row(("Dying", f"{_turns(fight, left)} left; only magic heals"), BAD)
    if cells := fight.fighter(id).lurks:
        yield Row(("Lurks", f"wakes if it sees an enemy within {_counted(cells, 'cell')}"), ICE)
    if (dead := fight.get(id, Dead)) and dead.destroyed:
        yield Row(("Destroyed", "past raising"), SOFT)
    timers = [
        _stacked(look, status) + ("" if left is None else f" ({_turns(fight, left)})")
        for status, left in combat.statuses(entity).items()
    ]
    if ward := fight.get(id, Ward):
        timers.append(f"ward {ward.level}")
    if (mending := fight.get(id, Repairing)) and mending.left is not None:
        timers.append(f"repairing ({_turns(fight, mending.left / MICROS)})")
    if sanity := fight.get(id, Sanity):
        timers.append(f"sanity {sanity.points}")
    yield from _listed("Status", timers, GOLD)
    yield from _listed("Charges", _charges(fight, id), GOLD)
    yield from _listed("Not ready", (f"{name} {wait}" for name, wait in fight.waiting(id).items()), ICE)
    parts = dict.fromkeys(one.part for one in (fight.get(id, Wound) or Wound()).injuries)
    yield from _under("Wounds", (combat.describe(part, entity, kind="wound") for part in parts), BAD)


def _charges(fight: Encounter, id: int) -> Iterator[str]:
    """Such as "last stand 0/1", for each status, ability and item that has charges."""
    for numbered, timer in timers_of(fight, id).items():
        if full := written(fight, id, numbered, "charges"):
            most = max(1, int(fight.number(id, full)))
            yield f"{numbered} {out_of(most if timer.charges is None else timer.charges, most)}"


def _resistances(fight: Encounter, id: int) -> Iterator[Row]:
    percents: dict[str, float] = {}
    for name in fight.rules.types:
        normal, intense = (fight.combat.resistance(fight.entity(id), name, intense=hot) for hot in (False, True))
        percents |= {name: normal} | ({f"intense {name}": intense} if intense != normal else {})
    immune = [name for name, percent in percents.items() if percent == 100]
    resists = [f"{name} {percent:g}%" for name, percent in percents.items() if 0 < percent != 100]
    if mirror := fight.get(id, Reflective):
        resists.append(f"reflects {mirror.percent}%")
    yield from _listed("Immune", [*immune, *(fight.get(id, Immune) or ())], GOOD)
    yield from _listed("Resists", resists, GOOD)
    yield from _listed("Weak to", (f"{name} {-percent:g}%" for name, percent in percents.items() if percent < 0), GOLD)


def _attributes(fight: Encounter, id: int) -> list[Row]:
    """Those that are not 0 or that it has spent, with their bonuses. One that has a maximum reads "mana 3/6"."""
    own, combat, entity = vars(fight.get(id, Attributes) or Attributes()), fight.combat, fight.entity(id)
    names = [name for name in fight.rules.settings.attributes if name not in SUPPLIED or name in fight.reads]
    values, words = {name: combat.attribute(entity, name) for name in names}, []
    for name, value in values.items():
        most = values.get(f"max_{name}")
        if (value or most or name in own) and not (name.startswith("max_") and name[4:] in values):
            words.append(f"{name.replace('_', ' ')} {out_of(value, most) if most else figure(value)}")
    return [] if fight.creature(id).is_object else _listed("Stats", words, INK)


def _descriptions(fight: Encounter, id: int) -> Iterator[Row]:
    describe, entity = fight.combat.describe, fight.entity(id)
    abilities, statuses = fight.get(id, Abilities) or (), fight.look(id).statuses
    pieces = (fight.get(id, Armour) or Armour()).pieces
    suits = [(piece.name + f" (corroded by {piece.corroded})" * bool(piece.corroded), piece) for piece in pieces]
    yield from _under("Abilities", (f"{name}: {describe(name, entity, kind='ability')}" for name in abilities), GOLD)
    yield from _under("Wears", (f"{name}: {describe(piece, entity)}" for name, piece in suits), STEEL)
    yield from _under("Effects", (f"{name}: {describe(name, entity, kind='status')}" for name in statuses), SOFT)


def _build(fight: Encounter, id: int) -> Iterator[Row]:
    combat, entity, creature = fight.combat, fight.entity(id), fight.creature(id)
    defence = fight.get(id, Defence) or Defence()

    def own(field: str) -> float:
        """Where its entry has a formula, the value now."""
        entered = getattr(creature.written, field)
        return fight.number(id, entered) if isinstance(entered, str) else getattr(defence, field, entered)

    if not creature.is_object:
        speed = combat.speed(entity)
        pace = f"{speed:.0%}, {combat.action_points(entity):g} action points a turn" if speed else "cannot act"
        pace += ", cannot step" * fight.rooted(fight.fighter(id))
        yield Row(("Speed", pace), INK if speed * 100 >= creature.entry.speed - 0.5 else ICE)
        numbers = [f"dodge {own('dodge')}", f"guard {own('guard')}", f"save {own('save'):+}"]
        numbers += (f"{name} save {bonus:+}" for name, bonus in defence.saves.items())
        yield from _listed("Defence", numbers + [f"reduction {own('reduction')}"] * bool(own("reduction")), INK)
        yield from _listed("To hit", [f"{own('to_hit'):+}"] * bool(own("to_hit")), INK)
    yield from _listed("Traits", creature.entry.traits, SOFT)
    yield from _listed("About", filter(None, [creature.entry.about]), SOFT)


def _gear(fight: Encounter, id: int) -> Iterator[Row]:
    describe, entity, kit = fight.combat.describe, fight.entity(id), kit_of(fight.creature(id))
    lines, held = [], fight.get(id, Weapon)
    for action in () if fight.creature(id).is_object else (*kit.routines, *kit.arms.values(), *kit.aids.values()):
        left = fight.uses_left(id, action.name)
        name = action.name if left is None else f"{action.name} ({left} left)"
        is_held = held and action.weapon and action.weapon.name == held.name
        lines.append(f"{name}: {describe(replace(action, weapon=held) if is_held else action, entity)}")
    items = (item for slot in fight.combat.equipment(entity).values() for item in slot)
    yield from _under("Actions", lines, INK)
    yield from _under("Items", (f"{item.name} ({item.slot}): {describe(item, entity)}" for item in items), STEEL)
    yield from _under("Pack", (f"{piece.name}: {describe(piece, entity)}" for piece in fight.fighter(id).pack), SOFT)


def _listed(label: str, words: Iterable[str], colour: Colour) -> list[Row]:
    """One row for them all, or none if there are none."""
    return [Row((label, text), colour)] if (text := ", ".join(words)) else []


def _under(label: str, lines: Iterable[str], colour: Colour) -> list[Row]:
    return [Row(("" if number else label, line), colour) for number, line in enumerate(lines)]


def _stacked(look: Look, status: str) -> str:
    stacks = look.chill if status == "chilled" else dict(look.stacks).get(status, 1)
    return status + f" \N{MULTIPLICATION SIGN}{stacks}" * (stacks > 1)


def _turns(fight: Encounter, seconds: float) -> str:
    return _counted(max(1, math.ceil(seconds / fight.combat.seconds_per_turn)), "turn")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"
