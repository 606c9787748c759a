"""Versioned JSON with a checksum, so that a cut-off, damaged or newer file is refused whole."""

import codecs
import hashlib
from typing import Any

import msgspec

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_SAVE_BYTES
from scathe.systems.data.files import check_nesting

# A few bytes of JSON can take a hundred times as much memory, so size alone is not limit enough.
MAX_SAVE_VALUES = 4_000_000


def seal(what: str, version: int, body: Any) -> bytes:
    try:
        data = msgspec.json.encode({"scathe": what, "version": version, "checksum": _checksum(body), "body": body})
    except (ValueError, OverflowError) as error:
        raise ScatheError(f"the {what} holds something that JSON cannot: {error}") from None
    _check_size(data, what)
    return data


def unseal(data: bytes | str, what: str, newest: int) -> Any:
    """The body. Its layout in the file, such as indents and line ends, does not matter."""
    if not isinstance(data, bytes | bytearray | str):
        raise ScatheError(f"a {what} is loaded from its bytes, not from {shown(data)}")
    data = data.encode(errors="replace") if isinstance(data, str) else bytes(data)
    _check_size(data, what)
    try:
        sealed = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8))
        check_nesting(sealed)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise ScatheError(f"the {what} is cut off, damaged, or not JSON") from None
    if not isinstance(sealed, dict) or sealed.get("scathe") != what:
        raise ScatheError(f"this is not a Scathe {what}")
    version = sealed.get("version")
    if type(version) is int and version > newest:
        raise ScatheError(f"the {what} is version {shown(version)}, from a newer Scathe; this one reads up to {newest}")
    if type(version) is not int or version < 1 or sealed.get("checksum") != _checksum(sealed.get("body")):
        raise ScatheError(f"the {what} is damaged, edited or has had its keys reordered: its checksum does not match")
    return sealed.get("body")


def _check_size(data: bytes, what: str) -> None:
    if len(data) > MAX_SAVE_BYTES or sum(map(data.count, (b",", b"[", b"{"))) > MAX_SAVE_VALUES:
        raise ScatheError(
            f"the {what} is over the limit of {MAX_SAVE_BYTES // 2**20} MiB or {MAX_SAVE_VALUES:,} values"
        )


def _checksum(body: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(body)).hexdigest()
