"""A data file's statuses, types, attributes and slots, kept as written so that they can be laid over other rules."""

from collections.abc import Mapping
from typing import Any

from scathe.systems.data.older.data_files import as_released
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import OVERLAY_TABLES

# Replays and pickles hold overlays. Those of 0.2.0 have no version.
_VERSION = 2


def kept(tables: Mapping[str, Any]) -> dict[str, Any]:
    return {**tables, "version": _VERSION}


def tables_of(overlay: Mapping[str, Any], rules: Rulebook) -> dict[str, Any]:
    """What to lay over these rules."""
    tables = {table: overlay[table] for table in OVERLAY_TABLES if table in overlay}
    return tables if "version" in overlay else as_released(tables, rules)
