"""The names that a value relies on a rulebook for: damage types, statuses, kinds of armour and attributes."""

from collections.abc import Iterable, Iterator
from typing import Any

from scathe.components import (
    Abilities,
    Action,
    Actions,
    Attributes,
    Damage,
    Effect,
    Immune,
    Item,
    Modifier,
    Piece,
    Repairer,
    Resistance,
    Use,
    Weapon,
)
from scathe.components.expression import GIVER, Expression, expression
from scathe.components.numbers import NUMBERS, Numbers, formulas_of
from scathe.systems.data.entries import StatusEntry

# What sort of name it is, and the name.
Reference = tuple[str, str]
# Two sorts need not exist: what `has` asks about, which may be a game's own trait, and what is read from `giver`.
HELD, FROM_GIVER = "held", "from giver"

_WEAPON_NUMBERS = (
    *("to_hit", "might_percent", "enhancement", "ammunition"),
    *("knockdown", "length", "level", "critical_face"),
)
_ACTION_NUMBERS = "heals", "wards", "raises", "cost", "uses", "cooldown", "cooldown_seconds", "recharge", "range"


def references(value: object) -> Iterator[Reference]:
    """Those of a component, of a part of one, or of a list of them."""
    match value:
        case list() | tuple():
            for one in value:
                yield from references(one)
        case Expression():
            yield from _named("attribute", value.attributes)
            yield from _named(HELD, sorted(value.held))
            yield from _named(FROM_GIVER, sorted(name for whose, name in value.names if whose == GIVER))
        case Damage():
            for part in value.parts:
                yield from _named("type", (*part.types, part.counts_as))
                yield from _named("status", [part.inflicts])
            yield from references(value.formulas)
        case Resistance():
            yield from _named("type", (name.removeprefix("intense ") for name, _ in value.entries))
            yield from references(formulas_of(value))
        case Immune() | Abilities():
            yield from _named("status", value)
        case Repairer():
            yield from _named("kind", value)
        case Attributes():
            yield from _named("attribute", vars(value))
        case Effect():
            yield from _named("status", (value.status, value.cure))
            yield from _named("type", value.types)
            yield from _named("attribute", value.gain or ())
            yield from references([value.damage, value.formulas, value.then])
        case Modifier() | Numbers():
            yield from _of_numbers(value)
        case Weapon():
            yield from _named("type", [value.school])
            yield from references([value.damage, *value.modes.values(), value.criticals, value.effects])
            yield from _of_formulas(value, _WEAPON_NUMBERS)
        case Piece():
            yield from references([value.resistance, value.numbers])
        case Action():
            yield from _named("cost", value.cost)
            yield from references([value.weapon, value.attacks])
            yield from _of_formulas(value, (*_ACTION_NUMBERS, "knockback"), value.only_if)
        case Use():
            yield from references(value.action)
        case Actions():
            yield from references(list(value))
        case Item():
            yield from references(
                [value.numbers, value.triggers, value.tick, value.weapon, value.pieces, value.actions]
            )
            yield from _of_formulas(value, ["charges"])


def _of_numbers(holder: Numbers) -> Iterator[Reference]:
    yield from _named("attribute", holder.attributes or ())
    yield from _named("status", holder.immune)
    yield from _named("type", [types] if isinstance(types := holder.absorbs_types, str) else types)
    extra_damage = Damage.parse(holder.damage) if isinstance(holder.damage, str) else None
    yield from references([holder.resistance, extra_damage])
    yield from _of_formulas(holder, NUMBERS, holder.only_if)
    if isinstance(holder, StatusEntry):
        yield from references([holder.tick, holder.triggers])
        yield from _of_formulas(holder, ("turns", "seconds", "charges", "save_ends"))


def _of_formulas(holder: Any, fields: Iterable[str], only_if: str = "") -> Iterator[Reference]:
    yield from references([formulas_of(getattr(holder, field)) for field in fields])
    if only_if:
        yield from references(expression(only_if))


def _named(what: str, names: Iterable[str]) -> Iterator[Reference]:
    return ((what, name) for name in names if name)
