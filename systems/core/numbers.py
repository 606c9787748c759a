"""The numbers on a fighter: what its statuses, abilities, injuries, armour and modifiers do to it."""

from collections.abc import Callable
from typing import Any

from scathe.components import Abilities, Armour, Burning, Chilled, Conditions, Modifier, Modifiers, Wound
from scathe.systems.core.bodies import find_part
from scathe.systems.core.context import Context
from scathe.systems.data.rulebook import Rulebook

Held = tuple[Modifier, ...]


def modifiers(ctx: Context, entity: int, kinds: tuple[type[Any], ...] | None = None) -> Held:
    """Every bonus and penalty on an entity, each under the name of its cause; or those from some components only."""
    get, rules = ctx.get, ctx.rules
    found: Held = ()
    for kind in rules.numbers_from if kinds is None else kinds:
        if (held := get(entity, kind)) is not None:
            found += _of_wound(ctx, entity, held) if kind is Wound else _NUMBERS[kind](rules, held)
    return found


def of_armour(rules: Rulebook, armour: Armour) -> Held:
    """A suit's numbers count while it is unbroken."""
    found: Held = ()
    for piece in armour.pieces:
        if piece.numbers is not None and piece.points and armour.points:
            found += (piece.numbers,)
    return found


def _of_status(rules: Rulebook, timer: Burning | Chilled) -> Held:
    return (rules.statuses[timer.name].numbers(timer.stacks),)


def _of_statuses(rules: Rulebook, held: Conditions | Wound) -> Held:
    """A status counts once, even where several poisons or injuries run it."""
    found = {}
    for timer in held.timers:
        found[timer.name] = rules.status(timer.name).numbers(timer.stacks)
    return tuple(found.values())


def _of_wound(ctx: Context, entity: int, wound: Wound) -> Held:
    found: Held = ()
    rules = ctx.rules
    for injury in wound.injuries:
        found += ((rules.all_parts.get(injury.part) or find_part(ctx, entity, injury.part)).numbers,)
    return found + _of_statuses(rules, wound) if rules.bleeding_has_numbers else found


_NUMBERS: dict[type[Any], Callable[[Rulebook, Any], Held]] = {
    Burning: _of_status,
    Chilled: _of_status,
    Conditions: _of_statuses,
    Abilities: lambda rules, held: rules.abilities(held.names).numbers,
    Modifiers: lambda rules, held: tuple(held.active),
    Armour: of_armour,
}
