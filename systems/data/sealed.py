"""Versioned JSON with a checksum, so that a cut-off, damaged or newer file is refused whole.

JSON tools may sort keys, write 2.0 as 2, and round integers past 2**53. None of that is damage, so a file's `layout`
records what it takes to undo it. Files of version 1 have no layout.
"""

import codecs
import hashlib
from itertools import count
from typing import Any

import msgspec
from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_SAVE_BYTES
from scathe.systems.data.files import check_nesting

# A few bytes of JSON can take a hundred times as much memory, so size alone is not limit enough.
MAX_SAVE_VALUES = 4_000_000
_SAFE_INTEGER = 2**53 - 1


class _Layout(Struct):
    """Values are numbered from 0 as they are written. Lists of numbers are text, which no tool spreads over lines."""

    # Each order of keys that occurs, and which of them each table has.
    orders: list[tuple[str, ...]]
    tables: str
    # The floats that are whole, and the integers that are written as text because they are large.
    floats: str
    integers: str


def seal(what: str, version: int, body: Any) -> bytes:
    try:
        layout, body = _taken_apart(msgspec.json.decode(msgspec.json.encode(body)))
    except (ValueError, OverflowError, msgspec.DecodeError) as error:
        raise ScatheError(f"the {what} holds something that JSON cannot: {error}") from None
    head = {"scathe": what, "version": version, "checksum": _checksum([layout, body])}
    data = msgspec.json.encode(head | {"body": body, "layout": layout})
    _check_size(data, what)
    return data


def unseal(data: bytes | str, what: str, newest: int) -> Any:
    """The body, just as it was sealed."""
    if not isinstance(data, bytes | bytearray | str):
        raise ScatheError(f"a {what} is loaded from its bytes, not from {shown(data)}")
    sealed = _parsed(data.encode(errors="replace") if isinstance(data, str) else bytes(data), what)
    if sealed.get("scathe") != what:
        raise ScatheError(f"this is not a Scathe {what}")
    version = sealed.get("version")
    if type(version) is int and version > newest:
        raise ScatheError(f"the {what} is version {shown(version)}, from a newer Scathe; this one reads up to {newest}")
    try:
        if type(version) is not int or version < 1:
            raise ValueError
        return _verified(sealed)
    except (ValueError, LookupError, TypeError, OverflowError, msgspec.ValidationError):
        how = "damaged, edited or has had its keys reordered" if version == 1 else "damaged or edited"
        raise ScatheError(f"the {what} is {how}: its checksum does not match") from None


def kind_of(data: bytes) -> object:
    """What the file says that it is, such as "save" or "replay"."""
    return _parsed(data, "file").get("scathe")


def _parsed(data: bytes, what: str) -> dict[str, Any]:
    _check_size(data, what)
    try:
        sealed = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8))
        check_nesting(sealed)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise ScatheError(f"the {what} is cut off, damaged, or not JSON") from None
    return sealed if isinstance(sealed, dict) else {}


def _verified(sealed: dict[str, Any]) -> Any:
    body = checked = sealed["body"]
    if "layout" in sealed:
        layout = msgspec.convert(sealed["layout"], _Layout)
        if not layout.integers and _checksum([layout, body]) == sealed["checksum"]:
            return body
        body = _put_together(layout, body)
        checked = [layout, _taken_apart(body)[1]]
    if _checksum(checked) != sealed["checksum"]:
        raise ValueError
    return body


def _taken_apart(body: Any) -> tuple[_Layout, Any]:
    """The layout, and the body as it is written."""
    orders: dict[tuple[str, ...], int] = {}
    tables: list[int] = []
    floats: list[int] = []
    integers: list[int] = []
    places = count()

    def written(value: Any) -> Any:
        place, kind = next(places), type(value)
        if kind is dict:
            tables.append(orders.setdefault(tuple(value), len(orders)))
            return {key: written(inner) for key, inner in value.items()}
        if kind is list:
            return [written(inner) for inner in value]
        if kind is int and abs(value) > _SAFE_INTEGER:
            integers.append(place)
            return str(value)
        if kind is float and value.is_integer():
            floats.append(place)
            return value + 0.0  # JavaScript has no -0.0 in JSON
        return value

    body = written(body)
    return _Layout(list(orders), *(" ".join(map(str, found)) for found in (tables, floats, integers))), body


def _put_together(layout: _Layout, body: Any) -> Any:
    tables, places = layout.tables.split()[::-1], count()
    floats, integers = (set(map(int, text.split())) for text in (layout.floats, layout.integers))

    def restored(value: Any) -> Any:
        place, kind = next(places), type(value)
        if kind is dict:
            order = layout.orders[int(tables.pop())]
            if len(order) != len(value):
                raise ValueError
            rest = dict(value)
            return {key: restored(rest.pop(key)) for key in order}
        if kind is list:
            return [restored(inner) for inner in value]
        if kind in (int, float) and place in floats:
            return value + 0.0
        return int(value) if (kind is str and place in integers) or (kind is float and value.is_integer()) else value

    return restored(body)


def _check_size(data: bytes, what: str) -> None:
    if len(data) > MAX_SAVE_BYTES or sum(map(data.count, (b",", b"[", b"{"))) > MAX_SAVE_VALUES:
        raise ScatheError(
            f"the {what} is over the limit of {MAX_SAVE_BYTES // 2**20} MiB or {MAX_SAVE_VALUES:,} values"
        )


def _checksum(content: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()
