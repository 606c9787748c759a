"""Bytes on disk: reading within the limits, and writing whole or not at all."""

import os
import secrets
import shutil
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from scathe.components import FileError
from scathe.components.limits import MAX_FILE_BYTES, MAX_NESTING

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise FileError([f"{path}: cannot be read: {getattr(error, 'strerror', error)}"]) from None
    if len(data) > limit:
        raise FileError([f"{path}: is over the limit of {limit // 2**20} MiB"])
    return data


def read_toml(path: PathLike) -> dict[str, Any]:
    """A `.csv` file of creatures reads as the TOML that says the same."""
    if is_sheet(path):
        from scathe.systems.data.spreadsheet import parse_sheet  # it needs the entries' types, which need this module

        return parse_sheet(read_bytes(path), str(path))
    return parse_toml(read_bytes(path), str(path))


def is_sheet(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".csv")


def read_asset(*path: str) -> dict[str, Any]:
    return parse_toml(files("scathe.assets").joinpath("/".join(path)).read_bytes(), path[-1])


def parse_toml(data: bytes, file: str) -> dict[str, Any]:
    try:
        text = data.decode("utf-8-sig")
        # tomllib takes quadratic time and memory on one long dotted key.
        if any(line.partition("=")[0].partition("#")[0].count(".") > 1000 for line in text.split("\n")):
            raise RecursionError
        table = tomllib.loads(text)
        check_nesting(table)
    except UnicodeDecodeError:
        raise FileError([f"{file}: is not UTF-8 text; save it as UTF-8"]) from None
    except RecursionError:
        raise FileError([f"{file}: is nested more than {MAX_NESTING} deep"]) from None
    except ValueError as error:
        raise FileError([f"{file}: is not valid TOML: {error}"]) from None
    return table


def check_nesting(value: object, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise RecursionError
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(inner, dict | list):
            check_nesting(inner, depth + 1)


def check_writable(path: PathLike) -> None:
    """Refuse now what `write_atomically` would refuse after the work is done."""
    if "\0" in os.fspath(path):
        raise FileError([f"{path!r}: cannot be written: a file's name cannot hold a null character"])
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise FileError([f"{path}: cannot be written: there is no such folder"])
    if os.path.exists(target) and not os.path.isfile(target):
        raise FileError([f"{path}: cannot be written: it is not a regular file"])
    if not all(os.access(place, os.W_OK) for place in (folder, target) if os.path.exists(place)):
        raise FileError([f"{path}: cannot be written: it or its folder is read-only"])


def write_atomically(path: PathLike, data: bytes) -> None:
    """A crash leaves the old file or the new one, never part of either. A replaced file keeps its permissions."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".scathe-{secrets.token_hex(6)}.tmp"
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise FileError([f"{path}: cannot be written: {error.strerror}"]) from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
