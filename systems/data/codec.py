"""How the components that msgspec does not know stand in TOML and JSON."""

from functools import cache
from typing import Any

import msgspec

from scathe.components import (
    Abilities,
    Action,
    Actions,
    Armour,
    Attributes,
    Condition,
    Damage,
    Piece,
    Resistance,
    ScatheError,
    Use,
)
from scathe.components.damage import as_damage
from scathe.components.errors import shown
from scathe.components.limits import plain_number
from scathe.components.nature import Names
from scathe.systems.data.own import Own, restored, stored


class _Order(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A Use."""

    action: str | Action
    targets: list[int]
    mode: str | None = None
    aim: str | None = None


def to_plain(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_encode)


def without_defaults(entry: msgspec.Struct) -> dict[str, Any]:
    """As plain data, with only the fields that a file would have to give."""
    defaults = defaults_of(entry.__class__)
    plain = to_plain(entry)
    given = (one for one in _fields_of(entry.__class__) if getattr(entry, one.name) != defaults[one.name])
    return {one.encode_name: plain[one.encode_name] for one in given}


@cache
def defaults_of(kind: type[msgspec.Struct]) -> dict[str, Any]:
    """By field. One that has no default has a value that equals nothing."""
    return {
        one.name: one.default if one.default_factory is msgspec.NODEFAULT else one.default_factory()
        for one in _fields_of(kind)
    }


_fields_of = cache(msgspec.structs.fields)


def from_plain(plain: object, kind: Any) -> Any:
    return msgspec.convert(plain, kind, dec_hook=_decode)


def _encode(value: object) -> object:
    if isinstance(value, Damage):
        return value.text
    if isinstance(value, Resistance):
        return dict(value.entries)
    if isinstance(value, Own):
        return stored(value)
    if isinstance(value, Attributes):
        return vars(Attributes(vars(value)))  # which checks what the game has assigned
    if isinstance(value, Names | Actions):
        return list(value)
    if isinstance(value, Use):
        return _Order(value.action, value.targets, value.mode, value.aim)
    if isinstance(value, Abilities):
        return value.timers
    if isinstance(value, Armour):
        return value.pieces
    if (number := plain_number(value)) is not value:
        return number
    raise ScatheError(f"{shown(value)} cannot be stored")


def _decode(kind: Any, plain: Any) -> object:
    if isinstance(plain, kind):
        return plain
    if kind is Damage:
        return as_damage(plain)
    if kind is Resistance:
        return Resistance(plain)
    if kind is Own:
        return Own(restored(msgspec.convert(plain, dict[str, Any])))
    if kind is Attributes:
        return Attributes(plain)
    if kind is Actions:
        return Actions(*from_plain(plain, list[Action]))
    if kind is Use:
        order = from_plain(plain, _Order)
        return Use(order.action, *order.targets, mode=order.mode, aim=order.aim)
    if kind is Abilities:
        return Abilities.of(from_plain(plain, list[Condition]))
    if kind is Armour:
        return Armour(pieces=from_plain(plain, list[Piece]))
    return kind(*msgspec.convert(plain, list[str]))
